// Checks an effect's settings, and builds off the audio thread all that they need.
#include "control/effects/build.h"
#include "control/effects/effect.h"
#include "control/engine.h"
#include "effects/descriptor.h"

static bell_result copy_options(bell_engine *engine, const bell_effect_options *options,
                                bell_effect_options **out) {
    void *memory = bell_allocate(&engine->allocator, bell_effect_options_bytes(options));
    if (!memory)
        return BELL_FAIL_MEMORY(&engine->error, "an effect");
    *out = bell_effect_options_copy(memory, options);
    return BELL_OK;
}

bell_result bell_effect_prepare_side_chain(bell_engine *engine, const bus_finder *finder, const char *bus,
                                           effect_edit *edit) {
    BELL_TRY(finder->find(engine, finder->user, bus, &edit->side_chain));
    if (edit->side_chain->output_resource)
        return BELL_OK;
    BELL_TRY(bell_resource_add_zeroed(engine, RESOURCE_BUS_OUTPUT, sizeof(wire_bus_output), "a side chain",
                                      &edit->side_chain->output_resource));
    edit->is_first_listener = true;
    return BELL_OK;
}

static bool has_response(const bell_effect_options *options) {
    return bell_effect_parameter(options->type, BELL_PARAMETER_RESPONSE);
}

static bell_result find_response(bell_engine *engine, bell_clip handle, effect_design *design,
                                 sample_view *samples) {
    clip_record *clip;
    BELL_TRY(bell_clip_resolve(engine, handle, &clip));
    if (clip->state != CLIP_READY || clip->source_kind != WIRE_SOURCE_SAMPLES)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE,
                         "Load the response whole and decoded, and wait until it is ready.",
                         "the response is a stream or is encoded, or has not loaded");
    bell_effect_describe_response(design, &clip->content->data);
    *samples = bell_clip_data_view(&clip->content->data);
    return BELL_OK;
}

bell_result bell_effects_check_budget(bell_engine *engine, const char *what, uint64_t byte_count) {
    const uint64_t limit = engine->options.max_effect_bytes, left = limit - engine->effects.byte_count;
    if (byte_count <= left)
        return BELL_OK;
    return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT,
                     "Shorten it, share one on a bus, let removed ones ring out, or raise max_effect_bytes.",
                     "%s: it would take %llu bytes, but max_effect_bytes is %llu and has %llu left", what,
                     (unsigned long long)byte_count, (unsigned long long)limit, (unsigned long long)left);
}

// The copy of the design is charged for even where none is kept, so that a budget means the same everywhere.
static bell_result build_state(bell_engine *engine, const chain_record *chain, effect_edit *edit) {
    effect_design design = {.options = edit->options,
                            .kernels = &engine->kernels,
                            .allocator = &engine->allocator,
                            .rate = engine->config.rate,
                            .channel_count = chain->channel_count,
                            .is_spread_mono = chain->spreads_mono};
    sample_view response = {0};
    if (has_response(edit->options))
        BELL_TRY(find_response(engine, edit->options->response, &design, &response));
    size_t byte_count;
    BELL_TRY(bell_effect_measure(&design, &byte_count, &engine->error));
    const size_t charged_bytes = byte_count + bell_effect_design_bytes(&design);
    const char *name = edit->options->name ? edit->options->name : bell_effect_type_name(edit->options->type);
    BELL_TRY(bell_effects_check_budget(engine, name, charged_bytes));
    BELL_TRY(bell_resources_reserve(engine, 1));
    effect_state *state;
    BELL_TRY(bell_effect_make_state(engine, &design, response, byte_count, &state));
    edit->resource = bell_resource_add(engine, RESOURCE_EFFECT, state, byte_count, NULL);
    edit->byte_count = charged_bytes;
    engine->effects.byte_count += charged_bytes;
    edit->response = design.response;
    const effect_descriptor *type = bell_effect_descriptor(edit->options->type);
    edit->widens = type->widens && type->widens(&design);
    return BELL_OK;
}

void bell_effect_free_state(bell_engine *engine, uint32_t resource, size_t byte_count) {
    bell_resource_discard(engine, resource);
    engine->effects.byte_count -= byte_count;
}

bell_result bell_effect_rebuild(bell_engine *engine, chain_member *member) {
    effect_edit edit = {.options = member->effect->options};
    BELL_TRY(build_state(engine, member->effect->chain, &edit));
    bell_effect_free_state(engine, member->wire.resource, member->byte_count);
    member->wire.resource = edit.resource;
    member->byte_count = edit.byte_count;
    member->effect->response = edit.response;
    member->is_sent = false;
    return BELL_OK;
}

static bell_result create(bell_engine *engine, chain_record *chain, effect_edit *edit) {
    effect_record *effect = bell_allocate_zeroed(&engine->allocator, 1, sizeof *effect);
    if (!effect || !bell_pool_reserve(&engine->effects.pool, &engine->allocator, 1)) {
        bell_free(&engine->allocator, effect);
        return BELL_FAIL_MEMORY(&engine->error, "an effect");
    }
    effect->handle.id = bell_pool_add(&engine->effects.pool, effect);
    effect->chain = chain;
    effect->group = ++engine->effects.last_group;
    edit->effect = effect;
    return BELL_OK;
}

static bell_result need_lease(bell_engine *engine, effect_edit *edit) {
    edit->lease = edit->effect ? bell_effect_current(edit->effect)->lease : NULL;
    if (edit->lease && edit->lease->user == edit->options->user)
        return BELL_OK;
    if (!(edit->lease = bell_allocate_record(&engine->allocator, sizeof *edit->lease)))
        return BELL_FAIL_MEMORY(&engine->error, "an effect");
    edit->lease->user = edit->options->user;
    return BELL_OK;
}

static bell_result gather(bell_engine *engine, chain_record *chain, const bell_effect_options *given,
                          const bus_finder *finder, effect_edit *edit) {
    bell_effect_options options;
    BELL_TRY(bell_effect_options_read(&options, given, &engine->error));
    if (BELL_ON_EMSCRIPTEN && engine->options.output == BELL_OUTPUT_DEVICE &&
        bell_effect_descriptor(options.type)->runs_game_code)
        return BELL_FAIL(
            &engine->error, BELL_ERROR_UNSUPPORTED, "Mix with BELL_OUTPUT_CALLBACK.",
            "a custom effect cannot run in a browser's AudioWorklet, which lacks the game's code");
    if (options.name)
        BELL_TRY(bell_check_name(&engine->error, "the effect's name", options.name));
    BELL_TRY(copy_options(engine, &options, &edit->options));
    if (options.side_chain)
        BELL_TRY(bell_effect_prepare_side_chain(engine, finder, options.side_chain, edit));
    // A clip keeps its handle when its samples are replaced.
    clip_record *response = NULL;
    if (has_response(&options) && bell_clip_resolve(engine, options.response, &response) == BELL_OK)
        edit->response_resource = response->resource;
    if (!edit->effect || !bell_effect_can_ramp(edit->effect->options, &options) ||
        (response && response->resource != edit->effect->response_resource))
        BELL_TRY(build_state(engine, chain, edit));
    if (edit->resource && bell_effect_descriptor(options.type)->runs_game_code)
        BELL_TRY(need_lease(engine, edit));
    return edit->effect ? BELL_OK : create(engine, chain, edit);
}

bell_result bell_effect_prepare(bell_engine *engine, chain_record *chain, effect_record *effect,
                                const bell_effect_options *given, const bus_finder *finder,
                                effect_edit *edit) {
    *edit = (effect_edit){.effect = effect};
    const bell_result result = gather(engine, chain, given, finder, edit);
    if (result != BELL_OK)
        bell_effect_abandon(engine, edit);
    return result;
}

void bell_effect_abandon(bell_engine *engine, const effect_edit *edit) {
    if (edit->is_first_listener) {
        bell_resource_retire(engine, edit->side_chain->output_resource);
        edit->side_chain->output_resource = 0;
    }
    bell_effect_free_state(engine, edit->resource, edit->byte_count);
    if (edit->lease && !edit->lease->member_count)
        bell_free(&engine->allocator, edit->lease);
    bell_free(&engine->allocator, edit->options);
    if (edit->effect && !edit->effect->member_count)
        bell_effect_free(engine, edit->effect);
}
