// Clips from URLs, through the public API.
// Needs: HTTP JSON VORBIS OPUS FLAC MP3
#include "host/host.h"
#include "support/decoded.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

#include "host/os/thread.h"

static stage *open_stage(bell_output output, float timeout_seconds) {
    bell_engine_options options = stage_defaults();
    options.output = output;
    stage *scene = stage_open_with(options);
    bell_http_options http = bell_http_defaults();
    http.timeout_seconds = timeout_seconds;
    assert_ok(bell_enable_http(scene->engine, &http));
    return scene;
}

static bell_result try_load(stage *scene, const char *location, bool stream, bell_clip *clip) {
    bell_clip_options options = bell_clip_defaults();
    options.stream = stream;
    return bell_clip_load(scene->engine, location, &options, clip);
}

static bell_clip stream_theme(stage *scene, const web_server *server) {
    bell_clip clip;
    assert_ok(try_load(scene, web_server_url(server, "theme.wav").text, true, &clip));
    return clip;
}

// A game's loop, with a little real time for the loading threads.
static void tick(stage *scene) {
    bell_thread_sleep(0.001);
    stage_run(scene, BELL_BLOCK_FRAMES);
}

#define run_until(scene, condition)                                                                          \
    for (int patience = 20000; !(condition); tick(scene))                                                    \
    assert_true(--patience > 0)

static stage *play_looped(const char *location, bool stream) {
    stage *scene = open_stage(BELL_OUTPUT_OFFLINE, 10);
    bell_clip clip;
    assert_ok(try_load(scene, location, stream, &clip));
    stage_loop(scene, clip);
    stage_run(scene, 100 * TICK);
    return scene;
}

static void every_format_sounds_the_same_from_a_url(void **state) {
    (void)state;
    static const char *const names[] = {"wav/loop_smpl.wav",         "aiff/loop_inst.aiff",
                                        "flac/loop_tags.flac",       "opus/loop_tags.opus",
                                        "vorbis/loop_start_end.ogg", "mp3/id3v2_big_cover.mp3"};
    web_server *server = web_server_start(AUDIO_FILES);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        stage *local = play_looped(path_join(AUDIO_FILES, names[i]).text, false);
        assert_at_least(stage_rms(local, LEFT, 0, local->frame_count), 0.01);
        for (int stream = 0; stream < 2; stream++) {
            stage *remote = play_looped(web_server_url(server, names[i]).text, stream);
            assert_true(memcmp(local->samples, remote->samples, 2 * sizeof(float) * local->frame_count) == 0);
            stage_close(remote);
        }
        stage_close(local);
    }
    web_server_stop(server);
}

static void a_stream_counts_its_requests_and_stays_small(void **state) {
    const project *it = *state;
    web_server *server = web_server_start(it->audio.text);
    stage *scene = open_stage(BELL_OUTPUT_OFFLINE, 10);
    const bell_clip clip = stream_theme(scene, server);
    const size_t idle_bytes = scene->memory.live_bytes;
    const unsigned idle_requests = server->request_count;
    const bell_voice voice = stage_play(scene, clip, NULL);
    check_heard(scene, stage_run(scene, 370 * TICK), it->theme.text, 0, 370 * TICK);
    const bell_stream_info info = stream_info_of(scene, voice);
    assert_int_equal(info.byte_count, WAV_HEADER_BYTES + 4 * THEME_FRAMES);
    assert_int_equal(info.read_count, server->request_count - idle_requests);
    assert_int_equal(server->connection_count, 1);
    assert_at_most(scene->memory.peak_bytes - idle_bytes, 1500000);
    stage_close(scene);
    web_server_stop(server);
}

static void a_wrong_reply_fails_the_stream_until_a_seek(void **state) {
    static const struct {
        web_fault fault;
        const char *words;
    } cases[] = {
        {WEB_IGNORES_RANGE, "answered 200"},
        {WEB_SHIFTS_RANGE, "wrong Content-Range"},
        {WEB_CHANGES_TOTAL, "changed"},
        {WEB_SENDS_MORE, "oversized"},
        {WEB_CUTS_BODY, "short"},
        {WEB_FAILS, "HTTP 503"},
    };
    const project *it = *state;
    web_server *server = web_server_start(it->audio.text);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stage *scene = open_stage(BELL_OUTPUT_OFFLINE, 10);
        scene->engine->host->workers.stream_limits.server_seconds = 0.1;
        const bell_voice voice = stage_play(scene, stream_theme(scene, server), NULL);
        stage_run(scene, TICK);
        server->fault = cases[i].fault;
        stage_run(scene, 300 * TICK);
        const bell_stream_info info = stream_info_of(scene, voice);
        assert_int_equal(info.state, BELL_STREAM_FAILED);
        assert_result(info.error.code, BELL_ERROR_NETWORK);
        assert_contains(info.error.message, cases[i].words);
        assert_contains(info.error.message, "/theme.wav");
        server->fault = WEB_HONEST;
        const unsigned request_count = server->request_count;
        const uint32_t quiet = stage_run(scene, 20 * TICK);
        assert_near(stage_peak(scene, LEFT, quiet, scene->frame_count), 0, 0);
        assert_int_equal(server->request_count, request_count);
        assert_ok(bell_voice_seek(scene->engine, voice, 5, 0));
        check_heard(scene, stage_run(scene, 3 * TICK) + TICK, it->theme.text, 5 * RATE + TICK, TICK);
        stage_close(scene);
    }
    web_server_stop(server);
}

static void a_load_names_its_failure_and_can_be_tried_again(void **state) {
    const project *it = *state;
    web_server *server = web_server_start(it->audio.text);
    const test_path url = web_server_url(server, "hit.wav");
    stage *scene = stage_open();
    bell_clip clip;
    assert_result(try_load(scene, url.text, false, &clip), BELL_ERROR_STATE);
    assert_contains(bell_last_error(scene->engine)->hint, "bell_enable_http");
    assert_ok(bell_enable_http(scene->engine, NULL));
    assert_result(try_load(scene, web_server_url(server, "miss.wav").text, true, &clip),
                  BELL_ERROR_NOT_FOUND);
    server->fault = WEB_DENIES;
    assert_result(try_load(scene, url.text, false, &clip), BELL_ERROR_NETWORK);
    server->fault = WEB_HONEST;
    assert_ok(try_load(scene, url.text, false, &clip));
    assert_int_equal(server->request_count, 3);
    stage_close(scene);

    scene = open_stage(BELL_OUTPUT_OFFLINE, 0.05f);
    server->fault = WEB_STALLS;
    assert_result(try_load(scene, url.text, true, &clip), BELL_ERROR_NETWORK);
    assert_contains(bell_last_error(scene->engine)->message, "timed out");
    stage_close(scene);
    web_server_stop(server);
}

static void many_streams_share_eight_reads(void **state) {
    const project *it = *state;
    web_server *server = web_server_start(it->audio.text);
    stage *scene = open_stage(BELL_OUTPUT_CALLBACK, 3600);
    const bell_clip clip = stream_theme(scene, server);
    server->fault = WEB_STALLS;
    bell_voice voices[20];
    for (size_t i = 0; i < 20; i++)
        voices[i] = stage_loop(scene, clip);
    run_until(scene, server->stalled_count > 1);
    for (int i = 0; i < 100; i++) {
        tick(scene);
        assert_at_most(server->stalled_count, 8);
    }
    server->fault = WEB_HONEST;
    for (size_t i = 0; i < 20; i++)
        run_until(scene, stream_info_of(scene, voices[i]).state == BELL_STREAM_PLAYING);
    assert_at_most(server->connection_count, 8);

    // Closing cancels reads that would wait for an hour.
    server->fault = WEB_STALLS_IN_BODY;
    run_until(scene, server->stalled_count > 0);
    stage_close(scene);
    web_server_await(&server->open_count, 0);
    web_server_stop(server);
}

static void rapid_seeks_cancel_their_reads_and_the_last_one_wins(void **state) {
    const project *it = *state;
    noise_file_write(it->theme.text, 60 * RATE, 3);
    web_server *server = web_server_start(it->audio.text);
    stage *scene = open_stage(BELL_OUTPUT_CALLBACK, 3600);
    const bell_voice voice = stage_play(scene, stream_theme(scene, server), NULL);
    run_until(scene, stream_info_of(scene, voice).state == BELL_STREAM_PLAYING);
    server->fault = WEB_STALLS;
    for (int i = 0; i < 10; i++) {
        const unsigned request_count = server->request_count;
        for (int j = 0; j < 10; j++)
            assert_ok(bell_voice_seek(scene->engine, voice, 10 + 4 * i + 0.1 * j, 0));
        run_until(scene, server->request_count > request_count && server->stalled_count == 1);
        assert_at_most(server->request_count - request_count, 2);
    }
    assert_true(stream_info_of(scene, voice).is_seek_pending);
    server->fault = WEB_HONEST;
    run_until(scene, stream_info_of(scene, voice).state == BELL_STREAM_PLAYING);
    assert_between(stream_info_of(scene, voice).position_seconds, 46.9, 47);
    stage_close(scene);
    web_server_stop(server);
}

static void a_paused_seek_reads_nothing(void **state) {
    const project *it = *state;
    web_server *server = web_server_start(it->audio.text);
    stage *scene = open_stage(BELL_OUTPUT_OFFLINE, 10);
    const bell_voice voice = stage_play(scene, stream_theme(scene, server), NULL);
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, 0));
    stage_run(scene, 4 * TICK);
    const unsigned request_count = server->request_count;
    assert_ok(bell_voice_seek(scene->engine, voice, 5, 0));
    for (int i = 0; i < 6 * 8; i++)
        tick(scene);
    assert_int_equal(server->request_count, request_count);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
    check_heard(scene, stage_run(scene, 3 * TICK) + TICK, it->theme.text, 5 * RATE + TICK, TICK);
    stage_close(scene);
    web_server_stop(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_sounds_the_same_from_a_url),
        project_test(a_stream_counts_its_requests_and_stays_small),
        project_test(a_wrong_reply_fails_the_stream_until_a_seek),
        project_test(a_load_names_its_failure_and_can_be_tried_again),
        project_test(many_streams_share_eight_reads),
        project_test(rapid_seeks_cancel_their_reads_and_the_last_one_wins),
        project_test(a_paused_seek_reads_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
