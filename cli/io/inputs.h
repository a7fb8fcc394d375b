// The files that this run of the command reads, which no output may replace.
//
// A file is known by its os_identity, so the spelling of a path and any link to it make no difference.
#ifndef BELL_CLI_IO_INPUTS_H
#define BELL_CLI_IO_INPUTS_H

#include "os/os.h"

#include <bellcote/engine.h>

/// Notes the file at a path, if there is a regular one.
void inputs_add(const char *path);

/// Notes all that a scene and its banks name, whether it is played or not, and the takes that its engine
/// found.
void inputs_add_scene(const char *path, bell_engine *engine);

bool inputs_include(os_facts file);

#endif
