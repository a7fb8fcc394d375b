// Clips that are rendered from recipes.
#include "control/clips/load.h"

#include "control/engine.h"

/// A recipe_plan follows it. The two together, from `mark` on, are its identity.
typedef struct recipe_origin {
    clip_origin origin;
    const bell_allocator *allocator;
    _Alignas(uint64_t) char mark[4];
    bell_recipe_form form;
} recipe_origin;

_Static_assert(sizeof(recipe_origin) == offsetof(recipe_origin, form) + sizeof(bell_recipe_form),
               "the identity is unbroken");

static bell_result render(clip_origin *origin, load_job *job) {
    const recipe_origin *self = (const recipe_origin *)origin;
    const recipe_plan *plan = (const recipe_plan *)(self + 1);
    const uint32_t frame_count = bell_recipe_frames(plan, self->form);
    const size_t byte_count = frame_count * sizeof(float);
    BELL_TRY(bell_budget_take(job->engine, byte_count, "the samples", &job->error));
    float *samples = bell_allocate(self->allocator, byte_count);
    if (!samples) {
        bell_budget_return(job->engine, byte_count);
        return BELL_FAIL_MEMORY(&job->error, "a recipe");
    }
    bell_recipe_synthesize(plan, self->form, samples, frame_count);
    job->data = (clip_data){.format = "pcm",
                            .rate = plan->rate,
                            .channel_count = 1,
                            .frame_count = frame_count,
                            .depth = DEPTH_DEEPER,
                            .samples = samples};
    return BELL_OK;
}

static void close_origin(clip_origin *origin) {
    bell_free(((recipe_origin *)origin)->allocator, origin);
}

bell_result bell_clip_load_plan(bell_engine *engine, const recipe_plan *plan, bell_recipe_form form,
                                const bell_clip_options *options, bell_clip *clip) {
    const size_t byte_count = sizeof(recipe_origin) + bell_recipe_plan_bytes(plan);
    recipe_origin *self = bell_allocate_record(&engine->allocator, byte_count);
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "a recipe");
    *self =
        (recipe_origin){.origin = {.make = render,
                                   .close = close_origin,
                                   .identity = self->mark,
                                   .identity_bytes = (uint32_t)(byte_count - offsetof(recipe_origin, mark))},
                        .allocator = &engine->allocator,
                        .mark = {0, 'r'},
                        .form = form};
    memcpy(self + 1, plan, bell_recipe_plan_bytes(plan));
    return bell_clip_load_origin(engine, &self->origin, options, clip);
}

bell_result bell_kit_load_recipe(bell_engine *engine, const bell_recipe *recipe, bell_recipe_form form,
                                 const bell_clip_options *given, bell_clip *clip) {
    bell_clip_options options;
    recipe_room room;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    BELL_TRY(bell_check_range(&engine->error, "form", form, 0, BELL_RECIPE_DRONE));
    BELL_TRY(bell_recipe_read(&room, recipe, engine->config.rate, &engine->error));
    if (options.stream)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "a recipe cannot be streamed");
    return bell_clip_load_plan(engine, &room.plan, form, &options, clip);
}
