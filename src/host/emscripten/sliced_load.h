// Runs a load job in steps that are each a small part of a frame, for a host that has no thread to run it on.
//
// A file that is decoded whole takes a step for each window. Any other job is one step: a stream's head, a
// recipe or a document.
#ifndef BELL_HOST_EMSCRIPTEN_SLICED_LOAD_H
#define BELL_HOST_EMSCRIPTEN_SLICED_LOAD_H

#include "control/clips/load_job.h"

/// To begin, set `job` in one that is all zero. It is all zero again once the job is done.
typedef struct sliced_load {
    load_job *job;
    byte_source *source;
    file_decoder *decoder;
    float *window;
    uint32_t next_frame;
} sliced_load;

void bell_sliced_load_step(sliced_load *load);

#endif
