/* What the C programs share. `cargo xtask accept fftw` builds and runs them. */
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(!!(condition), #condition, __FILE__, __LINE__)
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static inline void check(int holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
        exit(1);
    }
}

/* The same value for the same index, between -1 and 1. */
static inline double noise(long index) {
    unsigned long long bits = (index + 1ULL) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ULL;
    return (double)(bits >> 11) / 0x1p52 - 1;
}

#endif
