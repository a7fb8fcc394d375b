// Reads the KEMAR file, whole, damaged, and rewritten after libmysofa has parsed it as other sets are laid
// out.
#include <mysofa.h> // First, because a field of its is named I, which <complex.h> defines.

#include "listening.h"

#include "asset/hrtf/sofa.h"
#include "support/mocks/counting_allocator.h"

#include <stdio.h>

typedef struct MYSOFA_HRTF sofa_file;

static char bytes[2 << 20];
static size_t byte_count;
static void (*rewrite)(sofa_file *file);
static hrtf_model model;
static rig loaded, built_in;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
sofa_file *__real_mysofa_load_data(const char *data, size_t size, int *code);
sofa_file *__wrap_mysofa_load_data(const char *data, size_t size, int *code);

sofa_file *__wrap_mysofa_load_data(const char *data, size_t size, int *code) {
    sofa_file *file = __real_mysofa_load_data(data, size, code);
    if (file && rewrite)
        rewrite(file);
    return file;
}
// NOLINTEND(bugprone-reserved-identifier)

static int read_file(void **state) {
    (void)state;
    FILE *file = fopen(KEMAR_SOFA, "rb");
    if (!file)
        return -1;
    byte_count = fread(bytes, 1, sizeof bytes, file);
    return fclose(file);
}

static bell_result load(size_t count, void (*change)(sofa_file *), bell_error *error) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    rewrite = change;
    const bell_result result = bell_sofa_read(&counter.allocator, bytes, count, NULL, &model, error);
    assert_int_equal(counter.live_bytes, 0);
    return result;
}

static float *give_each_measurement_a_row(const sofa_file *file, struct MYSOFA_ARRAY *array, uint32_t width) {
    free(array->values);
    array->elements = file->M * width;
    return array->values = calloc(array->elements, sizeof(float));
}

/// Cartesian coordinates, a listener off the origin who faces another way for each measurement, and the left
/// ear's responses moved 8 frames earlier with Data.Delay making up for it.
static void lay_out_differently(sofa_file *file) {
    mysofa_tocartesian(file);
    file->ListenerPosition.values[2] = 3;
    float *views = give_each_measurement_a_row(file, &file->ListenerView, 3);
    float *delays = give_each_measurement_a_row(file, &file->DataDelay, 2);
    for (size_t i = 0; i < file->M; i++) {
        float *source = file->SourcePosition.values + 3 * i, *left = file->DataIR.values + 2 * i * file->N;
        const float complex facing = cexpf(I * (float)i), turned = (source[0] + I * source[1]) * facing;
        memcpy(views + 3 * i, &facing, sizeof facing);
        memcpy(source, &turned, sizeof turned);
        source[2] += 3;
        memmove(left, left + 8, (file->N - 8) * sizeof *left);
        delays[2 * i] = 8;
    }
}

static void the_same_head_in_another_layout_sounds_the_same(void **state) {
    (void)state;
    assert_ok(load(byte_count, lay_out_differently, NULL));
    rig_init(&loaded, &model, 48000);
    rig_init(&built_in, BELL_HRTF_BUILT_IN, 48000);
    for (int i = 0; i < 50; i++) {
        const bell_vec3 direction = direction_at(47 * i, 3 * i - 70);
        const ear_responses heard = rig_impulse(&loaded, direction, 0),
                            known = rig_impulse(&built_in, direction, 0);
        assert_near(interaural_microseconds(heard.ears[0], heard.ears[1], RESPONSE_FRAMES, 48000),
                    interaural_microseconds(known.ears[0], known.ears[1], RESPONSE_FRAMES, 48000), 12);
        for (int hz = 250; hz <= 4000; hz *= 2)
            assert_near(level_db(&heard, i % 2, hz / 48000.0), level_db(&known, i % 2, hz / 48000.0), 1);
    }
}

static void check_refused(size_t count, void (*change)(sofa_file *), bell_result code, const char *reason) {
    bell_error error;
    assert_result(load(count, change, &error), code);
    assert_contains(error.message, reason);
}

static void a_cut_file_is_refused(void **state) {
    (void)state;
    check_refused(0, NULL, BELL_ERROR_FORMAT, "not a SOFA file");
    for (size_t count = 64; count < byte_count; count *= 4)
        check_refused(count, NULL, BELL_ERROR_FORMAT, "cut short");
    check_refused(byte_count - 1, NULL, BELL_ERROR_FORMAT, "cut short");
}

static void hold_transfer_functions(sofa_file *file) {
    memcpy(mysofa_getAttribute(file->attributes, "DataType"), "TF", sizeof "TF");
}

static void lose_an_ear(sofa_file *file) {
    file->R = 1;
}

static void claim_longer_responses(sofa_file *file) {
    file->N++;
}

static void lose_a_position(sofa_file *file) {
    file->SourcePosition.elements -= 3;
}

static void spoil_an_angle(sofa_file *file) {
    file->SourcePosition.values[3 * 4] = INFINITY;
}

static void a_file_that_is_not_a_head_is_refused_with_the_reason(void **state) {
    (void)state;
    check_refused(byte_count, hold_transfer_functions, BELL_ERROR_UNSUPPORTED, "not FIR");
    check_refused(byte_count, lose_an_ear, BELL_ERROR_UNSUPPORTED, "1 receivers");
    check_refused(byte_count, claim_longer_responses, BELL_ERROR_FORMAT, "Data.IR");
    check_refused(byte_count, lose_a_position, BELL_ERROR_FORMAT, "SourcePosition");
    check_refused(byte_count, spoil_an_angle, BELL_ERROR_FORMAT, "measurement 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_head_in_another_layout_sounds_the_same),
        cmocka_unit_test(a_cut_file_is_refused),
        cmocka_unit_test(a_file_that_is_not_a_head_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, read_file, NULL);
}
