// Finds which files, in a folder or on a list, are takes of which cues.
#ifndef BELL_HOST_COMMON_TAKE_FILES_H
#define BELL_HOST_COMMON_TAKE_FILES_H

#include "asset/takes/names.h"

#include <bellcote/take.h>

/// Runs a search, whose paths come from `options`. For a preload, a loading thread lists and matches them.
/// The handler is called on this thread.
bell_result bell_takes_search(bell_engine *engine, const bell_take_options *options, take_search search);

#endif
