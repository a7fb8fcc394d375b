// Streams that a pack keeps compressed, and the stored packs that have them.
// Needs: JSON HTTP VORBIS OPUS FLAC MP3
#include "base/maths.h"
#include "support/decoded.h"
#include "support/mocks/web_server.h"
#include "support/pack_project.h"

static const char *const sources[] = {
    LONG_AUDIO "vorbis.ogg", LONG_AUDIO "music.opus", LONG_AUDIO "bare.flac",
    LONG_AUDIO "flac.oga",   LONG_AUDIO "vbr.mp3",    AUDIO_FILES "wav/ms_adpcm_stereo.wav",
};

static bell_clip load(stage *scene, const char *folder, const char *guid) {
    bell_pack pack;
    bell_clip clip;
    assert_ok(bell_pack_open(scene->engine, folder, &pack));
    assert_ok(bell_pack_load(scene->engine, pack, guid, NULL, &clip));
    return clip;
}

static bell_clip load_loose(stage *scene, const char *path) {
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, path, &options, &clip));
    return clip;
}

static bell_clip_info info_of(stage *scene, bell_clip clip) {
    bell_clip_info info = {.size = sizeof info};
    assert_ok(bell_clip_get_info(scene->engine, clip, &info));
    return info;
}

// Seeks about, and lastly plays over the loop's joint. Returns the memory that the voice took.
static size_t play_about(stage *scene, bell_clip clip) {
    static const double places[] = {0.7, 0.2, 0.45, 0.995};
    const bell_clip_info info = info_of(scene, clip);
    const double seconds = (double)info.frame_count / info.sample_rate;
    const size_t idle_bytes = scene->memory.live_bytes;
    const bell_voice voice = stage_loop(scene, clip);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        stage_run(scene, 10 * TICK);
        assert_ok(bell_voice_seek(scene->engine, voice, places[i] * seconds, 0));
    }
    stage_run(scene, 40 * TICK);
    assert_at_least(stage_rms(scene, LEFT, scene->frame_count - TICK, scene->frame_count), 0.001);
    return scene->memory.live_bytes - idle_bytes;
}

static void check_as_loose(const char *folder, const char *path) {
    stage *packed = stage_open(), *loose = stage_open();
    assert_ok(bell_enable_http(packed->engine, NULL));
    assert_ok(bell_enable_http(loose->engine, NULL));
    const size_t packed_bytes = play_about(packed, load(packed, folder, THEME_GUID));
    const size_t loose_bytes = play_about(loose, load_loose(loose, path));
    assert_memory_equal(packed->samples, loose->samples, 2 * sizeof(float) * loose->frame_count);
    assert_at_most(packed_bytes, loose_bytes + 66 * 1024);
    stage_close(packed);
    stage_close(loose);
}

static void any_format_seeks_and_loops_as_its_loose_file_does(void **state) {
    const project *it = *state;
    web_server *server = web_server_start(it->root);
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        file_copy(sources[i], it->theme.text);
        project_cook(it, 0);
        check_as_loose(it->pack.text, sources[i]);
        check_as_loose(web_server_url(server, "pack").text, web_server_url(server, "audio/theme.wav").text);
    }
    web_server_stop(server);
}

// Decoders mend or skip damage, so only the hash can make it an error. Returns whether it played at first.
static bool check_damage(const project *it, size_t offset, const stage *whole) {
    const test_path artifact = project_artifact(it, THEME_GUID);
    file_flip(artifact.text, offset);
    stage *scene = stage_open();
    bell_pack pack;
    bell_clip clip;
    assert_ok(bell_pack_open(scene->engine, it->pack.text, &pack));
    assert_result(bell_pack_check(scene->engine, pack, THEME_GUID), BELL_ERROR_INTEGRITY);
    const bool does_load = bell_pack_load(scene->engine, pack, THEME_GUID, NULL, &clip) == BELL_OK;
    bell_error error = *bell_last_error(scene->engine);
    if (does_load) {
        const bell_voice voice = stage_play(scene, clip, NULL);
        while (stream_info_of(scene, voice).state != BELL_STREAM_FAILED)
            assert_at_most(stage_run(scene, TICK), whole->frame_count - 2 * TICK);
        error = stream_info_of(scene, voice).error;
        assert_memory_equal(scene->samples, whole->samples, 2 * sizeof(float) * (scene->frame_count - TICK));
    }
    assert_result(error.code, BELL_ERROR_INTEGRITY);
    assert_contains(error.message, "theme.wav");
    assert_contains(error.message, "corrupt window");
    stage_close(scene);
    file_flip(artifact.text, offset);
    return does_load;
}

static void damage_anywhere_is_an_error_and_is_never_heard(void **state) {
    const project *it = *state;
    uint32_t played_count = 0;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        file_copy(sources[i], it->theme.text);
        project_cook(it, 0);
        stage *whole = stage_open();
        stage_play(whole, load_loose(whole, sources[i]), NULL);
        while (whole->ended_count == 0)
            stage_run(whole, TICK);
        const file_content content = file_read(sources[i]);
        for (size_t fifths = 0; fifths <= 5; fifths++)
            played_count += check_damage(it, (content.byte_count - 1) * fifths / 5, whole);
        free(content.bytes);
        stage_close(whole);
    }
    assert_at_least(played_count, 3);
}

// Both are a 400 Hz sine of amplitude 0.25, from a source at 24 kHz.
static void check_stored_tone(const char *guid, uint32_t scale, double tolerance) {
    stage *scene = stage_open();
    const bell_clip clip = load(scene, TEST_DATA "/pack-version-2", guid);
    const bell_clip_info info = info_of(scene, clip);
    assert_int_equal(info.sample_rate, 24000 * scale);
    assert_int_equal(info.frame_count, 6000 * scale);
    assert_int_equal(info.loop_count, 2);
    assert_int_equal(info.loops[0].start_frame, 1200 * scale);
    assert_int_equal(info.loops[0].end_frame, 4800 * scale);
    assert_int_equal(info.loops[1].mode, BELL_LOOP_PINGPONG);
    assert_int_equal(info.marker_count, 1);
    assert_int_equal(info.markers[0].frame, 1234 * scale);
    assert_string_equal(info.markers[0].label, "drop");
    stage_loop(scene, clip);
    stage_run(scene, 40 * TICK);
    for (uint32_t i = 2 * TICK; i < scene->frame_count; i++)
        assert_near(stage_at(scene, i, LEFT), 0.25 * sin(2 * BELL_PI * 400 * i / RATE), tolerance);
    stage_close(scene);
}

// Never cook this pack again.
static void a_version_2_pack_still_opens(void **state) {
    (void)state;
    check_stored_tone(HIT_GUID, 1, 0.001);
    check_stored_tone(OTHER_GUID, 2, 0.01);
    check_as_loose(TEST_DATA "/pack-version-2", AUDIO_FILES "opus/many_pages.opus");
}

// The first release cooked this project. Never cook it again.
static void a_version_1_project_opens_verifies_and_cooks_again(void **state) {
    const project *it = *state;
    folder_copy(TEST_DATA "/project-version-1", path_join(it->root, "project-version-1").text);
    const test_path audio = path_join(it->root, "project-version-1/audio"),
                    pack = path_join(it->root, "project-version-1/pack");
    check_as_loose(
        pack.text,
        path_join(pack.text,
                  "artifacts/210b14933d72f6bdb52f328f6f199c098985c88e936a39146e8f9bf89daf3636.audio")
            .text);
    const program_result report = run_bellcote("verify", pack.text);
    assert_int_equal(report.exit_code, 0);
    assert_null(strstr(report.output, "unknown"));

    assert_contains(run_bellcote("cook", audio.text, "-o", pack.text).output,
                    "2 cooked, 0 unchanged, 0 removed");
    assert_int_equal(folder_entry_count(path_join(pack.text, "artifacts").text), 2);
    assert_int_equal(run_bellcote("verify", pack.text).exit_code, 0);
    check_as_loose(pack.text, path_join(audio.text, "theme.ogg").text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(any_format_seeks_and_loops_as_its_loose_file_does),
        project_test(damage_anywhere_is_an_error_and_is_never_heard),
        cmocka_unit_test(a_version_2_pack_still_opens),
        project_test(a_version_1_project_opens_verifies_and_cooks_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
