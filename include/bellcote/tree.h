// Trees: cues that are made of many sounds, as a gunshot of a crack and a tail.
//
// A tree is a cue's `sound`. Its leaves are clips, recipes and other cues. The nodes above them play their
// children together, one after another, by chance, by a dial or scattered over time and space.
//
// # One voice
//
// A playing tree is one voice. It has one handle, one key, one place in the budget, one instance under its
// cue's rules and one ended event. Its gain, fades, place, buses, effects and taps are for the whole, and its
// rate scales all the tree's times with its pitch. It keeps time while it is virtual. Its position is the
// time since it began, and a seek plays it afresh from there. A seek past hundreds of passes or scattered
// sounds takes them all to be as long as one. bell_voice_get_info gives it no clip.
//
// A tree is planned over a second ahead, so its timing is exact and outlasts a stall of the game. A tree of
// streams starts once they have all filled their buffers.
//
// A tree that has a loop or a scatter with no end counts as a loop under the rules. For any other, a play's
// own `loop` makes its clips loop and its sequences repeat. The switches of a one-shot go by the dials as
// they were at its play.
//
// # Release
//
// bell_voice_release asks for the end. A loop finishes its pass and plays on to the clip's end. A node that
// repeats finishes its pass, a scatter makes no more sounds, and sequences move on. So a sequence of an
// intro, a loop and a tail needs only a play and a release. If what loops has a `fade_out_seconds`, it fades
// out at once instead, while its sequence moves on. So does a drone, by default in 50 ms.
//
// # Numbers
//
// Each number of a node is a constant, unless a variation makes it a random range or a curve over a dial. A
// range is drawn each time that the node plays. A curve follows its dial while the node plays, for a gain,
// rate, detune, filter, send or effect. Any other number is read as the node is planned.
//
// A `start_seconds` or `loop_start_seconds` that can lie past its clip's end is refused as the cue is
// declared. If the clip has yet to load, the play fails, or its voice ends as BELL_END_FAILED.
//
// # Changes
//
// When a cue is declared again, or its bank is reloaded, the trees that are looping follow. If only numbers
// have changed they glide to them. Otherwise they crossfade to a fresh start. One-shots finish as they were.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_TREE_H
#define BELLCOTE_TREE_H

#include <bellcote/dial.h>
#include <bellcote/recipe.h>
#include <bellcote/voice.h>

/// The most nodes from a tree's root to a leaf, also through other cues.
#define BELL_MAX_TREE_DEPTH 32

/// The most nodes in one cue.
#define BELL_MAX_TREE_NODES 262144

/// The most children of a node other than a switch.
#define BELL_MAX_CHILDREN 1024

/// The most sounds that a tree could play at once.
#define BELL_MAX_TREE_SOUNDS 512

/// The most sounds that a tree's scatters could start in a second, with each interval at its shortest, or for
/// a random range at its mean, and with the rates and detunes of its nodes and its cue at their highest.
#define BELL_MAX_SCATTER_RATE 200

/// The most passes in a second of a node that repeats, at those same rates. It does not hold for a clip's own
/// loop, or for a `count` of up to this many.
#define BELL_MAX_PASS_RATE 1000

/// What a node does. The numbers never change.
typedef enum bell_node_kind {
    BELL_NODE_CLIP = 0,   ///< Plays its `clip`, or the range from `start_seconds` to `end_seconds`.
    BELL_NODE_RECIPE = 1, ///< Plays its `recipe`, which with `loop` is a drone.
    /// Plays the sound of its `cue`, with that cue's gain, rate, jitter and loop. The bus, the profile and
    /// the rules are those of the cue that the game played.
    BELL_NODE_CUE = 2,
    BELL_NODE_LAYERS = 3, ///< Plays all its children together.
    /// Plays one child, by chance. One whose clips are still loading is picked only if all are.
    BELL_NODE_RANDOM = 4,
    /// Plays its children one after another, with no gap. Pieces of one recording join exactly.
    BELL_NODE_SEQUENCE = 5,
    /// Plays the child that suits its `dial`, or nothing if none does. If any child loops, the switch follows
    /// the dial until it is released.
    BELL_NODE_SWITCH = 6,
    /// Starts its one child again and again, from its own start on, until it is released or reaches `count`.
    BELL_NODE_SCATTER = 7,
} bell_node_kind;

/// A number of a node. The numbers never change.
typedef enum bell_node_number {
    BELL_NODE_NUMBER_GAIN = 0,
    BELL_NODE_NUMBER_RATE = 1,
    BELL_NODE_NUMBER_DETUNE_CENTS = 2,
    BELL_NODE_NUMBER_LOWPASS_HZ = 3,
    BELL_NODE_NUMBER_HIGHPASS_HZ = 4,
    BELL_NODE_NUMBER_DELAY_SECONDS = 5,
    BELL_NODE_NUMBER_DURATION_SECONDS = 6,
    BELL_NODE_NUMBER_FADE_IN_SECONDS = 7,
    BELL_NODE_NUMBER_FADE_OUT_SECONDS = 8,
    BELL_NODE_NUMBER_COUNT = 9,
    BELL_NODE_NUMBER_CHANCE = 10,
    BELL_NODE_NUMBER_WEIGHT = 11,
    BELL_NODE_NUMBER_START_SECONDS = 12,
    BELL_NODE_NUMBER_END_SECONDS = 13,
    BELL_NODE_NUMBER_LOOP_START_SECONDS = 14,
    BELL_NODE_NUMBER_LOOP_END_SECONDS = 15,
    BELL_NODE_NUMBER_CROSSFADE_SECONDS = 16,
    BELL_NODE_NUMBER_INTERVAL_SECONDS = 17,
    BELL_NODE_NUMBER_DISTANCE = 18,
    BELL_NODE_NUMBER_HEIGHT = 19,
    BELL_NODE_NUMBER_SEND = 20,   ///< The gain of the send at `index`.
    BELL_NODE_NUMBER_EFFECT = 21, ///< The `parameter` of the effect at `index`.
} bell_node_number;

/// How a curve goes from one point to the next.
typedef enum bell_curve_shape {
    BELL_SHAPE_LINEAR = 0,
    /// From 0 it rises as a sine and to 0 it falls as a cosine, so that two such gains hold their power.
    BELL_SHAPE_EQUAL_POWER = 1,
    BELL_SHAPE_SMOOTH = 2,    ///< An S, which is level at both ends.
    BELL_SHAPE_GEOMETRIC = 3, ///< By equal ratios, as suits a frequency. Both ends must be above 0.
    BELL_SHAPE_STEP = 4,      ///< It holds until the next point.
} bell_curve_shape;

/// A point of a curve, and the shape from there to the next.
typedef struct bell_shaped_point {
    float input, output;
    bell_curve_shape shape;
} bell_shaped_point;

/// Makes one number of a node a random range, or a curve over a dial. Its values have that number's range.
typedef struct bell_variation {
    /// With NULL the number is drawn evenly from `low` to `high`. It must be declared when the cue is played.
    const char *dial;
    /// In rising order of input. Two at one input make a step. Beyond the ends the curve is level.
    const bell_shaped_point *points;
    uint32_t point_count;
    bell_node_number number;
    uint32_t index;           ///< Of a send or an effect.
    bell_parameter parameter; ///< Of an effect. For a curve it must be one that ramps.
    double low, high;
} bell_variation;

/// One node. Strings, arrays and recipes are copied, and the cue takes a hold on each clip. A field that
/// names a kind is refused on any other.
typedef struct bell_node_options {
    uint32_t size;
    bell_node_kind kind;
    bell_clip clip;                        ///< Of a clip. It may be streamed, or still loading.
    const bell_recipe *recipe;             ///< Of a recipe.
    const char *cue;                       ///< Of a cue: its name.
    const struct bell_node_options *nodes; ///< Its children.
    const bell_variation *variations;      ///< At most one for each number.
    /// They process the sum of all that the node plays, before distance, and their tails ring out. Over a
    /// scatter that places its sounds, they come after distance, as do the sends from there up.
    const bell_effect_options *effects;
    const bell_send *sends; ///< They add to the voice's own.
    const char *dial;       ///< Of a switch: the dial that it goes by.
    const char *when;       ///< Under a switch: the state of the dial that this child is for.
    uint32_t node_count, variation_count, effect_count, send_count;

    double gain;          ///< A linear factor.
    double rate;          ///< Speed and pitch, of all beneath it.
    double detune_cents;  ///< Multiplies the rate by 2^(cents / 1200).
    double lowpass_hz;    ///< A filter of 12 dB an octave. By default it has none.
    double highpass_hz;   ///< Likewise.
    double delay_seconds; ///< Before it starts. In a sequence it is a rest.
    /// It ends after this long, if it has not by then. By default it has no limit.
    double duration_seconds;
    double fade_in_seconds;  ///< From its start.
    double fade_out_seconds; ///< To its end, or from its release if it loops.
    /// How many times it plays in a row, whatever `loop` says, or how many sounds a scatter makes. With 0 it
    /// plays once, and a loop or a scatter has no end.
    double count;
    double chance; ///< How likely it is to play at all.
    /// Under a random: how often it is picked, against the others. By default it is 1. Not all may be 0.
    double weight;
    double start_seconds;      ///< Of a clip: where its range starts. Past its end is an error.
    double end_seconds;        ///< Of a clip: where its range ends. By default it is the clip's end.
    double loop_start_seconds; ///< Of a clip. By default it is the file's own, or the start of the range.
    double loop_end_seconds;   ///< Of a clip. By default it is the file's own, or the end of the range.
    double crossfade_seconds;  ///< Of a switch: from one child to another.
    double interval_seconds;   ///< Of a scatter: from one start to the next.
    /// Of a scatter: how far each sound is from the voice's position, in a random level direction. The sounds
    /// move with that position. If the voice is not in the world, they are round the listener.
    double distance;
    double height; ///< Of a scatter: how far each sound is above that position.
    /// Under a switch: the dial's value from which this child plays, up to the next child's. No two may have
    /// the same. A child with neither this nor `when` plays if no other suits.
    double from;

    /// A clip repeats between its loop points. Any other node starts again when it ends, and picks afresh.
    bell_bool loop;
    bell_loop_mode loop_mode;   ///< Of a clip: which way its loop plays.
    bell_fade_curve fade_curve; ///< The shape of its fades.
    /// Of a random: it plays in rounds, in each of which every child plays once. With weights, the lightest
    /// plays once and the others in proportion.
    bell_bool shuffle;
    /// Of a random: a child is not picked while it is among this many latest picks. By default it is 1, or 0
    /// if a child has a `weight`.
    int32_t avoid_repeats;
    bell_bool step;            ///< Of a sequence: each play is of the next child alone.
    uint32_t max_sounds;       ///< Of a scatter: while this many of its sounds play, it leaves new ones out.
    bell_bool around_listener; ///< Of a scatter: its sounds are round the listener, wherever the voice is.
} bell_node_options;

/// Fills `size` bytes of options with the defaults. Call it through bell_node_defaults.
BELL_API void bell_node_options_init(bell_node_options *options, size_t size);

/// A node of this kind, with the defaults.
static inline bell_node_options bell_node_defaults(bell_node_kind kind) {
    bell_node_options options;
    bell_node_options_init(&options, sizeof options);
    options.kind = kind;
    return options;
}

/// Lets a voice come to its end: its loops play out, its sequences move on, and its envelopes begin their
/// release. It works on a plain voice too. A play on its key then starts afresh, while this one plays out.
BELL_API bell_result bell_voice_release(bell_engine *engine, bell_voice voice);

/// Like bell_voice_release, from `frame` on bell_get_frame's clock. Only the first release counts.
BELL_API bell_result bell_voice_release_at(bell_engine *engine, bell_voice voice, uint64_t frame);

#endif
