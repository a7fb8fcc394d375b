// What the parts of the HDF5 reader share: checked reads, and the search for an object's messages.
#ifndef BELL_ASSET_HRTF_HDF5_CURSOR_H
#define BELL_ASSET_HRTF_HDF5_CURSOR_H

#include "asset/hrtf/hdf5.h"

/// A stretch of the file, which always lies within it. Reading past its end fails the file, and gives zeros.
typedef struct hdf5_cursor {
    hdf5_file *file;
    uint64_t at, end;
} hdf5_cursor;

typedef enum hdf5_message {
    HDF5_DATASPACE = 0x01,
    HDF5_LINK_INFO = 0x02,
    HDF5_DATATYPE = 0x03,
    HDF5_LINK = 0x06,
    HDF5_LAYOUT = 0x08,
    HDF5_FILTERS = 0x0B,
    HDF5_ATTRIBUTE = 0x0C,
    HDF5_CONTINUATION = 0x10,
    HDF5_SYMBOL_TABLE = 0x11,
    HDF5_ATTRIBUTE_INFO = 0x15,
} hdf5_message;

/// Each records a failure, unless there is one already, and returns false.
bool bell_hdf5_fail(hdf5_file *file);
bool bell_hdf5_refuse(hdf5_file *file, const char *feature);

/// Counts work. Returns false if the budget is spent, or the file has failed in any other way.
bool bell_hdf5_spend(hdf5_file *file, uint64_t byte_count);

/// All from an address on, past the signature that must stand there. That may be "".
hdf5_cursor bell_hdf5_at(hdf5_file *file, uint64_t address, const char *signature);

/// Moves past some bytes, and returns them.
hdf5_cursor bell_hdf5_take(hdf5_cursor *from, uint64_t byte_count);

/// Moves past a number of up to 8 bytes.
uint64_t bell_hdf5_number(hdf5_cursor *from, uint32_t byte_count);

/// Moves past an address. One that is undefined is 0.
uint64_t bell_hdf5_address(hdf5_cursor *from);

/// Fails the file unless the 4 bytes at `checksum_at` are the checksum of `block`, in which they count as
/// zero.
void bell_hdf5_verify(hdf5_cursor block, uint64_t checksum_at);

/// The content of an object's first message of a type. If there is none, its `file` is NULL.
hdf5_cursor bell_hdf5_message(hdf5_file *file, uint64_t object, hdf5_message type);

static inline bool bell_hdf5_has(const hdf5_cursor *from, uint64_t byte_count) {
    return from->file->result == BELL_OK && byte_count <= from->end - from->at;
}

#endif
