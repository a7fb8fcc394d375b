// Turns one source (an audio file that a designer made) into an artifact (the file that a pack ships).
#ifndef BELL_CLI_COOK_ARTIFACT_H
#define BELL_CLI_COOK_ARTIFACT_H

#include "cook/folder.h"
#include "cook/sources.h"

/// Raise it whenever the same source and settings would give another artifact. Older cooks are then
/// checked again.
#define COOKER_REVISION 4

/// Writes the artifact. It adds the artifact's fields to the index's `entry`, and any warning to `receipt`.
/// With no `folder` it writes nothing.
bool artifact_cook(const pack_folder *folder, const source_file *source, const encoding_defaults *defaults,
                   json_t *entry, json_t *receipt, bell_error *error);

#endif
