// A page waits for nearly a million digits, which no processor can predict, so little here branches.
#include "predictor.h"

#include "digits.h"

#define ESCAPE (DIGITS - 1)
#define ROW_BITS 18
#define PAGE_ROWS (4096 / sizeof(digits))
#define MEMORY_BITS 18
#define HINT_BITS 16

/// Which context has a row of scores, and how much it has been surprised. It learns less as that grows.
typedef struct row_owner {
    uint8_t check, surprise;
} row_owner;

/// What a recollection keeps. `trust` is 1 for a first byte and 2 for a changed one, and rises with each
/// repeat.
typedef struct memory {
    uint16_t check;
    uint8_t byte, trust;
} memory;

typedef struct hint_score {
    int16_t score;
    uint16_t surprise;
} hint_score;

uint32_t facts[FACT_COUNT];
hinted hints[MAX_HINTS];
uint32_t hint_count;

static _Alignas(4096) digits rows[1 << ROW_BITS];
static row_owner owners[1 << ROW_BITS];
static memory memories[1 << MEMORY_BITS];
static hint_score hint_scores[(1 << HINT_BITS) + 2];

INLINE uint32_t key_of(const context parts, uint32_t salt) {
    return (facts[parts[0]] * 0x2545f491 + facts[parts[1]]) * 0x6f4f2a35 + salt;
}

/// One of two neighbours. A new context takes the one that has learnt less, and clears it.
/// The time goes in waiting for memory, so a byte's rows share a page, and each is asked for before its owner
/// is known.
INLINE uint32_t find_row(uint32_t key, uint32_t path) {
    const uint32_t first = key >> (32 - ROW_BITS) ^ (2 * path % PAGE_ROWS);
    const uint8_t check = (uint8_t)((key >> 6) + path);
    (void)*(volatile int16_t *)&rows[first];
    const row_owner a = owners[first], b = owners[first ^ 1];
    const uint32_t row = first ^ ((a.check != check) & ((b.check == check) | (b.surprise < a.surprise)));
    const bool is_kept = owners[row].check == check;
    owners[row].check = check;
    owners[row].surprise &= -is_kept;
    clear_unless(&rows[row], is_kept);
    return row;
}

/// At place 0 it is a small byte itself, or the escape. Then come the high half and the low.
INLINE uint32_t digit_of(uint32_t byte, uint32_t place) {
    const uint32_t part = byte >> 4 * (place & 1) & (place ? 15 : 255);
    return part < ESCAPE ? part : ESCAPE;
}

INLINE hint_score *score_of(const hinted *one, uint32_t place) {
    return &hint_scores[(one->reason >> (32 - HINT_BITS)) + place];
}

/// Also drops the hints that have turned out wrong.
INLINE void teach_hints(const int16_t *errors, uint32_t place, uint32_t digit) {
    hinted *kept = hints;
    for (const hinted *one = hints, *end = hints + hint_count; one < end; one++) {
        hint_score *learner = score_of(one, place);
        const uint32_t its_digit = digit_of(one->byte, place);
        const int32_t error = errors[its_digit], rate = 13 + 89600u / (1024 + learner->surprise);
        const int32_t score = learner->score + ((error * rate + 2048) >> 12);
        learner->score = (int16_t)(score == (int16_t)score ? score : learner->score);
        learner->surprise += error * error >> 20 & -(learner->surprise < 60000);
        *kept = *one;
        kept += its_digit == digit;
    }
    hint_count = kept - hints;
}

/// `path` stands for the byte's earlier digits.
INLINE uint32_t predict_digit(uint32_t rate, const uint32_t *keys, uint32_t place, uint32_t path,
                              uint32_t digit) {
    uint32_t used[CONTEXTS];
    digits sums = {0};
    UNROLLED for (uint32_t i = 0; i < CONTEXTS; i++) {
        used[i] = find_row(keys[i], path);
        add(&sums, &rows[used[i]]);
    }
    for (const hinted *one = hints, *end = hints + hint_count; one < end; one++)
        add_one(&sums, digit_of(one->byte, place), score_of(one, place)->score);

    const digits odds = odds_of(&sums);
    digit = code_digit(odds.each, digit);
    const digits errors = errors_of(&odds, digit);

    const int32_t surprise = (errors.each[digit] + 1400) >> 13;
    UNROLLED for (uint32_t i = 0; i < CONTEXTS; i++) {
        row_owner *owner = &owners[used[i]];
        add_scaled(&rows[used[i]], &errors, (int16_t)(rate * (8 + 448u / (8 + owner->surprise))));
        owner->surprise += surprise & -(owner->surprise < 250);
    }
    teach_hints(errors.each, place, digit);
    return digit;
}

uint8_t predict(field kind, uint32_t prefix, uint8_t byte) {
    const field_model *model = &field_models[kind];
    const uint32_t salt = hash(prefix, kind);
    memory *found[RECOLLECTIONS];
    uint32_t before = 0;
    UNROLLED for (uint32_t i = 0; i < RECOLLECTIONS; i++) {
        const uint32_t key = key_of(model->recollections[i], salt + i) * GOLDEN;
        memory *one = found[i] = &memories[key >> (32 - MEMORY_BITS)];
        const uint32_t kept = -(one->check == (uint16_t)key), recalled = (256 + one->byte) & kept;
        one->check = (uint16_t)key;
        one->trust &= kept;
        const uint32_t agreement = 4 * !prefix + 2 * !before + (before == recalled);
        hint(one->byte, ~(((kind * RECOLLECTIONS + i) * 16 + one->trust) * 8 + agreement));
        hint_count -= !kept;
        before = recalled;
    }
    uint32_t keys[CONTEXTS];
    UNROLLED for (uint32_t i = 0; i < CONTEXTS; i++) keys[i] =
        key_of(model->contexts[i], salt + i * GOLDEN) * GOLDEN;

    uint32_t coded = 0;
    for (uint32_t place = !model->is_mostly_small; place < 3; place++) {
        coded = coded * DIGITS + predict_digit(model->rate, keys, place, coded % DIGITS + place * DIGITS,
                                               digit_of(byte, place));
        if (coded < ESCAPE && !place)
            break;
    }
    byte = (uint8_t)coded;
    hint_count = 0;
    UNROLLED for (uint32_t i = 0; i < RECOLLECTIONS; i++) {
        memory *one = found[i];
        const uint32_t trust = one->trust, raised = trust + 2 * (trust < 14);
        one->trust = (uint8_t)(((one->byte == byte) & (trust > 0)) ? raised : 1 + (trust > 0));
        one->byte = byte;
    }
    return byte;
}
