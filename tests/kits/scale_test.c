// A voice's scale: the game, dials and kits each have factors of their own, which multiply.
#include "support/stage.h"

static const char first_kit, second_kit;

static bell_voice play_on_key(stage *scene, bell_clip clip) {
    bell_play_options options = bell_play_defaults();
    options.key = "fan";
    options.loop = true;
    return stage_play(scene, clip, &options);
}

static void declare(stage *scene, const char *name, bell_drive_kind kind, float output) {
    const bell_drive drive = {"fan", NULL, &(bell_curve_point){0, output}, 1, .kind = kind};
    assert_ok(bell_dial_declare(scene->engine, name,
                                &(bell_dial_options){.size = sizeof(bell_dial_options), 1, &drive, 0, 0}));
}

static void a_dial_on_the_rate_leaves_the_games_gain(void **state) {
    stage *scene = *state;
    const bell_voice voice = play_on_key(scene, stage_sine(scene, 200, 1, RATE));
    assert_ok(bell_voice_set_scale(scene->engine, voice, 0.1f, 2));
    declare(scene, "rpm", BELL_DRIVE_KEY_RATE, 1.5f);
    uint32_t start = stage_run(scene, 30 * TICK) + 5 * TICK;
    assert_near(stage_frequency(scene, LEFT, start, scene->frame_count), 600, 0.01);
    assert_near(stage_tone(scene, LEFT, start, scene->frame_count, 600), 0.1, 1e-4);
    assert_ok(bell_dial_remove(scene->engine, "rpm"));
    start = stage_run(scene, 30 * TICK) + 5 * TICK;
    assert_near(stage_tone(scene, LEFT, start, scene->frame_count, 400), 0.1, 1e-4);
}

static const float gains[] = {0.3f, 0.7f, 1.9f, 0.11f};

// Owner 0 is the game, 1 a dial, and the others are kits.
static void set_owner(stage *scene, bell_voice voice, int owner, bool is_on) {
    const float gain = is_on ? gains[owner] : 1;
    if (owner == 0)
        assert_ok(bell_voice_set_scale(scene->engine, voice, gain, 1));
    else if (owner > 1)
        assert_ok(bell_kit_scale_voice(scene->engine, voice, owner == 2 ? &first_kit : &second_kit, gain, 1));
    else if (is_on)
        declare(scene, "x", BELL_DRIVE_KEY_GAIN, gain);
    else
        assert_ok(bell_dial_remove(scene->engine, "x"));
}

static void owners_come_and_go_in_any_order_and_leave_the_rest_exact(void **state) {
    stage *scene = *state;
    const bell_voice voice = play_on_key(scene, stage_constant(scene, 1, 100));
    bool is_on[4] = {false};
    for (uint32_t step = 0, seed = 1; step < 80; step++) {
        seed = seed * 1664525 + 1013904223;
        const int owner = (int)(seed >> 30);
        set_owner(scene, voice, owner, is_on[owner] = !is_on[owner]);
        double product = 1;
        for (int i = 0; i < 4; i++)
            product *= is_on[i] ? gains[i] : 1;
        assert_near(stage_settled(scene, LEFT), (float)product, 0);
    }
}

static void the_products_are_held_to_their_ranges(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_stairs(scene, 4 * RATE));
    assert_ok(bell_kit_scale_voice(scene->engine, voice, &first_kit, BELL_MAX_GAIN, 64));
    assert_ok(bell_kit_scale_voice(scene->engine, voice, &second_kit, BELL_MAX_GAIN, 64));
    stage_run(scene, TICK);
    stage_update(scene);
    assert_near(stage_voice(scene, voice).position_seconds * RATE, 64 * TICK, 1e-3);
    assert_near(stage_at(scene, 500, LEFT) / STAIR(64 * 500), BELL_MAX_GAIN, BELL_MAX_GAIN * 1e-3);
}

static void a_refused_factor_changes_nothing_and_a_known_owner_allocates_nothing(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    assert_ok(bell_kit_scale_voice(scene->engine, voice, &first_kit, 0.5f, 1));
    assert_result(bell_kit_scale_voice(scene->engine, voice, &first_kit, NAN, 1), BELL_ERROR_ARGUMENT);
    assert_result(bell_kit_scale_voice(scene->engine, voice, &second_kit, 0.1f, 0), BELL_ERROR_ARGUMENT);
    assert_result(bell_kit_scale_voice(scene->engine, (bell_voice){0}, &first_kit, 1, 1), BELL_ERROR_STALE);
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
    const size_t allocation_count = scene->memory.allocation_count;
    for (int i = 0; i < 100; i++)
        assert_ok(bell_kit_scale_voice(scene->engine, voice, &first_kit, (float)(i % 2), 1));
    assert_int_equal(scene->memory.allocation_count, allocation_count);
}

static void music_and_entities_leave_the_factors_on_their_voices(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    bell_clip_options named = bell_clip_defaults();
    named.name = "hum";
    bell_entity_options entity = bell_entity_defaults();
    assert_ok(bell_clip_load_pcm(engine, (float[]){1, 1, 1, 1}, 4, 1, RATE, &named, &entity.clip));
    bell_music_options music = bell_music_defaults();
    music.crossfade_seconds = 0;
    assert_ok(bell_music_play(engine, "fan", "hum", &music));
    declare(scene, "x", BELL_DRIVE_KEY_GAIN, 0.5f);
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
    assert_ok(bell_voice_set_scale(engine, bell_kit_find_voice(engine, "fan"), 0.25f, 1));
    music.gain = 0.75f;
    assert_ok(bell_music_play(engine, "fan", "hum", &music));
    assert_near(stage_settled(scene, LEFT), 0.5 * 0.25 * 0.75, 0);
    assert_ok(bell_music_stop(engine, "fan", 0));

    bell_play_options play = bell_play_defaults();
    play.loop = entity.playing = true;
    entity.spatial = false;
    entity.play = &play;
    assert_ok(bell_entity_attach(engine, 7, &entity));
    assert_ok(bell_kit_scale_voice(engine, bell_kit_find_voice(engine, "entity:7"), &first_kit, 0.25f, 1));
    assert_near(stage_settled(scene, LEFT), 0.25, 0);
    play.gain = 0.75f;
    assert_ok(bell_entity_attach(engine, 7, &entity));
    assert_near(stage_settled(scene, LEFT), 0.25 * 0.75, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_dial_on_the_rate_leaves_the_games_gain),
        stage_test(owners_come_and_go_in_any_order_and_leave_the_rest_exact),
        stage_test(the_products_are_held_to_their_ranges),
        stage_test(a_refused_factor_changes_nothing_and_a_known_owner_allocates_nothing),
        stage_test(music_and_entities_leave_the_factors_on_their_voices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
