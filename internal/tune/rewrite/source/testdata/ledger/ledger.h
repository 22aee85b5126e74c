#include <stddef.h>
#define REAL double
#define SQUARE(x) ((x) * (x))
#define HALF 0.5
#define PLUS_ONE 0.25 + 0.75
#define NEW(type, n) ((type *)malloc((n) * sizeof(type)))
typedef double Real_t;
typedef Real_t Triple[3];
typedef struct { Real_t x, y, z; } Point;
struct Account { int id; double rate, *history; Triple shares; };
struct Saved { double kept_field; };
extern double total;
double grow(const struct Account *account, double, int years);
void scale(Real_t *values, size_t n, Real_t by);
