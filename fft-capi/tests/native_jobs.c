/* anyfft.h's devices, filters and queries, on the device that ANYFFT_BACKEND names. */
#include "statuses.h"

static char device[64];

static void devices(void) {
    size_t count, length;
    int64_t value;
    char text[256];
    int is_listed = 0;
    OK(anyfft_count_devices(&count));
    for (size_t index = 0; index < count; ++index) {
        OK(anyfft_name_device(index, text, sizeof text, NULL));
        is_listed |= !strcmp(text, device);
    }
    CHECK(is_listed);
    FAILS(anyfft_name_device(count, text, sizeof text, NULL), ANYFFT_INVALID, "must be below");
    OK(anyfft_describe_device(device, text, sizeof text, &length));
    CHECK(length > 1 && length == strlen(text) + 1);
    OK(anyfft_get_device_property("cpu", ANYFFT_IS_GPU, &value));
    CHECK(value == 0);
    OK(anyfft_get_device_property("cpu", ANYFFT_HAS_DOUBLE, &value));
    CHECK(value == 1);
    FAILS(anyfft_get_device_property("cpu", ANYFFT_NORM, &value), ANYFFT_INVALID, "property");
    FAILS(anyfft_describe_device("cpu:9", text, sizeof text, NULL), ANYFFT_UNAVAILABLE, "9");
    FAILS(anyfft_count_devices(NULL), ANYFFT_INVALID, "NULL");
}

static void defaults_and_queries(void) {
    const int64_t lengths[2] = {6, 1009}, strides[2] = {1, 6};
    int64_t values[2];
    size_t foretold, bytes;
    char text[4096];
    anyfft_descriptor *it;
    OK(anyfft_create(&it, ANYFFT_REAL, ANYFFT_DOUBLE, 2, lengths));
    OK(anyfft_set_list(it, ANYFFT_SIGNAL_STRIDES, strides, 2));
    OK(anyfft_set(it, ANYFFT_NORM, ANYFFT_NORM_ORTHO));
    OK(anyfft_reset(it, ANYFFT_SIGNAL_STRIDES));
    OK(anyfft_reset(it, ANYFFT_NORM));
    OK(anyfft_set(it, ANYFFT_PLACEMENT, ANYFFT_IN_PLACE));
    OK(anyfft_get_list(it, ANYFFT_SIGNAL_STRIDES, values, 2, NULL));
    CHECK(values[0] == 1010 && values[1] == 1);
    OK(anyfft_get(it, ANYFFT_NORM, values));
    CHECK(values[0] == ANYFFT_NORM_NONE);
    FAILS(anyfft_reset(it, ANYFFT_LENGTHS), ANYFFT_INVALID, "fixed");
    OK(anyfft_get_list(it, ANYFFT_SPECTRUM_SHAPE, values, 2, NULL));
    CHECK(values[0] == 6 && values[1] == 505);
    OK(anyfft_get(it, ANYFFT_SIGNAL_SIZE, values));
    CHECK(values[0] == 6060);

    OK(anyfft_query_workspace_size(it, device, ANYFFT_DEVICE_POINTERS, &foretold));
    FAILS(anyfft_explain(it, text, sizeof text, NULL), ANYFFT_NOT_COMMITTED, "anyfft_commit");
    OK(anyfft_commit(it, device, ANYFFT_DEVICE_POINTERS));
    OK(anyfft_get_workspace_size(it, &bytes));
    CHECK(bytes == foretold && (bytes > 0 || strcmp(device, "cpu:0") != 0));
    OK(anyfft_explain(it, text, sizeof text, NULL));
    CHECK(strstr(text, "real_forward_len_6_1009") && strstr(text, "real_inverse_len_6_1009"));
    anyfft_destroy(it);
}

static void convolutions(void) {
    const int64_t length = 3, taps = 2;
    const double signal[3] = {1, 2, 3}, kernel[2] = {1, 10};
    const struct {
        int operation, mode, count;
        double expected[4];
    } cases[] = {
        {ANYFFT_CONVOLVE, ANYFFT_FULL, 4, {1, 12, 23, 30}},
        {ANYFFT_CONVOLVE, ANYFFT_SAME, 3, {1, 12, 23}},
        {ANYFFT_CONVOLVE, ANYFFT_CIRCULAR, 3, {31, 12, 23}},
        {ANYFFT_CORRELATE, ANYFFT_VALID, 2, {21, 32}},
    };
    for (int index = 0; index < COUNT(cases); ++index) {
        double result[4] = {0};
        anyfft_descriptor *it;
        OK(anyfft_create_convolution(&it, ANYFFT_REAL_FILTER, ANYFFT_DOUBLE, 1, &length, &taps,
                                     cases[index].operation, cases[index].mode));
        OK(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS));
        FAILS(anyfft_compute(it, ANYFFT_FORWARD, signal, result), ANYFFT_INVALID, "not set");
        FAILS(anyfft_set_kernel(it, NULL), ANYFFT_INVALID, "kernel");
        OK(anyfft_set_kernel(it, kernel));
        OK(anyfft_compute(it, ANYFFT_FORWARD, signal, result));
        for (int point = 0; point < 4; ++point) {
            CHECK(close_to(result[point], cases[index].expected[point]));
        }
        FAILS(anyfft_compute(it, ANYFFT_BACKWARD, result, result), ANYFFT_INVALID, "direction");
        anyfft_destroy(it);
    }
}

/* This spectrum delays a signal by one sample. */
static void a_spectrum_on_the_device(void) {
    const double delay[3][2] = {{1, 0}, {0, -1}, {-1, 0}};
    double data[4] = {1, 2, 3, 4};
    anyfft_buffer *kernel, *input, *output;
    anyfft_descriptor *it;
    OK(anyfft_create_from_token(&it, "real_filter_len_4_double"));
    OK(anyfft_commit(it, device, ANYFFT_DEVICE_POINTERS));
    OK(anyfft_set_kernel(it, upload(&kernel, device, delay, sizeof delay)));
    anyfft_destroy_buffer(kernel);
    OK(anyfft_compute(it, ANYFFT_FORWARD, upload(&input, device, data, sizeof data),
                      upload(&output, device, data, sizeof data)));
    OK(anyfft_read_buffer(output, data, sizeof data));
    CHECK(close_to(data[0], 4) && close_to(data[1], 1) && close_to(data[3], 3));
    FAILS(anyfft_read_buffer(output, data, sizeof data + 1), ANYFFT_INVALID, "33");
    FAILS(anyfft_write_buffer(output, NULL, 8), ANYFFT_INVALID, "NULL");

    FAILS(anyfft_set((anyfft_descriptor *)input, ANYFFT_BATCH, 2), ANYFFT_INVALID, "another kind");
    FAILS(anyfft_read_buffer((anyfft_buffer *)it, data, 8), ANYFFT_INVALID, "another kind");
    anyfft_destroy((anyfft_descriptor *)input);
    OK(anyfft_read_buffer(input, data, sizeof data));
    anyfft_destroy_buffer(input);
    anyfft_destroy_buffer(output);
    anyfft_destroy(it);
}

static void a_kernel_is_prepared_in_the_given_workspace(void) {
    static double kernel[2 * 1009] = {1};
    size_t bytes, touched = 0;
    anyfft_descriptor *it;
    const int64_t length = 1009;
    OK(anyfft_create_convolution(&it, ANYFFT_COMPLEX_FILTER, ANYFFT_DOUBLE, 1, &length, &length,
                                 ANYFFT_CONVOLVE, ANYFFT_CIRCULAR));
    OK(anyfft_commit(it, "cpu", ANYFFT_HOST_POINTERS));
    OK(anyfft_get_workspace_size(it, &bytes));
    unsigned char *workspace = memset(aligned_alloc(64, bytes), 0x55, bytes);
    OK(anyfft_set_workspace(it, workspace, bytes));
    OK(anyfft_set_kernel(it, kernel));
    for (size_t index = 0; index < bytes; ++index) {
        touched += workspace[index] != 0x55;
    }
    CHECK(touched > 0);
    anyfft_destroy(it);
    free(workspace);
}

static void a_stream_of_blocks(void) {
    enum { BLOCK = 8, TAPS = 19, LENGTH = 5 * BLOCK };
    double kernel[TAPS + 1], signal[LENGTH], result[LENGTH];
    for (int index = 0; index < LENGTH; ++index) {
        signal[index] = noise(index);
        kernel[index % COUNT(kernel)] = noise(100 + index);
    }
    anyfft_streaming_filter *it;
    OK(anyfft_create_streaming_filter(&it, NULL, ANYFFT_HOST_POINTERS, ANYFFT_DOUBLE, BLOCK, kernel,
                                      TAPS));
    for (int taps = TAPS; taps > 0; taps -= 10) {
        for (int start = 0; start < LENGTH; start += BLOCK) {
            OK(anyfft_process_block(it, signal + start, result + start));
        }
        for (int index = 0; index < LENGTH; ++index) {
            double expected = 0;
            for (int tap = 0; tap < taps && tap <= index; ++tap) {
                expected += kernel[tap] * signal[index - tap];
            }
            CHECK(close_to(result[index], expected));
        }
        OK(anyfft_set_streaming_kernel(it, kernel, TAPS - 10));
        OK(anyfft_reset_streaming_filter(it));
    }
    FAILS(anyfft_process_block(it, signal, NULL), ANYFFT_INVALID, "output");
    FAILS(anyfft_process_block(it, signal, signal + 1), ANYFFT_INVALID, "overlap");
    anyfft_destroy_streaming_filter(it);
}

int main(void) {
    anyfft_descriptor *it;
    OK(anyfft_create_from_token(&it, "complex_forward_len_2_double"));
    OK(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS));
    OK(anyfft_get_device(it, device, sizeof device, NULL));
    FAILS(anyfft_set_kernel(it, device), ANYFFT_INVALID, "only a filter");
    anyfft_destroy(it);
    devices();
    defaults_and_queries();
    convolutions();
    a_spectrum_on_the_device();
    a_kernel_is_prepared_in_the_given_workspace();
    a_stream_of_blocks();
    return 0;
}
