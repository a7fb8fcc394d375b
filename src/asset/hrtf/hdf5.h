// Reads the part of HDF5 that SOFA files use: the root group's arrays of numbers, and attributes of text.
//
// Every read is checked against the file's bounds, and all work counts against a budget that follows its
// size. So no damage can make the reader crash or hang. The first failure stays in `result`, and later calls
// find nothing.
#ifndef BELL_ASSET_HRTF_HDF5_H
#define BELL_ASSET_HRTF_HDF5_H

#include <bellcote/base.h>

#define BELL_HDF5_MAX_RANK 4

typedef struct hdf5_file {
    const uint8_t *bytes;
    uint64_t byte_count;
    uint32_t address_bytes, length_bytes;
    uint64_t root;      ///< The root group. An object is known by its address, and 0 is none.
    uint64_t work_left; ///< In bytes.
    bell_result result;
    bell_error *error;
} hdf5_file;

/// All zero is an array that the file lacks.
typedef struct hdf5_array {
    float *values;
    uint32_t count, rank, sizes[BELL_HDF5_MAX_RANK];
} hdf5_array;

/// An attribute's text, cut to fit. It is empty if there is none.
typedef struct hdf5_text {
    char text[32];
} hdf5_text;

/// The bytes are borrowed. Failures of this and of later calls go to `error`.
bell_result bell_hdf5_open(hdf5_file *file, const void *bytes, size_t byte_count, bell_error *error);

/// The object of a name in the root group, or 0.
uint64_t bell_hdf5_find(hdf5_file *file, const char *name);

hdf5_text bell_hdf5_attribute(hdf5_file *file, uint64_t object, const char *name);

/// Reads a dataset of numbers. The caller frees the values, also after a failure.
hdf5_array bell_hdf5_read_array(hdf5_file *file, uint64_t object, const bell_allocator *allocator);

#endif
