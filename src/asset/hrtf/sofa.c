// Takes the measurements out of a SOFA file and into the listener's space.
#include "asset/hrtf/sofa.h"

#include "base/error.h"

#if BELL_WITH_SOFA

#include "asset/hrtf/fit.h"
#include "base/memory.h"

#include <mysofa.h>
#include <string.h>

#define HINT "Use a SOFA file of the SimpleFreeFieldHRIR convention."

static bool has_attribute(struct MYSOFA_ATTRIBUTE *attributes, char *name, const char *value) {
    const char *found = mysofa_getAttribute(attributes, name);
    return found && strcmp(found, value) == 0;
}

/// A variable has one row for all measurements or a row for each. Those that are not `needed` may be absent.
static bell_result check_rows(const struct MYSOFA_HRTF *file, const struct MYSOFA_ARRAY *array,
                              const char *name, uint32_t width, bool needed, bell_error *error) {
    const uint32_t count = array->values ? array->elements : 0;
    if (count == width || count == (uint64_t)width * file->M || (count == 0 && !needed))
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_FORMAT, HINT, "%s has %u values, which does not suit %u measurements",
                     name, count, file->M);
}

/// mysofa_check is not used: it refuses valid files for details that do not matter here, such as ears that
/// are not exactly opposite, and it does not compare the arrays' sizes with the dimensions.
static bell_result check(const struct MYSOFA_HRTF *file, bell_error *error) {
    if (!has_attribute(file->attributes, "DataType", "FIR"))
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "its DataType is not FIR");
    if (file->R != 2)
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "it has %u receivers, not two ears", file->R);
    if (!file->DataIR.values || !file->DataIR.elements || file->DataIR.elements % 2 ||
        file->DataIR.elements / 2 != (uint64_t)file->M * file->N)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, HINT, "Data.IR does not hold %u pairs of %u samples",
                         file->M, file->N);
    BELL_TRY(check_rows(file, &file->DataSamplingRate, "Data.SamplingRate", 1, true, error));
    for (uint32_t i = 1; i < file->DataSamplingRate.elements; i++)
        if (file->DataSamplingRate.values[i] != file->DataSamplingRate.values[0])
            return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, HINT, "its measurements differ in sample rate");
    BELL_TRY(check_rows(file, &file->DataDelay, "Data.Delay", 2, false, error));
    BELL_TRY(check_rows(file, &file->SourcePosition, "SourcePosition", 3, true, error));
    BELL_TRY(check_rows(file, &file->ListenerPosition, "ListenerPosition", 3, false, error));
    BELL_TRY(check_rows(file, &file->ListenerView, "ListenerView", 3, false, error));
    return check_rows(file, &file->ListenerUp, "ListenerUp", 3, false, error);
}

static const float *row_of(const struct MYSOFA_ARRAY *array, uint32_t measurement, uint32_t width) {
    if (!array->values || !array->elements)
        return NULL;
    return array->values + (array->elements > width ? (size_t)measurement * width : 0);
}

/// A measurement's point in SOFA's own space: x forward, y left, z up. `typed` names the coordinate system.
/// mysofa_tocartesian would do this with the C library's sine, whose bits differ between platforms.
static bell_vec3 point_of(const struct MYSOFA_ARRAY *array, const struct MYSOFA_ARRAY *typed,
                          uint32_t measurement, bell_vec3 usual) {
    const float *row = row_of(array, measurement, 3);
    if (!row)
        return usual;
    if (!has_attribute(typed->attributes, "Type", "spherical"))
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
static bell_vec3 source_from_listener(const struct MYSOFA_HRTF *file, uint32_t measurement) {
    const bell_vec3 origin = {0, 0, 0};
    const bell_vec3 source = point_of(&file->SourcePosition, &file->SourcePosition, measurement, origin);
    const bell_vec3 listener =
        point_of(&file->ListenerPosition, &file->ListenerPosition, measurement, origin);
    const bell_vec3 view =
        point_of(&file->ListenerView, &file->ListenerView, measurement, (bell_vec3){1, 0, 0});
    // ListenerUp shares the view's coordinate system, unless it names its own. Files with a spherical view
    // often leave it at the Cartesian (0, 0, 1) all the same, which as angles would be straight ahead.
    const float *up_row = row_of(&file->ListenerUp, measurement, 3);
    const bool is_upright = !up_row || (up_row[0] == 0 && up_row[1] == 0 && up_row[2] > 0);
    const struct MYSOFA_ARRAY *up_typed =
        mysofa_getAttribute(file->ListenerUp.attributes, "Type") ? &file->ListenerUp : &file->ListenerView;
    const bell_vec3 up =
        is_upright ? (bell_vec3){0, 0, 1} : point_of(&file->ListenerUp, up_typed, measurement, origin);

    const bell_vec3 offset = {source.x - listener.x, source.y - listener.y, source.z - listener.z};
    const bell_vec3 right = cross(view, up);
    return (bell_vec3){length_along(offset, right), length_along(offset, cross(right, view)),
                       -length_along(offset, view)};
}

static bell_result fit(const bell_allocator *allocator, const struct MYSOFA_HRTF *file, hrtf_model *model,
                       bell_error *error) {
    BELL_TRY(check(file, error));
    bell_vec3 *positions = bell_allocate_zeroed(allocator, file->M, sizeof *positions);
    float *delays = bell_allocate_zeroed(allocator, file->M, 2 * sizeof *delays);
    bell_result result;
    if (positions && delays) {
        for (uint32_t i = 0; i < file->M; i++) {
            positions[i] = source_from_listener(file, i);
            const float *delay = row_of(&file->DataDelay, i, 2);
            if (delay)
                memcpy(delays + 2 * (size_t)i, delay, 2 * sizeof *delay);
        }
        const hrtf_measurements set = {
            file->M, file->N, file->DataSamplingRate.values[0], positions, file->DataIR.values, delays};
        result = bell_hrtf_fit(allocator, &set, model, error);
    } else {
        result = BELL_FAIL_MEMORY(error, "the SOFA file's directions");
    }
    bell_free(allocator, delays);
    bell_free(allocator, positions);
    return result;
}

/// A SOFA file is an HDF5 file, which states its length near its start. libmysofa 1.3 reads out of bounds
/// when the bytes end before that.
static bell_result check_length(const uint8_t *bytes, size_t byte_count, bell_error *error) {
    static const char signature[] = "\x89HDF\r\n\x1a\n";
    if (byte_count < 64 || memcmp(bytes, signature, sizeof signature - 1) != 0)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, HINT, "it is not a SOFA file");
    // In each version of the superblock, the end of the file is the third address.
    const size_t version = bytes[8], address_bytes = bytes[version < 2 ? 13 : 9];
    const size_t first_address = version < 2 ? 24 + 4 * version : 12;
    if (address_bytes > sizeof(uint64_t))
        return BELL_FAIL(error, BELL_ERROR_FORMAT, HINT, "its header is damaged");
    unsigned long long length = 0;
    for (size_t i = address_bytes; i-- > 0;)
        length = length << 8 | bytes[first_address + 2 * address_bytes + i];
    if (length > byte_count)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, "Copy or download the file again.",
                         "it is cut short: it has %zu of its %llu bytes", byte_count, length);
    return BELL_OK;
}

bell_result bell_sofa_read(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                           const char *system_path, hrtf_model *model, bell_error *error) {
    BELL_TRY(check_length(bytes, byte_count, error));
    int code = MYSOFA_OK;
    struct MYSOFA_HRTF *file =
        system_path ? mysofa_load(system_path, &code) : mysofa_load_data(bytes, byte_count, &code);
    bell_result result;
    if (file && code == MYSOFA_OK)
        result = fit(allocator, file, model, error);
    else
        result = BELL_FAIL(error, BELL_ERROR_FORMAT, HINT,
                           "it is damaged, or uses a part of HDF5 that libmysofa cannot read (its error %d)",
                           code);
    mysofa_free(file);
    return result;
}

#else

bell_result bell_sofa_read(const bell_allocator *allocator, const void *bytes, size_t byte_count,
                           const char *system_path, hrtf_model *model, bell_error *error) {
    (void)allocator, (void)bytes, (void)byte_count, (void)system_path, (void)model;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Cook it with `bellcote hrtf`, or natively build with libmysofa and BELL_WITH_SOFA.",
                     "it is not a cooked head, and this build cannot read SOFA files");
}

#endif
