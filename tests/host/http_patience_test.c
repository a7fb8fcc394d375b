// A live game on a server that refuses most requests: its streams get through, and its thread does not wait.
// Needs: HTTP VORBIS FLAC
#include "host/host.h"
#include "support/decoded.h"
#include "support/mocks/mock_files.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

typedef struct rig {
    web_server *server;
    stage *scene;
    bell_engine *engine;
} rig;

static int setup(void **state) {
    rig *it = *state = calloc(1, sizeof *it);
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    it->server = web_server_start(LONG_AUDIO);
    it->scene = stage_open_with(options);
    it->engine = it->scene->engine;
    bell_http_options http = bell_http_defaults();
    http.timeout_seconds = 3600;
    assert_ok(bell_enable_http(it->engine, &http));
    return 0;
}

static int teardown(void **state) {
    rig *it = *state;
    stage_close(it->scene);
    web_server_stop(it->server);
    free(it);
    return 0;
}

// Mixes as fast as a device would, until a condition holds.
#define PLAY_UNTIL(it, condition)                                                                            \
    for (int patience = 3000; !(condition); stage_run((it)->scene, RATE / 100), bell_thread_sleep(0.01))     \
    assert_true(--patience > 0)

static bool is_heard(const rig *it) {
    const uint32_t end = it->scene->frame_count;
    return end > TICK && stage_peak(it->scene, LEFT, end - TICK, end) > 0;
}

static bell_clip load_stream(const stage *scene, test_path location) {
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, location.text, &CLIP_OPTIONS(.stream = true), &clip));
    return clip;
}

static void answer_one_request_in(web_server *server, unsigned period) {
    server->honest_period = period;
    server->fault = WEB_FAILS;
}

static uint32_t first_sound(const stage *scene) {
    uint32_t frame = 0;
    while (stage_at(scene, frame, LEFT) == 0)
        frame++;
    return frame;
}

static void check_starts_in_the_middle(rig *it, const char *name) {
    const bell_clip clip = load_stream(it->scene, web_server_url(it->server, name));
    answer_one_request_in(it->server, 3);
    bell_play_options options = bell_play_defaults();
    options.offset_seconds = 7;
    stage_play(it->scene, clip, &options);
    PLAY_UNTIL(it, is_heard(it));
    stage_run(it->scene, 3 * TICK);

    stage *local = stage_open();
    stage_play(local, load_stream(local, path_join(LONG_AUDIO, name)), &options);
    stage_run(local, 4 * TICK);
    const uint32_t first = first_sound(it->scene), local_first = first_sound(local);
    for (uint32_t i = TICK; i < 3 * TICK; i++)
        assert_near(stage_at(it->scene, first + i, LEFT), stage_at(local, local_first + i, LEFT), 0);
    stage_close(local);
}

static void a_search_of_vorbis_keeps_its_place_through_failures(void **state) {
    check_starts_in_the_middle(*state, "vorbis.ogg");
}

static void a_search_of_flac_keeps_its_place_through_failures(void **state) {
    check_starts_in_the_middle(*state, "bare.flac");
}

static void a_voice_that_keeps_time_gets_through_a_search_that_it_outruns(void **state) {
    rig *it = *state;
    bell_play_options options = bell_play_defaults();
    options.keep_time = true;
    const bell_clip clip = load_stream(it->scene, web_server_url(it->server, "vorbis.ogg"));
    const bell_voice voice = stage_play(it->scene, clip, &options);
    PLAY_UNTIL(it, is_heard(it));
    it->server->fault = WEB_FAILS;
    assert_ok(bell_voice_seek(it->engine, voice, 16, 0));
    PLAY_UNTIL(it, !is_heard(it));
    answer_one_request_in(it->server, 4);
    PLAY_UNTIL(it, is_heard(it));
}

// The close must not wait for them either.
static void streams_that_wait_for_retry_after_leave_their_turns_to_others(void **state) {
    rig *it = *state;
    const bell_clip busy = load_stream(it->scene, web_server_url(it->server, "vorbis.ogg"));
    it->server->retry_after = "100";
    it->server->faulty_count = 1;
    it->server->fault = WEB_FAILS;
    stage_loop(it->scene, busy);
    PLAY_UNTIL(it, it->server->fault == WEB_HONEST);
    for (int i = 0; i < 2 * TURNS_MAX_READS; i++)
        stage_loop(it->scene, busy);
    const bell_voice voice =
        stage_play(it->scene, load_stream(it->scene, web_server_url(it->server, "bare.flac")), NULL);
    PLAY_UNTIL(it, stream_info_of(it->scene, voice).position_seconds > 0);
}

static void check_music_waits(rig *it) {
    const test_path url = web_server_url(it->server, "vorbis.ogg");
    assert_ok(bell_music_play(it->engine, NULL, url.text, NULL));
    assert_ok(bell_music_play(it->engine, "other", url.text, NULL));
    bell_music_info info = {.size = sizeof info};
    assert_ok(bell_music_get_info(it->engine, NULL, &info));
    assert_int_equal(info.state, BELL_MUSIC_WAITING);
    it->server->fault = WEB_HONEST;
    PLAY_UNTIL(it, is_heard(it));
}

static void music_waits_for_retry_after_in_the_background(void **state) {
    rig *it = *state;
    it->server->retry_after = "2";
    it->server->fault = WEB_FAILS;
    const double start = bell_monotonic_seconds();
    check_music_waits(it);
    assert_at_least(bell_monotonic_seconds() - start, 2);
}

static void music_waits_for_a_server_that_hangs_up_in_the_background(void **state) {
    ((rig *)*state)->server->fault = WEB_DROPS;
    check_music_waits(*state);
}

static void music_waits_for_a_silent_server_in_the_background(void **state) {
    ((rig *)*state)->server->fault = WEB_STALLS;
    check_music_waits(*state);
}

static void a_failure_that_will_not_pass_fails_the_call_and_one_that_lasts_fails_the_clip(void **state) {
    rig *it = *state;
    assert_result(bell_music_play(it->engine, NULL, web_server_url(it->server, "none.ogg").text, NULL),
                  BELL_ERROR_NOT_FOUND);
    it->server->fault = WEB_FAILS;
    const test_path url = web_server_url(it->server, "vorbis.ogg");
    bell_clip clip;
    assert_result(bell_clip_load(it->engine, url.text, &CLIP_OPTIONS(.stream = true), &clip),
                  BELL_ERROR_NETWORK);
    assert_ok(bell_kit_load_stream(it->engine, url.text, false, &clip));
    it->server->retry_after = "3000";
    assert_result(bell_clips_wait(it->engine, &clip, 1), BELL_ERROR_NETWORK);
    assert_contains(bell_last_error(it->engine)->message, "HTTP 503");
}

#define rig_test(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_search_of_vorbis_keeps_its_place_through_failures),
        rig_test(a_search_of_flac_keeps_its_place_through_failures),
        rig_test(a_voice_that_keeps_time_gets_through_a_search_that_it_outruns),
        rig_test(streams_that_wait_for_retry_after_leave_their_turns_to_others),
        rig_test(music_waits_for_retry_after_in_the_background),
        rig_test(music_waits_for_a_server_that_hangs_up_in_the_background),
        rig_test(music_waits_for_a_silent_server_in_the_background),
        rig_test(a_failure_that_will_not_pass_fails_the_call_and_one_that_lasts_fails_the_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
