// Reads SOFA files: as each tool stores them, damaged, and rewritten after parsing as other sets are laid
// out.
#include <mysofa.h> // First, because a field of its is named I, which <complex.h> defines.

#include "listening.h"

#include "asset/hrtf/sofa.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/mocks/counting_allocator.h"
#include "support/temp_folder.h"

#define SMALL_SETS TEST_DATA "/sofa/"

static const char *const small_sets[] = {SMALL_SETS "netcdf_plain.sofa", SMALL_SETS "netcdf_packed.sofa",
                                         SMALL_SETS "h5py_earliest.sofa", SMALL_SETS "h5py_latest.sofa"};

static file_content kemar;
static counting_allocator counter;
static hrtf_model model;
static rig loaded, built_in;

static int read_file(void **state) {
    (void)state;
    kemar = file_read(KEMAR_SOFA);
    return 0;
}

static bell_result load(size_t byte_count, void (*change)(sofa_set *), bell_error *error) {
    counting_allocator_init(&counter);
    sofa_set set;
    bell_result result = bell_sofa_parse(&counter.allocator, kemar.bytes, byte_count, &set, error);
    if (result == BELL_OK && change)
        change(&set);
    if (result == BELL_OK)
        result = bell_sofa_fit(&counter.allocator, &set, &model, error);
    bell_sofa_free(&counter.allocator, &set);
    assert_int_equal(counter.live_bytes, 0);
    return result;
}

static void compare_with_libmysofa(sofa_set *set) {
    int code;
    struct MYSOFA_HRTF *file = mysofa_load(KEMAR_SOFA, &code);
    const struct MYSOFA_ARRAY *theirs[SOFA_VARIABLE_COUNT] = {
        &file->DataIR,           &file->DataSamplingRate, &file->DataDelay, &file->SourcePosition,
        &file->ListenerPosition, &file->ListenerView,     &file->ListenerUp};
    for (sofa_variable i = 0; i < SOFA_VARIABLE_COUNT; i++) {
        assert_int_equal(set->arrays[i].count, theirs[i]->elements);
        assert_memory_equal(set->arrays[i].values, theirs[i]->values, sizeof(float) * theirs[i]->elements);
    }
    mysofa_free(file);
    set->data_type.text[0] = 0; // There is no need to fit it.
}

static void kemar_has_the_numbers_that_libmysofa_finds(void **state) {
    (void)state;
    assert_result(load(kemar.byte_count, compare_with_libmysofa, NULL), BELL_ERROR_UNSUPPORTED);
}

static void each_way_of_storing_a_set_gives_its_numbers(void **state) {
    (void)state;
    for (size_t i = 0; i < BELL_COUNT_OF(small_sets); i++) {
        const file_content content = file_read(small_sets[i]);
        sofa_set set;
        counting_allocator_init(&counter);
        assert_ok(bell_sofa_parse(&counter.allocator, content.bytes, content.byte_count, &set, NULL));
        assert_string_equal(set.data_type.text, "FIR");
        assert_string_equal(set.coordinates[SOFA_SOURCE].text, "spherical");
        assert_memory_equal(set.arrays[SOFA_RESPONSES].sizes, ((uint32_t[]){12, 2, 20}), 12);
        for (uint32_t j = 0; j < 12 * 2 * 20; j++)
            assert_near(set.arrays[SOFA_RESPONSES].values[j], (j + 1) / 512.0, 0);
        assert_memory_equal(set.arrays[SOFA_SOURCE].values + 9, ((float[]){90, -20, 2}), 12);
        assert_near(set.arrays[SOFA_RATE].values[0], 48000, 0);
        bell_sofa_free(&counter.allocator, &set);
        free(content.bytes);
    }
}

static bell_result parse_and_free(file_content content, bell_error *error) {
    sofa_set set;
    const bell_result result =
        bell_sofa_parse(&counter.allocator, content.bytes, content.byte_count, &set, error);
    bell_sofa_free(&counter.allocator, &set);
    assert_int_equal(counter.live_bytes, 0);
    return result;
}

static void damage_anywhere_is_refused_or_harmless(void **state) {
    (void)state;
    random_source random = {1};
    for (size_t i = 0; i < BELL_COUNT_OF(small_sets); i++) {
        const file_content content = file_read(small_sets[i]);
        uint32_t refused_count = 0;
        for (int round = 0; round < 1000; round++) {
            uint8_t *byte = content.bytes + bell_random_below(&random, (uint32_t)content.byte_count),
                    was = *byte;
            *byte = round % 2 ? 0xFF : (uint8_t)bell_random_bits(&random);
            bell_error error = {0};
            counting_allocator_init(&counter);
            const bool is_refused = parse_and_free(content, &error) != BELL_OK;
            assert_int_equal(is_refused, error.message[0] != 0);
            refused_count += is_refused;
            *byte = was;
        }
        assert_at_least(refused_count, 20);
        free(content.bytes);
    }
}

static void each_refused_allocation_is_a_clean_failure(void **state) {
    (void)state;
    const file_content content = file_read(small_sets[1]);
    for (size_t number = 1; number == 1 || counter.allocation_count >= number - 1; number++) {
        counting_allocator_init(&counter);
        counter.refuse_number = number;
        const bell_result result = parse_and_free(content, NULL);
        assert_result(result, counter.allocation_count >= number ? BELL_ERROR_MEMORY : BELL_OK);
    }
    free(content.bytes);
}

static float *give_each_measurement_a_row(sofa_set *set, sofa_variable variable, uint32_t width) {
    hdf5_array *array = &set->arrays[variable];
    bell_free(&counter.allocator, array->values);
    array->count = set->arrays[SOFA_RESPONSES].sizes[0] * width;
    return array->values = bell_allocate_zeroed(&counter.allocator, array->count, sizeof(float));
}

/// Cartesian coordinates, a listener off the origin who faces another way for each measurement, and the left
/// ear's responses moved 8 frames earlier with Data.Delay making up for it.
static void lay_out_differently(sofa_set *set) {
    const hdf5_array *responses = &set->arrays[SOFA_RESPONSES];
    const size_t length = responses->sizes[2];
    set->coordinates[SOFA_SOURCE] = set->coordinates[SOFA_VIEW] = (hdf5_text){"cartesian"};
    set->arrays[SOFA_LISTENER].values[2] = 3;
    float *views = give_each_measurement_a_row(set, SOFA_VIEW, 3);
    float *delays = give_each_measurement_a_row(set, SOFA_DELAY, 2);
    for (size_t i = 0; i < responses->sizes[0]; i++) {
        float *source = set->arrays[SOFA_SOURCE].values + 3 * i, *left = responses->values + 2 * i * length;
        mysofa_s2c(source);
        const float complex facing = cexpf(I * (float)i), turned = (source[0] + I * source[1]) * facing;
        memcpy(views + 3 * i, &facing, sizeof facing);
        memcpy(source, &turned, sizeof turned);
        source[2] += 3;
        memmove(left, left + 8, (length - 8) * sizeof *left);
        delays[2 * i] = 8;
    }
}

static void the_same_head_in_another_layout_sounds_the_same(void **state) {
    (void)state;
    assert_ok(load(kemar.byte_count, lay_out_differently, NULL));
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

static void check_refused(size_t count, void (*change)(sofa_set *), bell_result code, const char *reason) {
    bell_error error;
    assert_result(load(count, change, &error), code);
    assert_contains(error.message, reason);
}

static void a_cut_file_is_refused(void **state) {
    (void)state;
    check_refused(0, NULL, BELL_ERROR_FORMAT, "not a SOFA file");
    for (size_t count = 64; count < kemar.byte_count; count *= 4)
        check_refused(count, NULL, BELL_ERROR_FORMAT, "cut short");
    check_refused(kemar.byte_count - 1, NULL, BELL_ERROR_FORMAT, "cut short");
}

static void hold_transfer_functions(sofa_set *set) {
    set->data_type = (hdf5_text){"TF"};
}

static void lose_an_ear(sofa_set *set) {
    set->arrays[SOFA_RESPONSES].sizes[1] = 1;
}

static void lose_a_dimension(sofa_set *set) {
    set->arrays[SOFA_RESPONSES].rank--;
}

static void lose_a_position(sofa_set *set) {
    set->arrays[SOFA_SOURCE].count -= 3;
}

static void spoil_an_angle(sofa_set *set) {
    set->arrays[SOFA_SOURCE].values[3 * 4] = INFINITY;
}

static void spoil_a_sample(sofa_set *set) {
    set->arrays[SOFA_RESPONSES].values[7] = 1e37f;
}

static void a_file_that_is_not_a_head_is_refused_with_the_reason(void **state) {
    (void)state;
    check_refused(kemar.byte_count, hold_transfer_functions, BELL_ERROR_UNSUPPORTED, "not FIR");
    check_refused(kemar.byte_count, lose_an_ear, BELL_ERROR_UNSUPPORTED, "1 receivers");
    check_refused(kemar.byte_count, lose_a_dimension, BELL_ERROR_FORMAT, "Data.IR");
    check_refused(kemar.byte_count, lose_a_position, BELL_ERROR_FORMAT, "SourcePosition");
    check_refused(kemar.byte_count, spoil_an_angle, BELL_ERROR_FORMAT, "measurement 4");
    check_refused(kemar.byte_count, spoil_a_sample, BELL_ERROR_FORMAT, "too loud");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kemar_has_the_numbers_that_libmysofa_finds),
        cmocka_unit_test(each_way_of_storing_a_set_gives_its_numbers),
        cmocka_unit_test(damage_anywhere_is_refused_or_harmless),
        cmocka_unit_test(each_refused_allocation_is_a_clean_failure),
        cmocka_unit_test(the_same_head_in_another_layout_sounds_the_same),
        cmocka_unit_test(a_cut_file_is_refused),
        cmocka_unit_test(a_file_that_is_not_a_head_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, read_file, NULL);
}
