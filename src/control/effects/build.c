// Builds effects' states: at once, or ahead on a loading thread for a preload.
#include "control/effects/build.h"

#include "control/clips/preload.h"
#include "control/engine.h"
#include "effects/descriptor.h"

// A smaller state is built as quickly as it could be looked up.
enum {
    SLOW_STATE_BYTES = 32 * 1024
};

/// All that a state's bytes depend on. It is compared as bytes, so it starts as zeros.
typedef struct state_key {
    load_mode mode; ///< Zero. A content's key starts with one.
    char mark[4];
    uint32_t twin_count; ///< How many of the same design were asked for earlier in the pass.
    uint32_t channel_count;
    bool is_spread_mono;
    size_t byte_count, total_bytes;
    const void *response;
    bell_effect_options options; ///< Without its strings and its handle.
} state_key;

typedef struct state_origin {
    clip_origin origin;
    bell_engine *engine;
    state_key key;
    effect_design design;
    sample_view response;
    effect_state *state; ///< Once it is built, and until it is taken.
} state_origin;

static size_t response_bytes(const effect_design *design) {
    return sizeof(float) * design->response.channel_count * design->response.frame_count;
}

size_t bell_effect_design_bytes(const effect_design *design) {
    return bell_align(sizeof *design + response_bytes(design)) + bell_effect_options_bytes(design->options);
}

static size_t total_bytes(const effect_design *design, size_t byte_count) {
    return byte_count + (BELL_CAN_CAPTURE ? bell_effect_design_bytes(design) : 0);
}

void bell_effect_describe_response(effect_design *design, const clip_data *data) {
    design->response =
        (effect_response){NULL, data->channel_count, data->frame_count, data->rate, data->speaker_mask};
}

// The slow part, for any thread. A response is read as floats, into the copy that a capture needs if there is
// one.
static bell_result build(effect_design design, sample_view response, size_t byte_count, size_t total,
                         effect_state **built, bell_error *error) {
    effect_state *state = bell_allocate_zeroed(design.allocator, 1, total);
    float *samples = NULL;
    if (state && response.memory)
        samples = BELL_CAN_CAPTURE ? (float *)(bell_effect_design_of(state, byte_count) + 1)
                                   : bell_allocate(design.allocator, response_bytes(&design));
    for (uint32_t channel = 0; samples && channel < response.channel_count; channel++)
        bell_samples_read(response, channel, 0, response.frame_count,
                          samples + (size_t)channel * response.frame_count, 1);
    design.response.samples = samples;
    const bell_result result = state && (samples || !response.memory)
                                   ? bell_effect_build(state, &design, error)
                                   : BELL_FAIL_MEMORY(error, "an effect");
    if (!BELL_CAN_CAPTURE)
        bell_free(design.allocator, samples);
    if (result == BELL_OK)
        *built = state;
    else
        bell_free(design.allocator, state);
    return result;
}

// Keeps a copy of the design for a capture, round the response that `build` copied. By the time that one
// starts, the settings may have changed and the response may have been released.
static void keep_design(effect_design *copy, const effect_design *design) {
    *copy = *design;
    if (design->response.frame_count)
        copy->response.samples = (const float *)(copy + 1);
    copy->options = bell_effect_options_copy((char *)copy + bell_align(sizeof *copy + response_bytes(design)),
                                             design->options);
}

// Writes the key of the first such state that no call of this pass has had. Returns its item, if it was
// noted.
static preload_item *claim(bell_engine *engine, const effect_design *design, sample_view response,
                           size_t byte_count, state_key *key) {
    memset(key, 0, sizeof *key);
    key->mark[1] = 'e';
    key->channel_count = design->channel_count;
    key->is_spread_mono = design->is_spread_mono;
    key->byte_count = byte_count;
    key->total_bytes = total_bytes(design, byte_count);
    key->response = response.memory;
    key->options = *design->options;
    key->options.name = key->options.side_chain = NULL;
    key->options.response.id = 0;
    const uint32_t pass = engine->clips.preload->pass;
    preload_item *item;
    while ((item = bell_preload_item(engine, key, sizeof *key)) && item->claimed_pass == pass)
        key->twin_count++;
    if (item)
        item->claimed_pass = pass;
    return item;
}

bell_result bell_effect_make_state(bell_engine *engine, const effect_design *design, sample_view response,
                                   size_t byte_count, effect_state **state) {
    state_key key;
    const preload_item *item =
        engine->clips.preload ? claim(engine, design, response, byte_count, &key) : NULL;
    state_origin *ahead =
        item && item->content->state == CLIP_READY ? (state_origin *)item->content->origin : NULL;
    if (ahead && ahead->state) {
        *state = ahead->state;
        ahead->state = NULL;
    } else {
        BELL_TRY(
            build(*design, response, byte_count, total_bytes(design, byte_count), state, &engine->error));
    }
    if (BELL_CAN_CAPTURE)
        keep_design(bell_effect_design_of(*state, byte_count), design);
    return BELL_OK;
}

static bell_result build_ahead(clip_origin *origin, load_job *job) {
    state_origin *self = (state_origin *)origin;
    return build(self->design, self->response, self->key.byte_count, self->key.total_bytes, &self->state,
                 &job->error);
}

static void close_origin(clip_origin *origin) {
    state_origin *self = (state_origin *)origin;
    bell_trash_put(self->engine, self->state, self->key.total_bytes);
    bell_free(&self->engine->allocator, self);
}

static void note(bell_engine *engine, const effect_design *design, const state_key *key,
                 clip_content *response) {
    bell_preload *preload = engine->clips.preload;
    state_origin *self = bell_allocate_record(&engine->allocator, sizeof *self);
    if (!self) {
        preload->lacks_memory = true;
        return;
    }
    self->origin = (clip_origin){.make = build_ahead,
                                 .input = response,
                                 .close = close_origin,
                                 .identity = self->key.mark,
                                 .identity_bytes = sizeof *key - offsetof(state_key, mark)};
    self->engine = engine;
    memcpy(&self->key, key, sizeof *key);
    self->design = *design;
    self->response = response ? bell_clip_data_view(&response->data) : (sample_view){0};
    self->design.options = &self->key.options;
    preload_item *item = bell_preload_note_work(engine, &self->origin);
    if (item)
        item->claimed_pass = preload->pass;
    preload->effect_bytes += key->total_bytes;
}

// The caller's arrays would not outlast the call.
static bool can_build_ahead(const effect_descriptor *type) {
    EACH_PARAMETER (row, type)
        if (bell_option_is_array(&row->field))
            return false;
    return !type->runs_game_code;
}

// Whatever is wrong with the effect is left for the performance to find.
void bell_kit_rehearse_effect(bell_engine *engine, const bell_effect_options *given,
                              const char *response_name) {
    bell_effect_options options;
    if (!engine || !bell_is_rehearsing(&engine->clips) ||
        bell_effect_options_read(&options, given, NULL) != BELL_OK ||
        !can_build_ahead(bell_effect_descriptor(options.type)))
        return;
    bell_preload *preload = engine->clips.preload;
    effect_design design = {.options = &options,
                            .kernels = &engine->kernels,
                            .allocator = &engine->allocator,
                            .rate = engine->config.rate,
                            .channel_count = engine->config.channel_count};
    clip_content *response = NULL;
    sample_view samples = {0};
    if (bell_effect_parameter(options.type, BELL_PARAMETER_RESPONSE)) {
        response = response_name ? bell_preload_hold_named(engine, response_name) : NULL;
        preload->lacks_samples |= response && response->state == CLIP_LOADING;
        if (!response || !response->data.samples || response->kind != WIRE_SOURCE_SAMPLES)
            return;
        bell_effect_describe_response(&design, &response->data);
        samples = bell_clip_data_view(&response->data);
    }
    size_t byte_count;
    state_key key;
    if (bell_effect_measure(&design, &byte_count, NULL) == BELL_OK && byte_count >= SLOW_STATE_BYTES &&
        !claim(engine, &design, samples, byte_count, &key) &&
        preload->effect_bytes + key.total_bytes <= engine->options.max_effect_bytes)
        note(engine, &design, &key, response);
}
