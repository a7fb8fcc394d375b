// Music: named channels that each play one track at a time, with crossfades, beats, stingers, stems and
// playlists.
//
// A channel is made on first use, and NULL is the one named "music". Its name has up to 127 bytes. A track's
// name is looked up among those of bell_track_declare, then among the clips, and is otherwise a path to
// stream. A stem is one layer of a track, and a stinger is a short piece that plays once over it.
//
// A call takes effect in the next update. Music that is asked for while the engine is locked or the music is
// paused waits, and starts from its beginning. The `name` of a music event is the channel.
//
// # Time
//
// A track's seconds count from the start of its intro, if it has one, and run on through its source. Music
// runs on the clock of its bus. Pausing the bus freezes its tracks, fades, stingers, playlists, beats and
// waiting changes, and the bus's rate scales them all. A stop ends a paused track at once. Every frame that
// these calls take or give is on bell_get_frame's clock.
//
// # Voices
//
// A channel is a key: a track's voice holds the channel's name, and a stem's holds "channel/stem".
// bell_voice_find gives that voice, for a pan or an effect, and stopping it ends the track. The track follows
// its voices: a seek of one moves every stem and the beats, and pausing them all holds the channel. A stem
// that is paused alone comes back in time. bell_music_seek makes new voices. The beats and the other stems do
// not follow a change of a voice's rate. Each file has a voice of its own, and the key passes to the one that
// sounds, so an effect for a whole playlist, or for an intro and its loop, belongs on the bus.
//
// If its stream runs dry, a track is silent for a while and comes back in time. Only a lone file with no
// tempo or markers, outside a playlist or a bridge, waits and goes on from where it stopped. If a stream is
// given up, its whole track or stinger stops and fires BELL_EVENT_MUSIC_FAILED, and playing it again starts
// it afresh.
//
// # Pushed clips
//
// A pushed clip, such as a radio's, can be a track or a stinger by itself. It is ready to sound once its
// queue has `start_seconds`, and plays until its end is marked, whatever `loop` says. It has no known length.
// So it cannot have an offset, a seek, a tempo, markers, stems or an intro, nor be a bridge or in a playlist,
// and a change at its end comes at once.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_MUSIC_H
#define BELLCOTE_MUSIC_H

#include <bellcote/clip.h>
#include <bellcote/cue.h>

/// The most stems in a track.
#define BELL_MAX_STEMS 64

/// The most transitions of a track.
#define BELL_MAX_TRANSITIONS 1024

/// The most tracks in a playlist.
#define BELL_MAX_PLAYLIST_TRACKS 1024

/// One layer of a track.
typedef struct bell_stem {
    const char *name;   ///< Up to 127 bytes, and unique in the track.
    const char *source; ///< A clip's name, or else a path.
    double gain;        ///< To start with, from 0 to BELL_MAX_GAIN.
} bell_stem;

/// When a change happens. It is now on a channel that is silent, or has no such beats or markers.
///
/// The new track and its crossfade begin on the exact frame of the old track's beat or marker, even if the
/// game stalls, and a later call replaces a change that is waiting. A beat that is nearer than
/// bell_get_lead_frames is passed over for the next. If a start is late even so, it skips what it has missed
/// and stays on the beat. If no more lie ahead, the change comes at the end of the track, or for a marker of
/// its loop.
typedef enum bell_sync {
    BELL_SYNC_NOW = 0,
    BELL_SYNC_BEAT = 1, ///< On the next beat that there is time to reach.
    BELL_SYNC_BAR = 2,  ///< Likewise on the next bar.
    /// Likewise at the next marker, whether it is the declaration's or a file's.
    BELL_SYNC_MARKER = 3,
    BELL_SYNC_END = 4, ///< At the end of the track, or of this pass through its loop.
} bell_sync;

/// How a channel changes between two tracks, so that the game need only name the next. It belongs to one of
/// the two, and names the other by either `to` or `from`. Its other fields stand in for those of
/// bell_music_options that a play leaves at their defaults.
///
/// A transition that names the other track comes before one with "*", and a track's before its playlist's. Of
/// two that are left, the old track's counts. None applies from silence, to a stop or within a playlist.
typedef struct bell_transition {
    uint32_t size;
    bell_sync sync;           ///< When the change happens.
    const char *to;           ///< The track or playlist that this one leaves for, or "*" for any.
    const char *from;         ///< The track or playlist that this one is entered from, or "*" for any.
    const char *marker;       ///< Wait for the old track's next marker with this label.
    const char *bridge;       ///< A track that plays once between the two.
    const char *entry_marker; ///< The new track starts at its first marker with this label.
    float crossfade_seconds;  ///< For the old track to fade out. 0 is a hard cut.
    /// For the new track to fade in. By default, BELL_INHERIT, it is the crossfade's time, or 0 after a
    /// bridge or a track that has run out.
    float fade_in_seconds;
    bell_fade_curve crossfade_curve; ///< The shape of the fades.
    uint32_t reserved;               ///< Must be 0.
} bell_transition;

/// A piece of music, with one tempo and one metre, or a playlist of such pieces. Give one of `source`,
/// `stems` and `playlist`. Strings and arrays are copied.
typedef struct bell_track_options {
    uint32_t size;
    uint32_t stem_count; ///< How many `stems` there are, or 0 with a `source`.
    const char *source;  ///< A clip's name, or else a path.
    /// They share one sample rate, all take the first one's loop, and stay in phase to the frame.
    const bell_stem *stems;
    double beats_per_minute;   ///< The tempo. By default, 0, it has no beats.
    double first_beat_seconds; ///< Where bar 1 begins.
    /// Where the loop begins, in the source's own seconds. What comes before it plays once. By default,
    /// BELL_CLIP_LOOP_POINT, it is the file's own.
    double loop_start_seconds;
    double loop_end_seconds; ///< Where the loop ends. By default, BELL_CLIP_LOOP_POINT, it is the file's own.
    uint32_t beats_per_bar;  ///< The metre.
    bell_bool loop;          ///< One that does not loop fires BELL_EVENT_MUSIC_ENDED when it runs out.
    float gain;              ///< Its level.
    /// Which way the loop plays. By default the file's own loop plays as it asks. Each pass through the loop
    /// has the same beats, whichever way it goes.
    bell_loop_mode loop_mode;

    const char *intro; ///< A clip's name, or else a path, that plays once before `source`, with no gap.
    /// The same for `stems`: one for each, in their order and of one length and rate. A stem with NULL is
    /// silent through the intro.
    const char *const *stem_intros;
    /// Are added to those of its files and clips, in any order, and several may have one label. Each fires
    /// BELL_EVENT_MARKER with the channel as its `name`, and the track's own `seconds`.
    const bell_timed_marker *markers;
    /// The marker at which what follows begins, when the track plays once: the next of a playlist, the track
    /// after a bridge, or a change at its end. The rest is a tail that rings on.
    const char *exit_marker;
    const bell_transition *transitions; ///< How it is left and entered.
    /// Tracks that play once each, one after another. They are named as for bell_music_play, and none may be
    /// a playlist. One that fails fires BELL_EVENT_MUSIC_FAILED and is passed over. Of the other options,
    /// `loop`, `gain`, `bus` and `transitions` apply to a playlist.
    const char *const *playlist;
    uint32_t stem_intro_count; ///< 0, or as many as `stem_count`.
    uint32_t marker_count;     ///< How many `markers` there are.
    uint32_t transition_count; ///< How many `transitions` there are.
    uint32_t playlist_count;   ///< How many tracks `playlist` has.
    /// Each round of a playlist has a new order, and no track comes twice running. The orders follow from
    /// bell_set_cue_seed, the playlist's name and how often it has been started.
    bell_bool shuffle;
    float gap_seconds; ///< Silence between a playlist's tracks. With none, they join to the sample.
    /// In place of a gap: how long a playlist's tracks overlap, up to half of the shorter one.
    float crossfade_seconds;
    bell_storage storage; ///< How its files are held. They are streamed unless it is BELL_STORAGE_ENCODED.
    /// Where it plays, unless the play names a bus. A playlist that names none has that of the first track in
    /// its list. As a bridge or in a playlist, a track goes where the rest does.
    bell_bus bus;
} bell_track_options;

/// How a track or a stinger starts.
typedef struct bell_music_options {
    uint32_t size;
    bell_sync sync; ///< When it starts.
    /// Where it plays. By default, null, that is the bus that the track names. If it names none, a stinger, a
    /// playlist and a change through a bridge stay on the bus of the channel's track, and all else plays on
    /// "music".
    bell_bus bus;
    uint64_t start_frame;    ///< Not before this, on bell_get_frame's clock.
    double offset_seconds;   ///< Where in the track to start.
    float gain;              ///< Its level, times the track's own.
    float crossfade_seconds; ///< For the old track to fade out, or a level to move. 0 is a hard cut.
    /// 0 keeps the new track's attack while the old one fades. By default, BELL_INHERIT, it is the
    /// crossfade's time if it replaces a track that plays on meanwhile, or else 0.
    float fade_in_seconds;
    bell_fade_curve crossfade_curve; ///< The shape of the fades.
    bell_bool loop;                  ///< A track loops if both this and its own option say so.
    bell_bool restart;               ///< Crossfade even from the same track.
    /// Open files on another thread, as for a URL. A bad one then fires BELL_EVENT_MUSIC_FAILED in place of
    /// failing the call. The play that follows a server's failure on its channel always does so.
    bell_bool background;
    int32_t priority; ///< The priority of its voices.

    /// Wait for the old track's next marker with this label. It implies BELL_SYNC_MARKER. The call fails if
    /// the track that is playing has none.
    const char *marker;
    /// Start at the new track's first marker with this label. `offset_seconds` then counts from there.
    const char *entry_marker;
    /// A track that plays once before the new one, or before the silence of a stop. It starts at the change,
    /// while the old track fades, and the new one joins its end to the sample.
    const char *bridge;
    const char *first_track;      ///< Start a playlist with this one of its tracks, as for a saved game.
    bell_bool ignore_transitions; ///< Take nothing from the tracks' `transitions`.
    uint32_t reserved;            ///< Must be 0.
} bell_music_options;

/// What a channel is doing.
typedef enum bell_music_state {
    BELL_MUSIC_STOPPED = 0, ///< It has no track: that was stopped, ran out or failed.
    BELL_MUSIC_WAITING = 1, ///< For its files, the unlock, its beat or a bridge. What is before it plays on.
    BELL_MUSIC_PLAYING = 2,
    BELL_MUSIC_PAUSED = 3, ///< By bell_music_set_paused, its bus or its voices.
} bell_music_state;

/// A channel's current track, as of the last update.
typedef struct bell_music_info {
    uint32_t size;
    bell_music_state state;
    uint64_t start_frame;    ///< Where it started, resumed or will start. 0 until that is known.
    double position_seconds; ///< In the track.
    double beats_per_minute;
    uint32_t beats_per_bar;
    uint32_t bar, beat;  ///< The position, each counted from 1. Both are 0 before the first beat.
    float beat_fraction; ///< How far it is through that beat, from 0 to 1.
    float gain;
    uint32_t stem_count; ///< 0 for a track that has only a source.
    /// Why the track that the channel was last asked for has failed, until the next play or stop. Otherwise
    /// all zero.
    bell_error error;
} bell_music_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_track_defaults.
BELL_API void bell_track_options_init(bell_track_options *options, size_t size);

/// The default description, which still needs a source or stems.
static inline bell_track_options bell_track_defaults(void) {
    bell_track_options options;
    bell_track_options_init(&options, sizeof options);
    return options;
}

/// Fills `size` bytes of a transition with the defaults. Call it through bell_transition_defaults.
BELL_API void bell_transition_init(bell_transition *transition, size_t size);

/// The default transition, which still needs a `to` or a `from`.
static inline bell_transition bell_transition_defaults(void) {
    bell_transition transition;
    bell_transition_init(&transition, sizeof transition);
    return transition;
}

/// Fills `size` bytes of options with the defaults. Call it through bell_music_defaults.
BELL_API void bell_music_options_init(bell_music_options *options, size_t size);

/// The default options.
static inline bell_music_options bell_music_defaults(void) {
    bell_music_options options;
    bell_music_options_init(&options, sizeof options);
    return options;
}

/// Names a track or a playlist. Its files are opened when it is played. One of the same name is replaced.
/// Where that is playing it plays on as it was, but with the new markers and transitions, and a playlist goes
/// on from its present track by the new list.
BELL_API bell_result bell_track_declare(bell_engine *engine, const char *name,
                                        const bell_track_options *options);

/// Forgets a declared track. Where it is playing it plays on, and a playlist ends with its present track.
BELL_API bell_result bell_track_remove(bell_engine *engine, const char *name);

/// Whether a track of this name is declared. It leaves bell_last_error alone.
BELL_API bool bell_track_exists(const bell_engine *engine, const char *name);

/// Crossfades a channel to a track or a playlist, by a declared transition if one fits. The old one plays on
/// until the new one is ready to sound, and also if the new one fails. The current track again changes only
/// its level, so a game may call this on every tick.
///
/// The old track stays at its full level until every stream of the new one has filled its buffer. The call
/// reads only the files' headers, and fails if they are missing or damaged. If a server fails for the moment,
/// it returns and the track waits. A failure after the call fires BELL_EVENT_MUSIC_FAILED.
BELL_API bell_result bell_music_play(bell_engine *engine, const char *channel, const char *track,
                                     const bell_music_options *options);

/// bell_music_play for a clip that needs no name of its own. The track goes by the name `track`, in events
/// and transitions and as the current one, and takes a hold on the clip. Fails if a track is declared by that
/// name.
BELL_API bell_result bell_music_play_clip(bell_engine *engine, const char *channel, const char *track,
                                          bell_clip clip, const bell_music_options *options);

/// Whether a declared transition would fit a change to `track` now. It leaves bell_last_error alone.
BELL_API bool bell_music_has_transition(const bell_engine *engine, const char *channel, const char *track);

/// Plays a track once over a channel's own, in time with it. Of the options, `crossfade_seconds`, `loop`,
/// `restart`, `bridge` and those for playlists and transitions do not apply.
BELL_API bell_result bell_music_play_stinger(bell_engine *engine, const char *channel, const char *track,
                                             const bell_music_options *options);

/// Changes to the next track of a channel's playlist, or after the last of one that does not loop, ends it.
/// The playlist keeps its `bus`, `gain`, `loop` and `priority`. Fails with BELL_ERROR_STATE if the channel
/// has no playlist.
BELL_API bell_result bell_music_skip(bell_engine *engine, const char *channel,
                                     const bell_music_options *options);

/// Fades a channel's track out over `seconds`. Stingers play on. A silent channel is no error.
BELL_API bell_result bell_music_stop(bell_engine *engine, const char *channel, float seconds);

/// bell_music_stop, timed by the `sync`, `marker`, `start_frame`, `crossfade_seconds` and `crossfade_curve`
/// of the options. Their `bridge` is an ending, which plays on the track's bus and at its level.
BELL_API bell_result bell_music_stop_with(bell_engine *engine, const char *channel,
                                          const bell_music_options *options);

/// Fades out every channel, with its stingers.
BELL_API bell_result bell_music_stop_all(bell_engine *engine, float seconds);

/// Holds every channel in its place, after a fade of BELL_SMOOTH, or lets them go on. Fades, crossfades,
/// stingers and a change that waits for its beat all go on from where they were. What is played meanwhile
/// waits. To hold only some channels, pause their bus.
BELL_API bell_result bell_music_set_paused(bell_engine *engine, bool paused);

/// Whether the music is paused.
BELL_API bool bell_music_is_paused(const bell_engine *engine);

/// Crossfades over `seconds` to another place in the current track, once that place is ready to sound.
/// Fails with BELL_ERROR_STATE on a silent channel, as do the calls on stems.
BELL_API bell_result bell_music_seek(bell_engine *engine, const char *channel, double position_seconds,
                                     float seconds);

/// Moves the gain of a stem of the current track. At 0 it is virtual: it costs no mixing or decoding, and
/// keeps its place. Turned up, it is heard as soon as its stream has refilled, so for an attack that must be
/// exact, use a stinger.
BELL_API bell_result bell_music_set_stem(bell_engine *engine, const char *channel, const char *stem,
                                         float gain, float seconds);

/// The gain that a stem of the current track was last given.
BELL_API bell_result bell_music_get_stem(bell_engine *engine, const char *channel, const char *stem,
                                         float *gain);

/// The track or playlist that a channel was last asked for, or NULL once that is stopped or over. The name
/// lasts until the next update or call on the music.
BELL_API const char *bell_music_get_track(const bell_engine *engine, const char *channel);

/// The track that a channel's last BELL_EVENT_MUSIC_STARTED told of, or NULL once it is silent. It may be one
/// of a playlist, a bridge, or the old track while a change waits. The name lasts as long.
BELL_API const char *bell_music_get_playing(const bell_engine *engine, const char *channel);

/// Fills `info`, whose size the caller has set. A silent channel is no error.
BELL_API bell_result bell_music_get_info(bell_engine *engine, const char *channel, bell_music_info *info);

/// The frame of a channel's next beat, bar, marker or end that a play made now can reach: a `start_frame` for
/// any sound.
BELL_API bell_result bell_music_get_next_frame(bell_engine *engine, const char *channel, bell_sync sync,
                                               uint64_t *frame);

/// For a settings screen: moves the user volume of the music bus, from 0 to 1.
BELL_API bell_result bell_set_music_volume(bell_engine *engine, float volume);

/// Likewise for the sfx and ui buses together.
BELL_API bell_result bell_set_sfx_volume(bell_engine *engine, float volume);

/// The user volume of the music bus.
BELL_API float bell_get_music_volume(bell_engine *engine);

/// The user volume of the sfx bus.
BELL_API float bell_get_sfx_volume(bell_engine *engine);

#endif
