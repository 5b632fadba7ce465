/* Solves the Poisson equation in a periodic box whose grid stays on the ranks' devices, and checks
 * the result. ANYFFT_BACKEND chooses the backend, and ANYFFT_MPI_GPU_AWARE=1 declares that MPI
 * takes device pointers.
 *
 *     mpicc poisson.c $(pkg-config --cflags --libs anyfft-mpi) -lm && mpirun -np 4 ./a.out */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <anyfft_mpi.h>

static const int64_t lengths[3] = {18, 20, 24};

static void require(anyfft_status status) {
    if (status != ANYFFT_OK) {
        fprintf(stderr, "%s\n", anyfft_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static size_t points_in(const anyfft_box *box) {
    return box->count[0] * box->count[1] * box->count[2];
}

/* The index along `axis`, in the whole grid, of a point of the box. */
static int64_t index_of(const anyfft_box *box, size_t point, int axis) {
    for (int faster = axis + 1; faster < 3; ++faster) {
        point /= box->count[faster];
    }
    return box->start[axis] + (int64_t)point % box->count[axis];
}

/* Gives the solution at a point, and its Laplacian. */
static double solution(const anyfft_box *box, size_t point, double *laplacian) {
    double at[3];
    for (int axis = 0; axis < 3; ++axis) {
        at[axis] = 2 * acos(-1) * (double)index_of(box, point, axis) / (double)lengths[axis];
    }
    const double slow = sin(at[0] - 2 * at[1]), fast = cos(4 * at[0] + at[1] - 3 * at[2]);
    *laplacian = -5 * slow - 26 * fast;
    return slow + fast;
}

/* The factor that inverts the Laplacian for one bin. The mean is left at zero. */
static double inverse_laplacian(const anyfft_box *bins, size_t bin) {
    int64_t squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const int64_t index = index_of(bins, bin, axis);
        const int64_t wavenumber = 2 * index > lengths[axis] ? index - lengths[axis] : index;
        squared += wavenumber * wavenumber;
    }
    return squared ? -1 / (double)squared : 0;
}

/* A code with memory from cudaMalloc or the like passes its own pointers instead. */
static void *upload(anyfft_buffer **buffer, const char *device, const void *host, size_t bytes) {
    void *address;
    require(anyfft_create_buffer(buffer, device, bytes));
    require(anyfft_write_buffer(*buffer, host, bytes));
    require(anyfft_get_address(*buffer, &address));
    return address;
}

static anyfft_mpi_plan *make_solver(const anyfft_box *box, const char *device) {
    anyfft_descriptor *filter;
    anyfft_mpi_plan *solver;
    require(anyfft_create(&filter, ANYFFT_REAL_FILTER, ANYFFT_DOUBLE, 3, lengths));
    require(anyfft_set(filter, ANYFFT_PLACEMENT, ANYFFT_IN_PLACE));
    require(anyfft_mpi_create(&solver, MPI_COMM_WORLD, filter, box, box, device,
                              ANYFFT_DEVICE_POINTERS));
    anyfft_destroy(filter);

    /* The spectrum stays wherever the transform leaves it, so the plan says which bins are ours. */
    anyfft_box bins;
    require(anyfft_mpi_get_box(solver, ANYFFT_KERNEL, &bins));
    double complex *factors = malloc(points_in(&bins) * sizeof *factors);
    for (size_t bin = 0; bin < points_in(&bins); ++bin) {
        factors[bin] = inverse_laplacian(&bins, bin);
    }
    anyfft_buffer *buffer;
    const void *kernel = upload(&buffer, device, factors, points_in(&bins) * sizeof *factors);
    require(anyfft_mpi_set_kernel(solver, kernel));
    anyfft_destroy_buffer(buffer);
    free(factors);
    return solver;
}

int main(int argc, char **argv) {
    int rank, ranks, parts[2] = {0, 0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, parts);

    char device[64];
    anyfft_box pencil;
    const int64_t grid[3] = {parts[0], parts[1], 1};
    require(anyfft_mpi_choose_device(MPI_COMM_WORLD, device, sizeof device, NULL));
    require(anyfft_cut_box(&pencil, 3, lengths, grid, rank));
    anyfft_mpi_plan *solver = make_solver(&pencil, device);

    const size_t points = points_in(&pencil), bytes = points * sizeof(double);
    double *host = malloc(bytes);
    for (size_t point = 0; point < points; ++point) {
        solution(&pencil, point, &host[point]);
    }
    anyfft_buffer *buffer;
    void *field = upload(&buffer, device, host, bytes);

    int64_t before, after;
    require(anyfft_get_device_property(device, ANYFFT_HOST_TRANSFERS, &before));
    require(anyfft_mpi_compute(solver, ANYFFT_FORWARD, field, field));
    require(anyfft_get_device_property(device, ANYFFT_HOST_TRANSFERS, &after));

    double error = 0, laplacian;
    int64_t transfers = after - before;
    require(anyfft_read_buffer(buffer, host, bytes));
    for (size_t point = 0; point < points; ++point) {
        error += pow(host[point] - solution(&pencil, point, &laplacian), 2);
    }
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &transfers, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    error = sqrt(error / (double)(lengths[0] * lengths[1] * lengths[2]));
    if (rank == 0) {
        printf("%d ranks on %s: error %.1e, with %lld transfers to or from the host\n", ranks,
               device, error, (long long)transfers);
    }

    free(host);
    anyfft_destroy_buffer(buffer);
    anyfft_mpi_destroy(solver);
    MPI_Finalize();
    return error < 1e-13 ? 0 : 1;
}
