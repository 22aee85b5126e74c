// A program that does what real ones do around a library's calls. .ci/hosts runs it.
//
// usage: host LIBRARY SCENARIO. It opens either library, unless one is preloaded or linked.

#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // sigset

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition), _exit(1)))

typedef const int *in;
static void (*dgemm)(const char *, const char *, in, in, in, const double *, const double *, in, const double *, in, const double *, double *, in);
static int (*idem_dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int, const void *);
static const char *library;

static void load(void) {
	void *handle = dlopen(library, RTLD_NOW);
	CHECK(handle);
	dgemm = dlsym(handle, "dgemm_");
	idem_dgemm = dlsym(handle, "idem_dgemm");
}

// multiply squares a matrix whose entry (i, j) is i + 1.
static void multiply(int n) {
	enum { COLUMNS = 102, PLAIN = 111 };
	double *a = malloc(sizeof *a * n * n), *c = malloc(sizeof *c * n * n), one = 1, zero = 0;
	for (int i = 0; i < n * n; i++) a[i] = i % n + 1;
	if (dgemm) dgemm("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
	else CHECK(idem_dgemm(COLUMNS, PLAIN, PLAIN, n, n, n, 1, a, n, a, n, 0, c, n, NULL) == 0);
	for (int i = 0; i < n * n; i++) CHECK(c[i] == a[i] * n * (n + 1) / 2);
	free(a);
	free(c);
}

// work takes sizes that make Go allocate, collect and start threads.
static void *work(void *unused) {
	for (int n = 5; n < 250; n += 7) multiply(n);
	return unused;
}

static int count_entries(const char *path) {
	int count = 0;
	DIR *directory = opendir(path);
	while (readdir(directory)) count++;
	closedir(directory);
	return count - 2;
}

static long address_space(void) {
	long pages;
	FILE *file = fopen("/proc/self/statm", "r");
	CHECK(fscanf(file, "%ld", &pages) == 1);
	fclose(file);
	return pages * getpagesize();
}

static void idle(void) {
	int files = count_entries("/proc/self/fd");
	long space = address_space();
	load();
	usleep(50000);
	CHECK(count_entries("/proc/self/task") == 1 && count_entries("/proc/self/fd") == files);
	CHECK(address_space() - space < 32 << 20);
}

static void handle_nothing(int number) { (void)number; }

// After calls, the process's settings are as the host left them.
static void untouched(void) {
	struct sigaction before[NSIG] = {0}, after;
	struct rlimit limit;
	sigset_t mask;
	stack_t stack;
	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = 200;
	setrlimit(RLIMIT_NOFILE, &limit);
	signal(SIGUSR1, handle_nothing);
	sigemptyset(&mask);
	sigaddset(&mask, SIGCHLD);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	for (int i = 1; i < NSIG; i++) sigaction(i, NULL, &before[i]);
	int files = count_entries("/proc/self/fd");

	load();
	work(NULL);
	for (int i = 1; i < NSIG; i++)
		CHECK(sigaction(i, NULL, &after) != 0 || (after.sa_handler == before[i].sa_handler && after.sa_flags == before[i].sa_flags));
	CHECK(sigprocmask(SIG_SETMASK, NULL, &mask) == 0 && sigismember(&mask, SIGCHLD) && !sigismember(&mask, SIGINT));
	CHECK(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE);
	CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur == 200);
	CHECK(count_entries("/proc/self/fd") == files);
}

static __thread bool is_hosts;
static int handled;

// It needs as much stack as a profiler that formats a report.
static void handle_greedily(int number) {
	volatile char room[100 << 10];
	for (size_t i = 0; i < sizeof room; i += 16) room[i] = number;
	CHECK(is_hosts);
	__atomic_fetch_add(&handled, 1, __ATOMIC_RELAXED);
}

static sigset_t timers;

static void *work_with_signals(void *unused) {
	is_hosts = true;
	pthread_sigmask(SIG_UNBLOCK, &timers, NULL);
	work(NULL);
	pthread_sigmask(SIG_BLOCK, &timers, NULL);
	return unused;
}

// The handlers come after the first call, each by another of libc's functions.
static void signals(void) {
	const struct itimerval often = {{0, 500}, {0, 500}};
	pthread_t other;
	load();
	multiply(200);
	signal(SIGALRM, handle_greedily);
	sigset(SIGVTALRM, handle_greedily);
	sigaction(SIGPROF, &(struct sigaction){.sa_handler = handle_greedily, .sa_flags = SA_RESTART}, NULL);
	sigemptyset(&timers);
	sigaddset(&timers, SIGALRM), sigaddset(&timers, SIGVTALRM), sigaddset(&timers, SIGPROF);
	pthread_sigmask(SIG_BLOCK, &timers, NULL);
	setitimer(ITIMER_REAL, &often, NULL), setitimer(ITIMER_VIRTUAL, &often, NULL), setitimer(ITIMER_PROF, &often, NULL);
	while (__atomic_load_n(&handled, __ATOMIC_RELAXED) < 400) {
		CHECK(pthread_create(&other, NULL, work_with_signals, NULL) == 0);
		work_with_signals(NULL);
		pthread_join(other, NULL);
	}
}

// A signal that the host blocks, to wait for it, stays pending.
static void waiting(void) {
	const int numbers[] = {SIGCHLD, SIGPROF, SIGURG, SIGRTMIN, SIGTERM};
	load();
	work(NULL);
	for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
		sigset_t set;
		sigemptyset(&set);
		sigaddset(&set, numbers[i]);
		signal(numbers[i], handle_nothing);
		sigprocmask(SIG_BLOCK, &set, NULL);
		kill(getpid(), numbers[i]);
		usleep(20000);
		CHECK(sigtimedwait(&set, NULL, &(struct timespec){0}) == numbers[i]);
	}
	CHECK(setgid(getgid()) == 0); // glibc signals every thread for this.
}

static void closing(void) {
	load();
	for (int round = 0; round < 3; round++) {
		work(NULL);
		for (int file = 3; file < 1024; file++) close(file);
		usleep(100000);
	}
}

static void in_children(int generations) {
	int status;
	pid_t child = fork();
	if (child == 0) {
		alarm(300);
		work(NULL);
		if (generations > 1) in_children(generations - 1);
		pthread_t thread; // The thread that forked has been detached from the parent's runtime.
		CHECK(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
		exit(0);
	}
	CHECK(waitpid(child, &status, 0) == child && status == 0);
}

// Forks come while another thread starts the runtime or computes, and when the library's file is gone.
static void forking(void) {
	pthread_t other;
	load();
	CHECK(pthread_create(&other, NULL, work, NULL) == 0);
	in_children(1);
	multiply(100);
	CHECK(unlink(library) == 0);
	in_children(3);
	pthread_join(other, NULL);
}

static void limited(void) {
	CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){1000 << 20, 1000 << 20}) == 0);
	load();
	work(NULL);
	in_children(2);
}

// threads_used returns how many threads have spent over a quarter of the busiest one's time.
static int threads_used(void) {
	unsigned long long times[256], most = 0;
	int count = 0, used = 0;
	char path[300];
	DIR *tasks = opendir("/proc/self/task");
	for (struct dirent *task; (task = readdir(tasks)) && count < 256;) {
		unsigned long long user, system;
		snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
		FILE *file = task->d_name[0] == '.' ? NULL : fopen(path, "r");
		if (!file) continue;
		CHECK(fscanf(file, "%*d %*s %*c %*d %*d %*d %*d %*d %*u %*u %*u %*u %*u %llu %llu", &user, &system) == 2);
		fclose(file);
		times[count++] = user + system;
		if (user + system > most) most = user + system;
	}
	closedir(tasks);
	for (int i = 0; i < count; i++) used += times[i] > most / 4;
	return used;
}

static void one_thread(void) {
	load();
	for (int round = 0; round < 4; round++) multiply(1000);
	CHECK(threads_used() == 1);
}

// With OMP_PROC_BIND this thread has one CPU. Those that the library starts must have OpenMP's others too.
static void bound(void) {
	int omp_get_num_places(void);
	cpu_set_t cpus;
	CHECK(sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1);
	load();
	work(NULL);
	DIR *tasks = opendir("/proc/self/task");
	for (struct dirent *task; (task = readdir(tasks));) {
		pid_t thread = atoi(task->d_name);
		if (thread != 0 && thread != getpid()) CHECK(sched_getaffinity(thread, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == omp_get_num_places());
	}
	closedir(tasks);
	CHECK(sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1);
}

int main(int argc, char **argv) {
#define SCENARIO(name) {#name, name}
	static const struct {
		const char *name;
		void (*run)(void);
	} scenarios[] = {SCENARIO(idle), SCENARIO(untouched), SCENARIO(signals), SCENARIO(waiting), SCENARIO(closing),
		SCENARIO(forking), SCENARIO(limited), SCENARIO(one_thread), SCENARIO(bound)};
	CHECK(argc == 3);
	library = argv[1];
	for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
		if (strcmp(argv[2], scenarios[i].name) != 0) continue;
		scenarios[i].run();
		return 0;
	}
	return 2;
}
