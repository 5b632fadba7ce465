// Lowering's kernels, and element-wise arithmetic. `kernel.rs` fills in the walk.
//
// Each takes a driver about half a second to compile, so a build makes only one. `variant.rs`
// defines COPY, SYMMETRIZE, BLEND or COMBINE, the types SOURCE and TARGET, and REAL, in which the
// kernel computes.
//
// Real and imaginary parts have a pointer each, so interleaved and planar data are alike here, and
// strides count reals. Half is only loaded and stored, which needs no extension.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define MAX_AXES 32

typedef struct {
    ulong length;
    long source;
    long target;
} Axis;

typedef struct {
    ulong elements;
    // The bits of a float or of a double, whichever the kernel computes in.
    ulong scale;
    uint rank;
    uint mirrored;
    ulong is_complex;
    Axis axes[MAX_AXES];
} Walk;

// Declares an item's position in the source, with the mirrored indices negated, and in the target.
// Every index into the walk is a constant, or each item would start by copying all of it.
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name.
#define LOCATE(at, item)                                                                           \
    long2 at = 0;                                                                                  \
    ulong rest = item;                                                                             \
    _Pragma("unroll") for (uint axis = 0; axis < MAX_AXES; ++axis) {                               \
        if (axis >= walk.rank) {                                                                   \
            break;                                                                                 \
        }                                                                                          \
        at += take(&rest, walk.axes[axis], axis + 1 == walk.rank, axis < walk.mirrored);           \
    }
// NOLINTEND(bugprone-macro-parentheses)

long2 take(ulong *rest, Axis along, bool is_last, bool is_mirrored) {
    const ulong quotient = is_last ? 0 : *rest / along.length;
    const ulong index = *rest - quotient * along.length;
    const ulong source_index = is_mirrored && index > 0 ? along.length - index : index;
    *rest = quotient;
    return (long2)((long)source_index * along.source, (long)index * along.target);
}

#define LOAD_half(at) vload_half(0, at)
#define LOAD_float(at) (*(at))
#define LOAD_double(at) (*(at))
#define STORE_half(at, value) vstore_half_rte(value, 0, at)
#define STORE_float(at, value) (*(at) = (value))
#define STORE_double(at, value) (*(at) = (value))
#define FROM_BITS_float(bits) as_float((uint)(bits))
#define FROM_BITS_double(bits) as_double(bits)

#define JOINED(first, second) first##second
#define FOR_TYPE(name, type) JOINED(name, type)
#define LOAD FOR_TYPE(LOAD_, SOURCE)
#define STORE FOR_TYPE(STORE_, TARGET)
#define FROM_BITS FOR_TYPE(FROM_BITS_, REAL)

#ifdef COPY
// Multiplying by 1 would change a signalling NaN, and on some devices a subnormal.
kernel void copy(global const SOURCE *source_re, global const SOURCE *source_im,
                 global TARGET *target_re, global TARGET *target_im, const Walk walk) {
    const REAL scale = FROM_BITS(walk.scale);
    for (ulong item = get_global_id(0); item < walk.elements; item += get_global_size(0)) {
        LOCATE(at, item)
        const REAL re = LOAD(source_re + at.x);
        STORE(target_re + at.y, scale == 1 ? re : re * scale);
        if (walk.is_complex) {
            const REAL im = LOAD(source_im + at.x);
            STORE(target_im + at.y, scale == 1 ? im : im * scale);
        }
    }
}
#endif

#ifdef SYMMETRIZE
// Of an element and its mirror image, the one that lies first writes both.
kernel void symmetrize(global const REAL *source_re, global const REAL *source_im,
                       global REAL *target_re, global REAL *target_im, const Walk walk) {
    for (ulong item = get_global_id(0); item < walk.elements; item += get_global_size(0)) {
        LOCATE(at, item)
        const long mirror = at.x, own = at.y;
        if (own == mirror) {
            target_im[own] = 0;
        } else if (own < mirror) {
            const REAL re = source_re[own] / 2 + source_re[mirror] / 2;
            const REAL im = source_im[own] / 2 - source_im[mirror] / 2;
            target_re[own] = target_re[mirror] = re;
            target_im[own] = im;
            target_im[mirror] = -im;
        }
    }
}
#endif

#ifdef BLEND
// The table has a row for each index of axis 0.
typedef struct {
    long offsets[2];
    REAL weights[2];
} BlendRow;

kernel void blend(global const SOURCE *source, global const BlendRow *table, global TARGET *target,
                  global const TARGET *unused, const Walk walk) {
    (void)unused;
    for (ulong item = get_global_id(0); item < walk.elements; item += get_global_size(0)) {
        LOCATE(at, item)
        const BlendRow row = table[item % walk.axes[0].length];
        const REAL first = LOAD(source + at.x + row.offsets[0]);
        const REAL second = LOAD(source + at.x + row.offsets[1]);
        STORE(target + at.y, row.weights[0] * first + row.weights[1] * second);
    }
}
#endif

#ifdef COMBINE
// The flags of an operand of element-wise arithmetic, and its description. `fft-gpu` has both.
enum { PRESENT = 1, COMPLEX = 2, HALF = 4 };

typedef struct {
    ulong length;
    long strides[4];
} CombinedAxis;

typedef struct {
    ulong elements;
    ulong factor[2];
    uint rank;
    uint conjugates;
    uint kinds[4];
    CombinedAxis axes[8];
    // Every kernel's last argument has the size of a walk.
    ulong unused[54];
} Combination;

// A real number has no imaginary part, and not a zero one, which would turn infinities into NaN.
typedef struct {
    REAL re;
    REAL im;
    bool is_complex;
} Value;

REAL fetch(global const uchar *start, long at, uint kind) {
    return kind & HALF ? vload_half(0, (global const half *)start + at)
                       : ((global const REAL *)start)[at];
}

Value operand(global const uchar *start, long at, uint kind) {
    const bool is_complex = kind & COMPLEX;
    const Value value = {fetch(start, is_complex ? 2 * at : at, kind),
                         is_complex ? fetch(start, 2 * at + 1, kind) : 0, is_complex};
    return value;
}

void put(global uchar *start, long at, uint kind, REAL value) {
    if (kind & HALF) {
        vstore_half_rte((float)value, 0, (global half *)start + at);
    } else {
        ((global REAL *)start)[at] = value;
    }
}

Value times(Value a, Value b) {
    const Value product = {a.is_complex && b.is_complex ? a.re * b.re - a.im * b.im : a.re * b.re,
                           (b.is_complex ? a.re * b.im : 0) + (a.is_complex ? a.im * b.re : 0),
                           a.is_complex || b.is_complex};
    return product;
}

// target = factor * x * y + z. A pointer to halves is only aligned for those, so all come as bytes.
kernel void combine(global const uchar *x, global const uchar *y, global const uchar *z,
                    global uchar *target, const Combination job) {
    const REAL imaginary = FROM_BITS(job.factor[1]);
    const Value factor = {FROM_BITS(job.factor[0]), imaginary, imaginary != 0};
    for (ulong item = get_global_id(0); item < job.elements; item += get_global_size(0)) {
        long4 at = 0;
        ulong rest = item;
        // As for a walk, every index into the job is a constant.
#pragma unroll
        for (uint axis = 0; axis < 8; ++axis) {
            if (axis >= job.rank) {
                break;
            }
            const CombinedAxis along = job.axes[axis];
            const ulong outer = axis + 1 < job.rank ? rest / along.length : 0;
            at += (long)(rest - outer * along.length) *
                  (long4)(along.strides[0], along.strides[1], along.strides[2], along.strides[3]);
            rest = outer;
        }

        Value value = factor;
        if (job.kinds[0] & PRESENT) {
            value = operand(x, at.s0, job.kinds[0]);
            if (job.kinds[1] & PRESENT) {
                Value second = operand(y, at.s1, job.kinds[1]);
                second.im = job.conjugates ? -second.im : second.im;
                value = times(value, second);
            }
            if (factor.is_complex || factor.re != 1) {
                value = times(value, factor);
            }
        }
        if (job.kinds[2] & PRESENT) {
            const Value addend = operand(z, at.s2, job.kinds[2]);
            value.re += addend.re;
            value.im += addend.im;
        }

        const uint kind = job.kinds[3];
        put(target, kind & COMPLEX ? 2 * at.s3 : at.s3, kind, value.re);
        if (kind & COMPLEX) {
            put(target, 2 * at.s3 + 1, kind, value.im);
        }
    }
}
#endif
