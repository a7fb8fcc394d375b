// What an artifact is encoded as. A source's settings say, or else the cook's options do.
#ifndef BELL_CLI_COOK_ENCODING_H
#define BELL_CLI_COOK_ENCODING_H

#include <bellcote/base.h>

#include <jansson.h>

typedef enum encoding_kind {
    ENCODING_UNSTATED,
    ENCODING_SOURCE, ///< The source's own bytes.
    ENCODING_PCM,
    ENCODING_FLAC,
    ENCODING_OPUS,
    ENCODING_CUSTOM, ///< The source's own bytes, in a format that only the game can decode.
} encoding_kind;

/// Zero is whatever is not stated.
typedef struct encoding {
    encoding_kind kind;
    uint32_t kbps_per_channel; ///< For Opus.
    uint32_t bits;             ///< The most that PCM or FLAC keeps.
} encoding;

/// For the sources whose settings do not say.
typedef struct encoding_defaults {
    encoding buffered, streamed;
} encoding_defaults;

/// The names of the fields that encoding_set takes, and then NULL.
extern const char *const encoding_fields[];

/// Sets one of those fields, or returns what its value must be.
const char *encoding_set(encoding *stated, const char *field, const json_t *value);

/// A field that is stated and does nothing for the stated kind, or NULL.
const char *encoding_idle_field(encoding stated);

/// Fills in what is not stated, and clears what the kind has no use for.
encoding encoding_settle(encoding stated, encoding defaults);

/// A new object with the fields that are stated.
json_t *encoding_to_json(encoding stated);

/// Passes over whatever is wrong.
encoding encoding_from_json(const json_t *object);

#endif
