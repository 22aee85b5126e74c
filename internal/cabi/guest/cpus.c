#define _GNU_SOURCE
#include "cpus.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static guest_cpus known;
static pthread_mutex_t known_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_places_of(void *library, guest_cpus *cpus) {
	int (*count_places)(void) = dlsym(library, "omp_get_num_places");
	int (*count_cpus)(int) = dlsym(library, "omp_get_place_num_procs");
	void (*list_cpus)(int, int *) = dlsym(library, "omp_get_place_proc_ids");
	if (!count_places || !count_cpus || !list_cpus) return;
	for (int place = count_places() - 1; place >= 0; place--) {
		int count = count_cpus(place), numbers[count + 1];
		list_cpus(place, numbers);
		for (int i = 0; i < count; i++) CPU_SET_S(numbers[i], sizeof *cpus, cpus->parts);
	}
}

// An OpenMP that binds its threads leaves the first with one place, and only it knows the others.
static void add_openmp_places(guest_cpus *cpus) {
	static const char *const runtimes[] = {"libgomp.so.1", "libomp.so.5", "libomp.so", "libiomp5.so"};
	if (!getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY") && !getenv("KMP_AFFINITY")) return;
	add_places_of(RTLD_DEFAULT, cpus);
	for (size_t i = 0; i < sizeof runtimes / sizeof *runtimes; i++) {
		void *library = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
		if (!library) continue;
		add_places_of(library, cpus);
		dlclose(library);
	}
	dlerror(); // The host's next one is its own.
}

void guest_callers_cpus(guest_cpus *cpus) {
	*cpus = (guest_cpus){0};
	sched_getaffinity(0, sizeof *cpus, cpus->parts);
	add_openmp_places(cpus);
}

int guest_add_cpus(const guest_cpus *cpus) {
	pthread_mutex_lock(&known_lock);
	int before = CPU_COUNT_S(sizeof known, known.parts);
	CPU_OR_S(sizeof known, known.parts, known.parts, cpus->parts);
	int added = CPU_COUNT_S(sizeof known, known.parts) - before;
	pthread_mutex_unlock(&known_lock);
	return added;
}

void guest_forget_cpus(void) {
	known = (guest_cpus){0};
	pthread_mutex_init(&known_lock, NULL);
}

// Go's pthread_create. A thread would inherit the binding of whichever one happened to start it.
int guest_pthread_create(pthread_t *thread, pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
	pthread_mutex_lock(&known_lock);
	pthread_attr_setaffinity_np(attributes, sizeof known, known.parts);
	pthread_mutex_unlock(&known_lock);
	int failure = pthread_create(thread, attributes, run, argument);
	pthread_attr_setaffinity_np(attributes, 0, known.parts); // This frees the copy, as Go does not.
	return failure ? pthread_create(thread, attributes, run, argument) : 0; // The system may refuse the CPUs.
}
