// Tells what the 32-bit words of a plain PCM file hold, where its header cannot.
//
// A header with 24 bits in 4 bytes is written for three things: integers in the top three bytes, arecord's in
// the bottom three, and Cool Edit's floats with a full scale of 2^23. Old editors also put floats under a
// header of 32 bits, with a full scale of 1 or 2^15.
#include "asset/codecs/facts.h"
#include "asset/codecs/pcm.h"

enum {
    ENOUGH_WORDS = 4096,
    MAX_WORDS = 1 << 22,
    // The bits of floats.
    FLOAT_TINY = 0x30000000, // 2^-31
    FLOAT_SIXTEEN = 0x41800000,
    FLOAT_HUGE = 0x4C800000, // 2^26
};

/// What the words other than 0 have shown so far.
typedef struct word_survey {
    uint64_t count, variety; // The second has a bit for each value of six bits from the middle.
    uint32_t any_bits, most_as_float;
    bool needs_top_byte;
} word_survey;

static void add_word(word_survey *survey, uint32_t word) {
    survey->count++;
    survey->variety |= (uint64_t)1 << (word >> 17 & 63);
    survey->any_bits |= word;
    survey->most_as_float = bell_max32(survey->most_as_float, word & INT32_MAX);
    survey->needs_top_byte |= word >> 24 != 0 && word >> 23 != 0x1FF;
}

// Read as floats, integers a little below zero are huge, and all sound has some. Constant levels and square
// waves may not, so it takes more to rule them out.
static bool holds_floats(const word_survey *survey, uint32_t bits) {
    const bool is_varied = survey->any_bits >> 31 && __builtin_popcountll(survey->variety) >= 8;
    return survey->most_as_float >= FLOAT_TINY && survey->most_as_float <= FLOAT_HUGE &&
           (is_varied || (bits == 24 && survey->any_bits & 0xFF));
}

static bool is_decided(const word_survey *survey, uint32_t bits) {
    if (survey->count < ENOUGH_WORDS || survey->count == MAX_WORDS)
        return survey->count == MAX_WORDS;
    if (holds_floats(survey, bits))
        return bits == 24 || survey->most_as_float > FLOAT_SIXTEEN;
    return bits == 32 || survey->needs_top_byte || survey->any_bits & 0xFF;
}

void bell_pcm_identify_words(file_decoder *decoder, pcm_layout *layout, uint32_t bits) {
    word_survey survey = {0};
    const uint8_t *bytes;
    for (uint64_t at = 0; at + 4 <= layout->byte_count && !is_decided(&survey, bits) &&
                          (bytes = bell_peek(&decoder->reader, layout->offset + at, 4));
         at += 4)
        if (bell_little(bytes, 4))
            add_word(&survey, bell_little(bytes, 4));
    if (holds_floats(&survey, bits)) {
        layout->encoding = PCM_FLOAT;
        layout->float_bits = bits == 24 ? 23 : survey.most_as_float > FLOAT_SIXTEEN ? 15 : 0;
    } else if (bits == 24 && !survey.needs_top_byte && survey.any_bits & 0xFFFF) {
        // With the lowest byte unused too, it is arecord's from a device of 16 bits, or else below -48 dB.
        layout->encoding = PCM_LOW_24;
        if (!(survey.any_bits & 0xFF))
            bell_facts_warn(decoder, FLAW_UNSURE_LEVEL);
    }
}
