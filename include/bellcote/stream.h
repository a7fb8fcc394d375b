// Streams: clips that are decoded as they play, and clips that the game writes as they play.
//
// Load a streamed clip with the `stream` option, and play it like any other. Each of its voices has its own
// buffer and its own open file for as long as it is real.
#ifndef BELLCOTE_STREAM_H
#define BELLCOTE_STREAM_H

#include <bellcote/base.h>

typedef enum bell_stream_state {
    BELL_STREAM_BUFFERING = 0, ///< Silent until there is more: at the start, after a seek, or starved.
    BELL_STREAM_PLAYING = 1,
    BELL_STREAM_PAUSED = 2,
    BELL_STREAM_ENDED = 3,
    BELL_STREAM_FAILED = 4, ///< It plays what it has and then holds its place. A seek makes it try again.
} bell_stream_state;

/// A voice of a streamed or pushed clip, as of the last update. The counts cover the voice's whole life.
typedef struct bell_stream_info {
    uint32_t size;
    bell_stream_state state;
    double position_seconds;
    uint64_t byte_count;       ///< Read from the file or the server.
    uint64_t read_count;       ///< Reads of the file, or requests to the server.
    uint32_t underrun_count;   ///< How often it has starved.
    bell_bool is_seek_pending; ///< It is buffering at the place of a seek.
    bell_error error;          ///< Why it has failed. Otherwise all zero.
} bell_stream_info;

/// All of an engine's streams, as of the last update.
typedef struct bell_stream_totals {
    uint32_t size;
    uint32_t stream_count;    ///< Voices of streamed clips that have a buffer now.
    uint32_t buffering_count; ///< Of those, the ones in BELL_STREAM_BUFFERING,
    uint32_t failed_count;    ///< and the ones in BELL_STREAM_FAILED.
    uint64_t buffer_bytes;    ///< Their part of `max_clip_bytes`.
    uint64_t byte_count;      ///< Since the engine opened, as are the rest.
    uint64_t read_count;
    uint64_t underrun_count; ///< Pushed clips count too.
} bell_stream_totals;

/// Fills `info`, whose size the caller has set. A voice that has ended gives BELL_STREAM_ENDED and zeros.
/// Fails with BELL_ERROR_STATE if the voice's clip is in memory.
BELL_API bell_result bell_voice_get_stream_info(bell_engine *engine, bell_voice voice,
                                                bell_stream_info *info);

/// Fills `totals`, whose size the caller has set.
BELL_API bell_result bell_get_stream_totals(bell_engine *engine, bell_stream_totals *totals);

typedef struct bell_push_options {
    uint32_t size;
    uint32_t sample_rate;   ///< Default 48000.
    uint32_t channel_count; ///< Default 1.
    float capacity_seconds; ///< The most that can be queued, 0.1 to 600. Default 1.
    /// How much must be queued before it starts, or goes on after starving: at most half the capacity. More
    /// rides out later packets, and adds as much delay. Default 0.05.
    float start_seconds;
    uint32_t reserved; ///< Must be 0.
    const char *name;  ///< As in bell_clip_options. Default NULL.
} bell_push_options;

typedef enum bell_push_state {
    BELL_PUSH_IDLE = 0,    ///< No voice is playing it: there is none, or it is paused or yet to start.
    BELL_PUSH_PLAYING = 1, ///< A voice is taking frames from the queue.
    BELL_PUSH_STARVED = 2, ///< Its voice ran out, and waits for more.
    BELL_PUSH_ENDED = 3,   ///< The end was marked, and every frame has been played.
} bell_push_state;

/// The frame counts are as of now, and the rest as of the last update.
typedef struct bell_push_info {
    uint32_t size;
    bell_push_state state;
    uint32_t queued_frames;  ///< Written and not yet played.
    uint32_t free_frames;    ///< The most that one write would take.
    uint64_t played_frames;  ///< Since it was created: a clock for video to follow.
    uint64_t underrun_count; ///< How often it has starved.
} bell_push_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_push_defaults.
BELL_API void bell_push_options_init(bell_push_options *options, size_t size);

/// The default options.
static inline bell_push_options bell_push_defaults(void) {
    bell_push_options options;
    bell_push_options_init(&options, sizeof options);
    return options;
}

/// Makes a clip that is a queue of samples. One voice at a time can play it, and that voice cannot seek or
/// loop, and is never virtual. Releasing the clip marks its end.
BELL_API bell_result bell_push_create(bell_engine *engine, const bell_push_options *options, bell_clip *clip);

/// Queues interleaved frames, which the mixer sees without an update. If they do not all fit, it takes none
/// and fails with BELL_ERROR_LIMIT. NaN and infinity are refused.
BELL_API bell_result bell_push_write(bell_engine *engine, bell_clip clip, const float *samples,
                                     uint32_t frame_count);

/// Says that nothing more will be written. The voice plays what is queued, and ends.
BELL_API bell_result bell_push_end(bell_engine *engine, bell_clip clip);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_push_get_info(bell_engine *engine, bell_clip clip, bell_push_info *info);

#endif
