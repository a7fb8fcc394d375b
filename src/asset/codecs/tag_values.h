// What a file's tags say about its loop, its speakers and its encoder's padding, whatever form they take.
#ifndef BELL_ASSET_CODECS_TAG_VALUES_H
#define BELL_ASSET_CODECS_TAG_VALUES_H

#include <bellcote/decoder.h>

/// Of a longer tag, only this much is read.
#define BELL_MAX_TAG_BYTES 512

/// A place or a length. All zero if no tag gives it.
typedef struct tag_time {
    double number;
    bool is_given, is_seconds;
} tag_time;

/// What iTunes' gapless tag says, in frames.
typedef struct gapless_tag {
    uint64_t delay, padding, length;
} gapless_tag;

/// All zero is a file without tags.
typedef struct tag_values {
    tag_time loop_start, loop_end, loop_length;
    bell_loop_mode loop_mode;
    bool has_unknown_loop; ///< A tag spoke of a loop in a way that is not understood.
    bool has_bad_point;    ///< The value of a start, an end or a length was unreadable.
    uint32_t speaker_mask;
    gapless_tag gapless;
} tag_values;

/// Takes in one tag. A comment, or a tag with no name, is searched for pairs such as LOOPSTART=100.
void bell_tag_take(tag_values *tags, const char *name, const char *value);

/// Takes in a marker, which counts if its label is that of a loop's start or end. `length` is 0 unless it
/// marks a region.
void bell_tag_take_marker(tag_values *tags, const bell_marker *marker, uint32_t length);

/// Whether the tags give any of a loop's points.
static inline bool bell_tags_have_loop(const tag_values *tags) {
    return tags->loop_start.is_given || tags->loop_end.number || tags->loop_length.number;
}

/// The frames of the tags' loop, whose end is UINT32_MAX if it runs to the end of the file.
bell_loop bell_tags_loop(const tag_values *tags, uint32_t rate);

#endif
