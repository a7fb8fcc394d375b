// Recipes: sounds that are synthesized from a few layers of oscillators and noise. A plan is a recipe that
// has been checked and copied. It is rendered in one of two forms, a one-shot or a seamless loop (a drone).
#ifndef BELL_ASSET_SYNTH_RECIPE_H
#define BELL_ASSET_SYNTH_RECIPE_H

#include <bellcote/recipe.h>

/// Defaults and BELL_STEADY are replaced by real values, so plans with equal bytes give equal sounds.
typedef struct recipe_plan {
    uint32_t rate, seed, layer_count;
    bell_layer layers[];
} recipe_plan;

/// Room for any plan.
typedef union recipe_room {
    recipe_plan plan;
    char bytes[sizeof(recipe_plan) + BELL_MAX_LAYERS * sizeof(bell_layer)];
} recipe_room;

static inline size_t bell_recipe_plan_bytes(const recipe_plan *plan) {
    return sizeof *plan + plan->layer_count * sizeof *plan->layers;
}

/// Checks the game's recipe. `default_rate` is for one that names no rate.
bell_result bell_recipe_read(recipe_room *room, const bell_recipe *given, uint32_t usual_rate,
                             bell_error *error);

/// The length of a form, which is never 0.
uint32_t bell_recipe_frames(const recipe_plan *plan, bell_recipe_form form);

/// Writes as many samples as bell_recipe_frames gave.
void bell_recipe_synthesize(const recipe_plan *plan, bell_recipe_form form, float *samples,
                            uint32_t frame_count);

#endif
