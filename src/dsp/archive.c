// Saves and loads single fields.
#include "dsp/archive.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

void bell_archive_bytes(archive *store, void *bytes, size_t byte_count) {
    if (byte_count > store->left_bytes) {
        store->has_failed = true;
        return;
    }
    memcpy(store->is_loading ? bytes : store->next, store->is_loading ? store->next : bytes, byte_count);
    store->next += byte_count;
    store->left_bytes -= byte_count;
}

uint32_t bell_archive_count(archive *store, uint32_t value, uint32_t most) {
    bell_archive_bytes(store, &value, sizeof value);
    return bell_archive_require(store, value <= most) || !store->is_loading ? value : 0;
}

void bell_archive_number(archive *store, float *value, float low, float high) {
    bell_archive_bytes(store, value, sizeof *value);
    bell_archive_require(store, *value >= low && *value <= high);
}

void bell_archive_ramp(archive *store, ramp *line, float low, float high) {
    const float rounding = 1e-5f * bell_maxf(fabsf(low), fabsf(high));
    bell_archive_number(store, &line->target, low, high);
    bell_archive_number(store, &line->slope, -2 * BELL_MODEST, 2 * BELL_MODEST);
    BELL_ARCHIVE_COUNT(store, line->frames_left, BELL_BRIEF_FRAMES);
    const float now = bell_ramp_at(line, 0);
    bell_archive_require(store, now >= low - rounding && now <= high + rounding);
}

void bell_archive_floats(archive *store, void *floats, size_t byte_count) {
    bell_archive_bytes(store, floats, byte_count);
    float *values = floats;
    for (size_t i = 0; store->is_loading && i < byte_count / sizeof *values; i++)
        values[i] = fabsf(values[i]) <= BELL_MODEST ? values[i] : 0;
}

void bell_archive_doubles(archive *store, void *doubles, size_t byte_count) {
    bell_archive_bytes(store, doubles, byte_count);
    double *values = doubles;
    for (size_t i = 0; store->is_loading && i < byte_count / sizeof *values; i++)
        values[i] = fabs(values[i]) <= BELL_MODEST ? values[i] : 0;
}

bool bell_archive_has_sound(archive *store) {
    const bool is_there = bell_archive_count(store, !store->omits_sound, true);
    store->omitted_count += !is_there;
    return is_there;
}
