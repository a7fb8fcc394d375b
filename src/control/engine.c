// Makes and frees the control half, and answers for the engine as a whole.
#include "control/engine.h"

#include "base/counting_allocator.h"
#include "base/sized.h"
#include "options/tables.h"

enum {
    RESOURCES_BESIDE_CLIPS = 1 << 15
};

void bell_engine_options_init(bell_engine_options *options, size_t size) {
    bell_options_fill(&bell_engine_table, options, size);
}

static bell_result check_options(const bell_engine_options *options, bell_error *error) {
    const uint32_t channels = options->channel_count;
    if (channels != 1 && (channels < 2 || channels > BELL_MAX_CHANNELS || channels % 2))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "channel_count is %u, but must be 1, 2, 4, 6 or 8",
                         channels);
    BELL_TRY(bell_options_check(&bell_engine_table, options, error));
    if (!bell_isa_is_available(options->isa))
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Choose another; all give the same sound.",
                         "this processor or build has no %s", bell_isa_name(options->isa));
    const bell_allocator *allocator = options->allocator;
    if (allocator && (!allocator->allocate || !allocator->release))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the allocator lacks a function");
    const bell_file_system *files = options->file_system;
    if (files && (!files->open || !files->read || !files->seek || !files->close))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the file system lacks a function");
    return BELL_OK;
}

bell_result bell_control_create(const bell_engine_options *given, bell_engine **made, bell_error *error) {
    bell_engine_options options;
    BELL_TRY(bell_options_complete(&bell_engine_table, &options, given, error));
    BELL_TRY(check_options(&options, error));
    const bell_allocator source = bell_allocator_or_default(options.allocator);
    bell_allocator allocator;
    bell_engine *engine = bell_counting_allocator_open(&source, sizeof *engine, &allocator);
    if (!engine)
        return BELL_FAIL_MEMORY(error, "the engine");

    engine->allocator = allocator;
    engine->options = options;
    engine->options.allocator = NULL;
    engine->options.file_system = NULL;
    engine->config = (wire_config){.rate = options.sample_rate,
                                   .channel_count = options.channel_count,
                                   .resource_capacity = options.max_clips + RESOURCES_BESIDE_CLIPS,
                                   .limits_output = options.limiter == BELL_LIMITER_AUTO
                                                        ? options.output != BELL_OUTPUT_OFFLINE
                                                        : options.limiter == BELL_LIMITER_ON};
    engine->config.smooth_frames = bell_frames_of(engine, BELL_SMOOTH);
    engine->sequence = 1;
    engine->clips.opens_at_once = options.output == BELL_OUTPUT_OFFLINE;
    engine->latency_seconds = options.latency_seconds;
    engine->voices.budget = 256;
    (void)bell_set_default_rules(engine, NULL);
    bell_kernels_init(&engine->kernels, options.isa);
    if (bell_buses_init(engine) != BELL_OK || bell_world_init(engine) != BELL_OK) {
        bell_control_destroy(engine);
        return BELL_FAIL_MEMORY(error, "the engine");
    }
    *made = engine;
    return BELL_OK;
}

void bell_control_announce_closing(bell_engine *engine) {
    if (engine->cues.hooks)
        engine->cues.hooks->stop_loops(engine);
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_CLOSING});
}

void bell_control_destroy(bell_engine *engine) {
    bell_kits_destroy(engine);
    bell_voices_destroy(engine);
    bell_markers_destroy(engine);
    if (engine->cues.hooks)
        engine->cues.hooks->destroy(engine);
    bell_dials_destroy(engine);
    bell_slots_destroy(engine);
    bell_world_destroy(engine);
    bell_snapshots_destroy(engine);
    bell_buses_destroy(engine);
    bell_taps_destroy(engine);
    bell_chains_destroy(engine);
    bell_streams_destroy(engine);
    bell_clips_destroy(engine);
    bell_events_destroy(engine);
    bell_resources_destroy(engine);
    const bell_allocator allocator = engine->allocator;
    bell_free(&allocator, engine);
}

uint64_t bell_get_frame(const bell_engine *engine) {
    return engine ? engine->frame : 0;
}

// A report may be one device buffer old, and a packet may wait for the next buffer. The extra 30 ms allow for
// one frame of the game.
uint32_t bell_get_lead_frames(const bell_engine *engine) {
    if (!engine || engine->options.output == BELL_OUTPUT_OFFLINE)
        return 0;
    return bell_frames_of(engine, 2 * engine->latency_seconds + 0.03f);
}

double bell_get_time(const bell_engine *engine) {
    return engine ? engine->time : 0;
}

bell_result bell_get_status(bell_engine *engine, bell_status *out) {
    BELL_REQUIRE_ENGINE(engine);
    const uint32_t *tallies = engine->voices.tallies;
    const bell_status status = {
        .size = sizeof status,
        .device_state = engine->device_state,
        .sample_rate = engine->config.rate,
        .channel_count = engine->config.channel_count,
        .isa = engine->kernels.isa,
        .playing_count = tallies[TALLY_UNRANKED] + tallies[TALLY_REAL] + tallies[TALLY_VIRTUAL],
        .real_count = tallies[TALLY_REAL],
        .virtual_count = tallies[TALLY_VIRTUAL],
        .paused_count = tallies[TALLY_PAUSED],
        .waiting_count = tallies[TALLY_WAITING],
        .clip_count = engine->clips.pool.live_count,
        .bus_count = engine->buses.pool.live_count,
        .clip_bytes = engine->clips.byte_count,
        .clipped_block_count = engine->clipped_block_count,
        .fault_count = engine->fault_count,
        .underrun_count = engine->health.underrun_count,
        .memory_bytes = bell_counting_allocator_bytes(&engine->allocator),
        .audio_load = engine->health.audio_load,
        .worst_block_seconds = engine->health.worst_block_seconds,
        .last_error = engine->error,
        .effect_bytes = engine->effects.byte_count,
    };
    return bell_sized_write(out, &status, "bell_status", &engine->error);
}

const bell_error *bell_last_error(const bell_engine *engine) {
    static const bell_error no_engine = {BELL_ERROR_ARGUMENT, "the engine is NULL",
                                         "Check what bell_open returns."};
    return engine ? &engine->error : &no_engine;
}
