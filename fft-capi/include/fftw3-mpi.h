/* FFTW 3's MPI interface, as anyfft provides it. It is no part of FFTW, and shares only the names
 * and values that programs depend on. Licence: MIT or Apache-2.0. */
#ifndef FFTW3_MPI_H
#define FFTW3_MPI_H

#include <mpi.h>

#include "fftw3.h"

/* The block size that shares an axis most evenly. */
#define FFTW_MPI_DEFAULT_BLOCK (0)

/* For one axis: the order that spares an exchange, and that only the opposite transform reads. */
#define FFTW_MPI_SCRAMBLED_IN (0x8000000U)
#define FFTW_MPI_SCRAMBLED_OUT (0x10000000U)

/* For more: the second axis is the one that is cut, and is stored slowest. */
#define FFTW_MPI_TRANSPOSED_IN (0x20000000U)
#define FFTW_MPI_TRANSPOSED_OUT (0x40000000U)

/* For headers and programs that are written for any precision. */
#define FFTW_MPI_MANGLE_DOUBLE(name) FFTW_CONCAT(fftw_mpi_, name)
#define FFTW_MPI_MANGLE_FLOAT(name) FFTW_CONCAT(fftwf_mpi_, name)
#define FFTW_MPI_MANGLE_LONG_DOUBLE(name) FFTW_CONCAT(fftwl_mpi_, name)

#ifdef __cplusplus
extern "C" {
#endif

/* An axis: its length, and its block sizes in the input and in the output. No function takes it. */
struct fftw_mpi_ddim_do_not_use_me {
    ptrdiff_t n, ib, ob;
};

#define ANYFFT_R double
#define ANYFFT_X(name) fftw_##name
#include "fftw3-mpi-precision.h"

#define ANYFFT_R float
#define ANYFFT_X(name) fftwf_##name
#include "fftw3-mpi-precision.h"

/* So that a program can link FFTW's own libfftw3l_mpi beside ours. */
#define ANYFFT_R long double
#define ANYFFT_X(name) fftwl_##name
#include "fftw3-mpi-precision.h"

#ifdef __cplusplus
}
#endif

#endif
