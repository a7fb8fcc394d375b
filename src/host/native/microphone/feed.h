// A microphone's processing thread. It takes audio from the device's callback, runs it through the voice
// filter (echo cancellation, noise suppression and gain control), and passes it to the game and the mixer.
#ifndef BELL_HOST_NATIVE_MICROPHONE_FEED_H
#define BELL_HOST_NATIVE_MICROPHONE_FEED_H

#include "host/native/microphone/live_clip.h"
#include "host/native/microphone/voice_filter.h"
#include "host/native/sample_ring.h"
#include "host/os/thread.h"

/// The bits of a feed's `stages`.
enum {
    STAGE_ECHO = 1,
    STAGE_NOISE = 2,
    STAGE_GAIN = 4
};

/// All zero is one that is not open. The game's thread may set the atomic fields at any time.
typedef struct microphone_feed {
    sample_ring *heard;        ///< From the device.
    const sample_ring *played; ///< From the mixer.
    sample_ring *cleaned;      ///< For the game to read.
    live_clip playable, tapped;
    voice_filter *_Atomic filter; ///< NULL until a stage is first on.
    atomic_uint stages;
    atomic_bool is_muted, must_end;
    bool has_thread;
    thread_handle thread;
    uint32_t piece_frames;

    // Used only by the feed's thread.
    uint64_t heard_cursor, played_cursor;
    unsigned filter_stages;
    float gain;
} microphone_feed;

/// Starts it. After a failure it must still be closed.
bell_result bell_microphone_feed_open(bell_engine *engine, microphone_feed *feed, unsigned stages);

/// Switches the stages, and makes the filter if that is needed.
bell_result bell_microphone_feed_switch(bell_engine *engine, microphone_feed *feed, unsigned stages);

/// The device's audio thread: a device_client's `push`.
void bell_microphone_feed_hear(void *user, const float *samples, uint32_t frame_count);

/// Ends the thread and frees what it holds, once the device has stopped.
void bell_microphone_feed_close(bell_engine *engine, microphone_feed *feed);

#endif
