#include "code.h"

#include "data.h"
#include "locals.h"
#include "stream.h"

// clang-format off
enum {
    OP_BLOCK = 0x02, OP_LOOP, OP_IF, OP_ELSE, OP_END = 0x0b, OP_BR, OP_BR_IF, OP_BR_TABLE, OP_CALL = 0x10,
    OP_CALL_INDIRECT, OP_DROP = 0x1a, OP_SELECT, OP_LOCAL_GET = 0x20, OP_LOCAL_SET, OP_LOCAL_TEE, OP_GLOBAL_GET,
    OP_GLOBAL_SET, OP_FIRST_LOAD = 0x28, OP_FIRST_STORE = 0x36, OP_MEMORY_SIZE = 0x3f, OP_MEMORY_GROW,
    OP_I32_CONST, OP_I64_CONST, OP_F32_CONST, OP_F64_CONST, OP_FIRST_OPERATOR, OP_BULK = 0xfc, OP_VECTOR
};
// clang-format on

#define EMPTY_BLOCK_TYPE 0x40
#define MAX_DEPTH 4096

/// The commonest opcodes trade places with those under 15, which take one digit.
static const uint8_t common[] = {0x20, 0x41, OP_BLOCK, 0x22,   OP_IF, 0x28,     0x21, 0x6a,
                                 0x10, 0x36, 0x45,     OP_END, 0x37,  OP_BR_IF, 0x29};

/// An instruction, once its operands are known.
typedef struct instruction {
    uint32_t opcode, operand;
    uint32_t taken_count;
    uint32_t result; ///< Its kind, or 0 for none.
    local *local;
} instruction;

typedef struct block {
    value *base;
    uint8_t opcode, type;
    bool is_branched_to;
} block;

static value stack[MAX_DEPTH], *top;
static block blocks[MAX_DEPTH], *inner;
static const block *last_target;
static bool is_called[MAX_FUNCTIONS];
static uint32_t last_new_callee;

static bool within(uint32_t number, uint32_t first, uint32_t last) {
    return number - first <= last - first;
}

static const value *peek(int depth) {
    static const value nothing;
    return top - depth > inner->base ? top - depth - 1 : &nothing;
}

static uint32_t code_opcode(void) {
    static uint8_t traded[256];
    if (!traded[0])
        for (uint32_t i = 256; i--;) {
            traded[i] = (uint8_t)i;
            if (i < sizeof common) {
                traded[i] = common[i];
                traded[common[i]] = (uint8_t)i;
            }
        }
    *cursor = traded[predict(FIELD_OPCODE, 0, traded[*cursor])];
    return *cursor++;
}

static uint32_t code_literal(uint32_t byte_count) {
    uint32_t prefix = 0;
    while (byte_count--)
        prefix = hash(prefix, code_byte(FIELD_RARE, prefix));
    return prefix;
}

static uint32_t code_access(void) {
    const uint32_t last = facts[LAST_OFFSET], opcode = facts[OPCODE];
    code_number(FIELD_DETAIL);
    hint_number(last, opcode);
    hint_number(last + 4, opcode);
    hint_number(last + 8, opcode);
    hint_number(last - 8, opcode);
    return facts[LAST_OFFSET] = code_number(FIELD_OFFSET);
}

static uint32_t code_constant(void) {
    hint_number(next_string, facts[OPCODES_1] * 8 + facts[DEPTH]);
    hint_number(facts[LAST_OFFSET], facts[OPCODES_2]);
    hint_number(facts[LAST_CONSTANT] + 4, facts[OPCODES_1]);
    hint_number(facts[LAST_CONSTANT] - 8, facts[OPCODES_1]);
    note_address(facts[LAST_CONSTANT] = code_number(FIELD_CONSTANT));
    return facts[LAST_CONSTANT];
}

/// Functions mostly lie in the order in which they are first called.
static void hint_uncalled(uint32_t after) {
    while (is_called[++after])
        continue;
    hint_number(after, types[type_of_function[after]].parameter_count - facts[DEPTH]);
}

static uint32_t code_callee(void) {
    hint_uncalled(facts[FUNCTION]);
    hint_uncalled(last_new_callee);
    const uint32_t callee = facts[LAST_CALLEE] = code_number(FIELD_CALLEE);
    if (!is_called[callee])
        last_new_callee = callee;
    is_called[callee] = true;
    return callee;
}

static uint32_t code_label(void) {
    const block *unused = inner;
    while (unused > blocks && unused->is_branched_to)
        unused--;
    hint_number(inner - last_target, facts[OPCODE]);
    hint_number(inner - unused, unused->opcode);
    hint_number(inner - blocks - 2, 0);
    const uint32_t label = code_number(FIELD_LABEL);
    last_target = inner - label;
    (inner - label)->is_branched_to = true;
    return label;
}

static void code_control(instruction *self) {
    const uint32_t opcode = self->opcode;
    self->taken_count = opcode == OP_BR_IF || opcode == OP_BR_TABLE;
    if (within(opcode, OP_BLOCK, OP_IF)) {
        self->operand = code_number(FIELD_DETAIL);
        top -= opcode == OP_IF && top > inner->base;
        *++inner = (block){top, (uint8_t)opcode, (uint8_t)self->operand, opcode == OP_IF};
    } else if (opcode == OP_ELSE || opcode == OP_END) {
        top = inner->base;
        self->operand = inner->opcode;
        inner->opcode = (uint8_t)opcode;
        if (opcode == OP_END && inner--->type != EMPTY_BLOCK_TYPE)
            self->result = inner[1].type;
    } else if (within(opcode, OP_BR, OP_BR_TABLE))
        for (uint32_t count = opcode == OP_BR_TABLE ? 1 + code_number(FIELD_RARE) : 1; count--;)
            facts[INSTRUCTIONS_1] = self->operand = code_label();
}

static void code_call(instruction *self) {
    const bool is_indirect = self->opcode == OP_CALL_INDIRECT;
    self->operand = is_indirect ? code_number(FIELD_RARE) : code_callee();
    if (is_indirect)
        code_number(FIELD_DETAIL);
    const signature *type = &types[is_indirect ? self->operand : type_of_function[self->operand]];
    self->taken_count = type->parameter_count + is_indirect;
    self->result = type->result;
}

/// Conversions that saturate, and then memory.copy and memory.fill, which name their memories.
static void code_bulk(instruction *self) {
    enum {
        COPY = 10,
        FILL
    };
    const uint32_t second = self->operand = code_number(FIELD_RARE);
    self->taken_count = second < COPY ? 1 : 3;
    self->result *= second < COPY;
    for (uint32_t i = second; within(i, COPY, FILL); i++)
        code_number(FIELD_DETAIL);
}

static void code_vector(instruction *self) {
    enum {
        STORE = 11,
        CONST,
        SHUFFLE,
        FIRST_SPLAT = 15,
        FIRST_LANE = 21,
        LAST_LANE = 34
    };
    enum {
        FIRST_LANE_ACCESS = 84,
        LAST_LANE_ACCESS = 91,
        LAST_ACCESS = 93
    };
    const uint32_t second = self->operand = code_number(FIELD_RARE);
    facts[OPCODE] = 256 + second;
    self->taken_count = second == CONST                                             ? 0
                        : second < STORE || within(second, FIRST_SPLAT, FIRST_LANE) ? 1
                                                                                    : 2;
    self->result *= second != STORE;
    if (second <= STORE || within(second, FIRST_LANE_ACCESS, LAST_ACCESS))
        code_access();
    if (within(second, CONST, SHUFFLE))
        code_literal(16);
    if (within(second, FIRST_LANE, LAST_LANE) || within(second, FIRST_LANE_ACCESS, LAST_LANE_ACCESS))
        code_literal(1);
}

/// The tests for zero, the counts of bits, the roundings and the conversions.
static bool is_unary(uint32_t opcode) {
    return opcode == 0x45 || opcode == 0x50 || within(opcode, 0x67, 0x69) || within(opcode, 0x79, 0x7b) ||
           within(opcode, 0x8b, 0x91) || within(opcode, 0x99, 0x9f) || opcode >= 0xa7;
}

static instruction code_instruction(void) {
    facts[OPCODE] = 0;
    const uint32_t opcode = facts[OPCODE] = code_opcode();
    instruction self = {.opcode = opcode, .result = opcode};
    if (within(opcode, OP_LOCAL_GET, OP_LOCAL_TEE)) {
        self.taken_count = opcode != OP_LOCAL_GET;
        self.operand = code_local(self.taken_count ? peek(0) : 0, &self.local);
        self.result *= opcode != OP_LOCAL_SET;
    } else if (opcode < OP_CALL) {
        self.result = 0;
        code_control(&self);
    } else if (opcode <= OP_CALL_INDIRECT)
        code_call(&self);
    else if (opcode <= OP_SELECT) {
        self.taken_count = opcode == OP_SELECT ? 3 : 1;
        self.result *= opcode == OP_SELECT;
    } else if (within(opcode, OP_FIRST_LOAD, OP_MEMORY_SIZE - 1)) {
        self.operand = code_access();
        self.taken_count = opcode < OP_FIRST_STORE ? 1 : 2;
        self.result *= opcode < OP_FIRST_STORE;
    } else if (opcode <= OP_MEMORY_GROW) {
        self.operand = code_number(FIELD_DETAIL);
        self.taken_count = opcode == OP_GLOBAL_SET || opcode == OP_MEMORY_GROW;
        self.result *= opcode != OP_GLOBAL_SET;
    } else if (opcode <= OP_I64_CONST)
        self.operand = opcode == OP_I32_CONST ? code_constant() : code_number(FIELD_RARE);
    else if (opcode <= OP_F64_CONST)
        self.operand = code_literal(opcode == OP_F32_CONST ? 4 : 8);
    else if (opcode == OP_BULK)
        code_bulk(&self);
    else if (opcode == OP_VECTOR)
        code_vector(&self);
    else
        self.taken_count = is_unary(opcode) ? 1 : 2;
    return self;
}

/// Does to the stack what an instruction would, and returns the origin of what it makes or names.
static uint32_t execute(const instruction *self) {
    value made = {.origin = hash(self->opcode, self->operand), .kind = (uint8_t)self->result};
    const bool is_binary = self->taken_count == 2;
    // A constant that is added to a pointer is as telling as a load's offset.
    if (is_binary && self->opcode >= OP_FIRST_OPERATOR && peek(0)->opcode == OP_I32_CONST)
        made.origin = hash(self->opcode, peek(0)->origin);
    if (self->local)
        made = self->local->held;
    else if (self->taken_count && peek(is_binary)->local)
        peek(is_binary)->local->last_use = made.origin;
    made.opcode = (uint8_t)self->opcode;
    made.local = self->local;
    top = top - inner->base > (int)self->taken_count ? top - self->taken_count : inner->base;
    if (self->result)
        *top++ = made;
    return made.origin;
}

static void note_stack(void) {
    const value *first = peek(0), *second = peek(1);
    facts[DEPTH] = top - inner->base;
    facts[TOP_ORIGIN] = first->origin;
    facts[TOP_KIND] = first->kind;
    facts[TOP_LOCAL] = first->local ? hash(first->local->index, facts[FUNCTION]) : 0;
    facts[TOP_LAST_USE] = first->local ? first->local->last_use : 0;
    facts[SECOND_ORIGIN] = second->origin;
    facts[SECOND_KIND] = second->kind;
    facts[SECOND_OPCODE] = second->opcode;
    facts[STACK_ORIGINS] = facts[STACK_OPCODES] = 0;
    for (const value *one = inner->base; one < top; one++) {
        facts[STACK_ORIGINS] = hash(facts[STACK_ORIGINS], one->origin);
        facts[STACK_OPCODES] = facts[STACK_OPCODES] * 773 + one->opcode;
    }
    facts[BLOCK] = inner->opcode + 256 * inner->type;
    facts[NESTING] = inner - blocks;
}

/// Hashes of the last 1 to 6 of something.
typedef uint32_t history[7];

INLINE void extend(history hashes, uint32_t newest) {
#pragma unroll
    for (int length = 6; length; length--)
        hashes[length] = hashes[length - 1] * 0x2c9277b5 + newest;
}

void code_function(uint32_t index) {
    __builtin_memset(facts, 0, sizeof facts);
    facts[FUNCTION] = index;
    facts[NEIGHBOURHOOD] = index / 16;
    facts[SIGNATURE] = type_of_function[index];
    const signature *type = &types[type_of_function[index]];
    start_locals(type);
    last_target = inner = blocks + 1;
    *inner = (block){.base = top = stack, .type = (uint8_t)type->result};
    history opcodes = {0}, instructions = {0}, shapes = {0};
    for (;;) {
        note_stack();
        const instruction self = code_instruction();
        if (inner == blocks)
            return;
        extend(opcodes, self.opcode);
        extend(instructions, hash(self.opcode, self.operand));
        extend(shapes, execute(&self) + self.opcode);
        facts[OPCODES_1] = opcodes[1];
        facts[OPCODES_2] = opcodes[2];
        facts[OPCODES_3] = opcodes[3];
        facts[OPCODES_5] = opcodes[5];
        facts[INSTRUCTIONS_1] = instructions[1];
        facts[INSTRUCTIONS_2] = instructions[2];
        facts[INSTRUCTIONS_3] = instructions[3];
        facts[INSTRUCTIONS_4] = instructions[4];
        facts[INSTRUCTIONS_6] = instructions[6];
        facts[SHAPES_1] = shapes[1];
        facts[SHAPES_2] = shapes[2];
        facts[SHAPES_3] = shapes[3];
        facts[SHAPES_5] = shapes[5];
        facts[STATEMENT] = facts[STATEMENT] * 773 + self.opcode;
        if (top == inner->base) {
            facts[LAST_STATEMENT] = facts[STATEMENT];
            facts[STATEMENT] = 0;
        }
    }
}
