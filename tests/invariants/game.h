// A game that makes random public calls, with good, bad and stale arguments.
//
// Each step draws from a sequence of its own, so a game can be played again with some steps left out. No
// expression draws twice, because compilers differ in the order, and a seed must be the same game with each.
#ifndef TEST_INVARIANTS_GAME_H
#define TEST_INVARIANTS_GAME_H

#include "base/memory.h"
#include "base/random.h"
#include "control/clips/load_job.h"
#include "support/mocks/counting_allocator.h"
#include "support/mocks/memory_files.h"
#include "support/test.h"

#include <bellcote/bellcote.h>
#include <bellcote/kit.h>

enum {
    RECENT_COUNT = 12,
    MAX_ITEMS = 4, ///< In an array that is passed to a call.
    NOISE_SAMPLES = 8192,
    MAX_PENDING_LOADS = 64,
    BANK_FILE_COUNT = 2,
    SOUND_FILE_COUNT = 9,
};

/// The handles of one kind that the game remembers. Their objects may be gone.
typedef struct recent_handles {
    uint64_t ids[RECENT_COUNT];
    uint32_t count;
} recent_handles;

typedef enum call_family {
    FAMILY_CLIPS,
    FAMILY_PLAYS,
    FAMILY_VOICES,
    FAMILY_SPACE,
    FAMILY_CUES,
    FAMILY_BUSES,
    FAMILY_EFFECTS,
    FAMILY_TAPS,
    FAMILY_SNAPSHOTS,
    FAMILY_DIALS,
    FAMILY_REGIONS,
    FAMILY_MUSIC,
    FAMILY_ENTITIES,
    FAMILY_BANKS,
    FAMILY_DIALOGUE,
    FAMILY_TREES,
    FAMILY_COUNT,
} call_family;

typedef struct random_game {
    // The seed settles these.
    bell_output output; ///< With a callback, the mixer gets its packets only when it renders.
    uint32_t rate, channel_count;
    uint32_t weights[FAMILY_COUNT]; ///< Some are 0, so that a game goes deep into the rest.
    uint32_t bad_odds;              ///< One argument in this many is bad.
    bool handlers_call;             ///< Handlers of events make random calls too.
    bool is_harsh;                  ///< Memory and files may also be refused inside an update.

    bell_engine *engine;
    counting_allocator memory;
    file_shelf shelf;
    shelf_file files[BANK_FILE_COUNT + SOUND_FILE_COUNT];
    float noise[NOISE_SAMPLES];
    random_source random;
    int32_t ticket; ///< Chooses among the calls that a family offers.
    uint32_t depth; ///< Of calls within handlers.
    recent_handles clips, voices, buses, effects, taps, snapshots, banks;
    uint64_t output_hash; ///< Of the sound and the events so far.
    float peak;

    // Loads in the background wait for a step that runs them, so that no thread's timing plays a part.
    clip_host load_host;
    load_job *pending_loads[MAX_PENDING_LOADS];
    uint32_t pending_count;
} random_game;

/// What one step did.
typedef struct step_record {
    const char *call;
    bell_result result;
    bool must_change_nothing; ///< It failed, and is not one of the few calls that may do part of their work.
    bool hid_a_refusal;       ///< Memory was refused, but the call may have gone on without it.
    uint64_t observed;        ///< A hash of the output so far, and of all that the getters say after it.
} step_record;

// game.c

/// Opens the game of a seed.
void game_open(random_game *game, uint64_t seed);

/// Takes a step. Unless it `may_refuse`, no memory or file is refused in it.
step_record game_step(random_game *game, uint64_t seed, uint32_t number, bool may_refuse);

/// Closes the engine as it stands.
void game_close(random_game *game);

/// A file that the game can load, or one that it cannot.
const shelf_file *any_file(random_game *game);

/// Gives a bank's file this text, and returns its path.
const char *write_bank(random_game *game, uint32_t number, const char *text);

// observe.c

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t byte_count);

/// A hash of what the public getters say. It leaves out handles, errors and the memory in use.
uint64_t game_observe(const random_game *game);

// arguments.c

static inline uint32_t below(random_game *game, uint32_t limit) {
    return bell_random_below(&game->random, limit);
}

static inline bool one_in(random_game *game, uint32_t odds) {
    return below(game, odds) == 0;
}

#define ONE_OF(game, array) (array)[below(game, BELL_COUNT_OF(array))]

/// Sets a field of some options, one time in `odds`.
#define SOMETIMES(odds, field, value) (one_in(game, odds) ? (void)((field) = (value)) : (void)0)

/// Usually from `low` to `high`, often one of the two, and at the bad odds far outside or NaN.
float any_number(random_game *game, float low, float high);

/// One of `count` enumerators, or at the bad odds the first past them.
uint32_t any_choice(random_game *game, uint32_t count);

float any_seconds(random_game *game);
float any_gain(random_game *game);
uint64_t any_frame(random_game *game);
bell_vec3 any_position(random_game *game);
const float *any_transform(random_game *game, float transform[16]);

/// One of a few, which cues, keys, clips and the rest all share. At the bad odds it is empty or NULL.
const char *any_name(random_game *game);
const char *any_bus_name(random_game *game);

/// Usually a recent handle, and at the bad odds a null one or one that never was.
uint64_t any_handle(random_game *game, const recent_handles *recent);

/// Remembers a handle unless it is null.
void remember(recent_handles *recent, uint64_t id);

const bell_profile *any_profile(random_game *game, bell_profile *profile);

/// Options, with room for what they point to.
typedef struct play_arguments {
    bell_play_options options;
    bell_profile profile;
    bell_send send;
    bell_dial_value dial;
} play_arguments;

const bell_play_options *any_play(random_game *game, play_arguments *room, bool is_for_cue);

/// An effect's options, which may point into the game.
bell_effect_options any_effect(random_game *game);

bell_parameter any_parameter(random_game *game, bell_effect effect, float *value);

/// Usually a setting that exists, and a value that it can have.
bell_snapshot_value any_setting(random_game *game);

/// Fills `values`, which has room for MAX_ITEMS, and returns how many there are.
uint32_t any_snapshot_values(random_game *game, bell_snapshot_value *values);

// The calls.

/// The plain arguments that are drawn for every call, and room for the handle that it may make.
typedef struct call {
    const char *function; ///< The name of the one that was chosen.
    bell_clip clip, new_clip;
    bell_voice voice, new_voice;
    bell_bus bus, other_bus, new_bus;
    bell_effect effect, new_effect;
    bell_tap tap, new_tap;
    bell_snapshot snapshot, new_snapshot;
    bell_bank bank, new_bank;
    const char *name, *other_name;
    float seconds, gain, fraction;
    bell_vec3 position;
    uint64_t frame;
    uint32_t count; ///< Up to MAX_ITEMS.
    bool flag;
} call;

call any_call(random_game *game);

/// A line of a family's list: makes this call, and returns its result, if the ticket falls within its
/// `weight`. The list is walked round until it does.
#define OFFER(weight, public_function, ...)                                                                  \
    do {                                                                                                     \
        if ((game->ticket -= (weight)) < 0) {                                                                \
            it->function = #public_function;                                                                 \
            return public_function(game->engine, __VA_ARGS__);                                               \
        }                                                                                                    \
    } while (0)

/// Makes one call.
typedef bell_result family_calls(random_game *game, call *it);

family_calls call_clips, call_plays, call_voices, call_space, call_cues;      // sound_calls.c
family_calls call_buses, call_effects, call_taps, call_snapshots;             // mixing_calls.c
family_calls call_dials, call_regions, call_music, call_entities, call_banks; // kit_calls.c
family_calls call_dialogue;                                                   // dialogue_calls.c
family_calls call_trees;                                                      // tree_calls.c

#endif
