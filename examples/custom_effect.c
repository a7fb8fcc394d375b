// An effect of the game's own: a ring modulator, which turns a voice into a robot's.
//
//     custom_effect FILE
#include "system.h"

#include <bellcote/bellcote.h>

#include <math.h>
#include <stdio.h>

typedef struct ring_modulator {
    double turns;
} ring_modulator;

// Value 0 is the frequency in Hz.
static bool modulate(const bell_custom_block *block) {
    ring_modulator *self = block->state;
    for (uint32_t frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const float carrier = (float)cos(6.283185307179586 * self->turns);
        for (uint32_t channel = 0; channel < block->channel_count; channel++)
            block->samples[channel * BELL_BLOCK_FRAMES + frame] *= carrier;
        self->turns = fmod(self->turns + (double)block->values[0] / block->sample_rate, 1);
    }
    return false; // It has no tail.
}

static bool play_as_robot(bell_engine *engine, const char *path) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = modulate;
    options.state_bytes = sizeof(ring_modulator);
    options.values[0] = 30;

    bell_clip clip;
    bell_voice voice;
    bell_effect robot;
    if (bell_clip_load(engine, path, NULL, &clip) || bell_play(engine, clip, NULL, &voice) ||
        bell_voice_add_effect(engine, voice, &options, &robot) ||
        bell_effect_set(engine, robot, BELL_PARAMETER_VALUE_0, 300, 4))
        return false;
    while (bell_voice_is_alive(engine, voice)) {
        if (bell_update(engine, 0.01))
            return false;
        wait_a_frame();
    }
    return true;
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: custom_effect FILE\n");
        return 2;
    }
    bell_engine *engine;
    bell_error error;
    if (bell_open(NULL, &engine, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const bool has_played = play_as_robot(engine, get_path(arguments));
    if (!has_played)
        fprintf(stderr, "%s\n", bell_last_error(engine)->message);
    bell_close(engine);
    return has_played ? 0 : 1;
}
