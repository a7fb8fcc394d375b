// The default budgets: what they hold, what they cost, and that `bellcote check` and scenes apply them.
// Needs: JSON
#include "support/program.h"
#include "support/scene_rig.h"

#define LONG_DELAY "{'type': 'delay', 'max_time': 180}"

static void many_lines_of_dialogue_load_and_play_and_a_small_game_does_not_pay(void **state) {
    stage *scene = *state;
    bell_engine_options least = stage_defaults();
    least.max_clips = least.max_waiting_voices = 1;
    stage *small = stage_open_with(least);
    assert_int_equal(stage_status(scene).memory_bytes, stage_status(small).memory_bytes);
    stage_close(small);

    const bell_voice bed = stage_loop(scene, stage_constant(scene, 0.25f, 64));
    for (int line = 1; line <= 20000; line++) {
        const bell_clip clip = stage_constant(scene, (float)line / 65536, 16);
        if (line % 1000)
            continue;
        const bell_voice voice = stage_loop(scene, clip);
        assert_near(stage_settled(scene, LEFT), 0.25 + line / 65536.0, 1e-6);
        assert_ok(bell_voice_stop(scene->engine, voice, 0));
    }
    assert_true(bell_voice_is_alive(scene->engine, bed));
}

static void check_refuses_what_a_default_engine_refuses(void **state) {
    const test_path bank = write_json(*state, "bank.json",
                                      "{'version': 1, 'buses': {'sfx': {'effects': [" LONG_DELAY
                                      "," LONG_DELAY "," LONG_DELAY "," LONG_DELAY "]}}}");
    const program_result result = run_bellcote("check", bank.text);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "max_effect_bytes is 268435456");
    assert_int_equal(run_bellcote("check", bank.text, "--effect-budget-mib", "300").exit_code, 0);
}

static void check_takes_the_games_own_budgets(void **state) {
    write_clips(*state);
    write_level(*state, "long.wav", 0.5f, 6 * RATE);
    const test_path four = write_json(*state, "four.json", "{'version': 1, " RIG_CLIPS "}"),
                    large = write_json(*state, "large.json",
                                       "{'version': 1, 'clips': {'a': {'file': 'long.wav'}}}");
    assert_int_equal(run_bellcote("check", four.text, "--max-clips", "4").exit_code, 0);
    assert_contains(run_bellcote("check", four.text, "--max-clips", "3").errors, "max_clips is 3");
    assert_contains(run_bellcote("check", large.text, "--clip-budget-mib", "1").errors,
                    "max_clip_bytes is 1048576");
    assert_int_equal(run_bellcote("check", four.text, "--max-clips", "many").exit_code, 2);
}

static void check_takes_the_games_own_channels_and_rate(void **state) {
    const test_path bank =
        write_json(*state, "bank.json", "{'version': 1, 'buses': {'sfx': {'effects': [" LONG_DELAY "]}}}");
    assert_int_equal(run_bellcote("check", bank.text, "--channels", "6").exit_code, 0);
    assert_contains(run_bellcote("check", bank.text, "--channels", "8").errors, "max_effect_bytes");
    assert_contains(run_bellcote("check", bank.text, "--rate", "192000").errors, "max_effect_bytes");
    assert_int_equal(run_bellcote("check", bank.text, "--channels", "3").exit_code, 2);
}

static void a_scene_states_its_budget_for_effects(void **state) {
    const test_path scene = write_json(
        *state, "scene.json",
        "{'version': 1, 'seconds': 1, 'effect_budget_mib': 1, 'buses': {'sfx': {'effects': [" LONG_DELAY
        "]}}}");
    assert_contains(run_bellcote("check", scene.text).errors, "max_effect_bytes is 1048576");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(many_lines_of_dialogue_load_and_play_and_a_small_game_does_not_pay),
        temp_folder_test(check_refuses_what_a_default_engine_refuses),
        temp_folder_test(check_takes_the_games_own_budgets),
        temp_folder_test(check_takes_the_games_own_channels_and_rate),
        temp_folder_test(a_scene_states_its_budget_for_effects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
