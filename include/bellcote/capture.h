// Captures: recording all that reaches the mixer, and mixing it again to the same bits on any machine.
//
//     bell_capture_start(engine, "session.bellcap", NULL);
//
// Later, `bellcote replay` or bell_replay_open turns the file into sound and a list of what played. It needs
// none of the game's files. docs/reference/capture.md says what a capture holds, and describes the format.
//
// Threads: call the functions that take an engine on the game's thread. Any thread may open a replay, and one
// at a time may use it.
#ifndef BELLCOTE_CAPTURE_H
#define BELLCOTE_CAPTURE_H

#include <bellcote/base.h>

/// Stores the next bytes of a capture, on a thread of its own. Returns false unless it stored them all.
typedef bool bell_capture_write(const void *bytes, size_t byte_count, void *user);

/// What a capture includes, and its limits. Past a limit, recording ends and the game plays on.
typedef struct bell_capture_options {
    uint32_t size;
    /// Whether all that an open microphone hears is stored, played or not. Otherwise its samples never reach
    /// the file.
    bell_bool include_microphone;
    uint64_t max_file_bytes;    ///< Recording ends here. A stereo stream at 48 kHz adds 23 MB a minute.
    uint64_t max_backlog_bytes; ///< For the clips and packets that wait to be written.
    uint64_t buffer_bytes;      ///< For streamed and pushed sound that waits to be written.
    /// For what effects hold at the start. An effect that does not fit loses its tail, and recording goes on.
    uint64_t max_tail_bytes;
    bell_capture_write *write; ///< Takes the place of a file.
    void *user;                ///< For `write`.
} bell_capture_options;

/// How a capture is going.
typedef struct bell_capture_info {
    uint32_t size;
    bell_bool is_recording;
    uint64_t byte_count;     ///< Written so far.
    const bell_error *error; ///< Why it ended early, or NULL. It lasts until the next start.
    const void *reserved;    ///< NULL.
} bell_capture_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_capture_defaults.
BELL_API void bell_capture_options_init(bell_capture_options *options, size_t size);

/// The default options.
static inline bell_capture_options bell_capture_defaults(void) {
    bell_capture_options options;
    bell_capture_options_init(&options, sizeof options);
    return options;
}

/// Records to the operating system's file at `path`, which it replaces, or with a NULL `path` to the options'
/// `write`. It takes hold with the next update, at any time in the game, and one runs at a time. If
/// recording fails later, the game plays on, BELL_EVENT_CAPTURE_FAILED fires, and what was written replays.
BELL_API bell_result bell_capture_start(bell_engine *engine, const char *path,
                                        const bell_capture_options *options);

/// Ends the capture, waits until it is written, and fails if it ended early. It gives up on a disk that takes
/// 3 s over one write, but waits for a call of `write`. bell_close also ends it.
BELL_API bell_result bell_capture_stop(bell_engine *engine);

/// Fills `info`, whose size the caller has set. It is all zero if no capture was started.
BELL_API bell_result bell_capture_get_info(bell_engine *engine, bell_capture_info *info);

/// A capture that is being mixed again. It needs no engine. One thread at a time may use it.
typedef struct bell_replay bell_replay;

/// One stretch of time for which a voice was in the mixer. A voice that was virtual between has several.
typedef struct bell_replay_play {
    uint32_t size;
    bell_bool is_unfinished;         ///< It was still playing when the capture ended.
    bell_voice voice;                ///< The handle that the game had.
    uint64_t start_frame, end_frame; ///< In the replay's output.
    const char *clip, *cue, *key;    ///< Empty for none. They come from the file, and may hold any bytes.
    const char *bus;                 ///< That it started on.
} bell_replay_play;

/// Called inside bell_replay_render, once a play is over. The pointers last until it returns.
typedef void bell_replay_handler(const bell_replay_play *play, void *user);

/// How a capture is replayed.
typedef struct bell_replay_options {
    uint32_t size;
    bell_isa isa;                        ///< The instructions to mix with.
    uint64_t max_bytes;                  ///< Budget for clips, effects and the like.
    const bell_allocator *allocator;     ///< Copied. NULL for the C library's.
    const bell_file_system *file_system; ///< Copied. NULL for the operating system's.
    bell_replay_handler *on_play;        ///< Is told of each play.
    void *user;                          ///< For `on_play`.
} bell_replay_options;

/// What a capture holds, and how its replay compares with what the game mixed.
typedef struct bell_replay_info {
    uint32_t size;
    uint32_t version; ///< Of the file's format.
    uint32_t sample_rate, channel_count;
    uint64_t first_frame;        ///< What bell_get_frame's clock read at the first frame of the output.
    uint64_t frame_count;        ///< In the whole output.
    const char *library_version; ///< That recorded it. Like `warning`, it lasts as long as the replay.
    const char *warning;         ///< Why the capture ends early, or empty.
    // The rest covers what has been rendered so far.
    uint64_t matched_frames;        ///< From the start, the frames that are known to be what the game mixed.
    bell_bool has_differed;         ///< Whether some of the 2048 frames after those were not.
    uint32_t bypassed_effect_count; ///< The game's own effects, which cannot be replayed.
    bell_bool has_silenced_microphone; ///< One was open, and was left out.
    bell_bool lacks_tails;             ///< What effects held at the start was left out, so they begin empty.
} bell_replay_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_replay_defaults.
BELL_API void bell_replay_options_init(bell_replay_options *options, size_t size);

/// The default options.
static inline bell_replay_options bell_replay_defaults(void) {
    bell_replay_options options;
    bell_replay_options_init(&options, sizeof options);
    return options;
}

/// Opens a capture, and reads it through to check it. One that is cut short or damaged opens with a warning,
/// and ends there. On failure `*replay` is NULL.
BELL_API bell_result bell_replay_open(const char *path, const bell_replay_options *options,
                                      bell_replay **replay, bell_error *error);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_replay_get_info(const bell_replay *replay, bell_replay_info *info,
                                          bell_error *error);

/// Mixes the next interleaved frames, which must not go past the end. A record that no engine would write
/// fails it with BELL_ERROR_FORMAT, and once a record has failed so does every later call.
BELL_API bell_result bell_replay_render(bell_replay *replay, float *samples, uint32_t frame_count,
                                        bell_error *error);

/// Frees a replay. NULL is allowed.
BELL_API void bell_replay_close(bell_replay *replay);

#endif
