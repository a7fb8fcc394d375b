// Audio files, which JavaScript has decoded in other modules. This stands in for what
// control/clips/load_file.h declares.
//
// Like a file's read (see sources.c), an import here fails until JavaScript has the answer, and is then
// called again.
#ifndef BELL_HOST_WASM_FILES_H
#define BELL_HOST_WASM_FILES_H

#include "asset/io/origin.h"
#include "host/wasm/export.h"
#include "host/wasm/file_record.h"

/// An origin, as JavaScript reads it. What does not apply is empty.
typedef struct page_file {
    byte_span identity, bytes, layout, digests;
    const char *path;
} page_file;

/// Gives a record in memory from bell_worklet_allocate, for the caller to free.
BELL_IMPORT(load_file)
bell_result bell_page_load_file(const page_file *file, const load_order *order, size_t order_bytes,
                                bool is_stream, file_record **record, bell_error *error);

/// Copies the samples of the file that was just loaded. Unless they are needed `at_once`, that may be put off
/// until the job is finished.
BELL_IMPORT(take_samples) void bell_page_take_samples(void *samples, bool at_once);

/// Says that the voices of `origin` will stream the file that was just loaded.
BELL_IMPORT(keep_stream) void bell_page_keep_stream(const clip_origin *origin);

/// Says that such an origin is gone.
BELL_IMPORT(forget_stream) void bell_page_forget_stream(const clip_origin *origin);

/// Checks all of a pack's artifact against its hashes.
BELL_IMPORT(check_file) bell_result bell_page_check_file(const page_file *file, bell_error *error);

/// Describes a record as bell_decoder_get_info would its file. The result points into the record.
BELL_EXPORT(bell_page_describe) void bell_page_describe(file_record *record, bell_decoder_info *info);

#endif
