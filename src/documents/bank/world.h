// What the sections on regions, footsteps and entities offer to each other, and to scenes.
#ifndef BELL_DOCUMENTS_BANK_WORLD_H
#define BELL_DOCUMENTS_BANK_WORLD_H

#include "documents/bank/revision.h"

/// Where something is: "position", "forward" and "up", or else a whole "transform".
extern const field_shape bell_place_shape;

/// Records a problem if the fields of an object's place do not go together.
void bell_check_place(const field *object);

/// Reads an object's place into `transform`, and returns that. What it leaves out comes from `base`, which
/// may be NULL. NULL if the object says nothing of its place.
const float *bell_read_place(const bell_value *object, const bell_value *base, float transform[16]);

/// The check for a rule whose string names a region.
void bell_check_region_name(const field *at);

/// The check for a rule whose string names a surface.
void bell_check_surface_name(const field *at);

#endif
