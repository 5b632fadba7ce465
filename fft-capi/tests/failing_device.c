/* Each call that a distributed transform makes of CUDA fails in turn, on the last rank alone. Every
 * rank must get the same error, and none may hang. It runs under the watcher of rigs/watcher. */
#include <dlfcn.h>

#include "collective.h"

/* As the watcher has it. */
struct function {
    const char *name;
    int role;
    long calls, running, most_at_once, failing_call;
    int status, last_device;
};

enum { ROOM = 12 * 12 * 12 * 2 };
static const int64_t lengths[3] = {12, 12, 12};
static double impulse[ROOM], result[ROOM];

/* Whether `function` was called `nth` times on the last rank, and so failed. */
static int fail(anyfft_mpi_plan *plan, struct function *function, long nth, int *errors) {
    anyfft_buffer *source, *target;
    const void *input = upload(&source, device, impulse, sizeof impulse);
    void *output = upload(&target, device, impulse, sizeof impulse);
    const long failing_call = function->calls + nth;
    function->failing_call = rank == ranks - 1 ? failing_call : 0;
    function->status = 12345;
    const anyfft_status status = shared(anyfft_mpi_compute(plan, ANYFFT_FORWARD, input, output));
    int has_failed = function->calls >= failing_call;
    function->failing_call = 0;
    MPI_Bcast(&has_failed, 1, MPI_INT, ranks - 1, MPI_COMM_WORLD);

    /* A failure that is not reported has done no harm, and one that is has not spoiled the plan. */
    if (status != ANYFFT_OK) {
        FAILS(status, ANYFFT_VENDOR_ERROR, function->name);
        OK(anyfft_mpi_compute(plan, ANYFFT_FORWARD, input, output));
        *errors += 1;
    }
    OK(anyfft_read_buffer(target, result, sizeof result));
    for (int index = 0; index < ROOM / ranks; ++index) {
        CHECK(close_to(result[index], 1 - index % 2));
    }
    anyfft_destroy_buffer(source);
    anyfft_destroy_buffer(target);
    return has_failed;
}

int main(void) {
    start_ranks();
    struct function *(*list)(size_t *) =
        dlsym(dlopen(getenv("WATCHER"), RTLD_NOW), "watcher_functions");
    size_t count;
    struct function *functions = list(&count);
    impulse[0] = rank == 0;

    anyfft_descriptor *fft;
    const anyfft_box box = slab(lengths, 0);
    OK(anyfft_create(&fft, ANYFFT_COMPLEX, ANYFFT_DOUBLE, 3, lengths));
    for (int pointers = ANYFFT_DEVICE_POINTERS; pointers <= ANYFFT_DEVICE_POINTERS_TO_MPI;
         ++pointers) {
        int errors = 0;
        anyfft_mpi_plan *plan;
        OK(anyfft_mpi_create(&plan, MPI_COMM_WORLD, fft, &box, &box, device, pointers));
        for (size_t index = 0; index < count; ++index) {
            for (long nth = 1; fail(plan, &functions[index], nth, &errors); ++nth) {
            }
        }
        anyfft_mpi_destroy(plan);
        CHECK(errors > 20);
        if (rank == 0) {
            printf("%d failures gave every rank the same error\n", errors);
        }
    }
    anyfft_destroy(fft);
    MPI_Finalize();
    return 0;
}
