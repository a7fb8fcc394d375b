// Lists the values of each kind of record but the packet and the state.
#include "capture/format.h"

#include "capture/layout.h"

#include <stdlib.h>

// clang-format off
static CAPTURE_NAMER(record_name, record_kind,
    NAMED(RECORD_UNNAMED, NULL)
    NAMED(RECORD_CONFIG, "config")
    NAMED(RECORD_RESOURCE, "resource")
    NAMED(RECORD_LABEL, "label")
    NAMED(RECORD_PACKET, "packet")
    NAMED(RECORD_STATE, "state")
    NAMED(RECORD_MAILBOX, "mailbox")
    NAMED(RECORD_WINDOW, "window")
    NAMED(RECORD_PUSHED, "pushed")
    NAMED(RECORD_CHECK, "check")
    NAMED(RECORD_END, "end"))

static CAPTURE_NAMER(end_name, capture_end,
    NAMED(CAPTURE_RUNNING, "running")
    NAMED(CAPTURE_STOPPED, "stopped")
    NAMED(CAPTURE_BUFFER_FULL, "buffer_full")
    NAMED(CAPTURE_BACKLOG_FULL, "backlog_full")
    NAMED(CAPTURE_NO_MEMORY, "no_memory")
    NAMED(CAPTURE_TOO_LONG, "too_long")
    NAMED(CAPTURE_WRITE_FAILED, "write_failed"))
    // clang-format on

    record_kind bell_archive_record(archive *store, record_kind kind) {
    kind = bell_archive_choice(store, "record", kind, record_name);
    bell_archive_require(store, kind != RECORD_UNNAMED);
    store->groups[0].name = record_name(kind);
    return kind;
}

void bell_archive_resource(archive *store, capture_resource *resource) {
    BELL_ARCHIVE_COUNT(store, "id", resource->id, UINT32_MAX);
    resource->kind = bell_archive_choice(store, "kind", resource->kind, bell_resource_kind_name);
    BELL_ARCHIVE_COUNT(store, "channel_count", resource->channel_count, BELL_MAX_CHANNELS);
    BELL_ARCHIVE_COUNT(store, "capacity_frames", resource->capacity_frames, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "is_microphone", resource->is_microphone, true);
    BELL_ARCHIVE_COUNT(store, "is_left_out", resource->is_left_out, true);
    if (resource->kind != RESOURCE_WINDOWS)
        return;
    resource->format = bell_archive_choice(store, "sample_format", resource->format, bell_sample_format_name);
    BELL_ARCHIVE_COUNT(store, "ahead_frames", resource->ahead_frames, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "head", resource->head_resource, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "head_frame_count", resource->head_frame_count, BELL_MAX_CLIP_FRAMES);
}

// Its voices or its feed say what format it has.
const void *bell_archive_clip(archive *store, const void *memory, size_t *byte_count) {
    return bell_archive_array(store, "samples", memory, byte_count, 1);
}

void bell_archive_hrtf(archive *store, hrtf *head) {
    bell_archive_bytes(store, "filters", head->filters, sizeof head->filters);
    bell_archive_bytes(store, "nodes", head->nodes, sizeof head->nodes);
    for (const hrtf_node *node = head->nodes; node < head->nodes + BELL_HRTF_NODES; node++)
        bell_archive_require(store, abs(node->delay_microseconds) <= BELL_HRTF_MAX_DELAY_MICROSECONDS);
}

static void archive_response(archive *store, const char *name, effect_response *response) {
    size_t count = (size_t)response->channel_count * response->frame_count;
    bell_archive_enter(store, name);
    BELL_ARCHIVE_COUNT(store, "rate", response->rate, BELL_MAX_CLIP_RATE);
    bell_archive_require(store, response->rate >= BELL_MIN_CLIP_RATE);
    const uint32_t channel_count =
        BELL_ARCHIVE_COUNT(store, "channel_count", response->channel_count, BELL_MAX_CHANNELS);
    BELL_ARCHIVE_COUNT(store, "speaker_mask", response->speaker_mask, UINT32_MAX);
    response->samples = bell_archive_array(store, "samples", response->samples, &count, sizeof(float));
    const size_t frame_count = channel_count ? count / channel_count : 0;
    if (bell_archive_require(store,
                             channel_count && frame_count * channel_count == count && count <= UINT32_MAX))
        response->frame_count = (uint32_t)frame_count;
    bell_archive_leave(store);
}

static void archive_numbers(archive *store, const bell_parameter_info *info, char *options) {
    const void **items = (const void **)(options + info->offset);
    uint32_t *stored_count = (uint32_t *)(options + info->count_offset);
    size_t count = *stored_count;
    *items = bell_archive_array(store, info->name, *items, &count,
                                info->kind == BELL_PARAMETER_KIND_FLOATS ? sizeof(float) : sizeof(double));
    *stored_count = bell_archive_require(store, count <= UINT32_MAX) ? (uint32_t)count : 0;
}

static void archive_parameter(archive *store, const bell_parameter_info *info, effect_design *design,
                              char *options) {
    switch (info->kind) {
    case BELL_PARAMETER_KIND_NUMBER:
    case BELL_PARAMETER_KIND_FLAG:
        bell_archive_bytes(store, info->name, options + info->offset, sizeof(float));
        break;
    case BELL_PARAMETER_KIND_FLOATS:
    case BELL_PARAMETER_KIND_DOUBLES:
        archive_numbers(store, info, options);
        break;
    case BELL_PARAMETER_KIND_CLIP:
        archive_response(store, info->name, &design->response);
        break;
    case BELL_PARAMETER_KIND_BUS: // It reaches the mixer in the chain's arrangement.
        break;
    }
}

static const char *type_name(uint32_t type) {
    return bell_effect_type_name((bell_effect_type)type);
}

void bell_archive_design(archive *store, effect_design *design, bell_effect_options *options) {
    const bell_effect_type type = bell_archive_choice(store, "type", options->type, type_name);
    if (store->is_loading) {
        *options = bell_effect_defaults(type);
        options->spread = 0; // A file that lacks it was mixed so.
    }
    BELL_ARCHIVE_COUNT(store, "is_spread_mono", design->is_spread_mono, true);
    bell_archive_enter(store, "parameters");
    const bell_parameter_info *info;
    for (bell_parameter parameter = 0; (info = bell_parameter_describe(parameter)); parameter++)
        if (info->types >> type & 1)
            archive_parameter(store, info, design, (char *)options);
    bell_archive_leave(store);
}

void bell_archive_label(archive *store, capture_label *label) {
    static const char *const keys[CAPTURE_LABEL_NAMES] = {"clip", "cue", "key", "bus"};
    BELL_ARCHIVE_COUNT(store, "voice", label->voice, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "slot", label->slot, UINT32_MAX);
    for (int i = 0; i < CAPTURE_LABEL_NAMES; i++) {
        label->names[i] = bell_archive_text(store, keys[i], label->names[i] ? label->names[i] : "");
        bell_archive_require(store, strlen(label->names[i]) <= CAPTURE_MAX_NAME_BYTES);
    }
}

void bell_archive_mailbox(archive *store, capture_mailbox *mailbox) {
    BELL_ARCHIVE_COUNT(store, "id", mailbox->resource, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "arrived_bits", mailbox->arrived_bits, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "last_serial", mailbox->last_serial, UINT64_MAX);
    bell_archive_bytes(store, "tickets", mailbox->tickets, sizeof mailbox->tickets);
}

void bell_archive_run(archive *store, capture_run *run) {
    BELL_ARCHIVE_COUNT(store, "id", run->resource, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "frame_count", run->frame_count, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "place", run->place, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "start_frames", run->start_frames, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "is_final", run->is_final, true);
}

void bell_archive_check(archive *store, record_kind kind, capture_check *check) {
    BELL_ARCHIVE_COUNT(store, "hash", check->hash, UINT64_MAX);
    if (kind == RECORD_END)
        check->end = bell_archive_choice(store, "reason", check->end, end_name);
}
