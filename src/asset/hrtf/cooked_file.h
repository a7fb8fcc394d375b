// A cooked head: the file that holds an HRTF which is already fitted, so that loading needs no SOFA reader
// and no fit. Numbers are little-endian.
#ifndef BELL_ASSET_HRTF_COOKED_FILE_H
#define BELL_ASSET_HRTF_COOKED_FILE_H

#include "dsp/space/hrtf.h"

#define BELL_HRTF_FILE_MAGIC "BELLHRTF"

typedef struct hrtf_file {
    char magic[8];
    uint32_t version;
    uint32_t checksum; ///< The model's 32-bit FNV-1a.
    hrtf_model model;
    uint16_t reserved; ///< 0.
} hrtf_file;

/// Fills in every field but the model.
void bell_hrtf_file_seal(hrtf_file *file);

/// Checks a file of `byte_count` bytes, of which `file` holds as many as fit.
bell_result bell_hrtf_file_check(const hrtf_file *file, uint64_t byte_count, bell_error *error);

#endif
