// A pushed clip that follows the drift between its writer's clock and the mixer's.
#include "host/native/microphone/live_clip.h"

#include "base/maths.h"
#include "control/engine.h"

// A voice starts to fade out when it has less than 13 ms queued.
#define LEAST_QUEUED_SECONDS 0.025f

// A voice starts with this much queued, in addition to the output's latency.
#define MARGIN_SECONDS 0.04f

// A voice may fall three times its start's distance behind, which must stay within the ring's one second.
#define MAX_LATENCY_SECONDS 0.29f

enum {
    SAMPLINGS_PER_CHECK = 50,
    /// An error in the queue's length is corrected over this many checks, so that a small one hardly bends
    /// the pitch.
    CHECKS_PER_CORRECTION = 8
};

bell_result bell_live_open(bell_engine *engine, live_clip *live) {
    bell_push_options options = bell_push_defaults();
    options.sample_rate = engine->config.rate;
    BELL_TRY(bell_push_create(engine, &options, &live->handle));
    clip_record *record;
    BELL_TRY(bell_clip_resolve(engine, live->handle, &record));
    live->content = bell_content_share(record->content);
    live->content->queue->ring->is_microphone = true;
    return BELL_OK;
}

void bell_live_set_latency(live_clip *live, float latency_seconds) {
    const float seconds = MARGIN_SECONDS + bell_minf(latency_seconds, MAX_LATENCY_SECONDS);
    live->content->queue->ring->start_frames = (uint32_t)(seconds * (float)live->content->data.rate);
}

// Decides how many frames to add or drop. The queue is shortest after the mixer has read from it and before a
// write, and its minimum over a while is unaffected by either side's bursts. No correction is made while that
// minimum lies between the safe length and the starting length.
static void check_queue(live_clip *live, const wire_pushed *ring) {
    const uint32_t played = ring->played, queued = ring->written - played;
    if (played == live->last_played)
        return;
    live->last_played = played;
    live->least_queued = live->sampling_count ? bell_min32(live->least_queued, queued) : queued;
    if (++live->sampling_count < SAMPLINGS_PER_CHECK)
        return;
    const uint32_t safe = (uint32_t)(LEAST_QUEUED_SECONDS * (float)live->content->data.rate);
    const uint32_t wanted = bell_max32(bell_min32(live->least_queued, ring->start_frames), safe);
    live->owed_frames = (int32_t)(((int64_t)wanted - live->least_queued) / CHECKS_PER_CORRECTION);
    live->sampling_count = 0;
}

void bell_live_write(live_clip *live, const float *samples, uint32_t frame_count) {
    wire_pushed *ring = live->content->queue->ring;
    if (ring->is_final)
        return;
    check_queue(live, ring);
    const int32_t change = (live->owed_frames > 0) - (live->owed_frames < 0);
    live->owed_frames -= change;
    // The piece is stretched between its first and last frames, which keeps the joins smooth.
    const uint32_t written = ring->written, last = (uint32_t)((int32_t)frame_count + change) - 1;
    for (uint32_t i = 0; i <= last; i++) {
        const uint32_t before = i * (frame_count - 1) / last, part = i * (frame_count - 1) % last;
        const float rise = part ? (samples[before + 1] - samples[before]) * (float)part / (float)last : 0;
        ring->samples[(written + i) & (ring->capacity_frames - 1)] = samples[before] + rise;
    }
    ring->written = written + last + 1;
}

void bell_live_close(bell_engine *engine, live_clip *live) {
    if (!live->content)
        return;
    bell_push_mark_end(live->content);
    if (bell_pool_get(&engine->clips.pool, live->handle.id))
        bell_clip_release(engine, live->handle);
    bell_content_drop(engine, live->content);
}
