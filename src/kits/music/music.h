// The music kit's state. Calls only record what is wanted. The update acts on it, because only then is the
// audio clock fresh.
//
// A channel plays one track at a time. Each start or seek of a track is a performance: one voice for
// each stem. They fill their buffers in silence, and are then all given the same start frame. They keep time
// from there, so the stems stay in step and the beats follow from the clock alone. A hold pauses the voices
// and puts off every frame that the channel has planned, and the voices are then given those frames afresh.
#ifndef BELL_KITS_MUSIC_MUSIC_H
#define BELL_KITS_MUSIC_MUSIC_H

#include "kits/common/name_map.h"

#include <bellcote/bellcote.h>

/// The last frame that the engine accepts. It stands for "never".
#define MUSIC_NEVER (((uint64_t)1 << 53) - 1)

/// The channel that NULL names.
#define MUSIC_DEFAULT_CHANNEL "music"

/// The longest name of a channel or stem, so that "channel/stem" can be a key.
#define MUSIC_NAME_BYTES 127

/// A description that never changes, in one allocation. A plain source is one stem with an empty name.
typedef struct music_track {
    const char *name;
    uint32_t reference_count;
    bell_track_options options;
    bell_stem stems[];
} music_track;

typedef struct stem_voice {
    bell_clip clip; ///< Held.
    bell_voice voice;
    float gain;
    uint64_t settled_frame; ///< When its own fade is over.
    bool is_fade_unsent;    ///< That fade begins with the next update.
    bool is_paused;         ///< As of the last update.
    bool is_held;           ///< It was the kit that paused it.
} stem_voice;

typedef enum performance_stage {
    PERFORMANCE_WANTED,    ///< It has no voices.
    PERFORMANCE_STANDBY,   ///< Its voices are filling their buffers.
    PERFORMANCE_SCHEDULED, ///< It has a start frame, which may have passed.
} performance_stage;

typedef struct performance {
    struct performance *next;
    music_track *track; ///< NULL for silence, which takes over a channel like any track.
    bell_music_options options;
    performance_stage stage;
    bool is_resumed; ///< It had begun before `start_frame`, which is where it went on from a hold or a seek.
    uint32_t rate;   ///< The engine's.
    double loop_start_seconds, end_seconds; ///< Of the loop, if it loops.
    bool is_requeued;                       ///< It was scheduled, and must find its beat again.
    bell_loop_mode loop_mode;
    double clip_frame_seconds;
    uint64_t start_frame;
    uint64_t held_frame; ///< From when it stands still, or MUSIC_NEVER.
    /// The start and end of its fade out to the next track, or MUSIC_NEVER.
    uint64_t end_frame, silent_frame;
    uint64_t played_frames;   ///< From `offset_seconds` to where it was last paused.
    uint64_t announced_frame; ///< The beats before it have fired.
    bell_error failure;       ///< Its code is BELL_OK unless one of its voices has failed.
    uint32_t stem_count;
    stem_voice stems[];
} performance;

typedef struct music_channel {
    performance *tracks; ///< Oldest first, so the scheduled ones come before the others.
    performance *stingers;
    uint64_t update_frame; ///< The audio clock at its last update.
    bell_error failure;    ///< Of the track that it was last asked for. The channel is kept while it has one.
    char name[MUSIC_NAME_BYTES + 1];
} music_channel;

typedef struct music_state {
    name_map tracks, channels;
    uint32_t rate;
    bool is_paused;
} music_state;

// music.c

/// The engine's music, which is made if there is none.
bell_result bell_music_attach(bell_engine *engine, music_state **music);

/// The engine's music, or NULL.
music_state *bell_music_find(const bell_engine *engine);

/// The channel of a name, which may be NULL for the default, or NULL.
music_channel *bell_channel_find(const bell_engine *engine, const char *name);

/// The performance that a channel, which may be NULL, was last asked for, or NULL if it is to be silent.
performance *bell_channel_current(const music_channel *channel);

/// Makes a performance the one that a channel is asked for, in place of any that has yet to be scheduled.
void bell_channel_append(bell_engine *engine, music_channel *channel, performance *piece);

/// Checks the name of a channel or a stem.
bell_result bell_music_check_name(bell_engine *engine, const char *what, const char *name);

/// Checks the engine, and a channel's name unless it is NULL.
bell_result bell_channel_check(bell_engine *engine, const char *name);

// track.c

/// Checks and copies a description. It starts with one reference.
bell_result bell_track_make(bell_engine *engine, const char *name, const bell_track_options *given,
                            music_track **made);

/// Gives up a reference. NULL is allowed.
void bell_track_drop(bell_engine *engine, music_track *track);

/// Writes the key that a stem's voice holds: "channel/stem", or the channel's name for a plain source.
void bell_stem_key(char key[MAX_NAME_BYTES + 1], const char *channel, const char *stem);

// performance.c

/// Makes a performance in the wanted stage, with holds on its track, which may be NULL, and on its clips.
bell_result bell_performance_make(bell_engine *engine, music_track *track, const bell_music_options *options,
                                  performance **made);

/// Takes a performance out of its list and frees it. Its voices fade out over `seconds` at most.
void bell_performance_remove(bell_engine *engine, performance **link, float seconds);

/// Gives a wanted performance its voices, unless a clip is still loading.
bell_result bell_performance_prepare(bell_engine *engine, performance *piece, bool replaces_track,
                                     bell_error *error);

/// Whether a performance on standby could sound at once. Fails if one of its streams has.
bell_result bell_performance_poll(bell_engine *engine, const performance *piece, bool *is_ready,
                                  bell_error *error);

/// Schedules a performance on standby.
void bell_performance_start(bell_engine *engine, performance *piece, uint64_t frame);

/// Fades its voices out from `frame`.
void bell_performance_stop(bell_engine *engine, const performance *piece, uint64_t frame, float seconds,
                           bell_fade_curve curve);

/// Gives its voices their keys, or takes those away.
bell_result bell_performance_set_keys(bell_engine *engine, const music_channel *channel,
                                      const performance *piece, bool holds, bell_error *error);

/// Whether its voices skip what they miss, so that the clock alone says where they are.
bool bell_performance_keeps_time(const performance *piece);

/// Where the clock says that it is, in seconds that count on through its loops.
double bell_performance_time(const bell_engine *engine, const performance *piece);

/// Whether any of its voices is alive.
bool bell_performance_is_alive(const bell_engine *engine, const performance *piece);

/// Where it is in its track now.
double bell_performance_position(bell_engine *engine, const performance *piece);

/// Moves its level, if that differs.
void bell_performance_set_level(bell_engine *engine, performance *piece, float gain, float seconds);

/// Moves one stem's gain, if that differs.
void bell_performance_set_stem(bell_engine *engine, performance *piece, uint32_t index, float gain,
                               float seconds);

// hold.c

/// Brings the frames of a channel's performances up to the audio clock, after their beats have been
/// announced.
void bell_channel_catch_up(bell_engine *engine, music_channel *channel);

/// Follows the game's seeks and pauses of a channel's voices, and holds or releases its performances.
void bell_channel_follow(bell_engine *engine, music_channel *channel, bool is_music_paused);

static inline bool bell_performance_is_held(const performance *piece) {
    return piece->held_frame != MUSIC_NEVER;
}

// beats.c

typedef struct music_beat {
    uint64_t frame;  ///< On the audio clock, or MUSIC_NEVER if there is no such beat.
    uint64_t number; ///< From 0, by its place in the track.
} music_beat;

/// Turns a time that counts on through the loops into the time within the track that has its beats.
double bell_performance_wrap(const performance *piece, double seconds);

/// Turns it into the place that sounds, which differs while a loop goes backward.
double bell_performance_place(const performance *piece, double seconds);

/// A scheduled performance's first beat, or first beat of a bar, from `frame` on and before it fades out.
music_beat bell_performance_next_beat(const performance *piece, bell_sync sync, uint64_t frame);

/// The first frame from `frame` on that suits `sync` on a channel, which may be NULL.
uint64_t bell_channel_next_frame(const music_channel *channel, bell_sync sync, uint64_t frame);

/// Fires the events of the beats that have been mixed. Their handlers may change the channel's lists.
void bell_channel_announce_beats(bell_engine *engine, const music_channel *channel);

// failure.c

/// The handler of BELL_EVENT_VOICE_ENDED.
void bell_music_note_ended_voice(bell_engine *engine, const bell_event *event, void *state);

/// The link to a channel's `current` track, which may be NULL, or to a stinger, that has a `failure`. NULL if
/// there is none.
performance **bell_channel_find_failure(bell_engine *engine, music_channel *channel, performance *current);

// update.c

/// The handler of BELL_EVENT_UPDATE.
void bell_music_update(bell_engine *engine, const bell_event *event, void *state);

#endif
