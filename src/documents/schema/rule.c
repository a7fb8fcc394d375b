// Checks values against rules, and stores them.
#include "documents/schema/rule.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// The largest whole number that JSON's readers hold exactly.
#define MAX_WHOLE (0x1p53 - 1)

static rule_kind kind_of(const option *row) {
    if (row->form == OPTION_FLAG)
        return RULE_FLAG;
    if (row->choices)
        return RULE_CHOICE;
    switch (row->type) {
    case OPTION_FLOAT:
        return row->form == OPTION_SWEEP ? RULE_SWEEP : RULE_FLOAT;
    case OPTION_DOUBLE:
        return RULE_DOUBLE;
    case OPTION_SIGNED:
    case OPTION_UNSIGNED:
        return RULE_WHOLE;
    case OPTION_VECTOR:
        return RULE_VECTOR;
    case OPTION_TEXT:
        return row->form == OPTION_PATH ? RULE_END : RULE_NAME;
    default:
        return RULE_END;
    }
}

field_rule bell_rule_of(const option *row) {
    const rule_kind kind = row->name ? kind_of(row) : RULE_END;
    return (field_rule){row->name,
                        kind,
                        .is_stored = true,
                        .offset = row->offset,
                        FROM(row->low, kind == RULE_WHOLE && row->high > MAX_WHOLE ? MAX_WHOLE : row->high),
                        .choices = row->choices,
                        .is_wide = kind == RULE_WHOLE && row->byte_count == sizeof(uint64_t),
                        .initial = bell_option_is_number(row) ? &row->initial : row->initial_value};
}

// A large scene makes millions of these comparisons, and the first letter settles most.
static bool is_same_name(const char *a, const char *b) {
    return a[0] == b[0] && strcmp(a, b) == 0;
}

static const field_rule *find_rule(const field_rule *rules, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (is_same_name(rules[i].name, name))
            return &rules[i];
    return NULL;
}

typedef struct rule_list {
    field_rule *rules;
    uint32_t count;
    /// A bit for each first letter of the options to list. An object has few of its shape's many options, and
    /// listing the rest would take much of the time of a bank's load.
    uint32_t initials;
} rule_list;

static uint32_t initial_of(const char *name) {
    return 1U << (unsigned char)name[0] % 32;
}

static void append(rule_list *list, field_rule rule, uint32_t offset) {
    BELL_ASSERT(list->count < MAX_RULES);
    rule.offset += offset;
    list->rules[list->count++] = rule;
}

static bool takes_row(const field_rule *options, const char *name) {
    for (const char *const *listed = options->names; listed && *listed; listed++)
        if (is_same_name(*listed, name))
            return !options->omits_names;
    return !options->names || options->omits_names;
}

static void append_options(rule_list *list, const field_rule *options, uint32_t offset) {
    EACH_OPTION (row, options->table) {
        if (!row->name || !(list->initials & initial_of(row->name)) || kind_of(row) == RULE_END ||
            !takes_row(options, row->name))
            continue;
        append(list, bell_rule_of(row), offset + options->offset);
        list->rules[list->count - 1].lacks_default = options->lacks_default;
        list->rules[list->count - 1].variation = options->variation;
    }
}

static void amend(rule_list *list, const field_rule *change) {
    field_rule *rule = (field_rule *)find_rule(list->rules, list->count, change->name);
    if (!rule)
        return;
    rule->check = change->check;
    rule->is_required = change->is_required;
    rule->lacks_default |= change->lacks_default;
    rule->initial = change->initial ? change->initial : rule->initial;
}

static void append_shape(rule_list *list, const field_shape *shape, uint32_t variant, uint32_t offset) {
    const uint32_t variant_count = shape->variant ? shape->variant(variant, list->rules + list->count) : 0;
    if (!variant_count && (variant || shape->variant))
        return;
    for (uint32_t i = 0; i < variant_count; i++)
        append(list, list->rules[list->count], offset);
    for (const field_rule *rule = shape->rules; rule && rule->kind != RULE_END; rule++)
        list->initials |= rule->is_required ? initial_of(rule->name) : 0;
    for (const field_rule *rule = shape->rules; rule && rule->kind != RULE_END; rule++) {
        if (rule->kind == RULE_INCLUDE)
            append_shape(list, rule->shape, 0, offset + rule->offset);
        else if (rule->kind == RULE_OPTIONS)
            append_options(list, rule, offset);
        else if (rule->kind == RULE_AMEND)
            amend(list, rule);
        else
            append(list, *rule, offset);
    }
}

uint32_t bell_shape_list(const field_shape *shape, uint32_t variant, field_rule rules[MAX_RULES]) {
    rule_list list = {rules, 0, UINT32_MAX};
    append_shape(&list, shape, variant, 0);
    return list.count;
}

static int32_t variant_of(const field *object, const field_shape *shape) {
    return shape->choose ? shape->choose(object) : 0;
}

// Lists at least the rules of the fields that an object has, and of those that it must have.
static uint32_t rules_for(const field *object, const field_shape *shape, uint32_t variant,
                          field_rule rules[MAX_RULES]) {
    rule_list list = {rules, 0, 0};
    for (const char *name = NULL; (name = bell_value_next_name(object->value, name));)
        list.initials |= initial_of(name);
    append_shape(&list, shape, variant, 0);
    return list.count;
}

static bool expect(const field *at, bell_value_type type, const char *wanted) {
    static const char *const found[] = {[BELL_VALUE_MISSING] = "missing",    [BELL_VALUE_NULL] = "null",
                                        [BELL_VALUE_FLAG] = "true or false", [BELL_VALUE_NUMBER] = "a number",
                                        [BELL_VALUE_STRING] = "a string",    [BELL_VALUE_ARRAY] = "an array",
                                        [BELL_VALUE_OBJECT] = "an object"};
    const bell_value_type actual = bell_value_get_type(at->value);
    if (actual != type)
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "is %s, but must be %s", found[actual], wanted);
    return actual == type;
}

static bool read_number(const field *at, const field_rule *rule, double *number) {
    if (!expect(at, BELL_VALUE_NUMBER,
                rule->variation && bell_rule_can_vary(rule)
                    ? "a number, {\"random\": [low, high]} or a \"dial\" with a \"curve\""
                    : "a number"))
        return false;
    const double value = *number = bell_value_get_number(at->value);
    // A float's limits are floats: 0.001 must pass for 0.001f.
    const bool is_in_range = rule->kind == RULE_DOUBLE || rule->kind == RULE_WHOLE
                                 ? value >= rule->low && value <= rule->high
                                 : (float)value >= (float)rule->low && (float)value <= (float)rule->high;
    if (is_in_range && (rule->kind != RULE_WHOLE || value == floor(value)))
        return true;
    const int digits = rule->kind == RULE_WHOLE ? 10 : 7;
    bell_complain(at, BELL_ERROR_ARGUMENT, NULL, "is %.12g, but must be %sfrom %.*g to %.*g", value,
                  rule->kind == RULE_WHOLE ? "a whole number " : "", digits, rule->low, digits, rule->high);
    return false;
}

static bool read_floats(const field *at, const field_rule *rule, uint32_t count, const char *form,
                        float *out) {
    if (!expect(at, BELL_VALUE_ARRAY, form))
        return false;
    if (bell_value_get_count(at->value) != count) {
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "has %u items, but must be %s",
                      (unsigned)bell_value_get_count(at->value), form);
        return false;
    }
    bool is_valid = true;
    EACH_ITEM (item, at) {
        double number = 0;
        is_valid &= read_number(&item, rule, &number);
        out[item.index] = (float)number;
    }
    return is_valid;
}

static bool read_choice(const field *at, const field_rule *rule, uint32_t *index) {
    if (!expect(at, BELL_VALUE_STRING, "a string"))
        return false;
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    for (*index = 0; rule->choices[*index]; ++*index)
        if (strcmp(rule->choices[*index], search.unknown) == 0)
            return true;
    char hint[256] = "The choices are";
    for (const char *const *choice = rule->choices; *choice; choice++) {
        bell_suggest(&search, *choice);
        snprintf(hint + strlen(hint), sizeof hint - strlen(hint), " %s%c", *choice, choice[1] ? ',' : '.');
    }
    bell_complain(at, BELL_ERROR_ARGUMENT, hint, "unknown choice \"%s\"; the nearest is \"%s\"",
                  search.unknown, search.nearest);
    return false;
}

static bool check_text(const field *at, const char *text, bool is_name) {
    if (!text[0])
        bell_complain(at, BELL_ERROR_ARGUMENT, NULL, is_name ? "the name is empty" : "is empty");
    else if (is_name && strlen(text) > MAX_NAME_BYTES)
        bell_complain(at, BELL_ERROR_LIMIT, NULL, "the name has %zu bytes, but may have at most %d",
                      strlen(text), MAX_NAME_BYTES);
    else
        return true;
    return false;
}

typedef union stored_value {
    uint32_t whole;
    uint64_t wide;
    double number;
    float floats[3];
    const char *text;
} stored_value;

// Returns how many bytes of `out` hold the value, or 0 if it is wrong or is not a plain one.
static size_t read_plain(const field *at, const field_rule *rule, stored_value *out) {
    double number;
    switch (rule->kind) {
    case RULE_FLAG:
        out->whole = bell_value_get_flag(at->value);
        return expect(at, BELL_VALUE_FLAG, "true or false") ? sizeof out->whole : 0;
    case RULE_DOUBLE:
        return read_number(at, rule, &out->number) ? sizeof out->number : 0;
    case RULE_WHOLE:
        if (!read_number(at, rule, &number))
            return 0;
        if (rule->is_wide)
            out->wide = (uint64_t)number;
        else
            out->whole = (uint32_t)(int64_t)number;
        return rule->is_wide ? sizeof out->wide : sizeof out->whole;
    case RULE_FLOAT:
    case RULE_SWEEP:
        if (rule->kind == RULE_SWEEP && bell_value_get_type(at->value) != BELL_VALUE_NUMBER)
            return read_floats(at, rule, 2, "a number or [start, end]", out->floats) ? 2 * sizeof(float) : 0;
        if (!read_number(at, rule, &number))
            return 0;
        out->floats[0] = (float)number;
        return sizeof(float);
    case RULE_VECTOR:
        return read_floats(at, rule, 3, "[x, y, z]", out->floats) ? sizeof out->floats : 0;
    case RULE_CHOICE:
        return read_choice(at, rule, &out->whole) ? sizeof out->whole : 0;
    case RULE_NAME:
    case RULE_TEXT:
        out->text = bell_value_get_string(at->value);
        return expect(at, BELL_VALUE_STRING, "a string") && check_text(at, out->text, rule->kind == RULE_NAME)
                   ? sizeof out->text
                   : 0;
    default:
        return 0;
    }
}

// The tag of the first variant that has a field, or NULL.
static const char *variant_with(const field_shape *shape, const char *name) {
    field_rule rules[MAX_RULES];
    for (uint32_t variant = 0, count; (count = bell_shape_list(shape, variant, rules)); variant++)
        if (find_rule(rules, count, name))
            return rules[0].only ? rules[0].only : rules[0].name;
    return NULL;
}

// What other engines call some fields, and what they may be called here.
static const char *const synonyms[][2] = {
    {"volume", "gain"}, {"gain", "volume"}, {"pitch", "rate"}, {"speed", "rate"}};

static void complain_unknown_field(const field *object, const char *name, const field_shape *shape,
                                   uint32_t variant) {
    field_rule rules[MAX_RULES];
    const uint32_t count = bell_shape_list(shape, variant, rules);
    suggestion search = {.unknown = name};
    for (uint32_t i = 0; i < count; i++)
        bell_suggest(&search, rules[i].name);
    const char *owner = variant_with(shape, name);
    // A field that differs in over half the letters is no slip, and to name it would mislead.
    if (!owner && search.distance > 3 && search.distance > strlen(name))
        search.nearest = NULL;
    for (size_t i = 0; i < BELL_COUNT_OF(synonyms); i++)
        if (is_same_name(synonyms[i][0], name) && find_rule(rules, count, synonyms[i][1]))
            search.nearest = synonyms[i][1];
    if (owner)
        bell_complain(object, BELL_ERROR_NOT_FOUND, NULL,
                      "unknown field \"%s\", which is for \"%s\"; the nearest here is \"%s\"", name, owner,
                      search.nearest);
    else
        bell_complain_unknown(object, "field", &search);
}

// `variation` may be NULL.
static bool check_object(const field *object, const field_shape *shape, const field_shape *variation) {
    const int32_t variant = expect(object, BELL_VALUE_OBJECT, "an object") ? variant_of(object, shape) : -1;
    if (variant < 0)
        return false;
    field_rule rules[MAX_RULES];
    const uint32_t count = rules_for(object, shape, (uint32_t)variant, rules);
    // Misspellings come first, because they are often the cause of what else is wrong.
    bool is_given[MAX_RULES] = {false};
    for (const char *name = NULL; (name = bell_value_next_name(object->value, name));) {
        const field_rule *rule = find_rule(rules, count, name);
        if (rule)
            is_given[rule - rules] = true;
        else if (strcmp(name, "$comment") != 0)
            complain_unknown_field(object, name, shape, (uint32_t)variant);
    }
    for (uint32_t i = 0; i < count; i++) {
        const field member = is_given[i] ? bell_field(object, rules[i].name) : (field){0};
        if (variation && bell_rule_can_vary(&rules[i]))
            rules[i].variation = variation;
        if (member.value)
            bell_field_check(&member, &rules[i]);
        else if (rules[i].is_required)
            bell_complain(object, BELL_ERROR_FORMAT, NULL, "the field \"%s\" is missing", rules[i].name);
    }
    if (shape->check)
        shape->check(object);
    return true;
}

static bool check_list(const field *list, const field_rule *rule) {
    if (!expect(list, BELL_VALUE_ARRAY, "an array"))
        return false;
    const uint32_t count = bell_value_get_count(list->value);
    const bool is_short = count<rule->low, is_long = rule->high> 0 && count > rule->high;
    if (is_short || is_long)
        bell_complain(list, BELL_ERROR_LIMIT, NULL, "has %u items, but must have at %s %.0f", (unsigned)count,
                      is_short ? "least" : "most", is_short ? rule->low : rule->high);
    EACH_ITEM (item, list)
        bell_field_check(&item, rule->item);
    return !is_short && !is_long;
}

static bool check_map(const field *map, const field_rule *rule) {
    if (!expect(map, BELL_VALUE_OBJECT, "an object"))
        return false;
    EACH_FIELD (member, map) {
        check_text(&member, member.name, true);
        if (!rule->is_checked_ahead || !map->file->has_passed || !map->file->has_passed(&member))
            bell_field_check(&member, rule->item);
    }
    return true;
}

void bell_field_check(const field *at, const field_rule *rule) {
    stored_value unused;
    at->file->checked_count++;
    const uint32_t problem_count = at->file->problem_count;
    const bell_value_type type = bell_value_get_type(at->value);
    const bool is_varied = rule->variation && bell_rule_can_vary(rule) && type == BELL_VALUE_OBJECT;
    const bool has_form = rule->kind == RULE_OBJECT ? check_object(at, rule->shape, rule->variation)
                          : is_varied               ? check_object(at, rule->variation, NULL)
                          : rule->may_be_name && type == BELL_VALUE_STRING
                              ? check_text(at, bell_value_get_string(at->value), true)
                          : rule->kind == RULE_LIST ? check_list(at, rule)
                          : rule->kind == RULE_MAP  ? check_map(at, rule)
                                                    : read_plain(at, rule, &unused) > 0;
    if (has_form && rule->check)
        rule->check(at);
    if (rule->check_if_clean && at->file->problem_count == problem_count)
        rule->check_if_clean(at);
}

void bell_shape_read(const bell_value *object, const field_shape *shape, void *out) {
    reading unheard = {.path = ""};
    const field root = {.value = object, .file = &unheard};
    field_rule rules[MAX_RULES];
    const int32_t variant = variant_of(&root, shape);
    const uint32_t count = variant < 0 ? 0 : rules_for(&root, shape, (uint32_t)variant, rules);
    for (const char *name = NULL; (name = bell_value_next_name(object, name));) {
        const field_rule *rule = find_rule(rules, count, name);
        if (!rule || !rule->is_stored)
            continue;
        const field member = bell_field(&root, name);
        if (rule->kind == RULE_OBJECT) {
            bell_shape_read(member.value, rule->shape, (char *)out + rule->offset);
            continue;
        }
        stored_value value;
        const size_t byte_count = read_plain(&member, rule, &value);
        memcpy((char *)out + rule->offset, &value, byte_count);
    }
}
