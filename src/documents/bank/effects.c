// Effects in banks and scenes. Their rules come from the types' descriptors.
#include "documents/bank/revision.h"
#include "effects/descriptor.h"

static const field_rule float_item = {.kind = RULE_FLOAT, WITHIN(FLOAT_RANGE)};
static const field_rule double_item = {.kind = RULE_DOUBLE, FROM(-1e300, 1e300)};

// The variants of an effect's shape are the types that a file can hold. -1 past the last.
static int32_t type_of_variant(uint32_t variant) {
    for (uint32_t type = 0; type < bell_effect_type_count(); type++)
        if (!bell_effect_descriptor(type)->runs_game_code && variant-- == 0)
            return (int32_t)type;
    return -1;
}

static const char *variant_name(uint32_t variant) {
    return bell_effect_type_name((bell_effect_type)type_of_variant(variant));
}

static int32_t variant_named(const char *name) {
    for (uint32_t variant = 0; name && variant_name(variant); variant++)
        if (strcmp(variant_name(variant), name) == 0)
            return (int32_t)variant;
    return -1;
}

// -1 if the effect names no type.
static int32_t type_of(const bell_value *effect) {
    return type_of_variant((uint32_t)variant_named(bell_string_in(effect, "type")));
}

static field_rule rule_for(const option *row) {
    if (row->type == OPTION_CLIP)
        return (field_rule){row->name, RULE_NAME, .is_required = true, .check = bell_check_clip_name};
    if (bell_option_is_array(row))
        return (field_rule){row->name, RULE_LIST, .is_required = true, FROM(row->low, row->high),
                            .item = row->type == OPTION_FLOATS ? &float_item : &double_item};
    field_rule rule = bell_rule_of(row);
    rule.check = row->form == OPTION_BUS_NAME ? bell_check_bus_name : NULL;
    return rule;
}

static uint32_t list_rules(uint32_t variant, field_rule *rules) {
    const effect_descriptor *type = bell_effect_descriptor((bell_effect_type)type_of_variant(variant));
    if (!type)
        return 0;
    uint32_t count = 0;
    rules[count++] = (field_rule){"type", RULE_NAME, .is_required = true, .only = type->name};
    EACH_PARAMETER (row, type)
        rules[count++] = rule_for(&row->field);
    return count;
}

static int32_t choose_type(const field *effect) {
    const field name = bell_field(effect, "type");
    suggestion search = {.unknown = bell_value_get_string(name.value)};
    const int32_t variant = variant_named(search.unknown);
    if (variant >= 0)
        return variant;
    if (!search.unknown) {
        bell_complain(effect, BELL_ERROR_FORMAT, NULL,
                      "it needs a \"type\", such as \"lowpass\" or \"reverb\"");
        return -1;
    }
    for (uint32_t known = 0; variant_name(known); known++)
        bell_suggest(&search, variant_name(known));
    bell_complain_unknown(&name, "effect type", &search);
    return -1;
}

static bool read_numbers(const field *list, const option *row, arena *memory, bell_effect_options *options) {
    const uint32_t count = bell_value_get_count(list->value);
    void *numbers = bell_arena_take(memory, count, sizeof(double));
    if (!numbers) {
        bell_complain(list, BELL_ERROR_MEMORY, NULL, "no memory to read it");
        return false;
    }
    EACH_ITEM (item, list) {
        if (row->type == OPTION_FLOATS)
            ((float *)numbers)[item.index] = (float)bell_value_get_number(item.value);
        else
            ((double *)numbers)[item.index] = bell_value_get_number(item.value);
    }
    bell_option_set_array(row, options, numbers, count);
    return true;
}

// All but the response, which exists only once the clips have been prepared.
static bool read_effect(const field *effect, arena *memory, bell_effect_options *options) {
    *options = bell_effect_defaults((bell_effect_type)type_of(effect->value));
    bell_shape_read(effect->value, &bell_effect_shape, options);
    EACH_PARAMETER (row, bell_effect_descriptor(options->type)) {
        const field list = bell_field(effect, row->field.name);
        if (bell_option_is_array(&row->field) && list.value &&
            !read_numbers(&list, &row->field, memory, options))
            return false;
    }
    return true;
}

static bool has_all_arrays(const bell_effect_options *options) {
    EACH_PARAMETER (row, bell_effect_descriptor(options->type))
        if (bell_option_is_array(&row->field) && bell_option_check(&row->field, "", options, NULL) != BELL_OK)
            return false;
    return true;
}

static void check_effect(const field *effect) {
    if (type_of(effect->value) == BELL_EFFECT_DUCK && !bell_has(effect, "side_chain"))
        bell_complain(effect, BELL_ERROR_FORMAT, NULL,
                      "a duck needs a \"side_chain\": the bus to duck under");
    arena memory = {.allocator = effect->file->memory.allocator};
    bell_effect_options options;
    bell_error error;
    if (read_effect(effect, &memory, &options) && has_all_arrays(&options) &&
        bell_effect_check(&options, &error) != BELL_OK)
        bell_complain_of(effect, &error);
    bell_arena_free(&memory);
}

const field_shape bell_effect_shape = {
    "effect",     RULES({"name", RULE_NAME, STORED_IN(bell_effect_options, name)}, ), list_rules, choose_type,
    check_effect,
};

bell_effect_options *bell_read_chain_settings(const field *list, arena *memory) {
    bell_effect_options *chain = bell_arena_take(memory, bell_value_get_count(list->value), sizeof *chain);
    if (!chain) {
        bell_complain(list, BELL_ERROR_MEMORY, NULL, "no memory to read it");
        return NULL;
    }
    EACH_ITEM (effect, list)
        if (!read_effect(&effect, memory, &chain[effect.index]))
            return NULL;
    return chain;
}

bell_effect_options *bell_read_chain(const field *list, arena *memory) {
    bell_effect_options *chain = bell_read_chain_settings(list, memory);
    EACH_ITEM (effect, list) {
        const char *response = chain ? bell_string_in(effect.value, "response") : NULL;
        if (response && !bell_succeeds(&effect, bell_clip_find(bell_engine_of(list), response,
                                                               &chain[effect.index].response)))
            return NULL;
    }
    return chain;
}

void bell_rehearse_chain(const field *list) {
    EACH_ITEM (effect, list) {
        bell_effect_options options;
        if (type_of(effect.value) >= 0 && read_effect(&effect, &list->file->memory, &options))
            bell_kit_rehearse_effect(bell_engine_of(list), &options,
                                     bell_string_in(effect.value, "response"));
    }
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
    for (bell_parameter parameter = 0; (info = bell_parameter_describe(parameter)); parameter++)
        if (!variant && info->kind == BELL_PARAMETER_KIND_NUMBER)
            rules[count++] = (field_rule){info->name, RULE_FLOAT, FROM(info->low, info->high)};
    return count;
}

const field_shape bell_parameters_shape = {"parameters", .variant = list_numbers};

int32_t bell_parameter_named(const char *name) {
    const bell_parameter_info *info;
    for (bell_parameter parameter = 0; (info = bell_parameter_describe(parameter)); parameter++)
        if (info->kind == BELL_PARAMETER_KIND_NUMBER && strcmp(info->name, name) == 0)
            return (int32_t)parameter;
    return -1;
}

void bell_check_parameters(const field *values, const bell_value *effect, bool must_ramp) {
    const int32_t type = type_of(effect);
    EACH_FIELD (value, values) {
        const int32_t parameter = bell_parameter_named(value.name);
        if (parameter < 0 || type < 0)
            continue;
        const effect_parameter *row =
            bell_effect_parameter((bell_effect_type)type, (bell_parameter)parameter);
        if (!row)
            bell_complain(&value, BELL_ERROR_ARGUMENT, NULL, "a %s effect has no %s",
                          bell_effect_type_name((bell_effect_type)type), value.name);
        else if (must_ramp && !row->glides)
            bell_complain(&value, BELL_ERROR_ARGUMENT, "Blend between two effects by their wet levels.",
                          "a snapshot cannot blend it, because a change builds the effect anew");
    }
}

// The engine also has the effects of the revision in force, but those are about to go.
static bool game_has_effect(const revision *from, const char *bus, const char *name) {
    const bell_value *before = bell_revision_look_back(from, "buses", bus);
    return bell_kit_find_effect(from->engine, bell_kit_find_bus(from->engine, bus), name).id &&
           !bell_effect_named(bell_value_get_field(before, "effects"), name);
}

void bell_check_bus_effect(const field *values, const char *bus, const char *name, bool must_ramp) {
    const bell_value *described = bell_revision_look_up(bell_revision_of(values), "buses", bus),
                     *list = bell_value_get_field(described, "effects"),
                     *effect = bell_effect_named(list, name);
    if (effect || game_has_effect(bell_revision_of(values), bus, name)) {
        bell_check_parameters(values, effect, must_ramp);
        return;
    }
    suggestion search = {.unknown = name};
    for (uint32_t i = 0; i < bell_value_get_count(list); i++)
        bell_suggest(&search, bell_string_in(bell_value_get_item(list, i), "name"));
    bell_complain_unknown(values, "effect", &search);
}
