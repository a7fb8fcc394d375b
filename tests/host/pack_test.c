// Opening packs, and loading from them by GUID.
// Needs: JSON HTTP
#include "host/os/files.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

#define VERSION_1_PACK TEST_DATA "/pack-version-1"

static bell_pack open_pack(stage *scene, const char *folder) {
    bell_pack pack;
    assert_ok(bell_pack_open(scene->engine, folder, &pack));
    return pack;
}

static bell_clip load(stage *scene, bell_pack pack, const char *guid) {
    bell_clip clip;
    assert_ok(bell_pack_load(scene->engine, pack, guid, NULL, &clip));
    return clip;
}

static bell_clip_info info_of(stage *scene, bell_clip clip) {
    bell_clip_info info = {.size = sizeof info};
    assert_ok(bell_clip_get_info(scene->engine, clip, &info));
    return info;
}

static void check_refused(stage *scene, bell_pack pack, const char *guid, bell_result code,
                          const char *words) {
    bell_clip clip = {1};
    assert_result(bell_pack_load(scene->engine, pack, guid, NULL, &clip), code);
    assert_contains(bell_last_error(scene->engine)->message, words);
    assert_int_equal(clip.id, 0);
}

// The pack is closed before anything plays, and while the background loads may be under way.
static void check_plays(stage *scene, const project *it, const char *folder, bool background) {
    const bell_pack pack = open_pack(scene, folder);
    bell_clip_options options = bell_clip_defaults();
    options.background = background;
    bell_clip clips[2];
    assert_ok(bell_pack_load(scene->engine, pack, HIT_GUID, &options, &clips[0]));
    assert_ok(bell_pack_load(scene->engine, pack, THEME_GUID, &options, &clips[1]));
    assert_ok(bell_pack_close(scene->engine, pack));
    check_refused(scene, pack, HIT_GUID, BELL_ERROR_STALE, "pack");
    assert_ok(bell_clips_wait(scene->engine, clips, 2));
    assert_int_equal(info_of(scene, clips[0]).kind, BELL_CLIP_IN_MEMORY);
    assert_int_equal(info_of(scene, clips[1]).kind, BELL_CLIP_STREAMED);
    stage_play(scene, clips[0], NULL);
    check_heard(scene, stage_run(scene, 4 * TICK), it->hit.text, 0, HIT_FRAMES);
    const size_t idle_bytes = scene->memory.live_bytes;
    const bell_voice voice = stage_play(scene, clips[1], NULL);
    const uint32_t first = stage_run(scene, 370 * TICK);
    assert_at_most(scene->memory.live_bytes - idle_bytes, 1500000);
    const bell_stream_info stream = stream_info_of(scene, voice);
    assert_int_equal(stream.byte_count, WAV_HEADER_BYTES + 4 * THEME_FRAMES);
    stage_run(scene, 10 * TICK);
    check_heard(scene, first, it->theme.text, 0, THEME_FRAMES);
    stage_close(scene);
}

static void assets_play_exactly_from_a_folder(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    check_plays(stage_open(), it, it->pack.text, false);
    check_plays(stage_open(), it, path_join(it->pack.text, "").text, true);
}

static bell_result open_in_folder(void *user, const char *path, void **file, uint64_t *byte_count) {
    return bell_file_system_or_default(NULL).open(NULL, path_join(user, path).text, file, byte_count);
}

static void assets_play_exactly_from_the_games_file_system(void **state) {
    project *it = *state;
    project_cook(it, 0);
    bell_file_system files = bell_file_system_or_default(NULL);
    files.open = open_in_folder;
    files.user = it->pack.text;
    bell_engine_options options = stage_defaults();
    options.file_system = &files;
    check_plays(stage_open_with(options), it, "", true);
}

static void assets_play_exactly_from_a_url(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    web_server *server = web_server_start(it->root);
    stage *scene = stage_open();
    assert_ok(bell_enable_http(scene->engine, NULL));
    const bell_pack pack = open_pack(scene, web_server_url(server, "pack").text);
    server->fault = WEB_CORRUPTS;
    check_refused(scene, pack, HIT_GUID, BELL_ERROR_INTEGRITY, "does not match its SHA-256");
    server->fault = WEB_HONEST;
    check_plays(scene, it, web_server_url(server, "pack?token=a/b").text, true);
    web_server_stop(server);
}

static void a_corrupt_window_is_never_heard_and_a_seek_tries_again(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    const test_path artifact = project_artifact(it, THEME_GUID);
    file_flip(artifact.text, WAV_HEADER_BYTES + 5 * SECOND_BYTES - 1);
    stage *scene = stage_open();
    const bell_voice voice =
        stage_play(scene, load(scene, open_pack(scene, it->pack.text), THEME_GUID), NULL);
    stage_run(scene, 320 * TICK);
    const bell_stream_info failed = stream_info_of(scene, voice);
    assert_int_equal(failed.state, BELL_STREAM_FAILED);
    assert_result(failed.error.code, BELL_ERROR_INTEGRITY);
    assert_contains(failed.error.message, "from byte 917504 to 983040");
    check_heard(scene, 0, it->theme.text, 0, 3 * RATE);
    assert_near(stage_peak(scene, LEFT, 917504 / 4, scene->frame_count), 0, 0);

    file_flip(artifact.text, WAV_HEADER_BYTES + 5 * SECOND_BYTES - 1);
    stage_run(scene, 10 * TICK);
    assert_int_equal(stream_info_of(scene, voice).read_count, failed.read_count);
    assert_ok(bell_voice_seek(scene->engine, voice, 4, 0));
    check_heard(scene, stage_run(scene, 80 * TICK) + TICK, it->theme.text, 4 * RATE + TICK, RATE);
    stage_close(scene);
}

static void a_damaged_artifact_does_not_load(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    const test_path hit = project_artifact(it, HIT_GUID), theme = project_artifact(it, THEME_GUID);
    stage *scene = stage_open();
    const bell_pack pack = open_pack(scene, it->pack.text);
    file_flip(hit.text, WAV_HEADER_BYTES + 4 * HIT_FRAMES - 1);
    check_refused(scene, pack, HIT_GUID, BELL_ERROR_INTEGRITY, "hit.wav");
    file_flip(theme.text, 24);
    check_refused(scene, pack, THEME_GUID, BELL_ERROR_INTEGRITY, "from byte 0 to 65536");
    file_resize(theme.text, 100);
    check_refused(scene, pack, THEME_GUID, BELL_ERROR_INTEGRITY, "it has 100 bytes");
    file_remove(hit.text);
    check_refused(scene, pack, HIT_GUID, BELL_ERROR_NOT_FOUND, ".audio");
    check_refused(scene, pack, OTHER_GUID, BELL_ERROR_NOT_FOUND, OTHER_GUID);
    check_refused(scene, pack, "hit.wav", BELL_ERROR_ARGUMENT, "not a GUID");
    assert_int_equal(stage_status(scene).clip_count, 0);
    project_cook(it, 0);
    load(scene, pack, HIT_GUID);
    stage_close(scene);
}

static void a_guid_names_its_clip_and_a_later_pack_replaces_it(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    stage *scene = stage_open();
    const bell_pack pack = open_pack(scene, it->pack.text);
    const bell_clip clip = load(scene, pack, "{0A0A0A0A11114111811100000000000A}");
    assert_int_equal(load(scene, pack, HIT_GUID).id, clip.id);
    assert_string_equal(info_of(scene, clip).name, HIT_GUID);
    noise_file_write(it->hit.text, 77, 9);
    project_cook(it, 0);
    assert_int_equal(load(scene, open_pack(scene, it->pack.text), HIT_GUID).id, clip.id);
    assert_int_equal(info_of(scene, clip).frame_count, 77);
    stage_close(scene);
}

static void only_real_guids_parse(void **state) {
    (void)state;
    static const char *const wrong[] = {"",
                                        "{}",
                                        HIT_GUID "0",
                                        "{" HIT_GUID,
                                        HIT_GUID "}",
                                        "0a0a0a0a-1111-4111-8111-00000000000",
                                        "0a0a0a0a1111-4111-8111-00000000000a",
                                        "0g0a0a0a-1111-4111-8111-00000000000a",
                                        NULL};
    bell_guid guid = {"kept"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_result(bell_guid_parse(wrong[i], &guid, NULL), BELL_ERROR_ARGUMENT);
    assert_string_equal(guid.text, "kept");
}

static void a_wrong_index_is_refused_by_name(void **state) {
    static const struct {
        const char *from, *to, *words;
        bell_result code;
    } cases[] = {
        {"\"version\": 1", "\"version\": 3", "format version 3", BELL_ERROR_UNSUPPORTED},
        {"\"version\": 1", "\"version\": 0.5", "\"version\"", BELL_ERROR_FORMAT},
        {"\"assets\"", "\"things\"", "\"assets\"", BELL_ERROR_FORMAT},
        {"\"sha256\": \"", "\"sha256\": \"../../", "assets[0]: a hash in \"sha256\"", BELL_ERROR_FORMAT},
        {"\"guid\": \"" THEME_GUID, "\"guid\": \"" HIT_GUID, "an earlier asset", BELL_ERROR_FORMAT},
        {"\"buffered\"", "\"baked\"", "\"playback\"", BELL_ERROR_FORMAT},
        {"\"bytes\": ", "\"bytes\": -", "\"bytes\"", BELL_ERROR_FORMAT},
        {"\"header_bytes\": ", "\"header_bytes\": 99", "less than", BELL_ERROR_FORMAT},
        {"\"window_bytes\": 2000", "\"window_bytes\": 0", "\"window_bytes\"", BELL_ERROR_FORMAT},
        {"\"window_bytes\": 2000", "\"window_bytes\": 1000", "3 hashes for 5 windows", BELL_ERROR_FORMAT},
        {"\"assets\":", "\"assets\"", "line 4", BELL_ERROR_FORMAT},
        {"{", "\xEF\xBB\xBF{\"added_later\": [],\r\n", "", BELL_OK},
    };
    const file_content good = file_read(VERSION_1_PACK "/" BELL_PACK_INDEX);
    stage *scene = stage_open();
    bell_pack pack;
    assert_result(bell_pack_open(scene->engine, *state, &pack), BELL_ERROR_NOT_FOUND);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *text = (const char *)good.bytes, *place = strstr(text, cases[i].from);
        assert_non_null(place);
        char changed[4096];
        const int length = snprintf(changed, sizeof changed, "%.*s%s%s", (int)(place - text), text,
                                    cases[i].to, place + strlen(cases[i].from));
        file_write(path_join(*state, BELL_PACK_INDEX).text, changed, (size_t)length);
        assert_result(bell_pack_open(scene->engine, *state, &pack), cases[i].code);
        assert_contains(bell_last_error(scene->engine)->message, cases[i].words);
    }
    stage_close(scene);
    free(good.bytes);
}

// Frame i of both assets is 10 i - 12000, in 16-bit steps. Never cook this pack again.
static void a_version_1_pack_still_opens(void **state) {
    (void)state;
    stage *scene = stage_open();
    const bell_pack pack = open_pack(scene, VERSION_1_PACK);
    bell_pack_info info = {.size = sizeof info};
    bell_asset_info asset = {.size = sizeof asset};
    assert_ok(bell_pack_get_info(scene->engine, pack, &info));
    assert_int_equal(info.asset_count, 2);
    assert_ok(bell_pack_get_asset(scene->engine, pack, 1, &asset));
    assert_string_equal(asset.name, "theme.wav");
    assert_true(asset.is_streamed);
    assert_result(bell_pack_get_asset(scene->engine, pack, 2, &asset), BELL_ERROR_ARGUMENT);
    float samples[100];
    assert_ok(bell_clip_read(scene->engine, load(scene, pack, HIT_GUID), 0, 100, samples));
    for (int i = 0; i < 100; i++)
        assert_near(samples[i], (10 * i - 12000) / 32768.0, 0);
    const bell_clip theme = load(scene, pack, THEME_GUID);
    const bell_clip_info facts = info_of(scene, theme);
    assert_int_equal(facts.sample_rate, 1000);
    assert_int_equal(facts.frame_count, 2500);
    assert_int_equal(facts.loop_count, 1);
    assert_int_equal(facts.loops[0].start_frame, 500);
    assert_int_equal(facts.loops[0].end_frame, 2000);
    assert_int_equal(facts.marker_count, 1);
    assert_int_equal(facts.markers[0].frame, 1234);
    assert_string_equal(facts.markers[0].label, "drop");
    stage_play(scene, theme, NULL);
    stage_run(scene, 160 * TICK);
    for (int i = 100; i < 2500; i += 100)
        assert_near(stage_at(scene, 48 * i, LEFT), (10 * i - 12000) / 32768.0, 1e-4);
    stage_close(scene);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    size_t number = 0;
    for (bell_result result = BELL_ERROR_MEMORY; result != BELL_OK;) {
        stage *scene = stage_open();
        scene->memory.refuse_number = scene->memory.allocation_count + ++number;
        bell_pack pack;
        bell_clip clip;
        if (!(result = bell_pack_open(scene->engine, VERSION_1_PACK, &pack)) &&
            !(result = bell_pack_check(scene->engine, pack, THEME_GUID)))
            result = bell_pack_load(scene->engine, pack, HIT_GUID, NULL, &clip);
        if (result != BELL_OK)
            assert_result(result, BELL_ERROR_MEMORY);
        stage_close(scene);
    }
    assert_at_least(number, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(assets_play_exactly_from_a_folder),
        project_test(assets_play_exactly_from_the_games_file_system),
        project_test(assets_play_exactly_from_a_url),
        project_test(a_corrupt_window_is_never_heard_and_a_seek_tries_again),
        project_test(a_damaged_artifact_does_not_load),
        project_test(a_guid_names_its_clip_and_a_later_pack_replaces_it),
        cmocka_unit_test(only_real_guids_parse),
        temp_folder_test(a_wrong_index_is_refused_by_name),
        cmocka_unit_test(a_version_1_pack_still_opens),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
