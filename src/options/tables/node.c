// The options of a tree's node.
#include "options/tables.h"
#include "options/unrolled.h"

#include <bellcote/bus.h>
#include <bellcote/tree.h>

#include <float.h>

#define FILTER_RANGE 10, 24000
#define UNSET .initial = BELL_INHERIT

#define AT(member) OPTION_AT(bell_node_options, member)
// The first rows are in the order of bell_node_number.
static const option rows[] = {
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(rate), "rate", FROM(0.001, 64), .initial = 1},
    {AT(detune_cents), "detune", WITHIN(DETUNE_RANGE)},
    {AT(lowpass_hz), "lowpass", WITHIN(FILTER_RANGE), UNSET},
    {AT(highpass_hz), "highpass", WITHIN(FILTER_RANGE), UNSET},
    {AT(delay_seconds), "delay", WITHIN(SECONDS_RANGE)},
    {AT(duration_seconds), "duration", WITHIN(SECONDS_RANGE), UNSET},
    {AT(fade_in_seconds), "fade_in", WITHIN(SECONDS_RANGE)},
    {AT(fade_out_seconds), "fade_out", WITHIN(SECONDS_RANGE)},
    {AT(count), "count", FROM(0, 1000000)},
    {AT(chance), "chance", WITHIN(UNIT_RANGE), .initial = 1},
    {AT(weight), "weight", FROM(0, 1000000), UNSET},
    {AT(start_seconds), "start", WITHIN(CLIP_TIME_RANGE)},
    {AT(end_seconds), "end", WITHIN(CLIP_TIME_RANGE), UNSET},
    {AT(loop_start_seconds), "loop_start", WITHIN(CLIP_TIME_RANGE), UNSET},
    {AT(loop_end_seconds), "loop_end", WITHIN(CLIP_TIME_RANGE), UNSET},
    {AT(crossfade_seconds), "crossfade", WITHIN(SECONDS_RANGE), .initial = 0.1},
    {AT(interval_seconds), "interval", WITHIN(SECONDS_RANGE), .initial = 1},
    {AT(distance), "distance", FROM(0, 1000000)},
    {AT(height), "height", FROM(-1000000, 1000000)},

    {AT(kind), AMONG("clip", "recipe", "cue", "layers", "random", "sequence", "switch", "scatter")},
    {AT(clip), "clip"},
    {AT(recipe), "recipe"},
    {AT(cue), "cue", WITHIN(NAME_RANGE)},
    {AT(nodes)},
    {AT(variations)},
    {AT(effects), "effects"},
    {AT(sends), "sends"},
    {AT(dial), "dial", WITHIN(NAME_RANGE)},
    {AT(when), "when", WITHIN(NAME_RANGE)},
    {AT(node_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_TREE_NODES)},
    {AT(variation_count), .form = OPTION_COUNT, FROM(0, 1024)},
    {AT(effect_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_EFFECTS - 2)},
    {AT(send_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_VOICE_SENDS)},
    {AT(from), "from", WITHIN(FLOAT_RANGE), .initial = -DBL_MAX},
    {AT(loop), "loop", .form = OPTION_FLAG},
    {AT(loop_mode), "loop_mode", CHOICES(bell_loop_mode_names), .initial = BELL_LOOP_AUTO},
    {AT(fade_curve), "fade_curve", CHOICES(bell_fade_curve_names)},
    {AT(shuffle), "shuffle", .form = OPTION_FLAG},
    {AT(avoid_repeats), "avoid_repeats", FROM(0, BELL_MAX_CHILDREN), UNSET},
    {AT(step), "step", .form = OPTION_FLAG},
    {AT(max_sounds), "max_sounds", FROM(1, BELL_MAX_TREE_SOUNDS), .initial = 16},
    {AT(around_listener), "around_listener", .form = OPTION_FLAG},
};

const option_table bell_node_table = {OPTION_TABLE(bell_node_options, rows)};

void bell_node_options_init(bell_node_options *options, size_t size) {
    bell_options_fill_unrolled(&bell_node_table, options, size);
}
