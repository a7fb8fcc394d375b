// Recipes in a bank.
#include "documents/bank/revision.h"

#define AT(member) STORED_IN(bell_layer, member)
#define HERTZ FROM(0, 96000)

static const field_shape layer_shape = {
    "layer",
    RULES({"wave", RULE_CHOICE, AT(wave), AMONG("sine", "square", "triangle", "saw", "noise")},
          {"freq", RULE_SWEEP, AT(start_hz), HERTZ},
          {"sweep", RULE_CHOICE, AT(sweep), AMONG("exponential", "linear")},
          {"seconds", RULE_FLOAT, AT(seconds), FROM(0.0001, BELL_MAX_RECIPE_SECONDS)},
          {"delay", RULE_FLOAT, AT(delay_seconds), FROM(0, BELL_MAX_RECIPE_SECONDS)},
          {"attack", RULE_FLOAT, AT(attack_seconds), FROM(0, BELL_MAX_RECIPE_SECONDS)},
          {"gain", RULE_FLOAT, AT(gain), FROM(0, BELL_MAX_GAIN)},
          {"decay", RULE_CHOICE, AT(decay), AMONG("power", "exponential", "linear", "none")},
          {"decay_power", RULE_FLOAT, AT(decay_power), FROM(0, 100)},
          {"duty", RULE_FLOAT, AT(duty), FROM(0.01, 0.99)},
          {"lowpass", RULE_SWEEP, AT(lowpass_start_hz), HERTZ},
          {"highpass", RULE_SWEEP, AT(highpass_start_hz), HERTZ}, ),
};

static bell_layer layer_from(const bell_value *object) {
    bell_layer layer = bell_layer_defaults();
    bell_shape_read(object, &layer_shape, &layer);
    return layer;
}

static void check_layer(const field *at) {
    const bell_layer layer = layer_from(at->value);
    const bell_recipe alone = bell_recipe_of(&layer, 1);
    bell_error error;
    if (bell_recipe_measure(&alone, BELL_RECIPE_ONE_SHOT, NULL, &error) != BELL_OK)
        bell_complain_of(at, &error);
}

const field_shape bell_recipe_shape = {
    "recipe",
    RULES({"layers", RULE_LIST, .is_required = true, FROM(1, BELL_MAX_LAYERS),
           OF(.kind = RULE_OBJECT, .shape = &layer_shape, .check = check_layer)},
          {"rate", RULE_WHOLE, STORED_IN(bell_recipe, sample_rate), FROM(8000, 192000)},
          {"seed", RULE_WHOLE, STORED_IN(bell_recipe, seed), FROM(0, UINT32_MAX)}, ),
};

const bell_recipe *bell_read_recipe(const field *at, bell_recipe *recipe) {
    const field list = bell_field(at, "layers");
    bell_layer *layers =
        at->value ? bell_field_allocate(at, bell_value_get_count(list.value), sizeof *layers) : NULL;
    if (!layers)
        return NULL;
    EACH_ITEM (layer, &list)
        layers[layer.index] = layer_from(layer.value);
    *recipe = bell_recipe_of(layers, bell_value_get_count(list.value));
    bell_shape_read(at->value, &bell_recipe_shape, recipe);
    return recipe;
}
