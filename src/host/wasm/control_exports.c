// Opens, drives and closes an engine whose mixer is in another WebAssembly memory.
#include "host/wasm/control_exports.h"

#include "control/engine.h"

typedef struct engine_host {
    byte_span config;
    outgoing_packet outgoing;
    BELL_ARRAY(byte_span) blocks;
    BELL_ARRAY(uint64_t) report;
    parcel parcel;
    bool has_packet, must_close, is_closing;
} engine_host;

bell_result bell_open(const bell_engine_options *options, bell_engine **made, bell_error *error) {
    BELL_TRY(bell_check_given(error, "engine", made));
    *made = NULL;
    bell_engine *engine;
    BELL_TRY(bell_control_create(options, &engine, error));
    engine->host = bell_allocate_zeroed(&engine->allocator, 1, sizeof *engine->host);
    if (!engine->host) {
        bell_control_destroy(engine);
        return BELL_FAIL_MEMORY(error, "the engine");
    }
    engine->host->config = (byte_span){&engine->config, sizeof engine->config};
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
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_CLOSING});
    const bell_allocator allocator = engine->allocator;
    bell_control_destroy(engine);
    bell_outgoing_free(&host->outgoing, &allocator);
    bell_free(&allocator, host->blocks.items);
    bell_free(&allocator, host->report.items);
    bell_free(&allocator, host);
}

bell_result bell_update(bell_engine *engine, double elapsed_seconds) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_control_begin(engine, elapsed_seconds));
    engine_host *host = engine->host;
    if (host->report.items)
        bell_control_receive(engine, (const wire_report *)host->report.items);
    bell_control_advance(engine);
    const bell_result result = host->has_packet ? BELL_OK : bell_control_compose(engine, &host->outgoing);
    host->has_packet = result == BELL_OK;
    bell_control_end(engine);
    if (host->must_close)
        bell_close(engine);
    return result;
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

const parcel *bell_page_take_parcel(bell_engine *engine) {
    engine_host *host = engine->host;
    if (!host->has_packet)
        return NULL;
    const wire_packet *packet = (const wire_packet *)host->outgoing.words.items;
    size_t count = 0;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family != WIRE_BLOCKS || command->operation != WIRE_BIND)
            continue;
        if (!BELL_RESERVE(&engine->allocator, host->blocks, count + 1))
            return NULL;
        host->blocks.items[count] =
            (byte_span){host->outgoing.memories.items[count], ((const wire_bind *)command)->byte_count};
        count++;
    }
    host->parcel =
        (parcel){{packet, packet->byte_count}, host->outgoing.report_bytes, count, host->blocks.items};
    host->has_packet = false;
    return &host->parcel;
}
