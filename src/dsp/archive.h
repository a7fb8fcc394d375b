// Named values as bytes: what a capture's records are made of. See "The format" in docs/reference/capture.md.
//
// One function lists a struct's values, and serves both to save and to load them. Saving changes nothing and
// is fit for the audio thread. Loading finds each value by its name, leaves one that is absent as it was, and
// trusts nothing: a value that is out of range, or that nobody asks for, fails the archive.
//
// Captures store the names, so a name keeps its meaning for ever. Values may be added and reordered freely.
#ifndef BELL_DSP_ARCHIVE_H
#define BELL_DSP_ARCHIVE_H

#include "base/ramp.h"

#include <bellcote/base.h>

/// The npm package cannot record, so its module leaves out what only a capture needs.
#ifdef BELL_NPM_MODULE
#define BELL_CAN_CAPTURE false
#else
#define BELL_CAN_CAPTURE true
#endif

/// Far above any level, and far from overflowing.
#define BELL_MODEST 1e12f

/// An hour and a half at the highest rate.
#define BELL_BRIEF_FRAMES (1U << 30)

enum {
    ARCHIVE_MAX_DEPTH = 8,
    /// The values of an enum that is stored by name are below this.
    ARCHIVE_MAX_CHOICES = 256,
};

typedef enum archive_fault {
    ARCHIVE_OK,
    ARCHIVE_INVALID, ///< A value is out of range, or has the wrong length.
    ARCHIVE_UNKNOWN, ///< Nobody asked for a value, or it names no value of its enum.
} archive_fault;

/// A value that holds others.
typedef struct archive_group {
    const char *name;
    size_t next, end; ///< Loading: what is still to be read. Saving: `next` is where its content starts.
    bool is_absent, is_packed;
} archive_group;

typedef struct archive {
    char *bytes;
    size_t capacity;
    size_t byte_count; ///< Saving: the room needed so far. If it passes `capacity`, the bytes are unusable.
    bool is_loading;
    bool omits_sound; ///< Saving: the samples that filters and delays hold are left out.
    uint32_t omitted_count;
    uint32_t depth;
    archive_group groups[ARCHIVE_MAX_DEPTH];
    const char *last_name;
    archive_fault fault; ///< The first. Once there is one, what was loaded must not be run.
    char fault_path[96]; ///< Such as "packet.start.gain".
} archive;

/// Gives the stored name of an enum's value, or NULL for a number that is not one.
typedef const char *archive_namer(uint32_t value);

/// With no capacity, it only measures.
static inline archive bell_archive_saver(void *bytes, size_t capacity) {
    return (archive){.bytes = bytes, .capacity = capacity};
}

/// The bytes must be aligned to eight. Loading marks what it has read, so they can be loaded only once.
static inline archive bell_archive_loader(void *bytes, size_t byte_count) {
    return (archive){.bytes = bytes, .is_loading = true, .groups = {{.end = byte_count}}};
}

/// Fails a loading archive, naming its last value, unless something holds. Returns whether it holds.
bool bell_archive_require(archive *store, bool condition);

/// Opens a group. Groups of one name are loaded in the order in which they were saved.
///
/// A group holds either named values, or values whose name is NULL. Those are packed one after another, as
/// the items of an array are, and cannot be added to or reordered.
void bell_archive_enter(archive *store, const char *name);

/// Closes a group, which must have been read to its end. A loader's last call closes the archive itself.
void bell_archive_leave(archive *store);

/// Loading: the name of the group's first unread value, or NULL. It lasts until that value is read.
const char *bell_archive_next(archive *store);

/// Loading: whether the group has an unread value of this name.
bool bell_archive_has(archive *store, const char *name);

/// A value for which any bits will do.
void bell_archive_bytes(archive *store, const char *name, void *bytes, size_t byte_count);

/// Returns the value, which is never loaded as more than `most`. A packed one has 32 bits.
uint64_t bell_archive_count(archive *store, const char *name, uint64_t value, uint64_t most);

/// The same for a member of any whole type, or a flag.
#define BELL_ARCHIVE_COUNT(store, name, member, most)                                                        \
    ((member) = (__typeof__(member))bell_archive_count(store, name, member, most))

/// A value of an enum, by its name. Returns it.
uint32_t bell_archive_choice(archive *store, const char *name, uint32_t value, archive_namer *name_of);

/// Returns the text, which when loaded lies in the archive's bytes.
const char *bell_archive_text(archive *store, const char *name, const char *text);

/// An array of any length. Returns the items, which when loaded lie in the archive's bytes, aligned.
const void *bell_archive_array(archive *store, const char *name, const void *items, size_t *count,
                               size_t item_bytes);

void bell_archive_number(archive *store, const char *name, float *value, float low, float high);

/// It stays between `low` and `high`, but for rounding.
void bell_archive_ramp(archive *store, const char *name, ramp *line, float low, float high);

/// Numbers that can do no harm beyond sounding wrong. One that is not modest is loaded as zero.
void bell_archive_floats(archive *store, const char *name, void *floats, size_t byte_count);
void bell_archive_doubles(archive *store, const char *name, void *doubles, size_t byte_count);

/// Returns whether the group has the samples that its filters and delays hold.
bool bell_archive_has_sound(archive *store);

#endif
