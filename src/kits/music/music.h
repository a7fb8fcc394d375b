// The music kit's state. Calls only record what is wanted. The update acts on it, because only then are the
// clocks fresh.
//
// A channel plays one track at a time. Each start or seek of a track is a performance: one voice for each of
// its files. They fill their buffers in silence, and are then all given their start frames. They keep time
// from there, so the stems stay in step, and beats and joints follow from the clock alone. The track after a
// bridge, and the next of a playlist, is a performance that follows the one before it. It is scheduled well
// ahead, so that the mixer needs nothing more from the game.
//
// A performance's frames are ticks of the clock of its bus, so a bus's pause and rate need no work here. They
// have fractions, since a clip at another rate ends between two frames. A hold pauses only the voices: it
// puts off every frame that the channel has planned, and the voices are then given those frames afresh.
#ifndef BELL_KITS_MUSIC_MUSIC_H
#define BELL_KITS_MUSIC_MUSIC_H

#include "kits/common/name_map.h"
#include "options/ranges.h"

#include <bellcote/bellcote.h>

#include <math.h>

/// A frame or a time that never comes.
#define MUSIC_NEVER ((double)INFINITY)

/// The last frame that the engine accepts. A voice that is to start or stop on it never does.
#define MUSIC_LAST_FRAME (((uint64_t)1 << 53) - 1)

/// A loop that is cut to whole frames misses its bar line by a little. A beat or a marker this close to the
/// loop's end is at its seam.
#define MUSIC_SEAM_SECONDS 0.001

/// The channel that NULL names.
#define MUSIC_DEFAULT_CHANNEL "music"

/// A description that never changes, in one allocation. A plain source is one stem with an empty name, and
/// its intro is that stem's. Its markers are in seconds, and in order.
typedef struct music_track {
    const char *name;
    uint32_t reference_count;
    uint32_t start_count; ///< Of a playlist, so that each start has another order.
    bell_clip clip;       ///< What plays in place of its source, or null. Only its performances hold it.
    bell_track_options options;
} music_track;

/// One file of a performance: a stem, or its intro.
typedef struct stem_voice {
    bell_clip clip; ///< Held. Null for an intro that the stem lacks.
    bell_voice voice;
    double settled_frame; ///< When its own fade is over.
    float gain;
    uint32_t stem;
    bool is_intro;
    bool is_front;       ///< It stands for its stem, and takes the key: the intro, until that is over.
    bool is_cut;         ///< It had a key, and ended before its clip did.
    bool is_fade_unsent; ///< Its own fade begins with the next update.
    bool is_paused;      ///< As of the last update.
    bool is_held;        ///< It was the kit that paused it.
} stem_voice;

/// A frame on the clock of a bus.
typedef struct music_time {
    bell_bus bus;
    double frame;
} music_time;

/// What a bus's clock and the audio clock showed at one moment.
typedef struct clock_reading {
    double frame;
    uint64_t audio_frame;
    double rate;
} clock_reading;

/// Where a performance stands in a playlist. The order follows from the seed, so a step can be planned again.
typedef struct playlist_place {
    music_track *list; ///< Held. NULL outside a playlist.
    uint64_t seed;
    uint64_t step;       ///< It counts on through the rounds.
    uint32_t miss_count; ///< How many steps before this one have failed in a row.
    bool may_loop;       ///< The play's own `loop`.
    bool is_last;        ///< Every track that could follow has failed.
} playlist_place;

/// How far a performance has fired the markers that its track declares. It is a time and not an index, since
/// the track may be declared anew.
typedef struct marker_cursor {
    double lapped;      ///< How long the earlier passes through its loop took.
    double seconds;     ///< In the present pass.
    uint32_t tie_count; ///< How many of the markers at that very time have fired.
} marker_cursor;

typedef enum performance_stage {
    PERFORMANCE_WANTED,    ///< It has no voices.
    PERFORMANCE_STANDBY,   ///< Its voices are filling their buffers.
    PERFORMANCE_SCHEDULED, ///< It has a start frame, which may have passed.
} performance_stage;

typedef struct performance {
    struct performance *next;
    music_track *track;         ///< NULL for silence, which takes over a channel like any track.
    bell_music_options options; ///< Its only strings are the two below.
    char marker[MUSIC_NAME_BYTES + 1], entry_marker[MUSIC_NAME_BYTES + 1];
    playlist_place place;
    performance_stage stage;
    bool is_bridge;
    bool follows;       ///< It starts where the one before it leaves off, and has yet to take the keys.
    bool is_planned;    ///< It follows in a playlist, so the game has not asked for it.
    bool is_superseded; ///< It is called off, unless it is too late for that.
    bool is_requeued;   ///< It was scheduled, and must find its beat again.
    bool is_resumed; ///< It had begun before `start_frame`, which is where it went on from a hold or a seek.
    bool is_seek;    ///< It only moves the track before it, so its start is no news.
    bool joins;      ///< Its first sample comes straight after the last of the one before it.
    bool is_announced, has_keys, has_markers;
    bool ends_playlist; ///< It is the silence after a skip of the last track.
    uint32_t rate;      ///< The engine's.

    // What its clips say, in the track's seconds. All are 0 until they have loaded.
    double intro_seconds;
    double loop_start_seconds, end_seconds; ///< Of the loop, if it loops.
    double exit_seconds;                    ///< Where what follows begins, if it plays once.
    double intro_frame_seconds, clip_frame_seconds;
    bell_loop_mode loop_mode;
    bool loops_early; ///< Its loop ends before its file does, so the markers after that are never reached.
    bool is_pushed;   ///< Its clip is, so it cannot loop or seek, and its end is not known.

    music_time anchor; ///< The start on the clock of the track that it waits for.
    double start_frame;
    uint64_t audio_start_frame; ///< The same on the audio clock, once it has passed.
    clock_reading last_update;
    double held_frame; ///< From when it stands still, or MUSIC_NEVER.
    /// Where it gives way to the next track, and where its fade out is over. Either may be MUSIC_NEVER.
    double end_frame, silent_frame;
    float fade_in_seconds;
    bell_fade_curve stop_curve;
    // Its own frames count from `offset_seconds`, and leave out holds.
    double played_frames;    ///< Its own frame at `start_frame`.
    double earlier_frames;   ///< How much longer its voices have played, before a seek or into a pause.
    double announced_frames; ///< The beats before this own frame have fired.
    marker_cursor markers;
    bell_error failure; ///< Its code is BELL_OK unless one of its files has failed.
    uint32_t stem_count, voice_count;
    stem_voice voices[]; ///< The stems, and then any intros in the same order.
} performance;

/// Loops over a performance's voices, as the pointer `it`.
// NOLINTBEGIN(bugprone-macro-parentheses): `it` is declared
#define EACH_VOICE(it, piece)                                                                                \
    for (__typeof__(&*(piece)->voices) it = (piece)->voices; it < (piece)->voices + (piece)->voice_count;    \
         it++)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool bell_performance_is_scheduled(const performance *piece) {
    return piece && piece->stage == PERFORMANCE_SCHEDULED;
}

static inline bool bell_performance_is_held(const performance *piece) {
    return piece->held_frame != MUSIC_NEVER;
}

/// The name by which the game asked for a performance that has a track.
static inline const char *bell_performance_name(const performance *piece) {
    return (piece->place.list ? piece->place.list : piece->track)->name;
}

typedef struct music_channel {
    performance *tracks; ///< Oldest first, so the scheduled ones come before the others.
    performance *stingers;
    bell_error failure; ///< Of the track that it was last asked for. The channel is kept while it has one.
    char name[MUSIC_NAME_BYTES + 1];
} music_channel;

typedef struct music_state {
    name_map tracks, channels;
    uint32_t rate;
    bool is_paused;
} music_state;

// kit.c

/// The engine's music, which is made if there is none.
bell_result bell_music_attach(bell_engine *engine, music_state **music);

// state.c

/// Holds the music_state.
extern const bell_kit bell_music_state_kit;

/// The engine's music, or NULL.
music_state *bell_music_find(const bell_engine *engine);

/// The channel of a name, which may be NULL for the default, or NULL.
music_channel *bell_channel_find(const bell_engine *engine, const char *name);

/// Checks the name of a channel or a stem.
bell_result bell_music_check_name(bell_engine *engine, const char *what, const char *name);

/// Checks the engine, and a channel's name unless it is NULL.
bell_result bell_channel_check(bell_engine *engine, const char *name);

// clock.c

/// The present on the clock of a performance's bus.
double bell_performance_now(const bell_engine *engine, const performance *piece);

/// The first frame on that clock by which a change that is sent now will have reached the mixer.
double bell_performance_safe_frame(const bell_engine *engine, const performance *piece);

/// That clock's rate and pause.
bell_clock_info bell_performance_clock(bell_engine *engine, const performance *piece);

/// Whether it is held, or its bus is paused.
bool bell_performance_stands_still(bell_engine *engine, const performance *piece);

/// Whether a performance, which may be NULL, is scheduled so far ahead that it can be moved or called off.
bool bell_performance_is_queued(const bell_engine *engine, const performance *piece);

/// The nearest frame that the engine accepts.
uint64_t bell_music_whole_frame(double frame);

/// A time as a frame of the audio clock, if its own clock runs on at its present rate.
uint64_t bell_music_audio_frame(const bell_engine *engine, music_time time);

/// A time on the clock of another bus, likewise.
double bell_music_time_on(const bell_engine *engine, music_time time, bell_bus bus);

/// Sets its `last_update`.
void bell_performance_read_clock(bell_engine *engine, performance *piece);

/// The frame of the audio clock on which its own clock passed `frame`, since its `last_update`.
uint64_t bell_performance_past_frame(bell_engine *engine, const performance *piece, double frame);

// track.c

/// Checks and copies a description. It starts with one reference.
bell_result bell_track_make(bell_engine *engine, const char *name, const bell_track_options *given,
                            music_track **made);

/// The track that is declared by a name, or NULL.
music_track *bell_track_find(const bell_engine *engine, const char *name);

/// A new reference to the declared track of a name, or else to one that has the name as its source.
bell_result bell_track_take(bell_engine *engine, const char *name, music_track **track);

/// The declaration that has taken a track's place, or else the track.
music_track *bell_track_newest(const bell_engine *engine, music_track *track);

/// Gives up a reference. NULL is allowed.
void bell_track_drop(bell_engine *engine, music_track *track);

// track_check.c

/// Checks a description that has been completed.
bell_result bell_track_check(bell_engine *engine, const bell_track_options *track);

/// Completes and checks one of a description's transitions.
bell_result bell_track_read_transition(bell_engine *engine, const bell_track_options *track, uint32_t index,
                                       bell_transition *transition);

/// Checks that a bus is null or exists.
bell_result bell_music_check_bus(bell_engine *engine, bell_bus bus);

/// Makes `sync` the one that a `marker` implies, or fails if it is another.
bell_result bell_sync_settle(bell_engine *engine, bell_sync *sync, const char *marker);

// performance.c

/// Makes a performance in the wanted stage, with a hold on its track, which may be NULL. It has no clips yet.
bell_result bell_performance_create(bell_engine *engine, music_track *track,
                                    const bell_music_options *options, performance **made);

/// Takes holds on its clips, and checks them if they are ready.
bell_result bell_performance_load(bell_engine *engine, performance *piece);

/// Both of those. `*made` is NULL after a failure.
bell_result bell_performance_make(bell_engine *engine, music_track *track, const bell_music_options *options,
                                  performance **made);

/// The same for the track of a name, as bell_track_take finds it.
bell_result bell_performance_open(bell_engine *engine, const char *name, const bell_music_options *options,
                                  performance **made);

/// The same for a track that goes by a name, and has a clip in place of a source.
bell_result bell_performance_open_clip(bell_engine *engine, const char *name, bell_clip clip,
                                       const bell_music_options *options, performance **made);

/// Reads its times from its clips, if all have loaded. Fails if one has failed, or they do not fit.
bell_result bell_performance_measure(bell_engine *engine, performance *piece, bool *is_loaded,
                                     bell_error *error);

/// Takes a performance out of its list and frees it. Its voices fade out over `seconds` at most.
void bell_performance_remove(bell_engine *engine, performance **link, float seconds);

/// Removes every performance from a link on, with no fade.
void bell_performances_remove(bell_engine *engine, performance **link);

// voices.c

/// Gives a wanted performance its voices, unless a clip is still loading.
bell_result bell_performance_prepare(bell_engine *engine, performance *piece, bell_error *error);

/// Whether a performance on standby could sound at once. Fails if one of its streams has.
bell_result bell_performance_poll(bell_engine *engine, const performance *piece, bool *is_ready,
                                  bell_error *error);

/// Schedules a performance on standby. If it `joins`, it goes on from a clip that ends there.
void bell_performance_start(bell_engine *engine, performance *piece, double frame, float fade_in_seconds,
                            bool joins);

/// Fills `info`, and returns true, if a voice is alive.
bool bell_stem_get_info(bell_engine *engine, const stem_voice *stem, bell_voice_info *info);

/// Puts off the start of a voice that has yet to start, until it is given another.
void bell_stem_park(bell_engine *engine, const stem_voice *stem);

/// Puts one of its voices where the clock says that it is, with a crossfade of `seconds`.
void bell_performance_put_in_time(bell_engine *engine, const performance *piece, const stem_voice *stem,
                                  float seconds);

/// Fades its voices out from `frame`. MUSIC_NEVER takes back a stop that has not begun.
void bell_performance_stop(bell_engine *engine, const performance *piece, double frame, float seconds,
                           bell_fade_curve curve);

/// Whether any of its voices is alive.
bool bell_performance_is_alive(const bell_engine *engine, const performance *piece);

/// Moves its level, if that differs.
void bell_performance_set_level(bell_engine *engine, performance *piece, float gain, float seconds);

/// Moves one stem's gain, if that differs.
void bell_performance_set_stem(bell_engine *engine, performance *piece, uint32_t index, float gain,
                               float seconds);

// keys.c

/// Writes the key that a stem's voice holds: "channel/stem", or the channel's name for a plain source.
void bell_stem_key(char key[MAX_NAME_BYTES + 1], const char *channel, const char *stem);

/// Gives its front voices their keys, or takes those away.
bell_result bell_performance_set_keys(bell_engine *engine, const music_channel *channel, performance *piece,
                                      bool holds, bell_error *error);

/// Passes the keys from its intros to its stems once it is time. Returns whether the game has stopped its
/// voices, or has played something else on their keys.
bool bell_performance_follow_keys(bell_engine *engine, const music_channel *channel, performance *piece);

/// Lists the voices that are scheduled to take a key, as far as there is room, and returns how many there
/// are. They may sound before the next update, so whatever follows the key must follow them already.
size_t bell_music_list_heirs(const bell_engine *engine, const char *key, bell_voice *voices, size_t capacity);

/// Notes that the voice of a key was stopped.
void bell_music_note_cut(const bell_engine *engine, const char *key, bell_voice voice);

// position.c

/// Whether its voices skip what they miss, so that the clock alone says where they are.
bool bell_performance_keeps_time(const performance *piece);

/// Where each pass through its loop ends.
double bell_performance_pass_end(const performance *piece);

/// Turns a time that counts on through the loops into the time within the track that has its beats.
double bell_performance_wrap(const performance *piece, double seconds);

/// Where a scheduled performance is on a frame, in seconds that count on through its loops.
double bell_performance_time_at(const performance *piece, double frame);

/// The reverse: the frame on which it gets to such a time.
double bell_performance_frame_at(const performance *piece, double seconds);

/// Where the clock says that it is now, in such seconds.
double bell_performance_time(const bell_engine *engine, const performance *piece);

/// Where it is in its track now.
double bell_performance_position(bell_engine *engine, const performance *piece);

/// Takes its time from its voice, which may have waited for its stream, unless it keeps time.
void bell_performance_follow_voice(bell_engine *engine, performance *piece);

/// A time, moved to the nearest frame of the file that plays then.
double bell_performance_clip_time(const performance *piece, double seconds);

/// Moves its time to the nearest frame of its clip, as a seek will move its voices. Returns by how many
/// frames.
double bell_performance_snap(const bell_engine *engine, performance *piece);

// beats.c

typedef struct music_beat {
    double own_frame; ///< MUSIC_NEVER if there is no such beat.
    uint64_t number;  ///< From 0, by its place in the track.
} music_beat;

/// Its first beat, or first beat of a bar, whose nearest frame is at or after one of its own frames.
music_beat bell_performance_next_beat(const performance *piece, bell_sync sync, double own_frame);

/// Fires the events of the starts, beats and markers that have been mixed. Handlers may change the channel's
/// lists.
void bell_channel_announce(bell_engine *engine, const music_channel *channel);

// markers.c

/// The first marker at or after a time in its track, or MUSIC_NEVER. With a NULL `name`, any will do.
double bell_performance_find_marker(bell_engine *engine, const performance *piece, const char *name,
                                    double seconds);

/// Its first marker of a name. If it has none, the error names the nearest.
bell_result bell_performance_need_marker(bell_engine *engine, const performance *piece, const char *name,
                                         double *seconds, bell_error *error);

/// Has its markers fire from its `offset_seconds` on.
void bell_performance_rewind_markers(performance *piece);

/// Fills in the event of the next declared marker, and returns true, if that has been mixed. The markers of
/// its clips are fired by their voices.
bool bell_performance_take_marker(bell_engine *engine, performance *piece, bell_event *event);

// sync.c

/// The first time from `from` on that suits `sync` and `marker` on a channel, which may be NULL.
music_time bell_channel_next_time(bell_engine *engine, const music_channel *channel, bell_sync sync,
                                  const char *marker, music_time from);

// transition.c

/// Fills in the options of a change from `old` to the track `name`, from the transition that fits best.
void bell_transition_apply(const bell_engine *engine, const performance *old, const char *name,
                           bell_music_options *options);

/// Checks that a declared track fits its clips, and that its playlist and transitions could be played.
bell_result bell_track_try(bell_engine *engine, const char *name);

// playlist.c

/// Makes the first performance of a playlist. It avoids the track of `old`, which may be NULL.
bell_result bell_playlist_begin(bell_engine *engine, music_track *list, const performance *old,
                                const bell_music_options *options, performance **made);

/// Makes the performance that comes after `last` in its playlist, or NULL if none does. It avoids the track
/// of `old`, which may be NULL. A track that cannot be opened gives one that has a `failure`.
bell_result bell_playlist_next(bell_engine *engine, const performance *last, const performance *old,
                               const bell_music_options *options, performance **made);

/// Adds the next track of the playlist that a channel ends with, if it is time to. Returns whether it did.
bool bell_playlist_extend(bell_engine *engine, music_channel *channel);

/// Has a channel's playlist go on by its newest declaration, and supersedes what was planned by an older one.
void bell_playlist_refresh(bell_engine *engine, music_channel *channel);

// queue.c

/// The performance that a channel, which may be NULL, was last asked for, or NULL if it is to be silent.
performance *bell_channel_current(const music_channel *channel);

/// The performance that a change would now leave, or NULL.
performance *bell_channel_heard(const bell_engine *engine, const music_channel *channel);

/// The performance before one of a channel's tracks, or with NULL its last. NULL if there is none.
performance *bell_channel_before(const music_channel *channel, const performance *piece);

/// The link to one of a channel's tracks, or with NULL the end of the list.
performance **bell_channel_link(music_channel *channel, const performance *piece);

/// Makes a performance, and any that follows it, what a channel is asked for. It supersedes the others, but
/// for a bridge that it follows.
void bell_channel_append(bell_engine *engine, music_channel *channel, performance *piece);

/// Removes the superseded performances that there is still time to call off.
void bell_channel_cancel_superseded(bell_engine *engine, music_channel *channel);

/// Has the update find the start of a queued performance again. Returns whether it was queued.
bool bell_performance_requeue(bell_engine *engine, performance *piece);

/// The same for the tracks after `piece`, which plays on meanwhile.
void bell_channel_requeue_after(bell_engine *engine, music_channel *channel, performance *piece);

// schedule.c

/// Schedules those of a channel's tracks and stingers that are ready. One that cannot be gets a `failure`.
void bell_channel_schedule(bell_engine *engine, music_channel *channel);

// hold.c

/// Brings the frames of a channel's performances up to their clocks.
void bell_channel_catch_up(bell_engine *engine, music_channel *channel);

/// Follows the game's seeks and pauses of a channel's voices, and holds or releases its performances.
void bell_channel_follow(bell_engine *engine, music_channel *channel);

// failure.c

/// The handler of BELL_EVENT_VOICE_ENDED.
void bell_music_note_ended_voice(bell_engine *engine, const bell_event *event, void *state);

/// Removes a track or a stinger that has failed, and fires its event. Returns whether there was one.
bool bell_channel_drop_failure(bell_engine *engine, music_channel *channel);

// update.c

/// The handler of BELL_EVENT_UPDATE.
void bell_music_update(bell_engine *engine, const bell_event *event, void *state);

#endif
