// Running state as bytes, for a capture that starts in mid-game.
//
// One function lists a struct's fields, and serves both to save and to load them. Saving changes nothing and
// is fit for the audio thread. Loading trusts nothing: a field out of its range fails the archive.
// Captures store these bytes, so a change to any such list needs a new version. See docs/capture.md.
#ifndef BELL_DSP_ARCHIVE_H
#define BELL_DSP_ARCHIVE_H

#include "base/ramp.h"

#include <bellcote/base.h>

/// Browsers cannot record, so their build leaves out what only a capture needs.
#ifdef __wasm__
#define BELL_CAN_CAPTURE false
#else
#define BELL_CAN_CAPTURE true
#endif

/// Far above any level, and far from overflowing.
#define BELL_MODEST 1e12f

/// An hour and a half at the highest rate.
#define BELL_BRIEF_FRAMES (1U << 30)

typedef struct archive {
    char *next;
    size_t left_bytes;
    bool is_loading;
    bool has_failed;  ///< Once it has, what was loaded must not be run.
    bool omits_sound; ///< For saving: the samples that filters and delays hold are left out.
    uint32_t omitted_count;
} archive;

/// Fails an archive that is loading, unless something holds. Returns whether it holds.
static inline bool bell_archive_require(archive *store, bool condition) {
    store->has_failed |= store->is_loading && !condition;
    return condition;
}

/// A field for which any bits will do.
void bell_archive_bytes(archive *store, void *bytes, size_t byte_count);

/// Returns the value, which is never loaded as more than `most`.
uint32_t bell_archive_count(archive *store, uint32_t value, uint32_t most);

/// The same for a field of any whole type, an enum or a flag.
#define BELL_ARCHIVE_COUNT(store, field, most) ((field) = bell_archive_count(store, field, most))

void bell_archive_number(archive *store, float *value, float low, float high);

/// It stays between `low` and `high`, but for rounding.
void bell_archive_ramp(archive *store, ramp *line, float low, float high);

/// Numbers that can do no harm beyond sounding wrong. One that is not modest is loaded as zero.
void bell_archive_floats(archive *store, void *floats, size_t byte_count);
void bell_archive_doubles(archive *store, void *doubles, size_t byte_count);

/// Opens a part that holds samples, and returns whether it is there.
bool bell_archive_has_sound(archive *store);

#endif
