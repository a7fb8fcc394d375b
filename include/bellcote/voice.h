// Voices: playing a clip, and controlling it while it plays.
//
// A function that takes `seconds` moves the value there from wherever it is now, on the audio clock. Pass
// BELL_SMOOTH for a change without a click, or 0 for a jump. Once a voice has ended, calls on it fail with
// BELL_ERROR_STALE.
#ifndef BELLCOTE_VOICE_H
#define BELLCOTE_VOICE_H

#include <bellcote/space.h>

/// The largest gain or volume: +60 dB.
#define BELL_MAX_GAIN 1000.0f

/// The longest fade or ramp.
#define BELL_MAX_SECONDS 3600.0f

/// The most voices that can be real at once.
#define BELL_MAX_REAL_VOICES 16384U

/// The most voices of all kinds.
#define BELL_MAX_VOICES 16777216U

/// The most routes of one voice.
#define BELL_MAX_ROUTES 4

/// As a loop point: the one that the file names, or else that end of the clip.
#define BELL_CLIP_LOOP_POINT (-1.0)

/// Where a voice sits among the speakers.
typedef enum bell_placement {
    BELL_PLACEMENT_DIRECT = 0, ///< Channel to channel. Mono is at full gain on both sides.
    BELL_PLACEMENT_PANNED = 1, ///< By `pan`, at equal power. Centred mono is at 0.707 on both sides.
    BELL_PLACEMENT_WORLD = 2,  ///< By `source`, the profile and the listener.
} bell_placement;

typedef enum bell_fade_curve {
    BELL_FADE_LINEAR = 0,
    BELL_FADE_EQUAL_POWER = 1, ///< A quarter of a sine, so that a crossfade keeps its loudness.
} bell_fade_curve;

typedef struct bell_play_options {
    uint32_t size;
    bell_bool loop;            ///< Default false.
    bell_bus bus;              ///< Default null: the cue's, or for a clip bell_sfx_bus.
    uint64_t start_frame;      ///< When to start, on bell_get_frame's clock. Default 0: as soon as possible.
    uint64_t user_data;        ///< Comes back in the voice's info and its ended event.
    double offset_seconds;     ///< Where in the clip to start. Default 0.
    double loop_start_seconds; ///< Default BELL_CLIP_LOOP_POINT.
    double loop_end_seconds;   ///< Default BELL_CLIP_LOOP_POINT. A time past the clip's end is its end.
    const char *key;           ///< A name, up to 255 bytes, that holds one voice at a time. Default NULL.
    const bell_profile *profile; ///< Copied. Default NULL: the engine's default profile.
    float gain;                  ///< 0 to BELL_MAX_GAIN. Default 1.
    float rate;                  ///< Speed and pitch, 0.001 to 64. Default 1.
    float detune_cents;          ///< Multiplies the rate by 2^(cents / 1200); within 9600 of 0. Default 0.
    bell_placement placement;    ///< Default BELL_PLACEMENT_DIRECT.
    float pan;                   ///< -1 (left) to 1 (right). Needs BELL_PLACEMENT_PANNED. Default 0.
    bell_source source;          ///< Its position needs BELL_PLACEMENT_WORLD. Default all zero.
    bell_panning panning;        ///< Default BELL_PANNING_INHERIT.
    bell_resampler resampler;    ///< Default BELL_RESAMPLER_SINC.
    int32_t priority;            ///< When there are too many voices, higher ones are heard first. Default 0.
    bell_bool paused;            ///< Starts paused. Default false.
    float fade_in_seconds;       ///< Default 0, which keeps the sound's attack.
    bell_fade_curve fade_curve;  ///< For the fade in and for a stop. Default BELL_FADE_LINEAR.
    bell_bool restart;           ///< With a key that holds this clip: start it again. Default false.
    float crossfade_seconds;     ///< With a key that holds another clip. Default 1.2.
    bell_fade_curve crossfade_curve; ///< Default BELL_FADE_EQUAL_POWER.
    float wait_seconds;              ///< Game time that a one-shot waits for its clip to load. Default 0.25.
    /// Skip whatever a late start or a starved stream has missed, in place of holding the position. Voices
    /// with one `start_frame` then stay in phase. Default false.
    bell_bool keep_time;

    // For cues. bell_play refuses them.
    bell_bool local;   ///< The player's own: it has full weight and no place in the world. Default false.
    bell_bool minor;   ///< It yields to a busy mix. Default false.
    float range;       ///< Shrinks the cue's range. Default 0, which leaves it.
    float max_seconds; ///< Shortens the cue's time limit. Default 0, which leaves it.
} bell_play_options;

/// Why a play that was no mistake made no voice.
typedef enum bell_drop {
    BELL_DROP_NONE = 0,
    BELL_DROP_OUT_OF_RANGE = 1,   ///< A one-shot lay beyond the range of its cue or BELL_CURVE_POWER profile.
    BELL_DROP_LOCKED = 2,         ///< A one-shot came before the unlock.
    BELL_DROP_COOLDOWN = 3,       ///< Its cue played too recently.
    BELL_DROP_INSTANCE_LIMIT = 4, ///< Its cue has all the voices that it may.
    BELL_DROP_BUSY_MIX = 5,       ///< Too many one-shots of cues are playing.
    BELL_DROP_NO_SOUND = 6,       ///< Its cue has no recipe, and no take that loaded or is loading.
} bell_drop;

typedef enum bell_voice_state {
    BELL_VOICE_PLAYING = 0,
    BELL_VOICE_PAUSED = 1,
    BELL_VOICE_SCHEDULED = 2, ///< Its start frame has not come.
    BELL_VOICE_WAITING = 3,   ///< Its clip is loading, or the engine is locked.
} bell_voice_state;

/// Values that ramp are given as their targets.
typedef struct bell_voice_info {
    uint32_t size;
    bell_voice_state state;
    bell_clip clip;
    bell_bus bus;
    uint64_t user_data;
    double position_seconds; ///< In the clip, as of the last update or seek.
    float gain, rate, detune_cents, pan;
    bell_placement placement;
    bell_source source;
    int32_t priority;
    float loudness; ///< The gain that reaches the listener: voice, distance and buses.
    bell_bool loop;
    bell_bool is_virtual;  ///< It keeps time, but is silent or outranked and is not mixed.
    bell_bool is_stopping; ///< A stop is scheduled or under way.
    bell_panning panning;  ///< Its own, which may be BELL_PANNING_INHERIT.
    bell_resampler resampler;
} bell_voice_info;

/// A share of a voice's sound that goes to a bus other than its own.
typedef struct bell_route {
    bell_bus bus;
    double weight; ///< 0 to 1.
} bell_route;

/// Fills `size` bytes of options with the defaults. Call it through bell_play_defaults.
BELL_API void bell_play_options_init(bell_play_options *options, size_t size);

/// The default options.
static inline bell_play_options bell_play_defaults(void) {
    bell_play_options options;
    bell_play_options_init(&options, sizeof options);
    return options;
}

/// Plays a clip. `voice` may be NULL. It is null after a failure, and after a drop: see bell_last_drop.
///
/// If the key holds a voice of the same clip, that voice is kept and takes the gain, rate, detune, placement,
/// profile, loop, pause, priority and bus of these options. A voice of another clip is crossfaded away.
BELL_API bell_result bell_play(bell_engine *engine, bell_clip clip, const bell_play_options *options,
                               bell_voice *voice);

/// Why the last play of a clip or cue made no voice although it succeeded.
BELL_API bell_drop bell_last_drop(const bell_engine *engine);

/// Gives a key's voice. Fails with BELL_ERROR_NOT_FOUND if it has none, or if that one is fading to a stop.
BELL_API bell_result bell_voice_find(bell_engine *engine, const char *key, bell_voice *voice);

/// True until the voice ends, also while it is paused, waiting or virtual.
BELL_API bool bell_voice_is_alive(const bell_engine *engine, bell_voice voice);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_voice_get_info(bell_engine *engine, bell_voice voice, bell_voice_info *info);

/// Fades out over `seconds`, and ends. A voice that is already fading out ends at the sooner of the two
/// times.
BELL_API bell_result bell_voice_stop(bell_engine *engine, bell_voice voice, float seconds);

/// Like bell_voice_stop, with a fade that begins at `frame`. It replaces a stop that has not begun.
BELL_API bell_result bell_voice_stop_at(bell_engine *engine, bell_voice voice, uint64_t frame, float seconds);

/// Sets the curve of the stops that follow.
BELL_API bell_result bell_voice_set_fade_curve(bell_engine *engine, bell_voice voice, bell_fade_curve curve);

/// Moves the start of a voice that has yet to start, or fails with BELL_ERROR_STATE. A stream that is
/// scheduled far ahead fills its buffer meanwhile, and is in BELL_STREAM_PLAYING once it could start without
/// a gap. Call it at least bell_get_lead_frames before the old start, or the voice may begin and be cut off.
BELL_API bell_result bell_voice_start_at(bell_engine *engine, bell_voice voice, uint64_t frame);

/// Gives a voice a key in place of its own, or with NULL none. A voice that held the key plays on without it.
BELL_API bell_result bell_voice_set_key(bell_engine *engine, bell_voice voice, const char *key);

/// Stops every voice whose own bus is `bus` or lies under it.
BELL_API bell_result bell_bus_stop_voices(bell_engine *engine, bell_bus bus, float seconds);

/// Fades out over `seconds` and holds the position there, or fades in and goes on.
BELL_API bell_result bell_voice_set_paused(bell_engine *engine, bell_voice voice, bool paused, float seconds);

/// Crossfades over `seconds` to the frame nearest `position_seconds`. A loop wraps a position past its end;
/// a one-shot ends.
BELL_API bell_result bell_voice_seek(bell_engine *engine, bell_voice voice, double position_seconds,
                                     float seconds);

/// Turns looping on or off, with loop points as in bell_play_options. Off, the voice plays on to the clip's
/// end.
BELL_API bell_result bell_voice_set_loop(bell_engine *engine, bell_voice voice, bool loop,
                                         double start_seconds, double end_seconds);

/// Moves the gain.
BELL_API bell_result bell_voice_set_gain(bell_engine *engine, bell_voice voice, float gain, float seconds);

/// Moves the rate. With detune, Doppler and the clip's own rate, a voice reads at most 64 frames a frame.
BELL_API bell_result bell_voice_set_rate(bell_engine *engine, bell_voice voice, float rate, float seconds);

/// Moves the detune.
BELL_API bell_result bell_voice_set_detune(bell_engine *engine, bell_voice voice, float cents, float seconds);

/// Changes the resampler from the next block on.
BELL_API bell_result bell_voice_set_resampler(bell_engine *engine, bell_voice voice,
                                              bell_resampler resampler);

/// Crossfades to another placement, with the pan or the pose that the voice last had.
BELL_API bell_result bell_voice_set_placement(bell_engine *engine, bell_voice voice,
                                              bell_placement placement);

/// Moves the pan, and makes the placement BELL_PLACEMENT_PANNED.
BELL_API bell_result bell_voice_set_pan(bell_engine *engine, bell_voice voice, float pan, float seconds);

/// Sets the position, and makes the placement BELL_PLACEMENT_WORLD. The sound glides there until the next
/// update.
BELL_API bell_result bell_voice_set_position(bell_engine *engine, bell_voice voice, bell_vec3 position);

/// bell_voice_set_position for `count` voices. Those that have ended are passed over and counted in
/// `stale_count`, which may be NULL. One bad position refuses them all.
BELL_API bell_result bell_voices_set_positions(bell_engine *engine, const bell_voice *voices,
                                               const bell_vec3 *positions, size_t count, size_t *stale_count);

/// Like bell_voice_set_position, with the direction and velocity too. It leaves the occlusion alone.
BELL_API bell_result bell_voice_set_pose(bell_engine *engine, bell_voice voice, bell_vec3 position,
                                         bell_vec3 direction, bell_vec3 velocity);

/// Moves the occlusion of a voice in the world, from 0 to 1, which lowers its gain and dulls it.
BELL_API bell_result bell_voice_set_occlusion(bell_engine *engine, bell_voice voice, float occlusion,
                                              float seconds);

/// Sets the profile, or with NULL returns to the engine's default one.
BELL_API bell_result bell_voice_set_profile(bell_engine *engine, bell_voice voice,
                                            const bell_profile *profile);

/// Crossfades to another way of panning.
BELL_API bell_result bell_voice_set_panning(bell_engine *engine, bell_voice voice, bell_panning panning);

/// Sets the priority.
BELL_API bell_result bell_voice_set_priority(bell_engine *engine, bell_voice voice, int32_t priority);

/// Crossfades to another bus.
BELL_API bell_result bell_voice_set_bus(bell_engine *engine, bell_voice voice, bell_bus bus, float seconds);

/// Crossfades to a new set of up to BELL_MAX_ROUTES routes, each to a different bus. Their weights sum to at
/// most 1, and the rest of the sound goes to the voice's own bus. A `count` of 0 clears them.
BELL_API bell_result bell_voice_set_routes(bell_engine *engine, bell_voice voice, const bell_route *routes,
                                           size_t count, float seconds);

/// Lists the routes that a voice was last given: writes up to `capacity`, and gives how many there are.
BELL_API bell_result bell_voice_list_routes(bell_engine *engine, bell_voice voice, bell_route *routes,
                                            size_t capacity, size_t *count);

/// Sets how many voices are heard at once, up to BELL_MAX_REAL_VOICES. The default is 256. The others are
/// virtual. Silent voices are always virtual; the rest rank by priority, then loudness, then age.
BELL_API bell_result bell_set_voice_budget(bell_engine *engine, uint32_t real_count);

/// The budget of real voices.
BELL_API uint32_t bell_get_voice_budget(const bell_engine *engine);

/// Writes up to `capacity` of the voices that the mixer holds, and returns how many it holds.
BELL_API size_t bell_list_real_voices(const bell_engine *engine, bell_voice *voices, size_t capacity);

#endif
