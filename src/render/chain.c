// Runs an ordered chain of effects over a bus or a voice.
#include "render/chain.h"

void bell_chains_apply(mixer *mix, const wire_command *command) {
    (void)mix, (void)command;
}

bool bell_chain_process(mixer *mix, effect_chain *chain, float *samples, bool is_silent) {
    (void)mix, (void)chain, (void)samples;
    return !is_silent;
}

void bell_chain_reset(mixer *mix, effect_chain *chain) {
    (void)mix, (void)chain;
}
