/* One precision of fftw3-mpi.h, which includes this with ANYFFT_R as the real type and ANYFFT_X as
 * the prefix. fftw3-mpi.f03 is made from these declarations, so their parameters' names are
 * Fortran's keywords. */

#define ANYFFT_C ANYFFT_X(complex)
#define ANYFFT_PLAN ANYFFT_X(plan)
#define ANYFFT_KIND ANYFFT_X(r2r_kind)

typedef struct fftw_mpi_ddim_do_not_use_me ANYFFT_X(mpi_ddim);

/* The first does nothing, and the second is the serial cleanup. */
void ANYFFT_X(mpi_init)(void);
void ANYFFT_X(mpi_cleanup)(void);

/* The elements that this rank allocates, and its part of the first axis. For real data, give the
 * spectrum's lengths, and allocate twice as many reals. */
ptrdiff_t ANYFFT_X(mpi_local_size_2d)(ptrdiff_t n0, ptrdiff_t n1, MPI_Comm comm,
                                      ptrdiff_t *local_n0, ptrdiff_t *local_0_start);
ptrdiff_t ANYFFT_X(mpi_local_size_3d)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2, MPI_Comm comm,
                                      ptrdiff_t *local_n0, ptrdiff_t *local_0_start);
ptrdiff_t ANYFFT_X(mpi_local_size)(int rnk, const ptrdiff_t *n, MPI_Comm comm, ptrdiff_t *local_n0,
                                   ptrdiff_t *local_0_start);
ptrdiff_t ANYFFT_X(mpi_local_size_many)(int rnk, const ptrdiff_t *n, ptrdiff_t howmany,
                                        ptrdiff_t block0, MPI_Comm comm, ptrdiff_t *local_n0,
                                        ptrdiff_t *local_0_start);

/* The same, with its part of the second axis in a transposed array. */
ptrdiff_t ANYFFT_X(mpi_local_size_2d_transposed)(ptrdiff_t n0, ptrdiff_t n1, MPI_Comm comm,
                                                 ptrdiff_t *local_n0, ptrdiff_t *local_0_start,
                                                 ptrdiff_t *local_n1, ptrdiff_t *local_1_start);
ptrdiff_t ANYFFT_X(mpi_local_size_3d_transposed)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2,
                                                 MPI_Comm comm, ptrdiff_t *local_n0,
                                                 ptrdiff_t *local_0_start, ptrdiff_t *local_n1,
                                                 ptrdiff_t *local_1_start);
ptrdiff_t ANYFFT_X(mpi_local_size_transposed)(int rnk, const ptrdiff_t *n, MPI_Comm comm,
                                              ptrdiff_t *local_n0, ptrdiff_t *local_0_start,
                                              ptrdiff_t *local_n1, ptrdiff_t *local_1_start);
ptrdiff_t ANYFFT_X(mpi_local_size_many_transposed)(int rnk, const ptrdiff_t *n, ptrdiff_t howmany,
                                                   ptrdiff_t block0, ptrdiff_t block1,
                                                   MPI_Comm comm, ptrdiff_t *local_n0,
                                                   ptrdiff_t *local_0_start, ptrdiff_t *local_n1,
                                                   ptrdiff_t *local_1_start);

/* The same for one axis, whose input and output are cut differently. */
ptrdiff_t ANYFFT_X(mpi_local_size_1d)(ptrdiff_t n0, MPI_Comm comm, int sign, unsigned flags,
                                      ptrdiff_t *local_ni, ptrdiff_t *local_i_start,
                                      ptrdiff_t *local_no, ptrdiff_t *local_o_start);
ptrdiff_t ANYFFT_X(mpi_local_size_many_1d)(ptrdiff_t n0, ptrdiff_t howmany, MPI_Comm comm, int sign,
                                           unsigned flags, ptrdiff_t *local_ni,
                                           ptrdiff_t *local_i_start, ptrdiff_t *local_no,
                                           ptrdiff_t *local_o_start);

/* Planning, executing and destroying are collective, and either every rank gets NULL or none does.
 * The members of a batch are interleaved. */
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_1d)(ptrdiff_t n0, ANYFFT_C *in, ANYFFT_C *out, MPI_Comm comm,
                                      int sign, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_2d)(ptrdiff_t n0, ptrdiff_t n1, ANYFFT_C *in, ANYFFT_C *out,
                                      MPI_Comm comm, int sign, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_3d)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2, ANYFFT_C *in,
                                      ANYFFT_C *out, MPI_Comm comm, int sign, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft)(int rnk, const ptrdiff_t *n, ANYFFT_C *in, ANYFFT_C *out,
                                   MPI_Comm comm, int sign, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_many_dft)(int rnk, const ptrdiff_t *n, ptrdiff_t howmany,
                                        ptrdiff_t block, ptrdiff_t tblock, ANYFFT_C *in,
                                        ANYFFT_C *out, MPI_Comm comm, int sign, unsigned flags);

/* Real rows are padded to the size of the spectrum's, out of place too. */
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_r2c_2d)(ptrdiff_t n0, ptrdiff_t n1, ANYFFT_R *in, ANYFFT_C *out,
                                          MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_r2c_3d)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2, ANYFFT_R *in,
                                          ANYFFT_C *out, MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_r2c)(int rnk, const ptrdiff_t *n, ANYFFT_R *in, ANYFFT_C *out,
                                       MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_many_dft_r2c)(int rnk, const ptrdiff_t *n, ptrdiff_t howmany,
                                            ptrdiff_t iblock, ptrdiff_t oblock, ANYFFT_R *in,
                                            ANYFFT_C *out, MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_c2r_2d)(ptrdiff_t n0, ptrdiff_t n1, ANYFFT_C *in, ANYFFT_R *out,
                                          MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_c2r_3d)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2, ANYFFT_C *in,
                                          ANYFFT_R *out, MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_dft_c2r)(int rnk, const ptrdiff_t *n, ANYFFT_C *in, ANYFFT_R *out,
                                       MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_many_dft_c2r)(int rnk, const ptrdiff_t *n, ptrdiff_t howmany,
                                            ptrdiff_t iblock, ptrdiff_t oblock, ANYFFT_C *in,
                                            ANYFFT_R *out, MPI_Comm comm, unsigned flags);

ANYFFT_PLAN ANYFFT_X(mpi_plan_r2r_2d)(ptrdiff_t n0, ptrdiff_t n1, ANYFFT_R *in, ANYFFT_R *out,
                                      MPI_Comm comm, ANYFFT_KIND kind0, ANYFFT_KIND kind1,
                                      unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_r2r_3d)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2, ANYFFT_R *in,
                                      ANYFFT_R *out, MPI_Comm comm, ANYFFT_KIND kind0,
                                      ANYFFT_KIND kind1, ANYFFT_KIND kind2, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_r2r)(int rnk, const ptrdiff_t *n, ANYFFT_R *in, ANYFFT_R *out,
                                   MPI_Comm comm, const ANYFFT_KIND *kind, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_many_r2r)(int rnk, const ptrdiff_t *n, ptrdiff_t howmany,
                                        ptrdiff_t iblock, ptrdiff_t oblock, ANYFFT_R *in,
                                        ANYFFT_R *out, MPI_Comm comm, const ANYFFT_KIND *kind,
                                        unsigned flags);

/* From a matrix that is cut along n0 to its transpose, cut along n1. The transposed flags swap
 * the two axes within a rank's memory. */
ANYFFT_PLAN ANYFFT_X(mpi_plan_transpose)(ptrdiff_t n0, ptrdiff_t n1, ANYFFT_R *in, ANYFFT_R *out,
                                         MPI_Comm comm, unsigned flags);
ANYFFT_PLAN ANYFFT_X(mpi_plan_many_transpose)(ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t howmany,
                                              ptrdiff_t block0, ptrdiff_t block1, ANYFFT_R *in,
                                              ANYFFT_R *out, MPI_Comm comm, unsigned flags);

/* On other arrays. A transpose counts as real-to-real. */
void ANYFFT_X(mpi_execute_dft)(ANYFFT_PLAN p, ANYFFT_C *in, ANYFFT_C *out);
void ANYFFT_X(mpi_execute_dft_r2c)(ANYFFT_PLAN p, ANYFFT_R *in, ANYFFT_C *out);
void ANYFFT_X(mpi_execute_dft_c2r)(ANYFFT_PLAN p, ANYFFT_C *in, ANYFFT_R *out);
void ANYFFT_X(mpi_execute_r2r)(ANYFFT_PLAN p, ANYFFT_R *in, ANYFFT_R *out);

/* Adds every rank's wisdom to that of rank 0, and that of rank 0 to every rank's. */
void ANYFFT_X(mpi_gather_wisdom)(MPI_Comm comm_);
void ANYFFT_X(mpi_broadcast_wisdom)(MPI_Comm comm_);

#undef ANYFFT_KIND
#undef ANYFFT_PLAN
#undef ANYFFT_C
#undef ANYFFT_R
#undef ANYFFT_X
