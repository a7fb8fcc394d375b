// Opens, drives and closes a native engine.
#include "host/host.h"

#include "asset/codecs/custom.h"
#include "base/maths.h"
#include "base/sized.h"

#include <bellcote/kit.h>

static void destroy(bell_engine *engine) {
    const bell_allocator allocator = engine->allocator;
    engine_host *host = engine->host;
    if (host) {
        bell_supervisor_close(host->device.supervisor);
        if (host->capture)
            host->close_capture(host->capture);
        // A worker is stuck in a read and may still use the engine's memory, so that is leaked. Kits are
        // still destroyed, since they hold microphones and objects of the game's.
        if (!bell_workers_close(engine, host->may_outlive_game)) {
            bell_kits_destroy(engine);
            bell_chains_abandon(engine);
            return;
        }
    }
    custom_format *const custom_formats = engine->custom_formats;
    bell_control_destroy(engine);
    bell_custom_formats_free(custom_formats, &allocator);
    if (host) {
        bell_link_free(&host->link, &allocator);
        bell_free(&allocator, host->mix);
        bell_free(&allocator, host->played);
        if (host->http)
            host->http->close(host->http);
    }
    bell_free(&allocator, host);
}

// The audio thread's whole job.
static void pull(void *user, float *samples, uint32_t frame_count) {
    engine_host *host = user;
    bell_meter_start(&host->meter);
    bell_link_apply(&host->link, host->mix);
    for (uint32_t done = 0; done < frame_count; done += BELL_BLOCK_FRAMES) {
        bell_mixer_render(host->mix, samples + (size_t)done * host->channel_count,
                          bell_min32(frame_count - done, BELL_BLOCK_FRAMES));
        bell_meter_lap(&host->meter);
    }
    bell_link_report(&host->link, host->mix);
    atomic_fetch_add_explicit(&host->freeze.mixed_frames, frame_count, memory_order_relaxed);
    if (host->played)
        bell_ring_write(host->played, samples, frame_count, host->channel_count);
    bell_meter_stop(&host->meter, (double)frame_count / host->device.client.rate);
}

bell_result bell_open(const bell_engine_options *given, bell_engine **made, bell_error *error) {
    BELL_TRY(bell_check_given(error, "engine", made));
    *made = NULL;
    if (BELL_ON_EMSCRIPTEN)
        BELL_TRY(bell_host_check_stack(error));
    bell_engine *engine;
    BELL_TRY(bell_control_create(given, &engine, error));
    engine_host *host = engine->host = bell_allocate_zeroed(&engine->allocator, 1, sizeof *host);
    void *memory = host ? bell_allocate(&engine->allocator, bell_mixer_bytes()) : NULL;
    if (!memory) {
        destroy(engine);
        return BELL_FAIL_MEMORY(error, "the mixer");
    }
    bell_engine_options options = bell_engine_defaults();
    (void)bell_sized_read(&options, given, "bell_engine_options", NULL);
    host->mix = bell_mixer_init(memory, &engine->config, options.isa);
    host->output = options.output;
    host->channel_count = options.channel_count;
    host->backend = bell_system_backend();
    host->device.client =
        (device_client){BELL_DEVICE_OUTPUT, options.sample_rate, options.channel_count,
                        .pull = pull,       .user = host,        .may_clip = !engine->config.limits_output};
    host->device.request.latency_seconds = options.latency_seconds;
    host->may_outlive_game = !options.allocator && !options.file_system;
    if (!bell_workers_open(engine, &options)) {
        destroy(engine);
        return BELL_FAIL_MEMORY(error, "a lock");
    }
    if (BELL_ON_EMSCRIPTEN && host->output == BELL_OUTPUT_DEVICE)
        bell_output_open(engine);
    *made = engine;
    return BELL_OK;
}

// A forked child has none of the threads, may find their locks held, and shares its parent's files and
// sockets.
static bool belongs_to_parent(const engine_host *host) {
    return host->process_id && host->process_id != bell_process_id();
}

// Threads that the system has ended may also have held any lock.
static bool has_lost_threads(const engine_host *host) {
    return belongs_to_parent(host) || (host->process_id && bell_process_is_exiting());
}

void bell_close(bell_engine *engine) {
    if (!engine || engine->host->is_closing || has_lost_threads(engine->host))
        return;
    engine->host->must_close = true;
    if (engine->is_updating || engine->events.depth)
        return;
    engine->host->is_closing = true;
    bell_control_announce_closing(engine);
    destroy(engine);
}

const bell_file_system *bell_get_file_system(const bell_engine *engine) {
    return engine ? &engine->host->files : NULL;
}

// Streams are fed before each block, so that they never starve.
static void render_offline(engine_host *host, float *samples, uint32_t frame_count) {
    while (frame_count && host->workers.readers.count) {
        const uint32_t in_hand = bell_mixer_frames_in_hand(host->mix);
        if (!in_hand) {
            bell_mixer_request_windows(host->mix);
            bell_workers_feed(&host->workers);
        }
        const uint32_t count = bell_min32(frame_count, in_hand ? in_hand : BELL_BLOCK_FRAMES);
        bell_mixer_render(host->mix, samples, count);
        samples += count * host->channel_count;
        frame_count -= count;
    }
    bell_mixer_render(host->mix, samples, frame_count);
}

bell_result bell_render(bell_engine *engine, float *samples, uint32_t frame_count) {
    if (!engine || (!samples && frame_count))
        return BELL_ERROR_ARGUMENT;
    engine_host *host = engine->host;
    if (host->output == BELL_OUTPUT_DEVICE)
        return BELL_ERROR_STATE;
    if (host->output == BELL_OUTPUT_CALLBACK)
        pull(host, samples, frame_count);
    else if (host->workers.readers.count && belongs_to_parent(host))
        return BELL_ERROR_STATE;
    else
        render_offline(host, samples, frame_count);
    return BELL_OK;
}

// Runs the mixer on the game's thread and discards its output, while no audio thread does.
static void mix_without_device(engine_host *host, uint32_t block_count, bool reports) {
    if (host->output == BELL_OUTPUT_CALLBACK || !bell_output_take_mixer(&host->device))
        return;
    bell_link_apply(&host->link, host->mix);
    float discarded[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    for (uint32_t i = 0; i < block_count; i++)
        bell_mixer_render(host->mix, discarded, BELL_BLOCK_FRAMES);
    if (reports)
        bell_link_report(&host->link, host->mix);
    bell_output_give_mixer(&host->device);
}

// Where the game's thread runs the mixer, nothing tells a freeze from a long frame. Nor does anything in
// a browser, which has no news of the mixer until that frame is over.
static bool has_audio_thread(const bell_engine *engine) {
    const engine_host *host = engine->host;
    if (BELL_ON_EMSCRIPTEN)
        return false;
    if (host->output != BELL_OUTPUT_DEVICE)
        return host->freeze.counted_frames != 0;
    return engine->device_state != BELL_DEVICE_CLOSED && engine->device_state != BELL_DEVICE_MISSING;
}

static bell_result begin_update(bell_engine *engine, double elapsed_seconds) {
    const double time = engine->time;
    BELL_TRY(bell_control_begin(engine, elapsed_seconds));
    const double awake_seconds =
        bell_awake_seconds(&engine->host->freeze, elapsed_seconds, engine->config.rate);
    if (has_audio_thread(engine)) {
        engine->elapsed_seconds = awake_seconds;
        engine->time = time + awake_seconds;
    }
    return BELL_OK;
}

bell_result bell_update(bell_engine *engine, double elapsed_seconds) {
    BELL_REQUIRE_ENGINE(engine);
    if (belongs_to_parent(engine->host))
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Open an engine after the fork.",
                         "this engine belongs to the process that this one was forked from");
    BELL_TRY(begin_update(engine, elapsed_seconds));
    engine_host *host = engine->host;
    engine->health.audio_load = host->meter.load;
    engine->health.worst_block_seconds = host->meter.worst_lap_seconds;
    mix_without_device(host, host->output == BELL_OUTPUT_DEVICE ? bell_output_begin(engine) : 0, true);
    const wire_report *report = bell_link_newest_report(&host->link, &engine->allocator);
    if (report)
        bell_control_receive(engine, report);
    bell_control_advance(engine);
    const bell_result result = bell_link_send(&host->link, engine);
    mix_without_device(host, 0, false);
    if (host->output == BELL_OUTPUT_DEVICE)
        bell_output_end(engine);
    if (host->output == BELL_OUTPUT_OFFLINE && host->workers.readers.count)
        bell_workers_feed(&host->workers);
    bell_workers_end_update(&host->workers);
    bell_control_end(engine);
    if (host->must_close)
        bell_close(engine);
    return result;
}
