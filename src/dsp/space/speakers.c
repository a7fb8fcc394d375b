// Mixes one speaker layout to another.
#include "dsp/space/speakers.h"

#include <string.h>

#define HALF_POWER 0.70710678118654752

// The bits of a WAV file's channel mask.
typedef enum speaker {
    FRONT_LEFT,
    FRONT_RIGHT,
    CENTRE,
    LFE,
    BACK_LEFT,
    BACK_RIGHT,
    LEFT_OF_CENTRE,
    RIGHT_OF_CENTRE,
    BACK_CENTRE,
    SIDE_LEFT,
    SIDE_RIGHT,
    TOP_CENTRE,
    TOP_FRONT_LEFT,
    TOP_FRONT_CENTRE,
    TOP_FRONT_RIGHT,
    TOP_BACK_LEFT,
    TOP_BACK_CENTRE,
    TOP_BACK_RIGHT,
    SPEAKER_COUNT,
} speaker;

#define BIT(name) (1U << (name))
#define STEREO (BIT(FRONT_LEFT) | BIT(FRONT_RIGHT))
#define BACKS (BIT(BACK_LEFT) | BIT(BACK_RIGHT))
#define SIDES (BIT(SIDE_LEFT) | BIT(SIDE_RIGHT))

// What plays a speaker's sound on an output that lacks it. Every output has the centre or the front pair.
static const struct {
    uint16_t speakers;
    bool is_at_half_power;
} stand_ins[SPEAKER_COUNT] = {
    [FRONT_LEFT] = {BIT(CENTRE), true},
    [FRONT_RIGHT] = {BIT(CENTRE), true},
    [CENTRE] = {STEREO, true},
    [BACK_LEFT] = {BIT(FRONT_LEFT), true},
    [BACK_RIGHT] = {BIT(FRONT_RIGHT), true},
    [LEFT_OF_CENTRE] = {BIT(FRONT_LEFT), false},
    [RIGHT_OF_CENTRE] = {BIT(FRONT_RIGHT), false},
    [BACK_CENTRE] = {BACKS, true},
    [SIDE_LEFT] = {BIT(BACK_LEFT), false},
    [SIDE_RIGHT] = {BIT(BACK_RIGHT), false},
    [TOP_CENTRE] = {BIT(CENTRE), false},
    [TOP_FRONT_LEFT] = {BIT(FRONT_LEFT), false},
    [TOP_FRONT_CENTRE] = {BIT(CENTRE), false},
    [TOP_FRONT_RIGHT] = {BIT(FRONT_RIGHT), false},
    [TOP_BACK_LEFT] = {BIT(BACK_LEFT), false},
    [TOP_BACK_CENTRE] = {BIT(BACK_CENTRE), false},
    [TOP_BACK_RIGHT] = {BIT(BACK_RIGHT), false},
};

static uint32_t count_of(uint32_t speakers) {
    return (uint32_t)__builtin_popcount(speakers);
}

uint32_t bell_layout_mask(speaker_layout layout) {
    static const uint16_t usual_masks[BELL_MAX_CHANNELS] = {0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    const bool fits = layout.mask < BIT(SPEAKER_COUNT) && count_of(layout.mask) == layout.channel_count;
    return fits ? layout.mask : usual_masks[layout.channel_count - 1];
}

// Adds `gain` to the entries in `row` of each of `speakers`, or of whatever stands in for it.
// NOLINTNEXTLINE(misc-no-recursion): a stand-in is at most four steps away
static void play_on(float *row, uint32_t outputs, uint32_t speakers, double gain) {
    for (; speakers; speakers &= speakers - 1) {
        const int one = __builtin_ctz(speakers);
        if (outputs & BIT(one))
            row[count_of(outputs & (BIT(one) - 1))] += (float)gain;
        else
            play_on(row, outputs, stand_ins[one].speakers,
                    stand_ins[one].is_at_half_power ? gain * HALF_POWER : gain);
    }
}

// Mono plays at full gain wherever it goes, and the channels of stereo and quad are averaged where they meet.
// Gives that one gain, or 0 if the stand-ins' gains hold.
static float even_gain(uint32_t speakers, uint32_t output_count) {
    const bool is_even = speakers == STEREO || speakers == (STEREO | BACKS) || speakers == (STEREO | SIDES);
    if (is_even && output_count < count_of(speakers))
        return (float)output_count / (float)count_of(speakers);
    return speakers == BIT(CENTRE);
}

void bell_matrix_direct(float *matrix, speaker_layout input, uint32_t output_count) {
    // Tools label a lone channel as left, centre or nothing, and mean mono by each.
    const uint32_t inputs = input.channel_count == 1 ? BIT(CENTRE) : bell_layout_mask(input);
    const uint32_t outputs = bell_layout_mask(bell_usual_layout(output_count));
    const float gain = even_gain(inputs & ~BIT(LFE), output_count);
    memset(matrix, 0, sizeof(float) * input.channel_count * output_count);
    for (uint32_t rest = inputs; rest; rest &= rest - 1, matrix += output_count) {
        play_on(matrix, outputs, BIT(__builtin_ctz(rest)), 1);
        for (uint32_t output = 0; gain != 0 && output < output_count; output++)
            matrix[output] = matrix[output] != 0 ? gain : 0;
    }
}
