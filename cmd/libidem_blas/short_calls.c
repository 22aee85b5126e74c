#include "bridge.h"

int short_calls;
