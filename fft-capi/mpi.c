/* FFTW's MPI interface, which has libraries of its own. mpicc compiles this file once for each
 * precision, with -DSINGLE for fftwf. The plans are made in the main library, so that they share
 * its wisdom and its threads, and that reaches MPI only through `struct ranks`. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "fftw3-mpi.h"
#include "ranks.h"

#ifdef SINGLE
#define X(name) fftwf_##name
typedef float real;
#else
#define X(name) fftw_##name
typedef double real;
#endif

typedef X(complex) number;
typedef X(r2r_kind) r2r_kind;

/* These two are declared again in src/fftw/distributed/. */
enum operation { COMPLEX, REAL_FORWARD, REAL_INVERSE, REAL_TO_REAL, TRANSPOSE };

struct request {
    enum operation operation;
    int rank;
    const ptrdiff_t *n;
    ptrdiff_t howmany, blocks[2];
    const r2r_kind *kinds;
    int sign;
    unsigned flags;
};

ptrdiff_t X(anyfft_local_size)(const struct request *, int rank, int size, ptrdiff_t slabs[4]);
X(plan) X(anyfft_plan_distributed)(const struct request *, const struct ranks *, void *, void *);

static X(plan) plan(struct request request, void *in, void *out, MPI_Comm comm) {
    const struct ranks ranks = ranks_of(comm);
    return X(anyfft_plan_distributed)(&request, &ranks, in, out);
}

static ptrdiff_t local_size(struct request request, MPI_Comm comm, ptrdiff_t *const results[4]) {
    ptrdiff_t slabs[4];
    const ptrdiff_t elements = X(anyfft_local_size)(&request, rank_in(comm), size_of(comm), slabs);
    for (int index = 0; index < 4; ++index) {
        if (results[index]) {
            *results[index] = slabs[index];
        }
    }
    return elements;
}

/* Gives this rank's wisdom to `peer`, or takes that of `peer`. */
static void pass_wisdom(MPI_Comm comm, int peer, bool is_send) {
    MPI_Status status;
    int bytes = 0;
    if (!is_send) {
        MPI_Probe(peer, 0, comm, &status);
        MPI_Get_count(&status, MPI_CHAR, &bytes);
    }
    char *text = is_send ? X(export_wisdom_to_string)() : calloc(bytes + 1, 1);
    if (is_send) {
        MPI_Send(text, text ? (int)strlen(text) : 0, MPI_CHAR, peer, 0, comm);
    } else if (!text) {
        /* A message that has been sent cannot be declined. */
        MPI_Abort(comm, MPI_ERR_NO_MEM);
    } else {
        MPI_Recv(text, bytes, MPI_CHAR, peer, 0, comm, &status);
        X(import_wisdom_from_string)(text);
    }
    free(text);
}

/* Along a binomial tree, so that no rank handles more than a few texts. */
static void spread_wisdom(MPI_Comm comm, bool is_towards_root) {
    MPI_Comm own = duplicate(comm);
    const long rank = rank_in(own), size = size_of(own);
    for (int level = 0; level < 31; ++level) {
        const long step = 1L << (is_towards_root ? level : 30 - level);
        if (rank % step == 0 && (rank ^ step) < size) {
            pass_wisdom(own, (int)(rank ^ step), ((rank & step) != 0) == is_towards_root);
        }
    }
    MPI_Comm_free(&own);
}

void X(mpi_init)(void) {}

void X(mpi_cleanup)(void) { X(cleanup)(); }

void X(mpi_execute_dft)(X(plan) p, number *in, number *out) { X(execute_dft)(p, in, out); }

void X(mpi_execute_dft_r2c)(X(plan) p, real *in, number *out) { X(execute_dft_r2c)(p, in, out); }

void X(mpi_execute_dft_c2r)(X(plan) p, number *in, real *out) { X(execute_dft_c2r)(p, in, out); }

void X(mpi_execute_r2r)(X(plan) p, real *in, real *out) { X(execute_r2r)(p, in, out); }

/* A function that takes a communicator, and its twin for Fortran, whose handle is an integer. The
 * parameters `before` and `after` it come in parentheses, with their commas. */
#define BARE(...) __VA_ARGS__
#define FUNCTION(result, name, before, after, ...)                                                 \
    result X(mpi_##name)(BARE before MPI_Comm comm BARE after) { __VA_ARGS__; }                    \
    result X(mpi_##name##_f03)(BARE before MPI_Fint handle BARE after) {                           \
        MPI_Comm comm = MPI_Comm_f2c(handle);                                                      \
        __VA_ARGS__;                                                                               \
    }

/* clang-format off */
FUNCTION(void, gather_wisdom, (), (), spread_wisdom(comm, true))
FUNCTION(void, broadcast_wisdom, (), (), spread_wisdom(comm, false))

/* Each way to give a shape: its parameters, and then the members of a request. */
#define TAKES_1D ptrdiff_t n0,
#define TAKES_2D ptrdiff_t n0, ptrdiff_t n1,
#define TAKES_3D ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2,
#define TAKES_ND int rnk, const ptrdiff_t *n,
#define TAKES_MANY TAKES_ND ptrdiff_t howmany, ptrdiff_t block0,
#define TAKES_MANY_1D TAKES_1D ptrdiff_t howmany,
#define TAKES_BLOCKS TAKES_MANY ptrdiff_t block1,
#define TAKES_BLOCKS_2D TAKES_2D ptrdiff_t howmany, ptrdiff_t block0, ptrdiff_t block1,
#define SHAPE_1D .rank = 1, .n = &n0, .howmany = 1
#define SHAPE_2D .rank = 2, .n = (const ptrdiff_t[]){n0, n1}, .howmany = 1
#define SHAPE_3D .rank = 3, .n = (const ptrdiff_t[]){n0, n1, n2}, .howmany = 1
#define SHAPE_ND .rank = rnk, .n = n, .howmany = 1
#define SHAPE_MANY .rank = rnk, .n = n, .howmany = howmany, .blocks = {block0, rnk > 1 ? 0 : block0}
#define SHAPE_MANY_1D .rank = 1, .n = &n0, .howmany = howmany
#define SHAPE_BLOCKS .rank = rnk, .n = n, .howmany = howmany, .blocks = {block0, block1}
#define SHAPE_BLOCKS_2D \
    .rank = 2, .n = (const ptrdiff_t[]){n0, n1}, .howmany = howmany, .blocks = {block0, block1}

#define SIZE(name, shape) \
    FUNCTION(ptrdiff_t, local_size##name, (TAKES_##shape), (, ptrdiff_t *length, ptrdiff_t *first), \
        return local_size((struct request){SHAPE_##shape, .sign = FFTW_FORWARD}, comm, \
                          (ptrdiff_t *[]){length, first, NULL, NULL}))
#define BOTH_SIZES(name, shape, more, ...) \
    FUNCTION(ptrdiff_t, local_size##name, (TAKES_##shape), \
        (BARE more, ptrdiff_t *length0, ptrdiff_t *first0, ptrdiff_t *length1, ptrdiff_t *first1), \
        return local_size((struct request){SHAPE_##shape, __VA_ARGS__}, comm, \
                          (ptrdiff_t *[]){length0, first0, length1, first1}))

SIZE(, ND)
SIZE(_2d, 2D)
SIZE(_3d, 3D)
SIZE(_many, MANY)
BOTH_SIZES(_transposed, ND, (), .sign = FFTW_FORWARD)
BOTH_SIZES(_2d_transposed, 2D, (), .sign = FFTW_FORWARD)
BOTH_SIZES(_3d_transposed, 3D, (), .sign = FFTW_FORWARD)
BOTH_SIZES(_many_transposed, BLOCKS, (), .sign = FFTW_FORWARD)
BOTH_SIZES(_1d, 1D, (, int sign, unsigned flags), .sign = sign, .flags = flags)
BOTH_SIZES(_many_1d, MANY_1D, (, int sign, unsigned flags), .sign = sign, .flags = flags)

/* NOLINTBEGIN(bugprone-macro-parentheses): `from` and `to` are types. */
#define PLANNER(name, shape, from, to, more, ...) \
    FUNCTION(X(plan), plan_##name, (TAKES_##shape from *in, to *out,), (BARE more, unsigned flags), \
        return plan((struct request){SHAPE_##shape, .flags = flags, __VA_ARGS__}, in, out, comm))
/* NOLINTEND(bugprone-macro-parentheses) */

PLANNER(dft_1d, 1D, number, number, (, int sign), .sign = sign)
PLANNER(dft_2d, 2D, number, number, (, int sign), .sign = sign)
PLANNER(dft_3d, 3D, number, number, (, int sign), .sign = sign)
PLANNER(dft, ND, number, number, (, int sign), .sign = sign)
PLANNER(many_dft, BLOCKS, number, number, (, int sign), .sign = sign)
PLANNER(dft_r2c_2d, 2D, real, number, (), .operation = REAL_FORWARD)
PLANNER(dft_r2c_3d, 3D, real, number, (), .operation = REAL_FORWARD)
PLANNER(dft_r2c, ND, real, number, (), .operation = REAL_FORWARD)
PLANNER(many_dft_r2c, BLOCKS, real, number, (), .operation = REAL_FORWARD)
PLANNER(dft_c2r_2d, 2D, number, real, (), .operation = REAL_INVERSE)
PLANNER(dft_c2r_3d, 3D, number, real, (), .operation = REAL_INVERSE)
PLANNER(dft_c2r, ND, number, real, (), .operation = REAL_INVERSE)
PLANNER(many_dft_c2r, BLOCKS, number, real, (), .operation = REAL_INVERSE)
PLANNER(r2r_2d, 2D, real, real, (, r2r_kind kind0, r2r_kind kind1),
        .operation = REAL_TO_REAL, .kinds = (const r2r_kind[]){kind0, kind1})
PLANNER(r2r_3d, 3D, real, real, (, r2r_kind kind0, r2r_kind kind1, r2r_kind kind2),
        .operation = REAL_TO_REAL, .kinds = (const r2r_kind[]){kind0, kind1, kind2})
PLANNER(r2r, ND, real, real, (, const r2r_kind *kind), .operation = REAL_TO_REAL, .kinds = kind)
PLANNER(many_r2r, BLOCKS, real, real, (, const r2r_kind *kind),
        .operation = REAL_TO_REAL, .kinds = kind)
PLANNER(transpose, 2D, real, real, (), .operation = TRANSPOSE)
PLANNER(many_transpose, BLOCKS_2D, real, real, (), .operation = TRANSPOSE)
