// Answers questions about clips.
#include "control/engine.h"

#include "base/maths.h"
#include "base/sized.h"
#include "control/clips/markers.h"
#include "dsp/space/speakers.h"

// The highest progress that a load shows until an update has collected it.
#define NEARLY_DONE 0.999f

static float progress_of(const clip_record *clip) {
    if (bell_clip_outlook(clip) != CLIP_LOADING)
        return 1;
    return clip->content->job ? bell_minf(clip->content->job->progress, NEARLY_DONE) : NEARLY_DONE;
}

bell_result bell_clip_get_info(bell_engine *engine, bell_clip handle, bell_clip_info *out) {
    static const bell_clip_state states[] = {
        [CLIP_READY] = BELL_CLIP_READY, [CLIP_LOADING] = BELL_CLIP_LOADING, [CLIP_VOID] = BELL_CLIP_FAILED};
    static const bell_clip_kind kinds[] = {[WIRE_SOURCE_SAMPLES] = BELL_CLIP_IN_MEMORY,
                                           [WIRE_SOURCE_WINDOWS] = BELL_CLIP_STREAMED,
                                           [WIRE_SOURCE_PUSHED] = BELL_CLIP_PUSHED};
    static const bell_storage storages[] = {
        [SAMPLES_FLOAT] = BELL_STORAGE_FLOAT, [SAMPLES_INT16] = BELL_STORAGE_INT16};
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, handle, &entry));
    clip_record *clip = entry->record;
    const clip_origin *origin = bell_content_feed(clip->content);
    const clip_data data = clip->state == CLIP_READY ? clip->content->data : (clip_data){.format = ""};
    marker_list markers = {0};
    if (clip->state == CLIP_READY && !bell_clip_list_markers(engine, clip, &markers))
        return BELL_FAIL_MEMORY(&engine->error, "the clip's markers");
    const bell_clip_info info = {
        .size = sizeof info,
        .state = clip->is_unopened ? BELL_CLIP_UNOPENED : states[clip->state],
        .kind = kinds[clip->source_kind],
        .sample_rate = data.rate,
        .channel_count = data.channel_count,
        .frame_count = data.frame_count,
        .loop_count = data.loop_count,
        .marker_count = markers.count,
        .loops = data.loops,
        .markers = markers.items,
        .name = entry->name,
        .format = data.format,
        .warning = data.warning ? data.warning : "",
        .error = bell_clip_error(entry),
        .byte_count = clip->content->byte_count + (origin ? origin->held_bytes : 0),
        .hold_count = entry->hold_count,
        .progress = progress_of(clip),
        .speaker_mask = data.channel_count
                            ? bell_layout_mask((speaker_layout){data.channel_count, data.speaker_mask})
                            : 0,
        .storage = clip->state != CLIP_READY ? BELL_STORAGE_AUTO
                   : clip->is_encoded        ? BELL_STORAGE_ENCODED
                                             : storages[data.sample_format],
    };
    return bell_sized_write(out, &info, "bell_clip_info", &engine->error);
}

bell_result bell_clips_get_progress(bell_engine *engine, const bell_clip *clips, size_t count,
                                    bell_load_progress *out) {
    BELL_REQUIRE_ENGINE(engine);
    if (count)
        BELL_TRY(bell_check_given(&engine->error, "clips", clips));
    bell_load_progress progress = {.size = sizeof progress, .fraction = 1};
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        clip_entry *entry;
        BELL_TRY(bell_clip_resolve_entry(engine, clips[i], &entry));
        sum += progress_of(entry->record);
        if (bell_clip_error(entry))
            progress.failed_count++;
        else if (bell_clip_outlook(entry->record) == CLIP_LOADING)
            progress.loading_count++;
        else
            progress.ready_count++;
    }
    if (progress.loading_count)
        progress.fraction = bell_minf((float)(sum / (double)count), NEARLY_DONE);
    return bell_sized_write(out, &progress, "bell_load_progress", &engine->error);
}

bell_result bell_clip_read(bell_engine *engine, bell_clip handle, uint32_t first_frame, uint32_t frame_count,
                           float *samples) {
    clip_record *clip;
    BELL_TRY(bell_clip_resolve(engine, handle, &clip));
    BELL_TRY(bell_check_given(&engine->error, "samples", samples));
    if (clip->source_kind != WIRE_SOURCE_SAMPLES)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE,
                         "Read a streamed or encoded file with bell_decoder_open.",
                         "the clip's samples are not in memory");
    if (clip->state != CLIP_READY)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "See bell_clips_wait.", "the clip %s",
                         clip->error ? "failed to load" : "is still loading");
    BELL_TRY(bell_check_range(&engine->error, "the end of the read", (double)first_frame + frame_count, 0,
                              clip->frame_count));
    for (uint32_t channel = 0; channel < clip->channel_count; channel++)
        bell_samples_read(bell_clip_data_view(&clip->content->data), channel, first_frame, frame_count,
                          samples + channel, clip->channel_count);
    return BELL_OK;
}
