// Walks the headers of the four common kinds of module: MOD, S3M, XM and IT.
//
// It does three things that libopenmpt does not. It notices a file that is cut short, where the library would
// play on with instruments missing. It adds up what the headers ask for, before the library allocates it. And
// it takes chance out of the playing, since the library's random numbers cannot be seeded.
#ifndef BELL_ASSET_CODECS_MODULE_SURVEY_H
#define BELL_ASSET_CODECS_MODULE_SURVEY_H

#include "asset/io/byte_reader.h"

/// The most that a module's samples and patterns may take once they are unpacked.
#define BELL_MAX_UNPACKED_MODULE_BYTES (512U << 20)

/// What the library keeps for one channel of one row.
#define BELL_MODULE_CELL_BYTES 6

#define BELL_FAIL_MODULE_SIZE(error)                                                                         \
    BELL_FAIL(error, BELL_ERROR_LIMIT, "If it is not really that large, save it again from a tracker.",      \
              "the module's samples and patterns claim over %u MiB, which is the limit",                     \
              BELL_MAX_UNPACKED_MODULE_BYTES >> 20)

typedef enum module_kind {
    MODULE_OTHER, ///< Or no module at all.
    MODULE_MOD,
    MODULE_S3M,
    MODULE_XM,
    MODULE_IT,
} module_kind;

typedef struct module_survey {
    uint64_t unpacked_bytes; ///< The count stops soon after it passes the limit.
    const char *missing;     ///< What lies past the end of the file, such as "a pattern", or NULL.
    bool lacks_tail;         ///< Only the very end is missing, as it is from many old modules.
} module_survey;

/// Tells the kind by its signature.
module_kind bell_module_kind(byte_reader *reader);

/// Changes the bytes: instruments lose their random variation, and a random waveform becomes a sine.
module_survey bell_module_survey(module_kind kind, uint8_t *bytes, size_t byte_count);

#endif
