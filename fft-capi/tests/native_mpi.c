/* anyfft_mpi.h beside the serial transform, and with one rank at fault. */
#include "collective.h"

enum { BATCH = 3, ROOM = BATCH * 6 * 7 * 10 * 2 };
static const int64_t lengths[3] = {6, 7, 10};

/* Packs the box's part of a whole array whose elements have `reals` parts. Gives the reals. */
static size_t cut(const double *whole, const int64_t *shape, int reals, const anyfft_box *box,
                  double *part) {
    const int64_t points = box->count[0] * box->count[1] * box->count[2];
    const int64_t count = points * (box->members ? box->members : BATCH);
    for (int64_t place = 0; place < count; ++place) {
        int64_t at[3], rest = place;
        for (int position = 2; position >= 0; --position) {
            const int64_t axis = box->order[position];
            at[axis] = box->start[axis] + rest % box->count[axis];
            rest /= box->count[axis];
        }
        const int64_t member = box->first_member + rest;
        const int64_t index = ((member * shape[0] + at[0]) * shape[1] + at[1]) * shape[2] + at[2];
        memcpy(part + place * reals, whole + index * reals, reals * sizeof *part);
    }
    return count * reals;
}

/* Runs one direction on this rank's `data`, which it replaces with the result. */
static void compute(anyfft_mpi_plan *plan, int direction, int pointers, int is_in_place,
                    double data[ROOM]) {
    static double apart[ROOM];
    if (pointers == ANYFFT_HOST_POINTERS) {
        memcpy(apart, data, sizeof apart);
        OK(anyfft_mpi_compute(plan, direction, is_in_place ? data : apart, data));
        return;
    }
    anyfft_buffer *source = NULL, *target;
    void *output = upload(&target, device, data, sizeof apart);
    const void *input = is_in_place ? output : upload(&source, device, data, sizeof apart);
    const int64_t before = host_transfers(device);
    OK(anyfft_mpi_compute(plan, direction, input, output));
    CHECK(pointers != ANYFFT_DEVICE_POINTERS_TO_MPI || host_transfers(device) == before);
    OK(anyfft_read_buffer(target, data, sizeof apart));
    anyfft_destroy_buffer(source);
    anyfft_destroy_buffer(target);
}

enum layout { SLABS, TRANSPOSED, ALL_TO_THE_LAST, SHARED_BATCH, LAYOUTS };

static void there_and_back(int domain, enum layout layout, int pointers, int is_in_place) {
    static double signal[ROOM], spectrum[ROOM], data[ROOM], expected[ROOM];
    int64_t bins[3];
    anyfft_descriptor *fft;
    for (int index = 0; index < ROOM; ++index) {
        signal[index] = noise(index);
    }
    OK(anyfft_create(&fft, domain, ANYFFT_DOUBLE, 3, lengths));
    OK(anyfft_set(fft, ANYFFT_BATCH, BATCH));
    OK(anyfft_set(fft, ANYFFT_NORM, ANYFFT_NORM_ORTHO));
    OK(anyfft_get_list(fft, ANYFFT_SPECTRUM_SHAPE, bins, 3, NULL));
    OK(anyfft_commit(fft, "cpu", ANYFFT_HOST_POINTERS));
    OK(anyfft_compute(fft, ANYFFT_FORWARD, signal, spectrum));
    OK(anyfft_set(fft, ANYFFT_PLACEMENT, is_in_place ? ANYFFT_IN_PLACE : ANYFFT_OUT_OF_PLACE));

    anyfft_box input = slab(lengths, 2), output = slab(bins, 0);
    if (layout == ALL_TO_THE_LAST) {
        output = (anyfft_box){.count = {bins[0], bins[1], rank == ranks - 1 ? bins[2] : 0},
                              .order = {2, 0, 1}};
    } else if (layout == SHARED_BATCH) {
        const int first = BATCH * rank / ranks, members = BATCH * (rank + 1) / ranks - first;
        input = (anyfft_box){.count = {members ? lengths[0] : 0, lengths[1], lengths[2]},
                             .first_member = members ? first : 0,
                             .members = members};
    }
    anyfft_mpi_plan *plan;
    OK(anyfft_mpi_create(&plan, MPI_COMM_WORLD, fft, &input, layout == TRANSPOSED ? NULL : &output,
                         device, pointers));
    anyfft_destroy(fft);
    OK(anyfft_mpi_get_box(plan, ANYFFT_INPUT, &input));
    OK(anyfft_mpi_get_box(plan, ANYFFT_OUTPUT, &output));

    const int reals = domain == ANYFFT_REAL ? 1 : 2;
    size_t elements, count = cut(spectrum, bins, 2, &output, expected);
    OK(anyfft_mpi_get_size(plan, ANYFFT_OUTPUT, &elements));
    CHECK(is_in_place ? 2 * elements >= count : 2 * elements == count);
    cut(signal, lengths, reals, &input, data);
    for (int direction = ANYFFT_FORWARD; direction <= ANYFFT_BACKWARD; ++direction) {
        compute(plan, direction, pointers, is_in_place, data);
        for (size_t index = 0; index < count; ++index) {
            CHECK(close_to(data[index], expected[index]));
        }
        count = cut(signal, lengths, reals, &input, expected);
    }
    anyfft_mpi_destroy(plan);
}

#define ALL_FAIL(call, status, cause) FAILS(shared(call), status, cause)
/* The argument of the last rank, and that of the others. */
#define LAST(faulty, good) (rank == ranks - 1 ? (faulty) : (good))

static anyfft_status create(anyfft_mpi_plan **plan, const anyfft_descriptor *fft,
                            const anyfft_box *box) {
    return anyfft_mpi_create(plan, MPI_COMM_WORLD, fft, box, box, NULL, ANYFFT_HOST_POINTERS);
}

static void faults_in_planning(const anyfft_descriptor *fft, const anyfft_box *box) {
    anyfft_mpi_plan *plan;
    anyfft_box thin = *box, negative = *box, flat = *box;
    thin.count[1] -= 1, negative.start[0] = -1, flat.rank = 2;
    ALL_FAIL(create(&plan, LAST(NULL, fft), box), ANYFFT_INVALID, "descriptor");
    CHECK(!plan);
    ALL_FAIL(create(LAST(NULL, &plan), fft, box), ANYFFT_INVALID, "NULL");
    ALL_FAIL(create(&plan, LAST((const anyfft_descriptor *)box, fft), box), ANYFFT_INVALID, "kind");
    ALL_FAIL(create(&plan, fft, LAST(NULL, box)), ANYFFT_INVALID, "input box");
    ALL_FAIL(create(&plan, fft, LAST(&thin, box)), ANYFFT_INVALID, "hole");
    ALL_FAIL(create(&plan, fft, LAST(&negative, box)), ANYFFT_INVALID, "-1");
    ALL_FAIL(create(&plan, fft, LAST(&flat, box)), ANYFFT_INVALID, "3 axes");
    ALL_FAIL(anyfft_mpi_create(&plan, MPI_COMM_WORLD, fft, box, box, LAST("cpu:9", "cpu"),
                               ANYFFT_HOST_POINTERS),
             ANYFFT_UNAVAILABLE, "no device 9");
    FAILS(anyfft_mpi_create(&plan, MPI_COMM_NULL, fft, box, box, NULL, ANYFFT_HOST_POINTERS),
          ANYFFT_INVALID, "communicator");

    const char *others[] = {"complex_forward_len_6_7_10_single", "complex_filter_len_6_7_10_double",
                            "complex_inverse_len_6_7_10_double_scale_2"};
    for (int index = 0; ranks > 1 && index < COUNT(others); ++index) {
        anyfft_descriptor *other;
        OK(anyfft_create_from_token(&other, others[index]));
        ALL_FAIL(create(&plan, LAST(other, fft), box), ANYFFT_INVALID, "rank 0 has");
        anyfft_destroy(other);
    }
}

static void both_directions_share_their_memory(anyfft_descriptor *fft, const anyfft_box *box) {
    size_t bytes[2];
    for (int index = 0; index < 2; ++index) {
        anyfft_mpi_plan *plan;
        OK(anyfft_set(fft, ANYFFT_DIRECTIONS, index ? ANYFFT_BOTH_DIRECTIONS : ANYFFT_FORWARD));
        OK(create(&plan, fft, box));
        OK(anyfft_mpi_get_workspace_size(plan, &bytes[index]));
        anyfft_mpi_destroy(plan);
    }
    CHECK(bytes[0] == bytes[1]);
}

static void faults_in_computing(anyfft_descriptor *fft, const anyfft_box *box) {
    static double x[ROOM], y[ROOM];
    char text[2048];
    anyfft_mpi_plan *plan;
    OK(create(&plan, fft, box));
    ALL_FAIL(anyfft_mpi_compute(plan, ANYFFT_FORWARD, LAST(NULL, x), y), ANYFFT_INVALID, "input");
    ALL_FAIL(anyfft_mpi_compute(plan, ANYFFT_FORWARD, x, LAST(x, y)), ANYFFT_INVALID, "of place");
    ALL_FAIL(anyfft_mpi_compute(plan, LAST(0, ANYFFT_FORWARD), x, y), ANYFFT_INVALID, "direction");
    if (ranks > 1) {
        ALL_FAIL(anyfft_mpi_compute(plan, LAST(ANYFFT_BACKWARD, ANYFFT_FORWARD), x, y),
                 ANYFFT_INVALID, "another rank");
    }
    ALL_FAIL(anyfft_mpi_set_kernel(plan, x), ANYFFT_INVALID, "only a filter");
    FAILS(anyfft_mpi_compute(NULL, ANYFFT_FORWARD, x, y), ANYFFT_INVALID, "plan");
    FAILS(anyfft_mpi_compute((anyfft_mpi_plan *)fft, ANYFFT_FORWARD, x, y), ANYFFT_INVALID, "kind");
    FAILS(anyfft_compute((anyfft_descriptor *)plan, ANYFFT_FORWARD, x, y), ANYFFT_INVALID, "kind");

    x[0] = rank == 0;
    OK(anyfft_mpi_compute(plan, ANYFFT_FORWARD, x, y));
    CHECK(close_to(y[2], 1));
    OK(anyfft_mpi_explain(plan, text, sizeof text, NULL));
    CHECK(strstr(text, "complex_forward_len_6_7_10"));
    anyfft_mpi_destroy(plan);
    anyfft_mpi_destroy(NULL);
}

int main(int argc, char **argv) {
    start_ranks();
    /* Every pair of choices comes up. */
    for (int index = 0; index < 24; ++index) {
        there_and_back(index / 12 ? ANYFFT_REAL : ANYFFT_COMPLEX, index % LAYOUTS,
                       ANYFFT_HOST_POINTERS + index % 3, (index / 4 + index / 12) % 2);
    }

    anyfft_descriptor *fft;
    anyfft_mpi_plan *outliving = NULL;
    const anyfft_box box = slab(lengths, 0);
    OK(anyfft_create(&fft, ANYFFT_COMPLEX, ANYFFT_DOUBLE, 3, lengths));
    faults_in_planning(fft, &box);
    both_directions_share_their_memory(fft, &box);
    faults_in_computing(fft, &box);

    /* MPI can no longer free the communicator of a plan that outlives it, which Valgrind sees. */
    if (argc > 1 && !strcmp(argv[1], "outlive")) {
        OK(create(&outliving, fft, &box));
    }
    MPI_Finalize();
    anyfft_mpi_destroy(outliving);
    FAILS(create(&outliving, fft, &box), ANYFFT_INVALID, "finalised");
    anyfft_destroy(fft);
    return 0;
}
