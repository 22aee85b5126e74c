// Before ScaLAPACK 2.2.3, pslacon and pdlacon branch on an estimate that their callers never set. Where it differs
// among the ranks they hang, and it is whatever earlier calls, such as idem's, left on the stack. These start it at 0.
//
// Their version is not the default one. So the loader binds ScaLAPACK's calls to them, but the linker
// does not see them, and still takes the routines themselves from a static ScaLAPACK.

#include <stdint.h>

#include "host.h"

// kase is 0 at the start. Only its low half is read, which serves integers of either width.
#define GUARD(name, real) \
	void guarded_##name(void *n, void *v, void *iv, void *jv, void *descv, void *x, void *ix, void *jx, void *descx, \
		void *isgn, real *est, int32_t *kase) { \
		static __typeof__(guarded_##name) *own; \
		if (!own) own = need_routine(#name); \
		if (*kase == 0) *est = 0; \
		own(n, v, iv, jv, descv, x, ix, jx, descx, isgn, est, kase); \
	} \
	__asm__(".symver guarded_" #name ", " #name "@IDEM");

GUARD(pslacon_, float)
GUARD(pdlacon_, double)
