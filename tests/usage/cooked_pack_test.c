// A game that ships a cooked pack: it loads by GUID, and streams its long tracks from a server.
// Needs: JSON HTTP
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

#include <stdio.h>

static bell_clip load(stage *game, const char *place, const char *guid) {
    bell_pack pack;
    bell_clip clip;
    assert_ok(bell_pack_open(game->engine, place, &pack));
    assert_ok(bell_pack_load(game->engine, pack, guid, NULL, &clip));
    assert_ok(bell_pack_close(game->engine, pack));
    return clip;
}

static void a_cooked_clip_loads_by_guid_and_a_damaged_one_says_what_to_do(void **state) {
    const project *assets = *state;
    project_cook(assets, 0);
    stage *game = stage_open();
    const test_path artifact = project_artifact(assets, HIT_GUID);
    file_flip(artifact.text, 1000);
    bell_pack pack;
    bell_clip hit;
    assert_ok(bell_pack_open(game->engine, assets->pack.text, &pack));
    assert_result(bell_pack_load(game->engine, pack, "hit", NULL, &hit), BELL_ERROR_ARGUMENT);
    assert_result(bell_pack_load(game->engine, pack, OTHER_GUID, NULL, &hit), BELL_ERROR_NOT_FOUND);
    assert_result(bell_pack_load(game->engine, pack, HIT_GUID, NULL, &hit), BELL_ERROR_INTEGRITY);
    assert_contains(bell_last_error(game->engine)->hint, "ook");

    file_flip(artifact.text, 1000);
    assert_ok(bell_pack_load(game->engine, pack, HIT_GUID, NULL, &hit));
    stage_play(game, hit, NULL);
    check_heard(game, stage_run(game, HIT_FRAMES), assets->hit.text, 0, HIT_FRAMES);
    stage_close(game);
}

static void check_report(const project *assets, const char *guid, const char *check, const char *expected) {
    const program_result report = run_bellcote("verify", assets->pack.text, "--guid", guid, "--json");
    bell_document *document;
    assert_ok(bell_document_parse(report.output, report.output_bytes, &document, NULL));
    const bell_value *root = bell_document_get_root(document),
                     *asset = bell_value_get_item(bell_value_get_field(root, "assets"), 0);
    const bell_value *result = bell_value_get_field(bell_value_get_field(root, check) ? root : asset, check);
    assert_string_equal(bell_value_get_string(bell_value_get_field(result, "state")), expected);
    assert_non_null(bell_value_get_string(bell_value_get_field(result, "hint")));
    bell_document_close(document);
}

static void a_build_tool_reads_the_cook_the_package_and_the_artifact_apart(void **state) {
    const project *assets = *state;
    check_report(assets, HIT_GUID, "package", "not_checked");
    project_cook(assets, 0);
    check_report(assets, HIT_GUID, "package", "passed");
    check_report(assets, HIT_GUID, "cook", "current");
    check_report(assets, OTHER_GUID, "cook", "not_cooked");
    check_report(assets, OTHER_GUID, "artifact", "not_checked");

    file_flip(assets->hit.text, 1000);
    check_report(assets, HIT_GUID, "cook", "stale");
    check_report(assets, HIT_GUID, "artifact", "passed");
    assert_int_equal(remove(assets->hit.text), 0);
    check_report(assets, HIT_GUID, "cook", "unknown");
    file_flip(project_artifact(assets, THEME_GUID).text, 1000);
    check_report(assets, THEME_GUID, "artifact", "failed");
    check_report(assets, THEME_GUID, "cook", "current");
}

typedef struct online_game {
    web_server *server;
    stage *game;
    bell_clip theme;
} online_game;

static online_game go_online(const project *assets, bell_engine_options options) {
    project_cook(assets, 0);
    online_game online = {web_server_start(assets->root), stage_open_with(options), {0}};
    assert_ok(bell_enable_http(online.game->engine, NULL));
    online.theme = load(online.game, web_server_url(online.server, "pack").text, THEME_GUID);
    return online;
}

static void go_offline(online_game online) {
    stage_close(online.game);
    web_server_stop(online.server);
}

static bell_stream_totals totals_of(stage *game) {
    bell_stream_totals totals = {.size = sizeof totals};
    assert_ok(bell_get_stream_totals(game->engine, &totals));
    return totals;
}

static void a_long_track_comes_by_the_window_and_loops_with_no_gap(void **state) {
    const project *assets = *state;
    const online_game online = go_online(assets, stage_defaults());
    stage *game = online.game;
    assert_at_most(stage_status(game).clip_bytes, SECOND_BYTES);
    const bell_voice theme = stage_loop(game, online.theme);

    stage_run(game, TICK);
    assert_between(stream_info_of(game, theme).byte_count, SECOND_BYTES, 3 * SECOND_BYTES + 1000);
    stage_run(game, THEME_FRAMES);
    check_heard(game, 0, assets->theme.text, 0, THEME_FRAMES);
    check_heard(game, THEME_FRAMES, assets->theme.text, 0, TICK);
    assert_int_equal(stream_info_of(game, theme).state, BELL_STREAM_PLAYING);
    assert_int_equal(totals_of(game).byte_count, stream_info_of(game, theme).byte_count);
    assert_between(totals_of(game).buffer_bytes, 1, stage_status(game).clip_bytes);
    go_offline(online);
}

static void a_paused_stream_seeks_to_the_nearest_frame_without_reading(void **state) {
    const project *assets = *state;
    const online_game online = go_online(assets, stage_defaults());
    stage *game = online.game;
    const bell_voice theme = stage_play(game, online.theme, NULL);
    stage_run(game, TICK);
    assert_ok(bell_voice_set_paused(game->engine, theme, true, 0));
    stage_run(game, TICK);

    const unsigned request_count = online.server->request_count;
    assert_ok(bell_voice_seek(game->engine, theme, 5 + 0.6 / RATE, 0));
    stage_run(game, 4 * TICK);
    assert_int_equal(stream_info_of(game, theme).state, BELL_STREAM_PAUSED);
    assert_int_equal(online.server->request_count, request_count);

    assert_ok(bell_voice_set_paused(game->engine, theme, false, 0));
    check_heard(game, stage_run(game, 2 * RATE), assets->theme.text, 5 * RATE + 1, RATE);
    assert_int_equal(stream_info_of(game, theme).state, BELL_STREAM_ENDED);
    assert_int_equal(totals_of(game).buffer_bytes, 0);
    go_offline(online);
}

static void a_bad_window_is_never_heard_and_only_a_seek_tries_again(void **state) {
    const project *assets = *state;
    const online_game online = go_online(assets, stage_defaults());
    stage *game = online.game;
    const struct {
        web_fault fault;
        bell_result code;
    } replies[] = {{WEB_IGNORES_RANGE, BELL_ERROR_NETWORK},
                   {WEB_SHIFTS_RANGE, BELL_ERROR_NETWORK},
                   {WEB_SENDS_MORE, BELL_ERROR_NETWORK},
                   {WEB_CORRUPTS, BELL_ERROR_INTEGRITY}};
    for (size_t i = 0; i < sizeof replies / sizeof *replies; i++) {
        online.server->fault = replies[i].fault;
        const bell_voice theme = stage_play(game, online.theme, NULL);
        const uint32_t start = stage_run(game, 2 * TICK);
        assert_int_equal(stream_info_of(game, theme).state, BELL_STREAM_FAILED);
        assert_result(stream_info_of(game, theme).error.code, replies[i].code);

        online.server->fault = WEB_HONEST;
        stage_run(game, 4 * TICK);
        assert_near(stage_peak(game, LEFT, start, game->frame_count), 0, 0);
        assert_ok(bell_voice_seek(game->engine, theme, 1, 0));
        check_heard(game, stage_run(game, 2 * TICK) + TICK, assets->theme.text, RATE + TICK, TICK);
        assert_ok(bell_voice_stop(game->engine, theme, 0));
        stage_run(game, TICK);
    }
    go_offline(online);
}

#define PLAY_UNTIL(game, condition) AWAIT((stage_run(game, TICK), condition))

static void a_slow_server_freezes_the_playhead_and_a_seek_is_pending_until_its_window_comes(void **state) {
    const project *assets = *state;
    bell_engine_options live = stage_defaults();
    live.output = BELL_OUTPUT_CALLBACK;
    const online_game online = go_online(assets, live);
    stage *game = online.game;
    const bell_voice theme = stage_loop(game, online.theme);
    PLAY_UNTIL(game, stream_info_of(game, theme).state == BELL_STREAM_PLAYING);

    online.server->fault = WEB_STALLS;
    PLAY_UNTIL(game,
               online.server->stalled_count && stream_info_of(game, theme).state == BELL_STREAM_BUFFERING);
    stage_run(game, 2 * RATE);
    const bell_stream_info starved = stream_info_of(game, theme);
    assert_at_least(starved.underrun_count, 1);
    assert_near(stage_settle(game), 0, 0);
    assert_near(stream_info_of(game, theme).position_seconds, starved.position_seconds, 0);

    assert_ok(bell_voice_seek(game->engine, theme, 5, BELL_SMOOTH));
    stage_run(game, TICK);
    assert_true(stream_info_of(game, theme).is_seek_pending);
    online.server->fault = WEB_HONEST;
    PLAY_UNTIL(game, stream_info_of(game, theme).state == BELL_STREAM_PLAYING);
    assert_false(stream_info_of(game, theme).is_seek_pending);
    assert_near(stream_info_of(game, theme).position_seconds, 5, 0.05);
    go_offline(online);
}

static void streams_are_paid_from_the_clips_budget_and_one_too_many_is_refused(void **state) {
    const project *assets = *state;
    bell_engine_options small = stage_defaults();
    small.max_clip_bytes = 3 << 19;
    const online_game online = go_online(assets, small);
    stage *game = online.game;
    const bell_voice first = stage_play(game, online.theme, NULL);
    stage_run(game, TICK);
    assert_result(bell_play(game->engine, online.theme, NULL, NULL), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(game->engine)->message, "max_clip_bytes");

    assert_ok(bell_voice_stop(game->engine, first, 0));
    stage_run(game, 2 * TICK);
    stage_play(game, online.theme, NULL);
    check_heard(game, stage_run(game, TICK), assets->theme.text, 0, TICK);
    go_offline(online);
}

// Plays a clip through all that a source can have.
static void play_dressed(stage *game, bell_clip clip) {
    const bell_listener camera = bell_listener_defaults();
    const bell_effect_options lowpass = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    bell_play_options options = play_at(3);
    options.rate = 1.5f;
    options.gain = 0.5f;
    assert_ok(bell_set_listener(game->engine, &camera));
    assert_ok(bell_bus_set_send(game->engine, bell_sfx_bus, bell_ui_bus, 0.5f, false, 0));
    assert_ok(bell_voice_add_effect(game->engine, stage_play(game, clip, &options), &lowpass, NULL));
    stage_run(game, RATE);
}

static void a_stream_has_the_rate_place_filters_and_sends_of_a_clip_in_memory(void **state) {
    const project *assets = *state;
    const online_game online = go_online(assets, stage_defaults());
    stage *buffered = stage_open();
    bell_clip whole;
    assert_ok(bell_clip_load(buffered->engine, assets->theme.text, NULL, &whole));

    play_dressed(online.game, online.theme);
    play_dressed(buffered, whole);
    assert_at_least(stage_rms(buffered, RIGHT, 0, RATE), 0.001);
    assert_memory_equal(online.game->samples, buffered->samples, sizeof(float) * 2 * RATE);
    stage_close(buffered);
    go_offline(online);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(a_cooked_clip_loads_by_guid_and_a_damaged_one_says_what_to_do),
        project_test(a_build_tool_reads_the_cook_the_package_and_the_artifact_apart),
        project_test(a_long_track_comes_by_the_window_and_loops_with_no_gap),
        project_test(a_paused_stream_seeks_to_the_nearest_frame_without_reading),
        project_test(a_bad_window_is_never_heard_and_only_a_seek_tries_again),
        project_test(a_slow_server_freezes_the_playhead_and_a_seek_is_pending_until_its_window_comes),
        project_test(streams_are_paid_from_the_clips_budget_and_one_too_many_is_refused),
        project_test(a_stream_has_the_rate_place_filters_and_sends_of_a_clip_in_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
