// Opens, drives and closes a native engine.
#include "host/host.h"

#include "base/maths.h"
#include "base/sized.h"
#include "host/files.h"

#include <bellcote/kit.h>

// After a longer stall, an engine with no device lets the rest of the time go, rather than stall the game
// again.
#define MAX_SILENT_SECONDS 1.0

static void destroy(bell_engine *engine) {
    const bell_allocator allocator = engine->allocator;
    engine_host *host = engine->host;
    if (host) {
        bell_device_close(host->device, &allocator);
        bell_workers_close(engine);
    }
    bell_control_destroy(engine);
    if (host) {
        bell_link_free(&host->link, &allocator);
        bell_free(&allocator, host->mix);
        if (host->http)
            host->http->close(host->http);
    }
    bell_free(&allocator, host);
}

bell_result bell_open(const bell_engine_options *given, bell_engine **made, bell_error *error) {
    BELL_TRY(bell_check_given(error, "engine", made));
    *made = NULL;
    bell_engine *engine;
    BELL_TRY(bell_control_create(given, &engine, error));
    engine_host *host = engine->host = bell_allocate_zeroed(&engine->allocator, 1, sizeof *host);
    void *memory = host ? bell_allocate(&engine->allocator, bell_mixer_bytes(&engine->config)) : NULL;
    if (!memory) {
        destroy(engine);
        return BELL_FAIL_MEMORY(error, "the mixer");
    }
    bell_engine_options options = bell_engine_defaults();
    (void)bell_sized_read(&options, given, "bell_engine_options", NULL);
    host->mix = bell_mixer_init(memory, &engine->config, options.isa);
    host->output = options.output;
    host->channel_count = options.channel_count;
    host->files = bell_file_system_or_default(options.file_system);
    if (!bell_workers_open(engine, options.output == BELL_OUTPUT_OFFLINE)) {
        destroy(engine);
        return BELL_FAIL_MEMORY(error, "a lock");
    }
    *made = engine;
    return BELL_OK;
}

void bell_close(bell_engine *engine) {
    if (!engine || engine->host->is_closing)
        return;
    engine->host->must_close = true;
    if (engine->is_updating || engine->events.depth)
        return;
    engine->host->is_closing = true;
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_CLOSING});
    destroy(engine);
}

const bell_file_system *bell_get_file_system(const bell_engine *engine) {
    return engine ? &engine->host->files : NULL;
}

// The audio thread's whole job.
static void pull(void *user, float *samples, uint32_t frame_count) {
    engine_host *host = user;
    bell_link_apply(&host->link, host->mix);
    bell_mixer_render(host->mix, samples, frame_count);
    bell_link_report(&host->link, host->mix);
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
    else
        render_offline(host, samples, frame_count);
    return BELL_OK;
}

static bool runs_mixer_itself(const engine_host *host) {
    return host->output != BELL_OUTPUT_CALLBACK && !host->device;
}

static void mix_silently(engine_host *host, double frame_count) {
    float discarded[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    for (host->silent_frames += frame_count; host->silent_frames >= BELL_BLOCK_FRAMES;
         host->silent_frames -= BELL_BLOCK_FRAMES)
        bell_mixer_render(host->mix, discarded, BELL_BLOCK_FRAMES);
}

static void announce_device(bell_engine *engine, bell_device_state state, const bell_error *error) {
    engine->device_state = state;
    if (error)
        engine->error = *error;
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_DEVICE_CHANGED, .error = error});
}

static void tend_device(bell_engine *engine) {
    engine_host *host = engine->host;
    bell_error error;
    if (host->device && bell_device_check(host->device, &error) != BELL_OK) {
        bell_device_close(host->device, &engine->allocator);
        host->device = NULL;
        announce_device(engine, BELL_DEVICE_MISSING, &error);
    } else if (engine->device_state == BELL_DEVICE_CLOSED && engine->has_played) {
        const device_request request = {engine->config.rate, engine->config.channel_count,
                                        bell_frames_of(engine, engine->options.latency_seconds), pull, host};
        const bool is_open = bell_device_open(&request, &engine->allocator, &host->device, &error) == BELL_OK;
        announce_device(engine, is_open ? BELL_DEVICE_RUNNING : BELL_DEVICE_MISSING, is_open ? NULL : &error);
    }
}

bell_result bell_update(bell_engine *engine, double elapsed_seconds) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_control_begin(engine, elapsed_seconds));
    engine_host *host = engine->host;
    if (runs_mixer_itself(host)) {
        bell_link_apply(&host->link, host->mix);
        if (host->output == BELL_OUTPUT_DEVICE)
            mix_silently(host, fmin(elapsed_seconds, MAX_SILENT_SECONDS) * engine->config.rate);
        bell_link_report(&host->link, host->mix);
    }
    const wire_report *report = bell_link_newest_report(&host->link, &engine->allocator);
    if (report)
        bell_control_receive(engine, report);
    bell_control_advance(engine);
    const bell_result result = bell_link_send(&host->link, engine);
    if (runs_mixer_itself(host))
        bell_link_apply(&host->link, host->mix);
    if (host->output == BELL_OUTPUT_DEVICE)
        tend_device(engine);
    if (host->output == BELL_OUTPUT_OFFLINE && host->workers.readers.count)
        bell_workers_feed(&host->workers);
    bell_control_end(engine);
    if (host->must_close)
        bell_close(engine);
    return result;
}
