// The game's own effect.
#include "base/memory.h"
#include "effects/descriptor.h"

typedef struct custom {
    bell_custom_process *process;
    void *user;
    size_t state_bytes;
    _Alignas(BELL_ALIGNMENT) char state[];
} custom;

static size_t measure(const effect_design *design) {
    return sizeof(custom) + design->options->state_bytes;
}

static bool build(void *state, const effect_design *design) {
    const bell_effect_options *options = design->options;
    *(custom *)state = (custom){options->process, options->user, options->state_bytes};
    return true;
}

static bool process(void *state, const effect_block *block) {
    custom *self = state;
    bell_custom_block given = {
        .samples = block->samples,
        .state = self->state,
        .user = self->user,
        .side_chain = block->ports->side_chain,
        .channel_count = block->channel_count,
        .side_chain_channel_count = block->ports->side_chain_channel_count,
        .sample_rate = block->rate,
        .input_is_silent = block->is_silent,
    };
    for (int i = 0; i < BELL_CUSTOM_VALUES; i++) {
        given.values[i] = bell_value_at(block, BELL_PARAMETER_VALUE_0 + i, 0);
        given.next_values[i] = bell_value_at(block, BELL_PARAMETER_VALUE_0 + i, BELL_BLOCK_FRAMES);
    }
    return self->process(&given);
}

static void reset(void *state) {
    custom *self = state;
    memset(self->state, 0, self->state_bytes);
}

static bell_result check(const bell_effect_options *options, bell_error *error) {
    return options->process ? BELL_OK : BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "process is NULL");
}

// Only the game knows how long its effect rings.
static uint32_t tail(const effect_design *design) {
    (void)design;
    return UINT32_MAX;
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(VALUE_0, values[0], "value_0", FROM(-1e9, 1e9)), .glides = true},
    {PARAMETER(VALUE_1, values[1], "value_1", FROM(-1e9, 1e9)), .glides = true},
    {PARAMETER(VALUE_2, values[2], "value_2", FROM(-1e9, 1e9)), .glides = true},
    {PARAMETER(VALUE_3, values[3], "value_3", FROM(-1e9, 1e9)), .glides = true},
    SIDE_CHAIN_PARAMETER,
    {.field = {OPTION_AT(bell_effect_options, process)}},
    {.field = {OPTION_AT(bell_effect_options, user)}},
    {.field = {OPTION_AT(bell_effect_options, release)}},
    {.field = {OPTION_AT(bell_effect_options, state_bytes), FROM(0, 1 << 28)}},
};

const effect_descriptor bell_custom_effect = {
    .name = "custom",
    PARAMETERS(parameters),
    .check = check,
    .measure = measure,
    .build = build,
    .process = process,
    .reset = reset,
    .tail = tail,
    .runs_game_code = true,
};
