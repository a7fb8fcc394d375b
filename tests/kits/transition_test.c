// Changes at markers, bridges between tracks, and the transitions that tracks declare.
#include "support/band.h"

enum {
    FILL = 5003,
    EXIT = 2 * BAR + BEAT + BEAT / 2
};

// "song" is the staircase, with markers. "fill" and "next" are later pieces of one staircase.
static void declare(band *group, const bell_transition *transitions, uint32_t count) {
    const bell_timed_marker markers[] = {{.label = "exit", .bar = 3, .beat = 2.5f},
                                         {.label = "verse", .seconds = 12345.0 / RATE},
                                         {.label = "exit", .bar = 6}};
    BAND_TRACK(group, "song", track.source = "stairs", track.beats_per_minute = BPM, track.beats_per_bar = 3,
               track.markers = markers, track.marker_count = 3, track.transitions = transitions,
               track.transition_count = count);
}

static uint32_t begin(band *group) {
    band_add_stairs(group, "fill", 100000, FILL);
    band_add_stairs(group, "next", 100000 + FILL, 4 * BAR);
    declare(group, NULL, 0);
    band_play(group, "song", BELL_SYNC_NOW, 0);
    return band_await_start(group);
}

static bell_music_options cut_at(const char *marker, const char *bridge) {
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = 0;
    options.marker = marker;
    options.bridge = bridge;
    return options;
}

static void run_for(band *group, uint32_t frame_count) {
    band_run_to(group, group->scene->frame_count + frame_count);
}

static void a_change_lands_on_the_next_marker_or_the_next_of_a_name(void **state) {
    (void)state;
    const struct {
        uint32_t asked;
        bell_sync sync;
        const char *marker;
        uint32_t due;
    } cases[] = {
        {TICK, BELL_SYNC_MARKER, NULL, 12345},
        {TICK, BELL_SYNC_NOW, "exit", EXIT},
        {3 * BAR, BELL_SYNC_NOW, "exit", 5 * BAR},
        {6 * BAR, BELL_SYNC_MARKER, "exit", 8 * BAR + EXIT},
        {9 * BAR, BELL_SYNC_MARKER, NULL, 8 * BAR + EXIT},
        {9 * BAR, BELL_SYNC_END, NULL, 16 * BAR},
    };
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        band *group = band_open(i % 2 ? BELL_OUTPUT_CALLBACK : BELL_OUTPUT_OFFLINE, RATE);
        const uint32_t start = begin(group), due = start + cases[i / 2].due;
        band_run_to(group, start + cases[i / 2].asked);
        bell_music_options options = cut_at(cases[i / 2].marker, NULL);
        options.sync = cases[i / 2].sync;
        assert_ok(bell_music_play(group->engine, NULL, "next", &options));
        band_run_to(group, due + BEAT);
        band_expect_stairs(group, start, due, 0, 1);
        band_expect_stairs(group, due, due + BEAT, 100000 + FILL, 1);
        band_close(group);
    }
}

static uint8_t *put_words(uint8_t *at, const char *tag, uint32_t count, const uint32_t *words) {
    memcpy(at, tag, 4);
    memcpy(at + 4, words, 4 * count);
    return at + 4 + 4 * count;
}

// Names a streamed staircase whose file has the marker "hit".
static void add_marked(band *group, const char *name, uint32_t frame_count, uint32_t marker_frame) {
    size_t byte_count;
    uint8_t *bytes = mock_bytes(mock_add(group->mock, name, frame_count, 0), &byte_count);
    uint8_t *file = calloc(byte_count + 100, 1), *at = file + byte_count;
    assert_non_null(file);
    memcpy(file, bytes, byte_count);
    at = put_words(at, "cue ", 4, (uint32_t[]){28, 1, 1, marker_frame});
    at = put_words(at, "data", 3, (uint32_t[]){0, 0, marker_frame});
    at = put_words(at, "LIST", 1, (uint32_t[]){20});
    at = put_words(put_words(at, "adtl", 0, &frame_count), "labl", 2, (uint32_t[]){8, 1});
    at = put_words(at, "hit", 0, &frame_count);
    put_words(file, "RIFF", 1, (uint32_t[]){(uint32_t)(at - file) - 8});
    assert_ok(bell_clip_load_bytes(group->engine, file, (size_t)(at - file),
                                   &CLIP_OPTIONS(.name = name, .stream = true), &(bell_clip){0}));
    free(file);
    free(bytes);
}

static void the_markers_of_files_count_from_the_intro_and_a_track_is_entered_at_one(void **state) {
    band *group = *state;
    add_marked(group, "loop", BAR, 4321);
    add_marked(group, "other", 2 * BAR, 777);
    BAND_TRACK(group, "theme", track.intro = "quarter", track.source = "loop");
    band_play(group, "theme", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    uint64_t due;
    assert_ok(bell_music_get_next_frame(group->engine, NULL, BELL_SYNC_MARKER, &due));
    assert_int_equal(due, RATE / 4 + 4321);
    bell_music_options options = cut_at("hti", NULL);
    assert_result(bell_music_play(group->engine, NULL, "other", &options), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(group->engine)->message, "the nearest is \"hit\"");
    options.marker = "hit";
    options.entry_marker = "chorus";
    assert_result(bell_music_play(group->engine, NULL, "other", &options), BELL_ERROR_NOT_FOUND);
    options.entry_marker = "hit";
    assert_ok(bell_music_play(group->engine, NULL, "other", &options));
    stage_update(group->scene);
    stage_render(group->scene, RATE);
    band_expect_stairs(group, RATE / 4, (uint32_t)due, 0, 1);
    band_expect_stairs(group, (uint32_t)due, RATE, 777, 1);
}

static void a_bridge_plays_between_two_tracks_in_a_stall(void **state) {
    band *group = *state;
    const uint32_t start = begin(group), due = start + EXIT;
    const bell_music_options options = cut_at("exit", "fill");
    band_run_to(group, due - BAR);
    assert_ok(bell_music_play(group->engine, NULL, "next", &options));
    run_for(group, TICK);
    assert_string_equal(bell_music_get_track(group->engine, NULL), "next");
    assert_string_equal(bell_music_get_playing(group->engine, NULL), "song");
    assert_int_equal(band_info(group).start_frame, due + FILL);
    stage_render(group->scene, RATE);
    run_for(group, TICK);
    band_expect_stairs(group, start, due, 0, 1);
    band_expect_stairs(group, due, group->scene->frame_count, 100000, 1);
    assert_string_equal(group->started, "song fill next ");
    assert_int_equal(group->start_frames[1], due);
    assert_int_equal(group->start_frames[2], due + FILL);
    assert_true(stage_voice(group->scene, bell_kit_find_voice(group->engine, "music")).loop);
    assert_int_equal(group->ended_count, 0);
}

static void the_tail_of_a_bridge_rings_over_the_next_track(void **state) {
    band *group = *state;
    const bell_timed_marker marker = {.label = "out", .seconds = 0.1};
    BAND_TRACK(group, "swell", track.source = "quarter", track.markers = &marker, track.marker_count = 1,
               track.exit_marker = "out");
    const bell_music_options options = cut_at(NULL, "swell");
    assert_ok(bell_music_play(group->engine, NULL, "half", &options));
    band_run_to(group, RATE / 2);
    for (uint32_t frame = 0; frame < RATE / 2; frame++)
        assert_near(stage_at(group->scene, frame, LEFT),
                    0.25 * (frame < RATE / 4) + 0.5 * (frame >= RATE / 10), 0);
}

static void a_change_with_a_bridge_can_be_called_off_or_sent_elsewhere(void **state) {
    band *group = *state;
    const uint32_t start = begin(group), due = start + 5 * BAR;
    const bell_music_options options = cut_at("exit", "fill");
    assert_ok(bell_music_play(group->engine, NULL, "next", &options));
    run_for(group, BEAT);
    assert_ok(bell_music_play(group->engine, NULL, "song", &options));
    band_run_to(group, start + 3 * BAR);
    assert_ok(bell_music_play(group->engine, NULL, "half", &options));
    band_run_to(group, due + 1);
    const bell_music_options plain = cut_at("exit", NULL);
    assert_ok(bell_music_play(group->engine, NULL, "next", &plain));
    band_run_to(group, due + BAR);
    band_expect_stairs(group, start, due, 0, 1);
    band_expect_stairs(group, due, due + BAR, 100000, 1);
    assert_string_equal(group->started, "song fill next ");
}

static void a_bad_bridge_is_left_out_and_a_bad_track_takes_its_bridge_with_it(void **state) {
    band *group = *state;
    const uint32_t start = begin(group);
    bell_music_options options = cut_at("exit", "gone");
    assert_result(bell_music_play(group->engine, NULL, "next", &options), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(group->engine)->message, "bridge \"gone\"");
    options.background = true;
    for (uint32_t round = 0; round < 2; round++) {
        options.bridge = round ? "gone" : "fill";
        assert_ok(bell_music_play(group->engine, NULL, round ? "next" : "lost", &options));
        AWAIT((stage_update(group->scene), group->failed_count > round));
        band_run_to(group, start + (round ? 6 : 3) * BAR);
    }
    band_expect_stairs(group, start, start + 5 * BAR, 0, 1);
    band_expect_stairs(group, start + 5 * BAR, start + 6 * BAR, 100000 + FILL, 1);
    assert_string_equal(group->started, "song next ");
}

static void a_stop_may_have_an_ending(void **state) {
    band *group = *state;
    const uint32_t due = begin(group) + EXIT;
    const bell_music_options options = cut_at("exit", "fill");
    while (group->scene->frame_count < due + BAR) {
        assert_ok(bell_music_stop_with(group->engine, NULL, &options));
        run_for(group, TICK);
    }
    band_expect_stairs(group, due, due + FILL, 100000, 1);
    assert_near(stage_peak(group->scene, LEFT, due + FILL, due + BAR), 0, 0);
    assert_string_equal(group->started, "song fill ");
}

static bell_transition leading(const char *to, const char *from, const char *marker, const char *bridge) {
    bell_transition transition = bell_transition_defaults();
    transition.to = to;
    transition.from = from;
    transition.marker = marker;
    transition.bridge = bridge;
    transition.crossfade_seconds = 0;
    return transition;
}

static void the_game_names_only_the_track_and_the_closest_transition_counts(void **state) {
    (void)state;
    const char *const expected[] = {"song fill goal ", "song quarter goal ", "song half goal ",
                                    "song stairs2 goal ", "song goal "};
    for (uint32_t way = 0; way < 5; way++) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        begin(group);
        const bell_transition out[] = {leading("*", NULL, "exit", "half"),
                                       leading("goal", NULL, "exit", "fill")};
        const bell_transition in[] = {leading(NULL, "*", "exit", "stairs2"),
                                      leading(NULL, "song", "exit", "quarter")};
        // The song is playing already, and takes up its new transitions at once.
        declare(group, out, way == 0 || way == 4 ? 2 : way < 3);
        BAND_TRACK(group, "goal", track.source = "next", track.transitions = in,
                   track.transition_count = way < 2 ? 2 : 1);
        assert_true(bell_music_has_transition(group->engine, NULL, "goal"));
        bell_music_options options = bell_music_defaults();
        options.ignore_transitions = way == 4;
        assert_ok(bell_music_play(group->engine, NULL, "goal", &options));
        band_run_to(group, EXIT + 9 * BAR);
        assert_string_equal(group->started, expected[way]);
        assert_int_equal(group->start_frames[1], way == 4 ? TICK : EXIT);
        band_close(group);
    }
}

typedef struct marker_log {
    char labels[32];
    uint64_t frames[32];
    uint32_t count;
} marker_log;

static void note_marker(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    marker_log *log = user;
    assert_string_equal(event->name, "music");
    assert_true(log->count + 1 < sizeof log->labels);
    log->frames[log->count] = event->frame;
    log->labels[log->count++] = *event->text;
}

static void expect_markers(marker_log *log, const char *labels, uint32_t from, const uint32_t *frames) {
    assert_string_equal(log->labels, labels);
    for (uint32_t i = 0; labels[i]; i++)
        assert_int_equal(log->frames[i], from + frames[i]);
    *log = (marker_log){0};
}

// The intro and the loop are each a quarter of a second.
static void a_tracks_markers_fire_in_each_lap_through_a_stall_a_pause_and_a_reload(void **state) {
    band *group = *state;
    marker_log log = {0};
    assert_ok(bell_subscribe(group->engine, BELL_EVENT_MARKER, note_marker, &log));
    const bell_timed_marker markers[] = {{.label = "b", .seconds = 0.3},
                                         {.label = "c", .seconds = 0.3},
                                         {.label = "a"},
                                         {.label = "e", .seconds = 9},
                                         {.label = "d", .seconds = 0.35}};
    BAND_TRACK(group, "t", track.intro = track.source = "quarter", track.markers = markers,
               track.marker_count = 4);
    band_play(group, "t", BELL_SYNC_NOW, 0);
    const uint32_t start = band_await_start(group);
    stage_render(group->scene, 40 * TICK);
    run_for(group, TICK);
    expect_markers(&log, "abcebc", start, (uint32_t[]){0, 14400, 14400, 24000, 26400, 26400});

    // Its new marker lies between the last that fired and the present.
    BAND_TRACK(group, "t", track.intro = track.source = "quarter", track.markers = markers,
               track.marker_count = 5);
    assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, true, BELL_SMOOTH));
    run_for(group, 30 * TICK);
    assert_int_equal(log.count, 0);
    assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, false, BELL_SMOOTH));
    run_for(group, 18 * TICK);
    expect_markers(&log, "ebcd", start + 30 * TICK, (uint32_t[]){36000, 38400, 38400, 40800});

    bell_music_options options = cut_at(NULL, NULL);
    assert_ok(bell_music_stop(group->engine, NULL, 0));
    run_for(group, TICK);
    options.loop = false;
    options.entry_marker = "d";
    assert_ok(bell_music_play(group->engine, NULL, "t", &options));
    const uint32_t again = band_await_start(group);
    run_for(group, RATE);
    expect_markers(&log, "de", again, (uint32_t[]){0, 7200});
}

static void a_clip_that_loads_on_demand_is_opened_and_its_added_markers_count(void **state) {
    band *group = *state;
    const bell_clip clip =
        mock_load(group->mock, "stairs", CLIP_OPTIONS(.name = "lazy", .stream = true, .on_demand = true));
    assert_int_not_equal(
        bell_clip_set_markers(group->engine, clip, &(bell_timed_marker){.label = "m", .bar = 2}, 1), BELL_OK);
    const bell_timed_marker markers[] = {{.label = "l", .seconds = 0.5}, {.label = "m", .seconds = 1}};
    assert_ok(bell_clip_set_markers(group->engine, clip, markers, 2));
    marker_log log = {0};
    assert_ok(bell_subscribe(group->engine, BELL_EVENT_MARKER, note_marker, &log));
    band_play(group, "lazy", BELL_SYNC_NOW, 0);
    const uint32_t start = band_await_start(group);
    const bell_music_options options = cut_at("m", NULL);
    assert_ok(bell_music_play(group->engine, NULL, "half", &options));
    band_run_to(group, start + RATE + 2 * TICK);
    band_expect_stairs(group, start, start + RATE, 0, 1);
    assert_near(stage_at(group->scene, start + RATE, LEFT), 0.5, 0);
    expect_markers(&log, "l", start, (uint32_t[]){RATE / 2}); // The cut leaves its own marker unplayed.
}

static void expect_refusal(band *group, const bell_track_options *track, const char *part) {
    assert_int_not_equal(bell_track_declare(group->engine, "t", track), BELL_OK);
    assert_contains(bell_last_error(group->engine)->message, part);
    assert_false(bell_track_exists(group->engine, "t"));
}

static void mistakes_are_named(void **state) {
    band *group = *state;
    bell_timed_marker marker = {.label = "m", .bar = 1, .beat = 5};
    bell_transition transitions[] = {leading("a", "b", NULL, NULL), leading("a", NULL, "m", NULL)};
    bell_track_options track = bell_track_defaults();
    track.source = "half";
    track.marker_count = 1;
    expect_refusal(group, &track, "markers");
    track.markers = &marker;
    expect_refusal(group, &track, "marker \"m\" is at a bar, but there is no tempo");
    track.beats_per_minute = 100;
    expect_refusal(group, &track, "beat 5");
    marker = (bell_timed_marker){.label = "m", .seconds = NAN};
    expect_refusal(group, &track, "seconds");
    track.marker_count = BELL_MAX_MARKERS + 1;
    expect_refusal(group, &track, "65536");
    track.marker_count = 0;
    track.transitions = transitions;
    track.transition_count = 2;
    expect_refusal(group, &track, "either a to or a from");
    transitions[0].from = NULL;
    expect_refusal(group, &track, "two transitions to \"a\"");
    transitions[1].sync = BELL_SYNC_BAR;
    expect_refusal(group, &track, "both the marker \"m\" and");
    track.transition_count = 0;
    track.shuffle = true;
    expect_refusal(group, &track, "are for a playlist");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_lands_on_the_next_marker_or_the_next_of_a_name),
        band_test(the_markers_of_files_count_from_the_intro_and_a_track_is_entered_at_one),
        band_test(a_bridge_plays_between_two_tracks_in_a_stall),
        band_live_test(a_bridge_plays_between_two_tracks_in_a_stall),
        band_test(the_tail_of_a_bridge_rings_over_the_next_track),
        band_test(a_change_with_a_bridge_can_be_called_off_or_sent_elsewhere),
        band_test(a_bad_bridge_is_left_out_and_a_bad_track_takes_its_bridge_with_it),
        band_test(a_stop_may_have_an_ending),
        band_live_test(a_stop_may_have_an_ending),
        cmocka_unit_test(the_game_names_only_the_track_and_the_closest_transition_counts),
        band_test(a_tracks_markers_fire_in_each_lap_through_a_stall_a_pause_and_a_reload),
        band_live_test(a_tracks_markers_fire_in_each_lap_through_a_stall_a_pause_and_a_reload),
        band_test(a_clip_that_loads_on_demand_is_opened_and_its_added_markers_count),
        band_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
