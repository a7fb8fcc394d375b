// Builds a replay's effects from their stored settings, under the checks that a game's settings get.
#include "capture/replay/replay.h"

bell_result bell_replay_build_effect(bell_replay *replay, const capture_resource *given, archive *store) {
    REPLAY_REQUIRE(given->channel_count, "an effect has no channels");
    // What stands in for the game's own effect, unless the file has a design.
    bell_effect_options stored = bell_effect_defaults(BELL_EFFECT_GAIN), options;
    stored.bypass = 1;
    effect_design design = {.options = &options,
                            .kernels = &replay->mix->kernels,
                            .allocator = &replay->allocator,
                            .rate = replay->mix->config.rate,
                            .channel_count = given->channel_count};
    if (!given->is_left_out)
        bell_archive_design(store, &design, &stored);
    BELL_TRY(bell_replay_check_archive(replay, store));
    size_t byte_count;
    if (bell_effect_options_read(&options, &stored, &replay->error) != BELL_OK ||
        bell_effect_measure(&design, &byte_count, &replay->error) != BELL_OK)
        return replay->error.code = BELL_ERROR_FORMAT;
    replay_resource *resource;
    BELL_TRY(bell_replay_add_resource(replay, given, byte_count, &resource));
    resource->effect_type = options.type;
    replay->info.bypassed_effect_count += resource->is_stand_in;
    return bell_effect_build(bell_replay_memory(resource), &design, &replay->error);
}
