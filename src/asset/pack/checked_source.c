// A byte source that gives out nothing that it has not checked against a hash.
#include "asset/pack/checked_source.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    // A decoder's read spans a few small windows. Taking them together saves a server as many requests.
    RUN_BYTES = 64 * 1024,
};

typedef struct checked_source {
    byte_source source;
    byte_source *inner;
    const artifact_layout *layout;
    bell_allocator allocator;
    uint64_t held_start, held_end; // The byte range of the parts in `held`, which have passed their checks.
    uint8_t *held;
} checked_source;

static uint32_t part_at(const artifact_layout *layout, uint64_t offset) {
    return offset < layout->first_bytes ? 0
                                        : 1 + (uint32_t)(offset - layout->first_bytes) / layout->window_bytes;
}

static uint32_t part_start(const artifact_layout *layout, uint64_t part) {
    return part ? (uint32_t)bell_min64(layout->first_bytes + (part - 1) * layout->window_bytes,
                                       layout->byte_count)
                : 0;
}

uint32_t bell_artifact_part_count(const artifact_layout *layout) {
    return part_at(layout, layout->byte_count - 1) + 1;
}

uint32_t bell_artifact_buffer_bytes(const artifact_layout *layout) {
    return bell_min32(layout->byte_count,
                      bell_max32(RUN_BYTES, bell_max32(layout->first_bytes, layout->window_bytes)));
}

static bell_result check_part(const artifact_layout *layout, uint32_t part, const uint8_t *bytes,
                              bell_error *error) {
    const uint32_t start = part_start(layout, part), end = part_start(layout, (uint64_t)part + 1);
    const sha256_digest digest = bell_sha256(bytes, end - start);
    if (memcmp(&digest, &layout->digests[part], sizeof digest) == 0)
        return BELL_OK;
    if (!layout->window_bytes)
        return BELL_FAIL(error, BELL_ERROR_INTEGRITY, NULL,
                         "corrupt artifact: it does not match its SHA-256");
    return BELL_FAIL(error, BELL_ERROR_INTEGRITY, NULL,
                     "corrupt window: the one from byte %u to %u does not match its SHA-256", start, end);
}

// Reads and checks the part that has `offset`, and as many more of those before `wanted_end` as fit.
static bell_result hold_parts(checked_source *self, uint64_t offset, uint64_t wanted_end, bell_error *error) {
    const artifact_layout *layout = self->layout;
    const uint32_t first = part_at(layout, offset), start = part_start(layout, first);
    uint64_t after = (uint64_t)first + 1;
    while (part_start(layout, after) < wanted_end &&
           part_start(layout, after + 1) - start <= bell_artifact_buffer_bytes(layout))
        after++;
    const uint32_t end = part_start(layout, after);
    self->held_start = self->held_end = 0;
    BELL_TRY(self->inner->read(self->inner, start, self->held, end - start, error));
    for (uint32_t part = first; part < after; part++)
        BELL_TRY(check_part(layout, part, self->held + (part_start(layout, part) - start), error));
    self->held_start = start;
    self->held_end = end;
    return BELL_OK;
}

static bell_result read_checked(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                                bell_error *error) {
    BELL_ASSERT(offset + byte_count <= source->byte_count);
    checked_source *self = (checked_source *)source;
    for (size_t done = 0; done < byte_count;) {
        const uint64_t at = offset + done;
        if (at < self->held_start || at >= self->held_end)
            BELL_TRY(hold_parts(self, at, offset + byte_count, error));
        const size_t count = (size_t)bell_min64(byte_count - done, self->held_end - at);
        memcpy((uint8_t *)bytes + done, self->held + (at - self->held_start), count);
        done += count;
    }
    return BELL_OK;
}

static void close_checked(byte_source *source) {
    const checked_source self = *(checked_source *)source;
    self.inner->close(self.inner);
    bell_free(&self.allocator, self.held);
    bell_free(&self.allocator, source);
}

static bell_result wrap(byte_source **source, const artifact_layout *layout, const bell_allocator *allocator,
                        bell_error *error) {
    if ((*source)->byte_count != layout->byte_count)
        return BELL_FAIL(error, BELL_ERROR_INTEGRITY, NULL,
                         "corrupt artifact: it has %llu bytes, and the index says %u",
                         (unsigned long long)(*source)->byte_count, layout->byte_count);
    uint8_t *held = bell_allocate(allocator, bell_artifact_buffer_bytes(layout));
    checked_source *self = held ? bell_allocate(allocator, sizeof *self) : NULL;
    if (!self) {
        bell_free(allocator, held);
        return BELL_FAIL_MEMORY(error, "checking an artifact");
    }
    *self = (checked_source){
        .source = {.read = read_checked, .close = close_checked, .byte_count = layout->byte_count},
        .inner = *source,
        .layout = layout,
        .allocator = *allocator,
        .held = held};
    *source = &self->source;
    return BELL_OK;
}

bell_result bell_source_add_checks(byte_source **source, const artifact_layout *layout,
                                   const bell_allocator *allocator, bell_error *error) {
    const bell_result result = wrap(source, layout, allocator, error);
    if (result != BELL_OK)
        (*source)->close(*source);
    return result;
}

void bell_explain_missing_artifact(bell_error *error) {
    if (error && error->code == BELL_ERROR_NOT_FOUND)
        snprintf(error->hint, sizeof error->hint,
                 "Restore the artifact or cook again. If the pack has been cooked since, open it again.");
}

bell_result bell_source_check_all(byte_source *source, const artifact_layout *layout, bell_error *error) {
    uint8_t byte;
    for (uint32_t part = 0; part < bell_artifact_part_count(layout); part++)
        BELL_TRY(source->read(source, part_start(layout, part), &byte, 1, error));
    return BELL_OK;
}
