// Builds a replay's effects from their stored settings, under the checks that a game's settings get.
#include "capture/replay/replay.h"

#include "effects/effect.h"

static bell_result read_response(bell_replay *replay, const capture_effect *stored, replay_payload payload,
                                 effect_response *response) {
    *response = (effect_response){
        bell_payload_take(&payload, (uint64_t)stored->response_channel_count * stored->response_frames,
                          sizeof(float)),
        stored->response_channel_count, stored->response_frames, stored->response_rate};
    REPLAY_REQUIRE(response->samples && response->channel_count &&
                       response->channel_count <= BELL_MAX_CHANNELS && response->rate >= BELL_MIN_CLIP_RATE &&
                       response->rate <= BELL_MAX_CLIP_RATE,
                   "a response's format is out of range");
    return BELL_OK;
}

static bell_result read_options(bell_replay *replay, const capture_effect *stored, replay_payload *payload,
                                bell_effect_options *options) {
    bell_effect_options given = bell_effect_defaults(stored->type);
    for (int parameter = 0; parameter < CAPTURE_EFFECT_NUMBERS; parameter++)
        bell_effect_store_number(&given, parameter, stored->numbers[parameter]);
    given.normalize = stored->normalize;
    given.numerator_count = stored->numerator_count;
    given.denominator_count = stored->denominator_count;
    given.curve_count = stored->curve_count;
    given.numerator = bell_payload_take(payload, given.numerator_count, sizeof(double));
    given.denominator = bell_payload_take(payload, given.denominator_count, sizeof(double));
    given.curve = bell_payload_take(payload, given.curve_count, sizeof(float));
    return bell_effect_options_read(options, &given, &replay->error);
}

static bell_result read_design(bell_replay *replay, const capture_effect *stored, replay_payload payload,
                               bell_effect_options *options, effect_design *design, size_t *byte_count) {
    if (stored->type == BELL_EFFECT_CUSTOM) {
        *options = bell_effect_defaults(BELL_EFFECT_GAIN);
        options->bypass = 1;
    } else {
        BELL_TRY(read_options(replay, stored, &payload, options));
    }
    if (stored->type == BELL_EFFECT_CONVOLUTION)
        BELL_TRY(read_response(replay, stored, payload, &design->response));
    return bell_effect_measure(design, byte_count, &replay->error);
}

bell_result bell_replay_build_effect(bell_replay *replay, const capture_resource *given,
                                     replay_payload payload) {
    const capture_effect *stored = bell_payload_take(&payload, 1, sizeof *stored);
    REPLAY_REQUIRE(stored && stored->type < bell_effect_type_count() && stored->channel_count &&
                       stored->channel_count <= BELL_MAX_CHANNELS,
                   "an effect's type or channel count is out of range");
    bell_effect_options options;
    effect_design design = {.options = &options,
                            .kernels = &replay->mix->kernels,
                            .allocator = &replay->allocator,
                            .rate = replay->mix->config.rate,
                            .channel_count = stored->channel_count,
                            .is_spread_mono = stored->is_spread_mono};
    size_t byte_count;
    if (read_design(replay, stored, payload, &options, &design, &byte_count) != BELL_OK)
        return replay->error.code = BELL_ERROR_FORMAT;
    replay_resource *resource;
    BELL_TRY(bell_replay_add_resource(replay, given, byte_count, &resource));
    resource->is_stand_in = stored->type == BELL_EFFECT_CUSTOM;
    replay->info.bypassed_effect_count += resource->is_stand_in;
    return bell_effect_build(bell_replay_memory(resource), &design, &replay->error);
}
