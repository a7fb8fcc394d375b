// Checks the taps, their groups and the room for their reports.
#include "control/validate/validation.h"

violation bell_validate_taps_of(validation *run, const inserts *holder) {
    const tap_group *group = holder->taps;
    if (!group)
        return NULL;
    REQUIRE(group->holder == holder && group->first, "a group of taps has a holder and a tap");
    for (const tap_record *tap = group->first; tap; tap = tap->next) {
        REQUIRE(tap->group == group && bell_pool_get(&run->engine->taps.pool, tap->handle.id) == tap,
                "a group lists only its own taps");
        REQUIRE(++run->tap_count <= run->engine->taps.pool.live_count, "each tap is in one group");
    }
    return bell_validate_owned(run, group->resource, RESOURCE_TAP_SET);
}

static violation check_tap(validation *run, const void *object, uint64_t id) {
    const tap_record *tap = object;
    REQUIRE(tap->handle.id == id && bell_handle_index(id) < BELL_MAX_TAPS, "a tap knows its number");
    REQUIRE(tap->history && tap->history->chunk_count * WIRE_CHUNK_FRAMES >= tap->options.window_frames,
            "a tap's history holds its window");
    run->tap_report_bytes += bell_tap_report_bytes(tap->history->chunk_count);
    return bell_validate_owned(run, tap->history->resource, RESOURCE_TAP);
}

violation bell_validate_taps(validation *run) {
    const tap_store *store = &run->engine->taps;
    CHECK(bell_validate_pool(run, &store->pool, check_tap));
    REQUIRE(run->tap_count == store->pool.live_count, "each tap is in one group");
    REQUIRE(run->tap_report_bytes == store->report_bytes, "a report has room for every tap");
    return NULL;
}
