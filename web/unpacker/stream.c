#include "stream.h"

uint8_t *cursor;

static struct { uint32_t number, reason; } guesses[4];
static uint32_t guess_count;

uint8_t code_byte(field kind, uint32_t prefix) {
    *cursor = predict(kind, prefix, *cursor);
    return *cursor++;
}

void hint_number(uint32_t number, uint32_t reason) {
    guesses[guess_count].number = number;
    guesses[guess_count++].reason = reason;
}

uint32_t code_number(field kind) {
    const uint32_t largest_last = kind == FIELD_CONSTANT ? 63 : 127; // A constant has a sign.
    uint32_t number = 0, prefix = 0;
    for (uint32_t shift = 0, byte = 128; byte > 127; shift += 7) {
        for (uint32_t i = 0; i < guess_count && shift < 32; i++) {
            const uint32_t rest = guesses[i].number >> shift;
            if (guesses[i].number - (rest << shift) == number)
                hint((rest & 127) + 128 * (rest > largest_last),
                     hash(guesses[i].reason, (kind * 4 + i) * 32 + shift));
        }
        byte = code_byte(kind, prefix);
        number |= shift < 32 ? (byte & 127) << shift : 0;
        prefix = hash(prefix, byte);
    }
    guess_count = 0;
    return number;
}
