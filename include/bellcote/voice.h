// Voices: playing a clip, and controlling it while it plays.
//
// A clip is samples, and a voice is one playing of a clip. Its sound goes through its effects, its gain and
// its panner into a bus. Once a voice has ended, calls on it fail with BELL_ERROR_STALE.
//
// A function that takes `seconds` moves the value there from wherever it is now, on the voice's clock.
// Pass BELL_SMOOTH for a change without a click, or 0 for a jump. A gain, rate, detune or pan that is set
// with BELL_SMOOTH between a play and the next update applies from the first sample. Offsets, loop points and
// seeks are in the clip's own seconds, rounded to its nearest frame.
//
// # Real and virtual voices
//
// Only as many voices as bell_set_voice_budget allows are real, which means mixed. The rest are virtual: they
// cost no mixing and no reading, keep time, count as playing and end on time. One that ranks high enough
// again fades in where it would have been. A virtual voice's time ignores Doppler.
//
// # A voice's clock
//
// A voice keeps the time of its bus, which <bellcote/bus.h> can pause or slow for all its voices at once.
//
// A pause of its own stops the voice's clock too. Its ramps, its fade in, its time limit, and a start or a
// stop that was scheduled or under way all stand still, and go on from there when it is resumed. A ramp that
// is set during the pause begins then, unless it is only BELL_SMOOTH. A frame that is named during the pause
// is kept as it is, and a stop ends the voice.
//
// The ramps of its effects stand still too, and so does a crossfade between buses or between effects. A bus,
// a route or an effect that is changed for another during the pause is in place when the voice is resumed.
// Effects that were removed leave on time, and a crossfade from one is then over.
//
// If the output stalls for over 0.2 s more than bell_get_lead_frames while the game goes on, the one-shots
// that were played meanwhile keep game time in silence. When it resumes, those that are not over fade in
// where they would have been. Loops wait, and so do voices that have both `keep_time` and a `start_frame`,
// and the first sound after opening or unlocking.
//
// # Sends
//
// A send adds a copy of the voice to another bus, such as a reverb, and takes nothing from its own. The copy
// has the voice's effects, gain, fades, direction, low-pass and occlusion. In the world, distance is the
// voice's fader: a send fades with distance and cone as the voice does, unless it is `pre_fader`. A far sound
// with such a send is therefore wetter than a near one. That copy is panned without HRTF, and can keep a
// voice real at any distance.
//
// Either kind obeys the trim, ducks, mute, volume and user volume of the voice's own bus and of those above
// it, each once. It misses their effects and sends, up to the first bus that the send's bus also feeds.
//
// # Channels
//
// A clip has a speaker layout, from its file's channel mask or its format's order. An output, and a clip that
// says nothing, has the usual one for its count: mono, stereo, 3.0, quad, 5.0, 5.1, 6.1 or 7.1, in WAV order.
// A voice that is not panned plays each channel on its own speaker. Only the LFE is ever dropped:
//
// | If the output lacks | The channel goes to |
// |---|---|
// | The centre | Front left and right, at 0.707 |
// | Front left or right | The centre, at 0.707 |
// | A side speaker | The back one on its side |
// | A back speaker | The front one on its side, at 0.707 |
// | The back centre | Back left and right, at 0.707 |
// | A speaker beside the centre, or overhead | The front one on its side, or the one beneath |
//
// As in Web Audio, a clip of one channel is mono, which plays on the centre or at 1 on both fronts, and a
// stereo or quad clip that is mixed down gives the mean of the channels that meet.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_VOICE_H
#define BELLCOTE_VOICE_H

#include <bellcote/bus.h>
#include <bellcote/decoder.h>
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

/// The most sends of one voice, with those of its cue.
#define BELL_MAX_VOICE_SENDS 8

/// As a loop point: the one that the file names, or else that end of the clip.
#define BELL_CLIP_LOOP_POINT (-1.0)

/// Where a voice sits among the speakers.
typedef enum bell_placement {
    BELL_PLACEMENT_DIRECT = 0, ///< Channel to channel. Mono is at full gain on both sides.
    BELL_PLACEMENT_PANNED = 1, ///< By `pan`, at equal power. Centred mono is at 0.707 on both sides.
    BELL_PLACEMENT_WORLD = 2,  ///< By `source`, the profile and the listener.
} bell_placement;

/// The shape of a fade.
typedef enum bell_fade_curve {
    BELL_FADE_LINEAR = 0,      ///< A straight line in gain.
    BELL_FADE_EQUAL_POWER = 1, ///< A quarter of a sine, so that a crossfade keeps its loudness.
} bell_fade_curve;

/// The most values of dials in one play.
#define BELL_MAX_PLAY_DIALS 256

/// A dial's value for one voice.
typedef struct bell_dial_value {
    const char *dial;  ///< Its name.
    const char *state; ///< One of its states, or NULL for `value`.
    double value;
} bell_dial_value;

/// How a voice starts. The same options serve for a clip and for a cue.
typedef struct bell_play_options {
    uint32_t size;
    bell_bool loop; ///< Repeats between the loop points until it is stopped.
    bell_bus bus;   ///< Where it plays. A null handle for the cue's bus, or for a clip bell_sfx_bus.
    /// The exact frame to start on, on bell_get_frame's clock, or 0 for as soon as possible. It must lie
    /// bell_get_lead_frames ahead, and one that has passed means the next block.
    uint64_t start_frame;
    uint64_t user_data;    ///< Comes back in the voice's info and its ended event.
    double offset_seconds; ///< Where in the clip to start.
    /// Where the loop begins. What comes before it is an intro. By default, BELL_CLIP_LOOP_POINT, it is the
    /// file's own.
    double loop_start_seconds;
    /// Where the loop ends. A time past the clip's end is its end. By default, BELL_CLIP_LOOP_POINT, it is
    /// the file's own.
    double loop_end_seconds;
    const char *key;             ///< A name that holds one voice at a time.
    const bell_profile *profile; ///< Copied. NULL for the engine's default profile.
    float gain;                  ///< A linear factor.
    float rate;                  ///< Speed and pitch.
    float detune_cents;          ///< Multiplies the rate by 2^(cents / 1200).
    bell_placement placement;    ///< Direct, panned or in the world.
    float pan;                   ///< From left to right. Needs BELL_PLACEMENT_PANNED.
    bell_source source;          ///< Its position needs BELL_PLACEMENT_WORLD.
    bell_panning panning;        ///< For a voice in the world. It overrides the profile's.
    bell_resampler resampler;    ///< How the clip is read at any speed but the output's own.
    int32_t priority;            ///< When there are too many voices, higher ones are heard first.
    bell_bool paused;            ///< Starts paused.
    float fade_in_seconds;       ///< The fade in. 0 keeps the sound's attack.
    bell_fade_curve fade_curve;  ///< The shape of the fade in, and of a stop.
    bell_bool restart; ///< With a key that holds this sound: start it again, rather than keep its voice.
    float crossfade_seconds;         ///< With a key that holds another sound: the time of the crossfade.
    bell_fade_curve crossfade_curve; ///< The shape of a crossfade to another sound.
    float wait_seconds;              ///< Game time that a one-shot waits for its clip, once it is due.
    /// Skip whatever a late start or a starved stream has missed, in place of holding the position. Voices
    /// with one `start_frame` then stay in phase.
    bell_bool keep_time;

    // For cues. bell_play refuses them.
    /// The player's own sound: the cue's `remote_gain` does not apply, other plays do not crowd it out,
    /// and it has no place in the world, although its event reports a position.
    bell_bool local;
    bell_bool minor;   ///< It is held to the cue's `minor_mix_limit`.
    float range;       ///< Shrinks the cue's range. 0 leaves it.
    float max_seconds; ///< Shortens the cue's time limit. 0 leaves it.

    bell_loop_mode loop_mode; ///< Which way the loop plays. By default the file's own loop plays as it asks.

    uint32_t send_count;
    const bell_send *sends; ///< Copies of it for other buses, from its first sample. Each to a different bus.
    /// Values that stand in for the dials' own, for this voice alone. See <bellcote/dial.h>.
    const bell_dial_value *dials;
    uint32_t dial_count;
    uint32_t reserved_word; ///< Must be 0.
} bell_play_options;

/// Why a play succeeded but made no voice. A drop is the outcome of a rule, and no error.
typedef enum bell_drop {
    BELL_DROP_NONE = 0,
    BELL_DROP_OUT_OF_RANGE = 1,   ///< A one-shot lay beyond the range of its cue or BELL_CURVE_POWER profile.
    BELL_DROP_LOCKED = 2,         ///< A one-shot came before the unlock.
    BELL_DROP_COOLDOWN = 3,       ///< Its cue played too recently.
    BELL_DROP_INSTANCE_LIMIT = 4, ///< Its cue has all the voices that it may.
    BELL_DROP_BUSY_MIX = 5,       ///< Too many one-shots of cues are playing.
    BELL_DROP_NO_SOUND = 6,       ///< Its cue has no recipe, and no take that loaded or is loading.
} bell_drop;

/// What a live voice is doing.
typedef enum bell_voice_state {
    BELL_VOICE_PLAYING = 0,   ///< Real or virtual.
    BELL_VOICE_PAUSED = 1,    ///< By itself, or with its bus.
    BELL_VOICE_SCHEDULED = 2, ///< Its start frame has not come.
    BELL_VOICE_WAITING = 3,   ///< Its clip is loading, or the engine is locked.
    BELL_VOICE_FAILED = 4,    ///< Its stream was given up: see BELL_STREAM_FAILED.
} bell_voice_state;

/// A voice's state and settings. Values that ramp are given as their targets.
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
/// A key is a name that holds one voice, as for a loop that the game plays on every frame. What a play with a
/// key does depends on what the key holds:
///
/// - Nothing, or a voice that is fading to a stop: it starts as usual.
/// - A voice of the same clip: that voice is kept, and takes the gain, rate, detune, placement, profile,
///   loop, pause, priority, bus and sends of these options. With `restart` it starts again with its attack,
///   while the old voice fades in 10 ms.
/// - A voice of another clip: it crossfades.
///
/// If the clip is still loading, the voice waits in BELL_VOICE_WAITING, and starts with its latest gain,
/// rate, pause, position in the clip, loop, bus, effects and place in the world. It ends with
/// BELL_END_UNLOADED if the clip fails, is released or is replaced, or if it is a one-shot and its
/// `wait_seconds` pass, counted from the next update. Loops, streams, and paused or scheduled voices wait on.
/// A waiting voice that is stopped or loses its key ends without a sound, and one that bell_close finds goes
/// with no event.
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

/// Fades out from the present level over `seconds`, and ends. A second stop can only bring the end nearer.
BELL_API bell_result bell_voice_stop(bell_engine *engine, bell_voice voice, float seconds);

/// Like bell_voice_stop, with a fade that begins exactly at `frame`, or in the next block if that has passed.
/// It replaces a stop that has not begun, but never puts off a cue's `max_seconds`.
BELL_API bell_result bell_voice_stop_at(bell_engine *engine, bell_voice voice, uint64_t frame, float seconds);

/// Sets the curve of the stops that follow.
BELL_API bell_result bell_voice_set_fade_curve(bell_engine *engine, bell_voice voice, bell_fade_curve curve);

/// Moves the start of a voice that has yet to start, or fails with BELL_ERROR_STATE. A stream that is
/// scheduled far ahead fills its buffer meanwhile, and is in BELL_STREAM_PLAYING once it could start without
/// a gap. Call it at least bell_get_lead_frames before the old start, or the voice may begin and be cut off.
BELL_API bell_result bell_voice_start_at(bell_engine *engine, bell_voice voice, uint64_t frame);

/// Gives a voice a key in place of its own, or with NULL none. A voice that held the key plays on without it.
BELL_API bell_result bell_voice_set_key(bell_engine *engine, bell_voice voice, const char *key);

/// Fades out every voice whose own bus is `bus` or lies under it, as at the end of a level. Where a bus is
/// paused, its voices end at once, and the tails in its effects go with them.
BELL_API bell_result bell_bus_stop_voices(bell_engine *engine, bell_bus bus, float seconds);

/// Fades out over `seconds` and holds the position where the fade ends, or fades in and goes on.
///
/// All else that was under way holds there too. A voice that began paused starts with no fade, unless it is
/// resumed with one longer than BELL_SMOOTH.
BELL_API bell_result bell_voice_set_paused(bell_engine *engine, bell_voice voice, bool paused, float seconds);

/// Crossfades over `seconds` to the frame nearest `position_seconds`. Past the end, a loop wraps and a
/// one-shot ends. A negative time is refused.
BELL_API bell_result bell_voice_seek(bell_engine *engine, bell_voice voice, double position_seconds,
                                     float seconds);

/// Turns looping on or off, with loop points as in bell_play_options. Turned off, the voice plays on to
/// the clip's end. One that was going backward turns round where it is, with a crossfade of 10 ms.
BELL_API bell_result bell_voice_set_loop(bell_engine *engine, bell_voice voice, bool loop,
                                         double start_seconds, double end_seconds);

/// Sets the play's `loop_mode`, for the voice's loop and for any that it is given later.
BELL_API bell_result bell_voice_set_loop_mode(bell_engine *engine, bell_voice voice, bell_loop_mode mode);

/// Moves the gain to `gain` over `seconds`, a little on every frame.
BELL_API bell_result bell_voice_set_gain(bell_engine *engine, bell_voice voice, float gain, float seconds);

/// Moves the rate, which changes speed and pitch together, a little on every block.
///
/// It multiplies with the detune, Doppler and the clip's sample rate over the engine's. If that comes to more
/// than 64 of the clip's frames for each output frame, the voice plays at 64.
///
/// It replaces the rate that a cue and its jitter gave. To multiply that, see bell_voice_set_scale.
BELL_API bell_result bell_voice_set_rate(bell_engine *engine, bell_voice voice, float rate, float seconds);

/// Moves the detune, in cents, which multiplies the rate.
BELL_API bell_result bell_voice_set_detune(bell_engine *engine, bell_voice voice, float cents, float seconds);

/// Changes the resampler from the next block on.
BELL_API bell_result bell_voice_set_resampler(bell_engine *engine, bell_voice voice,
                                              bell_resampler resampler);

/// Crossfades to another placement, with the pan or the pose that the voice last had.
BELL_API bell_result bell_voice_set_placement(bell_engine *engine, bell_voice voice,
                                              bell_placement placement);

/// Moves the pan, at equal power, and makes the placement BELL_PLACEMENT_PANNED. A centred mono voice is then
/// at 0.707 on each side, where one that was never panned is at 1.
BELL_API bell_result bell_voice_set_pan(bell_engine *engine, bell_voice voice, float pan, float seconds);

/// Sets the position, and makes the placement BELL_PLACEMENT_WORLD. The sound glides there for as long as the
/// last update took, from 10 to 100 ms.
BELL_API bell_result bell_voice_set_position(bell_engine *engine, bell_voice voice, bell_vec3 position);

/// bell_voice_set_position for `count` voices. Those that have ended are passed over and counted in
/// `stale_count`, which may be NULL. One bad position refuses them all.
BELL_API bell_result bell_voices_set_positions(bell_engine *engine, const bell_voice *voices,
                                               const bell_vec3 *positions, size_t count, size_t *stale_count);

/// Like bell_voice_set_position, with the direction and velocity too. It leaves the occlusion alone.
BELL_API bell_result bell_voice_set_pose(bell_engine *engine, bell_voice voice, bell_vec3 position,
                                         bell_vec3 direction, bell_vec3 velocity);

/// Moves the occlusion of a voice in the world, from 0 to 1. That eases its gain toward the profile's
/// `occluded_gain`, and a low-pass from 20 kHz toward its `occluded_hz`. The engine casts no rays, so the
/// game says what is occluded.
BELL_API bell_result bell_voice_set_occlusion(bell_engine *engine, bell_voice voice, float occlusion,
                                              float seconds);

/// Sets the profile, or with NULL returns to the engine's default one.
BELL_API bell_result bell_voice_set_profile(bell_engine *engine, bell_voice voice,
                                            const bell_profile *profile);

/// Crossfades to another way of panning.
BELL_API bell_result bell_voice_set_panning(bell_engine *engine, bell_voice voice, bell_panning panning);

/// Sets the priority. When there are too many voices, higher ones are heard first.
BELL_API bell_result bell_voice_set_priority(bell_engine *engine, bell_voice voice, int32_t priority);

/// Crossfades to another bus.
BELL_API bell_result bell_voice_set_bus(bell_engine *engine, bell_voice voice, bell_bus bus, float seconds);

/// Crossfades to a new set of up to BELL_MAX_ROUTES routes, each to a different bus. Their weights sum to at
/// most 1, and the rest of the sound goes to the voice's own bus. A `count` of 0 clears them.
///
/// A routed share goes round the voice's own bus, and round those above it up to the first that the route's
/// bus also feeds. It misses their sends and effects, but obeys their trim, ducks, mute and volume, and their
/// side chains and the taps after their effects still hear it.
BELL_API bell_result bell_voice_set_routes(bell_engine *engine, bell_voice voice, const bell_route *routes,
                                           size_t count, float seconds);

/// Lists the routes that a voice was last given: writes up to `capacity`, and gives how many there are.
BELL_API bell_result bell_voice_list_routes(bell_engine *engine, bell_voice voice, bell_route *routes,
                                            size_t capacity, size_t *count);

/// Replaces a voice's sends, also those from its cue, by up to BELL_MAX_VOICE_SENDS, each to a different bus.
/// Over `seconds` each gain moves from wherever it is now, new sends fade in, and those that are left out
/// fade away. Giving it the sends that it has changes nothing, so a game may do so on every frame.
BELL_API bell_result bell_voice_set_sends(bell_engine *engine, bell_voice voice, const bell_send *sends,
                                          size_t count, float seconds);

/// Lists a voice's sends: writes up to `capacity`, and gives how many there are. Each name lasts as long as
/// the bus that has it.
BELL_API bell_result bell_voice_list_sends(bell_engine *engine, bell_voice voice, bell_send *sends,
                                           size_t capacity, size_t *count);

/// Sets how many voices are real at once, up to BELL_MAX_REAL_VOICES. The default is 256.
///
/// Each update ranks the voices by these rules, in order:
///
/// - A voice with a loudness of 0.0001 or less is silent, and is always virtual.
/// - The higher `priority` wins.
/// - The louder wins. Loudness is the voice's gain, times distance, cone and occlusion, times the best path
///   through the buses, each at the larger end of any running ramp. If one of its sends is louder, that
///   counts instead. A voice that is already heard counts 1.25 times.
/// - The older wins.
///
/// Voices that are paused or on a paused bus, pushed clips, and voices that start more than 0.1 s ahead do
/// not count against the budget. The mixer is told of up to 1024 of those later starts at a time, so they
/// happen even if the game stalls. bell_get_status has the counts.
BELL_API bell_result bell_set_voice_budget(bell_engine *engine, uint32_t real_count);

/// The budget of real voices.
BELL_API uint32_t bell_get_voice_budget(const bell_engine *engine);

/// Writes up to `capacity` of all the voices that have not ended, and returns how many there are. They may
/// be real, virtual, paused, scheduled, waiting or fading to a stop: bell_voice_get_info says which. Their
/// order means nothing, but any two keep theirs from one call to the next.
BELL_API size_t bell_list_voices(const bell_engine *engine, bell_voice *voices, size_t capacity);

/// Like bell_list_voices, for those whose own bus is `bus` or lies under it.
BELL_API bell_result bell_bus_list_voices(bell_engine *engine, bell_bus bus, bell_voice *voices,
                                          size_t capacity, size_t *count);

/// The name of the cue that played a voice, which lasts as long as the voice. NULL for a plain clip's voice,
/// and if the handle is stale.
BELL_API const char *bell_voice_get_cue(const bell_engine *engine, bell_voice voice);

/// The key that a voice holds, which lasts until the voice ends or is given another. NULL if it holds none,
/// and if the handle is stale.
BELL_API const char *bell_voice_get_key(const bell_engine *engine, bell_voice voice);

/// Writes up to `capacity` of the voices that the mixer holds, and returns how many it holds.
BELL_API size_t bell_list_real_voices(const bell_engine *engine, bell_voice *voices, size_t capacity);

#endif
