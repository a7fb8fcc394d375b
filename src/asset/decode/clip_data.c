// Keeps, edits and frees what a load makes.
#include "asset/decode/clip_data.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "dsp/space/speakers.h"

#include <math.h>
#include <string.h>

bell_result bell_check_samples(bell_error *error, const float *samples, uint32_t frame_count,
                               uint32_t channel_count) {
    for (size_t i = 0; i < (size_t)frame_count * channel_count; i++)
        if (!(fabsf(samples[i]) <= BELL_MAX_SAMPLE))
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "a sample of frame %zu is %s",
                             i / channel_count,
                             isfinite(samples[i]) ? "over the limit of +144 dB" : "not finite");
    return BELL_OK;
}

static void *copy_of(const bell_allocator *allocator, const void *bytes, size_t byte_count) {
    void *copy = byte_count ? bell_allocate(allocator, byte_count) : NULL;
    return copy ? memcpy(copy, bytes, byte_count) : NULL;
}

bell_result bell_clip_data_set_facts(clip_data *data, const audio_facts *facts,
                                     const bell_allocator *allocator, bell_error *error) {
    *data =
        (clip_data){.format = facts->format,
                    .rate = facts->rate,
                    .channel_count = facts->channel_count,
                    .speaker_mask = facts->speaker_mask,
                    .frame_count = facts->frame_count,
                    .loop_count = facts->loop_count,
                    .marker_count = facts->marker_count,
                    .loops = copy_of(allocator, facts->loops, sizeof(bell_loop) * facts->loop_count),
                    .markers = copy_of(allocator, facts->markers, sizeof(bell_marker) * facts->marker_count),
                    .warning = *facts->warning ? bell_copy_string(allocator, facts->warning) : NULL,
                    .samples = data->samples};
    if ((data->loop_count && !data->loops) || (data->marker_count && !data->markers) ||
        (*facts->warning && !data->warning))
        return BELL_FAIL_MEMORY(error, "a clip");
    return BELL_OK;
}

// Moves the loops and markers into the frames from `first` up to `end`, and drops those that lie outside.
static void trim_points(clip_data *data, uint32_t first, uint32_t end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < data->loop_count; i++) {
        const uint32_t from = bell_max32(data->loops[i].start_frame, first),
                       to = bell_min32(data->loops[i].end_frame, end);
        if (from < to)
            data->loops[kept++] = (bell_loop){from - first, to - first, data->loops[i].mode};
    }
    data->loop_count = kept;
    kept = 0;
    for (uint32_t i = 0; i < data->marker_count; i++) {
        if (data->markers[i].frame < first || data->markers[i].frame > end)
            continue;
        data->markers[kept] = data->markers[i];
        data->markers[kept++].frame -= first;
    }
    data->marker_count = kept;
}

static bell_result keep_part(clip_data *data, const bell_clip_draft *draft, const bell_allocator *allocator,
                             bell_error *error) {
    float *samples =
        bell_allocate(allocator, (size_t)bell_sample_bytes(draft->frame_count, draft->channel_count));
    if (!samples)
        return BELL_FAIL_MEMORY(error, "a clip");
    for (size_t channel = 0; channel < draft->channel_count; channel++)
        memcpy(samples + channel * draft->frame_count,
               data->samples + channel * data->frame_count + draft->first_frame,
               sizeof(float) * draft->frame_count);
    bell_free(allocator, data->samples);
    data->samples = samples;
    if (draft->channel_count < data->channel_count)
        data->speaker_mask = 0;
    data->channel_count = draft->channel_count;
    data->frame_count = draft->frame_count;
    trim_points(data, draft->first_frame, draft->first_frame + draft->frame_count);
    return BELL_OK;
}

bell_result bell_clip_data_edit(clip_data *data, bell_clip_editor *edit, void *user,
                                const bell_allocator *allocator, bell_error *error) {
    bell_clip_draft draft = {.size = sizeof draft,
                             .sample_rate = data->rate,
                             .channel_count = data->channel_count,
                             .frame_count = data->frame_count,
                             .speaker_mask =
                                 bell_layout_mask((speaker_layout){data->channel_count, data->speaker_mask})};
    for (size_t channel = 0; channel < data->channel_count; channel++)
        draft.channels[channel] = data->samples + channel * data->frame_count;
    edit(&draft, user);
    BELL_TRY(
        bell_check_range(error, "the editor's channel_count", draft.channel_count, 1, data->channel_count));
    BELL_TRY(bell_check_range(error, "the end of what the editor keeps",
                              (double)draft.first_frame + draft.frame_count, 0, data->frame_count));
    if (draft.channel_count < data->channel_count || draft.frame_count < data->frame_count)
        BELL_TRY(keep_part(data, &draft, allocator, error));
    for (size_t channel = 0; channel < data->channel_count; channel++)
        BELL_TRY(
            bell_check_samples(error, data->samples + channel * data->frame_count, data->frame_count, 1));
    return BELL_OK;
}

void bell_clip_data_free(clip_data *data, const bell_allocator *allocator) {
    bell_free(allocator, data->loops);
    bell_free(allocator, data->markers);
    bell_free(allocator, data->warning);
    bell_free(allocator, data->samples);
    *data = (clip_data){0};
}
