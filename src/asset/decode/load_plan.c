// Chooses between all of a file's samples, its head and nothing.
#include "asset/decode/load_plan.h"

#include "base/maths.h"

enum {
    FEWEST_HEAD_WINDOWS = 2, // A voice starts only with more than a window ahead of it.
};

static uint32_t head_frames_of(const audio_facts *facts, float seconds) {
    const uint32_t count =
        ((uint32_t)(seconds * (float)facts->rate) + WIRE_WINDOW_FRAMES - 1) / WIRE_WINDOW_FRAMES;
    return bell_min32(bell_max32(count, FEWEST_HEAD_WINDOWS) * WIRE_WINDOW_FRAMES, facts->frame_count);
}

static bool is_smaller_encoded(const clip_data *data, uint32_t head_frame_count, uint64_t file_bytes) {
    return file_bytes < (uint64_t)(data->frame_count - head_frame_count) * data->channel_count *
                            bell_format_bytes(data->sample_format);
}

load_plan bell_plan_load(const load_mode *mode, const audio_facts *facts, uint64_t file_bytes) {
    clip_data data = {.channel_count = facts->channel_count,
                      .frame_count = facts->frame_count,
                      .depth = facts->depth,
                      .sample_format =
                          mode->edit ? SAMPLES_FLOAT : bell_storage_format(mode->storage, facts->depth)};
    const uint32_t head_frame_count = head_frames_of(facts, mode->head_seconds);
    const bool is_encoded = mode->storage == BELL_STORAGE_ENCODED && !mode->edit &&
                            is_smaller_encoded(&data, head_frame_count, file_bytes);
    if (is_encoded || (mode->is_stream && mode->head_seconds > 0))
        data.head_frame_count = head_frame_count;
    return (load_plan){data, !mode->is_stream || data.head_frame_count, is_encoded};
}
