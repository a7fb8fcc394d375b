// Effects in banks and scenes. Their rules come from the engine's table of parameters.
#include "documents/bank/revision.h"

#include <float.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `parameter` is declared
#define EACH_PARAMETER(parameter, info)                                                                      \
    for (bell_parameter parameter = 0; ((info) = bell_parameter_describe(parameter)); parameter++)
// NOLINTEND(bugprone-macro-parentheses)

static const field_rule float_item = {.kind = RULE_FLOAT, FROM(-FLT_MAX, FLT_MAX)};
static const field_rule double_item = {.kind = RULE_DOUBLE, FROM(-1e300, 1e300)};

static bool has(bell_effect_type type, const bell_parameter_info *info) {
    return info->types >> type & 1;
}

// The game's own effect is code, which a file cannot hold.
static int32_t type_named(const char *name) {
    for (bell_effect_type type = 0; name && bell_effect_type_name(type); type++)
        if (type != BELL_EFFECT_CUSTOM && strcmp(bell_effect_type_name(type), name) == 0)
            return (int32_t)type;
    return -1;
}

static field_rule rule_for(const bell_parameter_info *info) {
    field_rule rule = {info->name, .is_stored = true, info->offset, FROM(info->low, info->high)};
    switch (info->kind) {
    case BELL_PARAMETER_KIND_NUMBER:
        rule.kind = RULE_FLOAT;
        return rule;
    case BELL_PARAMETER_KIND_FLAG:
        rule.kind = RULE_FLAG;
        return rule;
    case BELL_PARAMETER_KIND_BUS:
        rule.kind = RULE_NAME;
        rule.check = bell_check_bus_name;
        return rule;
    case BELL_PARAMETER_KIND_CLIP:
        return (field_rule){info->name, RULE_NAME, .is_required = true, .check = bell_check_clip_name};
    default:
        return (field_rule){info->name, RULE_LIST, .is_required = true, FROM(info->low, info->high),
                            .item = info->kind == BELL_PARAMETER_KIND_FLOATS ? &float_item : &double_item};
    }
}

// The variants are the types, without the game's own.
static uint32_t list_rules(uint32_t variant, field_rule *rules) {
    const bell_effect_type type = variant + (variant >= BELL_EFFECT_CUSTOM);
    if (!bell_effect_type_name(type))
        return 0;
    uint32_t count = 0;
    rules[count++] =
        (field_rule){"type", RULE_NAME, .is_required = true, .only = bell_effect_type_name(type)};
    const bell_parameter_info *info;
    EACH_PARAMETER (parameter, info)
        if (has(type, info))
            rules[count++] = rule_for(info);
    return count;
}

static int32_t choose_type(const field *effect) {
    const field name = bell_field(effect, "type");
    suggestion search = {.unknown = bell_value_get_string(name.value)};
    const int32_t type = type_named(search.unknown);
    if (type >= 0)
        return type - (type > BELL_EFFECT_CUSTOM);
    if (!search.unknown) {
        bell_complain(effect, BELL_ERROR_FORMAT, NULL,
                      "it needs a \"type\", such as \"lowpass\" or \"reverb\"");
        return -1;
    }
    for (bell_effect_type known = 0; bell_effect_type_name(known); known++)
        bell_suggest(&search, known == BELL_EFFECT_CUSTOM ? NULL : bell_effect_type_name(known));
    bell_complain_unknown(&name, "effect type", &search);
    return -1;
}

static bool read_numbers(const field *list, const bell_parameter_info *info, arena *memory, char *options) {
    const uint32_t count = bell_value_get_count(list->value);
    void *numbers = bell_arena_take(memory, count, sizeof(double));
    if (!numbers) {
        bell_complain(list, BELL_ERROR_MEMORY, NULL, "no memory to read it");
        return false;
    }
    EACH_ITEM (item, list) {
        if (info->kind == BELL_PARAMETER_KIND_FLOATS)
            ((float *)numbers)[item.index] = (float)bell_value_get_number(item.value);
        else
            ((double *)numbers)[item.index] = bell_value_get_number(item.value);
    }
    memcpy(options + info->offset, (const void *)&numbers, sizeof numbers);
    memcpy(options + info->count_offset, &count, sizeof count);
    return true;
}

// All but the response, which exists only once the clips have been prepared.
static bool read_effect(const field *effect, arena *memory, bell_effect_options *options) {
    *options = bell_effect_defaults((bell_effect_type)type_named(bell_string_in(effect->value, "type")));
    bell_shape_read(effect->value, &bell_effect_shape, options);
    const bell_parameter_info *info;
    EACH_PARAMETER (parameter, info) {
        const field list = bell_field(effect, info->name);
        if (info->count_offset && list.value && !read_numbers(&list, info, memory, (char *)options))
            return false;
    }
    return true;
}

static bool has_all_arrays(const field *effect, bell_effect_type type) {
    const bell_parameter_info *info;
    EACH_PARAMETER (parameter, info) {
        const uint32_t count = bell_value_get_count(bell_value_get_field(effect->value, info->name));
        if (has(type, info) && info->count_offset && ((float)count < info->low || (float)count > info->high))
            return false;
    }
    return true;
}

static void check_effect(const field *effect) {
    arena memory = {.allocator = effect->file->memory.allocator};
    bell_effect_options options;
    bell_error error;
    if (read_effect(effect, &memory, &options) && has_all_arrays(effect, options.type) &&
        bell_effect_check(&options, &error) != BELL_OK)
        bell_complain_of(effect, &error);
    bell_arena_free(&memory);
}

const field_shape bell_effect_shape = {
    "effect",     RULES({"name", RULE_NAME, STORED_IN(bell_effect_options, name)}, ), list_rules, choose_type,
    check_effect,
};

bell_effect_options *bell_read_chain(const field *list, arena *memory) {
    bell_effect_options *chain = bell_arena_take(memory, bell_value_get_count(list->value), sizeof *chain);
    if (!chain) {
        bell_complain(list, BELL_ERROR_MEMORY, NULL, "no memory to read it");
        return NULL;
    }
    EACH_ITEM (effect, list) {
        bell_effect_options *options = &chain[effect.index];
        const char *response = bell_string_in(effect.value, "response");
        if (!read_effect(&effect, memory, options) ||
            (response &&
             !bell_succeeds(&effect, bell_clip_find(bell_engine_of(list), response, &options->response))))
            return NULL;
    }
    return chain;
}

const bell_value *bell_effect_named(const bell_value *list, const char *name) {
    for (uint32_t i = 0; i < bell_value_get_count(list); i++) {
        const char *own = bell_string_in(bell_value_get_item(list, i), "name");
        if (own && strcmp(own, name) == 0)
            return bell_value_get_item(list, i);
    }
    return NULL;
}

void bell_check_chain(const field *list) {
    EACH_ITEM (effect, list) {
        const char *name = bell_string_in(effect.value, "name");
        if (name && bell_effect_named(list->value, name) != effect.value)
            bell_complain(&effect, BELL_ERROR_EXISTS, NULL, "an earlier effect is also named \"%s\"", name);
    }
}

static uint32_t list_numbers(uint32_t variant, field_rule *rules) {
    uint32_t count = 0;
    const bell_parameter_info *info;
    EACH_PARAMETER (parameter, info)
        if (!variant && info->kind == BELL_PARAMETER_KIND_NUMBER)
            rules[count++] = (field_rule){info->name, RULE_FLOAT, FROM(info->low, info->high)};
    return count;
}

const field_shape bell_parameters_shape = {"parameters", .variant = list_numbers};

int32_t bell_parameter_named(const char *name) {
    const bell_parameter_info *info;
    EACH_PARAMETER (parameter, info)
        if (info->kind == BELL_PARAMETER_KIND_NUMBER && strcmp(info->name, name) == 0)
            return (int32_t)parameter;
    return -1;
}

void bell_check_parameters(const field *values, const bell_value *effect, bool must_ramp) {
    const int32_t type = type_named(bell_string_in(effect, "type"));
    EACH_FIELD (value, values) {
        const bell_parameter_info *info =
            bell_parameter_describe((bell_parameter)bell_parameter_named(value.name));
        if (!info || type < 0)
            continue;
        if (!has((bell_effect_type)type, info))
            bell_complain(&value, BELL_ERROR_ARGUMENT, NULL, "a %s effect has no %s",
                          bell_effect_type_name((bell_effect_type)type), info->name);
        else if (must_ramp && !info->ramps)
            bell_complain(&value, BELL_ERROR_ARGUMENT, "Blend between two effects by their wet levels.",
                          "a snapshot cannot blend it, because a change builds the effect anew");
    }
}

static bool engine_has_effect(bell_engine *engine, const char *bus_name, const char *name) {
    return bell_kit_find_effect(engine, bell_kit_find_bus(engine, bus_name), name).id;
}

void bell_check_bus_effect(const field *values, const char *bus, const char *name, bool must_ramp) {
    const bell_value *described = bell_revision_look_up(bell_revision_of(values), "buses", bus),
                     *list = bell_value_get_field(described, "effects"),
                     *effect = bell_effect_named(list, name);
    if (effect || (!described && engine_has_effect(bell_engine_of(values), bus, name))) {
        bell_check_parameters(values, effect, must_ramp);
        return;
    }
    suggestion search = {.unknown = name};
    for (uint32_t i = 0; i < bell_value_get_count(list); i++)
        bell_suggest(&search, bell_string_in(bell_value_get_item(list, i), "name"));
    bell_complain_unknown(values, "effect", &search);
}
