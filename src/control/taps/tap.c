// Adding, changing and removing taps.
#include "base/assert.h"
#include "base/maths.h"
#include "base/sized.h"
#include "control/engine.h"
#include "dsp/analysis/loudness.h"
#include "options/tables.h"

#include <math.h>

void bell_tap_options_init(bell_tap_options *options, size_t size) {
    bell_options_fill(&bell_tap_table, options, size);
}

static bell_result check_above(bell_error *error, const char *high_field, float high, const char *low_field,
                               float low) {
    if (high < low + 1)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "%s is %g, but must be at least 1 above %s, which is %g", high_field, high,
                         low_field, low);
    return BELL_OK;
}

static bell_result read_options(bell_engine *engine, const tap_group *group, const bell_tap_options *given,
                                bell_tap_options *options) {
    bell_error *error = &engine->error;
    BELL_TRY(bell_options_complete(&bell_tap_table, options, given, error));
    const uint32_t window = options->window_frames;
    BELL_TRY(
        bell_check_range(error, "channel", options->channel, BELL_ALL_CHANNELS, group->channel_count - 1));
    if (window < BELL_MIN_SPECTRUM_POINTS || window > BELL_MAX_SPECTRUM_POINTS || window & (window - 1))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "window_frames is %u, but must be a power of two from %d to %d", window,
                         BELL_MIN_SPECTRUM_POINTS, BELL_MAX_SPECTRUM_POINTS);
    BELL_TRY(bell_options_check(&bell_tap_table, options, error));
    BELL_TRY(check_above(error, "high_hz", options->high_hz, "low_hz", options->low_hz));
    return check_above(error, "ceiling_db", options->ceiling_db, "floor_db", options->floor_db);
}

static bell_result build_resource(bell_engine *engine, const tap_group *group,
                                  const bell_tap_options *options, tap_history *history) {
    const size_t ring_bytes = bell_align(sizeof(wire_tap) + history->chunk_count * sizeof(wire_chunk));
    const size_t byte_count = ring_bytes + (options->measure_loudness ? bell_loudness_bytes() : 0);
    BELL_TRY(bell_resources_reserve(engine, 1));
    wire_tap *tap = bell_allocate_zeroed(&engine->allocator, 1, byte_count);
    if (!tap)
        return BELL_FAIL_MEMORY(&engine->error, "a tap");
    *tap = (wire_tap){.set_resource = group->resource,
                      .point = options->point,
                      .channel = options->channel,
                      .chunk_count = history->chunk_count,
                      .meter_offset = options->measure_loudness ? (uint32_t)ring_bytes : 0};
    if (tap->meter_offset)
        bell_loudness_init((char *)tap + tap->meter_offset, engine->config.rate,
                           options->channel == BELL_ALL_CHANNELS ? engine->config.channel_count : 1);
    history->resource = bell_resource_add(engine, RESOURCE_TAP, tap, byte_count, NULL);
    return BELL_OK;
}

static bell_result build_history(bell_engine *engine, const tap_group *group, const bell_tap_options *options,
                                 tap_history **made) {
    const uint32_t window = options->window_frames;
    const uint32_t chunk_count = bell_max32(window, BELL_BLOCK_FRAMES) / WIRE_CHUNK_FRAMES;
    const size_t window_offset = bell_align(sizeof(tap_history) + chunk_count * sizeof(wire_chunk));
    const size_t spectrum_offset = window_offset + window * sizeof(float);
    tap_history *history =
        bell_allocate_zeroed(&engine->allocator, 1, spectrum_offset + bell_spectrum_bytes(window));
    if (!history)
        return BELL_FAIL_MEMORY(&engine->error, "a tap");
    history->start_sequence = engine->sequence;
    history->band_frame = engine->frame;
    history->levels = (bell_levels){sizeof(bell_levels), 0, 0, 0, -INFINITY, -INFINITY, -INFINITY, 0};
    history->window = (float *)((char *)history + window_offset);
    history->analyser = bell_spectrum_init((char *)history + spectrum_offset, window);
    history->chunk_count = chunk_count;
    const bell_result result = build_resource(engine, group, options, history);
    if (result != BELL_OK)
        bell_free(&engine->allocator, history);
    else
        *made = history;
    return result;
}

// Gives a tap another history, or none.
static void set_history(bell_engine *engine, tap_record *tap, tap_history *history) {
    tap_store *store = &engine->taps;
    if (tap->history) {
        BELL_ASSERT(store->report_bytes >= bell_tap_report_bytes(tap->history->chunk_count));
        store->report_bytes -= bell_tap_report_bytes(tap->history->chunk_count);
        bell_resource_retire(engine, tap->history->resource);
        bell_free(&engine->allocator, tap->history);
    }
    tap->history = history;
    store->report_bytes += history ? bell_tap_report_bytes(history->chunk_count) : 0;
    const uint32_t number = bell_handle_index(tap->handle.id);
    store->changed_bits[number / 64] |= (uint64_t)1 << number % 64;
    bell_inserts_notify(engine, tap->group->holder, INSERTS_TAPS);
}

static void connect(bell_engine *engine, inserts *holder, tap_group *group) {
    holder->taps = group;
    bell_inserts_notify(engine, holder, INSERTS_CONNECTION);
}

static void free_tap(bell_engine *engine, tap_record *tap) {
    tap_record **link = &tap->group->first;
    while (*link != tap)
        link = &(*link)->next;
    *link = tap->next;
    set_history(engine, tap, NULL);
    bell_pool_remove(&engine->taps.pool, tap->handle.id);
    bell_free(&engine->allocator, tap);
}

void bell_tap_group_free(bell_engine *engine, tap_group *group) {
    if (!group)
        return;
    for (tap_record *tap = group->first, *next; tap; tap = next) {
        next = tap->next;
        free_tap(engine, tap);
    }
    if (group->holder->taps == group) // Not so if its first tap was refused.
        connect(engine, group->holder, NULL);
    bell_resource_retire(engine, group->resource);
    bell_free(&engine->allocator, group);
}

static bell_result add_to_group(bell_engine *engine, tap_group *group, const bell_tap_options *given,
                                bell_tap *handle) {
    bell_tap_options options;
    tap_history *history;
    BELL_TRY(bell_check_given(&engine->error, "tap", handle));
    BELL_TRY(read_options(engine, group, given, &options));
    if (engine->taps.pool.live_count == BELL_MAX_TAPS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "the limit is %d taps", BELL_MAX_TAPS);
    if (!group->resource)
        BELL_TRY(
            bell_resource_add_zeroed(engine, RESOURCE_TAP_SET, sizeof(tap_set), "a tap", &group->resource));
    tap_record *tap = bell_allocate(&engine->allocator, sizeof *tap);
    const bell_result result = tap && bell_pool_reserve(&engine->taps.pool, &engine->allocator, 1)
                                   ? build_history(engine, group, &options, &history)
                                   : BELL_FAIL_MEMORY(&engine->error, "a tap");
    if (result != BELL_OK) {
        bell_free(&engine->allocator, tap);
        return result;
    }
    *tap = (tap_record){{bell_pool_add(&engine->taps.pool, tap)}, options, group, group->first, NULL};
    group->first = tap;
    set_history(engine, tap, history);
    connect(engine, group->holder, group);
    *handle = tap->handle;
    return BELL_OK;
}

bell_result bell_tap_add(bell_engine *engine, inserts *holder, uint32_t channel_count,
                         const bell_tap_options *options, bell_tap *tap) {
    tap_group *group = holder->taps;
    if (!group) {
        group = bell_allocate(&engine->allocator, sizeof *group);
        if (!group)
            return BELL_FAIL_MEMORY(&engine->error, "a tap");
        *group = (tap_group){.holder = holder, .channel_count = channel_count};
    }
    const bell_result result = add_to_group(engine, group, options, tap);
    if (!group->first)
        bell_tap_group_free(engine, group);
    return result;
}

bell_result bell_tap_resolve(bell_engine *engine, bell_tap tap, tap_record **record) {
    BELL_REQUIRE_ENGINE(engine);
    *record = bell_pool_get(&engine->taps.pool, tap.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "tap", tap.id);
}

static bell_result restart(bell_engine *engine, tap_record *tap, const bell_tap_options *options) {
    tap_history *history;
    BELL_TRY(build_history(engine, tap->group, options, &history));
    set_history(engine, tap, history);
    return BELL_OK;
}

bell_result bell_tap_set_options(bell_engine *engine, bell_tap handle, const bell_tap_options *given) {
    tap_record *tap;
    bell_tap_options options;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    BELL_TRY(read_options(engine, tap->group, given, &options));
    const bell_tap_options *old = &tap->options;
    if (options.point != old->point || options.channel != old->channel ||
        options.window_frames != old->window_frames || !options.measure_loudness != !old->measure_loudness)
        BELL_TRY(restart(engine, tap, &options));
    tap->options = options;
    return BELL_OK;
}

bell_result bell_tap_get_options(bell_engine *engine, bell_tap handle, bell_tap_options *options) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    return bell_sized_write(options, &tap->options, "bell_tap_options", &engine->error);
}

bell_result bell_tap_reset(bell_engine *engine, bell_tap handle) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    return restart(engine, tap, &tap->options);
}

bell_result bell_tap_remove(bell_engine *engine, bell_tap handle) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    tap_group *group = tap->group;
    free_tap(engine, tap);
    if (!group->first)
        bell_tap_group_free(engine, group);
    return BELL_OK;
}

bool bell_taps_are_at(const tap_group *group, bell_tap_point point) {
    const tap_record *tap = group ? group->first : NULL;
    while (tap && tap->options.point != point)
        tap = tap->next;
    return tap != NULL;
}

void bell_taps_destroy(bell_engine *engine) {
    bell_pool_free(&engine->taps.pool, &engine->allocator);
}
