// Starts Go's runtime, once in each process, and attaches threads to it.

#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cpus.h"
#include "guest.h"

#pragma GCC visibility push(hidden)

// go-part.ld marks the bounds of Go's variables, and go-part.sh names its constructor.
extern char guest_data[], guest_data_end[], guest_bss[], guest_bss_end[];
void guest_start_go(long argc, char **argv);

#pragma GCC visibility pop

void goAttach(int new_cpus);

static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
static bool running;

// pristine is a copy of Go's variables from before its first start, in this process or an ancestor.
static char *pristine;

// The key whose destructor detaches a thread from the running runtime.
static pthread_key_t detaching;
static bool has_key;

static void *must(void *memory) {
	if (memory && memory != MAP_FAILED) return memory;
	fputs("idem: there is no memory to start in\n", stderr);
	_exit(2);
}

int guest_pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
	int failure = pthread_key_create(key, destructor);
	detaching = *key;
	has_key = !failure;
	return failure;
}

static void forget_parents_runtime(void) {
	if (has_key) pthread_key_delete(detaching);
	has_key = running = false;
	guest_goroutine = NULL;
	pthread_mutex_init(&starting, NULL);
	guest_forget_cpus();
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_parents_runtime); }

// clear gives whole pages back, since most have never been touched.
static void clear(char *from, char *to) {
	uintptr_t page = getpagesize();
	char *first = from + -(uintptr_t)from % page, *last = to - (uintptr_t)to % page;
	memset(from, 0, first - from);
	must(mmap(first, last - first, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
	memset(last, 0, to - last);
}

static void make_pristine(void) {
	size_t size = guest_data_end - guest_data;
	if (!pristine) {
		__atomic_store_n(&pristine, memcpy(must(malloc(size)), guest_data, size), __ATOMIC_RELEASE);
		return;
	}
	memcpy(guest_data, pristine, size);
	clear(guest_bss, guest_bss_end);
}

// start_vector returns what the kernel gives a new program: its arguments, the environment as it is now,
// and the auxiliary values. Go keeps it.
static char **start_vector(void) {
	// Preemption would need a signal handler, a smaller stack would have no room for the host's,
	// and to follow the CPU quota would need open files.
	static char settings[] = "GODEBUG=asyncpreemptoff=1,gcshrinkstackoff=1,updatemaxprocs=0";
	static const unsigned long tags[] = {AT_PAGESZ, AT_SECURE, AT_HWCAP, AT_HWCAP2, AT_SYSINFO_EHDR};
	static char seed[16]; // Go overwrites it.
	size_t variables = 0, values = sizeof tags / sizeof *tags;
	while (environ && environ[variables]) variables++;

	char **vector = must(calloc(3 + variables + 1 + 2 * (values + 2), sizeof *vector));
	vector[0] = "idem";
	vector[2] = settings; // The first of a name counts.
	for (size_t i = 0; i < variables; i++) vector[3 + i] = environ[i];

	uintptr_t *pair = (uintptr_t *)&vector[3 + variables + 1];
	for (size_t i = 0; i < values; i++, pair += 2) pair[0] = tags[i], pair[1] = getauxval(tags[i]);
	pair[0] = AT_RANDOM, pair[1] = (uintptr_t)memcpy(seed, (void *)getauxval(AT_RANDOM), sizeof seed);
	return vector;
}

static void start_runtime(void) {
	struct rlimit files; // Go raises this limit, which a host that calls select() cannot bear.
	getrlimit(RLIMIT_NOFILE, &files);
	make_pristine();
	guest_start_go(1, start_vector());
	goAttach(0);
	setrlimit(RLIMIT_NOFILE, &files);
}

// Signals wait until the thread's goroutine has its large stack. Go's threads inherit the full mask.
void guest_attach(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int callers_errno = errno, cancellation;
	sigset_t all, callers_mask;
	stack_t callers_signal_stack;
	guest_cpus cpus;
	pthread_once(&once, watch_forks);
	guest_callers_cpus(&cpus);
	sigfillset(&all);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	pthread_sigmask(SIG_SETMASK, &all, &callers_mask);
	sigaltstack(NULL, &callers_signal_stack);

	pthread_mutex_lock(&starting);
	int new_cpus = guest_add_cpus(&cpus);
	if (running) {
		goAttach(new_cpus);
	} else {
		start_runtime();
		running = true;
	}
	pthread_mutex_unlock(&starting);

	if (callers_signal_stack.ss_flags & SS_DISABLE) sigaltstack(&callers_signal_stack, NULL); // Go has set a small one.
	pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
	pthread_setcancelstate(cancellation, NULL);
	errno = callers_errno;
}
