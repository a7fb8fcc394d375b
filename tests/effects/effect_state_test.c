// What holds for every type of effect: checked options, smooth ramps, rest, and recovery from faults.
#include "support/effect_rig.h"
#include "support/test.h"

enum {
    FRAMES = 9600,
    SMOOTH = 480
};

static float output[BELL_MAX_CHANNELS * FRAMES], expected[FRAMES];

// A one-pole low-pass on the first channel, scaled by value 0.
static bool smear(const bell_custom_block *block) {
    float *held = block->state;
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
        *held += 0.1f * (block->samples[i] - *held);
        const float change = (block->next_values[0] - block->values[0]) * (float)i / BELL_BLOCK_FRAMES;
        block->samples[i] = *held * (block->values[0] + change);
    }
    return fabsf(*held) > 1e-9f;
}

// Options that work for any type, since each ignores the others' fields.
static bell_effect_options example(bell_effect_type type) {
    static const float curve[] = {-0.5f, 0, 0.8f};
    static const double numerator[] = {0.1}, denominator[] = {1, -0.9};
    bell_effect_options options = bell_effect_defaults(type);
    options.curve = curve;
    options.curve_count = 3;
    options.numerator = numerator;
    options.numerator_count = 1;
    options.denominator = denominator;
    options.denominator_count = 2;
    options.process = smear;
    options.state_bytes = sizeof(float);
    options.values[0] = 1;
    options.gain_db = 6;
    options.pan = 0.5f;
    options.time_seconds = 0.03f;
    options.decay_seconds = options.length_seconds = 0.1f;
    options.normalize = false;
    return options;
}

static void open_example(effect_rig *rig, bell_effect_type type) {
    static const float response[400] = {[0] = 0.5f, [399] = 0.4f};
    const bell_effect_options options = example(type);
    rig->design.response = (effect_response){response, 1, 400, 48000, 0};
    effect_rig_open(rig, &options);
}

static void assert_refused(const bell_effect_options *options, const char *reason) {
    bell_effect_options read;
    bell_error error;
    assert_result(bell_effect_options_read(&read, options, &error), BELL_ERROR_ARGUMENT);
    assert_contains(error.message, reason);
}

static void every_number_is_refused_by_name_outside_its_range(void **state) {
    (void)state;
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++)
        EACH_PARAMETER (row, bell_effect_descriptor(type)) {
            const option *field = &row->field;
            if (field->type != OPTION_FLOAT)
                continue;
            const float wrong[] = {NAN, INFINITY, nextafterf((float)field->low, -INFINITY),
                                   nextafterf((float)field->high, INFINITY)};
            for (int i = 0; i < 4; i++) {
                bell_effect_options options = example(type);
                bell_effect_store_number(&options, row->id, wrong[i]);
                assert_refused(&options, field->name);
            }
        }
}

static void bad_tables_and_unstable_filters_are_refused(void **state) {
    (void)state;
    bell_effect_options options = example(BELL_EFFECT_SHAPER);
    options.curve = (const float[]){0, NAN, 1};
    assert_refused(&options, "shaper: curve[1] is not finite");
    options.curve = NULL;
    assert_refused(&options, "curve is NULL");
    options.curve_count = 1;
    assert_refused(&options, "curve has 1 numbers");
    options = example(BELL_EFFECT_SHAPER);
    options.oversampling = 3;
    assert_refused(&options, "1, 2 or 4");
    options = example(BELL_EFFECT_IIR);
    options.denominator_count = 3;
    options.denominator = (const double[]){1, -2.01, 0.99};
    assert_refused(&options, "unstable");
    options.denominator = (const double[]){0, 1, 0};
    assert_refused(&options, "denominator[0] is 0");
    options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    assert_refused(&options, "process is NULL");
    options = bell_effect_defaults(bell_effect_type_count());
    assert_refused(&options, "type");
    assert_refused(NULL, "NULL");
}

static void every_effect_rings_out_to_exact_zero_and_then_does_no_work(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 2 * bell_effect_type_count(); trial++) {
        effect_rig rig = {.design = {.rate = trial % 2 ? 8000 : 192000, .channel_count = 1 + trial % 8}};
        open_example(&rig, trial / 2);
        fill_with_noise(output, 1280 * rig.design.channel_count, 1, 2);
        effect_rig_run(&rig, output, 1280);
        effect_rig_ring_out(&rig, rig.design.rate);
        rig.busy_blocks = 0;
        memset(output, 0, sizeof output);
        effect_rig_run(&rig, output, 1280);
        assert_int_equal(rig.busy_blocks + rig.faults, 0);
        assert_near(largest_of(output, 1280 * rig.design.channel_count), 0, 0);
        effect_rig_close(&rig);
    }
}

static void run_noise(effect_rig *rig, float *samples, uint64_t seed) {
    fill_with_noise(samples, FRAMES, seed, 1.5f);
    effect_rig_run(rig, samples, FRAMES);
}

static void assert_is_as_new(effect_rig *rig, bell_effect_type type) {
    effect_rig fresh = {0};
    open_example(&fresh, type);
    run_noise(&fresh, expected, 2);
    run_noise(rig, output, 2);
    for (int i = 0; i < FRAMES; i++)
        assert_near(output[i], expected[i], 1e-6);
    effect_rig_close(&fresh);
    effect_rig_close(rig);
}

static void a_bypassed_effect_does_no_work_and_comes_back_as_new(void **state) {
    (void)state;
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++) {
        effect_rig rig = {0};
        open_example(&rig, type);
        run_noise(&rig, output, 1);
        bell_effect_ramp(rig.state, BELL_PARAMETER_BYPASS, 1, 0);
        rig.busy_blocks = 0;
        run_noise(&rig, output, 1);
        fill_with_noise(expected, FRAMES, 1, 1.5f);
        assert_memory_equal(output, expected, sizeof expected);
        assert_int_equal(rig.busy_blocks, 0);
        bell_effect_ramp(rig.state, BELL_PARAMETER_BYPASS, 0, 0);
        assert_is_as_new(&rig, type);
    }
}

static void a_reverb_with_no_wet_does_no_work_and_keeps_no_tail(void **state) {
    (void)state;
    effect_rig rig = {0};
    open_example(&rig, BELL_EFFECT_REVERB);
    run_noise(&rig, output, 1);
    bell_effect_ramp(rig.state, BELL_PARAMETER_WET, 0, SMOOTH);
    rig.busy_blocks = 0;
    run_noise(&rig, output, 1);
    assert_int_equal(rig.busy_blocks, 4);
    bell_effect_ramp(rig.state, BELL_PARAMETER_WET, 0.3f, 0);
    assert_is_as_new(&rig, BELL_EFFECT_REVERB);
}

static void nan_resets_an_effect_and_is_counted(void **state) {
    (void)state;
    const bell_effect_type types[] = {BELL_EFFECT_LOWPASS, BELL_EFFECT_IIR, BELL_EFFECT_CUSTOM};
    for (int i = 0; i < 3; i++) {
        effect_rig rig = {0};
        open_example(&rig, types[i]);
        run_noise(&rig, output, 1);
        output[5] = NAN;
        effect_rig_run(&rig, output, BELL_BLOCK_FRAMES);
        assert_int_equal(rig.faults, 1);
        assert_is_as_new(&rig, types[i]);
    }
}

// Runs a steady level, after which any step is the effect's own doing.
static double step_in_steady_run(effect_rig *rig) {
    const float last = output[FRAMES - 1];
    for (int i = 0; i < 2 * FRAMES; i++)
        output[i] = 0.25f;
    effect_rig_run(rig, output, FRAMES);
    return fmax(largest_step_of(output, FRAMES), fabsf(output[0] - last));
}

static void open_settled(effect_rig *rig, bell_effect_type type) {
    open_example(rig, type);
    for (int i = 0; i < 3; i++)
        step_in_steady_run(rig);
}

static void switching_any_effect_out_and_in_makes_no_click(void **state) {
    (void)state;
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++) {
        effect_rig rig = {.design.channel_count = 2};
        open_settled(&rig, type);
        for (int is_in = 0; is_in < 2; is_in++) {
            bell_effect_engage(rig.state, is_in, SMOOTH);
            assert_at_most(step_in_steady_run(&rig), 0.004);
        }
        for (int is_in = 0; is_in < 2; is_in++) {
            bell_effect_reveal(rig.state, is_in, SMOOTH);
            assert_at_most(step_in_steady_run(&rig), 0.004);
        }
        effect_rig_close(&rig);
    }
}

static void every_ramp_is_free_of_steps(void **state) {
    (void)state;
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++)
        EACH_PARAMETER (row, bell_effect_descriptor(type)) {
            if (!row->glides)
                continue;
            const bell_parameter parameter = row->id;
            effect_rig rig = {.design.channel_count = 2};
            const bell_effect_options options = example(type);
            const float usual = bell_effect_number(&options, parameter);
            // At a Q of exactly 0 an allpass turns the signal upside down, which no ramp can smooth.
            const float least = parameter == BELL_PARAMETER_Q ? 0.01f : fmaxf((float)row->field.low, 0);
            const float other = usual == 0 ? 1 : least;
            open_settled(&rig, type);
            for (int is_back = 0; is_back < 2; is_back++) {
                bell_effect_ramp(rig.state, parameter, is_back ? usual : other, SMOOTH);
                const double step = step_in_steady_run(&rig);
                if (!(step < 0.02))
                    fail_msg("%s of %s steps by %g", bell_parameter_describe(parameter)->name,
                             bell_effect_type_name(type), step);
            }
            effect_rig_close(&rig);
        }
}

static void a_ramp_moves_every_frame_from_the_old_value(void **state) {
    (void)state;
    effect_rig rig = {0};
    open_example(&rig, BELL_EFFECT_GAIN);
    bell_effect_ramp(rig.state, BELL_PARAMETER_GAIN, 3, 1000);
    step_in_steady_run(&rig);
    for (int i = 0; i < FRAMES; i++)
        assert_near(output[i], 0.25 * fmin(1 + i / 500.0, 3), 1e-7);
    effect_rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_number_is_refused_by_name_outside_its_range),
        cmocka_unit_test(bad_tables_and_unstable_filters_are_refused),
        cmocka_unit_test(every_effect_rings_out_to_exact_zero_and_then_does_no_work),
        cmocka_unit_test(a_bypassed_effect_does_no_work_and_comes_back_as_new),
        cmocka_unit_test(a_reverb_with_no_wet_does_no_work_and_keeps_no_tail),
        cmocka_unit_test(nan_resets_an_effect_and_is_counted),
        cmocka_unit_test(switching_any_effect_out_and_in_makes_no_click),
        cmocka_unit_test(every_ramp_is_free_of_steps),
        cmocka_unit_test(a_ramp_moves_every_frame_from_the_old_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
