// Recipes as the game gives them: their defaults and their checks.
#include "asset/synth/recipe.h"

#include "base/error.h"
#include "base/sized.h"

#include <stdio.h>
#include <string.h>

#define USUAL_HZ 440.0f
#define MAX_HZ 96000

enum {
    USUAL_RATE = 48000
};

static const bell_layer default_layer = {
    .size = sizeof default_layer,
    .end_hz = BELL_STEADY,
    .seconds = 0.1f,
    .attack_seconds = 0.004f,
    .gain = 0.2f,
    .decay_power = 2,
    .duty = 0.5f,
    .lowpass_end_hz = BELL_STEADY,
    .highpass_end_hz = BELL_STEADY,
};

static const bell_recipe default_recipe = {.size = sizeof default_recipe};

void bell_layer_init(bell_layer *layer, size_t size) {
    bell_sized_init(layer, size, &default_layer);
}

void bell_recipe_init(bell_recipe *recipe, size_t size) {
    bell_sized_init(recipe, size, &default_recipe);
}

// A start of 0 turns the thing off, and then it has nothing to sweep.
static bell_result read_sweep(bell_error *error, const char *start_field, float start_hz,
                              const char *end_field, float *end_hz, double lowest_end_hz) {
    if (*end_hz == BELL_STEADY)
        *end_hz = start_hz;
    if (start_hz == 0 && *end_hz == 0)
        return BELL_OK;
    BELL_TRY(bell_check_range(error, start_field, start_hz, 1, MAX_HZ));
    return bell_check_range(error, end_field, *end_hz, lowest_end_hz, MAX_HZ);
}

#define CHECK(field, low, high) BELL_TRY(bell_check_range(error, #field, layer->field, low, high))
#define READ_SWEEP(start, end, lowest)                                                                       \
    BELL_TRY(read_sweep(error, #start, layer->start, #end, &layer->end, lowest))

static bell_result read_layer(bell_layer *layer, const void *given, bell_error *error) {
    *layer = default_layer;
    BELL_TRY(bell_sized_read(layer, given, "bell_layer", error));
    CHECK(wave, 0, BELL_WAVE_NOISE);
    CHECK(sweep, 0, BELL_SWEEP_LINEAR);
    CHECK(seconds, 0.0001f, BELL_MAX_RECIPE_SECONDS);
    CHECK(delay_seconds, 0, BELL_MAX_RECIPE_SECONDS - layer->seconds);
    CHECK(attack_seconds, 0, BELL_MAX_RECIPE_SECONDS);
    CHECK(gain, 0, 1000);
    CHECK(decay, 0, BELL_DECAY_NONE);
    CHECK(decay_power, 0, 100);
    CHECK(duty, 0.01f, 0.99f);
    if (layer->start_hz == 0 && layer->wave != BELL_WAVE_NOISE)
        layer->start_hz = USUAL_HZ;
    READ_SWEEP(start_hz, end_hz, layer->sweep == BELL_SWEEP_LINEAR ? 0 : 1);
    READ_SWEEP(lowpass_start_hz, lowpass_end_hz, 1);
    READ_SWEEP(highpass_start_hz, highpass_end_hz, 1);
    return BELL_OK;
}

bell_result bell_recipe_read(recipe_room *room, const bell_recipe *given, uint32_t usual_rate,
                             bell_error *error) {
    bell_recipe recipe = default_recipe;
    BELL_TRY(bell_check_given(error, "recipe", given));
    BELL_TRY(bell_sized_read(&recipe, given, "bell_recipe", error));
    BELL_TRY(bell_check_range(error, "layer_count", recipe.layer_count, 1, BELL_MAX_LAYERS));
    BELL_TRY(bell_check_given(error, "layers", recipe.layers));
    recipe_plan *plan = &room->plan;
    plan->rate = recipe.sample_rate ? recipe.sample_rate : usual_rate;
    plan->seed = recipe.seed;
    plan->layer_count = recipe.layer_count;
    BELL_TRY(bell_check_range(error, "the recipe's sample rate", plan->rate, 8000, 192000));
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
    BELL_TRY(bell_recipe_read(room, recipe, USUAL_RATE, error));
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
