// Works out a file's speaker mask, and the order that puts its channels in the order of the mask's bits.
#include "asset/codecs/speakers.h"

#include "asset/codecs/facts.h"
#include "dsp/space/speakers.h"

enum {
    LFE = 0x8,
    BACK_PAIR = 0x30,
    BACK_TO_SIDE = 5, // In bits.
    SPEAKER_COUNT = 18,
    ALL_SPEAKERS = (1 << SPEAKER_COUNT) - 1,
};

// Core Audio's numbers for layouts.
enum {
    BY_LABELS = 0,
    BY_MASK = 1,
    FIRST_LAYOUT = 100,
    MPEG_7_1_A = 126,
    MPEG_7_1_C = 128,
    DISCRETE = 147,
    UNKNOWN = 0xFFFF,
};

// Core Audio's labels for channels. Those up to SPEAKER_COUNT are the mask's bits, counted from 1.
enum {
    REAR_CENTRE = 9,
    REAR_LEFT = 33,
    REAR_RIGHT = 34,
    WIDE_LEFT = 35,
    WIDE_RIGHT = 36,
};

void bell_speakers_from_mask(file_decoder *decoder, uint32_t mask) {
    // A reserved bit, such as the one for "all speakers", says nothing, and nor does a stereo mask on mono.
    if (mask & ~(uint32_t)ALL_SPEAKERS || (decoder->facts.channel_count == 1 && mask & (mask - 1)))
        mask = 0;
    for (uint32_t c = 0; c < BELL_MAX_CHANNELS; c++, mask &= mask - 1)
        decoder->speakers[c] = mask & -mask;
}

// The labels of a numbered layout's channels as letters, or NULL.
static const char *letters_of(uint32_t layout) {
    // L, R and C are the front, and E is the LFE. l and r are the surrounds, b and d the rear pair and c the
    // rear centre. < and > flank the centre, [ and ] are wide, and the rest are overhead. Each row has ten.
    const char *letters = "C,LR,LR,LR,,LR,LR,,LRlr,LRlrC,"
                          "LRlrCc,LRlrCc[],LRlr(){},LRC,CLR,LRCc,CLRc,LRClr,LRlrC,LCRlr,"
                          "CLRlr,LRCElr,LRlrCE,LCRlrE,CLRlrE,LRCElrc,LRCElr<>,C<>LRlrE,LRCElrbd,LRlrCE<>,"
                          "LRCElr<>,LRc,LRlr,LRE,LREc,LRElr,LRCE,LRCEc,LRlrE,LRlrCc,"
                          "LRlrCbd,CLRlrc,CLRlrcE,CLRlrbd,CLRlrbdc,,,,LRlrC<>,CE,"
                          "LCR,LCRc,LCRE,LRcE,LCRcE,LCRlrc,LCRlrbd,LCRlrEc,LCRlrET,LCRlrE^,"
                          "LCRlrEbd,LCRlrE<>,";
    for (; layout > FIRST_LAYOUT && *letters; letters++)
        layout -= *letters == ',';
    return layout == FIRST_LAYOUT && *letters && *letters != ',' ? letters : NULL;
}

static uint32_t label_of(char letter) {
    static const char in_order[] = "LRCElr<>c..T(^){.}bd[]";
    const char *found = strchr(in_order, letter);
    const uint32_t index = found ? (uint32_t)(found - in_order) : 0;
    return !found ? 0 : index < SPEAKER_COUNT ? index + 1 : index - SPEAKER_COUNT + REAR_LEFT;
}

// With a rear pair or a rear centre behind them, the surrounds are at the sides.
static void set_labels(file_decoder *decoder, const uint32_t *labels) {
    bool has_rear = false;
    for (uint32_t c = 0; c < BELL_MAX_CHANNELS; c++)
        has_rear |= labels[c] == REAR_LEFT || labels[c] == REAR_CENTRE;
    for (uint32_t c = 0; c < BELL_MAX_CHANNELS; c++) {
        uint32_t speaker = labels[c] - 1 < SPEAKER_COUNT ? 1U << (labels[c] - 1) : 0;
        if (has_rear && speaker & BACK_PAIR)
            speaker <<= BACK_TO_SIDE;
        if (labels[c] >= REAR_LEFT && labels[c] <= WIDE_RIGHT)
            speaker = 0x10U << (labels[c] < WIDE_LEFT ? labels[c] - REAR_LEFT
                                                      : labels[c] - WIDE_LEFT + BACK_TO_SIDE);
        decoder->speakers[c] = speaker;
    }
}

void bell_speakers_from_layout(file_decoder *decoder, const chunk *layout, bool is_from_ffmpeg) {
    byte_reader *reader = &decoder->reader;
    const uint32_t number = (uint32_t)bell_chunk_number(reader, layout, 0, 2);
    const char *letters = letters_of(number);
    uint32_t labels[BELL_MAX_CHANNELS] = {0};
    if (number == BY_MASK) {
        bell_speakers_from_mask(decoder, (uint32_t)bell_chunk_number(reader, layout, 4, 4));
    } else if (is_from_ffmpeg && (number == MPEG_7_1_A || number == MPEG_7_1_C)) {
        // It names these two layouts, but leaves their channels in WAV's order.
        bell_speakers_from_mask(decoder, number == MPEG_7_1_A ? 0x6CF : 0x63F);
    } else if (number == BY_LABELS) {
        for (uint32_t c = 0; c < decoder->facts.channel_count; c++)
            labels[c] = (uint32_t)bell_chunk_number(reader, layout, 12 + 20 * c, 4);
        set_labels(decoder, labels);
    } else if (letters && bell_chunk_number(reader, layout, 2, 2) == decoder->facts.channel_count) {
        for (uint32_t c = 0; c < decoder->facts.channel_count && letters[c] != ','; c++)
            labels[c] = label_of(letters[c]);
        set_labels(decoder, labels);
    } else if (number != DISCRETE && number != UNKNOWN) {
        bell_facts_warn(decoder, FLAW_UNKNOWN_SPEAKERS);
    }
}

void bell_speakers_finish(file_decoder *decoder) {
    const uint32_t channel_count = decoder->facts.channel_count;
    uint32_t usual = bell_layout_mask(bell_usual_layout(channel_count));
    uint32_t *speakers = decoder->speakers, mask = 0;
    bool is_usual = true;
    for (uint32_t c = 0; c < channel_count; c++, usual &= usual - 1) {
        speakers[c] &= ~mask;
        mask |= speakers[c];
        is_usual &= !speakers[c] || speakers[c] == (usual & -usual);
    }
    if (is_usual)
        bell_speakers_from_mask(decoder, mask = bell_layout_mask(bell_usual_layout(channel_count)));
    // A channel with no speaker takes the next free one. That is never the LFE, which may go unheard.
    for (uint32_t c = 0; c < channel_count; c++) {
        const uint32_t unused = ALL_SPEAKERS & ~mask & ~(uint32_t)LFE;
        const uint32_t later = c ? unused & -speakers[c - 1] : 0, choices = later ? later : unused;
        speakers[c] = speakers[c] ? speakers[c] : choices & -choices;
        mask |= speakers[c];
    }
    for (uint32_t c = 0; c < channel_count; c++)
        decoder->sources[__builtin_popcount(mask & (speakers[c] - 1))] = (uint8_t)c;
    decoder->facts.speaker_mask = mask;
}
