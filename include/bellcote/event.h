// Events: callbacks that tell the game when something has happened, such as a voice's end or a beat.
//
// Subscribe a handler to each kind that the game wants. A failure that has no call to return from, such as
// that of a background load or a lost device, also comes as an event, with an `error`. (What FMOD and Wwise
// call an event is a cue here.)
//
// Threads: call these on the game's thread. Handlers run there too, inside bell_update unless the kind says
// otherwise.
#ifndef BELLCOTE_EVENT_H
#define BELLCOTE_EVENT_H

#include <bellcote/bank.h>
#include <bellcote/voice.h>

/// What has happened. Unless it says otherwise, an event fires inside bell_update.
typedef enum bell_event_kind {
    /// Once for every voice, with its `reason` and `user_data`. Its handle is stale by now.
    BELL_EVENT_VOICE_ENDED = 0,
    BELL_EVENT_CLIP_LOADED = 1, ///< A background load succeeded.
    BELL_EVENT_CLIP_FAILED = 2, ///< A background load failed, with `error`.
    /// The output started on the device whose id is `name`, was suspended, or went missing with `error`.
    BELL_EVENT_DEVICE_CHANGED = 3,
    BELL_EVENT_UPDATE = 4,  ///< In every update, once the clocks have moved and before voices are ranked.
    BELL_EVENT_RANKED = 5,  ///< In every update that sends: the last chance to adjust the real voices.
    BELL_EVENT_CLOSING = 6, ///< Inside bell_close, while the engine still works.
    /// Inside every bell_cue_play that succeeds, also a dropped one, whose reason is in `drop`.
    BELL_EVENT_CUE_PLAYED = 7,
    BELL_EVENT_CUE_LOOPED = 8, ///< Inside the bell_cue_loop that starts a cue's loop.
    /// Once for every cue's loop: inside the cue's call or the bell_close that stops it. If it ends in
    /// another way, such as through its voice, in an update.
    BELL_EVENT_CUE_STOPPED = 9,
    BELL_EVENT_UNLOCKED = 10, ///< Inside bell_set_locked.
    /// Inside bell_takes_load, with the cue's name and `error`: a take could not be loaded, or a file's name
    /// just misses.
    BELL_EVENT_TAKE_SKIPPED = 11,
    /// A voice's stream was given up, with `error`. See BELL_STREAM_FAILED. A tree plays on without it, and
    /// tells so too of a stream that it could not start.
    BELL_EVENT_STREAM_FAILED = 12,
    /// In the first update after a music channel has mixed a beat. Each beat fires once and in order, also
    /// after a stall. Bars and beats count by their place in the track, so they repeat with its loop. A beat
    /// within 1 ms of a loop's end counts as the one at its start.
    BELL_EVENT_BEAT = 13,
    BELL_EVENT_MUSIC_ENDED = 14,    ///< A channel's track or playlist ran out, or its voices were stopped.
    BELL_EVENT_MUSIC_FAILED = 15,   ///< A track or stinger could not begin or go on, with `error`.
    BELL_EVENT_CAPTURE_FAILED = 16, ///< Recording has ended early, with `error`. The game plays on.
    /// The microphone with this `clip` moved to the device whose id is `name`, or went missing with `error`.
    BELL_EVENT_MICROPHONE_CHANGED = 17,
    /// A load or reload in the background has put `bank` in force. Its path is in `name`.
    BELL_EVENT_BANK_LOADED = 18,
    BELL_EVENT_BANK_FAILED = 19, ///< One has failed with `error`, and has changed nothing.
    /// In the first update after a channel has begun a track or a bridge, on `frame`. Each fires once and in
    /// order, also after a stall, and bell_music_get_playing names it.
    BELL_EVENT_MUSIC_STARTED = 20,
    /// In the first update after a voice has played one of its clip's markers, whose label is `text`. Each
    /// fires once and in order, in every lap of a loop, also for a virtual voice and after a stall. One at
    /// the clip's very end fires before BELL_EVENT_VOICE_ENDED. Those that a seek or an offset jumps over do
    /// not. The markers that a track of music declares fire it too.
    BELL_EVENT_MARKER = 21,
    /// A line of dialogue has begun: show its `text`. If no recording works, it has an `error` and no
    /// `voice`.
    BELL_EVENT_LINE_STARTED = 22,
    BELL_EVENT_LINE_ENDED = 23,   ///< A line that had started is over, for the reason in `line_end`.
    BELL_EVENT_LINE_DROPPED = 24, ///< A line left its queue without starting, for the reason in `line_end`.
} bell_event_kind;

/// Why a voice ended.
typedef enum bell_end_reason {
    BELL_END_FINISHED = 0, ///< It reached the end of its clip.
    BELL_END_STOPPED = 1,  ///< It was told to stop.
    BELL_END_REPLACED = 2, ///< Another voice took its key.
    BELL_END_UNLOADED = 3, ///< Its clip failed, was released or replaced, or took too long, before it began.
    BELL_END_FAILED = 4,   ///< Its stream had failed, or it could not be played, as for want of memory.
    BELL_END_STOLEN = 5,   ///< A newer voice of its cue took its place under the instance limit.
} bell_end_reason;

/// Why a line of dialogue ended or was dropped.
typedef enum bell_line_end {
    BELL_LINE_END_FINISHED = 0,    ///< It was said to its end.
    BELL_LINE_END_INTERRUPTED = 1, ///< Another line cut it off.
    BELL_LINE_END_STOPPED = 2,     ///< The game stopped it, its queue or its voice.
    BELL_LINE_END_EXPIRED = 3,     ///< It waited too long for its turn.
    BELL_LINE_END_FAILED = 4,      ///< Its recording failed or the line was removed, with `error`.
    BELL_LINE_END_REFUSED = 5,     ///< Its play made no voice, for the reason in `drop`.
} bell_line_end;

/// One saying of a line of dialogue, from bell_say until it ends.
typedef struct bell_speech {
    uint64_t id;
} bell_speech;

/// One event. Fields that do not apply to the kind are zero. The pointers last until the handler returns.
///
/// A cue's event has its name, the game time, the gain, and the position if there is one. These are the same
/// when the engine is locked or has no device.
typedef struct bell_event {
    uint32_t size;
    bell_event_kind kind;
    bell_voice voice;
    bell_clip clip;
    uint64_t user_data; ///< From the voice's options.
    const char *name;   ///< The voice's key, a device's id, or a clip's, cue's, channel's or line's name.
    const bell_error *error; ///< What went wrong, if anything did.
    bell_end_reason reason;  ///< Why a voice ended.
    bell_drop drop;          ///< Why a cue's play made no voice.
    double time_seconds;     ///< Game time, for every kind.
    /// That a cue's voice starts with, before dials, distance and buses. For a dropped play, that it would
    /// have had. 0 while its bus or one above it is muted.
    float gain;
    bell_bool has_position; ///< A cue's play had a `position`.
    bell_vec3 position;
    uint32_t reserved;
    uint64_t frame;     ///< Of a beat, a start, a marker or a line's event, on bell_get_frame's clock.
    uint32_t bar, beat; ///< Its place in the track, each counted from 1.
    bell_bank bank;     ///< That has loaded or failed.
    /// A marker's place in its clip or track. For a line that starts, how long it will last, or 0 if it is a
    /// cue.
    double seconds;
    const char *text;       ///< A marker's label, or a line's subtitle.
    const char *speaker;    ///< Who says a line.
    const char *queue;      ///< A line's queue.
    const char *language;   ///< That of a line's recording, which may be the fallback.
    bell_speech speech;     ///< Which saying of the line it is.
    bell_line_end line_end; ///< Why a line ended or was dropped.
    uint32_t reserved_word;
} bell_event;

/// Is told of one event. It may call the engine, but not bell_update.
typedef void bell_event_handler(bell_engine *engine, const bell_event *event, void *user);

/// Calls `handler` for every event of one kind. Handlers run in the order in which they subscribed.
BELL_API bell_result bell_subscribe(bell_engine *engine, bell_event_kind kind, bell_event_handler *handler,
                                    void *user);

/// Undoes the subscription with these arguments. Fails with BELL_ERROR_NOT_FOUND if there is none.
BELL_API bell_result bell_unsubscribe(bell_engine *engine, bell_event_kind kind, bell_event_handler *handler,
                                      void *user);

#endif
