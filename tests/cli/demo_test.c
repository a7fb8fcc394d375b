// The demo, and the bank of the example game.
// Needs: JSON
#include "support/scene_rig.h"

#define EXAMPLES TEST_DATA "/../../examples"

static void the_demo_is_half_a_minute_with_no_gap_and_no_clipping(void **state) {
    (void)state;
    stage *scene = render_file(EXAMPLES "/demo.json", 4096, BELL_ISA_BEST);
    assert_int_equal(scene->frame_count, 30 * RATE);
    for (uint32_t channel = LEFT; channel <= RIGHT; channel++) {
        assert_between(stage_peak(scene, channel, 0, scene->frame_count), 0.3, 0.9);
        for (uint32_t second = 0; second < 29; second++)
            assert_at_least(stage_rms(scene, channel, second * RATE, (second + 1) * RATE), 0.02);
    }
    stage_close(scene);
}

// The music, the waterfall, the meadow, a car and the drips in the cave, heard from inside it.
static stage *hear_the_games_bank(bool reloads) {
    stage *scene = stage_open();
    bell_bank bank;
    bell_listener listener = bell_listener_defaults();
    listener.position = (bell_vec3){18, 0, 6};
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_ok(bell_bank_load(scene->engine, EXAMPLES "/game/game.json", NULL, &bank));
    assert_ok(bell_music_play(scene->engine, NULL, "theme", NULL));
    assert_ok(bell_cue_play_at(scene->engine, "car", (bell_vec3){18, 0, 12}, NULL));
    stage_run(scene, 30 * TICK);
    if (reloads)
        assert_ok(bell_bank_reload(scene->engine, bank));
    stage_run(scene, 30 * TICK);
    return scene;
}

static void the_example_games_bank_reloads_unheard(void **state) {
    (void)state;
    stage *left_alone = hear_the_games_bank(false), *reloaded = hear_the_games_bank(true);
    assert_at_least(stage_rms(reloaded, LEFT, 30 * TICK, 60 * TICK), 0.01);
    assert_memory_equal(left_alone->samples, reloaded->samples, 2 * sizeof(float) * reloaded->frame_count);
    stage_close(left_alone);
    stage_close(reloaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_demo_is_half_a_minute_with_no_gap_and_no_clipping),
        cmocka_unit_test(the_example_games_bank_reloads_unheard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
