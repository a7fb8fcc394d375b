// Recipes as the game gives them: their defaults and their checks.
#include "asset/synth/recipe.h"

#include "base/error.h"
#include "options/tables.h"

#include <stdio.h>
#include <string.h>

#define USUAL_HZ 440.0f

void bell_layer_init(bell_layer *layer, size_t size) {
    bell_options_fill(&bell_layer_table, layer, size);
}

void bell_recipe_init(bell_recipe *recipe, size_t size) {
    bell_options_fill(&bell_recipe_table, recipe, size);
}

// A start of 0 turns the filter or the pitch off, and then there is nothing to sweep.
static bell_result read_sweep(bell_error *error, const char *start_field, float start_hz,
                              const char *end_field, float *end_hz, double lowest_end_hz) {
    if (*end_hz == BELL_STEADY)
        *end_hz = start_hz;
    if (start_hz == 0 && *end_hz == 0)
        return BELL_OK;
    BELL_TRY(bell_check_range(error, start_field, start_hz, 1, MAX_FILTER_HZ));
    return bell_check_range(error, end_field, *end_hz, lowest_end_hz, MAX_FILTER_HZ);
}

#define READ_SWEEP(start, end, lowest)                                                                       \
    BELL_TRY(read_sweep(error, #start, layer->start, #end, &layer->end, lowest))

static bell_result read_layer(bell_layer *layer, const void *given, bell_error *error) {
    BELL_TRY(bell_options_read(&bell_layer_table, layer, given, error));
    BELL_TRY(bell_check_range(error, "delay_seconds", layer->delay_seconds, 0,
                              BELL_MAX_RECIPE_SECONDS - layer->seconds));
    if (layer->start_hz == 0 && layer->wave != BELL_WAVE_NOISE)
        layer->start_hz = USUAL_HZ;
    READ_SWEEP(start_hz, end_hz, layer->sweep == BELL_SWEEP_LINEAR ? 0 : 1);
    READ_SWEEP(lowpass_start_hz, lowpass_end_hz, 1);
    READ_SWEEP(highpass_start_hz, highpass_end_hz, 1);
    return BELL_OK;
}

bell_result bell_recipe_read(recipe_room *room, const bell_recipe *given, uint32_t usual_rate,
                             bell_error *error) {
    bell_recipe recipe;
    BELL_TRY(bell_check_given(error, "recipe", given));
    BELL_TRY(bell_options_read(&bell_recipe_table, &recipe, given, error));
    BELL_TRY(bell_check_range(error, "layer_count", recipe.layer_count, 1, BELL_MAX_LAYERS));
    BELL_TRY(bell_check_given(error, "layers", recipe.layers));
    recipe_plan *plan = &room->plan;
    plan->rate = recipe.sample_rate ? recipe.sample_rate : usual_rate;
    plan->seed = recipe.seed;
    plan->layer_count = recipe.layer_count;
    for (uint32_t i = 0; i < recipe.layer_count; i++) {
        // The game's layers have the size that its headers gave them.
        const char *layer = (const char *)recipe.layers + (size_t)i * recipe.layers->size;
        if (read_layer(&plan->layers[i], layer, error) != BELL_OK) {
            char subject[32];
            snprintf(subject, sizeof subject, "layers[%u]", i);
            if (recipe.layer_count > 1)
                bell_error_add_subject(error, subject);
            return BELL_ERROR_ARGUMENT;
        }
    }
    return BELL_OK;
}

static bell_result measure(recipe_room *room, const bell_recipe *recipe, bell_recipe_form form,
                           uint32_t *frame_count, bell_error *error) {
    BELL_TRY(bell_check_range(error, "form", form, 0, BELL_RECIPE_DRONE));
    BELL_TRY(bell_recipe_read(room, recipe, DEFAULT_SAMPLE_RATE, error));
    if (frame_count)
        *frame_count = bell_recipe_frames(&room->plan, form);
    return BELL_OK;
}

bell_result bell_recipe_measure(const bell_recipe *recipe, bell_recipe_form form, uint32_t *frame_count,
                                bell_error *error) {
    recipe_room room;
    return measure(&room, recipe, form, frame_count, error);
}

bell_result bell_recipe_render(const bell_recipe *recipe, bell_recipe_form form, float *samples,
                               uint32_t capacity, bell_error *error) {
    recipe_room room;
    uint32_t frame_count;
    BELL_TRY(measure(&room, recipe, form, &frame_count, error));
    BELL_TRY(bell_check_given(error, "samples", samples));
    if (capacity < frame_count)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Ask bell_recipe_measure how much room it needs.",
                         "capacity is %u, but the recipe has %u frames", capacity, frame_count);
    bell_recipe_synthesize(&room.plan, form, samples, frame_count);
    memset(samples + frame_count, 0, (capacity - frame_count) * sizeof *samples);
    return BELL_OK;
}
