// Writes docs/bank.schema.json to standard output, from the tables that the loader reads by.
#include "documents/scene/state.h"
#include "json_numbers.h"
#include "os/os.h"

static json_t *schema_of_rule(const field_rule *rule, json_t *definitions);

static json_t *limit(const field_rule *rule, double value) {
    return written_number(value, rule->kind == RULE_WHOLE);
}

static json_t *number(const field_rule *rule) {
    return json_pack("{ss so so}", "type", rule->kind == RULE_WHOLE ? "integer" : "number", "minimum",
                     limit(rule, rule->low), "maximum", limit(rule, rule->high));
}

static json_t *array(json_t *items, double least, double most) {
    return json_pack("{ss so so* so*}", "type", "array", "items", items, "minItems",
                     least > 0 ? written_number(least, true) : NULL, "maxItems",
                     most > 0 ? written_number(most, true) : NULL);
}

// NULL if it has none, or one out of its range, which stands for leaving the field out.
static json_t *default_of(const field_rule *rule) {
    if (!rule->initial || rule->lacks_default || rule->is_required)
        return NULL;
    if (rule->kind == RULE_VECTOR) {
        const bell_vec3 *vector = rule->initial;
        return json_pack("[ooo]", limit(rule, vector->x), limit(rule, vector->y), limit(rule, vector->z));
    }
    const double value = *(const double *)rule->initial;
    if (rule->kind == RULE_FLAG)
        return json_boolean(value != 0);
    if (rule->kind == RULE_CHOICE)
        return json_string(rule->choices[(size_t)value]);
    return (float)value >= (float)rule->low && (float)value <= (float)rule->high ? limit(rule, value) : NULL;
}

static json_t *property(const field_rule *rule, json_t *definitions) {
    json_t *schema = schema_of_rule(rule, definitions), *initial = default_of(rule);
    if (initial)
        json_object_set_new(schema, "default", initial);
    return schema;
}

static json_t *object(const field_rule *rules, uint32_t count, json_t *definitions) {
    json_t *properties = json_pack("{s{}}", "$comment"), *required = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_object_set_new(properties, rules[i].name, property(&rules[i], definitions));
        if (rules[i].is_required)
            json_array_append_new(required, json_string(rules[i].name));
    }
    return json_pack("{ss so sb so}", "type", "object", "required", required, "additionalProperties", false,
                     "properties", properties);
}

// A shape whose numbers may be a `variation` has a definition of its own.
static json_t *reference(const field_shape *shape, const field_shape *variation, json_t *definitions) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", variation ? "varied_" : "", shape->name);
    if (!json_object_get(definitions, name)) {
        json_t *variants = json_array();
        field_rule rules[MAX_RULES];
        json_object_set_new(definitions, name, json_null()); // A shape may hold itself.
        for (uint32_t variant = 0, count; (count = bell_shape_list(shape, variant, rules)); variant++) {
            for (uint32_t i = 0; variation && i < count; i++)
                rules[i].variation = bell_rule_can_vary(&rules[i]) ? variation : NULL;
            json_array_append_new(variants, object(rules, count, definitions));
        }
        json_object_del(definitions, name);
        json_object_set_new(definitions, name,
                            json_array_size(variants) > 1 ? json_pack("{sO}", "oneOf", variants)
                                                          : json_incref(json_array_get(variants, 0)));
        json_decref(variants);
    }
    return json_pack("{ss+}", "$ref", "#/$defs/", name);
}

static json_t *choices(const field_rule *rule) {
    json_t *list = json_array();
    for (const char *const *choice = rule->choices; *choice; choice++)
        json_array_append_new(list, json_string(*choice));
    return json_pack("{so}", "enum", list);
}

static json_t *schema_of_rule(const field_rule *rule, json_t *definitions) {
    switch (rule->kind) {
    case RULE_FLAG:
        return json_pack("{ss}", "type", "boolean");
    case RULE_SWEEP:
        return json_pack("{s[oo]}", "anyOf", number(rule), array(number(rule), 2, 2));
    case RULE_VECTOR:
        return array(number(rule), 3, 3);
    case RULE_CHOICE:
        return choices(rule);
    case RULE_NAME:
    case RULE_TEXT:
        return rule->only ? json_pack("{ss}", "const", rule->only)
                          : json_pack("{ss si}", "type", "string", "minLength", 1);
    case RULE_OBJECT:
        return reference(rule->shape, rule->variation, definitions);
    case RULE_LIST:
        return array(schema_of_rule(rule->item, definitions), rule->low, rule->high);
    case RULE_MAP:
        return json_pack("{ss so}", "type", "object", "additionalProperties",
                         schema_of_rule(rule->item, definitions));
    default:
        if (rule->variation && bell_rule_can_vary(rule))
            return json_pack("{s[oo]}", "anyOf", number(rule), reference(rule->variation, NULL, definitions));
        return rule->may_be_name ? json_pack("{s[o{ss}]}", "anyOf", number(rule), "type", "string")
                                 : number(rule);
    }
}

// A line for each field is short enough to read, and keeps the differences between versions small.
static void print(json_t *value, int depth, bool is_field, bool holds_fields) {
    const bool is_object = json_is_object(value);
    if (is_field || (!json_object_size(value) && !json_is_object(json_array_get(value, 0)))) {
        json_dumpf(value, stdout, JSON_ENCODE_ANY | NUMBER_PRECISION);
        return;
    }
    putchar(is_object ? '{' : '[');
    void *member = json_object_iter(value);
    for (size_t i = 0; i < json_object_size(value) + json_array_size(value); i++) {
        printf("%s\n%*s", i ? "," : "", 2 * depth + 2, "");
        const char *name = is_object ? json_object_iter_key(member) : "";
        if (is_object)
            printf("\"%s\": ", name);
        print(is_object ? json_object_iter_value(member) : json_array_get(value, i), depth + 1, holds_fields,
              strcmp(name, "properties") == 0);
        member = json_object_iter_next(value, member);
    }
    printf("\n%*s%c", 2 * depth, "", is_object ? '}' : ']');
}

int main(int argument_count, char **arguments) {
    os_start(&argument_count, &arguments);
    json_t *definitions = json_object();
    json_t *bank = reference(&bell_bank_shape, NULL, definitions),
           *scene = reference(&bell_scene_shape, NULL, definitions);
    json_t *schema =
        json_pack("{ss ss s[oo] so}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
                  "A Bellcote bank or scene", "anyOf", bank, scene, "$defs", definitions);
    print(schema, 0, false, false);
    putchar('\n');
    json_decref(schema);
    return fflush(stdout) != 0;
}
