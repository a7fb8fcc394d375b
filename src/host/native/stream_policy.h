// What a native host decides and checks for streams and encoded clips. A browser has no use for any of it:
// all its reads are slow, and it decodes a file whole as it loads.
#ifndef BELL_HOST_NATIVE_STREAM_POLICY_H
#define BELL_HOST_NATIVE_STREAM_POLICY_H

#include "control/clips/load_job.h"

/// A clip_host's `grants_head`.
bool bell_stream_grant_head(bell_engine *engine, clip_content *content);

/// A clip_host's `frames_ahead`.
uint32_t bell_stream_frames_ahead(const bell_engine *engine, const clip_content *content);

/// A clip_host's `finish_copy`. It looks for damage, so that the load tells of it and no voice is the first
/// to find it.
bell_result bell_check_copy(load_job *job, const file_decoder *original);

#endif
