// Recipes and their layers.
#include "options/tables.h"

#include <bellcote/recipe.h>

#define HERTZ_RANGE 0, MAX_FILTER_HZ

#define AT(member) OPTION_AT(bell_layer, member)
static const option layer_rows[] = {
    {AT(wave), "wave", AMONG("sine", "square", "triangle", "saw", "noise")},
    {AT(start_hz), "freq", .form = OPTION_SWEEP, WITHIN(HERTZ_RANGE)},
    {AT(end_hz), WITHIN(HERTZ_RANGE), .initial = BELL_STEADY},
    {AT(sweep), "sweep", AMONG("exponential", "linear")},
    {AT(seconds), "seconds", FROM(0.0001, BELL_MAX_RECIPE_SECONDS), .initial = 0.1f},
    {AT(delay_seconds), "delay", FROM(0, BELL_MAX_RECIPE_SECONDS)},
    {AT(attack_seconds), "attack", FROM(0, BELL_MAX_RECIPE_SECONDS), .initial = 0.004f},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 0.2f},
    {AT(decay), "decay", AMONG("power", "exponential", "linear", "none")},
    {AT(decay_power), "decay_power", FROM(0, 100), .initial = 2},
    {AT(duty), "duty", FROM(0.01, 0.99), .initial = 0.5f},
    {AT(lowpass_start_hz), "lowpass", .form = OPTION_SWEEP, WITHIN(HERTZ_RANGE)},
    {AT(lowpass_end_hz), WITHIN(HERTZ_RANGE), .initial = BELL_STEADY},
    {AT(highpass_start_hz), "highpass", .form = OPTION_SWEEP, WITHIN(HERTZ_RANGE)},
    {AT(highpass_end_hz), WITHIN(HERTZ_RANGE), .initial = BELL_STEADY},
};

const option_table bell_layer_table = {OPTION_TABLE(bell_layer, layer_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_recipe, member)
static const option recipe_rows[] = {
    {AT(layer_count), .form = OPTION_COUNT, FROM(1, BELL_MAX_LAYERS)},
    {AT(layers), "layers"},
    {AT(sample_rate), "rate", WITHIN(ENGINE_RATE_RANGE)},
    {AT(seed), "seed", WITHIN(UINT32_RANGE)},
};

const option_table bell_recipe_table = {OPTION_TABLE(bell_recipe, recipe_rows)};
