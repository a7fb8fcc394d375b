// Servers that fail for a while, are slow, hang, ignore ranges or have moved their files.
// Needs: HTTP JSON
#include "host/host.h"
#include "support/mocks/mock_files.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

#include <stdio.h>

typedef struct rig {
    project *files;
    web_server *server;
    stage *scene;
} rig;

static void open_with(rig *it, bell_engine_options options, float timeout_seconds) {
    if (it->scene)
        stage_close(it->scene);
    it->scene = stage_open_with(options);
    bell_http_options http = bell_http_defaults();
    http.timeout_seconds = timeout_seconds;
    assert_ok(bell_enable_http(it->scene->engine, &http));
}

static void open_live(rig *it, float timeout_seconds) {
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    open_with(it, options, timeout_seconds);
}

static int setup(void **state) {
    rig *it = *state = calloc(1, sizeof *it);
    project_setup((void **)&it->files);
    it->server = web_server_start(it->files->audio.text);
    open_with(it, stage_defaults(), 10);
    return 0;
}

static int teardown(void **state) {
    rig *it = *state;
    stage_close(it->scene);
    web_server_stop(it->server);
    project_teardown((void **)&it->files);
    free(it);
    return 0;
}

static bell_result try_load(const rig *it, const char *name, bell_clip_options options, bell_clip *clip) {
    return bell_clip_load(it->scene->engine, web_server_url(it->server, name).text, &options, clip);
}

static bell_clip load(const rig *it, const char *name, bell_clip_options options) {
    bell_clip clip;
    if (try_load(it, name, options, &clip) != BELL_OK)
        fail_msg("%s", bell_last_error(it->scene->engine)->message);
    return clip;
}

// Loads the theme whole, hears that its end is right, and releases it.
static void check_loads(const rig *it, const char *name) {
    const bell_clip clip = load(it, name, bell_clip_defaults());
    bell_play_options options = bell_play_defaults();
    options.offset_seconds = 5;
    const bell_voice voice = stage_play(it->scene, clip, &options);
    check_heard(it->scene, stage_run(it->scene, 3 * TICK) + TICK, it->files->theme.text, 5 * RATE + TICK,
                TICK);
    assert_ok(bell_voice_stop(it->scene->engine, voice, 0));
    assert_ok(bell_clip_release(it->scene->engine, clip));
    stage_run(it->scene, TICK);
}

static void fail_next(web_server *server, web_fault fault, unsigned request_count) {
    server->faulty_count = request_count;
    server->fault = fault;
}

// Mixes as fast as a device would, until a condition holds.
#define PLAY_UNTIL(it, condition)                                                                            \
    for (int patience = 6000; !(condition); stage_run((it)->scene, RATE / 100), bell_thread_sleep(0.01))     \
    assert_true(--patience > 0)

static float peak_of_last(const rig *it, uint32_t frame_count) {
    const uint32_t end = it->scene->frame_count;
    return end < frame_count ? 0 : (float)stage_peak(it->scene, LEFT, end - frame_count, end);
}

static void failures_that_pass_change_no_sample_of_a_stream_or_a_load(void **state) {
    static const web_fault faults[] = {WEB_FAILS, WEB_CUTS_BODY, WEB_SENDS_LESS, WEB_DROPS};
    rig *it = *state;
    for (size_t i = 0; i < BELL_COUNT_OF(faults); i++) {
        fail_next(it->server, faults[i], 2);
        check_loads(it, "theme.wav");
    }
    stage_play(it->scene, load(it, "theme.wav", CLIP_OPTIONS(.stream = true)), NULL);
    const uint32_t first = it->scene->frame_count;
    for (size_t i = 0; i < BELL_COUNT_OF(faults); i++) {
        fail_next(it->server, faults[i], 2);
        stage_run(it->scene, RATE);
        assert_int_equal(it->server->fault, WEB_HONEST);
    }
    check_heard(it->scene, first, it->files->theme.text, 0, BELL_COUNT_OF(faults) * RATE);
}

static void retry_after_is_waited_for_in_seconds_and_as_a_date_by_the_servers_clock(void **state) {
    static const char *const headers[] = {
        "1", "Sun, 06 Nov 1994 08:49:38 GMT\r\nDate: Sun, 06 Nov 1994 08:49:37 GMT"};
    rig *it = *state;
    for (size_t i = 0; i < BELL_COUNT_OF(headers); i++) {
        it->server->retry_after = headers[i];
        fail_next(it->server, WEB_FAILS, 1);
        const double start = bell_monotonic_seconds();
        check_loads(it, "theme.wav");
        assert_at_least(bell_monotonic_seconds() - start, 1);
    }
}

static void a_long_retry_after_fails_at_once_and_binds_later_loads_of_that_url(void **state) {
    rig *it = *state;
    it->server->retry_after = "99999999999999999999999";
    fail_next(it->server, WEB_FAILS, 1);
    bell_clip clip;
    assert_result(try_load(it, "hit.wav", bell_clip_defaults(), &clip), BELL_ERROR_NETWORK);
    assert_contains(bell_last_error(it->scene->engine)->message, "HTTP 503");
    assert_result(try_load(it, "hit.wav", bell_clip_defaults(), &clip), BELL_ERROR_NETWORK);
    assert_contains(bell_last_error(it->scene->engine)->message, "Retry-After");
    assert_int_equal(it->server->request_count, 1);
    check_loads(it, "theme.wav");
}

static void a_server_that_is_gone_is_backed_off_from_once_for_all_its_loads(void **state) {
    rig *it = *state;
    it->server->fault = WEB_DROPS;
    bell_clip clip;
    assert_result(try_load(it, "hit.wav", bell_clip_defaults(), &clip), BELL_ERROR_NETWORK);
    const unsigned request_count = it->server->request_count;
    assert_between(request_count, 2, 4);
    assert_result(try_load(it, "theme.wav", bell_clip_defaults(), &clip), BELL_ERROR_NETWORK);
    assert_int_equal(it->server->request_count, request_count + 1);
    it->server->fault = WEB_HONEST;
    check_loads(it, "theme.wav");
}

static void a_slow_link_is_not_a_stall(void **state) {
    rig *it = *state;
    open_with(it, stage_defaults(), 1);
    fail_next(it->server, WEB_TRICKLES, 1);
    const double start = bell_monotonic_seconds();
    load(it, "hit.wav", bell_clip_defaults());
    assert_at_least(bell_monotonic_seconds() - start, 1.2);
    assert_int_equal(it->server->request_count, 1);
}

static void a_whole_load_takes_a_200_and_a_stream_takes_one_only_for_a_short_file(void **state) {
    rig *it = *state;
    bell_clip clip;
    for (web_fault fault = WEB_SENDS_WHOLE; fault <= WEB_SENDS_WHOLE_UNMEASURED; fault++) {
        const unsigned request_count = it->server->request_count;
        it->server->fault = fault;
        check_loads(it, "theme.wav");
        assert_int_equal(it->server->request_count, request_count + 1);
        assert_result(try_load(it, "theme.wav", CLIP_OPTIONS(.stream = true), &clip), BELL_ERROR_NETWORK);
        assert_contains(bell_last_error(it->scene->engine)->message, "answered 200");
    }
    it->server->fault = WEB_SENDS_WHOLE;
    stage_play(it->scene, load(it, "hit.wav", CLIP_OPTIONS(.stream = true)), NULL);
    check_heard(it->scene, stage_run(it->scene, TICK), it->files->hit.text, 0, TICK);

    noise_file_write(it->files->theme.text, 12 * RATE, 3);
    bell_engine_options small = stage_defaults();
    small.max_clip_bytes = 100000;
    open_with(it, small, 10);
    for (web_fault fault = WEB_SENDS_WHOLE; fault <= WEB_SENDS_WHOLE_UNMEASURED; fault++) {
        it->server->fault = fault;
        assert_result(try_load(it, "theme.wav", bell_clip_defaults(), &clip), BELL_ERROR_LIMIT);
        assert_contains(bell_last_error(it->scene->engine)->message, "sent the whole file");
    }
}

static void a_packs_index_and_buffered_assets_take_a_200_but_its_streams_fail_their_check(void **state) {
    rig *it = *state;
    project_cook(it->files, 0);
    web_server *server = web_server_start(it->files->root);
    server->fault = WEB_SENDS_WHOLE;
    bell_pack pack;
    assert_ok(bell_pack_open(it->scene->engine, web_server_url(server, "pack").text, &pack));
    assert_ok(bell_pack_load(it->scene->engine, pack, HIT_GUID, NULL, &(bell_clip){0}));
    assert_result(bell_pack_check(it->scene->engine, pack, THEME_GUID), BELL_ERROR_NETWORK);
    web_server_stop(server);
}

static void only_the_permanent_start_of_a_chain_of_redirects_is_remembered(void **state) {
    static const struct {
        const char *name;
        unsigned hop_count, repeated_count;
    } cases[] = {{"301/308/hit.wav", 2, 0}, {"307/hit.wav", 1, 1}, {"308/moved/301/hit.wav", 3, 2}};
    rig *it = *state;
    for (size_t i = 0; i < BELL_COUNT_OF(cases); i++) {
        it->server->request_count = 0;
        const bell_clip clip = load(it, cases[i].name, bell_clip_defaults());
        assert_int_equal(it->server->request_count, 1 + cases[i].hop_count);
        it->server->request_count = 0;
        assert_ok(bell_clip_reload(it->scene->engine, clip, false));
        assert_int_equal(it->server->request_count, 1 + cases[i].repeated_count);
    }
    // Where the file is no longer to be had at the new place, the old one is asked again.
    it->server->request_count = 0;
    fail_next(it->server, WEB_DENIES, 1);
    assert_ok(bell_clip_reload(it->scene->engine, load(it, cases[0].name, bell_clip_defaults()), false));
    assert_int_equal(it->server->request_count, 4);
}

static void a_server_that_hangs_holds_up_neither_files_nor_another_server(void **state) {
    rig *it = *state;
    open_live(it, 3600);
    bell_engine *engine = it->scene->engine;
    const bell_clip hung = load(it, "theme.wav", CLIP_OPTIONS(.stream = true));
    it->server->fault = WEB_STALLS;
    for (int i = 0; i < 10; i++) {
        char name[32];
        snprintf(name, sizeof name, "hit.wav?%d", i);
        load(it, name, CLIP_OPTIONS(.background = true));
        stage_loop(it->scene, hung);
    }
    PLAY_UNTIL(it, it->server->stalled_count == TURNS_MAX_READS);

    web_server *other = web_server_start(it->files->audio.text);
    const test_path places[] = {it->files->theme, web_server_url(other, "theme.wav")};
    for (size_t i = 0; i < BELL_COUNT_OF(places); i++) {
        bell_clip whole, stream;
        assert_ok(bell_clip_load(engine, places[i].text, &CLIP_OPTIONS(.background = true), &whole));
        assert_ok(bell_clip_load(engine, places[i].text, &CLIP_OPTIONS(.stream = true), &stream));
        const bell_voice voice = stage_play(it->scene, stream, NULL);
        PLAY_UNTIL(it, stage_clip(it->scene, whole).state == BELL_CLIP_READY &&
                           stream_info_of(it->scene, voice).position_seconds > 0);
    }
    assert_int_equal(it->server->stalled_count, TURNS_MAX_READS);
    open_live(it, 10);
    web_server_stop(other);
}

static void play_with_a_tempo(rig *it) {
    noise_file_write(it->files->theme.text, 60 * RATE, 3);
    const test_path url = web_server_url(it->server, "theme.wav");
    bell_track_options track = bell_track_defaults();
    track.source = url.text;
    track.beats_per_minute = 120;
    assert_ok(bell_track_declare(it->scene->engine, "song", &track));
    assert_ok(bell_music_play(it->scene->engine, NULL, "song", NULL));
    PLAY_UNTIL(it, peak_of_last(it, TICK) > 0);
}

static bell_music_info music_of(const rig *it) {
    bell_music_info info = {.size = sizeof info};
    assert_ok(bell_music_get_info(it->scene->engine, NULL, &info));
    return info;
}

// Such a track cancels each request within 170 ms, as it runs past the window.
static void a_track_that_keeps_time_still_times_out_and_its_next_play_does_not_block(void **state) {
    rig *it = *state;
    open_live(it, 0.5f);
    it->scene->engine->host->workers.stream_limits.server_seconds = 1.5;
    play_with_a_tempo(it);
    it->server->fault = WEB_STALLS;
    PLAY_UNTIL(it, music_of(it).state == BELL_MUSIC_STOPPED);
    assert_contains(music_of(it).error.message, "timed out");
    assert_ok(bell_music_play(it->scene->engine, NULL, "song", NULL));
    assert_int_equal(music_of(it).state, BELL_MUSIC_WAITING);
    it->server->fault = WEB_HONEST;
    PLAY_UNTIL(it, peak_of_last(it, TICK) > 0 && music_of(it).state == BELL_MUSIC_PLAYING);
}

static void a_track_that_keeps_time_comes_back_from_a_distant_server(void **state) {
    rig *it = *state;
    open_live(it, 10);
    play_with_a_tempo(it);
    it->server->fault = WEB_FAILS;
    PLAY_UNTIL(it, peak_of_last(it, TICK) == 0);
    it->server->fault = WEB_LAGS;
    PLAY_UNTIL(it, peak_of_last(it, TICK) > 0);
    assert_int_equal(music_of(it).state, BELL_MUSIC_PLAYING);
}

static void enable_http(bell_engine *engine, void *user) {
    (void)user;
    assert_ok(bell_enable_http(engine, NULL));
}

static void a_scene_fails_with_its_stream(void **state) {
    rig *it = *state;
    char text[2048];
    const int length =
        snprintf(text, sizeof text,
                 "{\"version\": 1, \"seconds\": 1, \"clips\": {\"a\": {\"file\": \"%s\", \"stream\": true}},"
                 " \"timeline\": [{\"at\": 0, \"play\": \"a\"}]}",
                 web_server_url(it->server, "theme.wav").text);
    const test_path path = path_join(it->files->root, "scene.json");
    file_write(path.text, text, (size_t)length);
    bell_scene_options options = bell_scene_defaults();
    options.on_engine = enable_http;
    bell_scene *scene;
    bell_error error;
    assert_ok(bell_scene_open(path.text, &options, &scene, &error));
    it->server->fault = WEB_DENIES;
    static float samples[2 * RATE];
    assert_result(bell_scene_render(scene, samples, RATE, &error), BELL_ERROR_NETWORK);
    assert_contains(error.message, "theme.wav: the server denies access");
    bell_scene_close(scene);
}

#define rig_test(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(failures_that_pass_change_no_sample_of_a_stream_or_a_load),
        rig_test(retry_after_is_waited_for_in_seconds_and_as_a_date_by_the_servers_clock),
        rig_test(a_long_retry_after_fails_at_once_and_binds_later_loads_of_that_url),
        rig_test(a_server_that_is_gone_is_backed_off_from_once_for_all_its_loads),
        rig_test(a_slow_link_is_not_a_stall),
        rig_test(a_whole_load_takes_a_200_and_a_stream_takes_one_only_for_a_short_file),
        rig_test(a_packs_index_and_buffered_assets_take_a_200_but_its_streams_fail_their_check),
        rig_test(only_the_permanent_start_of_a_chain_of_redirects_is_remembered),
        rig_test(a_server_that_hangs_holds_up_neither_files_nor_another_server),
        rig_test(a_track_that_keeps_time_still_times_out_and_its_next_play_does_not_block),
        rig_test(a_track_that_keeps_time_comes_back_from_a_distant_server),
        rig_test(a_scene_fails_with_its_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
