// Opens captures of version 1, by turning each record into one of version 2 as it is read.
//
// Version 1 stored the structs of release 0.1.0 byte for byte. This folder describes those bytes and includes
// nothing of the wire or the mixer, so it needs no change when they change.
#ifndef BELL_CAPTURE_VERSION_1_MIGRATION_H
#define BELL_CAPTURE_VERSION_1_MIGRATION_H

#include "dsp/archive.h"

/// It starts all zero, but for the allocator.
typedef struct migration {
    const bell_allocator *allocator;
    char *output;
    size_t output_capacity;
    // A state has no lengths of its own. They follow from these, which come before it.
    uint32_t rate, channel_count, resource_capacity;
    uint32_t bus_count, slot_count; ///< That the last packet set up.
    struct old_resource *resources; ///< By id.
} migration;

/// The kind of the last record of a capture.
#define VERSION_1_END 8

/// Makes `loader` hold the config record for the sixteen bytes of configuration in a header.
bell_result bell_migrate_config(migration *self, const uint32_t *config, archive *loader, bell_error *error);

/// Makes `loader` hold a record's payload as version 2 has it, until the next call.
bell_result bell_migrate_record(migration *self, uint32_t kind, const void *payload, size_t byte_count,
                                archive *loader, bell_error *error);

void bell_migration_free(migration *self);

#endif
