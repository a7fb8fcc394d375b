#include "data.h"

#include "stream.h"

#define MAX_NOTED_BYTES (1 << 18)
#define MAX_ROW_BYTES 96
/// So many bytes of one row are compared with another's.
#define ROW_SAMPLE 48
/// How far from its prediction the low byte of a smooth table's word may be.
#define SPREAD 4

uint32_t next_string;

/// The first segment.
static struct {
    const uint8_t *bytes;
    uint32_t address, byte_count;
} constants;
static bool is_named[MAX_NOTED_BYTES];

static bool is_printable(uint8_t byte) {
    return byte >= ' ' && byte <= '~';
}

void note_address(uint32_t number) {
    uint32_t at = number - constants.address;
    if (at >= constants.byte_count || constants.bytes + at >= cursor || is_named[at] ||
        !is_printable(constants.bytes[at]))
        return;
    is_named[at] = true;
    while (++at < constants.byte_count && constants.bytes + at < cursor &&
           (constants.bytes[at - 1] || is_named[at]))
        continue;
    next_string = constants.address + at;
}

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
}

/// The length of a row, in a table of structs that ends here: the distance at which the zeros agree best.
static uint32_t find_row_length(void) {
    uint32_t best = 4, best_count = 0;
    for (uint32_t distance = 8; distance <= MAX_ROW_BYTES; distance += 4) {
        uint32_t count = 0;
        for (const uint8_t *byte = cursor - ROW_SAMPLE; byte < cursor; byte++)
            count += (*byte != 0) & (*(byte - distance) != 0);
        if (count > best_count) {
            best_count = count;
            best = distance;
        }
    }
    return best;
}

/// Where the three words before `word` lead, as a window function's floats do.
static uint32_t extrapolate(const uint8_t *word) {
    return 3 * (word_at(word - 4) - word_at(word - 8)) + word_at(word - 12);
}

static void hint_word(uint32_t phase) {
    const uint8_t *word = cursor - phase;
    const uint32_t shift = 8 * phase, known = word_at(word) & ((1 << shift) - 1);
    if (!((next_string - known) << (31 - shift) << 1))
        hint((uint8_t)(next_string >> shift), phase);
    const int32_t last_error = (int32_t)(word_at(word - 4) - extrapolate(word - 4));
    const uint32_t closeness = __builtin_clz((last_error < 0 ? -last_error : last_error) | 3) / 2;
    if (closeness < 6 || word[-1] == 0 || word_at(word - 4) == word_at(word - 8))
        return;
    const uint32_t expected = (extrapolate(word) - known + (1 << shift >> 1)) >> shift;
    for (int spread = phase ? 0 : SPREAD, step = -spread; step <= spread; step++)
        hint((uint8_t)(expected + step), hash(closeness * 4 + phase, step));
}

static void note_letter(uint8_t byte) {
    const uint8_t lower = byte | ('a' - 'A');
    const bool is_letter = lower >= 'a' && lower <= 'z';
    if (facts[WORD] && (!is_letter || byte != lower)) {
        facts[LAST_WORD] = facts[WORD];
        facts[WORD] = 0;
    }
    if (is_letter)
        facts[WORD] = hash(facts[WORD], lower);
}

/// `address` is 0 outside a segment.
static void code_bytes(const uint8_t *end, uint32_t address) {
    uint32_t textiness = 0, magnitude = 0, row = 4;
    while (cursor < end) {
        const uint32_t last = word_at(cursor - 4), phase = facts[PHASE] = address & 3;
        facts[BYTES_1] = last >> 24;
        facts[BYTES_2] = last >> 16;
        facts[BYTES_3] = last >> 8;
        facts[BYTES_4] = last;
        facts[BYTES_6] = hash(last, word_at(cursor - 6));
        facts[BYTES_12] = hash(hash(last, word_at(cursor - 8)), word_at(cursor - 12));
        facts[BACK_4] = cursor[-4];
        facts[MAGNITUDE] = magnitude > 64 ? 16 + magnitude / 64 : magnitude / 4;
        const bool is_text = textiness > 24;
        if (address && !is_text) {
            const uint8_t *above = cursor - row;
            facts[ROW_ABOVE] = *above;
            hint(*above, 4 + (cursor[-1] == above[-1]) + 2 * (cursor[-2] == above[-2]) +
                             4 * (cursor[-4] == above[-4]));
            hint_word(phase);
        }

        const uint8_t byte = code_byte(is_text ? FIELD_TEXT : FIELD_TABLE, 0);
        const uint32_t loss = byte ? 16 : 8;
        textiness = is_printable(byte) ? textiness + 4 * (textiness < 60)
                    : textiness > loss ? textiness - loss
                                       : 0;
        magnitude += 2 * (byte < 128 ? byte : 256 - byte) - (magnitude + 3) / 4;
        facts[ZEROS] = (uint16_t)(2 * facts[ZEROS] + !byte);
        note_letter(byte);
        if (address && ++address % 4 == 0 && word_at(cursor - 4) - constants.address < constants.byte_count) {
            note_address(word_at(cursor - 4));
            row = find_row_length();
        }
    }
}

void code_plain(const uint8_t *end) {
    code_bytes(end, 0);
}

void code_segments(void) {
    constants.bytes = 0;
    for (uint32_t count = code_number(FIELD_RARE); count--;) {
        code_plain(cursor + 2); // The memory, and an i32.const.
        const uint32_t address = code_number(FIELD_RARE);
        code_plain(cursor + 1);
        const uint32_t byte_count = code_number(FIELD_RARE);
        if (!constants.bytes) {
            constants.bytes = cursor;
            constants.address = address;
            constants.byte_count = byte_count < MAX_NOTED_BYTES ? byte_count : MAX_NOTED_BYTES;
        }
        code_bytes(cursor + byte_count, address);
    }
}
