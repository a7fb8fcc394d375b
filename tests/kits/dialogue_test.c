// Queues of lines, their languages, and files that are slow or bad.
#include "support/line_log.h"
#include "support/mocks/mock_files.h"

enum {
    LINE_FRAMES = 10 * TICK
};

#define LINE(name, ...)                                                                                      \
    do {                                                                                                     \
        bell_line_options line = bell_line_defaults();                                                       \
        __VA_ARGS__;                                                                                         \
        assert_ok(bell_line_declare(mock->engine, name, &line));                                             \
    } while (0)

static bell_speech say(mock_stage *mock, const char *line, int32_t priority, bool interrupt, float expiry) {
    bell_say_options options = bell_say_defaults();
    options.priority = priority;
    options.interrupt = interrupt;
    options.expiry_seconds = expiry;
    bell_speech speech;
    assert_ok(bell_say(mock->engine, line, &options, &speech));
    return speech;
}

static bell_speech just_say(mock_stage *mock, const char *line) {
    return say(mock, line, 0, false, BELL_INHERIT);
}

// The lines a, b and c are steady at 1/2, 1/4 and 1/8.
static stage *set_up(mock_stage *mock, line_log *log) {
    static const char *const names[] = {"a", "b", "c"};
    for (int i = 0; i < 3; i++) {
        mock_add(mock, names[i], LINE_FRAMES, 0.5f / (float)(1 << i));
        LINE(names[i], line.file = names[i]);
    }
    line_log_start(mock->engine, log);
    return mock->scene;
}

// The sample in the middle of the line whose start was this event.
static float level_of(const stage *scene, const line_log *log, uint32_t event) {
    return stage_at(scene, (uint32_t)log->frames[event] + LINE_FRAMES / 2, LEFT);
}

static void lines_take_turns_by_priority(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    just_say(mock, "a");
    stage_run(scene, TICK);
    just_say(mock, "b");
    just_say(mock, "a");
    say(mock, "c", 1, false, BELL_INHERIT);
    bell_queue_info info = {.size = sizeof info};
    assert_ok(bell_dialogue_get_info(mock->engine, NULL, &info));
    assert_true(info.waiting_count == 3 && !strcmp(info.line, "a"));
    assert_true(stage_voice(scene, info.voice).priority == 1000 &&
                stage_voice(scene, info.voice).bus.id == bell_voice_bus.id);
    stage_run(scene, 5 * LINE_FRAMES);
    assert_string_equal(log.text, "+a -a/finished +c -c/finished +b -b/finished +a -a/finished ");
    assert_true(level_of(scene, &log, 2) == 0.125f && level_of(scene, &log, 4) == 0.25f);
    assert_between(log.frames[2], LINE_FRAMES, LINE_FRAMES + TICK);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0.5, 0);
    assert_int_equal(stage_status(scene).clip_count, 0);
}

static void only_a_line_that_is_not_outranked_interrupts(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    const bell_speech first = say(mock, "a", 1, false, BELL_INHERIT);
    say(mock, "b", 0, true, BELL_INHERIT);
    stage_run(scene, TICK);
    say(mock, "c", 1, true, BELL_INHERIT);
    assert_result(bell_speech_stop(mock->engine, first), BELL_ERROR_STALE);
    stage_run(scene, 3 * LINE_FRAMES);
    assert_string_equal(log.text, "+a -a/interrupted +c -c/finished +b -b/finished ");
    assert_near(stage_at(scene, TICK + 1200, LEFT), 0.125 + 0.25, 1e-3);
    assert_near(stage_at(scene, TICK + 2400, LEFT), 0.125, 0);
}

static void a_line_that_has_ended_fires_no_marker_in_its_fade(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    const bell_timed_marker markers[] = {{.seconds = 0.01, .label = "heard"},
                                         {.seconds = 0.05, .label = "cut"}};
    LINE("a", line.file = "a", line.markers = markers, line.marker_count = 2);
    for (int round = 0; round < 2; round++) {
        just_say(mock, "a");
        stage_run(scene, round ? 2 * LINE_FRAMES : TICK);
        say(mock, "b", 0, true, BELL_INHERIT);
        stage_run(scene, 2 * LINE_FRAMES);
    }
    assert_string_equal(log.text, "+a @heard -a/interrupted +b -b/finished "
                                  "+a @heard @cut -a/finished +b -b/finished ");
}

static void lines_expire_in_the_time_of_their_bus(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    assert_ok(bell_bus_set_paused(mock->engine, bell_voice_bus, true, 0));
    say(mock, "a", 0, false, 0);
    say(mock, "a", 0, false, 0);
    say(mock, "b", 0, false, 0.1f);
    say(mock, "c", 0, false, 0.2f);
    const uint32_t resumed = stage_run(scene, 60 * TICK) + 60 * TICK;
    assert_string_equal(log.text, "");
    assert_ok(bell_bus_set_paused(mock->engine, bell_voice_bus, false, 0));
    stage_run(scene, 3 * LINE_FRAMES);
    assert_string_equal(log.text, "+a xa/expired xb/expired -a/finished +c -c/finished ");
    assert_between(log.frames[2] - resumed, 4800, 4800 + TICK);
}

static void queues_overlap_and_stop_by_themselves(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    bell_dialogue_options dialogue = bell_dialogue_defaults();
    dialogue.gap_seconds = 0.1f;
    assert_ok(bell_dialogue_declare(mock->engine, &dialogue));
    LINE("b", line.file = "b", line.queue = "radio");
    just_say(mock, "a");
    just_say(mock, "b");
    just_say(mock, "b");
    const bell_speech last = just_say(mock, "c");
    assert_ok(bell_speech_set_position(mock->engine, last, (bell_vec3){0, 0, -1}));
    stage_run(scene, TICK);
    assert_near(stage_at(scene, 100, LEFT), 0.75, 0);
    assert_ok(bell_dialogue_stop(mock->engine, "radio"));
    stage_run(scene, 2 * LINE_FRAMES);
    assert_string_equal(log.text, "+a +b -b/stopped xb/stopped -a/finished +c ");
    assert_between(log.frames[5] - log.frames[4], 4800, 4800 + TICK);
    bell_queue_info info = {.size = sizeof info};
    assert_ok(bell_dialogue_get_info(mock->engine, NULL, &info));
    assert_int_equal(stage_voice(scene, info.voice).placement, BELL_PLACEMENT_WORLD);
}

static void the_language_changes_between_lines_and_falls_back(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    mock_add(mock, "en/hi", LINE_FRAMES, 0.5f);
    mock_add(mock, "fr/hi", LINE_FRAMES, 0.25f);
    mock_add(mock, "en/bye", LINE_FRAMES, 0.125f);
    bell_dialogue_options dialogue = bell_dialogue_defaults();
    dialogue.fallback = "en";
    assert_ok(bell_dialogue_declare(mock->engine, &dialogue));
    LINE("hi", line.file = "{language}/hi", line.text = "Hi");
    LINE("bye", line.file = "{language}/bye", line.text = "Bye");
    LINE("hi", line.language = "fr", line.text = "Salut");
    LINE("bye", line.language = "de", line.text = "Ade");
    just_say(mock, "hi");
    just_say(mock, "hi");
    just_say(mock, "bye");
    stage_run(scene, TICK);
    assert_ok(bell_set_language(mock->engine, "fr"));
    stage_run(scene, 4 * LINE_FRAMES);
    assert_ok(bell_set_subtitle_language(mock->engine, "de"));
    just_say(mock, "bye");
    stage_run(scene, TICK);
    assert_string_equal(log.text,
                        "+hi:Hi -hi/finished +hi:Salut -hi/finished +bye:Bye -bye/finished +bye:Ade ");
    assert_true(level_of(scene, &log, 0) == 0.5f && level_of(scene, &log, 2) == 0.25f &&
                level_of(scene, &log, 4) == 0.125f);

    const char *const bad[] = {"", "..", "../en", "en/", "a\\b", "c:", "%2e", "en?x", "en\n"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_result(bell_set_language(mock->engine, bad[i]), BELL_ERROR_ARGUMENT);
    assert_string_equal(bell_get_language(mock->engine), "fr");
    char answer[64];
    assert_ok(bell_console_run(mock->engine, "audio_language pt-BR", answer, sizeof answer));
    assert_string_equal(answer, "language pt-BR");
    assert_ok(bell_console_run(mock->engine, "audio_say hi", answer, sizeof answer));
    assert_string_equal(answer, "hi: Hi");
}

static void a_bad_file_shows_its_subtitle_and_lets_the_queue_go_on(void **state) {
    mock_stage *mock = *state;
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    mock_file *cut = mock_add(mock, "cut", 3 * RATE, 0.5f);
    LINE("lost", line.file = "lost", line.text = "Fifteen letters");
    LINE("cut", line.file = "cut");
    LINE("gone", line.file = "a");
    just_say(mock, "lost");
    just_say(mock, "gone");
    just_say(mock, "cut");
    just_say(mock, "b");
    assert_ok(bell_line_remove(mock->engine, "gone", NULL));
    stage_run(scene, 2 * RATE + 4 * TICK);
    cut->is_missing = true;
    cut->first_bad = 5 * RATE / 2;
    stage_run(scene, 4 * RATE);
    assert_string_equal(log.text,
                        "+lost:Fifteen letters! -lost/failed xgone/failed +cut -cut/failed +b -b/finished ");
    assert_between(log.frames[1], 2 * RATE, 2 * RATE + TICK);
    assert_between(log.frames[4] - log.frames[3], 3 * RATE, 3 * RATE + TICK);
}

static void a_live_game_never_waits_for_a_file(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    mock_stage *mock = mock_open(options);
    line_log log = {0};
    stage *scene = set_up(mock, &log);
    mock->files[0].is_stalled = true;
    LINE("b", line.file = "b", line.markers = &(bell_timed_marker){.seconds = 0.01, .label = "m"},
         line.marker_count = 1);
    just_say(mock, "a");
    just_say(mock, "b");
    stage_run(scene, 4 * RATE);
    assert_string_equal(log.text, "");
    stage_run(scene, RATE + 4 * TICK);
    AWAIT((stage_run(scene, TICK), log.count == 5));
    assert_string_equal(log.text, "+a! -a/failed +b @m -b/finished ");
    // However late the stream began, the marker is 480 frames into it.
    assert_true(stage_at(scene, (uint32_t)log.frames[3] - 480, LEFT) > 0);
    assert_near(stage_at(scene, (uint32_t)log.frames[3] - 481, LEFT), 0, 0);

    mock->files[2].is_stalled = true;
    const bell_clip clip = mock_load(mock, "c", CLIP_OPTIONS(.stream = true, .on_demand = true));
    assert_true(stage_clip(scene, clip).state == BELL_CLIP_UNOPENED && !mock->files[2].open_count);
    const bell_voice voice = stage_play(scene, clip, NULL);
    stage_run(scene, RATE);
    assert_int_equal(stage_voice(scene, voice).state, BELL_VOICE_WAITING);
    mock->files[2].is_stalled = false;
    AWAIT(stage_settled(scene, LEFT) == 0.125f);
    mock_close(mock);
}

static void say_it_again(bell_engine *engine, const bell_event *event, void *count) {
    ++*(uint32_t *)count;
    assert_ok(bell_dialogue_stop(engine, NULL));
    assert_ok(bell_say(engine, event->name, NULL, NULL));
}

static void handlers_may_say_and_stop_and_the_queue_has_a_limit(void **state) {
    mock_stage *mock = *state;
    uint32_t count = 0;
    LINE("mute", line.text = "...");
    for (int i = 0; i < BELL_MAX_SPEECHES; i++)
        just_say(mock, "mute");
    assert_result(bell_say(mock->engine, "mute", NULL, NULL), BELL_ERROR_LIMIT);
    assert_result(bell_say(mock->engine, "mutt", NULL, NULL), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(mock->engine)->message, "\"mute\"");
    assert_ok(bell_subscribe(mock->engine, BELL_EVENT_LINE_STARTED, say_it_again, &count));
    stage_run(mock->scene, 3 * TICK);
    assert_int_equal(count, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(lines_take_turns_by_priority),
        mock_test(only_a_line_that_is_not_outranked_interrupts),
        mock_test(a_line_that_has_ended_fires_no_marker_in_its_fade),
        mock_test(lines_expire_in_the_time_of_their_bus),
        mock_test(queues_overlap_and_stop_by_themselves),
        mock_test(the_language_changes_between_lines_and_falls_back),
        mock_test(a_bad_file_shows_its_subtitle_and_lets_the_queue_go_on),
        cmocka_unit_test(a_live_game_never_waits_for_a_file),
        mock_test(handlers_may_say_and_stop_and_the_queue_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
