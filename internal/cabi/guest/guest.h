// Runs a library's Go part as a guest in another program's process.
//
// Go's runtime assumes that it owns the process. So packaging/go-part.sh builds the Go part with the
// files of _overlay/ in place of the toolchain's own, takes away its constructor, and routes a few of its
// calls of libc to the guest_ functions here. Then:
//
// - Nothing happens until a thread's first call, which starts the runtime if need be.
// - Go installs no signal handler, and its own threads block every signal. The host's handlers run
//   only on the host's threads, where each goroutine has a stack with room for them.
// - Go keeps no file descriptor.
// - A child of fork() inherits none of Go's memory. Its first call starts the runtime afresh.

#ifndef GUEST_H
#define GUEST_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

// The caller's floating-point rounding, traps, flushing to zero and flags.
typedef struct {
	uint64_t control, flags;
} guest_fenv;

// guest_default_fenv sets the floating-point environment that idem assumes, and returns the caller's.
static inline guest_fenv guest_default_fenv(void);

static inline void guest_restore_fenv(guest_fenv callers);

#if defined(__x86_64__)

#define GUEST_GOROUTINE "runtime.tlsg"

static inline guest_fenv guest_default_fenv(void) {
	const uint32_t usual = 0x1f80, flags = 0x3f;
	uint32_t callers;
	__asm__ volatile("stmxcsr %0" : "=m"(callers) : : "memory");
	if ((callers & ~flags) != usual) __asm__ volatile("ldmxcsr %0" : : "m"(usual) : "memory");
	return (guest_fenv){.control = callers};
}

static inline void guest_restore_fenv(guest_fenv callers) {
	uint32_t control = callers.control;
	__asm__ volatile("ldmxcsr %0" : : "m"(control) : "memory");
}

#elif defined(__aarch64__)

#define GUEST_GOROUTINE "runtime.tls_g"

static inline guest_fenv guest_default_fenv(void) {
	guest_fenv callers;
	__asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(callers.control), "=r"(callers.flags) : : "memory");
	if (callers.control != 0) __asm__ volatile("msr fpcr, xzr" : : : "memory");
	return callers;
}

static inline void guest_restore_fenv(guest_fenv callers) {
	if (callers.control != 0) __asm__ volatile("msr fpcr, %0" : : "r"(callers.control) : "memory");
	__asm__ volatile("msr fpsr, %0" : : "r"(callers.flags) : "memory");
}

#else
#error "the C libraries need x86-64 or arm64"
#endif

// The runtime's own record of the thread's goroutine. It is null before the thread's first call.
extern __thread void *guest_goroutine __asm__(GUEST_GOROUTINE) __attribute__((tls_model("initial-exec")));

// guest_attach makes the calling thread ready to call Go.
void guest_attach(void);

// GUEST_CALL has the value of a call to Go. Every call goes through it.
#define GUEST_CALL(call) \
	__extension__({ \
		guest_fenv guest_callers = guest_default_fenv(); \
		if (__builtin_expect(!guest_goroutine, 0)) guest_attach(); \
		__auto_type guest_result = (call); \
		guest_restore_fenv(guest_callers); \
		guest_result; \
	})

#pragma GCC visibility pop

#endif
