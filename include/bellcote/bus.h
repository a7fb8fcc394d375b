// Buses: submixes in a tree under the master, with sends across it.
//
// Sound goes through a bus in this order: trim, effects, wet and dry, mute, pre-fader sends, volume, and then
// on to the parent, the post-fader sends and any side chain that listens. No edit clicks.
#ifndef BELLCOTE_BUS_H
#define BELLCOTE_BUS_H

#include <bellcote/effect.h>

/// The most buses, with the five that every engine has.
#define BELL_MAX_BUSES 1024

/// The most sends from one bus.
#define BELL_MAX_SENDS 64

// Every engine has these five, named "master", "sfx", "music", "ui" and "voice".
static const bell_bus bell_master_bus = {0x1000000};
static const bell_bus bell_sfx_bus = {0x1000001};
static const bell_bus bell_music_bus = {0x1000002};
static const bell_bus bell_ui_bus = {0x1000003};
static const bell_bus bell_voice_bus = {0x1000004};

/// A copy of a bus's sound that goes to another bus.
typedef struct bell_send {
    const char *to;      ///< The name of that bus.
    float gain;          ///< 0 to BELL_MAX_GAIN.
    bell_bool pre_fader; ///< It ignores the sender's volume, though not its mute.
} bell_send;

/// The description of one bus. Strings and arrays are copied. Gains are from 0 to BELL_MAX_GAIN.
typedef struct bell_bus_options {
    uint32_t size;
    bell_bool muted;                    ///< Default false.
    const char *name;                   ///< Up to 255 bytes.
    const char *parent;                 ///< A name. Default NULL: the master, which itself has none.
    const bell_send *sends;             ///< Each to a different bus.
    const bell_effect_options *effects; ///< The chain, in order.
    uint32_t send_count, effect_count;
    float volume; ///< The fader. Default 1.
    float trim;   ///< The gain before the effects. Default 1.
    float wet;    ///< The gain of the chain's output. An empty chain passes its input. Default 1.
    float dry;    ///< The gain of the sound that goes round the chain. Default 0.
} bell_bus_options;

/// Values that ramp are given as their targets, and without any snapshot.
typedef struct bell_bus_info {
    uint32_t size;
    bell_bool muted;
    bell_bus parent; ///< Null for the master.
    float volume, trim, wet, dry;
    float audible_volume; ///< The fader as of the last update: partway through any fade, and with snapshots.
    uint32_t send_count;
    uint32_t voice_count; ///< Voices that have it as their own bus or as a route.
    uint32_t depth;       ///< How many buses lie above it.
} bell_bus_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_bus_defaults.
BELL_API void bell_bus_options_init(bell_bus_options *options, size_t size);

/// The default description, which still needs a name.
static inline bell_bus_options bell_bus_defaults(void) {
    bell_bus_options options;
    bell_bus_options_init(&options, sizeof options);
    return options;
}

/// Makes the whole graph match a description, in any order, or fails and changes nothing.
///
/// A bus whose name stays keeps its handle, voices and taps, and any volume or mute that its setters gave it.
/// All else follows the description. An effect stays, with its handle and state, if the new chain has one of
/// the same name or, for one with no name, of the same type. Buses that are left out are removed, except the
/// five defaults, which go back to the default description.
BELL_API bell_result bell_buses_replace(bell_engine *engine, const bell_bus_options *buses, size_t count);

/// Like bell_buses_replace, but buses that are left out stay as they are, and may be referred to.
BELL_API bell_result bell_buses_merge(bell_engine *engine, const bell_bus_options *buses, size_t count);

/// Writes up to `capacity` buses, each after its parent, and returns how many there are.
BELL_API size_t bell_list_buses(const bell_engine *engine, bell_bus *buses, size_t capacity);

/// Makes a bus that feeds `parent`. `bus` may be NULL.
BELL_API bell_result bell_bus_create(bell_engine *engine, const char *name, bell_bus parent, bell_bus *bus);

/// Removes a bus with its effects and taps, and fades out any tail. Fails with BELL_ERROR_IN_USE if it is a
/// default one, or if a voice, a child, a send or a side chain refers to it.
BELL_API bell_result bell_bus_remove(bell_engine *engine, bell_bus bus);

/// Looks a bus up. An unknown name fails with BELL_ERROR_NOT_FOUND and names the nearest one.
BELL_API bell_result bell_bus_find(bell_engine *engine, const char *name, bell_bus *bus);

/// A bus's name, which lasts as long as the bus, or NULL if the handle is stale.
BELL_API const char *bell_bus_get_name(const bell_engine *engine, bell_bus bus);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_bus_get_info(bell_engine *engine, bell_bus bus, bell_bus_info *info);

/// Crossfades to another parent over `seconds`. Fails with BELL_ERROR_CYCLE if the bus would feed itself.
BELL_API bell_result bell_bus_set_parent(bell_engine *engine, bell_bus bus, bell_bus parent, float seconds);

/// Moves a bus's volume to `volume` over `seconds`, from wherever it is now.
BELL_API bell_result bell_bus_set_volume(bell_engine *engine, bell_bus bus, float volume, float seconds);

/// Silences a bus, with its tails and sends, or brings it back, over `seconds`. It keeps its volume, and its
/// fades, effects and voices run on.
BELL_API bell_result bell_bus_set_muted(bell_engine *engine, bell_bus bus, bool muted, float seconds);

/// Moves the gain before the effects.
BELL_API bell_result bell_bus_set_trim(bell_engine *engine, bell_bus bus, float trim, float seconds);

/// Moves the gain of the chain's output.
BELL_API bell_result bell_bus_set_wet(bell_engine *engine, bell_bus bus, float wet, float seconds);

/// Moves the gain of the sound that goes round the chain.
BELL_API bell_result bell_bus_set_dry(bell_engine *engine, bell_bus bus, float dry, float seconds);

/// Fades a send to `to` in over `seconds`, or moves the one that is there. Fails with BELL_ERROR_CYCLE if the
/// bus would feed itself.
BELL_API bell_result bell_bus_set_send(bell_engine *engine, bell_bus bus, bell_bus to, float gain,
                                       bool pre_fader, float seconds);

/// Fades a send out over `seconds`. For every other purpose it is gone at once.
BELL_API bell_result bell_bus_remove_send(bell_engine *engine, bell_bus bus, bell_bus to, float seconds);

/// Lists a bus's sends: writes up to `capacity`, and gives how many there are. Each name lasts as long as the
/// bus that has it.
BELL_API bell_result bell_bus_list_sends(bell_engine *engine, bell_bus bus, bell_send *sends, size_t capacity,
                                         size_t *count);

#endif
