// The gain effect.
#include "effects/descriptor.h"

static bool process(void *state, const effect_block *block) {
    (void)state;
    float gains[BELL_BLOCK_FRAMES];
    bell_ramp_fill(bell_ramp_of(block, BELL_PARAMETER_GAIN), gains);
    bell_apply_gains(block, gains);
    return false;
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(GAIN, gain, "gain", FROM(-1000, 1000), .initial = 1), .glides = true},
};

const effect_descriptor bell_gain_effect = {
    .name = "gain",
    PARAMETERS(parameters),
    .process = process,
};
