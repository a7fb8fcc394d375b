// Clips from samples that the game gives.
#include "control/clips/load.h"

#include "control/clips/pcm.h"
#include "control/engine.h"

static bell_result read_frames(void *source, uint32_t first_frame, uint32_t count, float *const *channels,
                               bell_error *error) {
    const given_pcm pcm = *(const given_pcm *)source;
    // The budget has had its say by now, so a clip that is too long is refused before any of it is read.
    if (first_frame == 0)
        BELL_TRY(bell_pcm_check(error, &pcm));
    for (size_t channel = 0; channel < pcm.channel_count; channel++)
        for (size_t i = 0; i < count; i++)
            channels[channel][i] = bell_pcm_sample(&pcm, first_frame + i, channel);
    return BELL_OK;
}

static bell_result fill(bell_engine *engine, clip_content *content, clip_data *data, given_pcm *pcm) {
    BELL_TRY(bell_content_read(engine, &content->mode, data, read_frames, pcm, &engine->error));
    BELL_TRY(bell_content_edit(engine, &content->mode, data, &engine->error));
    return bell_content_fill(engine, content, data, &engine->error);
}

static bell_result load(bell_engine *engine, given_pcm pcm, uint32_t rate, const bell_clip_options *given,
                        bell_clip *clip) {
    bell_clip_options options;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    BELL_TRY(bell_check_given(&engine->error, "samples", pcm.samples));
    BELL_TRY(bell_check_range(&engine->error, "frame_count", pcm.frame_count, 0, BELL_MAX_CLIP_FRAMES));
    BELL_TRY(bell_check_range(&engine->error, "channel_count", pcm.channel_count, CHANNEL_COUNT_RANGE));
    BELL_TRY(bell_check_range(&engine->error, "sample_rate", rate, CLIP_RATE_RANGE));
    if (options.stream)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT,
                         "To write PCM as it plays, see bell_push_create.", "PCM cannot be streamed");
    clip_entry *entry = bell_clip_named(engine, options.name);
    BELL_TRY(bell_clip_check_room(engine, entry));
    clip_content *content;
    BELL_TRY(bell_content_create(engine, WIRE_SOURCE_SAMPLES, NULL, bell_load_mode(&options), &content));
    clip_data data = {.format = "pcm",
                      .rate = rate,
                      .channel_count = pcm.channel_count,
                      .frame_count = pcm.frame_count,
                      .depth = pcm.format == SAMPLES_INT16 ? DEPTH_16_BITS : DEPTH_DEEPER};
    bell_result result = fill(engine, content, &data, &pcm);
    if (result == BELL_OK)
        result = bell_clip_publish(engine, entry, options.name, content, clip);
    bell_content_discard(engine, &data);
    bell_content_drop(engine, content);
    return result;
}

bell_result bell_clip_load_pcm(bell_engine *engine, const float *samples, uint32_t frame_count,
                               uint32_t channel_count, uint32_t sample_rate, const bell_clip_options *options,
                               bell_clip *clip) {
    return load(engine, (given_pcm){samples, SAMPLES_FLOAT, frame_count, channel_count}, sample_rate, options,
                clip);
}

bell_result bell_clip_load_pcm_int16(bell_engine *engine, const int16_t *samples, uint32_t frame_count,
                                     uint32_t channel_count, uint32_t sample_rate,
                                     const bell_clip_options *options, bell_clip *clip) {
    return load(engine, (given_pcm){samples, SAMPLES_INT16, frame_count, channel_count}, sample_rate, options,
                clip);
}
