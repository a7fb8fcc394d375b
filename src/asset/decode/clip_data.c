// Keeps, edits and frees what a load makes.
#include "asset/decode/clip_data.h"

#include "base/assert.h"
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

static void *allocate_samples(const bell_allocator *allocator, sample_view view) {
    const uint64_t byte_count = bell_samples_bytes(view);
    void *memory = byte_count <= SIZE_MAX ? bell_allocate(allocator, (size_t)byte_count) : NULL;
    return memory ? memset(memory, 0, bell_samples_header_bytes(view)) : NULL;
}

bell_result bell_clip_data_fill(clip_data *data, frame_reader *read, void *source,
                                const bell_allocator *allocator, bell_error *error) {
    sample_view view = bell_clip_data_view(data);
    const size_t spacing = bell_min32(view.frame_count, WIRE_WINDOW_FRAMES);
    float *window = bell_allocate(allocator, sizeof(float) * spacing * view.channel_count);
    view.memory = window ? allocate_samples(allocator, view) : NULL;
    bell_result result = view.memory ? BELL_OK : BELL_FAIL_MEMORY(error, "a clip's samples");
    for (uint32_t first = 0; result == BELL_OK && first < view.frame_count; first += WIRE_WINDOW_FRAMES) {
        const uint32_t count = bell_min32(view.frame_count - first, WIRE_WINDOW_FRAMES);
        float *channels[BELL_MAX_CHANNELS];
        for (size_t channel = 0; channel < view.channel_count; channel++)
            channels[channel] = window + channel * spacing;
        result = read(source, first, count, channels, error);
        if (result == BELL_OK)
            bell_samples_write_window(view, first, count, window, spacing);
    }
    bell_free(allocator, window);
    if (result == BELL_OK)
        data->samples = view.memory;
    else
        bell_free(allocator, view.memory);
    return result;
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
                    .depth = facts->depth,
                    .decoder_bytes = facts->decoder_bytes,
                    .sample_format = data->sample_format,
                    .head_frame_count = data->head_frame_count,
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
    float *samples = allocate_samples(
        allocator, (sample_view){NULL, draft->frame_count, draft->channel_count, SAMPLES_FLOAT});
    if (!samples)
        return BELL_FAIL_MEMORY(error, "a clip");
    for (uint32_t channel = 0; channel < draft->channel_count; channel++)
        bell_samples_read(bell_clip_data_view(data), channel, draft->first_frame, draft->frame_count,
                          samples + (size_t)channel * draft->frame_count, 1);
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
    for (uint32_t channel = 0; channel < data->channel_count; channel++)
        draft.channels[channel] = bell_samples_at(bell_clip_data_view(data), channel, 0);
    edit(&draft, user);
    BELL_TRY(
        bell_check_range(error, "the editor's channel_count", draft.channel_count, 1, data->channel_count));
    BELL_TRY(bell_check_range(error, "the end of what the editor keeps",
                              (double)draft.first_frame + draft.frame_count, 0, data->frame_count));
    if (draft.channel_count < data->channel_count || draft.frame_count < data->frame_count)
        BELL_TRY(keep_part(data, &draft, allocator, error));
    for (uint32_t channel = 0; channel < data->channel_count; channel++)
        BELL_TRY(bell_check_samples(error, bell_samples_at(bell_clip_data_view(data), channel, 0),
                                    data->frame_count, 1));
    return BELL_OK;
}

bell_result bell_clip_data_store(clip_data *data, bell_storage storage, const bell_allocator *allocator,
                                 bell_error *error) {
    sample_view view = bell_clip_data_view(data);
    view.format = bell_storage_format(storage, data->depth);
    if (!data->samples || view.format == data->sample_format)
        return BELL_OK;
    BELL_ASSERT(data->sample_format == SAMPLES_FLOAT);
    if (!(view.memory = allocate_samples(allocator, view)))
        return BELL_FAIL_MEMORY(error, "a clip's samples");
    bool is_exact = true;
    for (uint32_t first = 0; first < view.frame_count; first += WIRE_WINDOW_FRAMES)
        is_exact &=
            bell_samples_write_window(view, first, bell_min32(view.frame_count - first, WIRE_WINDOW_FRAMES),
                                      (const float *)data->samples + first, view.frame_count);
    // A few frames take less room as floats, which have no header.
    const bool keeps_floats = (!is_exact && storage != BELL_STORAGE_INT16 && data->depth == DEPTH_16_BITS) ||
                              bell_samples_bytes(view) > bell_clip_data_bytes(data);
    bell_free(allocator, keeps_floats ? view.memory : data->samples);
    if (!keeps_floats) {
        data->samples = view.memory;
        data->sample_format = view.format;
    }
    return BELL_OK;
}

void bell_clip_data_free(clip_data *data, const bell_allocator *allocator) {
    bell_free(allocator, data->loops);
    bell_free(allocator, data->markers);
    bell_free(allocator, data->warning);
    bell_free(allocator, data->samples);
    *data = (clip_data){0};
}
