// Footsteps, told apart by the level of each cue's one take.
#include "support/stage.h"

#define GRASS 0.125
#define STONE 0.25
#define HOOF 0.5

static const bell_step_sound sounds[] = {
    {"stone", "hoof", "hoof_stone"}, {"grass", NULL, "step_grass"}, {"stone", "step", "step_stone"}};

static void declare_cue(stage *scene, const char *name, float level) {
    const bell_clip take = stage_constant(scene, level, TICK);
    bell_cue_options options = bell_cue_defaults();
    options.takes = &take;
    options.take_count = 1;
    assert_ok(bell_cue_declare(scene->engine, name, &options));
}

static const char *surface_at(bell_vec3 position, void *user) {
    ++*(int *)user;
    return position.x < 0 ? "stone" : position.x < 10 ? "grass" : position.x < 20 ? "lava" : NULL;
}

static bell_footsteps_options prepare(stage *scene) {
    declare_cue(scene, "step_grass", GRASS);
    declare_cue(scene, "step_stone", STONE);
    declare_cue(scene, "hoof_stone", HOOF);
    bell_footsteps_options options = bell_footsteps_defaults();
    options.sounds = sounds;
    options.sound_count = 3;
    options.fallback = "grass";
    assert_ok(bell_footsteps_declare(scene->engine, &options));
    return options;
}

static double own_step(stage *scene, float x, const char *variant, const char *surface) {
    bell_step_options step = bell_step_defaults();
    step.local = true;
    step.variant = variant;
    step.surface = surface;
    assert_ok(bell_footsteps_play(scene->engine, (bell_vec3){x, 0, 0}, &step, NULL));
    return stage_at(scene, stage_run(scene, 2 * TICK), LEFT);
}

static void the_ground_and_the_variant_choose_the_cue(void **state) {
    stage *scene = *state;
    prepare(scene);
    assert_near(own_step(scene, -1, NULL, NULL), 0.5 * GRASS, 0);
    int call_count = 0;
    assert_ok(bell_footsteps_set_finder(scene->engine, surface_at, &call_count));
    assert_near(own_step(scene, -1, NULL, NULL), 0.5 * STONE, 0);
    assert_near(own_step(scene, -1, "hoof", NULL), 0.5 * HOOF, 0);
    assert_near(own_step(scene, 1, "hoof", NULL), 0.5 * GRASS, 0);
    assert_near(own_step(scene, 15, NULL, NULL), 0.5 * GRASS, 0);
    assert_near(own_step(scene, 25, NULL, NULL), 0.5 * GRASS, 0);
    assert_near(own_step(scene, 1, NULL, "stone"), 0.5 * STONE, 0);
    assert_int_equal(call_count, 5);
}

static void the_steps_of_others_lie_in_the_world_and_have_a_range(void **state) {
    stage *scene = *state;
    bell_footsteps_options options = prepare(scene);
    options.gain = 0.8f;
    options.range = 30;
    assert_ok(bell_footsteps_declare(scene->engine, &options));
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    bell_step_options step = bell_step_defaults();
    step.gain = 0.5f;
    assert_ok(bell_footsteps_play(scene->engine, (bell_vec3){4, 0, 0}, &step, NULL));
    assert_near(stage_at(scene, stage_run(scene, 2 * TICK), RIGHT), GRASS * 0.8 * 0.5 / 4, 1e-6);
    assert_ok(bell_footsteps_play(scene->engine, (bell_vec3){31, 0, 0}, NULL, NULL));
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_OUT_OF_RANGE);
    assert_near(own_step(scene, 31, NULL, NULL), GRASS * 0.8, 1e-6);
}

static void steps_yield_to_a_busy_mix(void **state) {
    stage *scene = *state;
    prepare(scene);
    bell_cue_options rules = bell_cue_defaults();
    rules.minor_mix_limit = 1;
    assert_ok(bell_set_default_rules(scene->engine, &rules));
    assert_ok(bell_cue_play(scene->engine, "hoof_stone", NULL, NULL));
    assert_near(own_step(scene, 0, NULL, NULL), HOOF, 0);
    assert_int_equal(bell_last_drop(scene->engine), BELL_DROP_BUSY_MIX);
}

static void refuse(stage *scene, bell_footsteps_options bad, bell_result code, const char *words) {
    assert_result(bell_footsteps_declare(scene->engine, &bad), code);
    assert_contains(bell_last_error(scene->engine)->message, words);
    assert_near(own_step(scene, 0, "hoof", "stone"), 0.5 * HOOF, 0);
}

static void mistakes_are_named_and_the_accepted_footsteps_stay(void **state) {
    stage *scene = *state;
    assert_result(bell_footsteps_play(scene->engine, (bell_vec3){0}, NULL, NULL), BELL_ERROR_STATE);
    const bell_footsteps_options good = prepare(scene);
    bell_footsteps_options bad = good;
    bad.fallback = "gras";
    refuse(scene, bad, BELL_ERROR_NOT_FOUND, "the nearest is \"grass\"");
    bad = good;
    bad.gain = NAN;
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "gain");
    bad = good;
    bad.sound_count = 2;
    refuse(scene, bad, BELL_ERROR_ARGUMENT, "surface \"stone\" has no sound for \"step\"");
    bad.sounds = (const bell_step_sound[]){sounds[1], {"grass", "step", "step_stone"}};
    refuse(scene, bad, BELL_ERROR_EXISTS, "two sounds");
    bad.sounds = (const bell_step_sound[]){sounds[1], {"stone", NULL, "step_ston"}};
    refuse(scene, bad, BELL_ERROR_NOT_FOUND, "\"step_stone\"");
    scene->memory.refuse_number = scene->memory.allocation_count + 1;
    refuse(scene, good, BELL_ERROR_MEMORY, "footsteps");
    assert_result(bell_footsteps_play(scene->engine, (bell_vec3){NAN, 0, 0}, NULL, NULL),
                  BELL_ERROR_ARGUMENT);

    bad = good;
    bad.fallback = NULL;
    assert_ok(bell_footsteps_declare(scene->engine, &bad));
    bell_step_options step = bell_step_defaults();
    step.surface = "stoen";
    assert_result(bell_footsteps_play(scene->engine, (bell_vec3){0}, &step, NULL), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(scene->engine)->message, "the nearest is \"stone\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_ground_and_the_variant_choose_the_cue),
        stage_test(the_steps_of_others_lie_in_the_world_and_have_a_range),
        stage_test(steps_yield_to_a_busy_mix),
        stage_test(mistakes_are_named_and_the_accepted_footsteps_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
