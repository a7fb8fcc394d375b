// What an effect costs while it lives, and how it ends: the budget, the tail, and the release of a custom
// one.
#include "chain_rig.h"

static bell_effect_options endless_echoes(void) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
    options.time_seconds = 0.01f;
    options.feedback = 0.999f;
    options.wet = 1;
    options.dry = 0;
    return options;
}

static bell_status status_of(bell_engine *engine) {
    bell_status status = {.size = sizeof status};
    assert_ok(bell_get_status(engine, &status));
    return status;
}

typedef enum removal {
    BY_HANDLE,
    BY_NEW_CHAIN,
    BY_NEW_TYPE,
    BY_NEW_GRAPH,
    FROM_A_VOICE,
    REMOVAL_COUNT
} removal;

// Fills the line with a steady level, which then falls by a thousandth every 10 ms. Then it takes the delay
// away.
static void ring_and_remove(stage *on, removal way) {
    const bell_effect_options delay = endless_echoes(), wire = gain_of(1);
    bell_bus_options sfx = bell_bus_defaults();
    sfx.name = "sfx";
    sfx.effects = &delay;
    sfx.effect_count = 1;
    static float steady[480];
    for (int i = 0; i < 480; i++)
        steady[i] = 0.5f;
    bell_clip clip;
    bell_voice voice;
    bell_effect effect;
    assert_ok(bell_clip_load_pcm(on->engine, steady, 480, 1, SECOND, NULL, &clip));
    assert_ok(bell_play(on->engine, clip, NULL, &voice));
    if (way == FROM_A_VOICE)
        assert_ok(bell_voice_add_effect(on->engine, voice, &delay, &effect));
    else if (way == BY_NEW_GRAPH)
        assert_ok(bell_buses_replace(on->engine, &sfx, 1));
    else
        effect = add(on, delay);
    run(on, 1);
    if (way == BY_NEW_CHAIN)
        assert_ok(bell_bus_set_effects(on->engine, bell_sfx_bus, NULL, 0, BELL_SMOOTH));
    else if (way == BY_NEW_TYPE)
        assert_ok(bell_effect_set_options(on->engine, effect, &wire, BELL_SMOOTH));
    else if (way == BY_NEW_GRAPH)
        assert_ok(bell_buses_replace(on->engine, NULL, 0));
    else
        assert_ok(bell_effect_remove(on->engine, effect, BELL_SMOOTH));
}

static void a_removed_tail_fades_away_in_the_stated_time(void **state) {
    stage *on = *state;
    for (removal way = 0; way < REMOVAL_COUNT; way++) {
        ring_and_remove(on, way);
        for (int span = 1; span <= 42; span++) {
            run(on, 1);
            const double seconds = (double)span * SPAN / SECOND;
            const double echo = 0.5 * pow(0.999, 100 * (seconds + (double)SPAN / SECOND) - 2);
            assert_near(on->left[SPAN - 1], echo * fmax(0, fmin(1, BELL_MAX_TAIL_SECONDS + 0.01 - seconds)),
                        2e-3);
            assert_at_most(on->step, 1e-3);
        }
        assert_near(run(on, 1), 0, 0);
        assert_at_most(status_of(on->engine).effect_bytes, 2000);
        assert_int_equal(status_of(on->engine).playing_count, 0);
    }
}

static void a_fading_tail_that_is_cut_short_makes_no_click(void **state) {
    stage *on = *state;
    ring_and_remove(on, BY_NEW_TYPE);
    assert_at_least(run(on, 32), 0.2);
    bell_effect effect;
    assert_ok(bell_bus_list_effects(on->engine, bell_sfx_bus, &effect, 1, &(size_t){0}));
    const bell_effect_options other = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    assert_ok(bell_effect_set_options(on->engine, effect, &other, BELL_SMOOTH));
    assert_glides_to(on, 0);
}

static void effects_that_pass_their_budget_are_refused_whole(void **state) {
    stage *on = *state;
    bell_effect_options lines[4] = {bell_effect_defaults(BELL_EFFECT_DELAY)};
    lines[0].max_time_seconds = 180;
    lines[1] = lines[2] = lines[3] = lines[0];
    const bell_voice voice = play_level(on, bell_sfx_bus, 0.5f);
    const size_t live_bytes = on->counter.live_bytes;
    assert_result(bell_voice_set_effects(on->engine, voice, lines, 4, 0), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(on->engine)->message, "max_effect_bytes is 268435456");
    assert_int_equal(status_of(on->engine).effect_bytes, 0);
    assert_at_most(on->counter.live_bytes, live_bytes + 100000);

    assert_ok(bell_voice_set_effects(on->engine, voice, lines, 3, 0));
    assert_near(status_of(on->engine).effect_bytes, 3 * 180.0 * SECOND * 2 * sizeof(float), 10000);
    assert_result(bell_bus_add_effect(on->engine, bell_ui_bus, lines, NULL), BELL_ERROR_LIMIT);
    assert_ok(bell_voice_stop(on->engine, voice, 0));
    run(on, 2);
    assert_ok(bell_bus_add_effect(on->engine, bell_ui_bus, lines, NULL));
}

typedef struct tenant {
    int block_count, release_count;
} tenant;

static bool ring_for_ever(const bell_custom_block *block) {
    tenant *self = block->user;
    assert_int_equal(self->release_count, 0);
    self->block_count++;
    return true;
}

static void note_release(void *user) {
    ((tenant *)user)->release_count++;
}

static bell_effect_options effect_of(tenant *user) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = ring_for_ever;
    options.release = note_release;
    options.user = user;
    return options;
}

static void every_type_counts_against_the_budget(void **state) {
    (void)state;
    bell_engine_options setup = bell_engine_defaults();
    setup.output = BELL_OUTPUT_OFFLINE;
    setup.max_effect_bytes = 100;
    bell_engine *engine;
    tenant user = {0};
    bell_effect_options options = effect_of(&user);
    assert_ok(bell_open(&setup, &engine, NULL));
    assert_ok(bell_clip_load_pcm(engine, &(float){1}, 1, 1, SECOND, NULL, &options.response));
    options.curve = (float[]){-1, 1};
    options.numerator = options.denominator = (double[]){1};
    options.curve_count = 2;
    options.numerator_count = options.denominator_count = 1;
    for (options.type = 0; bell_effect_type_name(options.type); options.type++) {
        assert_result(bell_bus_add_effect(engine, bell_sfx_bus, &options, NULL), BELL_ERROR_LIMIT);
        assert_contains(bell_last_error(engine)->message, "max_effect_bytes");
    }
    bell_close(engine);
    assert_int_equal(user.release_count, 0);
}

static void a_custom_effect_is_released_once_however_it_goes(void **state) {
    stage *on = *state;
    enum {
        REMOVED,
        RETYPED,
        SUPPLANTED,
        ON_A_VOICE,
        ON_A_BUS,
        LEFT_OUT,
        LISTED,
        REBUILT,
        SUPPLANTER,
        UNSENT,
        COUNT
    };
    tenant users[COUNT] = {{0}};
    bell_effect_options options[COUNT], wire = gain_of(1);
    for (int i = 0; i < COUNT; i++)
        options[i] = effect_of(&users[i]);
    const bell_effect removed = add(on, options[REMOVED]), retyped = add(on, options[RETYPED]),
                      supplanted = add(on, options[SUPPLANTED]), rebuilt = add(on, options[REBUILT]);
    bell_bus cave;
    assert_ok(bell_bus_create(on->engine, "cave", bell_sfx_bus, &cave));
    assert_ok(bell_bus_add_effect(on->engine, cave, &options[ON_A_BUS], NULL));
    assert_ok(bell_bus_set_effects(on->engine, bell_master_bus, &options[LEFT_OUT], 2, 0));
    play_level(on, bell_sfx_bus, 0.25f);
    const bell_voice voice = play_level(on, cave, 0.5f);
    assert_ok(bell_voice_add_effect(on->engine, voice, &options[ON_A_VOICE], NULL));
    run(on, 1);

    options[REBUILT].state_bytes = 64;
    assert_ok(bell_effect_remove(on->engine, removed, BELL_SMOOTH));
    assert_ok(bell_effect_set_options(on->engine, retyped, &wire, BELL_SMOOTH));
    assert_ok(bell_effect_set_options(on->engine, supplanted, &options[SUPPLANTER], BELL_SMOOTH));
    assert_ok(bell_effect_set_options(on->engine, rebuilt, &options[REBUILT], BELL_SMOOTH));
    assert_ok(bell_bus_set_effects(on->engine, bell_master_bus, &options[LISTED], 1, BELL_SMOOTH));
    assert_ok(bell_voice_stop(on->engine, voice, 0));
    run(on, 3);
    assert_ok(bell_bus_remove(on->engine, cave));
    run(on, 42);
    for (int i = 0; i < UNSENT; i++) {
        assert_at_least(users[i].block_count, 1);
        assert_int_equal(users[i].release_count, i < LISTED);
    }

    tenant refused = {0};
    const bell_effect_options half_bad[] = {effect_of(&refused), gain_of(NAN)};
    assert_result(bell_bus_set_effects(on->engine, bell_ui_bus, half_bad, 2, 0), BELL_ERROR_ARGUMENT);
    add(on, options[UNSENT]);
    bell_close(on->engine);
    on->engine = NULL;
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(users[i].release_count, 1);
    assert_int_equal(refused.release_count, 0);
}

// With a callback, render may be any number of updates behind.
static void a_release_waits_until_render_has_let_go(void **state) {
    (void)state;
    bell_engine_options setup = bell_engine_defaults();
    setup.output = BELL_OUTPUT_CALLBACK;
    bell_engine *engine;
    bell_effect effect;
    tenant user = {0};
    const bell_effect_options options = effect_of(&user);
    static float frames[2 * SPAN];
    assert_ok(bell_open(&setup, &engine, NULL));
    assert_ok(bell_bus_add_effect(engine, bell_sfx_bus, &options, &effect));
    assert_ok(bell_update(engine, 0));
    assert_ok(bell_effect_remove(engine, effect, 0));
    for (int i = 0; i < 20; i++)
        assert_ok(bell_update(engine, 1));
    assert_int_equal(user.release_count, 0);
    for (int i = 0; i < 50; i++) {
        assert_ok(bell_render(engine, frames, SPAN));
        assert_ok(bell_update(engine, 0.1));
    }
    assert_int_equal(user.release_count, 1);
    bell_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_removed_tail_fades_away_in_the_stated_time),
        STAGED(a_fading_tail_that_is_cut_short_makes_no_click),
        STAGED(effects_that_pass_their_budget_are_refused_whole),
        cmocka_unit_test(every_type_counts_against_the_budget),
        STAGED(a_custom_effect_is_released_once_however_it_goes),
        cmocka_unit_test(a_release_waits_until_render_has_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
