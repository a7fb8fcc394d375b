// The game's side of a capture: copies each packet, with its resources and names, for the writer.
#include "capture/record/recorder.h"

#include "base/maths.h"
#include "control/engine.h"
#include "dsp/space/hrtf.h"
#include "effects/effect.h"

typedef struct piece {
    const void *bytes;
    size_t byte_count;
} piece;

static bool make_room(capture_recorder *recorder, size_t byte_count) {
    while (recorder->backlog_bytes + byte_count > recorder->options.max_backlog_bytes)
        if (!bell_capture_await_writer(recorder))
            return recorder->backlog_bytes + byte_count <= recorder->options.max_backlog_bytes;
    return true;
}

static void add_note(capture_recorder *recorder, record_kind kind, const piece *pieces, size_t piece_count) {
    if (recorder->end != CAPTURE_RUNNING)
        return;
    size_t byte_count = 0;
    for (size_t i = 0; i < piece_count; i++)
        byte_count += pieces[i].byte_count;
    const size_t room = bell_record_bytes(byte_count);
    const bool has_room = make_room(recorder, room);
    capture_note *note =
        has_room ? bell_allocate(&recorder->allocator, offsetof(capture_note, record) + room) : NULL;
    if (!note) {
        bell_capture_end(recorder, has_room ? CAPTURE_NO_MEMORY : CAPTURE_BACKLOG_FULL);
        return;
    }
    *note = (capture_note){.record = {.kind = kind, .byte_count = byte_count}};
    char *at = (char *)(note + 1);
    for (size_t i = 0; i < piece_count; at += pieces[i++].byte_count)
        if (pieces[i].byte_count)
            memcpy(at, pieces[i].bytes, pieces[i].byte_count);
    recorder->backlog_bytes += room;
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

static void note_effect(capture_recorder *recorder, uint32_t id, const effect_design *design) {
    const bell_effect_options *options = design->options;
    const effect_response *response = &design->response;
    const capture_resource resource = {.id = id, .kind = RESOURCE_EFFECT};
    capture_effect effect = {.type = options->type,
                             .channel_count = design->channel_count,
                             .is_spread_mono = design->is_spread_mono,
                             .normalize = options->normalize,
                             .numerator_count = options->numerator_count,
                             .denominator_count = options->denominator_count,
                             .curve_count = options->curve_count,
                             .response_channel_count = response->channel_count,
                             .response_frames = response->frame_count,
                             .response_rate = response->rate};
    for (int parameter = 0; parameter < CAPTURE_EFFECT_NUMBERS; parameter++)
        effect.numbers[parameter] = bell_effect_number(options, parameter);
    const piece pieces[] = {
        {&resource, sizeof resource},
        {&effect, sizeof effect},
        {options->numerator, sizeof(double) * options->numerator_count},
        {options->denominator, sizeof(double) * options->denominator_count},
        {options->curve, sizeof(float) * options->curve_count},
        {response->samples, sizeof(float) * response->channel_count * response->frame_count}};
    add_note(recorder, RECORD_RESOURCE, pieces, BELL_COUNT_OF(pieces));
}

// Other threads may be filling a feed already, so only its settings are read.
static void note_resource(capture_recorder *recorder, uint32_t id) {
    const resource_record *given = &recorder->engine->resources.records.items[id];
    capture_resource resource = {.id = id, .kind = given->kind};
    if (given->kind == RESOURCE_EFFECT) {
        note_effect(recorder, id, bell_effect_design_of(given->memory, given->byte_count));
        return;
    }
    if (given->kind == RESOURCE_WINDOWS)
        resource.channel_count = (uint32_t)((given->byte_count - bell_windows_bytes(0)) /
                                            (bell_windows_bytes(1) - bell_windows_bytes(0)));
    if (given->kind == RESOURCE_PUSHED) {
        const wire_pushed *ring = given->memory;
        resource.channel_count =
            (uint32_t)((given->byte_count - sizeof *ring) / sizeof(float) / ring->capacity_frames);
        resource.capacity_frames = ring->capacity_frames;
        resource.is_microphone = ring->is_microphone != 0;
        resource.is_silenced = bell_capture_silences(recorder, ring);
    }
    const bool has_content = given->kind == RESOURCE_SAMPLES || given->kind == RESOURCE_HRTF;
    const piece pieces[] = {{&resource, sizeof resource},
                            {given->memory, has_content ? given->byte_count : 0}};
    add_note(recorder, RECORD_RESOURCE, pieces, BELL_COUNT_OF(pieces));
}

// A clip that has been released has only its file's name left. A long one keeps its end.
static piece name_piece(const char *name) {
    const size_t length = name ? strlen(name) : 0, kept = (size_t)bell_min64(length, CAPTURE_MAX_NAME_BYTES);
    return (piece){name ? name + length - kept : "", kept + 1};
}

static const char *clip_name(const bell_engine *engine, const clip_record *clip) {
    const clip_entry *entry = bell_pool_get(&engine->clips.pool, clip->handle.id);
    if (entry)
        return entry->name;
    return clip->content && clip->content->origin ? clip->content->origin->label : NULL;
}

static void note_label(capture_recorder *recorder, uint32_t slot_number) {
    const bell_engine *engine = recorder->engine;
    const voice_record *voice = engine->slots.records.items[slot_number].voice;
    const cue_link *link = bell_cue_link_of(voice);
    const cue_record *cue = link ? link->record : NULL;
    const capture_label label = {.voice = bell_voice_handle(voice).id, .slot = slot_number};
    const piece pieces[1 + CAPTURE_LABEL_NAMES] = {
        {&label, sizeof label},
        name_piece(clip_name(engine, voice->clip)),
        name_piece(cue ? cue->name : NULL),
        name_piece(voice->extras ? voice->extras->key : NULL),
        name_piece(bell_bus_at(&engine->buses, voice->bus_index)->name)};
    add_note(recorder, RECORD_LABEL, pieces, BELL_COUNT_OF(pieces));
}

// A note of a state, which is empty, marks the opening's place.
static void note_opening(capture_recorder *recorder, uint64_t sequence) {
    const bell_engine *engine = recorder->engine;
    for (uint32_t id = 1; id < engine->resources.records.count; id++)
        if (bell_resource_is_lent(&engine->resources.records.items[id]))
            note_resource(recorder, id);
    for (uint32_t number = 0; number < engine->slots.records.count; number++)
        if (engine->slots.records.items[number].voice)
            note_label(recorder, number);
    add_note(recorder, RECORD_STATE, NULL, 0);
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
            note_resource(recorder, command->target);
        else if (command->family == WIRE_SLOTS && command->operation == WIRE_START)
            note_label(recorder, command->target);
    }
    add_note(recorder, RECORD_PACKET, &(piece){packet, (size_t)packet->byte_count}, 1);
}

control_observer bell_capture_note_taker(void) {
    return (control_observer){note_packet};
}
