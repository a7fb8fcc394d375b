// A decoder's module: the native code for reading files, with the codecs of one family of formats.
//
// JavaScript may suspend any call here while it fetches what a read asks for, and make other files' calls
// meanwhile. A call that gives a pointer gives NULL after a failure.
#ifndef BELL_HOST_WASM_DECODER_EXPORTS_H
#define BELL_HOST_WASM_DECODER_EXPORTS_H

#include "asset/pack/checked_source.h"
#include "host/wasm/export.h"
#include "host/wasm/file_record.h"

/// Reads from the file whose call is running.
BELL_IMPORT(read)
bell_result bell_page_read(double offset, void *bytes, size_t byte_count, bell_error *error);

/// Says that the file should be opened by another module. Returns false if that one has been tried.
BELL_IMPORT(prefer) bool bell_page_prefer(const char *module);

typedef struct open_file open_file;

/// It lasts until the file's next call.
typedef struct file_result {
    byte_span record, samples;
    uint32_t is_streamed; ///< Its voices will read the file.
} file_result;

/// `layout` is NULL, or a copy from another memory that is given its `digests` here. Both must outlast the
/// file.
BELL_EXPORT(bell_file_open)
open_file *bell_file_open(double byte_count, artifact_layout *layout, sha256_digest *digests,
                          bell_error *error);

/// Checks every part of an artifact, whatever its format.
BELL_EXPORT(bell_file_check)
bool bell_file_check(double byte_count, artifact_layout *layout, sha256_digest *digests, bell_error *error);

/// Says that the file is only the sound of another, which the browser has decoded.
BELL_EXPORT(bell_file_stand_in)
void bell_file_stand_in(open_file *file, const char *format, double byte_count);

/// Decodes what a clip holds.
BELL_EXPORT(bell_file_load)
const file_result *bell_file_load(open_file *file, const load_order *order, bell_error *error);

/// Decodes interleaved floats, as far as the file has them.
BELL_EXPORT(bell_file_decode)
const file_result *bell_file_decode(open_file *file, double first_frame, double frame_count,
                                    bell_error *error);

/// Readies the file for a voice, if it is still what the clip was loaded from.
BELL_EXPORT(bell_file_play)
bool bell_file_play(open_file *file, uint32_t rate, uint32_t channel_count, uint32_t frame_count,
                    bool is_remote, bell_error *error);

/// Decodes a window of a stream.
BELL_EXPORT(bell_file_window)
const file_result *bell_file_window(open_file *file, uint32_t number, sample_format format,
                                    bell_error *error);

/// NULL is allowed.
BELL_EXPORT(bell_file_close) void bell_file_close(open_file *file);

#endif
