// What a game is told when it asks for something that its build lacks, and that a build which has it agrees.
#include "support/made_module.h"
#include "support/mocks/mock_devices.h"

#define LOOPS TEST_DATA "/audio-files/gapless/"

static void check_refusal(bell_result result, const bell_error *error, const char *option) {
    assert_result(result, BELL_ERROR_UNSUPPORTED);
    assert_contains(error->message, "this build");
    assert_contains(error->hint, option);
}

static void check_outcome(bool is_built, bell_result result, const bell_error *error, const char *option) {
    if (is_built)
        assert_ok(result);
    else
        check_refusal(result, error, option);
}

#define assert_works_only_with(library, call, error)                                                         \
    check_outcome(BELL_WITH_##library, call, error, "BELL_WITH_" #library)

static void each_codec_names_its_option_and_a_refusal_leaves_no_clip(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    const bell_error *error = bell_last_error(engine);
    bell_clip clip;
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        bell_clip_options options = bell_clip_defaults();
        options.stream = is_stream;
        assert_works_only_with(VORBIS, bell_clip_load(engine, LOOPS "loop.ogg", &options, &clip), error);
        assert_works_only_with(OPUS, bell_clip_load(engine, LOOPS "loop.opus", &options, &clip), error);
        assert_works_only_with(FLAC, bell_clip_load(engine, LOOPS "loop.flac", &options, &clip), error);
        assert_works_only_with(MP3, bell_clip_load(engine, LOOPS "loop_cbr.mp3", &options, &clip), error);
        assert_ok(bell_clip_load(engine, LOOPS "loop.wav", &options, &clip));
    }
    const int format_count = 1 + BELL_WITH_VORBIS + BELL_WITH_OPUS + BELL_WITH_FLAC + BELL_WITH_MP3;
    assert_int_equal(stage_status(scene).clip_count, 2 * format_count);
}

static void modules_need_libopenmpt(void **state) {
    bell_engine *engine = ((stage *)*state)->engine;
    for (tracker kind = 0; kind < TRACKER_COUNT; kind++) {
        const file_content file = made_module(kind, (song){1, CELLS({0, 0, 0, SONG_BREAK, 0})});
        bell_clip clip;
        assert_works_only_with(OPENMPT,
                               bell_clip_load_bytes(engine, file.bytes, file.byte_count, NULL, &clip),
                               bell_last_error(engine));
        free(file.bytes);
    }
}

static void documents_need_json(void **state) {
    (void)state;
    bell_document *document = NULL;
    bell_error error;
    assert_works_only_with(JSON, bell_document_parse("{}", 2, &document, &error), &error);
    bell_document_close(document);
}

static void banks_scenes_and_packs_pass_on_the_lack_of_json(void **state) {
    if (BELL_WITH_JSON)
        skip();
    bell_engine *engine = ((stage *)*state)->engine;
    bell_bank bank;
    bell_pack pack;
    bell_scene *scene;
    bell_error error;
    check_refusal(bell_bank_load(engine, TEST_DATA "/banks-version-1/bank.json", NULL, &bank),
                  bell_last_error(engine), "BELL_WITH_JSON");
    check_refusal(bell_pack_open(engine, TEST_DATA "/pack-version-1", &pack), bell_last_error(engine),
                  "BELL_WITH_JSON");
    check_refusal(bell_scene_open(TEST_DATA "/banks-version-1/scene.json", NULL, &scene, &error), &error,
                  "BELL_WITH_JSON");
}

static void http_needs_libcurl(void **state) {
    bell_engine *engine = ((stage *)*state)->engine;
    assert_works_only_with(HTTP, bell_enable_http(engine, NULL), bell_last_error(engine));
}

static void only_a_build_for_sofa_can_tell_that_a_file_is_no_hrtf(void **state) {
    bell_engine *engine = ((stage *)*state)->engine;
    const bell_result result = bell_load_hrtf(engine, LOOPS "loop.wav");
    if (BELL_WITH_SOFA)
        assert_result(result, BELL_ERROR_FORMAT);
    else
        check_refusal(result, bell_last_error(engine), "BELL_WITH_SOFA");
    assert_ok(bell_load_hrtf(engine, NULL));
}

static void cleaning_a_microphone_needs_speexdsp(void **state) {
    (void)state;
    stage *scene = stage_open();
    mock_devices *mock = mock_devices_open();
    mock_devices_attach(mock, scene->engine);
    mock_plug(mock, BELL_DEVICE_INPUT, "webcam", RATE, 1, true);
    bell_microphone microphone;
    assert_works_only_with(SPEEX, bell_microphone_open(scene->engine, NULL, &microphone),
                           bell_last_error(scene->engine));
    assert_int_equal(mock_is_in_use(mock, "webcam"), BELL_WITH_SPEEX);
    stage_close(scene);
    mock_devices_close(mock);
}

static void refuse_device(const bell_device_info *device, void *user) {
    (void)user;
    fail_msg("a build without devices listed %s", device->name);
}

// With cubeb this would reach the machine's own sound system.
static void devices_need_cubeb(void **state) {
    if (BELL_WITH_DEVICE)
        skip();
    bell_engine *engine = ((stage *)*state)->engine;
    check_refusal(bell_list_devices(engine, BELL_DEVICE_OUTPUT, refuse_device, NULL), bell_last_error(engine),
                  "BELL_WITH_DEVICE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(each_codec_names_its_option_and_a_refusal_leaves_no_clip),
        stage_test(modules_need_libopenmpt),
        cmocka_unit_test(documents_need_json),
        stage_test(banks_scenes_and_packs_pass_on_the_lack_of_json),
        stage_test(http_needs_libcurl),
        stage_test(only_a_build_for_sofa_can_tell_that_a_file_is_no_hrtf),
        cmocka_unit_test(cleaning_a_microphone_needs_speexdsp),
        stage_test(devices_need_cubeb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
