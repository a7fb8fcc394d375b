// Takes the measurements out of a SOFA file and into the listener's space.
#include "asset/hrtf/sofa.h"

#include "base/error.h"

#if BELL_WITH_SOFA

#include "asset/hrtf/fit.h"
#include "base/memory.h"

#include <string.h>

#define HINT "Use a SOFA file of the SimpleFreeFieldHRIR convention."

static const char *const names[SOFA_VARIABLE_COUNT] = {"Data.IR",        "Data.SamplingRate", "Data.Delay",
                                                       "SourcePosition", "ListenerPosition",  "ListenerView",
                                                       "ListenerUp"};

/// A variable has one row for all measurements or a row for each. Those that are not `needed` may be absent.
static bell_result check_rows(const sofa_set *set, sofa_variable variable, uint32_t width, bool needed,
                              bell_error *error) {
    const uint32_t count = set->arrays[variable].count,
                   measurement_count = set->arrays[SOFA_RESPONSES].sizes[0];
    if (count == width || count == (uint64_t)width * measurement_count || (count == 0 && !needed))
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_FORMAT, HINT, "%s has %u values, which does not suit %u measurements",
                     names[variable], count, measurement_count);
}

static bell_result check(const sofa_set *set, bell_error *error) {
    const hdf5_array *responses = &set->arrays[SOFA_RESPONSES], *rates = &set->arrays[SOFA_RATE];
    if (strcmp(set->data_type.text, "FIR") != 0)
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "its DataType is not FIR");
    if (responses->rank != 3 || !responses->count)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, HINT,
                         "Data.IR does not hold a response for each measurement and receiver");
    if (responses->sizes[1] != 2)
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "it has %u receivers, not two ears",
                         responses->sizes[1]);
    BELL_TRY(check_rows(set, SOFA_RATE, 1, true, error));
    for (uint32_t i = 1; i < rates->count; i++)
        if (rates->values[i] != rates->values[0])
            return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "its measurements differ in sample rate");
    BELL_TRY(check_rows(set, SOFA_DELAY, 2, false, error));
    for (sofa_variable point = SOFA_SOURCE; point <= SOFA_UP; point++)
        BELL_TRY(check_rows(set, point, 3, point == SOFA_SOURCE, error));
    return BELL_OK;
}

static const float *row_of(const hdf5_array *array, uint32_t measurement, uint32_t width) {
    return array->count ? array->values + (array->count > width ? (size_t)measurement * width : 0) : NULL;
}

/// A measurement's point in SOFA's own space: x forward, y left, z up. `typed` names the coordinate system.
static bell_vec3 point_of(const sofa_set *set, sofa_variable variable, sofa_variable typed,
                          uint32_t measurement, bell_vec3 usual) {
    const float *row = row_of(&set->arrays[variable], measurement, 3);
    if (!row)
        return usual;
    if (strcmp(set->coordinates[typed].text, "spherical") != 0)
        return (bell_vec3){row[0], row[1], row[2]};
    const double azimuth = fmod(row[0], 360) * BELL_PI / 180, elevation = fmod(row[1], 360) * BELL_PI / 180;
    if (isnan(azimuth + elevation))
        return (bell_vec3){NAN, NAN, NAN};
    const double radius = row[2] * bell_cos(elevation);
    return (bell_vec3){(float)(radius * bell_cos(azimuth)), (float)(radius * bell_sin(azimuth)),
                       (float)(row[2] * bell_sin(elevation))};
}

static bell_vec3 cross(bell_vec3 a, bell_vec3 b) {
    return (bell_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static float length_along(bell_vec3 v, bell_vec3 axis) {
    return (v.x * axis.x + v.y * axis.y + v.z * axis.z) /
           sqrtf(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
}

/// Some sets move the source, and some turn the listener.
static bell_vec3 source_from_listener(const sofa_set *set, uint32_t measurement) {
    const bell_vec3 origin = {0, 0, 0};
    const bell_vec3 source = point_of(set, SOFA_SOURCE, SOFA_SOURCE, measurement, origin);
    const bell_vec3 listener = point_of(set, SOFA_LISTENER, SOFA_LISTENER, measurement, origin);
    const bell_vec3 view = point_of(set, SOFA_VIEW, SOFA_VIEW, measurement, (bell_vec3){1, 0, 0});
    // ListenerUp shares the view's coordinate system, unless it names its own. Files with a spherical view
    // often leave it at the Cartesian (0, 0, 1) all the same, which as angles would be straight ahead.
    const float *up_row = row_of(&set->arrays[SOFA_UP], measurement, 3);
    const bool is_upright = !up_row || (up_row[0] == 0 && up_row[1] == 0 && up_row[2] > 0);
    const sofa_variable up_typed = set->coordinates[SOFA_UP].text[0] ? SOFA_UP : SOFA_VIEW;
    const bell_vec3 up =
        is_upright ? (bell_vec3){0, 0, 1} : point_of(set, SOFA_UP, up_typed, measurement, origin);

    const bell_vec3 offset = {source.x - listener.x, source.y - listener.y, source.z - listener.z};
    const bell_vec3 right = cross(view, up);
    return (bell_vec3){length_along(offset, right), length_along(offset, cross(right, view)),
                       -length_along(offset, view)};
}

bell_result bell_sofa_fit(const bell_allocator *allocator, const sofa_set *set, hrtf_model *model,
                          bell_error *error) {
    BELL_TRY(check(set, error));
    const hdf5_array *responses = &set->arrays[SOFA_RESPONSES];
    const uint32_t count = responses->sizes[0];
    bell_vec3 *positions = bell_allocate_zeroed(allocator, count, sizeof *positions);
    float *delays = bell_allocate_zeroed(allocator, count, 2 * sizeof *delays);
    bell_result result;
    if (positions && delays) {
        for (uint32_t i = 0; i < count; i++) {
            positions[i] = source_from_listener(set, i);
            const float *delay = row_of(&set->arrays[SOFA_DELAY], i, 2);
            if (delay)
                memcpy(delays + 2 * (size_t)i, delay, 2 * sizeof *delay);
        }
        const hrtf_measurements measurements = {
            count,     responses->sizes[2], set->arrays[SOFA_RATE].values[0],
            positions, responses->values,   delays};
        result = bell_hrtf_fit(allocator, &measurements, model, error);
    } else {
        result = BELL_FAIL_MEMORY(error, "the SOFA file's directions");
    }
    bell_free(allocator, delays);
    bell_free(allocator, positions);
    return result;
}

bell_result bell_sofa_parse(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                            sofa_set *set, bell_error *error) {
    hdf5_file file;
    *set = (sofa_set){0};
    BELL_TRY(bell_hdf5_open(&file, bytes, byte_count, error));
    set->data_type = bell_hdf5_attribute(&file, file.root, "DataType");
    for (sofa_variable i = 0; i < SOFA_VARIABLE_COUNT; i++) {
        const uint64_t object = bell_hdf5_find(&file, names[i]);
        set->coordinates[i] = bell_hdf5_attribute(&file, object, "Type");
        set->arrays[i] = bell_hdf5_read_array(&file, object, allocator);
    }
    return file.result;
}

void bell_sofa_free(const bell_allocator *allocator, sofa_set *set) {
    for (sofa_variable i = 0; i < SOFA_VARIABLE_COUNT; i++)
        bell_free(allocator, set->arrays[i].values);
}

bell_result bell_sofa_read(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                           hrtf_model *model, bell_error *error) {
    sofa_set set;
    bell_result result = bell_sofa_parse(allocator, bytes, byte_count, &set, error);
    if (result == BELL_OK)
        result = bell_sofa_fit(allocator, &set, model, error);
    bell_sofa_free(allocator, &set);
    return result;
}

#else

bell_result bell_sofa_read(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                           hrtf_model *model, bell_error *error) {
    (void)allocator, (void)bytes, (void)byte_count, (void)model;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Cook it with `bellcote hrtf`, or natively build with zlib and BELL_WITH_SOFA.",
                     "it is not a cooked head, and this build cannot read SOFA files");
}

#endif
