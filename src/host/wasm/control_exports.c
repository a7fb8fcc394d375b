// Opens, drives and closes an engine whose mixer is in another WebAssembly memory, or offline in this one.
#include "host/wasm/host.h"

#include "base/maths.h"
#include "control/trees/playing.h"
#include "control/voices/stall.h"

#include <bellcote/kit.h>

bell_result bell_open(const bell_engine_options *options, bell_engine **made, bell_error *error) {
    BELL_TRY(bell_check_given(error, "engine", made));
    *made = NULL;
    bell_engine *engine;
    BELL_TRY(bell_control_create(options, &engine, error));
    const bool is_offline = engine->options.output == BELL_OUTPUT_OFFLINE;
    void *memory = is_offline ? bell_allocate(&engine->allocator, bell_mixer_bytes()) : NULL;
    engine_host *host = memory || !is_offline ? bell_allocate(&engine->allocator, sizeof *host) : NULL;
    if (!host) {
        bell_free(&engine->allocator, memory);
        bell_control_destroy(engine);
        return BELL_FAIL_MEMORY(error, "the engine");
    }
    *host = (engine_host){.http = &host->transport,
                          .transport = bell_page_transport(),
                          .config = {&engine->config, sizeof engine->config},
                          .mix = memory ? bell_mixer_init(memory, &engine->config, BELL_ISA_BEST) : NULL};
    engine->host = host;
    engine->clips.host = bell_page_clip_host();
    *made = engine;
    return BELL_OK;
}

void bell_close(bell_engine *engine) {
    if (!engine || engine->host->is_closing)
        return;
    engine_host *host = engine->host;
    host->must_close = true;
    if (engine->is_updating || engine->events.depth)
        return;
    host->is_closing = true;
    bell_control_announce_closing(engine);
    const bell_allocator allocator = engine->allocator;
    bell_page_close_readers(engine, true);
    for (uint32_t i = 0; i < engine->clips.jobs.count; i++)
        engine->clips.jobs.items[i]->is_done = true;
    bell_control_destroy(engine);
    bell_outgoing_free(&host->outgoing, &allocator);
    bell_free(&allocator, host->resources.items);
    bell_free(&allocator, host->report.items);
    bell_free(&allocator, host->resource_ids.items);
    bell_free(&allocator, host->readers.items);
    bell_free(&allocator, host->mix);
    bell_free(&allocator, host);
}

const bell_file_system *bell_get_file_system(const bell_engine *engine) {
    return engine ? &engine->host->files : NULL;
}

static bell_result apply_offline(bell_engine *engine) {
    engine_host *host = engine->host;
    if (!bell_page_report_room(engine, host->outgoing.report_bytes))
        return BELL_FAIL_MEMORY(&engine->error, "a report");
    if (host->outgoing.table)
        bell_mixer_move_table(host->mix, host->outgoing.table, host->outgoing.table_room);
    bell_mixer_apply(host->mix, (const wire_packet *)host->outgoing.words.items,
                     host->outgoing.memories.items);
    host->has_packet = false;
    bell_page_feed_readers(engine);
    return BELL_OK;
}

bell_result bell_update(bell_engine *engine, double elapsed_seconds) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_control_begin(engine, elapsed_seconds));
    engine_host *host = engine->host;
    if (host->report.items && host->mix)
        bell_mixer_report(host->mix, (wire_report *)host->report.items);
    if (host->report.items)
        bell_control_receive(engine, (const wire_report *)host->report.items);
    bell_control_advance(engine);
    bell_result result = host->has_packet ? BELL_OK : bell_control_compose(engine, &host->outgoing);
    host->has_packet = result == BELL_OK;
    bell_page_close_readers(engine, false);
    if (host->has_packet && host->mix)
        result = apply_offline(engine);
    bell_control_end(engine);
    if (host->must_close)
        bell_close(engine);
    return result;
}

bell_result bell_render(bell_engine *engine, float *samples, uint32_t frame_count) {
    mixer *mix = engine->host->mix;
    if (!mix)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Open the engine offline.",
                         "the engine plays through an AudioContext");
    for (uint32_t count; frame_count; frame_count -= count) {
        const uint32_t in_hand = bell_mixer_frames_in_hand(mix);
        if (!in_hand) {
            bell_mixer_request_windows(mix);
            bell_page_feed_readers(engine);
        }
        count = bell_min32(frame_count, in_hand ? in_hand : BELL_BLOCK_FRAMES);
        bell_mixer_render(mix, samples, count);
        samples += count * engine->config.channel_count;
    }
    return BELL_OK;
}

static size_t count_unbound_bytes(const resource_store *store) {
    size_t byte_count = 0;
    for (uint32_t id = store->unbound.first, left = store->unbound.count; left; left--) {
        byte_count += store->records.items[id].byte_count;
        id = store->records.items[id].next_unbound;
    }
    return byte_count;
}

bool bell_page_compose_early(bell_engine *engine, size_t most_bytes) {
    engine_host *host = engine->host;
    if (engine->is_updating || host->has_packet || count_unbound_bytes(&engine->resources) > most_bytes)
        return false;
    engine->is_updating = true;
    engine->dials.update_count = UINT64_MAX; // So that they take the values that were just set.
    bell_voices_advance_overtaken(engine);
    bell_control_settle(engine);
    host->has_packet = bell_control_compose(engine, &host->outgoing) == BELL_OK;
    bell_control_end(engine);
    return host->has_packet;
}

// A pushed clip has been consumed from, and a voice that joined others in step has been moved on.
void bell_page_take_back(bell_engine *engine, bell_voice handle, bool replans) {
    voice_record *voice = bell_voice_get(&engine->voices, handle);
    if (!voice || voice->life != VOICE_RUNNING || voice->clip->source_kind == WIRE_SOURCE_PUSHED)
        return;
    const voice_motion *motion = &voice->motion;
    if (motion->keeps_time && motion->start_frame && motion->start_frame < bell_voice_now(engine, voice))
        return;
    bell_voice_take_back(engine, voice);
    if (replans)
        bell_tree_unplan(engine, voice);
}

const byte_span *bell_page_config(bell_engine *engine) {
    return &engine->host->config;
}

void *bell_page_report_room(bell_engine *engine, size_t byte_count) {
    engine_host *host = engine->host;
    return BELL_RESERVE(&engine->allocator, host->report, byte_count / sizeof(uint64_t) + 1)
               ? host->report.items
               : NULL;
}

const packet_message *bell_page_take_message(bell_engine *engine) {
    engine_host *host = engine->host;
    if (!host->has_packet)
        return NULL;
    const wire_packet *packet = (const wire_packet *)host->outgoing.words.items;
    size_t count = 0;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family != WIRE_RESOURCES || command->operation != WIRE_BIND)
            continue;
        if (!BELL_RESERVE(&engine->allocator, host->resources, count + 1) ||
            !BELL_RESERVE(&engine->allocator, host->resource_ids, count + 1))
            return NULL;
        host->resource_ids.items[count] = command->target;
        host->resources.items[count] =
            (byte_span){host->outgoing.memories.items[count], ((const wire_bind *)command)->byte_count};
        count++;
    }
    host->message = (packet_message){{packet, packet->byte_count},
                                     host->outgoing.report_bytes,
                                     count,
                                     host->resources.items,
                                     host->resource_ids.items};
    host->has_packet = false;
    return &host->message;
}

const void *bell_page_resource(bell_engine *engine, uint32_t id) {
    return engine->resources.records.items[id].memory;
}

void bell_page_set_offline(bell_engine *engine) {
    engine->pace.renders_offline = true;
}

void bell_page_set_load(bell_engine *engine, float load, float worst_block_seconds) {
    if (!engine->pace.renders_offline)
        engine->health = (host_health){.audio_load = load, .worst_block_seconds = worst_block_seconds};
}

void bell_page_open_in_background(bell_engine *engine) {
    engine->clips.opens_at_once = false;
}

void bell_page_hold(bell_engine *engine, bool is_held) {
    bell_buses_hold(engine, is_held);
}

void bell_page_spare_clip(bell_engine *engine, bell_clip clip) {
    clip_record *record;
    if (bell_clip_resolve(engine, clip, &record) == BELL_OK)
        record->is_internal = true;
}

void bell_page_set_device(bell_engine *engine, bell_device_state state, const bell_error *error,
                          bool announces) {
    engine->device_state = state;
    if (error)
        engine->error = *error;
    if (announces)
        bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_DEVICE_CHANGED, .error = error});
}
