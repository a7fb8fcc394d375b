// The limiter on the output.
#include "support/stage.h"

static stage *open_with(bell_output output, bell_limiter limiter) {
    bell_engine_options options = stage_defaults();
    options.output = output;
    options.limiter = limiter;
    return stage_open_with(options);
}

static stage *open_limited(void) {
    return open_with(BELL_OUTPUT_CALLBACK, BELL_LIMITER_AUTO);
}

static void play_at_gain(stage *scene, bell_clip clip, float gain) {
    bell_play_options options = bell_play_defaults();
    options.gain = gain;
    stage_play(scene, clip, &options);
}

static void it_is_on_unless_offline_and_either_can_be_overruled(void **state) {
    (void)state;
    const struct {
        bell_output output;
        bell_limiter limiter;
        float peak;
    } cases[] = {{BELL_OUTPUT_CALLBACK, BELL_LIMITER_AUTO, 1},
                 {BELL_OUTPUT_CALLBACK, BELL_LIMITER_OFF, 4},
                 {BELL_OUTPUT_OFFLINE, BELL_LIMITER_AUTO, 4},
                 {BELL_OUTPUT_OFFLINE, BELL_LIMITER_ON, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stage *scene = open_with(cases[i].output, cases[i].limiter);
        play_at_gain(scene, stage_constant(scene, 1, RATE), 4);
        stage_run(scene, TICK);
        assert_near(stage_at(scene, 0, LEFT), cases[i].peak, 0);
        assert_near(stage_peak(scene, RIGHT, 0, TICK), cases[i].peak, 0);
        assert_int_equal(stage_status(scene).clipped_block_count, TICK / BELL_BLOCK_FRAMES);
        stage_close(scene);
    }
}

static stage *noise_with_a_blast(stage *scene, float blast_gain) {
    play_at_gain(scene, stage_noise(scene, 1, 2 * RATE), 2);
    stage_run(scene, 8 * TICK);
    play_at_gain(scene, stage_noise(scene, 2, TICK), blast_gain);
    stage_run(scene, 100 * TICK);
    return scene;
}

// The noise reaches full scale.
static void a_mix_within_full_scale_keeps_its_bits_before_a_blast_and_soon_after(void **state) {
    (void)state;
    const float blast_gains[] = {0.05f, 8, BELL_MAX_GAIN};
    for (size_t i = 0; i < sizeof blast_gains / sizeof *blast_gains; i++) {
        stage *plain = noise_with_a_blast(open_with(BELL_OUTPUT_CALLBACK, BELL_LIMITER_OFF), blast_gains[i]);
        stage *limited = noise_with_a_blast(open_limited(), blast_gains[i]);
        const double peak = stage_peak(plain, LEFT, 0, plain->frame_count);
        assert_at_least(peak, 1.001);
        assert_between(stage_peak(limited, LEFT, 0, limited->frame_count), 0.999, 1);
        assert_memory_equal(limited->samples, plain->samples, sizeof(float) * 2 * 8 * TICK);
        const size_t back = 10 * TICK + (size_t)(RATE * (0.06 + 20 * log10(peak) / 60));
        assert_memory_equal(limited->samples + 2 * back, plain->samples + 2 * back,
                            sizeof(float) * 2 * (plain->frame_count - back));
        stage_close(plain);
        stage_close(limited);
    }
}

static void a_loud_tone_is_turned_down_and_not_distorted(void **state) {
    (void)state;
    const double pitches_hz[] = {20, 55, 440, 4410};
    for (size_t i = 0; i < sizeof pitches_hz / sizeof *pitches_hz; i++) {
        stage *scene = open_limited();
        play_at_gain(scene, stage_sine(scene, pitches_hz[i], 1, RATE), 4);
        stage_run(scene, RATE);
        assert_at_most(stage_peak(scene, LEFT, 0, RATE), 1);
        for (uint32_t frame = RATE / 10; frame < RATE; frame++)
            assert_near(stage_at(scene, frame, LEFT), sin(2 * PI * pitches_hz[i] * frame / RATE), 1e-4);
        // While it comes in, no step is larger than the loud tone's own.
        assert_at_most(stage_step(scene, LEFT, 0, RATE), 4 * 2 * PI * pitches_hz[i] / RATE);
        stage_close(scene);
    }
}

static void all_channels_go_down_together_and_come_back_smoothly(void **state) {
    (void)state;
    stage *scene = open_limited();
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_PANNED;
    options.pan = 1;
    stage_play(scene, stage_constant(scene, 0.5f, RATE), &options);
    options.pan = -1;
    options.start_frame = 100;
    stage_play(scene, stage_constant(scene, 4, TICK), &options);
    stage_run(scene, RATE / 2);
    assert_near(stage_at(scene, TICK, LEFT), 1, 0);
    assert_near(stage_at(scene, TICK, RIGHT), 0.125, 1e-7);
    assert_at_most(stage_step(scene, RIGHT, 0, RATE / 2), 0.375 / 100);
    assert_near(stage_at(scene, RATE / 2 - 1, RIGHT), 0.5, 0);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_on_unless_offline_and_either_can_be_overruled),
        cmocka_unit_test(a_mix_within_full_scale_keeps_its_bits_before_a_blast_and_soon_after),
        cmocka_unit_test(a_loud_tone_is_turned_down_and_not_distorted),
        cmocka_unit_test(all_channels_go_down_together_and_come_back_smoothly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
