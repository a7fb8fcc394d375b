// The "markers" of a clip, a line or a track.
#ifndef BELL_DOCUMENTS_BANK_MARKERS_H
#define BELL_DOCUMENTS_BANK_MARKERS_H

#include "documents/bank/revision.h"

/// A marker, which is stored as a bell_timed_marker.
extern const field_shape bell_marker_shape;

#define MARKERS_RULE                                                                                         \
    { "markers", RULE_LIST, FROM(0, BELL_MAX_MARKERS), OF(.kind = RULE_OBJECT, .shape = &bell_marker_shape) }

/// Reads an object's markers into `memory`. A failure is recorded and gives false.
bool bell_read_markers(const field *object, arena *memory, const bell_timed_marker **markers,
                       uint32_t *count);

/// Gives the clips of a section their markers, where those differ from the old section's.
void bell_commit_clip_markers(const field *section, const field *old);

#endif
