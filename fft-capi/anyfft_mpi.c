/* The functions of anyfft_mpi.h that take a communicator. mpicc compiles this file, and the main
 * library has the rest. */
#include "anyfft_mpi.h"

#include "ranks.h"

/* Each takes over `ranks`, unless there is a fault, which becomes its error. */
anyfft_status anyfft_internal_choose_device(const struct ranks *ranks, const char *fault,
                                            char *text, size_t capacity, size_t *count);
anyfft_status anyfft_internal_distribute(const struct ranks *ranks, const char *fault,
                                         anyfft_mpi_plan **plan,
                                         const anyfft_descriptor *descriptor,
                                         const anyfft_box *input, const anyfft_box *output,
                                         const char *device, int pointers);

static bool is_running(void) {
    int has_started = 0, has_ended = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    return has_started && !has_ended;
}

/* Fills `ranks`, or says why MPI would abort. */
static const char *join(MPI_Comm comm, struct ranks *ranks) {
    if (!is_running()) {
        return "MPI has not been initialised, or has been finalised";
    }
    /* Open MPI gives a null pointer for a Fortran handle that it does not know. */
    if (comm == MPI_COMM_NULL || comm == HANDLE(MPI_Comm, 0)) {
        return "it is null";
    }
    int is_inter = 0;
    require(comm, MPI_Comm_test_inter(comm, &is_inter));
    if (is_inter) {
        return "it is an inter-communicator: merge its two groups first";
    }
    *ranks = ranks_of(comm);
    return NULL;
}

anyfft_status anyfft_mpi_choose_device(MPI_Comm comm, char *text, size_t capacity, size_t *count) {
    struct ranks ranks = {0};
    const char *fault = join(comm, &ranks);
    return anyfft_internal_choose_device(&ranks, fault, text, capacity, count);
}

anyfft_status anyfft_mpi_create(anyfft_mpi_plan **plan, MPI_Comm comm,
                                const anyfft_descriptor *descriptor, const anyfft_box *input,
                                const anyfft_box *output, const char *device, int pointers) {
    struct ranks ranks = {0};
    const char *fault = join(comm, &ranks);
    return anyfft_internal_distribute(&ranks, fault, plan, descriptor, input, output, device,
                                      pointers);
}

/* For the Fortran module, whose communicators are integers. */
static MPI_Comm from_fortran(int handle) {
    return is_running() ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
}

anyfft_status anyfft_mpi_choose_device_f(int comm, char *text, size_t capacity, size_t *count) {
    return anyfft_mpi_choose_device(from_fortran(comm), text, capacity, count);
}

anyfft_status anyfft_mpi_create_f(anyfft_mpi_plan **plan, int comm,
                                  const anyfft_descriptor *descriptor, const anyfft_box *input,
                                  const anyfft_box *output, const char *device, int pointers) {
    return anyfft_mpi_create(plan, from_fortran(comm), descriptor, input, output, device, pointers);
}
