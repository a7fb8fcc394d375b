// Reads a clip along a voice's path: its frames in the order of playing, with any loop unrolled. The clip may
// be in memory, streamed or pushed.
#ifndef BELL_RENDER_CLIP_READER_H
#define BELL_RENDER_CLIP_READER_H

#include "base/maths.h"
#include "render/state.h"

typedef struct clip_reader {
    void *resource;
    uint32_t frame_count;  ///< For a pushed source, how many have been written, as of this block.
    uint32_t start_frames; ///< A pushed source's, as of this block.
    uint16_t ring_frames;  ///< How far past its end it is still read, for the resampler to ring out.
    uint8_t kind, channel_count;
    uint8_t format; ///< The sample_format of a clip in memory.
    bool is_open;   ///< A pushed source that may yet get more.
} clip_reader;

/// A place in a source. A forward loop applies while it is before the loop's end.
typedef struct cursor {
    uint64_t position; ///< In clip frames, with 32 bits of fraction.
    /// How far it really is from there: before a seamless clip's start, or past its end.
    int64_t overhang;
    ramp level;
    loop_span loop;  ///< Its own, so that one that fades out goes on as it was when the loop changes.
    bool has_looped; ///< What lies behind the loop's start is now its end, not the intro.
} cursor;

/// A stretch of the path that is unbroken in the clip.
typedef struct path_run {
    uint32_t frame, frame_count;
    bool is_silence;  ///< It lies before the clip or after it.
    bool is_backward; ///< It goes down from `frame`.
} path_run;

/// Where a frame lies in memory. The view has none if the frame is silence, or has not arrived.
typedef struct frame_place {
    sample_view view;
    uint32_t frame;
} frame_place;

/// The samples of a clip in memory.
static inline sample_view bell_clip_reader_view(const clip_reader *clip) {
    return (sample_view){clip->resource, clip->frame_count, clip->channel_count, clip->format};
}

/// How much of a run lies in the window where it begins.
static inline uint32_t bell_run_frames_in_window(const path_run *run) {
    const uint32_t within = run->frame % WIRE_WINDOW_FRAMES;
    return bell_min32(run->frame_count, run->is_backward ? within + 1 : WIRE_WINDOW_FRAMES - within);
}

static inline bool bell_cursor_is_looping(const cursor *at) {
    return at->position >> 32 < at->loop.end || bell_loop_turns(at->loop);
}

/// The run of up to `limit` frames that starts `offset` frames along the path from the cursor.
path_run bell_clip_reader_run(const clip_reader *clip, const cursor *at, int32_t offset, uint32_t limit);

/// Whether the cursor has passed the last frame that there will be.
bool bell_clip_reader_is_over(const clip_reader *clip, const cursor *at);

/// Moves the cursor on by `distance` clip frames, with 32 bits of fraction.
void bell_clip_reader_skip(const clip_reader *clip, cursor *at, uint64_t distance);

/// Resamples `count` frames into each planar channel of `out`, and moves the cursor past them. What lies
/// beyond the end, or has not arrived, is silence.
void bell_clip_reader_read(mixer *mix, const clip_reader *clip, cursor *at, const resampling *how, float *out,
                           uint32_t count);

#endif
