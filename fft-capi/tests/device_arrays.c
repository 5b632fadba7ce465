/* FFTW's calls on a device's memory give what they give on the host's, and copy nothing through the
 * host. With -DWITH_MPI, so do its MPI calls. The static library lets anyfft.h count the copies. */
#ifdef WITH_MPI
#include <fftw3-mpi.h>
#else
#include <fftw3.h>
#endif

#include "device_memory.h"

/* The reals in every array. */
enum { ROOM = 1024 };

typedef fftw_plan planner(double *in, double *out);

static fftw_complex *numbers(double *reals) { return (fftw_complex *)reals; }

#ifdef WITH_MPI
static fftw_plan complex_cube(double *in, double *out) {
    return fftw_mpi_plan_dft_3d(6, 5, 8, numbers(in), numbers(out), MPI_COMM_WORLD, FFTW_FORWARD,
                                FFTW_ESTIMATE);
}

static fftw_plan real_plane(double *in, double *out) {
    return fftw_mpi_plan_dft_r2c_2d(12, 14, in, numbers(out), MPI_COMM_WORLD,
                                    FFTW_ESTIMATE | FFTW_MPI_TRANSPOSED_OUT);
}

/* Its twiddle factors are applied on the device. */
static fftw_plan long_line(double *in, double *out) {
    return fftw_mpi_plan_dft_1d(256, numbers(in), numbers(out), MPI_COMM_WORLD, FFTW_BACKWARD,
                                FFTW_ESTIMATE);
}

static fftw_plan transposition(double *in, double *out) {
    return fftw_mpi_plan_transpose(12, 20, in, out, MPI_COMM_WORLD, FFTW_ESTIMATE);
}

static planner *const planners[] = {complex_cube, real_plane, long_line, transposition};
#else
static fftw_plan complex_plane(double *in, double *out) {
    return fftw_plan_dft_2d(6, 8, numbers(in), numbers(out), FFTW_BACKWARD, FFTW_MEASURE);
}

static fftw_plan real_line(double *in, double *out) {
    return fftw_plan_dft_r2c_1d(60, in, numbers(out), FFTW_ESTIMATE);
}

static fftw_plan columns_with_gaps(double *in, double *out) {
    const int length = 16;
    return fftw_plan_many_dft(1, &length, 3, numbers(in), NULL, 5, 1, numbers(out), NULL, 5, 1,
                              FFTW_FORWARD, FFTW_ESTIMATE);
}

static fftw_plan cosines(double *in, double *out) {
    return fftw_plan_r2r_1d(24, in, out, FFTW_REDFT10, FFTW_ESTIMATE);
}

/* In place, each plane of the output is the other one of the input. */
static fftw_plan crossed_planes(double *in, double *out) {
    const fftw_iodim axis = {32, 1, 1};
    return fftw_plan_guru_split_dft(1, &axis, 0, NULL, in, in + 32, out + 32, out, FFTW_ESTIMATE);
}

static planner *const planners[] = {complex_plane, real_line, columns_with_gaps, cosines,
                                    crossed_planes};
#endif

/* Ranks take the devices in turn for host arrays, and otherwise go where their arrays are. */
static int64_t all_transfers(void) {
    int64_t sum = 0, count;
    char device[64];
    for (int index = 0;; ++index, sum += count) {
        snprintf(device, sizeof device, "%s:%d", device_name(), index);
        if (anyfft_get_device_property(device, ANYFFT_HOST_TRANSFERS, &count) != ANYFFT_OK) {
            return sum;
        }
    }
}

/* Gives the transfers that running the plan takes. */
static int64_t run(fftw_plan plan) {
    CHECK(plan);
    const int64_t before = all_transfers();
    fftw_execute(plan);
    const int64_t transfers = all_transfers() - before;
    fftw_destroy_plan(plan);
    return transfers;
}

static double signal[ROOM];

/* What the host's transform leaves as it was may be padding, or room that a rank may use. */
static void check_against(const double *expected, const double *actual) {
    int results = 0;
    for (int index = 0; index < ROOM; ++index) {
        results += expected[index] != signal[index];
        CHECK(expected[index] == signal[index] || fabs(actual[index] - expected[index]) < 1e-11);
    }
    CHECK(results >= 20);
}

static void check_planner(planner *plan, int is_in_place) {
    double in[ROOM], out[ROOM], actual[ROOM];
    memcpy(in, signal, sizeof in);
    memcpy(out, signal, sizeof out);
    const double *expected = is_in_place ? in : out;
    CHECK(run(plan(in, is_in_place ? in : out)) >= 2);

    struct memory source = to_device(signal, ROOM);
    struct memory target = is_in_place ? source : to_device(signal, ROOM);
    CHECK(run(plan(source.address, target.address)) == 0);
    to_host(target, actual, ROOM);
    check_against(expected, actual);

    if (!is_in_place) {
        memcpy(actual, signal, sizeof actual);
        CHECK(run(plan(source.address, actual)) > 0);
        check_against(expected, actual);
    }
}

#ifndef WITH_MPI
/* A plan that was made on the host's arrays takes the device's, and waits for their contents. */
static void check_new_arrays(void) {
    double in[ROOM], out[ROOM], actual[ROOM];
    fftw_plan plan = real_line(in, out);
    memcpy(in, signal, sizeof in);
    memcpy(out, signal, sizeof out);
    fftw_execute(plan);
    for (int turn = 0; turn < 2; ++turn) {
        const struct memory source = to_device(signal, ROOM), target = to_device(signal, ROOM);
        const int64_t before = all_transfers();
        fftw_execute_dft_r2c(plan, source.address, numbers(target.address));
        CHECK(turn == 0 || all_transfers() == before);
        to_host(target, actual, ROOM);
        check_against(out, actual);
    }
    fftw_destroy_plan(plan);
}
#endif

#if defined(CUDA) && !defined(WITH_MPI)
/* Managed memory is transformed on the GPU that it was made on, whose work may be filling it. */
static void check_managed_memory(void) {
    double in[ROOM], out[ROOM];
    CUcontext second;
    CUdeviceptr managed;
    memcpy(in, signal, sizeof in);
    memcpy(out, signal, sizeof out);
    run(cosines(in, out));
    OK(cuDevicePrimaryCtxRetain(&second, 1));
    OK(cuCtxPushCurrent(second));
    OK(cuMemAllocManaged(&managed, sizeof signal, CU_MEM_ATTACH_GLOBAL));
    double *data = (double *)managed; /* NOLINT(performance-no-int-to-ptr) */
    fftw_plan plan = cosines(data, data);
    OK(cuMemcpyAsync(managed, (CUdeviceptr)signal, sizeof signal, NULL));
    CHECK(run(plan) == 0);
    check_against(out, data);
}
#endif

int main(void) {
    int rank = 0;
#ifdef WITH_MPI
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fftw_mpi_init();
#endif
    for (int index = 0; index < ROOM; ++index) {
        signal[index] = noise(rank * ROOM + index);
    }
    for (int index = 0; index < 2 * COUNT(planners); ++index) {
        check_planner(planners[index / 2], index % 2);
    }
#ifdef WITH_MPI
    MPI_Finalize();
#else
    check_new_arrays();
#ifdef CUDA
    check_managed_memory();
#endif
#endif
    return 0;
}
