// Random trees keep their time, whatever the game's pace, and whether they are real, virtual or paused.
#include "support/random_tree.h"
#include "support/tree_rig.h"

enum {
    TREE_COUNT = 60,
    LENGTH = 128 * 1500,
    RELEASE_FRAME = 128 * 900 + 37
};

// Pieces of smooth sound, so that a fraction of a frame makes little difference and a whole one is seen.
static bell_clip make_clip(stage *scene, uint32_t index) {
    const uint32_t count = 4000 + 1777 * index;
    float *samples = malloc(count * sizeof *samples);
    for (uint32_t i = 0; i < count; i++)
        samples[i] = (float)(0.2 * sin(i * (0.05 + 0.01 * index)) * sin(PI * i / count));
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(scene->engine, samples, count, 1, index % 2 ? 44100 : RATE, NULL, &clip));
    free(samples);
    return clip;
}

static stage *start(uint64_t seed, bool has_effects, bell_voice *voice) {
    stage *scene = stage_open();
    const bell_clip clips[] = {make_clip(scene, 0), make_clip(scene, 1), make_clip(scene, 2)};
    random_tree *tree = calloc(1, sizeof *tree);
    *tree = (random_tree){.random = &(random_source){seed}, clips, 3, "d", NULL, "ui", has_effects};
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = random_tree_grow(tree);
    bell_dial_options dial = bell_dial_defaults();
    dial.value = 0.4f;
    assert_ok(bell_dial_declare(scene->engine, "d", &dial));
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    if (bell_cue_declare(scene->engine, "x", &cue) != BELL_OK)
        fail_msg("%s", bell_last_error(scene->engine)->message);
    free(tree);
    *voice = cue_play(scene, "x", NULL);
    return scene;
}

static uint64_t first_seed(void) {
    const char *text = getenv("BELL_SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

static void expect_same(const stage *a, const stage *b, uint32_t first, double tolerance, uint64_t seed) {
    const double difference = stages_difference(a, b, first);
    if (!(difference <= tolerance))
        fail_msg("with BELL_SEED=%llu they differ by %g", (unsigned long long)seed, difference);
}

static stage *play_steadily(uint64_t seed, bool has_effects) {
    bell_voice voice;
    stage *scene = start(seed, has_effects, &voice);
    assert_ok(bell_voice_release_at(scene->engine, voice, RELEASE_FRAME));
    stage_run(scene, LENGTH);
    return scene;
}

static void a_stall_of_a_second_changes_nothing(void **state) {
    (void)state;
    uint32_t audible_count = 0;
    for (uint64_t seed = first_seed(); seed < first_seed() + TREE_COUNT; seed++) {
        stage *steady = play_steadily(seed, true);
        bell_voice voice;
        stage *stalling = start(seed, true, &voice);
        assert_ok(bell_voice_release_at(stalling->engine, voice, RELEASE_FRAME));
        for (random_source random = {seed}; stalling->frame_count < LENGTH;) {
            stage_run(stalling, 128 * bell_random_below(&random, 100));
            stage_render(stalling, RATE);
        }
        expect_same(steady, stalling, 0, 1e-4, seed);
        audible_count += stage_peak(steady, LEFT, RATE, LENGTH) > 0.01;
        stage_close(steady);
        stage_close(stalling);
    }
    assert_at_least(audible_count, TREE_COUNT / 3.0);
}

static void a_virtual_tree_comes_back_in_the_right_place(void **state) {
    (void)state;
    for (uint64_t seed = first_seed(); seed < first_seed() + TREE_COUNT; seed++) {
        stage *steady = play_steadily(seed, false);
        bell_voice voice;
        stage *scene = start(seed, false, &voice);
        assert_ok(bell_voice_release_at(scene->engine, voice, RELEASE_FRAME));
        random_source random = {seed};
        stage_run(scene, 128 * bell_random_below(&random, 2) * 40);
        assert_ok(bell_set_voice_budget(scene->engine, 0));
        stage_run(scene, 128 * (20 + bell_random_below(&random, 1000)));
        assert_true(stage_at(scene, scene->frame_count - 1, LEFT) == 0);
        assert_ok(bell_set_voice_budget(scene->engine, 1));
        const uint32_t back = stage_run(scene, LENGTH - scene->frame_count);
        expect_same(steady, scene, back + SMOOTH_FRAMES + 128, 2e-3, seed);
        assert_int_equal(scene->ended_count, steady->ended_count);
        stage_close(steady);
        stage_close(scene);
    }
}

static void a_tree_under_a_paused_bus_goes_on_as_if_nothing_had_happened(void **state) {
    (void)state;
    enum {
        PAUSE = 128 * 700
    };
    for (uint64_t seed = first_seed(); seed < first_seed() + TREE_COUNT; seed++) {
        stage *steady = play_steadily(seed, true);
        bell_voice voice;
        stage *scene = start(seed, true, &voice);
        assert_ok(bell_voice_release_at(scene->engine, voice, RELEASE_FRAME));
        const uint32_t at = 128 * (1 + bell_random_below(&(random_source){seed}, 1000));
        stage_run(scene, at);
        assert_ok(bell_bus_set_paused(scene->engine, bell_master_bus, true, BELL_SMOOTH));
        stage_run(scene, PAUSE);
        assert_ok(bell_bus_set_paused(scene->engine, bell_master_bus, false, BELL_SMOOTH));
        stage_run(scene, LENGTH - at);
        stage shifted = *scene;
        shifted.samples += 2 * PAUSE;
        shifted.frame_count -= PAUSE;
        expect_same(steady, &shifted, at + 3 * SMOOTH_FRAMES, 1e-4, seed);
        stage_close(steady);
        stage_close(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_of_a_second_changes_nothing),
        cmocka_unit_test(a_virtual_tree_comes_back_in_the_right_place),
        cmocka_unit_test(a_tree_under_a_paused_bus_goes_on_as_if_nothing_had_happened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
