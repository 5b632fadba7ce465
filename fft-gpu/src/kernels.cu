// Lowering's kernels and element-wise arithmetic, for NVRTC and hipRTC alike. `geometry/` chooses
// among the first and fills in the walk, and `modules.rs` defines:
//
//   SOURCE, TARGET   Half, float or double
//   PARTS            1 for real data, 2 for complex
//   MAX_AXES, THREADS, TILE
//
// Each part has its own pointer, so interleaved and planar data are alike, and strides count reals.
// Nothing is included, since a machine may have the compiler's library without its headers.

typedef long long Offset;
typedef unsigned long long Count;

#ifdef __CUDA_ARCH__
struct Half {
    unsigned short bits;

    Half() = default;
    __device__ explicit Half(float value) {
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    }
    __device__ operator float() const {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }
};
#else
typedef _Float16 Half;
#endif

template <class Stored> struct Widened { typedef Stored Type; };
template <> struct Widened<Half> { typedef float Type; };
typedef Widened<SOURCE>::Type Real;

template <class T> struct alignas(PARTS * sizeof(T)) Element { T parts[PARTS]; };

template <class T> struct Array {
    T *parts[2];
    bool is_paired;
};

struct Axis {
    Count length;
    Offset source;
    Offset target;
};

struct Divisor {
    unsigned value;
    unsigned multiplier;
    unsigned shift;
};

struct Walk {
    Count elements;
    unsigned rank;
    unsigned mirrored;
    Axis axes[MAX_AXES];
    Divisor divisors[MAX_AXES];
};

// A thread starts all its loads before its first store, so that enough bytes are in flight.
constexpr unsigned EACH = TILE * TILE / THREADS;

// Takes the index along one axis out of an item's number.
__device__ inline unsigned take(unsigned &item, Divisor by) {
    const unsigned quotient = (item + __umulhi(item, by.multiplier)) >> by.shift;
    const unsigned index = item - quotient * by.value;
    item = quotient;
    return index;
}

__device__ inline Element<SOURCE> load(const Array<SOURCE> &source, Offset at) {
    if (PARTS == 1 || source.is_paired) {
        return *reinterpret_cast<const Element<SOURCE> *>(source.parts[0] + at);
    }
    Element<SOURCE> element;
#pragma unroll
    for (int part = 0; part < PARTS; ++part) {
        element.parts[part] = source.parts[part][at];
    }
    return element;
}

__device__ inline void store(const Array<TARGET> &target, Offset at, Element<SOURCE> loaded,
                             Real scale) {
    Element<TARGET> element;
#pragma unroll
    for (int part = 0; part < PARTS; ++part) {
        // Multiplying by 1 would change a signalling NaN, and on some devices a subnormal.
        const Real value = Real(loaded.parts[part]);
        element.parts[part] = TARGET(scale == 1 ? value : value * scale);
    }
    if (PARTS == 1 || target.is_paired) {
        *reinterpret_cast<Element<TARGET> *>(target.parts[0] + at) = element;
        return;
    }
#pragma unroll
    for (int part = 0; part < PARTS; ++part) {
        target.parts[part][at] = element.parts[part];
    }
}

// Where a thread's elements lie. An item past the end wraps around to an element, which it must not
// touch, and leaves something over.
struct Places {
    unsigned left_over[EACH];
    Offset from[EACH];
    Offset to[EACH];
};

__device__ inline unsigned item_number(unsigned each) {
    return (blockIdx.x * EACH + each) * THREADS + threadIdx.x;
}

__device__ __forceinline__ Places locate(const Walk &walk) {
    Places places = {};
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        places.left_over[each] = item_number(each);
    }
    for (unsigned axis = 0; axis < walk.rank; ++axis) {
#pragma unroll
        for (unsigned each = 0; each < EACH; ++each) {
            const unsigned index = take(places.left_over[each], walk.divisors[axis]);
            places.from[each] += index * walk.axes[axis].source;
            places.to[each] += index * walk.axes[axis].target;
        }
    }
    return places;
}

extern "C" __global__ void __launch_bounds__(THREADS)
    anyfft_copy(const Array<SOURCE> source, const Array<TARGET> target, const double scale,
                const Walk walk) {
    const Places places = locate(walk);
    Element<SOURCE> loaded[EACH];
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        if (places.left_over[each] == 0) {
            loaded[each] = load(source, places.from[each]);
        }
    }
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        if (places.left_over[each] == 0) {
            store(target, places.to[each], loaded[each], Real(scale));
        }
    }
}

struct BlendRow {
    Offset offsets[2];
    Real weights[2];
};

// The table has a row for each index of axis 0.
extern "C" __global__ void __launch_bounds__(THREADS)
    anyfft_blend(const Array<SOURCE> source, const Array<TARGET> target, const BlendRow *table,
                 const Walk walk) {
    const Places places = locate(walk);
    Real sums[EACH];
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        if (places.left_over[each] == 0) {
            unsigned item = item_number(each);
            const BlendRow row = table[take(item, walk.divisors[0])];
            const SOURCE *const line = source.parts[0] + places.from[each];
            sums[each] = row.weights[0] * Real(line[row.offsets[0]]) +
                         row.weights[1] * Real(line[row.offsets[1]]);
        }
    }
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        if (places.left_over[each] == 0) {
            target.parts[0][places.to[each]] = TARGET(sums[each]);
        }
    }
}

// The target has neighbours along x, and the source along y.
extern "C" __global__ void __launch_bounds__(THREADS)
    anyfft_transpose(const Array<SOURCE> source, const Array<TARGET> target, const double scale,
                     const Walk walk) {
    // The spare column puts a column's elements in different banks.
    __shared__ Element<SOURCE> tile[TILE][TILE + 1];

    const Axis x = walk.axes[0], y = walk.axes[1];
    unsigned item = blockIdx.x;
    const unsigned left = TILE * take(item, walk.divisors[0]);
    const unsigned top = TILE * take(item, walk.divisors[1]);
    Offset from = left * x.source + top * y.source, to = left * x.target + top * y.target;
    for (unsigned axis = 2; axis < walk.rank; ++axis) {
        const unsigned index = take(item, walk.divisors[axis]);
        from += index * walk.axes[axis].source;
        to += index * walk.axes[axis].target;
    }

    const unsigned width = unsigned(x.length) - left, height = unsigned(y.length) - top;
    const unsigned lane = threadIdx.x % TILE, first = threadIdx.x / TILE;
    Element<SOURCE> loaded[EACH] = {};
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        const unsigned column = first + each * (THREADS / TILE);
        if (column < width && lane < height) {
            loaded[each] = load(source, from + column * x.source + lane * y.source);
        }
    }
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        tile[first + each * (THREADS / TILE)][lane] = loaded[each];
    }
    __syncthreads();
#pragma unroll
    for (unsigned each = 0; each < EACH; ++each) {
        const unsigned row = first + each * (THREADS / TILE);
        if (lane < width && row < height) {
            store(target, to + lane * x.target + row * y.target, tile[lane][row], Real(scale));
        }
    }
}

// Of an element and its mirror image, the one that lies first writes both. Only one or two planes
// of a spectrum need this, so it divides in 64 bits rather than split a plane from its image.
extern "C" __global__ void __launch_bounds__(THREADS)
    anyfft_symmetrize(const Array<SOURCE>, const Array<TARGET> array, const void *,
                      const Walk walk) {
    TARGET *const re = array.parts[0], *const im = array.parts[1];
    const Count step = Count(gridDim.x) * THREADS;
    for (Count item = Count(blockIdx.x) * THREADS + threadIdx.x; item < walk.elements;
         item += step) {
        Offset own = 0, mirror = 0;
        Count rest = item;
        for (unsigned axis = 0; axis < walk.rank; ++axis) {
            const Axis along = walk.axes[axis];
            const Count index = rest % along.length;
            const bool is_negated = axis < walk.mirrored && index > 0;
            own += Offset(index) * along.target;
            mirror += Offset(is_negated ? along.length - index : index) * along.target;
            rest /= along.length;
        }
        if (own == mirror) {
            im[own] = TARGET(Real(0));
        } else if (own < mirror) {
            const Real real = Real(re[own]) / 2 + Real(re[mirror]) / 2;
            const Real imaginary = Real(im[own]) / 2 - Real(im[mirror]) / 2;
            re[own] = re[mirror] = TARGET(real);
            im[own] = TARGET(imaginary);
            im[mirror] = TARGET(-imaginary);
        }
    }
}

#if PARTS == 1
// The flags of an operand of element-wise arithmetic, and its description. `arithmetic.rs` has
// both.
constexpr unsigned PRESENT = 1, COMPLEX = 2, HALF = 4, PAIRED = 8;

struct Combination {
    Count elements;
    union {
        Count bits;
        Real value;
    } factor[2];
    unsigned rank;
    unsigned conjugates;
    unsigned kinds[4];
    struct {
        Count length;
        Offset strides[4];
    } axes[8];
};

struct Operands {
    void *starts[4];
};

struct alignas(2 * sizeof(Real)) Pair {
    Real re, im;
};

// A real number has no imaginary part, and not a zero one, which would turn infinities into NaN.
struct Value {
    Pair parts;
    bool is_complex;
};

template <class Stored> __device__ inline Pair fetch(const void *start, Offset at, unsigned kind) {
    const Stored *const parts = static_cast<const Stored *>(start);
    if (kind & COMPLEX)
        return {Real(parts[2 * at]), Real(parts[2 * at + 1])};
    return {Real(parts[at]), 0};
}

__device__ inline Value operand(const void *start, Offset at, unsigned kind) {
    const Pair parts = kind & HALF     ? fetch<Half>(start, at, kind)
                       : kind & PAIRED ? static_cast<const Pair *>(start)[at]
                                       : fetch<Real>(start, at, kind);
    return {parts, (kind & COMPLEX) != 0};
}

template <class Stored> __device__ inline void put(void *start, Offset at, unsigned kind, Pair x) {
    Stored *const parts = static_cast<Stored *>(start);
    if (kind & COMPLEX)
        parts[2 * at + 1] = Stored(x.im);
    parts[kind & COMPLEX ? 2 * at : at] = Stored(x.re);
}

__device__ inline Value times(Value first, Value second) {
    const Pair a = first.parts, b = second.parts;
    if (!second.is_complex)
        return {{a.re * b.re, first.is_complex ? a.im * b.re : 0}, first.is_complex};
    if (!first.is_complex)
        return {{a.re * b.re, a.re * b.im}, true};
    return {{a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}, true};
}

// target = factor * x * y + z. Every branch is the same for all threads.
extern "C" __global__ void __launch_bounds__(THREADS)
    anyfft_combine(const Operands operands, const Combination job) {
    const Value factor = {{job.factor[0].value, job.factor[1].value}, job.factor[1].value != 0};
    const Count step = Count(gridDim.x) * THREADS;
    for (Count item = Count(blockIdx.x) * THREADS + threadIdx.x; item < job.elements;
         item += step) {
        Offset at[4] = {};
        Count rest = item;
        for (unsigned axis = 0; axis < job.rank; ++axis) {
            const Count outer = axis + 1 < job.rank ? rest / job.axes[axis].length : 0;
            const Offset index = Offset(rest - outer * job.axes[axis].length);
#pragma unroll
            for (int each = 0; each < 4; ++each) {
                at[each] += index * job.axes[axis].strides[each];
            }
            rest = outer;
        }

        Value value = factor;
        if (job.kinds[0] & PRESENT) {
            value = operand(operands.starts[0], at[0], job.kinds[0]);
            if (job.kinds[1] & PRESENT) {
                Value y = operand(operands.starts[1], at[1], job.kinds[1]);
                if (job.conjugates)
                    y.parts.im = -y.parts.im;
                value = times(value, y);
            }
            if (factor.is_complex || factor.parts.re != 1)
                value = times(value, factor);
        }
        if (job.kinds[2] & PRESENT) {
            const Pair z = operand(operands.starts[2], at[2], job.kinds[2]).parts;
            value.parts = {value.parts.re + z.re, value.parts.im + z.im};
        }

        if (job.kinds[3] & HALF) {
            put<Half>(operands.starts[3], at[3], job.kinds[3], value.parts);
        } else if (job.kinds[3] & PAIRED) {
            static_cast<Pair *>(operands.starts[3])[at[3]] = value.parts;
        } else {
            put<Real>(operands.starts[3], at[3], job.kinds[3], value.parts);
        }
    }
}
#endif
