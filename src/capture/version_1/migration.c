// The records of version 1.
#include "capture/version_1/reader.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum {
    /// So that the output seldom has to grow.
    SPARE_BYTES = 1 << 16
};

static void read_config(old_reader *in) {
    in->context->rate = (uint32_t)bell_old_read(in, "rate");
    in->context->channel_count = (uint32_t)bell_old_read(in, "channel_count");
    in->context->resource_capacity = (uint32_t)bell_old_read(in, "resource_capacity");
    bell_old_read(in, "smooth_frames");
}

static void read_resource(old_reader *in) {
    old_resource *resource = bell_old_resource(in, (uint32_t)bell_old_read(in, "id"));
    const uint64_t kind = bell_old_read(in, OLD_KIND);
    if (!resource)
        return;
    *resource = (old_resource){0};
    if (kind == OLD_EFFECT) {
        bell_old_take(in, 16);
        bell_old_effect_design(in, resource);
        return;
    }
    bell_old_read(in, "channel_count capacity_frames is_microphone is_left_out");
    if (kind == OLD_SAMPLES)
        bell_old_copy(in, "samples", in->byte_count);
    else if (kind == OLD_HRTF)
        bell_old_read(in, "filters:9216 -:1072 nodes:45738 -:38");
}

static void read_label(old_reader *in) {
    static const char *const names[] = {"clip", "cue", "key", "bus"};
    bell_old_read(in, "voice:8 slot -:4");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *end = memchr(in->bytes, 0, in->byte_count);
        bell_old_copy(in, names[i], end ? (size_t)(end + 1 - in->bytes) : UINT64_MAX);
    }
}

static void read_mailbox(old_reader *in) {
    bell_old_read(in, "id arrived_bits last_serial:8 tickets:96");
}

static void read_run(old_reader *in) {
    bell_old_read(in, "id frame_count place start_frames is_final -:4");
    bell_old_copy(in, "samples", in->byte_count);
}

static void read_check(old_reader *in) {
    bell_old_read(in, "hash:8 -:8");
}

static void read_end(old_reader *in) {
    bell_old_read(in,
                  "hash:8 reason=running,stopped,buffer_full,backlog_full,no_memory,too_long,write_failed "
                  "-:4");
}

typedef struct old_record {
    const char *name;
    void (*read)(old_reader *in);
} old_record;

// By their kind, which counts from 1.
static const old_record records[] = {
    {"resource", read_resource}, {"label", read_label}, {"packet", bell_old_packet},
    {"mailbox", read_mailbox},   {"window", read_run},  {"pushed", read_run},
    {"check", read_check},       {"end", read_end},     {"state", bell_old_state},
};

// A pass that finds the output too small has measured it for the next.
static bell_result migrate(migration *self, const old_record *record, const void *payload, size_t byte_count,
                           archive *loader, bell_error *error) {
    for (;;) {
        old_reader in = {self, payload, byte_count, false,
                         bell_archive_saver(self->output, self->output_capacity)};
        bell_archive_text(&in.out, "record", record->name);
        record->read(&in);
        if (in.has_failed || in.byte_count)
            return BELL_FAIL(error, BELL_ERROR_FORMAT, "No engine wrote this record.",
                             "the %s has the wrong length, or a number that version 1 does not have",
                             record->name);
        if (in.out.byte_count <= self->output_capacity) {
            *loader = bell_archive_loader(self->output, in.out.byte_count);
            return BELL_OK;
        }
        bell_free(self->allocator, self->output);
        self->output = bell_allocate(self->allocator, in.out.byte_count + SPARE_BYTES);
        self->output_capacity = self->output ? in.out.byte_count + SPARE_BYTES : 0;
        if (!self->output)
            return BELL_FAIL_MEMORY(error, "a record");
    }
}

bell_result bell_migrate_config(migration *self, const uint32_t *config, archive *loader, bell_error *error) {
    return migrate(self, &(old_record){"config", read_config}, config, 4 * sizeof *config, loader, error);
}

bell_result bell_migrate_record(migration *self, uint32_t kind, const void *payload, size_t byte_count,
                                archive *loader, bell_error *error) {
    if (kind - 1 >= sizeof records / sizeof *records)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL, "its kind is unknown");
    if (!self->resources)
        self->resources =
            bell_allocate_zeroed(self->allocator, self->resource_capacity, sizeof(old_resource));
    if (!self->resources)
        return BELL_FAIL_MEMORY(error, "a list of resources");
    return migrate(self, &records[kind - 1], payload, byte_count, loader, error);
}

void bell_migration_free(migration *self) {
    bell_free(self->allocator, self->output);
    bell_free(self->allocator, self->resources);
}
