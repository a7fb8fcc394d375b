// Decodes the windows that render asks of one streamed voice.
#include "asset/decode/window_reader.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

void bell_reader_ask_for_start(window_reader *reader) {
    wire_windows *cache = reader->cache;
    for (uint32_t place = 0; place < 2; place++) {
        const uint32_t number = reader->start_frame / WIRE_WINDOW_FRAMES + place;
        if ((uint64_t)number * WIRE_WINDOW_FRAMES < reader->frame_count &&
            !bell_window_is_in_head(&cache->stream, number))
            cache->windows[place].wanted = bell_window_ticket(++cache->last_serial, number);
    }
}

window_request bell_reader_next(const window_reader *reader) {
    window_request next = {0};
    if (reader->cache->has_failed)
        return next;
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        const wire_window *window = &reader->cache->windows[place];
        const uint64_t ticket = window->wanted;
        if (ticket && ticket >= reader->first_ticket && ticket != window->held &&
            (!next.ticket || ticket < next.ticket))
            next = (window_request){ticket, place};
    }
    return next;
}

// A voice that runs on, in either direction, asks for each next window with the next serial number. After a
// seek the two are out of step.
bool bell_reader_is_overtaken(const window_reader *reader, window_request missed) {
    const uint64_t ticket = bell_reader_next(reader).ticket;
    const int64_t distance =
        (int64_t)bell_ticket_window_number(ticket) - (int64_t)bell_ticket_window_number(missed.ticket);
    const uint64_t serial_step = bell_window_ticket((uint64_t)(distance < 0 ? -distance : distance), 0);
    return distance && ticket == missed.ticket + serial_step + (uint64_t)distance;
}

bool bell_reader_skip_ahead(window_reader *reader, window_request missed) {
    const bool is_overtaken = bell_reader_is_overtaken(reader, missed);
    reader->first_ticket = 0;
    for (uint32_t place = 0; is_overtaken && place < WIRE_WINDOW_COUNT; place++) {
        const uint64_t ticket = reader->cache->windows[place].wanted;
        if (ticket != reader->cache->windows[place].held)
            reader->first_ticket = bell_max64(reader->first_ticket, ticket);
    }
    return is_overtaken;
}

static bell_result open_decoder(window_reader *reader, bell_error *error) {
    const decode_setup setup = {reader->allocator, reader->custom_formats, &reader->watch, reader->shelf};
    BELL_TRY(bell_decode_open(reader->source, &setup, &reader->decoder, error));
    return bell_decode_expect(reader->decoder, reader->rate, reader->cache->stream.channel_count,
                              reader->frame_count, error);
}

bell_result bell_reader_open(window_reader *reader, bell_error *error) {
    BELL_ASSERT(!reader->source && !reader->decoder);
    byte_source *source;
    BELL_TRY(reader->origin->open(reader->origin, SOURCE_FOR_STREAMING, &reader->watch, &source, error));
    reader->source = source;
    const bell_result result = open_decoder(reader, error);
    if (result != BELL_OK)
        bell_reader_close(reader);
    return result;
}

void *bell_window_allocate(wire_windows *cache, uint32_t place, const bell_allocator *allocator) {
    BELL_ASSERT(place < WIRE_WINDOW_COUNT);
    wire_window *window = &cache->windows[place];
    if (!window->memory)
        window->memory = bell_allocate_zeroed(allocator, 1, bell_window_bytes(&cache->stream));
    return window->memory;
}

bell_result bell_reader_fill(window_reader *reader, window_request request, bell_error *error) {
    BELL_ASSERT(reader->decoder);
    wire_windows *cache = reader->cache;
    const sample_view window =
        bell_window_view(&cache->stream, bell_window_allocate(cache, request.place, reader->allocator));
    if (!window.memory)
        return BELL_FAIL_MEMORY(error, "a stream's buffer");
    bell_decode_avoid_searches(reader->decoder, reader->first_ticket != 0);
    BELL_TRY(bell_decode_window(reader->decoder, bell_ticket_window_number(request.ticket), window, error));
    cache->windows[request.place].held = request.ticket;
    return BELL_OK;
}

void bell_reader_fail(window_reader *reader, const bell_error *error) {
    if (reader->cache->has_failed)
        return;
    reader->error = *error;
    if (reader->origin->label)
        bell_error_add_subject(&reader->error, reader->origin->label);
    reader->cache->has_failed = true;
}

void bell_reader_close(window_reader *reader) {
    bell_decode_close(reader->decoder);
    if (reader->source)
        reader->source->close(reader->source);
    reader->decoder = NULL;
    reader->source = NULL;
}
