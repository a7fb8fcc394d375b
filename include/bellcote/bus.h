// Buses: submixes in a tree under the master, with sends across it.
//
// Every voice plays into a bus, and every bus but the master into its parent. Every engine has "master", with
// "sfx", "music", "ui" and "voice" under it. Sound passes through a bus in this order:
//
// | Stage | Notes |
// |---|---|
// | Trim | The gain into the effects. A tap before the effects listens here. |
// | Effects | An empty chain passes its input. |
// | Wet and dry | Independent gains, for the chain's output and for the sound that goes round it. |
// | Mute, user volume | They scale tails and every send. |
// | Pre-fader sends | Copies that ignore the volume. |
// | Volume | The fader. A tap after the effects listens here, as do side chains. |
// | Parent, post-fader sends | Where the sound goes. |
//
// # The player's sliders
//
// Each bus has a user volume, which multiplies every voice whose own bus is that one or lies under it. It
// does so exactly once, wherever the sound is sent or routed, and leaves all other sound alone. Only
// bell_bus_set_user_volume changes it: no snapshot, dial, region, bank or preset does.
//
// It takes effect after the bus's effects, so a compressor cannot undo it, and tails follow it. The exception
// is a bus that also carries sound from outside, as a reverb under "sfx" does if dialogue is sent to it.
// There the sound under the slider is turned down on its way in, and a tail that it has already left there
// rings out.
//
// # Pause and slow motion
//
// Each bus has a clock, which goes at its parent's rate times its own, and stops while it or a bus above it
// is paused. The voices whose own bus it is keep that time: their sound, ramps, fades, scheduled starts and
// stops, time limits, cooldowns and trees. So does music on it, and so do the fades of the bus's own volume,
// trim, wet, dry, sends and parent. A fade of its rate keeps its parent's time. Sliders, mutes, a pause's own
// fade and any change with BELL_SMOOTH keep the audio clock's, so such a change that is made in a pause is in
// place when it ends.
//
// A pause also holds the tails in the bus's effects and its voices', and silences its sends. When it is
// resumed, the sound goes on with the very samples that it would have had. Its voices do not count against
// the voice budget meanwhile, nor against the limits of a cue that is played on a running bus. One that is
// played waits, one that is stopped ends, and sound that other buses send to it is lost.
//
// A rate changes the speed and the pitch of voices, and not the settings of effects: an echo keeps its time.
//
// A frame that a call names is on bell_get_frame's clock. It is put off by any later pause, counting from the
// call if the bus is paused already, and moves with any later change of rate.
//
// # Changes
//
// Each setter takes a time, and moves in a straight line, also while the game stalls. With
// BELL_SMOOTH, a silent bus has the new value from its next sound's first frame.
//
// No edit clicks. If one reverses a connection, as when a parent and its child change places, the old and the
// new cannot both run. The old then fades out in 10 ms and the new fades in after it, so the sound dips. A
// refused edit changes nothing, and its message names the buses.
//
// # Cost
//
// A bus with no sound passing costs next to nothing. A voice goes virtual when every path from its bus to the
// output, a tap or a side chain is muted or at zero. The loudest path counts, at the louder end of any
// running fade, and the gain of effects is not counted.
//
// An edit costs at most a pass over the buses and their sends. The mixer applies it whole between two blocks,
// so make a very large one, such as tens of thousands of sends, while loading.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_BUS_H
#define BELLCOTE_BUS_H

#include <bellcote/effect.h>

/// The most buses, with the five that every engine has. The tree may have any depth.
#define BELL_MAX_BUSES 1024

/// The most sends from one bus.
#define BELL_MAX_SENDS 64

/// The bus "master", which feeds the output.
static const bell_bus bell_master_bus = {0x1000000};

/// The bus "sfx", where clips and cues play unless they are told otherwise.
static const bell_bus bell_sfx_bus = {0x1000001};

/// The bus "music", where music plays unless it is told otherwise.
static const bell_bus bell_music_bus = {0x1000002};

/// The bus "ui", for menus.
static const bell_bus bell_ui_bus = {0x1000003};

/// The bus "voice", for dialogue.
static const bell_bus bell_voice_bus = {0x1000004};

/// A copy of the sound of a bus or a voice that goes to another bus.
typedef struct bell_send {
    const char *to; ///< The name of that bus.
    float gain;     ///< 0 to BELL_MAX_GAIN.
    /// From a bus, it ignores that bus's volume, though not its mute. From a voice, it ignores distance and
    /// cone, though not the voice's gain or its bus's volume.
    bell_bool pre_fader;
} bell_send;

/// The description of one bus. Strings and arrays are copied.
typedef struct bell_bus_options {
    uint32_t size;
    bell_bool muted;                    ///< Silences it, with its tails and sends.
    const char *name;                   ///< Unique in the engine.
    const char *parent;                 ///< A name. NULL for the master, which itself has none.
    const bell_send *sends;             ///< Each to a different bus.
    const bell_effect_options *effects; ///< The chain, in order.
    uint32_t send_count, effect_count;
    float volume; ///< The fader.
    float trim;   ///< The gain before the effects.
    float wet;    ///< The gain of the chain's output. An empty chain passes its input.
    /// The gain of the sound that goes round the chain. That sound is not delayed, so if an effect has
    /// latency, use the effect's own `dry` instead.
    float dry;
} bell_bus_options;

/// A bus's settings. Values that ramp are given as their targets, and without any snapshot.
typedef struct bell_bus_info {
    uint32_t size;
    bell_bool muted;
    bell_bus parent; ///< Null for the master.
    float volume, trim, wet, dry;
    float audible_volume; ///< The fader as of the last update: partway through any fade, and with snapshots.
    uint32_t send_count;
    uint32_t voice_count; ///< Voices that have it as their own bus, as a route or as a send.
    uint32_t depth;       ///< How many buses lie above it.
    float user_volume;    ///< The player's slider.
    uint32_t reserved;
    bell_bool paused; ///< Its own pause, whatever the buses above it do.
    float rate;       ///< Its own, likewise.
} bell_bus_info;

/// A bus's clock, as of the last update.
typedef struct bell_clock_info {
    uint32_t size;
    bell_bool is_paused; ///< It or a bus above it is paused.
    /// The frames that it has counted, which are called ticks. Until it is first paused or given a rate, this
    /// is bell_get_frame.
    uint64_t tick;
    double rate; ///< Its own times those of the buses above it.
} bell_clock_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_bus_defaults.
BELL_API void bell_bus_options_init(bell_bus_options *options, size_t size);

/// The default description, which still needs a name.
static inline bell_bus_options bell_bus_defaults(void) {
    bell_bus_options options;
    bell_bus_options_init(&options, sizeof options);
    return options;
}

/// Makes the whole graph match an array of descriptions, in any order. It is all or nothing, even when memory
/// runs out. Every difference takes 10 ms, or on a silent bus applies from the first frame.
///
/// - A bus whose name stays keeps its handle, voices and taps.
/// - A volume or mute that bell_bus_set_volume or bell_bus_set_muted gave stays, as does the user volume.
///   All else follows the description.
/// - An effect keeps its handle and its tail if the new chain has one of the same name or, for one with no
///   name, of the same type.
/// - Effects and sends that the game added by their own calls stay, such as a duck. Such an effect comes
///   after the described ones, unless the game put it before one. It follows the description only if that has
///   its name, and a send if that has its target. A send goes with the bus that it leads to, and a side chain
///   then hears silence.
/// - Buses that are left out are removed, except the five built-in ones, which are as if described with the
/// defaults.
///
/// It fails with BELL_ERROR_CYCLE if a bus would feed itself through parents and sends; a side chain is heard
/// a block late, so it makes no cycle. It fails with BELL_ERROR_NOT_FOUND if a parent, a send or a side chain
/// names no bus, and with BELL_ERROR_EXISTS if a name is used twice or a bus has two sends to one other. A
/// bus to remove must be free, as for bell_bus_remove.
BELL_API bell_result bell_buses_replace(bell_engine *engine, const bell_bus_options *buses, size_t count);

/// Like bell_buses_replace, but buses that are left out stay as they are, and may be referred to. A trim, wet
/// or dry that the game has set stays until the description's own changes.
BELL_API bell_result bell_buses_merge(bell_engine *engine, const bell_bus_options *buses, size_t count);

/// Writes up to `capacity` buses, each after its parent, and returns how many there are.
BELL_API size_t bell_list_buses(const bell_engine *engine, bell_bus *buses, size_t capacity);

/// Makes a bus that feeds `parent`. `bus` may be NULL.
BELL_API bell_result bell_bus_create(bell_engine *engine, const char *name, bell_bus parent, bell_bus *bus);

/// Removes a bus with its effects and taps, and fades out any tail over 10 ms. Fails with BELL_ERROR_IN_USE
/// if it is a built-in one, or if a voice, a child, a send or a side chain refers to it. A stopped voice
/// counts until an update has fired its ended event.
BELL_API bell_result bell_bus_remove(bell_engine *engine, bell_bus bus);

/// Looks a bus up. An unknown name fails with BELL_ERROR_NOT_FOUND and names the nearest one.
BELL_API bell_result bell_bus_find(bell_engine *engine, const char *name, bell_bus *bus);

/// A bus's name, which lasts as long as the bus, or NULL if the handle is stale.
BELL_API const char *bell_bus_get_name(const bell_engine *engine, bell_bus bus);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_bus_get_info(bell_engine *engine, bell_bus bus, bell_bus_info *info);

/// Crossfades linearly to another parent over `seconds`, so the level holds. Fails with BELL_ERROR_CYCLE if
/// the bus would feed itself.
BELL_API bell_result bell_bus_set_parent(bell_engine *engine, bell_bus bus, bell_bus parent, float seconds);

/// Moves a bus's volume to `volume` over `seconds`, from wherever it is now.
BELL_API bell_result bell_bus_set_volume(bell_engine *engine, bell_bus bus, float volume, float seconds);

/// Moves the player's slider for a bus, which starts at 1 and may pass it. The value goes with the bus's
/// name, so a bus that is removed and made again, as between two levels' banks, still has it.
BELL_API bell_result bell_bus_set_user_volume(bell_engine *engine, bell_bus bus, float volume, float seconds);

/// Silences a bus, with its tails and sends, or brings it back, over `seconds`. It keeps its volume, and its
/// fades, effects and voices run on.
BELL_API bell_result bell_bus_set_muted(bell_engine *engine, bell_bus bus, bool muted, float seconds);

/// Fades a bus out over `seconds` and then stops its clock, or starts its clock and fades it in. With
/// BELL_SMOOTH the clock loses exactly the blocks that are mixed between the two calls. A pause that is over
/// before its fade is only dips the sound, and loses none.
BELL_API bell_result bell_bus_set_paused(bell_engine *engine, bell_bus bus, bool paused, float seconds);

/// Moves the rate of a bus's clock, from 0.001 to 64, over `seconds` of its parent's clock. 0.5 is slow
/// motion at half speed, an octave down.
BELL_API bell_result bell_bus_set_rate(bell_engine *engine, bell_bus bus, float rate, float seconds);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_bus_get_clock(bell_engine *engine, bell_bus bus, bell_clock_info *info);

/// Moves the gain before the effects.
BELL_API bell_result bell_bus_set_trim(bell_engine *engine, bell_bus bus, float trim, float seconds);

/// Moves the gain of the chain's output.
BELL_API bell_result bell_bus_set_wet(bell_engine *engine, bell_bus bus, float wet, float seconds);

/// Moves the gain of the sound that goes round the chain.
BELL_API bell_result bell_bus_set_dry(bell_engine *engine, bell_bus bus, float dry, float seconds);

/// Fades a send to `to` in over `seconds`. If there is one already, it moves its gain, and crossfades between
/// pre- and post-fader. Fails with BELL_ERROR_CYCLE if the bus would feed itself.
BELL_API bell_result bell_bus_set_send(bell_engine *engine, bell_bus bus, bell_bus to, float gain,
                                       bool pre_fader, float seconds);

/// Fades a send out over `seconds`. For every other purpose it is gone at once.
BELL_API bell_result bell_bus_remove_send(bell_engine *engine, bell_bus bus, bell_bus to, float seconds);

/// Lists a bus's sends: writes up to `capacity`, and gives how many there are. Each name lasts as long as the
/// bus that has it.
BELL_API bell_result bell_bus_list_sends(bell_engine *engine, bell_bus bus, bell_send *sends, size_t capacity,
                                         size_t *count);

#endif
