// Events at a clip's markers, checked against the frames at which the samples sounded.
#include "base/random.h"
#include "support/mocks/mock_files.h"

typedef struct heard {
    uint32_t count, ended_after;
    char labels[512];
    uint64_t frames[512], latest_frames;
    bell_voice voice;
} heard;

static void on_marker(bell_engine *engine, const bell_event *event, void *user) {
    heard *log = user;
    if (event->kind == BELL_EVENT_VOICE_ENDED) {
        log->ended_after = log->count;
        return;
    }
    assert_true(log->count + 1 < sizeof log->labels && event->frame <= bell_get_frame(engine));
    if (bell_get_frame(engine) - event->frame > log->latest_frames)
        log->latest_frames = bell_get_frame(engine) - event->frame;
    log->labels[log->count] = event->text[0];
    log->frames[log->count++] = event->frame;
    log->voice = event->voice;
}

// Markers a, b, c and z lie at frames 0, 1000, 3000 and 4800, which is the end.
static bell_clip mark(stage *scene, bell_clip clip, heard *log) {
    const bell_timed_marker markers[] = {{.seconds = 3000.0 / RATE, .label = "c"},
                                         {.seconds = 0, .label = "a"},
                                         {.seconds = 9, .label = "z"},
                                         {.seconds = 1000.0 / RATE, .label = "b"}};
    assert_ok(bell_clip_set_markers(scene->engine, clip, markers, 4));
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_MARKER, on_marker, log));
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_VOICE_ENDED, on_marker, log));
    return clip;
}

static double stair_of(char label) {
    return STAIR(label == 'a' ? 0 : label == 'b' ? 1000 : 3000);
}

// Each event's frame has the sample of its marker.
static void assert_sounded(const stage *scene, const heard *log) {
    for (uint32_t i = 0; i < log->count; i++) {
        const char label = log->labels[i];
        if (label != 'z')
            assert_near(stage_at(scene, (uint32_t)log->frames[i], LEFT), stair_of(label), 0);
    }
}

static void every_kind_of_voice_fires_on_its_frames(void **state) {
    (void)state;
    for (int kind = 0; kind < 8; kind++) {
        const bool is_streamed = kind & 1, is_virtual = kind & 2, stalls = kind & 4;
        mock_stage *mock = mock_open(stage_defaults());
        stage *scene = mock->scene;
        heard log = {0};
        mock_add(mock, "a", 4800, 0);
        const bell_clip clip = mark(scene, mock_load(mock, "a", CLIP_OPTIONS(.stream = is_streamed)), &log);
        assert_ok(bell_set_voice_budget(scene->engine, !is_virtual));
        bell_play_options options = bell_play_defaults();
        options.start_frame = 333;
        const bell_voice voice = stage_play(scene, clip, &options);
        stage_update(scene);
        stage_render(scene, stalls ? RATE : 0);
        stage_run(scene, 9600);
        assert_string_equal(log.labels, "abcz");
        assert_memory_equal(log.frames, ((uint64_t[]){333, 1333, 3333, 5133}), 4 * sizeof(uint64_t));
        assert_true(log.voice.id == voice.id && log.ended_after == 4 &&
                    (stalls || log.latest_frames <= TICK));
        if (!is_virtual)
            assert_sounded(scene, &log);
        mock_close(mock);
    }
}

static void each_lap_fires_through_a_stall(void **state) {
    (void)state;
    for (uint32_t budget = 0; budget < 2; budget++) {
        stage *scene = stage_open();
        heard log = {0};
        assert_ok(bell_set_voice_budget(scene->engine, budget));
        stage_loop(scene, mark(scene, stage_stairs(scene, 4800), &log));
        stage_run(scene, TICK);
        stage_render(scene, 10 * 4800 + 384);
        stage_update(scene);
        assert_int_equal(log.count, 42);
        for (uint32_t i = 0; i < log.count; i++) {
            assert_int_equal(log.labels[i], "abcz"[i % 4]);
            assert_int_equal(log.frames[i], i / 4 * 4800 + ((uint32_t[]){0, 1000, 3000, 4800})[i % 4]);
        }
        stage_close(scene);
    }
}

static void a_loop_that_turns_fires_both_ways(void **state) {
    stage *scene = *state;
    heard log = {0};
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.loop_mode = BELL_LOOP_PINGPONG;
    options.loop_start_seconds = 500.0 / RATE;
    options.loop_end_seconds = 4000.0 / RATE;
    stage_play(scene, mark(scene, stage_stairs(scene, 4800), &log), &options);
    stage_run(scene, 6 * TICK);
    stage_render(scene, 11520);
    stage_update(scene);
    assert_string_equal(log.labels, "abccbbccbb");
    assert_sounded(scene, &log);
}

static void a_seek_fires_what_sounded_and_nothing_between(void **state) {
    (void)state;
    for (uint32_t budget = 0; budget < 2; budget++) {
        stage *scene = stage_open();
        heard log = {0};
        assert_ok(bell_set_voice_budget(scene->engine, budget));
        const bell_voice voice = stage_play(scene, mark(scene, stage_stairs(scene, 4800), &log), NULL);
        // The second frame passes b, which the game has not heard of when it seeks.
        stage_game_frame(scene);
        stage_game_frame(scene);
        assert_ok(bell_voice_seek(scene->engine, voice, 3200.0 / RATE, 0));
        stage_game_frame(scene);
        assert_ok(bell_voice_seek(scene->engine, voice, 1000.0 / RATE, 0));
        stage_run(scene, 9600);
        assert_string_equal(log.labels, "abbcz");
        assert_int_equal(log.frames[2], 3 * TICK);
        if (budget)
            assert_sounded(scene, &log);
        stage_close(scene);
    }
}

// The first frame at which the staircase has reached a frame of the clip.
static uint32_t frame_reaching(const stage *scene, uint32_t clip_frame) {
    uint32_t frame = 0;
    while (frame < scene->frame_count && stage_at(scene, frame, LEFT) < STAIR(clip_frame))
        frame++;
    return frame;
}

static void rates_and_pauses_move_the_frames(void **state) {
    (void)state;
    for (int by_bus = 0; by_bus < 2; by_bus++) {
        stage *scene = stage_open();
        bell_engine *engine = scene->engine;
        heard log = {0};
        const bell_voice voice = stage_play(scene, mark(scene, stage_stairs(scene, 4800), &log), NULL);
        stage_game_frame(scene);
        stage_game_frame(scene);
        assert_ok(by_bus ? bell_bus_set_rate(engine, bell_sfx_bus, 0.5f, 0)
                         : bell_voice_set_rate(engine, voice, 0.5f, 0.05f));
        stage_run(scene, TICK);
        for (int paused = 1; paused >= 0; paused--) {
            assert_ok(by_bus ? bell_bus_set_paused(engine, bell_sfx_bus, paused, BELL_SMOOTH)
                             : bell_voice_set_paused(engine, voice, paused, BELL_SMOOTH));
            stage_run(scene, 20 * TICK);
            assert_string_equal(log.labels, paused ? "ab" : "abcz");
        }
        assert_near(log.frames[1], frame_reaching(scene, 1000), 2);
        assert_near(log.frames[2], frame_reaching(scene, 3000), 2);
        stage_close(scene);
    }
}

static void doppler_counts_in_the_laps_of_a_stall(void **state) {
    stage *scene = *state;
    heard log = {0};
    const bell_listener listener = bell_listener_defaults();
    bell_profile profile = bell_profile_defaults();
    profile.doppler_factor = 1;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.profile = &profile;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position.z = -2;
    options.source.velocity.z = profile.speed_of_sound / 2;
    assert_ok(bell_set_listener(scene->engine, &listener));
    stage_play(scene, mark(scene, stage_stairs(scene, 4800), &log), &options);
    stage_update(scene);
    stage_render(scene, 24064);
    stage_update(scene);
    assert_int_equal(log.count, 41);
    assert_near(log.frames[37], (9 * 4800 + 1000) / 2.0, 1);
}

static void a_stop_ends_them_and_going_virtual_does_not(void **state) {
    stage *scene = *state;
    heard log = {0};
    const bell_voice voice = stage_loop(scene, mark(scene, stage_stairs(scene, 4800), &log));
    assert_ok(bell_voice_stop_at(scene->engine, voice, 4 * 4800 + 2000, 0));
    for (uint32_t turn = 0; turn < 9; turn++) {
        assert_ok(bell_set_voice_budget(scene->engine, turn % 2));
        stage_run(scene, 2 * TICK);
    }
    stage_render(scene, RATE);
    stage_update(scene);
    assert_string_equal(log.labels, "abczabczabczabczab");
    assert_int_equal(log.frames[17], 4 * 4800 + 1000);
}

static void steer_at_random(stage *scene, bell_voice voice, random_source *random) {
    const uint32_t choice = bell_random_below(random, 8), frame = bell_random_below(random, 4800);
    if (choice == 0)
        assert_ok(bell_voice_seek(scene->engine, voice, (double)frame / RATE, 0));
    if (choice == 1)
        assert_ok(bell_voice_set_paused(scene->engine, voice, frame % 3 == 0, 0));
    if (choice == 2)
        assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, frame % 3 == 0, 0));
    if (choice == 3)
        stage_render(scene, frame * 3);
    else if (choice < 6)
        stage_update(scene);
    else
        stage_render(scene, frame / 8);
}

static bool has_just_resumed(const stage *scene, uint32_t frame) {
    for (uint32_t back = 0; back <= SMOOTH_FRAMES && back <= frame; back++)
        if (stage_at(scene, frame - back, LEFT) == 0)
            return true;
    return false;
}

static void the_events_are_the_markers_that_sounded_whatever_the_game_does(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        stage *scene = stage_open();
        heard log = {0};
        random_source random = {seed};
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        options.loop_mode = (bell_loop_mode)(seed % 3);
        options.loop_start_seconds = (double)(seed % 2) * 900 / RATE;
        options.loop_end_seconds = 3100.0 / RATE;
        const bell_voice voice = stage_play(scene, mark(scene, stage_stairs(scene, 4800), &log), &options);
        for (int step = 0; step < 100; step++)
            steer_at_random(scene, voice, &random);
        stage_render(scene, BELL_BLOCK_FRAMES - scene->frame_count % BELL_BLOCK_FRAMES);
        stage_update(scene);
        uint32_t count = 0;
        for (uint32_t frame = 0; frame < scene->frame_count; frame++) {
            const double sample = stage_at(scene, frame, LEFT);
            if (count < log.count && log.frames[count] == frame) {
                // A voice that comes back from a pause may still be fading in.
                assert_between(sample, 0, stair_of(log.labels[count]));
                assert_true(sample == stair_of(log.labels[count++]) || has_just_resumed(scene, frame));
            } else if (sample == STAIR(0) || sample == STAIR(1000) || sample == STAIR(3000)) {
                assert_true(has_just_resumed(scene, frame));
            }
        }
        assert_true(count && count == log.count);
        stage_close(scene);
    }
}

static void a_late_subscriber_hears_only_what_follows(void **state) {
    stage *scene = *state;
    heard log = {0};
    const bell_clip clip = stage_stairs(scene, 4800);
    stage_play(scene, clip, NULL);
    stage_run(scene, 2 * TICK);
    mark(scene, clip, &log);
    stage_run(scene, 9600);
    assert_string_equal(log.labels, "cz");
}

static void drop_everything(bell_engine *engine, const bell_event *event, void *user) {
    (void)user;
    assert_ok(bell_clip_set_markers(engine, event->clip, NULL, 0));
    assert_ok(bell_clip_release(engine, event->clip));
    assert_ok(bell_voice_stop(engine, event->voice, 0));
}

static void a_handler_may_take_the_markers_away(void **state) {
    stage *scene = *state;
    heard log = {0};
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_MARKER, drop_everything, NULL));
    stage_loop(scene, mark(scene, stage_stairs(scene, 4800), &log));
    stage_update(scene);
    stage_render(scene, RATE);
    stage_run(scene, TICK);
    assert_string_equal(log.labels, "a");
}

static void added_markers_are_listed_and_bad_ones_refused(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_stairs(scene, 4800);
    char label[201] = "";
    for (size_t i = 0; i < 100; i++)
        memcpy(label + 2 * i, "\xC3\xA9", 3);
    assert_ok(
        bell_clip_set_markers(scene->engine, clip, &(bell_timed_marker){.seconds = 0.05, .label = label}, 1));
    const bell_timed_marker bad[] = {
        {.seconds = -1, .label = "a"}, {.seconds = NAN, .label = "a"}, {.seconds = 0, .label = NULL}};
    for (size_t i = 0; i < 3; i++)
        assert_result(bell_clip_set_markers(scene->engine, clip, &bad[i], 1), BELL_ERROR_ARGUMENT);
    assert_result(bell_clip_set_markers(scene->engine, clip, bad, BELL_MAX_MARKERS + 1), BELL_ERROR_LIMIT);
    const bell_clip_info info = stage_clip(scene, clip);
    assert_true(info.marker_count == 1 && info.markers[0].frame == 2400);
    assert_int_equal(strlen(info.markers[0].label), 118);
}

static void stop_the_tree(bell_engine *engine, const bell_event *event, void *tree) {
    (void)event;
    if (bell_voice_is_alive(engine, *(bell_voice *)tree))
        assert_ok(bell_voice_stop(engine, *(bell_voice *)tree, 0));
}

// Voices are freed in the order of their records. Here the tree's comes after that of the voice whose end
// stops it, and its part's before, so the part outlasts it by an update.
static void a_handler_may_stop_a_tree_whose_clip_has_markers(void **state) {
    stage *scene = *state;
    heard log = {0};
    const bell_clip plain = stage_constant(scene, 0.5f, 4800);
    bell_node_options leaf = bell_node_defaults(BELL_NODE_CLIP), root = bell_node_defaults(BELL_NODE_LAYERS);
    leaf.clip = mark(scene, stage_constant(scene, 0.5f, 4800), &log);
    root.nodes = &leaf;
    root.node_count = 1;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &root;
    assert_ok(bell_cue_declare(scene->engine, "tree", &cue));
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    bell_voice voices[3], tree;
    for (int i = 0; i < 3; i++)
        voices[i] = stage_loop(scene, plain);
    assert_ok(bell_voice_stop(scene->engine, voices[0], 0));
    assert_ok(bell_voice_stop(scene->engine, voices[2], 0));
    stage_run(scene, TICK);
    assert_ok(bell_cue_play(scene->engine, "tree", NULL, &tree));
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_VOICE_ENDED, stop_the_tree, &tree));
    stage_run(scene, TICK);
    assert_ok(bell_voice_stop(scene->engine, voices[1], 0));
    stage_run(scene, 10 * TICK);
    assert_false(bell_voice_is_alive(scene->engine, tree));
    assert_string_equal(log.labels, "ab");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_voice_fires_on_its_frames),
        cmocka_unit_test(each_lap_fires_through_a_stall),
        stage_test(a_loop_that_turns_fires_both_ways),
        cmocka_unit_test(a_seek_fires_what_sounded_and_nothing_between),
        cmocka_unit_test(rates_and_pauses_move_the_frames),
        stage_test(doppler_counts_in_the_laps_of_a_stall),
        stage_test(a_stop_ends_them_and_going_virtual_does_not),
        cmocka_unit_test(the_events_are_the_markers_that_sounded_whatever_the_game_does),
        stage_test(a_late_subscriber_hears_only_what_follows),
        stage_test(a_handler_may_take_the_markers_away),
        stage_test(a_handler_may_stop_a_tree_whose_clip_has_markers),
        stage_test(added_markers_are_listed_and_bad_ones_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
