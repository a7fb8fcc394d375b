// `bellcote cook` and `bellcote verify`.
// Needs: JSON HTTP VORBIS OPUS FLAC MP3
#include "host/os/thread.h"
#include "support/decoded.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

#include <jansson.h>

static const char *state_of(const json_t *owner, const char *check) {
    const json_t *found = json_object_get(owner, check);
    assert_true(json_string_length(json_object_get(found, "message")) > 0);
    assert_true(json_string_length(json_object_get(found, "hint")) > 0);
    return json_string_value(json_object_get(found, "state"));
}

// `expected` is the package's state, then "cook/artifact" for each asset.
static void check_report(program_result result, int exit_code, const char *expected) {
    json_t *report = json_loads(result.output, 0, NULL);
    assert_non_null(report);
    char text[1024];
    int length = snprintf(text, sizeof text, "%s", state_of(report, "package"));
    const json_t *rows = json_object_get(report, "assets");
    for (size_t i = 0; i < json_array_size(rows); i++)
        length += snprintf(text + length, sizeof text - (size_t)length, " %s/%s",
                           state_of(json_array_get(rows, i), "cook"),
                           state_of(json_array_get(rows, i), "artifact"));
    assert_string_equal(text, expected);
    assert_int_equal(result.exit_code, exit_code);
    assert_int_equal(json_is_true(json_object_get(report, "ok")), exit_code == 0);
    json_decref(report);
}

static void check_verify(const project *it, int exit_code, const char *expected) {
    check_report(run_bellcote("verify", it->pack.text, "--json"), exit_code, expected);
}

#define ALL_WELL "passed current/passed current/passed"

static void check_cook(const project *it, int exit_code, const char *words) {
    const program_result result = project_cook(it, exit_code);
    assert_contains(exit_code ? result.errors : result.output, words);
}

static void check_same_file(const char *path, file_content expected) {
    const file_content content = file_read(path);
    assert_int_equal(content.byte_count, expected.byte_count);
    assert_true(memcmp(content.bytes, expected.bytes, content.byte_count) == 0);
    free(content.bytes);
    free(expected.bytes);
}

static void check_file_has(const char *path, const char *words) {
    const file_content content = file_read(path);
    assert_contains((const char *)content.bytes, words);
    free(content.bytes);
}

static void copy_in(const project *it, const char *from, const char *name) {
    file_copy(from, path_join(it->audio.text, name).text);
}

static int artifact_count(const project *it) {
    return folder_entry_count(path_join(it->pack.text, "artifacts").text);
}

static void only_what_changed_is_cooked_again(void **state) {
    const project *it = *state;
    check_cook(it, 0, "2 cooked, 0 unchanged");
    check_same_file(project_artifact(it, HIT_GUID).text, file_read(it->hit.text));
    check_same_file(project_artifact(it, THEME_GUID).text, file_read(it->theme.text));
    const file_content index = file_read(it->index.text);
    check_cook(it, 0, "0 cooked, 2 unchanged");
    check_same_file(it->index.text, index);
    check_verify(it, 0, ALL_WELL);

    file_flip(it->hit.text, 100);
    check_verify(it, 1, "passed stale/passed current/passed");
    check_cook(it, 0, "1 cooked, 1 unchanged");
    settings_file_write(it->theme.text, "{\"guid\": \"" THEME_GUID "\", \"playback\": \"buffered\"}");
    check_verify(it, 1, "passed current/passed stale/passed");
    check_cook(it, 0, "1 cooked, 1 unchanged");
    check_verify(it, 0, ALL_WELL);

    file_remove(it->hit.text);
    check_verify(it, 0, "passed current/passed unknown/passed");
    const program_result result = project_cook(it, 0);
    assert_contains(result.output, "removed  " HIT_GUID);
    assert_contains(result.errors, "hit.wav.cook.json: its source is gone");
    assert_int_equal(artifact_count(it), 1);
    assert_int_equal(folder_entry_count(path_join(it->pack.text, "receipts").text), 1);
}

// Rewrites the receipts as if the first cooker had made them.
static void make_receipts_old(const project *it) {
    json_t *index = json_load_file(it->index.text, 0, NULL);
    char name[128];
    snprintf(name, sizeof name, "receipts/%s.json", json_string_value(json_object_get(index, "receipts")));
    const test_path path = path_join(it->pack.text, name);
    json_t *receipts = json_load_file(path.text, 0, NULL), *receipt;
    const char *guid;
    json_object_foreach(json_object_get(receipts, "assets"), guid, receipt)
        json_object_set_new(receipt, "cooker", json_integer(1));
    assert_int_equal(json_dump_file(receipts, path.text, 0), 0);
    json_decref(receipts);
    json_decref(index);
}

static void an_older_cook_is_stale_only_if_its_bytes_would_differ(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    make_receipts_old(it);
    check_verify(it, 0, ALL_WELL);

    json_t *index = json_load_file(it->index.text, 0, NULL), *assets = json_object_get(index, "assets");
    json_object_set(json_array_get(assets, 0), "sha256",
                    json_object_get(json_array_get(assets, 1), "sha256"));
    assert_int_equal(json_dump_file(index, it->index.text, 0), 0);
    json_decref(index);
    check_verify(it, 1, "passed stale/failed current/passed");
}

static void a_new_source_gets_settings_and_keeps_its_guid(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    folder_make(path_join(it->audio.text, "more").text);
    copy_in(it, it->hit.text, "more/D\xC3\xB6r slam.WAV");
    copy_in(it, it->index.text, "notes.txt");
    copy_in(it, it->index.text, "._hit.wav");
    noise_file_write(path_join(it->audio.text, "wind.wav").text, 30 * RATE, 3);
    check_verify(it, 1, "passed current/passed not_cooked/not_checked current/passed not_cooked/not_checked");
    check_cook(it, 0, "buffered  more/D\xC3\xB6r slam.WAV");
    const test_path settings = path_join(it->audio.text, "wind.wav.cook.json");
    check_file_has(settings.text, "\"streamed\"");
    const file_content before = file_read(settings.text);
    const test_path moved = path_join(it->audio.text, "gale.wav.cook.json");
    file_rename(settings.text, moved.text);
    file_rename(path_join(it->audio.text, "wind.wav").text, path_join(it->audio.text, "gale.wav").text);
    check_cook(it, 0, "0 cooked, 4 unchanged, 0 removed");
    check_same_file(moved.text, before);
    check_file_has(it->index.text, "gale.wav");
}

static void a_link_that_leads_in_a_circle_adds_nothing(void **state) {
    const project *it = *state;
    folder_make(path_join(it->audio.text, "more").text);
    symbolic_link_make("..", path_join(it->audio.text, "more/circle").text, true);
    check_cook(it, 0, "2 cooked");
    check_verify(it, 0, ALL_WELL);
}

static void a_stream_is_its_sources_own_bytes_with_a_small_index(void **state) {
    static const char *const names[] = {LONG_AUDIO "vorbis.ogg", LONG_AUDIO "vbr.mp3", LONG_AUDIO "bare.flac",
                                        AUDIO_FILES "wav/f32_over_full_scale.wav",
                                        AUDIO_FILES "tiny/one_frame.wav"};
    const project *it = *state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        copy_in(it, names[i], "theme.wav");
        project_cook(it, 0);
        const file_content source = file_read(names[i]), index = file_read(it->index.text);
        assert_at_most(index.byte_count, 700 + 0.0045 * (double)source.byte_count);
        check_same_file(project_artifact(it, THEME_GUID).text, source);
        check_verify(it, 0, ALL_WELL);
        free(index.bytes);
    }
}

static void a_damaged_source_is_warned_of(void **state) {
    const project *it = *state;
    copy_in(it, AUDIO_FILES "damaged/truncated.ogg", "hit.wav");
    project_cook(it, 0);
    const program_result result = run_bellcote("verify", it->pack.text);
    assert_int_equal(result.exit_code, 0);
    assert_int_equal(artifact_count(it), 2);
    assert_contains(result.output, "truncated");
}

static void settings_may_be_saved_by_any_editor(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    settings_file_write(it->hit.text,
                        "\xEF\xBB\xBF{\r\n\t\"guid\": \"{0A0A0A0A-1111-4111-8111-00000000000A}\"\r\n}\r\n");
    check_cook(it, 0, "0 cooked, 2 unchanged");
    settings_file_write(it->hit.text, "{\"playback\": \"Streamed\"}");
    check_cook(it, 0, "1 cooked, 1 unchanged, 1 removed");
    check_file_has(path_join(it->audio.text, "hit.wav.cook.json").text, "\"streamed\"");
    check_verify(it, 0, ALL_WELL);
}

static void bad_settings_are_named_and_change_nothing(void **state) {
    static const char *const cases[][2] = {
        {"{\"guid\": \"0B0B0B0B22224222822200000000000B\"}", "is also that of"},
        {"{\"GUID\": \"" HIT_GUID "\"}", "unknown field \"GUID\"; did you mean \"guid\"?"},
        {"{\"playback\": \"stream\"}", "did you mean \"streamed\"?"},
        {"{\"playback\": true}", "\"playback\" must be a string"},
        {"{\"guid\": \"12\"}", "\"12\" is not a GUID"},
        {"{\n\"guid\": \"" HIT_GUID "\",\n}", "hit.wav.cook.json: line 3"},
        {"{\"encoding\": \"ogg\"}", "\"encoding\" must be source, pcm, flac, opus"},
        {"{\"bitrate\": 96}", "did you mean \"kbps_per_channel\"?"},
        {"{\"kbps_per_channel\": 96000}", "from 6 to 256"},
        {"{\"bits\": \"16\"}", "\"bits\" must be 16 or 24"},
        {"{\"encoding\": \"opus\", \"bits\": 16}", "\"bits\" does nothing"},
        {"[]", "must be an object"},
        {"", "empty"},
    };
    const project *it = *state;
    project_cook(it, 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const file_content index = file_read(it->index.text);
        settings_file_write(it->hit.text, cases[i][0]);
        check_cook(it, 1, cases[i][1]);
        check_same_file(it->index.text, index);
        const program_result result = run_bellcote("verify", it->pack.text);
        assert_int_equal(result.exit_code, 1);
        assert_contains(result.output, cases[i][1]);
    }
}

static void every_bad_source_is_named_and_no_pack_is_left(void **state) {
    const project *it = *state;
    copy_in(it, AUDIO_FILES "errors/lfs_pointer.wav", "a.wav");
    copy_in(it, AUDIO_FILES "tiny/zero_frames.wav", "z.wav");
    const program_result result = project_cook(it, 1);
    assert_contains(result.errors, "git lfs pull");
    assert_contains(result.errors, "z.wav: it holds no samples");
    assert_int_equal(folder_entry_count(it->pack.text), -1);
    assert_int_equal(folder_entry_count(it->audio.text), 6);
    folder_make(it->pack.text);
    const program_result empty = run_bellcote("cook", it->pack.text, "-o", it->pack.text);
    assert_contains(empty.errors, "nothing to cook");
}

static void a_killed_cook_leaves_the_old_pack_and_the_next_cleans_up(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    const file_content index = file_read(it->index.text);
    file_flip(it->hit.text, 100);
    noise_file_write(it->theme.text, 200 * RATE, 4);
    const program cook =
        program_start((const char *[]){BELLCOTE_PROGRAM, "cook", it->audio.text, "-o", it->pack.text, NULL});
    // Two old artifacts, the first new one, and the start of the second.
    for (int i = 0; i < 30000 && artifact_count(it) < 4; i++)
        bell_thread_sleep(0.001);
    program_freeze(cook);
    const program_result rival = run_bellcote("cook", it->audio.text, "-o", it->pack.text);
    program_kill(cook);
    assert_int_equal(program_finish(cook).exit_code, PROGRAM_KILLED);
    assert_contains(rival.errors, "another cook is writing this pack");
    assert_int_equal(artifact_count(it), 4);
    check_same_file(it->index.text, index);
    noise_file_write(it->theme.text, 100, 5);
    check_verify(it, 1, "passed stale/passed stale/passed");

    const test_path foreign = path_join(it->pack.text, "artifacts/mine.audio");
    file_write(foreign.text, "mine", 4);
    project_cook(it, 0);
    assert_int_equal(artifact_count(it), 3);
    check_file_has(foreign.text, "mine");
    check_verify(it, 0, ALL_WELL);
}

static void a_full_disk_leaves_the_old_pack(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    file_flip(it->hit.text, 100);
    file_flip(it->theme.text, 100);
    const program cook = program_start_with_room(
        SECOND_BYTES, (const char *[]){BELLCOTE_PROGRAM, "cook", it->audio.text, "-o", it->pack.text, NULL});
    assert_int_equal(program_finish(cook).exit_code, 1);
    assert_int_equal(artifact_count(it), 2);
    check_verify(it, 1, "passed stale/passed stale/passed");
}

static void damage_is_reported_apart_and_mended_by_cooking(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    file_flip(project_artifact(it, THEME_GUID).text, WAV_HEADER_BYTES + 4 * THEME_FRAMES - 1);
    check_verify(it, 1, "passed current/passed current/failed");
    check_report(run_bellcote("verify", it->pack.text, "--json", "--guid", HIT_GUID), 0,
                 "passed current/passed");
    file_remove(project_artifact(it, HIT_GUID).text);
    check_verify(it, 1, "passed current/failed current/failed");
    check_cook(it, 0, "2 cooked");
    file_write(it->index.text, "{\"vers", 6);
    check_report(run_bellcote("verify", it->pack.text, "--json", "--sources", it->audio.text), 1,
                 "failed unknown/not_checked unknown/not_checked");
    check_cook(it, 0, "2 cooked");
    check_verify(it, 0, ALL_WELL);
}

static void a_newer_pack_is_not_overwritten(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    file_write(it->index.text, "{\"version\": 3}", 14);
    check_cook(it, 1, "format version 3");
    assert_int_equal(artifact_count(it), 2);
    check_verify(it, 1, "failed");
}

static void verify_says_what_it_cannot_know(void **state) {
    const project *it = *state;
    check_verify(it, 1, "not_checked");
    check_report(run_bellcote("verify", it->pack.text, "--json", "--sources", it->audio.text), 1,
                 "not_checked not_cooked/not_checked not_cooked/not_checked");
    project_cook(it, 0);
    check_report(run_bellcote("verify", it->pack.text, "--json", "--guid", OTHER_GUID), 1,
                 "passed not_cooked/not_checked");
    assert_int_equal(run_bellcote("verify", it->pack.text, "--guid", "hit").exit_code, 2);
    web_server *server = web_server_start(it->root);
    check_report(run_bellcote("verify", web_server_url(server, "pack").text, "--json"), 0,
                 "passed unknown/passed unknown/passed");
    web_server_stop(server);
    file_rename(path_join(it->pack.text, "receipts").text, path_join(it->root, "receipts").text);
    check_report(run_bellcote("verify", it->pack.text, "--json", "--sources", it->audio.text), 0,
                 "passed unknown/passed unknown/passed");
}

static void a_project_can_be_moved_and_needs_no_paths_typed(void **state) {
    const project *it = *state;
    const test_path moved = path_join(it->root, "moved");
    folder_enter(it->root);
    assert_int_equal(run_bellcote("cook", "audio/", "./audio/hit.wav", "audio/hit.wav.cook.json").exit_code,
                     0);
    folder_make(moved.text);
    file_rename("audio", "moved/audio");
    file_rename("pack", "moved/pack");
    folder_enter("moved");
    check_report(run_bellcote("verify", "--json"), 0, ALL_WELL);
    folder_enter(TEST_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(only_what_changed_is_cooked_again),
        project_test(an_older_cook_is_stale_only_if_its_bytes_would_differ),
        project_test(a_new_source_gets_settings_and_keeps_its_guid),
        project_test(a_link_that_leads_in_a_circle_adds_nothing),
        project_test(a_stream_is_its_sources_own_bytes_with_a_small_index),
        project_test(a_damaged_source_is_warned_of),
        project_test(settings_may_be_saved_by_any_editor),
        project_test(bad_settings_are_named_and_change_nothing),
        project_test(every_bad_source_is_named_and_no_pack_is_left),
        project_test(a_killed_cook_leaves_the_old_pack_and_the_next_cleans_up),
        project_test(a_full_disk_leaves_the_old_pack),
        project_test(damage_is_reported_apart_and_mended_by_cooking),
        project_test(a_newer_pack_is_not_overwritten),
        project_test(verify_says_what_it_cannot_know),
        project_test(a_project_can_be_moved_and_needs_no_paths_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
