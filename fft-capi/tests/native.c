/* anyfft.h on host arrays, on whichever device ANYFFT_BACKEND names. */
#include "statuses.h"

static anyfft_descriptor *committed(const char *token) {
    anyfft_descriptor *it;
    OK(anyfft_create_from_token(&it, token));
    OK(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS));
    return it;
}

static void there_and_back_in_place(void) {
    const int64_t length = 4;
    double data[6] = {0, 1, 2, 3}, spectrum[6] = {6, 0, -2, 2, -2, 0};
    anyfft_descriptor *it;
    OK(anyfft_create(&it, ANYFFT_REAL, ANYFFT_DOUBLE, 1, &length));
    OK(anyfft_set(it, ANYFFT_PLACEMENT, ANYFFT_IN_PLACE));
    OK(anyfft_set_scale(it, ANYFFT_BACKWARD, 0.25));
    OK(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS));
    OK(anyfft_compute(it, ANYFFT_FORWARD, data, data));
    for (int index = 0; index < 6; ++index) {
        CHECK(close_to(data[index], spectrum[index]));
    }
    OK(anyfft_compute(it, ANYFFT_BACKWARD, data, data));
    CHECK(close_to(data[1], 1) && close_to(data[3], 3));
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, data, spectrum), ANYFFT_INVALID, "is in place");
    anyfft_destroy(it);
}

static void planar_with_gaps(void) {
    anyfft_descriptor *it =
        committed("complex_inverse_len_2_double_op_ostride_2_CP_ooffset_0_1_scale_2");
    double spectrum[4] = {1, 2, 3, 5}, re[3] = {0, 7, 0}, im[4] = {7, 0, 7, 0};
    OK(anyfft_compute_planar(it, ANYFFT_BACKWARD, spectrum, NULL, re, im));
    CHECK(re[0] == 8 && re[1] == 7 && re[2] == -4 && im[0] == 7 && im[1] == 14 && im[3] == -6);
    OK(anyfft_compute_planar(it, ANYFFT_FORWARD, re, im, spectrum, NULL));
    CHECK(spectrum[0] == 4 && spectrum[3] == 20);
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, re, spectrum), ANYFFT_INVALID,
          "anyfft_compute_planar");
    anyfft_destroy(it);
}

static void cosines_with_a_norm(void) {
    anyfft_descriptor *it = committed("real_to_real_len_3_double_kinds_dct2_norm_backward");
    double signal[3] = {1, 2, 3}, spectrum[3], back[3];
    OK(anyfft_compute(it, ANYFFT_FORWARD, signal, spectrum));
    OK(anyfft_compute(it, ANYFFT_BACKWARD, spectrum, back));
    CHECK(close_to(spectrum[0], 12) && close_to(spectrum[1], -2 * sqrt(3)) && close_to(back[2], 3));
    anyfft_destroy(it);
}

static void extents_and_a_window(void) {
    const int64_t length = 8, middle[2] = {2, 2}, lowest[2] = {ANYFFT_LOWEST_FREQUENCIES, 4};
    const double window[2] = {1, 0.5};
    double signal[3] = {1, 4, 7}, spectrum[4][2] = {{0, 0}, {0, 0}, {9, 9}, {7, 7}};
    int64_t held[2];
    anyfft_descriptor *it;
    OK(anyfft_create(&it, ANYFFT_REAL, ANYFFT_DOUBLE, 1, &length));
    OK(anyfft_get_list(it, ANYFFT_SPECTRUM_EXTENTS, held, 2, NULL));
    CHECK(held[0] == 0 && held[1] == 5);
    OK(anyfft_set_list(it, ANYFFT_SIGNAL_EXTENTS, middle, 2));
    OK(anyfft_set_list(it, ANYFFT_SPECTRUM_EXTENTS, lowest, 2));
    OK(anyfft_get_list(it, ANYFFT_SPECTRUM_EXTENTS, held, 2, NULL));
    CHECK(held[0] == ANYFFT_LOWEST_FREQUENCIES && held[1] == 4);
    FAILS(anyfft_set_window(it, ANYFFT_FORWARD, window, 8), ANYFFT_INVALID, "2 elements");
    OK(anyfft_set_window(it, ANYFFT_FORWARD, window, 2));
    OK(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS));

    /* The windowed signal is 0, 0, 1, 2, 0, 0, 0, 0. */
    OK(anyfft_compute(it, ANYFFT_FORWARD, signal, spectrum));
    CHECK(close_to(spectrum[0][0], 3) && close_to(spectrum[1][1], -1 - sqrt(2)));
    CHECK(spectrum[2][0] == 0 && spectrum[2][1] == 0 && spectrum[3][0] == 7);
    spectrum[2][0] = NAN;
    OK(anyfft_compute(it, ANYFFT_BACKWARD, spectrum, signal));
    CHECK(close_to(signal[0], 5 + 2 * sqrt(2)) && signal[2] == 7);

    const int64_t too_far[2] = {7, 2};
    FAILS(anyfft_set(it, ANYFFT_SIGNAL_EXTENTS, 2), ANYFFT_INVALID, "two numbers for each axis");
    OK(anyfft_set_list(it, ANYFFT_SIGNAL_EXTENTS, too_far, 2));
    FAILS(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS), ANYFFT_INVALID, "passes the end");
    anyfft_destroy(it);

    it = committed("real_forward_len_4_double_window_bartlett");
    const double ones[4] = {1, 1, 1, 1};
    OK(anyfft_compute(it, ANYFFT_FORWARD, ones, spectrum));
    CHECK(close_to(spectrum[0][0], 2));
    anyfft_destroy(it);
}

static void overlapping_frames_go_one_way(void) {
    anyfft_descriptor *it = committed("real_forward_len_2_double_op_batch_2_idist_1");
    double signal[3] = {1, 2, 4}, spectra[8];
    OK(anyfft_compute(it, ANYFFT_FORWARD, signal, spectra));
    CHECK(spectra[0] == 3 && spectra[4] == 6);
    FAILS(anyfft_compute(it, ANYFFT_BACKWARD, spectra, signal), ANYFFT_INVALID, "overlap");
    OK(anyfft_set(it, ANYFFT_DIRECTIONS, ANYFFT_BACKWARD));
    FAILS(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS), ANYFFT_INVALID, "overlap");
    anyfft_destroy(it);
}

/* Each constant means what its name says, which the token shows, and reads back as it was set. */
static void every_parameter(void) {
    const struct {
        int parameter;
        size_t count;
        int64_t values[11];
        const char *shown;
    } cases[] = {
        {ANYFFT_R2R_KINDS,
         11,
         {ANYFFT_R2HC, ANYFFT_HC2R, ANYFFT_DHT, ANYFFT_DCT1, ANYFFT_DCT2, ANYFFT_DCT3, ANYFFT_DCT4,
          ANYFFT_DST1, ANYFFT_DST2, ANYFFT_DST3, ANYFFT_DST4},
         "kinds_r2hc_hc2r_dht_dct1_dct2_dct3_dct4_dst1_dst2_dst3_dst4"},
        {ANYFFT_BATCH, 2, {5, 7}, "batch_5_7"},
        {ANYFFT_PLACEMENT, 1, {ANYFFT_IN_PLACE}, "_ip_"},
        {ANYFFT_PLACEMENT, 1, {ANYFFT_OUT_OF_PLACE}, "_op_"},
        {ANYFFT_NORM, 1, {ANYFFT_NORM_BACKWARD}, "norm_backward"},
        {ANYFFT_NORM, 1, {ANYFFT_NORM_ORTHO}, "norm_ortho"},
        {ANYFFT_NORM, 1, {ANYFFT_NORM_FORWARD}, "norm_forward"},
        {ANYFFT_NORM, 1, {ANYFFT_NORM_NONE}, "dst4"},
        {ANYFFT_SIGNAL_STORAGE, 1, {ANYFFT_STORAGE_INTERLEAVED}, "CI_ostride"},
        {ANYFFT_SIGNAL_STORAGE, 1, {ANYFFT_STORAGE_REAL}, "R_ostride"},
        {ANYFFT_SIGNAL_STRIDES, 2, {-9, 1}, "istride_-9_1"},
        {ANYFFT_SIGNAL_DISTANCES, 2, {1000, 100}, "idist_1000_100"},
        {ANYFFT_SIGNAL_OFFSETS, 1, {50}, "ioffset_50_50"},
        {ANYFFT_SPECTRUM_STORAGE, 1, {ANYFFT_STORAGE_PLANAR}, "HP_idist"},
        {ANYFFT_SPECTRUM_STRIDES, 2, {1, 4}, "ostride_1_4"},
        {ANYFFT_SPECTRUM_DISTANCES, 2, {20, 200}, "odist_20_200"},
        {ANYFFT_SPECTRUM_OFFSETS, 2, {1, 2}, "ooffset_1_2"},
        {ANYFFT_DISPOSABLE_INPUT, 1, {1}, "disposable"},
        {ANYFFT_HERMITIAN_INPUT, 1, {1}, "hermitian"},
        {ANYFFT_DIRECTIONS, 1, {ANYFFT_BOTH_DIRECTIONS}, "real_forward_len_4_6_half"},
        {ANYFFT_THREADS, 1, {3}, "threads_3"},
        {ANYFFT_EXPECTED_CALLS, 1, {77}, "calls_77"},
        {ANYFFT_MEASURING_LIMIT, 1, {250}, "limit_250"},
        {ANYFFT_OPTIMIZE, 1, {ANYFFT_MINIMIZE_BUFFER}, "MINIMIZE_BUFFER"},
        {ANYFFT_OPTIMIZE, 1, {ANYFFT_MAXIMIZE_FUSION}, "MAXIMIZE_FUSION"},
        {ANYFFT_OPTIMIZE, 1, {ANYFFT_BALANCE_BUFFER_FUSION}, "limit_250"},
    };
    const int64_t lengths[] = {4, 6};
    int64_t values[11];
    size_t count;
    char token[400];
    anyfft_descriptor *it;
    OK(anyfft_create(&it, ANYFFT_REAL, ANYFFT_HALF, 2, lengths));
    OK(anyfft_get_list(it, ANYFFT_SPECTRUM_STRIDES, values, 2, &count));
    CHECK(count == 2 && values[0] == 4 && values[1] == 1);
    for (int index = 0; index < COUNT(cases); ++index) {
        const int parameter = cases[index].parameter;
        OK(anyfft_set_list(it, parameter, cases[index].values, cases[index].count));
        OK(anyfft_get_list(it, parameter, values, COUNT(values), &count));
        CHECK(count == cases[index].count &&
              !memcmp(values, cases[index].values, count * sizeof *values));
        const int direction =
            parameter == ANYFFT_HERMITIAN_INPUT ? ANYFFT_BACKWARD : ANYFFT_FORWARD;
        OK(anyfft_get_token(it, direction, token, sizeof token, &count));
        CHECK(count == strlen(token) + 1 && strstr(token, cases[index].shown));
    }
    double scale;
    OK(anyfft_get_scale(it, ANYFFT_BACKWARD, &scale));
    OK(anyfft_get_list(it, ANYFFT_LENGTHS, NULL, 0, &count));
    CHECK(scale == 1 && count == 2);
    anyfft_destroy(it);

    const char *tokens[] = {"complex_inverse_len_2_half", "real_inverse_len_2_single",
                            "real_to_real_len_2_double", "copy_len_2_half"};
    const int64_t domains[] = {ANYFFT_COMPLEX, ANYFFT_REAL, ANYFFT_REAL_TO_REAL, ANYFFT_COPY};
    const int64_t precisions[] = {ANYFFT_HALF, ANYFFT_SINGLE, ANYFFT_DOUBLE, ANYFFT_HALF};
    for (int index = 0; index < COUNT(tokens); ++index) {
        OK(anyfft_create_from_token(&it, tokens[index]));
        OK(anyfft_get(it, ANYFFT_DOMAIN, &values[0]));
        OK(anyfft_get(it, ANYFFT_PRECISION, &values[1]));
        CHECK(values[0] == domains[index] && values[1] == precisions[index]);
        anyfft_destroy(it);
    }
}

static void errors(void) {
    const int64_t lengths[] = {8, -1};
    double x[17] = {0}, y[16];
    int64_t value;
    size_t count;
    anyfft_descriptor *it = (anyfft_descriptor *)x;
    FAILS(anyfft_create(NULL, ANYFFT_COMPLEX, ANYFFT_DOUBLE, 1, lengths), ANYFFT_INVALID, "NULL");
    FAILS(anyfft_create(&it, ANYFFT_DOUBLE, ANYFFT_COMPLEX, 1, lengths), ANYFFT_INVALID, "domain");
    CHECK(it == NULL);
    FAILS(anyfft_create(&it, ANYFFT_COMPLEX, 0, 1, lengths), ANYFFT_INVALID, "precision");
    FAILS(anyfft_create(&it, ANYFFT_COMPLEX, ANYFFT_DOUBLE, 1, NULL), ANYFFT_INVALID, "lengths");
    FAILS(anyfft_create(&it, ANYFFT_COMPLEX, ANYFFT_DOUBLE, 2, lengths), ANYFFT_INVALID, "`-1`");
    FAILS(anyfft_create(&it, ANYFFT_COMPLEX, ANYFFT_DOUBLE, -1, lengths), ANYFFT_INVALID,
          "at most");
    FAILS(anyfft_create_from_token(&it, NULL), ANYFFT_INVALID, "token");
    FAILS(anyfft_create_from_token(&it, "complex_forward_len_8_half_CB"), ANYFFT_UNSUPPORTED,
          "callbacks");
    FAILS(anyfft_set(NULL, ANYFFT_BATCH, 1), ANYFFT_INVALID, "descriptor");
    FAILS(anyfft_compute(NULL, ANYFFT_FORWARD, x, y), ANYFFT_INVALID, "descriptor");
    anyfft_destroy(NULL);

    OK(anyfft_create(&it, ANYFFT_COMPLEX, ANYFFT_DOUBLE, 1, lengths));
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, x, y), ANYFFT_NOT_COMMITTED, "anyfft_commit");
    FAILS(anyfft_get_workspace_size(it, &count), ANYFFT_NOT_COMMITTED, "anyfft_commit");
    FAILS(anyfft_commit(it, "cpu:9", ANYFFT_HOST_POINTERS), ANYFFT_UNAVAILABLE, "no device 9");
    FAILS(anyfft_commit(it, "cpu", 0), ANYFFT_INVALID, "pointers");
    FAILS(anyfft_commit_to_stream(it, "cpu", NULL), ANYFFT_UNSUPPORTED, "queues");
    FAILS(anyfft_commit_to_stream(it, NULL, NULL), ANYFFT_INVALID, "device");
    OK(anyfft_set_scale(it, ANYFFT_BACKWARD, INFINITY));
    FAILS(anyfft_commit(it, "cpu", ANYFFT_HOST_POINTERS), ANYFFT_INVALID, "scale");
    OK(anyfft_set_scale(it, ANYFFT_BACKWARD, 1));
    char device[32] = "";
    if (anyfft_commit(it, NULL, ANYFFT_DEVICE_POINTERS) == ANYFFT_OK) {
        OK(anyfft_get_device(it, device, sizeof device, NULL));
    }
    CHECK(strcmp(device, "cpu:0") != 0);
    OK(anyfft_commit(it, "CPU", ANYFFT_DEVICE_POINTERS));
    OK(anyfft_get_device(it, device, sizeof device, NULL));
    CHECK(strcmp(device, "cpu:0") == 0);
    FAILS(anyfft_set(it, 999, 1), ANYFFT_INVALID, "parameter");
    FAILS(anyfft_set(it, ANYFFT_LENGTHS, 1), ANYFFT_INVALID, "fixed");
    FAILS(anyfft_set(it, ANYFFT_NORM, ANYFFT_IN_PLACE), ANYFFT_INVALID, "norm");
    FAILS(anyfft_set_list(it, ANYFFT_THREADS, lengths, 2), ANYFFT_INVALID, "just one");
    FAILS(anyfft_get(it, 999, &value), ANYFFT_INVALID, "parameter");
    FAILS(anyfft_get(it, ANYFFT_NORM, NULL), ANYFFT_INVALID, "NULL");
    FAILS(anyfft_get_token(it, ANYFFT_FORWARD, (char *)y, 4, &count), ANYFFT_INVALID, "capacity");
    FAILS(anyfft_compute(it, ANYFFT_BOTH_DIRECTIONS, x, y), ANYFFT_INVALID, "direction");
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, NULL, y), ANYFFT_INVALID, "input");
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, x, NULL), ANYFFT_INVALID, "output");
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, x, x), ANYFFT_INVALID, "out of place");
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, (char *)x + 1, y), ANYFFT_INVALID, "aligned");
    OK(anyfft_compute(it, ANYFFT_FORWARD, x, y));
    OK(anyfft_set(it, ANYFFT_DIRECTIONS, ANYFFT_BACKWARD));
    FAILS(anyfft_compute(it, ANYFFT_BACKWARD, x, y), ANYFFT_NOT_COMMITTED, "each change");
    OK(anyfft_commit(it, NULL, ANYFFT_HOST_POINTERS));
    FAILS(anyfft_compute(it, ANYFFT_FORWARD, x, y), ANYFFT_INVALID, "ANYFFT_DIRECTIONS");
    anyfft_destroy(it);

    OK(anyfft_create_from_token(&it, "complex_forward_len_1125899906842624_double"));
    FAILS(anyfft_commit(it, "cpu", ANYFFT_HOST_POINTERS), ANYFFT_OUT_OF_MEMORY, "allocate");
    anyfft_destroy(it);
}

static void workspace_and_wisdom(void) {
    static double data[2 * 1009];
    size_t bytes;
    anyfft_descriptor *it;
    OK(anyfft_create_from_token(&it, "complex_forward_len_1009_double_ip_calls_1000"));
    OK(anyfft_commit(it, "cpu", ANYFFT_HOST_POINTERS));
    OK(anyfft_get_workspace_size(it, &bytes));
    double *workspace = aligned_alloc(64, bytes);
    FAILS(anyfft_set_workspace(it, workspace, bytes - 1), ANYFFT_INVALID, "at least");
    FAILS(anyfft_set_workspace(it, NULL, bytes), ANYFFT_INVALID, "null");
    OK(anyfft_set_workspace(it, workspace, bytes));
    workspace[0] = NAN;
    data[0] = 1;
    OK(anyfft_compute(it, ANYFFT_FORWARD, data, data));
    CHECK(close_to(data[2000], 1) && !isnan(workspace[0]));
    anyfft_destroy(it);
    free(workspace);

    OK(anyfft_save_wisdom("native-wisdom.txt"));
    OK(anyfft_load_wisdom("native-wisdom.txt"));
    CHECK(remove("native-wisdom.txt") == 0);
    FAILS(anyfft_load_wisdom("native-wisdom.txt"), ANYFFT_INVALID, "cannot be read");
}

int main(void) {
    CHECK(!*anyfft_last_error() && strchr(anyfft_version(), '.'));
    there_and_back_in_place();
    planar_with_gaps();
    cosines_with_a_norm();
    extents_and_a_window();
    overlapping_frames_go_one_way();
    every_parameter();
    errors();
    workspace_and_wisdom();
    return 0;
}
