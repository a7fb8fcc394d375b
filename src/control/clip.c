// Clips and their budgets.
#include "control/engine.h"

#include "asset/decoder.h"
#include "asset/memory_source.h"
#include "base/sized.h"

#include <math.h>

static uint64_t sample_bytes(const clip_record *clip) {
    return (uint64_t)sizeof(float) * clip->frame_count * clip->channel_count;
}

void bell_clip_options_init(bell_clip_options *options, size_t size) {
    bell_sized_init(options, size, &(bell_clip_options){.size = sizeof *options});
}

bell_result bell_clip_resolve(bell_engine *engine, bell_clip clip, clip_record **record) {
    *record = bell_pool_get(&engine->clips.pool, clip.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "clip", clip.id);
}

static bell_result admit(bell_engine *engine, const clip_record *shape, const bell_clip_options *given,
                         bell_clip *clip) {
    bell_clip_options options = {.size = sizeof options};
    BELL_TRY(bell_sized_read(&options, given, "bell_clip_options", &engine->error));
    BELL_TRY(bell_check_given(&engine->error, "clip", clip));
    if (engine->clips.pool.live_count >= engine->options.max_clips)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "max_clips is %u",
                         engine->options.max_clips);
    if (sample_bytes(shape) > engine->options.max_clip_bytes - engine->clips.byte_count)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "the clip does not fit in max_clip_bytes");
    if (!bell_pool_reserve(&engine->clips.pool, &engine->allocator, 1))
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    return bell_blocks_reserve(engine, 1);
}

static bell_result adopt(bell_engine *engine, const clip_record *shape, float *samples, bell_clip *handle) {
    clip_record *clip = bell_allocate(&engine->allocator, sizeof *clip);
    if (!clip) {
        bell_free(&engine->allocator, samples);
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    }
    *clip = *shape;
    clip->reference_count = 1;
    clip->samples = samples;
    clip->block = bell_block_add(engine, samples, (size_t)sample_bytes(clip), NULL);
    handle->id = clip->handle.id = bell_pool_add(&engine->clips.pool, clip);
    engine->clips.byte_count += sample_bytes(clip);
    return BELL_OK;
}

bell_result bell_clip_load_pcm(bell_engine *engine, const float *samples, uint32_t frame_count,
                               uint32_t channel_count, uint32_t rate, const bell_clip_options *options,
                               bell_clip *clip) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "samples", samples));
    BELL_TRY(bell_check_range(&engine->error, "frame_count", frame_count, 0, BELL_MAX_CLIP_FRAMES));
    BELL_TRY(bell_check_range(&engine->error, "channel_count", channel_count, 1, BELL_MAX_CHANNELS));
    BELL_TRY(bell_check_range(&engine->error, "rate", rate, BELL_MIN_CLIP_RATE, BELL_MAX_CLIP_RATE));
    const clip_record shape = {.rate = rate, .channel_count = channel_count, .frame_count = frame_count};
    BELL_TRY(admit(engine, &shape, options, clip));
    for (size_t i = 0; i < (size_t)frame_count * channel_count; i++)
        if (!isfinite(samples[i]))
            return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "a sample of frame %zu is not finite",
                             i / channel_count);
    float *planar = bell_allocate(&engine->allocator, (size_t)sample_bytes(&shape));
    if (!planar)
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    for (size_t channel = 0; channel < channel_count; channel++)
        for (size_t frame = 0; frame < frame_count; frame++)
            planar[channel * frame_count + frame] = samples[frame * channel_count + channel];
    return adopt(engine, &shape, planar, clip);
}

bell_result bell_clip_decode(bell_engine *engine, byte_source *source, const bell_clip_options *options,
                             bell_clip *clip) {
    file_decoder *decoder;
    BELL_TRY(bell_decode_open(source, &engine->allocator, &decoder, &engine->error));
    const audio_facts *facts = bell_decode_facts(decoder);
    clip_record shape = {
        .rate = facts->rate, .channel_count = facts->channel_count, .frame_count = facts->frame_count};
    if (facts->loop_count)
        shape.loop = (loop_span){facts->loops[0].start, facts->loops[0].end};
    float *samples = NULL;
    bell_result result = admit(engine, &shape, options, clip);
    if (result == BELL_OK)
        result = bell_decode_whole(decoder, UINT64_MAX, NULL, &samples, &engine->error);
    bell_decode_close(decoder);
    return result == BELL_OK ? adopt(engine, &shape, samples, clip) : result;
}

bell_result bell_clip_load_bytes(bell_engine *engine, const void *bytes, size_t byte_count,
                                 const bell_clip_options *options, bell_clip *clip) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "bytes", bytes));
    memory_source memory = bell_memory_source(bytes, byte_count);
    return bell_clip_decode(engine, &memory.source, options, clip);
}

void bell_clip_drop(bell_engine *engine, clip_record *clip) {
    if (--clip->reference_count)
        return;
    engine->clips.byte_count -= sample_bytes(clip);
    bell_block_retire(engine, clip->block);
    bell_free(&engine->allocator, clip);
}

bell_result bell_clip_release(bell_engine *engine, bell_clip handle) {
    BELL_REQUIRE_ENGINE(engine);
    clip_record *clip;
    BELL_TRY(bell_clip_resolve(engine, handle, &clip));
    bell_pool_remove(&engine->clips.pool, handle.id);
    bell_clip_drop(engine, clip);
    return BELL_OK;
}

bell_result bell_clip_get_info(bell_engine *engine, bell_clip handle, bell_clip_info *out) {
    BELL_REQUIRE_ENGINE(engine);
    clip_record *clip;
    BELL_TRY(bell_clip_resolve(engine, handle, &clip));
    const bell_clip_info info = {.size = sizeof info,
                                 .rate = clip->rate,
                                 .channel_count = clip->channel_count,
                                 .frame_count = clip->frame_count};
    return bell_sized_write(out, &info, "bell_clip_info", &engine->error);
}

void bell_clips_destroy(bell_engine *engine) {
    for (uint32_t index = 0; index < engine->clips.pool.entries.count; index++)
        if (engine->clips.pool.entries.items[index].item)
            bell_clip_drop(engine, engine->clips.pool.entries.items[index].item);
    bell_pool_free(&engine->clips.pool, &engine->allocator);
}
