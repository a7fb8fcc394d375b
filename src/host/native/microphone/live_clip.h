// A pushed clip that is written on another clock than the mixer's, as a microphone's is. It adds or drops a
// frame now and then, so that drift between the clocks causes neither growing latency nor gaps.
#ifndef BELL_HOST_NATIVE_MICROPHONE_LIVE_CLIP_H
#define BELL_HOST_NATIVE_MICROPHONE_LIVE_CLIP_H

#include "control/clips/clip.h"

/// All zero is one that is not open.
typedef struct live_clip {
    bell_clip handle;
    clip_content *content; ///< Shared, so that the ring lasts even if the game releases the clip.

    // Used only by the writer.
    uint32_t last_played;
    uint32_t sampling_count, least_queued; ///< Since the last check of the queue's length.
    int32_t owed_frames;                   ///< To add, or if negative to drop.
} live_clip;

/// Makes a mono clip at the engine's rate.
bell_result bell_live_open(bell_engine *engine, live_clip *live);

/// Sets how far behind the writer a voice starts, to suit a mixer that takes `latency_seconds` at a time.
void bell_live_set_latency(live_clip *live, float latency_seconds);

/// Any one thread: appends a piece of about 10 ms.
void bell_live_write(live_clip *live, const float *samples, uint32_t frame_count);

/// Ends the clip and releases it, once the writer has stopped.
void bell_live_close(bell_engine *engine, live_clip *live);

#endif
