// Writes MOD, S3M, XM and IT files.
#include "support/made_module.h"

#include "support/test.h"

enum {
    CHANNELS = 4,
    ROWS = 64,
    SAMPLE_FRAMES = 8 * CYCLE_FRAMES,
};

typedef struct written_cell {
    bool has_note;
    uint8_t command, value;
} written_cell;

// MOD and XM number their effects. S3M and IT have letters, of which A is 1.
static written_cell cell_at(tracker kind, const song *tune, uint32_t pattern, uint32_t index) {
    static const uint8_t numbers[][2] = {{0, 0},   {0xB, 0}, {0xD, 0},    {0xF, 0},
                                         {0xF, 0}, {4, 0},   {0xE, 0x40}, {0xE, 0x60}};
    static const uint8_t letters[][2] = {{0, 0},  {2, 0}, {3, 0},     {1, 0},
                                         {20, 0}, {8, 0}, {19, 0x30}, {19, 0xB0}};
    written_cell cell = {0};
    for (const song_cell *it = tune->cells; it < tune->cells + tune->cell_count; it++) {
        if (it->pattern != pattern || it->row * CHANNELS + it->channel != index)
            continue;
        const uint8_t *code = (kind == TRACKER_MOD || kind == TRACKER_XM ? numbers : letters)[it->effect];
        if (it->effect == SONG_NOTE)
            cell.has_note = true;
        else
            cell = (written_cell){cell.has_note, code[0], (uint8_t)(code[1] | it->value)};
    }
    return cell;
}

static file_content cell_bytes(tracker kind, written_cell cell, uint32_t channel) {
    const file_content effect = JOIN(LITTLE(cell.command, 1), LITTLE(cell.value, 1));
    if (kind == TRACKER_MOD) {
        effect.bytes[0] |= cell.has_note << 4;
        return JOIN(BIG(cell.has_note ? 428 : 0, 2), effect);
    }
    if (kind == TRACKER_XM)
        return JOIN(cell.has_note ? TEXT("\x31\1\0") : made_zeros(3), effect);
    if (!cell.has_note && !cell.command)
        return made_head(effect, 0);
    if (kind == TRACKER_S3M)
        return JOIN(LITTLE(channel | 0x80 | cell.has_note << 5, 1), cell.has_note ? TEXT("\x40\1") : TEXT(""),
                    effect);
    return JOIN(LITTLE((channel + 1) | 0x80, 1), cell.has_note ? TEXT("\x0B\x3C\1") : TEXT("\x08"), effect);
}

static file_content pattern_bytes(tracker kind, const song *tune, uint32_t pattern) {
    file_content bytes = TEXT("");
    for (uint32_t i = 0; i < ROWS * CHANNELS; i++) {
        const bool marks_row_end =
            i % CHANNELS == CHANNELS - 1 && (kind == TRACKER_S3M || kind == TRACKER_IT);
        bytes = JOIN(bytes, cell_bytes(kind, cell_at(kind, tune, pattern, i), i % CHANNELS),
                     made_zeros(marks_row_end));
    }
    return bytes;
}

// S3M's samples are unsigned, and XM stores each one's difference from the last.
static file_content sample_bytes(tracker kind) {
    const file_content bytes = made_zeros(SAMPLE_FRAMES);
    for (long i = 0, last = 0; i < SAMPLE_FRAMES; i++) {
        const long value = lround(100 * sin(2 * PI * (double)i / CYCLE_FRAMES));
        bytes.bytes[i] = (uint8_t)(kind == TRACKER_S3M  ? value + 128
                                   : kind == TRACKER_XM ? value - last
                                                        : value);
        last = value;
    }
    return bytes;
}

static file_content padded(file_content content, size_t byte_count) {
    return JOIN(content, made_zeros(byte_count - content.byte_count));
}

static file_content order_bytes(const song *tune) {
    const file_content orders = made_zeros(tune->pattern_count);
    for (uint32_t i = 0; i < tune->pattern_count; i++)
        orders.bytes[i] = (uint8_t)i;
    return orders;
}

// Its title starts as a Core Audio file does.
static file_content made_mod(const song *tune) {
    const file_content sample =
        JOIN(made_zeros(22), BIG(SAMPLE_FRAMES / 2, 2), BIG(64, 2), BIG(0, 2), BIG(SAMPLE_FRAMES / 2, 2));
    file_content file =
        JOIN(padded(TEXT("caffeine"), 20), padded(sample, 31 * 30), BIG(tune->pattern_count, 1),
             BIG(tune->restart_order, 1), padded(order_bytes(tune), 128), TEXT("M.K."));
    for (uint32_t i = 0; i < tune->pattern_count; i++)
        file = JOIN(file, pattern_bytes(TRACKER_MOD, tune, i));
    return JOIN(file, sample_bytes(TRACKER_MOD));
}

static file_content made_s3m(const song *tune) {
    enum {
        INSTRUMENT = 512,
        PATTERNS = INSTRUMENT + 80
    };
    file_content pointers = LITTLE(INSTRUMENT / 16, 2), patterns = TEXT("");
    for (uint32_t i = 0; i < tune->pattern_count; i++) {
        const file_content cells = pattern_bytes(TRACKER_S3M, tune, i);
        pointers = JOIN(pointers, LITTLE((PATTERNS + patterns.byte_count) / 16, 2));
        patterns = JOIN(patterns, LITTLE(cells.byte_count + 2, 2),
                        padded(cells, (cells.byte_count + 17) / 16 * 16 - 2));
    }
    const file_content channels = made_zeros(32);
    memset(channels.bytes, 0xFF, 32);
    memcpy(channels.bytes, (uint8_t[]){0, 8, 1, 9}, CHANNELS);
    const file_content header =
        JOIN(made_zeros(28), TEXT("\x1A\x10\0\0"), LITTLE(tune->pattern_count, 2), LITTLE(1, 2),
             LITTLE(tune->pattern_count, 2), LITTLE(0, 2), LITTLE(0x1320, 2), LITTLE(2, 2),
             padded(TEXT("SCRM\x40\6\x7D\xB0"), 20), channels, order_bytes(tune), pointers);
    const file_content instrument =
        JOIN(padded(TEXT("\1"), 14), LITTLE((PATTERNS + patterns.byte_count) / 16, 2),
             LITTLE(SAMPLE_FRAMES, 4), LITTLE(0, 4), LITTLE(SAMPLE_FRAMES, 4), TEXT("\x40\0\0\1"),
             padded(LITTLE(8363, 4), 44), TEXT("SCRS"));
    return JOIN(padded(header, INSTRUMENT), instrument, patterns, sample_bytes(TRACKER_S3M));
}

static file_content made_xm(const song *tune) {
    file_content file =
        JOIN(padded(TEXT("Extended Module: "), 37), padded(TEXT("\x1A"), 21), LITTLE(0x104, 2),
             LITTLE(276, 4), LITTLE(tune->pattern_count, 2), LITTLE(tune->restart_order, 2),
             LITTLE(CHANNELS, 2), LITTLE(tune->pattern_count, 2), LITTLE(1, 2), LITTLE(1, 2), LITTLE(6, 2),
             LITTLE(125, 2), padded(order_bytes(tune), 256));
    for (uint32_t i = 0; i < tune->pattern_count; i++)
        file = JOIN(file, LITTLE(9, 5), LITTLE(ROWS, 2), LITTLE(ROWS * CHANNELS * 5, 2),
                    pattern_bytes(TRACKER_XM, tune, i));
    return JOIN(file, padded(JOIN(padded(LITTLE(263, 4), 27), LITTLE(1, 2), LITTLE(40, 4)), 263),
                LITTLE(SAMPLE_FRAMES, 4), LITTLE(0, 4), LITTLE(SAMPLE_FRAMES, 4),
                padded(TEXT("\x40\0\1\x80"), 28), sample_bytes(TRACKER_XM));
}

static file_content it_instrument(const song *tune) {
    file_content bytes = padded(
        JOIN(padded(TEXT("IMPI"), 24), TEXT("\x60\xA0"), LITTLE(tune->swing, 1), LITTLE(tune->swing, 1)), 64);
    for (uint32_t note = 0; note < 120; note++)
        bytes = JOIN(bytes, LITTLE(note, 1), LITTLE(1, 1));
    return padded(bytes, 554);
}

static file_content made_it(const song *tune) {
    enum {
        INSTRUMENT = 1024,
        SAMPLE = INSTRUMENT + 554,
        PATTERNS = SAMPLE + 80
    };
    file_content pointers = JOIN(LITTLE(INSTRUMENT, 4), LITTLE(SAMPLE, 4)), patterns = TEXT("");
    for (uint32_t i = 0; i < tune->pattern_count; i++) {
        const file_content cells = pattern_bytes(TRACKER_IT, tune, i);
        pointers = JOIN(pointers, LITTLE(PATTERNS + patterns.byte_count, 4));
        patterns = JOIN(patterns, LITTLE(cells.byte_count, 2), LITTLE(ROWS, 6), cells);
    }
    const file_content pans_and_volumes = made_zeros(128);
    memset(pans_and_volumes.bytes, 32, 64);
    memset(pans_and_volumes.bytes + 64, 64, 64);
    const file_content header =
        JOIN(padded(TEXT("IMPM"), 32), LITTLE(tune->pattern_count, 2), LITTLE(1, 2), LITTLE(1, 2),
             LITTLE(tune->pattern_count, 2), LITTLE(0x214, 2), LITTLE(0x214, 2), LITTLE(0xD, 4),
             padded(TEXT("\x80\x30\6\x7D\x80"), 16), pans_and_volumes, order_bytes(tune), pointers);
    const file_content sample = JOIN(padded(TEXT("IMPS"), 17), padded(TEXT("\x40\x11\x40"), 29), LITTLE(1, 2),
                                     LITTLE(SAMPLE_FRAMES, 4), LITTLE(0, 4), LITTLE(SAMPLE_FRAMES, 4),
                                     padded(LITTLE(8363, 4), 12), LITTLE(PATTERNS + patterns.byte_count, 4),
                                     tune->has_random_vibrato ? TEXT("\x20\x20\xFF\3") : made_zeros(4));
    return JOIN(padded(header, INSTRUMENT), it_instrument(tune), sample, patterns, sample_bytes(TRACKER_IT));
}

file_content made_module(tracker kind, song tune) {
    static file_content (*const writers[])(const song *) = {made_mod, made_s3m, made_xm, made_it};
    return writers[kind](&tune);
}
