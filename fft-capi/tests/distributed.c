/* FFTW's MPI interface beside its serial one, on any number of ranks. It prints a digest of the
 * ranks' local sizes, which must be the one that it prints on FFTW. */
#include "either_precision.h"

#include <fftw3-mpi.h>

#define WORLD MPI_COMM_WORLD

enum kind { FORWARD, BACKWARD, R2C, C2R, R2R };

static const X(r2r_kind) kinds[] = {FFTW_REDFT10, FFTW_RODFT00, FFTW_DHT, FFTW_REDFT11};
static int rank, ranks;
static unsigned long digest;

static void note(ptrdiff_t value) { digest = digest * 1000003 + (unsigned long)value; }

static int is_ours(void) { return strstr(X(version), "anyfft") != NULL; }

/* Not the even one, if there is another. FFTW takes a block of the whole axis for no cut at all. */
static ptrdiff_t own_block(ptrdiff_t n) { return n / ranks + 2 < n ? n / ranks + 2 : 0; }

/* A rank's part of a matrix whose cells have `cell` reals. Of each `pitch` reals of the whole, the
 * first `used` are not padding. */
typedef struct {
    ptrdiff_t lengths[2], cell, pitch, used, count, first;
    int cut, is_swapped;
} slab;

/* Copies the part out of `whole`, or compares the two. */
static void visit(slab part, real *local, const real *whole, double tolerance) {
    const ptrdiff_t rows = part.cut ? part.lengths[0] : part.count;
    const ptrdiff_t columns = part.cut ? part.count : part.lengths[1];
    for (ptrdiff_t index = 0; index < rows * columns * part.cell; ++index) {
        const ptrdiff_t cell = index / part.cell;
        const ptrdiff_t row = part.is_swapped ? cell % rows : cell / columns;
        const ptrdiff_t column = part.is_swapped ? cell / rows : cell % columns;
        const ptrdiff_t corner = part.first * (part.cut ? 1 : part.lengths[1]);
        const ptrdiff_t at =
            (corner + row * part.lengths[1] + column) * part.cell + index % part.cell;
        if (tolerance == 0) {
            local[index] = whole[at];
        } else if (at % part.pitch < part.used) {
            CHECK(fabs(local[index] - whole[at]) < tolerance);
        }
    }
}

static X(plan) serial(enum kind kind, int axes, const ptrdiff_t *n, int many, real *in, real *out) {
    int lengths[4], padded[4];
    for (int a = 0; a < axes; ++a) {
        lengths[a] = padded[a] = (int)n[a];
    }
    padded[axes - 1] = lengths[axes - 1] / 2 * 2 + 2;
    number *from = (number *)in, *to = (number *)out;
    const unsigned flags = FFTW_ESTIMATE;
    if (kind == R2C) {
        return X(plan_many_dft_r2c)(axes, lengths, many, in, padded, many, 1, to, 0, many, 1,
                                    flags);
    }
    if (kind == C2R) {
        return X(plan_many_dft_c2r)(axes, lengths, many, from, 0, many, 1, out, padded, many, 1,
                                    flags);
    }
    if (kind == R2R) {
        return X(plan_many_r2r)(axes, lengths, many, in, 0, many, 1, out, 0, many, 1, kinds, flags);
    }
    return X(plan_many_dft)(axes, lengths, many, from, 0, many, 1, to, 0, many, 1,
                            kind == FORWARD ? -1 : 1, flags);
}

static X(plan) distributed(enum kind kind, int axes, const ptrdiff_t *n, int many,
                           const ptrdiff_t *b, real *in, real *out, unsigned flags) {
    number *from = (number *)in, *to = (number *)out;
    if (kind == R2C) {
        return X(mpi_plan_many_dft_r2c)(axes, n, many, b[0], b[1], in, to, WORLD, flags);
    }
    if (kind == C2R) {
        return X(mpi_plan_many_dft_c2r)(axes, n, many, b[0], b[1], from, out, WORLD, flags);
    }
    if (kind == R2R) {
        return X(mpi_plan_many_r2r)(axes, n, many, b[0], b[1], in, out, WORLD, kinds, flags);
    }
    return X(mpi_plan_many_dft)(axes, n, many, b[0], b[1], from, to, WORLD,
                                kind == FORWARD ? -1 : 1, flags);
}

/* Runs `plan` on the first part of `input`, and expects the second part of `expected`. */
static void expect(X(plan) plan, const slab parts[2], real *in, real *out, const real *input,
                   const real *expected, double tolerance) {
    CHECK(plan);
    visit(parts[0], in, input, 0);
    X(execute)(plan);
    visit(parts[1], out, expected, tolerance);
    X(destroy_plan)(plan);
}

/* The bits of `variant` say: in place, transposed in, transposed out, blocks of our own. */
static void transform(enum kind kind, int axes, const ptrdiff_t *n, int many, int variant) {
    const int is_real = kind == R2C || kind == C2R, unit = kind == R2R ? 1 : 2;
    const int cuts[2] = {variant >> 1 & 1, variant >> 2 & 1};
    if ((kind == R2C && cuts[0]) || (kind == C2R && cuts[1])) {
        return;
    }
    ptrdiff_t shape[4] = {1, 1}, all = (ptrdiff_t)many * unit, counts[2], firsts[2],
              blocks[2] = {0}, room;
    for (int a = 0; a < axes; ++a) {
        shape[a] = is_real && a == axes - 1 ? n[a] / 2 + 1 : n[a];
        all *= shape[a];
        if (a < 2 && variant & 8) {
            blocks[a] = own_block(shape[a]);
        }
    }
    if (axes == 1) {
        room = X(mpi_local_size_many_1d)(n[0], many, WORLD, kind == BACKWARD ? 1 : -1, 0, counts,
                                         firsts, counts + 1, firsts + 1);
    } else {
        room = X(mpi_local_size_many_transposed)(axes, shape, many, blocks[0], blocks[1], WORLD,
                                                 counts, firsts, counts + 1, firsts + 1);
    }
    slab parts[2];
    for (int side = 0; side < 2; ++side) {
        const int which = axes == 1 ? side : cuts[side];
        const ptrdiff_t pitch = shape[axes - 1] * unit * many;
        const ptrdiff_t used = kind == C2R ? n[axes - 1] * many : pitch;
        parts[side] = (slab){{shape[0], shape[1]},
                             all / shape[0] / shape[1],
                             pitch,
                             used,
                             counts[which],
                             firsts[which],
                             cuts[side],
                             cuts[side]};
        note(counts[side]);
        note(firsts[side]);
    }

    real *input = X(alloc_real)(all), *expected = X(alloc_real)(all), *spare = X(alloc_real)(all);
    fill(input, all * sizeof(real));
    X(plan) reference = serial(kind == C2R ? R2C : kind, axes, n, many, input, expected);
    X(execute)(reference);
    X(destroy_plan)(reference);
    if (kind == C2R) {
        memcpy(input, expected, all * sizeof(real));
        memcpy(spare, expected, all * sizeof(real));
        reference = serial(kind, axes, n, many, spare, expected);
        X(execute)(reference);
        X(destroy_plan)(reference);
    }

    real *in = X(alloc_real)(room * unit), *out = variant & 1 ? in : X(alloc_real)(room * unit);
    const unsigned flags =
        FFTW_ESTIMATE | cuts[0] * FFTW_MPI_TRANSPOSED_IN | cuts[1] * FFTW_MPI_TRANSPOSED_OUT;
    const ptrdiff_t given[] = {blocks[cuts[0]], blocks[cuts[1]]};
    const double tolerance = TOLERANCE * (kind == C2R ? (double)all / 20 + 1 : sqrt((double)all));
    expect(distributed(kind, axes, n, many, given, in, out, flags), parts, in, out, input, expected,
           tolerance);
    if (in != out) {
        if (kind != C2R) {
            visit(parts[0], in, input, 1e-30);
        }
        X(free)(out);
    }
    X(free)(in);
    X(free)(input);
    X(free)(expected);
    X(free)(spare);
}

static void transpose(ptrdiff_t n0, ptrdiff_t n1, int many, int variant) {
    const ptrdiff_t n[] = {n0, n1}, block0 = variant & 8 ? own_block(n0) : 0,
                    block1 = variant & 8 ? own_block(n1) : 0;
    slab parts[] = {{{n0, n1}, many, 1, 1, 0, 0, 0, variant >> 1 & 1},
                    {{n0, n1}, many, 1, 1, 0, 0, 1, !(variant & 4)}};
    const ptrdiff_t room =
        X(mpi_local_size_many_transposed)(2, n, many, block0, block1, WORLD, &parts[0].count,
                                          &parts[0].first, &parts[1].count, &parts[1].first);
    real *whole = X(alloc_real)(n0 * n1 * many), *in = X(alloc_real)(room),
         *out = X(alloc_real)(room);
    real *to = variant & 1 ? in : out;
    fill(whole, n0 * n1 * many * sizeof(real));
    const unsigned flags = FFTW_ESTIMATE | (variant & 2 ? FFTW_MPI_TRANSPOSED_IN : 0) |
                           (variant & 4 ? FFTW_MPI_TRANSPOSED_OUT : 0);
    expect(X(mpi_plan_many_transpose)(n0, n1, many, block0, block1, in, to, WORLD, flags), parts,
           in, to, whole, whole, 1e-30);
    X(free)(whole);
    X(free)(in);
    X(free)(out);
}

/* The order is nobody's business, but the way back must undo it. The second plan runs on new
 * arrays. */
static void scrambled(ptrdiff_t n) {
    ptrdiff_t count, first, spectrum_count, spectrum_first;
    const ptrdiff_t room = X(mpi_local_size_1d)(n, WORLD, -1, FFTW_MPI_SCRAMBLED_OUT, &count,
                                                &first, &spectrum_count, &spectrum_first);
    number *a = X(alloc_complex)(room), *b = X(alloc_complex)(room);
    X(plan) there = X(mpi_plan_dft_1d)(n, a, b, WORLD, -1, FFTW_ESTIMATE | FFTW_MPI_SCRAMBLED_OUT);
    X(plan) back = X(mpi_plan_dft_1d)(n, a, a, WORLD, 1, FFTW_ESTIMATE | FFTW_MPI_SCRAMBLED_IN);
    CHECK(there && back);
    for (ptrdiff_t index = 0; index < count; ++index) {
        a[index] = noise(first + index) + I * noise(n + first + index);
    }
    X(execute)(there);
    X(mpi_execute_dft)(back, b, b);
    for (ptrdiff_t index = 0; index < count; ++index) {
        CHECK(close_to(b[index] / n, a[index]));
    }
    X(destroy_plan)(there);
    X(destroy_plan)(back);
    X(free)(a);
    X(free)(b);
}

static void line_sizes(void) {
    const unsigned flags[] = {0, FFTW_MPI_SCRAMBLED_IN, FFTW_MPI_SCRAMBLED_OUT};
    for (ptrdiff_t n = 1; n < 1500; ++n) {
        for (int variant = 0; variant < 18; ++variant) {
            ptrdiff_t sizes[4];
            X(mpi_local_size_many_1d)
            (n, 1 + variant / 6, WORLD, variant % 2 * 2 - 1, flags[variant % 3], sizes, sizes + 1,
             sizes + 2, sizes + 3);
            for (int index = 0; index < 4; ++index) {
                note(sizes[index]);
            }
        }
    }
}

/* What every rank has measured passes through a string on rank 0. */
static void wisdom(void) {
    static number a[36 * 20];
    X(forget_wisdom)();
    CHECK(!X(mpi_plan_dft_2d)(36, 20, a, a, WORLD, -1, FFTW_WISDOM_ONLY));
    X(destroy_plan)(X(mpi_plan_dft_2d)(36, 20, a, a, WORLD, -1, FFTW_MEASURE));
    X(destroy_plan)(X(plan_dft_1d)(30 + 6 * rank, a, a, -1, FFTW_MEASURE));
    X(mpi_gather_wisdom)(WORLD);
    char *text = X(export_wisdom_to_string)();
    X(forget_wisdom)();
    CHECK(rank != 0 || X(import_wisdom_from_string)(text));
    free(text);
    X(mpi_broadcast_wisdom)(WORLD);
    X(plan)
    plans[] = {X(mpi_plan_dft_2d)(36, 20, a, a, WORLD, -1, FFTW_WISDOM_ONLY),
               X(plan_dft_1d)(30 + 6 * ((rank + 1) % ranks), a, a, -1, FFTW_WISDOM_ONLY)};
    for (int index = 0; index < 2; ++index) {
        CHECK(plans[index]);
        X(destroy_plan)(plans[index]);
    }
}

/* FFTW would hang, or crash, on these. */
static void one_ranks_faults(void) {
    static number a[64];
    const int is_last = rank == ranks - 1;
    const ptrdiff_t n[] = {8, 8};
    CHECK(!X(mpi_plan_dft_2d)(is_last ? 0 : 8, 8, a, a, WORLD, -1, FFTW_ESTIMATE));
    CHECK(!X(mpi_plan_many_dft)(2, n, 1, 1, 1, a, a, WORLD, -1, FFTW_ESTIMATE));
    CHECK(!X(mpi_plan_dft_1d)(is_last ? 1L << 61 : 64, a, a, WORLD, -1, FFTW_ESTIMATE));
    CHECK(!X(mpi_plan_dft_1d)(1L << 52, a, a, WORLD, -1, FFTW_ESTIMATE));
    CHECK(!X(mpi_plan_dft_2d)(1L << 40, 1L << 40, a, a, WORLD, -1, FFTW_ESTIMATE));
    CHECK(ranks == 1 || !X(mpi_plan_dft_2d)(8, 8, a, a, WORLD, is_last ? 1 : -1, FFTW_ESTIMATE));
    CHECK(ranks == 1 || !X(mpi_plan_dft_1d)(is_last ? 61 : 64, a, a, WORLD, -1, FFTW_ESTIMATE));
    X(plan) nothing = X(mpi_plan_many_dft)(2, n, 0, 0, 0, NULL, NULL, WORLD, -1, FFTW_ESTIMATE);
    CHECK(nothing);
    X(execute)(nothing);
    X(destroy_plan)(nothing);
}

/* With an argument, it runs a few transforms alone, for a slow device. */
int main(int argc, char **argv) {
    const int is_brief = argc > 1;
    MPI_Init(&argc, &argv);
    X(mpi_init)();
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);

    /* FFTW refuses some transforms of the fourth. The last two go in several rounds. */
    const ptrdiff_t shapes[][4] = {{7, 10},   {2, 9, 4},  {5, 3, 2, 7},
                                   {1, 6, 5}, {300, 250}, {40, 44, 45}};
    for (int index = 0; index < (is_brief ? 1 : COUNT(shapes)); ++index) {
        const unsigned long before = digest;
        const int is_plannable = shapes[index][0] > 1 || is_ours();
        const int axes = shapes[index][3] ? 4 : shapes[index][2] ? 3 : 2;
        for (int variant = 0; variant < 32 && is_plannable; variant += is_brief    ? 21
                                                                       : index > 3 ? 3
                                                                                   : 1) {
            for (enum kind kind = FORWARD; kind <= R2R; ++kind) {
                transform(kind, axes, shapes[index], variant & 16 ? 3 : 1, variant);
            }
            transpose(shapes[index][0], shapes[index][1], variant & 16 ? 3 : 1, variant);
        }
        digest = shapes[index][0] > 1 ? digest : before;
    }
    /* FFTW does not survive the last two. */
    const ptrdiff_t lines[] = {35, 4, 36, 106, 1000, 1 << 17, 1, 13};
    for (int index = 0; index < (is_brief ? 1 : COUNT(lines)); ++index) {
        const int is_plannable = index < COUNT(lines) - 2 || is_ours();
        const unsigned long before = digest;
        for (int variant = 0; variant < 4 && is_plannable; ++variant) {
            transform(variant & 2 ? BACKWARD : FORWARD, 1, lines + index, 1, variant & 1);
            transform(FORWARD, 1, lines + index, variant & 2 ? 7 : 2, variant & 1);
            transform(R2R, 1, lines + index, 7, variant & 1);
        }
        digest = before;
    }
    if (ranks > 1 || is_ours()) {
        scrambled(1000);
        scrambled(106);
    }
    if (!is_brief) {
        line_sizes();
        wisdom();
    }

    MPI_Allreduce(MPI_IN_PLACE, &digest, 1, MPI_UNSIGNED_LONG, MPI_SUM, WORLD);
    if (rank == 0) {
        printf("%lx\n", digest);
    }
    X(plan) outliving = NULL;
    if (is_ours()) {
        one_ranks_faults();
        outliving = X(mpi_plan_dft_2d)(4, 4, NULL, NULL, WORLD, -1, FFTW_ESTIMATE);
    }
    X(mpi_cleanup)();
    MPI_Finalize();
    X(destroy_plan)(outliving);
    return 0;
}
