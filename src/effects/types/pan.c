// The pan effect.
#include "effects/descriptor.h"

// The law is worked out this often, with straight lines between.
enum {
    STEP_FRAMES = 16
};

typedef struct panner {
    bell_bool is_spread_mono;
} panner;

typedef struct pan_matrix {
    float left, right, right_to_left, left_to_right;
} pan_matrix;

static bool build(void *state, const effect_design *design) {
    ((panner *)state)->is_spread_mono = design->is_spread_mono;
    return true;
}

static float quarter_sine(double share) {
    return (float)bell_sin(share * BELL_PI / 2);
}

// A mono signal is panned at equal power. In a stereo one the near channel stays whole, and the far one is
// shared between both sides.
static pan_matrix matrix_for(const panner *self, double pan) {
    if (self->is_spread_mono)
        return (pan_matrix){quarter_sine((1 - pan) / 2), quarter_sine((1 + pan) / 2), 0, 0};
    const float kept = quarter_sine(1 - fabs(pan)), moved = quarter_sine(fabs(pan));
    return pan < 0 ? (pan_matrix){1, kept, moved, 0} : (pan_matrix){kept, 1, 0, moved};
}

static void pan_step(float *restrict left, float *restrict right, pan_matrix from, pan_matrix to) {
    for (int i = 0; i < STEP_FRAMES; i++) {
        const float share = (float)i / STEP_FRAMES, l = left[i], r = right[i];
        left[i] = l * (from.left + (to.left - from.left) * share) +
                  r * (from.right_to_left + (to.right_to_left - from.right_to_left) * share);
        right[i] = r * (from.right + (to.right - from.right) * share) +
                   l * (from.left_to_right + (to.left_to_right - from.left_to_right) * share);
    }
}

// A speaker between a pair is the far side to whichever of them the sound moves toward.
static void pan_between(float *left, float *middle, float *right, pan_matrix from, pan_matrix to) {
    pan_step(left, middle, (pan_matrix){1, from.right, from.right_to_left, 0},
             (pan_matrix){1, to.right, to.right_to_left, 0});
    pan_step(middle, right, (pan_matrix){from.left, 1, 0, from.left_to_right},
             (pan_matrix){to.left, 1, 0, to.left_to_right});
}

// In the usual layouts the last two channels of four or more are a pair, and so are those before them in 7.1.
static void pan_speakers(const effect_block *block, uint32_t start, pan_matrix from, pan_matrix to) {
    const uint32_t count = block->channel_count;
    float *channels[BELL_MAX_CHANNELS];
    for (uint32_t channel = 0; channel < BELL_MAX_CHANNELS; channel++)
        channels[channel] = bell_channel_of(block, channel) + start;
    pan_step(channels[0], channels[1], from, to);
    if (count >= 4)
        pan_step(channels[count - 2], channels[count - 1], from, to);
    if (count == 8)
        pan_step(channels[4], channels[5], from, to);
    if (count == 3 || count > 4)
        pan_between(channels[0], channels[2], channels[1], from, to);
    if (count == 7)
        pan_between(channels[5], channels[4], channels[6], from, to);
}

static bool process(void *state, const effect_block *block) {
    if (block->channel_count < 2)
        return false;
    pan_matrix from = matrix_for(state, bell_value_at(block, BELL_PARAMETER_PAN, 0));
    for (uint32_t start = 0; start < BELL_BLOCK_FRAMES; start += STEP_FRAMES) {
        const float pan = bell_value_at(block, BELL_PARAMETER_PAN, start + STEP_FRAMES);
        const pan_matrix to = block->has_moved ? matrix_for(state, pan) : from;
        pan_speakers(block, start, from, to);
        from = to;
    }
    return false;
}

static bool widens(const effect_design *design) {
    (void)design;
    return true;
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(PAN, pan, "pan", FROM(-1, 1)), .glides = true},
};

const effect_descriptor bell_pan_effect = {
    .name = "pan",
    PARAMETERS(parameters),
    .state_bytes = sizeof(panner),
    .build = build,
    .process = process,
    .widens = widens,
    .heeds_spread_mono = true,
};
