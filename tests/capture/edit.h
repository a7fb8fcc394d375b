// Changes a value in a capture of version 2, as another release or a forger would have written it.
//
// It parses the bytes itself, as docs/reference/capture.md describes them. A path is the kind of record and
// then the names down to the value: "packet.start.gain". Only the first record that it fits is changed, in
// every group that it fits, and the test fails if there is none.
#ifndef TEST_CAPTURE_EDIT_H
#define TEST_CAPTURE_EDIT_H

#include "rig.h"

/// Replaces a value, or if no record has it, adds it to the end of its group.
void edit_set(file_content *file, const char *path, const void *bytes, size_t byte_count);

void edit_remove(file_content *file, const char *path);

/// Reverses the order of the names in a group. Values of one name keep their order.
void edit_reverse(file_content *file, const char *path);

/// The content of the first value at a path, or NULL.
const uint8_t *edit_find(file_content file, const char *path, size_t *byte_count);

/// Whether the first value at a path, in any record, is this text.
bool edit_holds_text(file_content file, const char *path, const char *text);

#endif
