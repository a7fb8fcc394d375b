// A game's folder with two sources and their settings.
#include "support/pack_project.h"

#include "base/random.h"

void noise_file_write(const char *path, uint32_t frame_count, uint64_t seed) {
    const uint32_t data_bytes = 4 * frame_count;
    uint32_t *words = calloc(1, WAV_HEADER_BYTES + data_bytes);
    const struct {
        char riff[4];
        uint32_t riff_bytes;
        char wave[8];
        uint32_t format[5];
        char data[4];
        uint32_t data_bytes;
    } header = {"RIFF",     WAV_HEADER_BYTES - 8 + data_bytes,
                "WAVEfmt ", {16, 1 | 2 << 16, RATE, SECOND_BYTES, 4 | 16 << 16},
                "data",     data_bytes};
    memcpy(words, &header, WAV_HEADER_BYTES);
    random_source random = {seed};
    for (uint32_t i = 0; i < frame_count; i++)
        words[WAV_HEADER_BYTES / 4 + i] = (uint32_t)bell_random_bits(&random);
    file_write(path, words, WAV_HEADER_BYTES + data_bytes);
    free(words);
}

void settings_file_write(const char *source_path, const char *text) {
    char path[1100];
    snprintf(path, sizeof path, "%s.cook.json", source_path);
    file_write(path, text, strlen(text));
}

int project_setup(void **state) {
    project *it = *state = calloc(1, sizeof *it);
    assert_int_equal(temp_folder_setup(&it->root), 0);
    it->audio = path_join(it->root, "audio");
    it->pack = path_join(it->root, "pack");
    it->hit = path_join(it->audio.text, "hit.wav");
    it->theme = path_join(it->audio.text, "theme.wav");
    it->index = path_join(it->pack.text, BELL_PACK_INDEX);
    folder_make(it->audio.text);
    noise_file_write(it->hit.text, HIT_FRAMES, 1);
    noise_file_write(it->theme.text, THEME_FRAMES, 2);
    settings_file_write(it->hit.text, "{\"guid\": \"" HIT_GUID "\"}");
    settings_file_write(it->theme.text, "{\"guid\": \"" THEME_GUID "\", \"playback\": \"streamed\"}");
    return 0;
}

int project_teardown(void **state) {
    const int result = temp_folder_teardown(&((project *)*state)->root);
    free(*state);
    return result;
}

program_result project_cook(const project *it, int exit_code) {
    const program_result result = run_bellcote("cook", it->audio.text, "-o", it->pack.text);
    if (result.exit_code != exit_code)
        fail_msg("cook exited with %d: %s", result.exit_code, result.errors);
    return result;
}

test_path project_artifact(const project *it, const char *guid) {
    stage *scene = stage_open();
    bell_pack pack;
    bell_asset_info asset = {.size = sizeof asset};
    assert_ok(bell_pack_open(scene->engine, it->pack.text, &pack));
    for (uint32_t i = 0; strcmp(asset.guid.text, guid) != 0; i++)
        assert_ok(bell_pack_get_asset(scene->engine, pack, i, &asset));
    const test_path path = path_join(it->pack.text, asset.path);
    stage_close(scene);
    return path;
}

void file_flip(const char *path, size_t offset) {
    const file_content content = file_read(path);
    assert_true(offset < content.byte_count);
    content.bytes[offset] ^= 1;
    FILE *file = file_open(path, "r+b"); // A reader never sees it shorter.
    assert_int_equal(fwrite(content.bytes, 1, content.byte_count, file), content.byte_count);
    fclose(file);
    free(content.bytes);
}

void check_heard(const stage *scene, uint32_t first, const char *path, uint32_t file_frame,
                 uint32_t frame_count) {
    const file_content content = file_read(path);
    const int16_t *codes = (const int16_t *)(content.bytes + WAV_HEADER_BYTES) + 2 * (size_t)file_frame;
    assert_true(WAV_HEADER_BYTES + 4 * (size_t)(file_frame + frame_count) <= content.byte_count);
    for (uint32_t i = 0; i < 2 * frame_count; i++)
        assert_near(stage_at(scene, first + i / 2, i % 2), codes[i] / 32768.0, 0);
    free(content.bytes);
}

bell_stream_info stream_info_of(stage *scene, bell_voice voice) {
    bell_stream_info info = {.size = sizeof info};
    assert_ok(bell_voice_get_stream_info(scene->engine, voice, &info));
    return info;
}
