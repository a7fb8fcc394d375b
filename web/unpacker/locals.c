#include "locals.h"

#include "stream.h"

/// Locals beyond these share their records.
#define MAX_LOCALS 128
/// So many of the latest are hinted at.
#define CANDIDATES 6

static local locals[MAX_LOCALS];
/// Indices, with the one that was last named first.
static uint8_t latest[MAX_LOCALS];
static uint32_t parameter_count;
/// One past the highest that has a value.
static uint32_t used_count;

void start_locals(const signature *type) {
    used_count = parameter_count = type->parameter_count;
    for (uint32_t i = 0; i < MAX_LOCALS; i++) {
        const uint8_t kind = i < parameter_count ? type->parameters[i] : 0;
        locals[i] = (local){.held = {.origin = hash(kind, i), .kind = kind}};
        latest[i] = (uint8_t)i;
    }
    for (uint32_t count = 2 * code_number(FIELD_RARE); count--;) {
        facts[OPCODE] = 1 + count % 2;
        facts[INSTRUCTIONS_1] = count;
        code_number(FIELD_RARE);
    }
}

static void hint_candidates(bool is_set) {
    const uint32_t depth = facts[DEPTH] < 2 ? facts[DEPTH] : 2;
    const uint32_t situation = 4 * facts[OPCODE] + (is_set ? 3 : 256 * 4 * facts[OPCODES_1] + depth);
    for (uint32_t rank = 0; rank < CANDIDATES; rank++) {
        const uint8_t index = latest[rank];
        const local *one = &locals[index];
        if (index > used_count)
            break;
        const uint32_t reads = one->read_count < 3 ? one->read_count : 3;
        const uint32_t state = reads + 4 * (index < parameter_count) + 8 * (index == used_count);
        hint(index, hash(situation, 16 * rank + state));
        hint(index, hash(one->lead_in, facts[OPCODES_1] + 256 * facts[SECOND_OPCODE] + 65536 * is_set));
    }
    if (is_set)
        hint_number(used_count, used_count);
}

uint32_t code_local(const value *set, local **named) {
    hint_candidates(set);
    const uint32_t number = facts[set ? LAST_SET : LAST_GET] = code_number(set ? FIELD_SET : FIELD_GET);
    const uint8_t index = number % MAX_LOCALS;
    for (uint8_t *place = latest, moved = index; moved != index || place == latest; place++) {
        const uint8_t next = *place;
        *place = moved;
        moved = next;
    }
    local *one = *named = &locals[index];
    if (set)
        *one = (local){.held = *set};
    else
        one->read_count++;
    one->index = index;
    one->lead_in = hash(facts[OPCODE], facts[OPCODES_1] + 256 * facts[SECOND_OPCODE]);
    if (index >= used_count)
        used_count = index + 1;
    facts[LATEST_ORIGIN] = one->held.origin;
    return number;
}
