// Files with names from several scripts, and replays of captures, through the public API alone.
#include "sounds.h"

test_path foreign_folder(const char *parent) {
    const test_path folder = path_join(parent, FOREIGN);
    folder_make(folder.text);
    return folder;
}

static int16_t number_at(uint32_t seed, uint32_t frame) {
    return (int16_t)(frame == 1 ? '\r' | '\n' << 8 : frame == 2 ? 0x1A1A : (seed * 1000 + frame) % 30011);
}

float sound_at(uint32_t seed, uint32_t frame) {
    return (float)number_at(seed, frame) / 32768;
}

test_path sound_write(const char *folder, const char *name, uint32_t seed, uint32_t frame_count) {
    const uint32_t data_bytes = 4 * frame_count;
    struct wav_file {
        char riff[4];
        uint32_t riff_bytes;
        char wave_format[8];
        uint32_t format_bytes;
        uint16_t encoding, channel_count;
        uint32_t rate, bytes_per_second;
        uint16_t frame_bytes, sample_bits;
        char data[4];
        uint32_t data_bytes;
        int16_t samples[];
    } *file = malloc(sizeof *file + data_bytes);
    assert_non_null(file);
    *file = (struct wav_file){"RIFF", 36 + data_bytes, "WAVEfmt ", 16, 1,      2,
                              RATE,   4 * RATE,        4,          16, "data", data_bytes};
    for (uint32_t i = 0; i < 2 * frame_count; i++)
        file->samples[i] = number_at(seed, i / 2);
    const test_path path = path_join(folder, name);
    file_write(path.text, file, sizeof *file + data_bytes);
    free(file);
    return path;
}

void assert_heard(const stage *scene, uint32_t from, uint32_t seed, uint32_t frame_count) {
    for (uint32_t frame = 0; frame < frame_count; frame++)
        assert_near(stage_at(scene, from + frame, LEFT), sound_at(seed, frame), 0);
}

float *replay_whole(const char *path, bell_isa isa, uint64_t *frame_count) {
    bell_replay_options options = bell_replay_defaults();
    options.isa = isa;
    bell_replay *replay;
    bell_error error;
    if (bell_replay_open(path, &options, &replay, &error) != BELL_OK)
        fail_msg("%s", error.message);
    bell_replay_info info = {.size = sizeof info};
    assert_ok(bell_replay_get_info(replay, &info, NULL));
    assert_string_equal(info.warning, "");
    assert_int_not_equal(info.frame_count, 0);
    float *samples = calloc(info.frame_count * info.channel_count, sizeof *samples);
    assert_ok(bell_replay_render(replay, samples, (uint32_t)info.frame_count, NULL));
    assert_ok(bell_replay_get_info(replay, &info, NULL));
    assert_int_equal(info.matched_frames, info.frame_count);
    *frame_count = info.frame_count;
    bell_replay_close(replay);
    return samples;
}
