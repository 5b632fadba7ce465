/* anyfft's own C interface: describe a transform, commit it to a device, and compute it in either
 * direction. Licence: MIT or Apache-2.0.
 *
 * The forward transform takes the signal to the spectrum, and the backward one takes it back.
 * Lengths and strides are given slowest axis first, and count elements of their own side.
 *
 * Any number of threads may compute with one descriptor at once, as long as none changes it. Every
 * constant here keeps its value in later releases. */
#ifndef ANYFFT_H
#define ANYFFT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct anyfft_descriptor anyfft_descriptor;
typedef struct anyfft_buffer anyfft_buffer;
typedef struct anyfft_streaming_filter anyfft_streaming_filter;

typedef int anyfft_status;
enum {
    ANYFFT_OK = 0,
    ANYFFT_INVALID = 1, /* wrong on any device: a null, an unknown value, an overlapping output */
    ANYFFT_UNSUPPORTED = 2, /* valid, but not on this device */
    ANYFFT_UNAVAILABLE = 3, /* no library, driver or device */
    ANYFFT_OUT_OF_MEMORY = 4,
    ANYFFT_VENDOR_ERROR = 5,
    ANYFFT_NOT_COMMITTED = 6,
    ANYFFT_INTERNAL_ERROR = 7
};

/* No two of these groups share a value, so one that is passed for another is refused. */
enum { ANYFFT_COMPLEX = 10, ANYFFT_REAL = 11, ANYFFT_REAL_TO_REAL = 12, ANYFFT_COPY = 13 };
enum { ANYFFT_COMPLEX_FILTER = 14, ANYFFT_REAL_FILTER = 15 };
enum { ANYFFT_HALF = 20, ANYFFT_SINGLE = 21, ANYFFT_DOUBLE = 22 };
enum { ANYFFT_FORWARD = 30, ANYFFT_BACKWARD = 31, ANYFFT_BOTH_DIRECTIONS = 32 };
enum { ANYFFT_HOST_POINTERS = 40, ANYFFT_DEVICE_POINTERS = 41, ANYFFT_DEVICE_POINTERS_TO_MPI = 42 };
enum { ANYFFT_OUT_OF_PLACE = 50, ANYFFT_IN_PLACE = 51 };
enum { ANYFFT_STORAGE_INTERLEAVED = 60, ANYFFT_STORAGE_PLANAR = 61, ANYFFT_STORAGE_REAL = 62 };
enum {
    ANYFFT_NORM_NONE = 70,
    ANYFFT_NORM_BACKWARD = 71,
    ANYFFT_NORM_ORTHO = 72,
    ANYFFT_NORM_FORWARD = 73
};
enum {
    ANYFFT_MINIMIZE_BUFFER = 80,
    ANYFFT_BALANCE_BUFFER_FUSION = 81,
    ANYFFT_MAXIMIZE_FUSION = 82
};
enum {
    ANYFFT_R2HC = 100,
    ANYFFT_HC2R = 101,
    ANYFFT_DHT = 102,
    ANYFFT_DCT1 = 103,
    ANYFFT_DCT2 = 104,
    ANYFFT_DCT3 = 105,
    ANYFFT_DCT4 = 106,
    ANYFFT_DST1 = 107,
    ANYFFT_DST2 = 108,
    ANYFFT_DST3 = 109,
    ANYFFT_DST4 = 110
};
enum { ANYFFT_CONVOLVE = 120, ANYFFT_CORRELATE = 121 };
enum { ANYFFT_CIRCULAR = 130, ANYFFT_FULL = 131, ANYFFT_SAME = 132, ANYFFT_VALID = 133 };
enum { ANYFFT_INPUT = 140, ANYFFT_OUTPUT = 141, ANYFFT_KERNEL = 142 };
enum {
    ANYFFT_IS_GPU = 150,
    ANYFFT_HAS_DOUBLE = 151,
    ANYFFT_HOST_TRANSFERS = 152 /* this library's copies between it and the host, so far */
};

/* The parameters. Each is a list of integers, and most have just one. */
enum {
    ANYFFT_DOMAIN = 200,    /* read only */
    ANYFFT_PRECISION = 201, /* read only */
    ANYFFT_LENGTHS = 202,   /* read only; those of the signal */
    ANYFFT_R2R_KINDS = 203, /* one for each axis; backward, each is inverted */
    ANYFFT_BATCH = 204,     /* the length of each batch axis; by default one of 1 */
    ANYFFT_PLACEMENT = 205, /* by default ANYFFT_OUT_OF_PLACE */
    ANYFFT_NORM = 206,      /* by default none; ORTHO makes a DCT or DST orthonormal, as in SciPy */

    /* A filter only goes forward. Its input is the signal below, and its output the spectrum. */
    ANYFFT_KERNEL_LENGTHS = 207, /* read only */
    ANYFFT_KERNEL_BATCH = 208,   /* the kernels along each batch axis: 1, the default, or all */

    /* By default interleaved and packed. In place, a real signal's rows have room for 2*(n/2 + 1).
     * The default offset is 0, or with negative strides the least that stays above the pointer. */
    ANYFFT_SIGNAL_STORAGE = 210,
    ANYFFT_SIGNAL_STRIDES = 211,   /* one for each axis, of either sign */
    ANYFFT_SIGNAL_DISTANCES = 212, /* one for each batch axis */
    ANYFFT_SIGNAL_OFFSETS = 213,   /* one for each of two planes, or one for both */
    ANYFFT_SPECTRUM_STORAGE = 220,
    ANYFFT_SPECTRUM_STRIDES = 221,
    ANYFFT_SPECTRUM_DISTANCES = 222,
    ANYFFT_SPECTRUM_OFFSETS = 223,

    /* The part of each axis that a side holds; by default all of it. The rest of an input is zero,
     * and the rest of an output is not wanted. Each axis has two numbers: its first index and a
     * count, or ANYFFT_LOWEST_FREQUENCIES and the length of the smaller transform whose spectrum
     * this is. If that length is even, its Nyquist bin is zero, whatever an input has there.
     * Strides and their defaults are then those of the elements that are held. */
    ANYFFT_SIGNAL_EXTENTS = 214,
    ANYFFT_SPECTRUM_EXTENTS = 224,

    /* Read only: a side's elements along each axis, and those that its array must have room for. */
    ANYFFT_SIGNAL_SHAPE = 215,
    ANYFFT_SIGNAL_SIZE = 216,
    ANYFFT_SPECTRUM_SHAPE = 225,
    ANYFFT_SPECTRUM_SIZE = 226,

    /* Promises that can save a pass: 0, the default, or 1. */
    ANYFFT_DISPOSABLE_INPUT = 230, /* a transform may overwrite its input, const or not */
    ANYFFT_HERMITIAN_INPUT = 231,  /* a real transform's spectrum is that of a real signal */

    /* These change speed, never meaning. */
    ANYFFT_DIRECTIONS = 240,      /* what committing plans; by default ANYFFT_BOTH_DIRECTIONS */
    ANYFFT_THREADS = 241,         /* on the CPU; by default 1, and 0 is one for each core */
    ANYFFT_EXPECTED_CALLS = 242,  /* from 1000, the CPU measures */
    ANYFFT_MEASURING_LIMIT = 243, /* in milliseconds; it reads as -1 until it is set */
    ANYFFT_OPTIMIZE = 244
};

enum { ANYFFT_LOWEST_FREQUENCIES = -1 };

/* That of the library, such as "0.1.0". */
const char *anyfft_version(void);

/* Why this thread's last failed call failed. The text lasts until its next one. */
const char *anyfft_last_error(void);

/* If either fails, *descriptor is NULL. A token's scale and window are its own direction's. */
anyfft_status anyfft_create(anyfft_descriptor **descriptor, int domain, int precision, size_t rank,
                            const int64_t *lengths);
anyfft_status anyfft_create_from_token(anyfft_descriptor **descriptor, const char *token);

/* With a filter's domain, anyfft_create describes a product with a given spectrum. This describes a
 * convolution or a correlation of arrays of `lengths`: circular, or else as in SciPy's modes. */
anyfft_status anyfft_create_convolution(anyfft_descriptor **descriptor, int domain, int precision,
                                        size_t rank, const int64_t *lengths,
                                        const int64_t *kernel_lengths, int operation, int mode);

/* Waits for the descriptor's work, and frees it. As with free(), NULL is nothing to do. */
void anyfft_destroy(anyfft_descriptor *descriptor);

/* After a change the descriptor must be committed again. A call that fails changes nothing. */
anyfft_status anyfft_set(anyfft_descriptor *descriptor, int parameter, int64_t value);
anyfft_status anyfft_set_list(anyfft_descriptor *descriptor, int parameter, const int64_t *values,
                              size_t count);
anyfft_status anyfft_reset(anyfft_descriptor *descriptor, int parameter); /* to its default */
anyfft_status anyfft_set_scale(anyfft_descriptor *descriptor, int direction, double factor);

/* Multiplies that direction's input by a window as it is read. There is a weight for each element
 * of one transform's input, in row-major order, and they are copied. A count of 0 removes it. */
anyfft_status anyfft_set_window(anyfft_descriptor *descriptor, int direction, const double *weights,
                                size_t count);

/* Defaults are filled in. *count is what there is, a token's final zero included, even if that is
 * more than the capacity; that is an error unless the capacity is 0, which only asks. Otherwise
 * count may be NULL. */
anyfft_status anyfft_get(const anyfft_descriptor *descriptor, int parameter, int64_t *value);
anyfft_status anyfft_get_list(const anyfft_descriptor *descriptor, int parameter, int64_t *values,
                              size_t capacity, size_t *count);
anyfft_status anyfft_get_scale(const anyfft_descriptor *descriptor, int direction, double *factor);
anyfft_status anyfft_get_token(const anyfft_descriptor *descriptor, int direction, char *text,
                               size_t capacity, size_t *count);

/* Checks the descriptor and plans it. `device` is a name such as "cpu" or "cufft:1". With NULL it
 * is ANYFFT_BACKEND, or else the CPU for host pointers and the first GPU for device pointers. Host
 * arrays are copied to a GPU and back. Each transform has ended when its call returns. If it fails,
 * any earlier commit stands.
 *
 * A layout may suit only the direction in which it was described, as overlapping frames do. Then it
 * commits, and computing the other direction is the error. */
anyfft_status anyfft_commit(anyfft_descriptor *descriptor, const char *device, int pointers);

/* The same for device pointers, but transforms are submitted to `stream` and not waited for. It is
 * a cudaStream_t, a hipStream_t or a pointer to a sycl::queue, and must outlive their work.
 * `device` names the stream's own. A CUDA or HIP stream may be the per-thread default one. While it
 * is being captured, transforms are recorded into the graph, and need anyfft_set_workspace. */
anyfft_status anyfft_commit_to_stream(anyfft_descriptor *descriptor, const char *device,
                                      void *stream);

/* The name of the device that it is committed to, given as a token is. */
anyfft_status anyfft_get_device(const anyfft_descriptor *descriptor, char *text, size_t capacity,
                                size_t *count);

/* Its device, its memory and each step of its plans, for people to read, given as a token is. */
anyfft_status anyfft_explain(const anyfft_descriptor *descriptor, char *text, size_t capacity,
                             size_t *count);

/* A filter needs this after each commit. The kernel is packed, in the memory that was committed to,
 * and is complex if the data is or if it is a spectrum. It has been read when this returns. */
anyfft_status anyfft_set_kernel(anyfft_descriptor *descriptor, const void *kernel);

/* In place, pass the same pointer twice. Out of place the input stays intact, unless disposable. */
anyfft_status anyfft_compute(const anyfft_descriptor *descriptor, int direction, const void *input,
                             void *output);

/* For a side that is not planar, the second pointer is ignored. */
anyfft_status anyfft_compute_planar(const anyfft_descriptor *descriptor, int direction,
                                    const void *input_re, const void *input_im, void *output_re,
                                    void *output_im);

/* The same two for device pointers, submitted to `stream` as if it had been committed to. */
anyfft_status anyfft_compute_on_stream(const anyfft_descriptor *descriptor, int direction,
                                       const void *input, void *output, void *stream);
anyfft_status anyfft_compute_planar_on_stream(const anyfft_descriptor *descriptor, int direction,
                                              const void *input_re, const void *input_im,
                                              void *output_re, void *output_im, void *stream);

/* What the workspace's size would be after that commit. It plans, but allocates no workspace. */
anyfft_status anyfft_query_workspace_size(const anyfft_descriptor *descriptor, const char *device,
                                          int pointers, size_t *bytes);

/* A committed descriptor allocates its workspace when it first computes, unless it is given one:
 * that many bytes on its device, aligned to 64, until it is changed, committed again or destroyed.
 * Its transforms then take turns. */
anyfft_status anyfft_get_workspace_size(const anyfft_descriptor *descriptor, size_t *bytes);
anyfft_status anyfft_set_workspace(anyfft_descriptor *descriptor, void *workspace, size_t bytes);

/* What measuring has found, for all descriptors. The shared FFTW libraries each have their own. */
anyfft_status anyfft_save_wisdom(const char *path);
anyfft_status anyfft_load_wisdom(const char *path);

/* The devices of every backend that works here. A name, or a model's description, is given as a
 * token is. Describing a backend that is absent, such as "rocfft", is an error that says why. */
anyfft_status anyfft_count_devices(size_t *count);
anyfft_status anyfft_name_device(size_t index, char *text, size_t capacity, size_t *count);
anyfft_status anyfft_describe_device(const char *device, char *text, size_t capacity,
                                     size_t *count);
anyfft_status anyfft_get_device_property(const char *device, int property, int64_t *value);

/* Zeroed memory on any device, for a program that has no vendor's runtime of its own. Each copy is
 * of the first `bytes`, and has ended when it returns. None of these waits for a stream. */
anyfft_status anyfft_create_buffer(anyfft_buffer **buffer, const char *device, size_t bytes);
anyfft_status anyfft_get_address(const anyfft_buffer *buffer, void **address);
anyfft_status anyfft_write_buffer(anyfft_buffer *buffer, const void *host, size_t bytes);
anyfft_status anyfft_read_buffer(const anyfft_buffer *buffer, void *host, size_t bytes);
void anyfft_destroy_buffer(anyfft_buffer *buffer);

/* Convolves a real signal with a long kernel as it arrives, `block` samples at a time. `device` and
 * `pointers` are as for anyfft_commit, but a kernel is always on the host. A new one may be no
 * longer than the first. Input and output must not overlap. On the CPU, no later call allocates. */
anyfft_status anyfft_create_streaming_filter(anyfft_streaming_filter **filter, const char *device,
                                             int pointers, int precision, size_t block,
                                             const void *kernel, size_t taps);
anyfft_status anyfft_process_block(anyfft_streaming_filter *filter, const void *input,
                                   void *output);
anyfft_status anyfft_set_streaming_kernel(anyfft_streaming_filter *filter, const void *kernel,
                                          size_t taps);
anyfft_status anyfft_reset_streaming_filter(anyfft_streaming_filter *filter);
void anyfft_destroy_streaming_filter(anyfft_streaming_filter *filter);

/* The part of an array that one rank holds; see anyfft_mpi.h. Zeros are the defaults, so a rank
 * that has no member of a batch says so with a `count` of 0. */
enum { ANYFFT_MAX_BOX_RANK = 8 };
typedef struct {
    int64_t rank; /* it must be the descriptor's, as it is by default */
    int64_t start[ANYFFT_MAX_BOX_RANK], count[ANYFFT_MAX_BOX_RANK];
    int64_t
        order[ANYFFT_MAX_BOX_RANK]; /* the axes in memory, slowest first; by default 0, 1, ... */
    int64_t first_member, members;  /* of the batch, one after another; by default all */
} anyfft_box;

/* Box `index`, in row-major order, when each axis is cut evenly into as many parts as `grid` says.
 * Any beyond the grid is empty. */
anyfft_status anyfft_cut_box(anyfft_box *box, size_t rank, const int64_t *lengths,
                             const int64_t *grid, int index);

/* For bindings to languages whose arrays know their type and shape: these two check those first.
 * One anyfft_array that is given as both sides may have the type of either. `stream` is NULL, or
 * points to a stream. */
typedef struct {
    void *data;
    int precision, is_complex, is_contiguous, rank;
    int64_t lengths[15];
} anyfft_array;
anyfft_status anyfft_compute_arrays(const anyfft_descriptor *descriptor, int direction,
                                    const anyfft_array *input, const anyfft_array *output,
                                    void *const *stream);
anyfft_status anyfft_set_kernel_array(anyfft_descriptor *descriptor, const anyfft_array *kernel);

#ifdef __cplusplus
}
#endif

#endif
