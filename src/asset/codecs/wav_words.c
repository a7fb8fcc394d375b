// Tells what the 32-bit words of a PCM file hold, where its header cannot.
//
// A header with 24 bits in 4 bytes is outside the standard, and is written for three things: integers in the
// top three bytes, arecord's in the bottom three, and Cool Edit's floats with a full scale of 2^23.
//
// A header of 32 bits means integers. It is overruled only for words that make a smooth wave as floats, with
// a full scale of 1 or 2^15. That they all lie in the range of floats says little: so do the integers of a
// square wave near half scale.
#include "asset/codecs/facts.h"
#include "asset/codecs/pcm.h"

#include <math.h>
#include <string.h>

enum {
    ENOUGH_WORDS = 4096,
    MAX_WORDS = 1 << 22,
    ARECORD_HEADER_BYTES = 44,
    // The bits of floats.
    FLOAT_TINY = 0x30000000, // 2^-31
    FLOAT_ONE = 0x3F800000,
    FLOAT_SIXTEEN = 0x41800000,
    FLOAT_HUGE = 0x4C800000, // 2^26
};

/// What the words have shown so far.
typedef struct word_survey {
    uint32_t count; // Of those other than 0.
    uint32_t any_bits, most_as_float;
    bool needs_top_byte;
    // The rest reads them as floats.
    uint32_t octaves;                           // A bit for each.
    bool has_fine_steps;                        // Finer than a source of 16 bits has at a scale of 2^23.
    uint32_t crossings[2], smooth_crossings[2]; // Of zero, upward and downward.
    float recent[BELL_MAX_CHANNELS][2];
} word_survey;

// A wave keeps its slope as it crosses zero, where integers that are misread jump.
static void add_float(word_survey *survey, float *recent, float value) {
    const float slope = recent[0] - recent[1], step = value - recent[0];
    if ((value < 0) != (recent[0] < 0)) {
        survey->crossings[value < 0]++;
        survey->smooth_crossings[value < 0] += 2 * fabsf(step - slope) < fabsf(slope);
    }
    survey->has_fine_steps |= (float)((int32_t)value & ~0xFF) != value;
    recent[1] = recent[0];
    recent[0] = value;
}

static void add_word(word_survey *survey, uint32_t channel, uint32_t word) {
    survey->count += word != 0;
    survey->any_bits |= word;
    survey->most_as_float = bell_max32(survey->most_as_float, word & INT32_MAX);
    survey->needs_top_byte |= word >> 24 != 0 && word >> 23 != 0x1FF;
    survey->octaves |= 1U << (word >> 23 & 31);
    float value;
    memcpy(&value, &word, sizeof value);
    if (survey->most_as_float <= FLOAT_HUGE)
        add_float(survey, survey->recent[channel], value);
}

// Noise on a square wave makes up to a sixth of its crossings smooth by chance.
static bool is_smooth(const word_survey *survey) {
    return survey->smooth_crossings[0] >= survey->crossings[0] / 4 + 12 &&
           survey->smooth_crossings[1] >= survey->crossings[1] / 4 + 12;
}

// Read as floats, integers a little below zero are huge, and nearly all sound has some. Integers of 24 bits
// also leave the lowest byte unused, as floats do only if they were made from 16 bits.
static bool holds_floats(const word_survey *survey, uint32_t bits) {
    if (survey->most_as_float < FLOAT_TINY || survey->most_as_float > FLOAT_HUGE)
        return false;
    const bool is_from_16_bits = !survey->has_fine_steps && __builtin_popcount(survey->octaves) >= 4;
    return is_smooth(survey) || (bits == 24 && (survey->any_bits & 0xFF || is_from_16_bits));
}

// Floats that would be too quiet to hear at an old editor's scale have the usual one.
static uint32_t float_bits_of(const word_survey *survey, uint32_t bits) {
    if (bits == 24)
        return survey->most_as_float > FLOAT_ONE ? 23 : 0;
    return survey->most_as_float > FLOAT_SIXTEEN ? 15 : 0;
}

static bool is_decided(const word_survey *survey, uint32_t bits) {
    if (survey->count < ENOUGH_WORDS || survey->count == MAX_WORDS)
        return survey->count == MAX_WORDS;
    if (holds_floats(survey, bits))
        return float_bits_of(survey, bits) != 0;
    if (bits == 24 && !survey->needs_top_byte)
        return survey->any_bits & 0xFF;
    return survey->most_as_float > FLOAT_HUGE || survey->most_as_float < FLOAT_TINY;
}

void bell_pcm_identify_words(file_decoder *decoder, pcm_layout *layout, uint32_t bits) {
    word_survey survey = {0};
    const uint8_t *bytes;
    for (uint64_t at = 0; at + 4 <= layout->byte_count && !is_decided(&survey, bits) &&
                          (bytes = bell_peek(&decoder->reader, layout->offset + at, 4));
         at += 4)
        add_word(&survey, (uint32_t)(at / 4 % layout->channel_count), bell_little(bytes, 4));
    if (holds_floats(&survey, bits)) {
        layout->encoding = PCM_FLOAT;
        layout->float_bits = float_bits_of(&survey, bits);
        if (layout->float_bits != 23)
            bell_facts_warn(decoder, FLAW_FLOATS_AS_PCM);
    } else if (bits == 24 && !survey.needs_top_byte && survey.any_bits & 0xFF) {
        layout->encoding = PCM_LOW_24;
    } else if (bits == 24 && !survey.needs_top_byte && survey.any_bits & 0xFF00 &&
               layout->offset == ARECORD_HEADER_BYTES) {
        // Both ends are unused. It is below -48 dB throughout, or else arecord's from a device of 16 bits.
        layout->encoding = PCM_LOW_24;
        bell_facts_warn(decoder, FLAW_UNSURE_LEVEL);
    }
}
