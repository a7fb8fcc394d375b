// The work of a job that loads a file: what it decodes now, and what it keeps to decode later.
#ifndef BELL_CONTROL_CLIPS_LOAD_FILE_H
#define BELL_CONTROL_CLIPS_LOAD_FILE_H

#include "control/clips/load_job.h"

typedef bell_result file_task(load_job *job, byte_source *source, file_decoder *decoder);

/// Opens a file and a decoder for it, runs `task`, and closes both. An error is left in the job.
bell_result bell_job_with_file(load_job *job, const clip_origin *origin, file_task *task);

/// Leaves the edited data in the job, and for an encoded clip the copy. Discard them after a failure.
bell_result bell_job_read_file(load_job *job);

/// Reads all of an origin that has a layout, and checks it against its hashes.
bell_result bell_artifact_check(const clip_origin *origin, bell_error *error);

#endif
