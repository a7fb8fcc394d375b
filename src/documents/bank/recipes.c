// Recipes in a bank.
#include "documents/bank/revision.h"

static const field_shape layer_shape = {
    "layer",
    RULES({OPTIONS(bell_layer_table)}, ),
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
    bell_warn_of_idle_layer(at, &layer);
}

const field_shape bell_recipe_shape = {
    "recipe",
    RULES({"layers", RULE_LIST, .is_required = true, FROM(1, BELL_MAX_LAYERS),
           OF(.kind = RULE_OBJECT, .shape = &layer_shape, .check = check_layer)},
          {OPTIONS(bell_recipe_table)}, ),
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
