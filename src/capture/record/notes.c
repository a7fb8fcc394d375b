// The game's side of a capture: copies each packet, with its resources and names, for the writer.
#include "capture/record/recorder.h"

#include "control/engine.h"

static bool make_room(capture_recorder *recorder, size_t byte_count) {
    while (recorder->backlog_bytes + byte_count > recorder->options.max_backlog_bytes)
        if (!bell_capture_await_writer(recorder))
            return recorder->backlog_bytes + byte_count <= recorder->options.max_backlog_bytes;
    return true;
}

// Gives a note for the caller to fill in and queue, or NULL if the recording has ended.
static capture_note *make_note(capture_recorder *recorder, record_kind kind, size_t byte_count) {
    if (recorder->end != CAPTURE_RUNNING)
        return NULL;
    const size_t room = bell_record_bytes(byte_count);
    const bool has_room = make_room(recorder, room);
    capture_note *note =
        has_room ? bell_allocate(&recorder->allocator, offsetof(capture_note, record) + room) : NULL;
    if (!note) {
        bell_capture_end(recorder, has_room ? CAPTURE_NO_MEMORY : CAPTURE_BACKLOG_FULL);
        return NULL;
    }
    *note = (capture_note){.record = {.kind = kind, .byte_count = byte_count}};
    recorder->backlog_bytes += room;
    return note;
}

static void queue(capture_recorder *recorder, capture_note *note) {
    if (!note)
        return;
    bell_monitor_enter(&recorder->monitor);
    *(recorder->first_note ? &recorder->last_note->next : &recorder->first_note) = note;
    recorder->last_note = note;
    bell_monitor_leave(&recorder->monitor);
}

capture_note *bell_capture_take_note(capture_recorder *recorder) {
    bell_monitor_enter(&recorder->monitor);
    capture_note *note = recorder->first_note;
    if (note)
        recorder->first_note = note->next;
    bell_monitor_leave(&recorder->monitor);
    return note;
}

void bell_capture_free_note(capture_recorder *recorder, capture_note *note) {
    recorder->backlog_bytes -= bell_record_bytes(note->record.byte_count);
    bell_free(&recorder->allocator, note);
}

// Other threads may be filling a feed already, so only its settings are read.
static capture_resource describe(const capture_recorder *recorder, uint32_t id,
                                 const resource_record *given) {
    capture_resource resource = {.id = id, .kind = given->kind};
    if (given->kind == RESOURCE_EFFECT) {
        const effect_design *design = bell_effect_design_of(given->memory, given->byte_count);
        resource.channel_count = design->channel_count;
        resource.is_left_out = bell_capture_leaves_out(design);
    } else if (given->kind == RESOURCE_WINDOWS) {
        const wire_stream *stream = &((const wire_windows *)given->memory)->stream;
        resource.channel_count = stream->channel_count;
        resource.format = stream->format;
        resource.ahead_frames = stream->ahead_frames;
        resource.head_resource = stream->head_resource;
        resource.head_frame_count = stream->head_frame_count;
    } else if (given->kind == RESOURCE_PUSHED) {
        const wire_pushed *ring = given->memory;
        resource.channel_count =
            (uint32_t)((given->byte_count - sizeof *ring) / sizeof(float) / ring->capacity_frames);
        resource.capacity_frames = ring->capacity_frames;
        resource.is_microphone = ring->is_microphone != 0;
        resource.is_left_out = bell_capture_silences(recorder, ring);
    }
    return resource;
}

static void save_resource(archive *store, const capture_recorder *recorder, uint32_t id) {
    const resource_record *given = &recorder->engine->resources.records.items[id];
    capture_resource resource = describe(recorder, id, given);
    bell_archive_resource(store, &resource);
    if (given->kind == RESOURCE_SAMPLES) {
        bell_archive_clip(store, given->memory, &(size_t){given->byte_count});
    } else if (given->kind == RESOURCE_HRTF) {
        bell_archive_hrtf(store, given->memory);
    } else if (given->kind == RESOURCE_EFFECT && !resource.is_left_out) {
        effect_design design = *bell_effect_design_of(given->memory, given->byte_count);
        bell_effect_options options = *design.options;
        bell_archive_design(store, &design, &options);
    }
}

// A long name keeps its end.
static const char *shortened(const char *name) {
    const size_t length = name ? strlen(name) : 0;
    return length > CAPTURE_MAX_NAME_BYTES ? name + length - CAPTURE_MAX_NAME_BYTES : name;
}

// A clip that has been released has only its file's name left.
static const char *clip_name(const bell_engine *engine, const clip_record *clip) {
    const clip_entry *entry = bell_pool_get(&engine->clips.pool, clip->handle.id);
    if (entry)
        return entry->name;
    return clip->content && clip->content->origin ? clip->content->origin->label : NULL;
}

static void save_label(archive *store, const capture_recorder *recorder, uint32_t slot_number) {
    const bell_engine *engine = recorder->engine;
    const voice_record *played = engine->slots.records.items[slot_number].voice,
                       *voice = bell_voice_root(played);
    const cue_link *link = bell_cue_link_of(voice);
    const cue_record *cue = link ? link->record : NULL;
    capture_label label = {.voice = bell_voice_handle(voice).id,
                           .slot = slot_number,
                           .names = {shortened(clip_name(engine, played->clip)),
                                     shortened(cue ? cue->name : NULL),
                                     shortened(voice->extras ? voice->extras->key : NULL),
                                     shortened(bell_bus_at(&engine->buses, voice->bus_index)->name)}};
    bell_archive_label(store, &label);
}

static size_t encode(const capture_recorder *recorder, record_kind kind, uint32_t subject, archive store) {
    bell_archive_record(&store, kind);
    (kind == RECORD_LABEL ? save_label : save_resource)(&store, recorder, subject);
    return store.byte_count;
}

// Notes a resource by its id, or a label by its slot. The first pass only measures.
static void add_note(capture_recorder *recorder, record_kind kind, uint32_t subject) {
    const size_t byte_count = encode(recorder, kind, subject, bell_archive_saver(NULL, 0));
    capture_note *note = make_note(recorder, kind, byte_count);
    if (note)
        encode(recorder, kind, subject, bell_archive_saver(note + 1, byte_count));
    queue(recorder, note);
}

// A note of a state, which is empty, marks the opening's place.
static void note_opening(capture_recorder *recorder, uint64_t sequence) {
    const bell_engine *engine = recorder->engine;
    for (uint32_t id = 1; id < engine->resources.records.count; id++)
        if (bell_resource_is_lent(&engine->resources.records.items[id]))
            add_note(recorder, RECORD_RESOURCE, id);
    for (uint32_t number = 0; number < engine->slots.records.count; number++)
        if (engine->slots.records.items[number].voice)
            add_note(recorder, RECORD_LABEL, number);
    queue(recorder, make_note(recorder, RECORD_STATE, 0));
    if (recorder->end == CAPTURE_RUNNING && !bell_opening_prepare(recorder))
        bell_capture_end(recorder, CAPTURE_NO_MEMORY);
    recorder->first_sequence = sequence;
}

static void note_packet(control_observer *self, const wire_packet *packet) {
    capture_recorder *recorder = (capture_recorder *)self;
    if (!recorder->first_sequence) {
        note_opening(recorder, packet->sequence);
        return;
    }
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family == WIRE_RESOURCES && command->operation == WIRE_BIND)
            add_note(recorder, RECORD_RESOURCE, command->target);
        else if (command->family == WIRE_SLOTS && command->operation == WIRE_START)
            add_note(recorder, RECORD_LABEL, command->target);
    }
    // Naming its values is left to the writer's thread.
    capture_note *note = make_note(recorder, RECORD_PACKET, (size_t)packet->byte_count);
    if (note)
        memcpy(note + 1, packet, (size_t)packet->byte_count);
    queue(recorder, note);
}

control_observer bell_capture_note_taker(void) {
    return (control_observer){note_packet};
}
