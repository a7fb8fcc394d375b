// Clips that the game writes while they play.
#include "control/clips/push.h"

#include "control/clips/pcm.h"
#include "control/engine.h"
#include "options/tables.h"

void bell_push_options_init(bell_push_options *options, size_t size) {
    bell_options_fill(&bell_push_table, options, size);
}

static uint32_t frames_in(const bell_push_options *options, float seconds) {
    return (uint32_t)((double)seconds * options->sample_rate + 0.5);
}

static bell_result make_queue(bell_engine *engine, const bell_push_options *options, clip_content *content) {
    const uint32_t limit_frames = frames_in(options, options->capacity_seconds);
    uint32_t ring_frames = 1;
    while (ring_frames < limit_frames + WIRE_PUSH_HISTORY_FRAMES)
        ring_frames *= 2;
    const uint64_t byte_count =
        sizeof(wire_pushed) + (uint64_t)sizeof(float) * ring_frames * options->channel_count;
    BELL_TRY(bell_budget_take(engine, byte_count, "the queue", &engine->error));
    content->byte_count = byte_count;
    BELL_TRY(bell_resources_reserve(engine, 1));
    content->queue = bell_allocate(&engine->allocator, sizeof *content->queue);
    wire_pushed *ring = content->queue && byte_count <= SIZE_MAX
                            ? bell_allocate_zeroed(&engine->allocator, 1, (size_t)byte_count)
                            : NULL;
    if (!ring)
        return BELL_FAIL_MEMORY(&engine->error, "a queue of samples");
    ring->capacity_frames = ring_frames;
    ring->start_frames = frames_in(options, options->start_seconds);
    *content->queue = (push_queue){ring, limit_frames, 0};
    content->resource = bell_resource_add(engine, RESOURCE_PUSHED, ring, (size_t)byte_count, NULL);
    content->data =
        (clip_data){.format = "pcm", .rate = options->sample_rate, .channel_count = options->channel_count};
    content->state = CLIP_READY;
    return BELL_OK;
}

bell_result bell_push_create(bell_engine *engine, const bell_push_options *given, bell_clip *clip) {
    if (clip)
        clip->id = 0;
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "clip", clip));
    bell_push_options options;
    BELL_TRY(bell_options_read(&bell_push_table, &options, given, &engine->error));
    BELL_TRY(bell_check_range(&engine->error, "start_seconds", options.start_seconds, 0,
                              options.capacity_seconds / 2));
    clip_content *content;
    BELL_TRY(bell_content_create(engine, WIRE_SOURCE_PUSHED, NULL, (load_mode){0}, &content));
    bell_result result = make_queue(engine, &options, content);
    if (result == BELL_OK)
        result =
            bell_clip_publish(engine, bell_clip_named(engine, options.name), options.name, content, clip);
    bell_content_drop(engine, content);
    return result;
}

bell_result bell_push_resolve(bell_engine *engine, bell_clip handle, clip_record **clip) {
    BELL_TRY(bell_clip_resolve(engine, handle, clip));
    if ((*clip)->source_kind != WIRE_SOURCE_PUSHED)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Make one with bell_push_create.",
                         "the clip is not a pushed one");
    if ((*clip)->content->queue->ring->is_microphone)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "See bell_microphone_get_info.",
                         "the clip is a microphone's");
    return BELL_OK;
}

uint32_t bell_push_queued_frames(const push_queue *queue) {
    return (uint32_t)queue->written_frames - queue->ring->played;
}

static bell_result enqueue(bell_engine *engine, bell_clip handle, const void *samples, sample_format format,
                           uint32_t frame_count) {
    clip_record *clip;
    BELL_TRY(bell_push_resolve(engine, handle, &clip));
    push_queue *queue = clip->content->queue;
    wire_pushed *ring = queue->ring;
    BELL_TRY(bell_check_given(&engine->error, "samples", samples));
    if (ring->is_final)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Open another.", "the clip's end has been marked");
    const uint32_t free_frames = queue->limit_frames - bell_push_queued_frames(queue);
    if (frame_count > free_frames)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Write them later, or raise capacity_seconds.",
                         "%u frames do not fit in the queue, which has room for %u", frame_count,
                         free_frames);
    const given_pcm pcm = {samples, format, frame_count, clip->channel_count};
    BELL_TRY(bell_pcm_check(&engine->error, &pcm));
    for (size_t channel = 0; channel < clip->channel_count; channel++) {
        float *lane = ring->samples + channel * ring->capacity_frames;
        for (size_t i = 0; i < frame_count; i++)
            lane[(queue->written_frames + i) & (ring->capacity_frames - 1)] =
                bell_pcm_sample(&pcm, i, channel);
    }
    queue->written_frames += frame_count;
    ring->written = (uint32_t)queue->written_frames;
    return BELL_OK;
}

bell_result bell_push_write(bell_engine *engine, bell_clip clip, const float *samples, uint32_t frame_count) {
    return enqueue(engine, clip, samples, SAMPLES_FLOAT, frame_count);
}

bell_result bell_push_write_int16(bell_engine *engine, bell_clip clip, const int16_t *samples,
                                  uint32_t frame_count) {
    return enqueue(engine, clip, samples, SAMPLES_INT16, frame_count);
}

bell_result bell_push_end(bell_engine *engine, bell_clip handle) {
    clip_record *clip;
    BELL_TRY(bell_push_resolve(engine, handle, &clip));
    bell_push_mark_end(clip->content);
    return BELL_OK;
}
