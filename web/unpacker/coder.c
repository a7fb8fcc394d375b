#include "coder.h"

/// `value` and `range` have so many bits, or up to a byte fewer.
#define WINDOW_BITS 40

static uint8_t *next;
static bool is_writing;
/// In writing, where the range starts. In reading, how far into it the bits are.
static uint64_t value;
static uint64_t range;

static void widen(void) {
    for (; !(range >> (WINDOW_BITS - 8)); range <<= 8, next++) {
        if (!is_writing) {
            value = value << 8 | *next;
            continue;
        }
        for (uint8_t *carried = next; value >> WINDOW_BITS && !++*--carried;)
            continue;
        *next = (uint8_t)(value >> (WINDOW_BITS - 8));
        value = value << 8 & ((1ull << WINDOW_BITS) - 1);
    }
}

void coder_start(uint8_t *bits, bool is_packing) {
    next = bits;
    is_writing = is_packing;
    range = 1ull << (WINDOW_BITS - 8);
    value = 0;
    if (!is_writing)
        for (int i = 0; i < WINDOW_BITS / 8; i++)
            value = value << 8 | *next++;
}

uint32_t code_digit(const int16_t *odds, uint32_t digit) {
    const uint64_t unit = range >> ODDS_BITS;
    if (is_writing)
        for (uint32_t i = 0; i < digit; i++)
            value += unit * odds[i];
    else
        for (digit = 0; value >= unit * odds[digit]; digit++)
            value -= unit * odds[digit];
    range = unit * odds[digit];
    if (!(range >> (WINDOW_BITS - 8)))
        widen();
    return digit;
}

uint8_t *coder_finish(void) {
    for (int i = 0; i < 2; i++) {
        range = 1;
        widen();
    }
    return next;
}
