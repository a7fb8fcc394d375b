// What a file's tags say about its loop, its speakers and its encoder's padding, whatever form they take.
#ifndef BELL_ASSET_CODECS_TAG_VALUES_H
#define BELL_ASSET_CODECS_TAG_VALUES_H

#include <bellcote/decoder.h>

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
    bool has_unread_tag;   ///< One was encrypted, or could not be decompressed.
    uint32_t speaker_mask;
    gapless_tag gapless;
} tag_values;

/// A name without its letter case, spaces and punctuation.
typedef struct plain_name {
    char text[40];
} plain_name;

/// One tag, of any length, on its way in. Set the first two fields, and leave the rest zero.
typedef struct tag_text {
    tag_values *tags;
    bool is_comment; ///< Whatever its name.
    bool has_name;
    plain_name name;
    uint32_t count;
    char text[256]; ///< The last `count` characters.
} tag_text;

/// Adds a character of the name or the values, each of which ends with a zero. Returns whether more is
/// wanted. Text is searched for pairs such as LOOPSTART=100.
bool bell_tag_add(tag_text *tag, char character);

/// Takes in the tag once it is whole.
void bell_tag_end(tag_text *tag);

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
