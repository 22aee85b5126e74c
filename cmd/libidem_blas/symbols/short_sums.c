// The short calls that sum products, in each number type.

#include "short_dots.h"
#include "short_entries.h"
#include "short_products.h"

#define COMPLEX_INSTANCES(name) INSTANCE(c, name) INSTANCE(z, name)

INSTANCES(dotu)
INSTANCES(nrm2)
INSTANCES(asum)
INSTANCES(rot)
INSTANCES(gemm)
INSTANCES(gemv)
INSTANCES(geru)
COMPLEX_INSTANCES(dotc)
COMPLEX_INSTANCES(axpy)
COMPLEX_INSTANCES(scal)
COMPLEX_INSTANCES(gerc)

#define ENTRY(x, name) [ROUTINE_##x##name] = x##_##name

#define REAL(x) \
	[ROUTINE_##x##dot] = x##_dotu, [ROUTINE_##x##ger] = x##_geru, ENTRY(x, nrm2), ENTRY(x, asum), ENTRY(x, rot), ENTRY(x, gemm), ENTRY(x, gemv)

// The letter r is that of the parts' type.
#define COMPLEX(x, r) \
	[ROUTINE_##r##x##nrm2] = x##_nrm2, [ROUTINE_##r##x##asum] = x##_asum, [ROUTINE_##x##r##rot] = x##_rot, ENTRY(x, dotu), ENTRY(x, dotc), \
	ENTRY(x, axpy), ENTRY(x, scal), ENTRY(x, gemm), ENTRY(x, gemv), ENTRY(x, geru), ENTRY(x, gerc)

short_call *const short_sums[ROUTINES] = {REAL(s), REAL(d), COMPLEX(c, s), COMPLEX(z, d)};
