#include <stdlib.h>

#include "go.h"
#include "guest.h"
#include "short.h"

static bool served_in_c(int routine, int layout, const void **arguments) {
	short_call *move = short_moves[routine], *sum = short_sums[routine];
	if (!(move || sum) || !guest_goroutine || !short_calls) return false;
	guest_fenv callers = guest_default_fenv();
	bool served = (move && move(layout, arguments)) || (sum && sum(layout, arguments));
	guest_restore_fenv(callers);
	return served;
}

int dispatch(const char *symbol, int has_layout, int routine, int layout, const void **arguments) {
	if (served_in_c(routine, layout, arguments)) return 0;
	int position = GUEST_CALL(goCall(routine, layout, arguments));
	if (position == 0) return 0;
	if (position == STOP) exit(2);
	position -= !has_layout;
	report_bad_argument(symbol, position);
	return position;
}
