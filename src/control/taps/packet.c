// The taps' part of packets and reports.
#include "control/engine.h"

static tap_history *history_of(const tap_store *store, uint32_t number) {
    const tap_record *tap = store->pool.entries.items[number].item;
    return tap ? tap->history : NULL;
}

static void receive(tap_history *history, const wire_tap_report *report, uint64_t frame) {
    for (uint32_t i = 0; i < report->chunk_count; i++)
        history->chunks[bell_chunk_index(frame, report->chunk_count - i, history->chunk_count)] =
            report->chunks[i];
    history->levels.max_peak = report->max_peak;
    history->levels.momentary_lufs = report->momentary_lufs;
    history->levels.short_term_lufs = report->short_term_lufs;
    history->levels.integrated_lufs = report->integrated_lufs;
    history->levels.range_lu = report->range_lu;
}

void bell_taps_receive(bell_engine *engine, const wire_report *report) {
    for (size_t offset = 0; offset < report->tap_bytes;) {
        const wire_tap_report *one = (const void *)((const char *)bell_report_taps(report) + offset);
        tap_history *history = history_of(&engine->taps, one->number);
        if (history && report->sequence >= history->start_sequence)
            receive(history, one, report->frame);
        offset += bell_tap_report_bytes(one->chunk_count);
    }
}

size_t bell_taps_packet_bytes(const bell_engine *engine) {
    return sizeof(wire_tap_seen) + engine->taps.pool.entries.count * sizeof(wire_tap_place);
}

void bell_taps_write(bell_engine *engine, wire_packet *packet) {
    tap_store *store = &engine->taps;
    for (uint32_t word = 0; word * 64 < store->pool.entries.count; word++) {
        for (uint64_t *bits = &store->changed_bits[word]; *bits; *bits &= *bits - 1) {
            const uint32_t number = word * 64 + (uint32_t)__builtin_ctzll(*bits);
            const tap_history *history = history_of(store, number);
            wire_tap_place *place =
                bell_packet_append(packet, WIRE_TAPS, WIRE_TAP_PLACE, number, sizeof *place);
            *place = (wire_tap_place){place->command, history ? history->resource : 0, 0};
        }
    }
    if (store->pool.live_count) {
        wire_tap_seen *seen = bell_packet_append(packet, WIRE_TAPS, WIRE_TAP_SEEN, 0, sizeof *seen);
        seen->frame = engine->frame;
    }
}

size_t bell_taps_report_bytes(const bell_engine *engine) {
    return engine->taps.report_bytes;
}
