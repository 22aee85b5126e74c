// The little that the pinned LAPACK asks of gfortran's library, which so need not be installed.

#include <string.h>
#include <time.h>

// It pads the result with blanks, or cuts it.
void pinned__gfortran_concat_string(size_t length, char *result, size_t first_length, const char *first, size_t second_length, const char *second) {
	for (size_t i = 0; i < length; i++)
		result[i] = i < first_length ? first[i] : i - first_length < second_length ? second[i - first_length] : ' ';
}

void pinned__gfortran_cpu_time_4(float *seconds) { *seconds = (double)clock() / CLOCKS_PER_SEC; }
