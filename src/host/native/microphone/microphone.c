// Microphones' handles and calls. They attach as a kit, so a game that opens none links none of this.
#include "host/host.h"

#include "base/sized.h"
#include "host/native/microphone/feed.h"
#include "options/tables.h"

#include <bellcote/microphone.h>

#define INPUT_LATENCY_SECONDS 0.02f

typedef struct microphone_record {
    microphone_feed feed;
    device_supervisor *supervisor;
    device_report report; ///< As last announced.
    bell_tap tap;
    uint64_t read_cursor, missed_frames;
} microphone_record;

void bell_microphone_options_init(bell_microphone_options *options, size_t size) {
    bell_options_fill(&bell_microphone_table, options, size);
}

static unsigned stages_of(bool cancel_echo, bool suppress_noise, bool control_gain) {
    return (cancel_echo ? STAGE_ECHO : 0) | (suppress_noise ? STAGE_NOISE : 0) |
           (control_gain ? STAGE_GAIN : 0);
}

// The silent voice under the tap ends with its clip.
static void destroy(bell_engine *engine, microphone_record *microphone) {
    bell_supervisor_close(microphone->supervisor);
    if (bell_pool_get(&engine->taps.pool, microphone->tap.id))
        bell_tap_remove(engine, microphone->tap);
    bell_microphone_feed_close(engine, &microphone->feed);
    bell_free(&engine->allocator, microphone);
}

static void follow_output(const bell_engine *engine, microphone_record *microphone) {
    const float seconds = engine->latency_seconds;
    bell_live_set_latency(&microphone->feed.playable, seconds);
    bell_live_set_latency(&microphone->feed.tapped, seconds);
}

// A handler may stop the microphone, so the event points into a copy of the report.
static void follow_input(bell_engine *engine, microphone_record *microphone) {
    device_report report;
    bell_supervisor_poll(microphone->supervisor, &report);
    if (report.state == microphone->report.state && report.stream_number == microphone->report.stream_number)
        return;
    microphone->report = report;
    const bool is_running = report.state == BELL_DEVICE_RUNNING;
    if (!is_running)
        engine->error = report.error;
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_MICROPHONE_CHANGED,
                                           .clip = microphone->feed.playable.handle,
                                           .name = is_running ? report.device.id : NULL,
                                           .error = is_running ? NULL : &report.error});
}

static void update(bell_engine *engine, const bell_event *event, void *state) {
    (void)event;
    const handle_pool *pool = state;
    for (uint32_t i = 0; i < pool->entries.count; i++) {
        microphone_record *microphone = pool->entries.items[i].item;
        if (microphone) {
            follow_output(engine, microphone);
            follow_input(engine, microphone);
        }
    }
}

static bell_result open_kit(bell_engine *engine, void *state) {
    return bell_subscribe(engine, BELL_EVENT_UPDATE, update, state);
}

static void close_kit(bell_engine *engine, void *state) {
    handle_pool *pool = state;
    for (uint32_t i = 0; i < pool->entries.count; i++)
        if (pool->entries.items[i].item)
            destroy(engine, pool->entries.items[i].item);
    bell_pool_free(pool, &engine->allocator);
}

static const bell_kit kit = {sizeof kit, sizeof(handle_pool), open_kit, close_kit};

// A tap needs a voice, so a second copy of the sound plays with no gain and is tapped before that.
static bell_result add_tap(bell_engine *engine, microphone_record *microphone) {
    const bell_clip clip = microphone->feed.tapped.handle;
    clip_record *record;
    BELL_TRY(bell_clip_resolve(engine, clip, &record));
    record->is_internal = true;
    bell_play_options play = bell_play_defaults();
    play.bus = bell_master_bus;
    play.gain = 0;
    bell_voice voice;
    BELL_TRY(bell_play(engine, clip, &play, &voice));
    bell_tap_options tap = bell_tap_defaults();
    tap.point = BELL_TAP_BEFORE_EFFECTS;
    return bell_voice_add_tap(engine, voice, &tap, &microphone->tap);
}

static bell_result start(bell_engine *engine, microphone_record *microphone,
                         const bell_microphone_options *options) {
    device_request request = {.latency_seconds = INPUT_LATENCY_SECONDS};
    BELL_TRY(bell_device_request_set_id(&request, options->device, &engine->error));
    bell_host_claim(engine->host);
    BELL_TRY(bell_microphone_feed_open(
        engine, &microphone->feed,
        stages_of(options->cancel_echo, options->suppress_noise, options->control_gain)));
    follow_output(engine, microphone);
    const device_client client = {BELL_DEVICE_INPUT, engine->config.rate, 1,
                                  .push = bell_microphone_feed_hear, .user = &microphone->feed};
    BELL_TRY(bell_supervisor_open(engine->host->backend, &client, &request, &microphone->supervisor,
                                  &engine->error));
    BELL_TRY(bell_supervisor_await(microphone->supervisor, &engine->error));
    bell_supervisor_poll(microphone->supervisor, &microphone->report);
    return add_tap(engine, microphone);
}

bell_result bell_microphone_open(bell_engine *engine, const bell_microphone_options *given,
                                 bell_microphone *handle) {
    if (handle)
        handle->id = 0;
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "microphone", handle));
    bell_microphone_options options;
    BELL_TRY(bell_options_read(&bell_microphone_table, &options, given, &engine->error));
    void *state;
    BELL_TRY(bell_kit_attach(engine, &kit, &state));
    handle_pool *pool = state;
    if (pool->live_count == BELL_MAX_MICROPHONES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Close one first.",
                         "%d microphones are open already", BELL_MAX_MICROPHONES);
    microphone_record *microphone = bell_pool_reserve(pool, &engine->allocator, 1)
                                        ? bell_allocate_zeroed(&engine->allocator, 1, sizeof *microphone)
                                        : NULL;
    if (!microphone)
        return BELL_FAIL_MEMORY(&engine->error, "a microphone");
    const bell_result result = start(engine, microphone, &options);
    if (result == BELL_OK)
        handle->id = bell_pool_add(pool, microphone);
    else
        destroy(engine, microphone);
    return result;
}

static bell_result resolve(bell_engine *engine, bell_microphone handle, microphone_record **microphone) {
    BELL_REQUIRE_ENGINE(engine);
    const handle_pool *pool = bell_kit_find(engine, &kit);
    *microphone = pool ? bell_pool_get(pool, handle.id) : NULL;
    return *microphone ? BELL_OK : bell_fail_stale(engine, "microphone", handle.id);
}

bell_result bell_microphone_close(bell_engine *engine, bell_microphone handle) {
    microphone_record *microphone;
    BELL_TRY(resolve(engine, handle, &microphone));
    bell_pool_remove(bell_kit_find(engine, &kit), handle.id);
    destroy(engine, microphone);
    return BELL_OK;
}

bell_result bell_microphone_set_muted(bell_engine *engine, bell_microphone handle, bool muted) {
    microphone_record *microphone;
    BELL_TRY(resolve(engine, handle, &microphone));
    microphone->feed.is_muted = muted;
    return BELL_OK;
}

bell_result bell_microphone_set_processing(bell_engine *engine, bell_microphone handle, bool cancel_echo,
                                           bool suppress_noise, bool control_gain) {
    microphone_record *microphone;
    BELL_TRY(resolve(engine, handle, &microphone));
    return bell_microphone_feed_switch(engine, &microphone->feed,
                                       stages_of(cancel_echo, suppress_noise, control_gain));
}

bell_result bell_microphone_read(bell_engine *engine, bell_microphone handle, float *samples,
                                 uint32_t capacity, uint32_t *frame_count) {
    if (frame_count)
        *frame_count = 0;
    microphone_record *microphone;
    BELL_TRY(resolve(engine, handle, &microphone));
    BELL_TRY(bell_check_given(&engine->error, "samples", samples));
    BELL_TRY(bell_check_given(&engine->error, "frame_count", frame_count));
    const uint64_t before = microphone->read_cursor;
    *frame_count = bell_ring_read(microphone->feed.cleaned, &microphone->read_cursor, samples, capacity);
    microphone->missed_frames += microphone->read_cursor - before - *frame_count;
    return BELL_OK;
}

bell_result bell_microphone_get_info(bell_engine *engine, bell_microphone handle, bell_microphone_info *out) {
    microphone_record *microphone;
    BELL_TRY(resolve(engine, handle, &microphone));
    const microphone_feed *feed = &microphone->feed;
    const bell_microphone_info info = {.size = sizeof info,
                                       .state = microphone->report.state,
                                       .clip = feed->playable.handle,
                                       .tap = microphone->tap,
                                       .muted = feed->is_muted,
                                       .cancel_echo = (feed->stages & STAGE_ECHO) != 0,
                                       .suppress_noise = (feed->stages & STAGE_NOISE) != 0,
                                       .control_gain = (feed->stages & STAGE_GAIN) != 0,
                                       .sample_rate = engine->config.rate,
                                       .unread_frames =
                                           bell_ring_unread(feed->cleaned, microphone->read_cursor),
                                       .missed_frames = microphone->missed_frames};
    return bell_sized_write(out, &info, "bell_microphone_info", &engine->error);
}

bell_result bell_microphone_get_device(bell_engine *engine, bell_microphone handle, bell_device_info *out) {
    microphone_record *microphone;
    BELL_TRY(resolve(engine, handle, &microphone));
    bell_device_info info = microphone->report.device;
    info.size = sizeof info;
    return bell_sized_write(out, &info, "bell_device_info", &engine->error);
}
