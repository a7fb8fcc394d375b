// Copies and finds the descriptions of tracks.
#include "kits/music/music.h"

#include "options/tables.h"

#include <stdlib.h>
#include <string.h>

void bell_track_options_init(bell_track_options *options, size_t size) {
    bell_options_fill(&bell_track_table, options, size);
}

void bell_transition_init(bell_transition *transition, size_t size) {
    bell_options_fill(&bell_transition_table, transition, size);
}

// Lays out a track's allocation. With no memory it only measures, and gives NULL.
typedef struct packer {
    char *memory;
    size_t byte_count;
} packer;

static void *take_room(packer *room, size_t byte_count) {
    void *place = room->memory && byte_count ? room->memory + room->byte_count : NULL;
    room->byte_count += (byte_count + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return place;
}

static const char *pack_text(packer *room, const char *text) {
    char *copy = text ? take_room(room, strlen(text) + 1) : NULL;
    return copy ? bell_kit_pack_text(&copy, text) : NULL;
}

static const char *const *pack_texts(packer *room, const char *const *texts, uint32_t count) {
    const char **copies = (const char **)take_room(room, count * sizeof *copies);
    for (uint32_t i = 0; i < count; i++) {
        const char *copy = pack_text(room, texts[i]);
        if (copies)
            copies[i] = copy;
    }
    return copies;
}

static const bell_stem *pack_stems(packer *room, const bell_stem *stems, uint32_t count) {
    bell_stem *copies = take_room(room, count * sizeof *copies);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = pack_text(room, stems[i].name), *source = pack_text(room, stems[i].source);
        if (copies)
            copies[i] = (bell_stem){name, source, stems[i].gain};
    }
    return copies;
}

static double seconds_of(const bell_track_options *track, const bell_timed_marker *marker) {
    if (!marker->bar)
        return marker->seconds;
    const double beats = (marker->bar - 1.0) * track->beats_per_bar + fmax(marker->beat - 1.0, 0);
    return track->first_beat_seconds + beats * 60 / track->beats_per_minute;
}

// The labels lie in the order in which the markers were given, which settles a tie.
static int compare_markers(const void *first, const void *second) {
    const bell_timed_marker *a = first, *b = second;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return (a->label > b->label) - (a->label < b->label);
}

static const bell_timed_marker *pack_markers(packer *room, const bell_track_options *track) {
    bell_timed_marker *copies =
        take_room(room, bell_timed_markers_bytes(track->markers, track->marker_count));
    if (!copies)
        return NULL;
    bell_timed_markers_copy(copies, track->markers, track->marker_count);
    for (uint32_t i = 0; i < track->marker_count; i++)
        copies[i] = (bell_timed_marker){.seconds = seconds_of(track, &copies[i]), .label = copies[i].label};
    qsort(copies, track->marker_count, sizeof *copies, compare_markers);
    return copies;
}

static const bell_transition *pack_transitions(bell_engine *engine, packer *room,
                                               const bell_track_options *track) {
    bell_transition *copies = take_room(room, track->transition_count * sizeof *copies);
    for (uint32_t i = 0; i < track->transition_count; i++) {
        bell_transition one;
        bell_track_read_transition(engine, track, i, &one);
        const char **const texts[] = {&one.to, &one.from, &one.marker, &one.bridge, &one.entry_marker};
        for (size_t text = 0; text < BELL_COUNT_OF(texts); text++)
            *texts[text] = pack_text(room, *texts[text]);
        if (copies)
            copies[i] = one;
    }
    return copies;
}

static music_track *pack_track(bell_engine *engine, packer *room, const char *name,
                               const bell_track_options *given) {
    music_track *track = take_room(room, sizeof *track);
    bell_track_options options = *given;
    options.source = options.intro = NULL;
    options.stems = given->source ? pack_stems(room, &(bell_stem){"", given->source, 1}, 1)
                                  : pack_stems(room, given->stems, given->stem_count);
    options.stem_intros = given->intro ? pack_texts(room, &given->intro, 1)
                                       : pack_texts(room, given->stem_intros, given->stem_intro_count);
    options.markers = pack_markers(room, given);
    options.exit_marker = pack_text(room, given->exit_marker);
    options.transitions = pack_transitions(engine, room, given);
    options.playlist = pack_texts(room, given->playlist, given->playlist_count);
    name = pack_text(room, name);
    if (track)
        *track = (music_track){.name = name, .reference_count = 1, .options = options};
    return track;
}

bell_result bell_track_make(bell_engine *engine, const char *name, const bell_track_options *given,
                            music_track **made) {
    bell_track_options options;
    BELL_TRY(bell_options_complete(&bell_track_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(bell_kit_blame(engine, "track", name, bell_track_check(engine, &options)));
    packer room = {0};
    pack_track(engine, &room, name, &options);
    room = (packer){.memory = bell_allocate_record(bell_get_allocator(engine), room.byte_count)};
    if (!room.memory)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a track");
    *made = pack_track(engine, &room, name, &options);
    return BELL_OK;
}

music_track *bell_track_find(const bell_engine *engine, const char *name) {
    const music_state *music = engine && name ? bell_music_find(engine) : NULL;
    return music ? bell_name_map_get(&music->tracks, name) : NULL;
}

bell_result bell_track_take(bell_engine *engine, const char *name, music_track **track) {
    *track = bell_track_find(engine, name);
    if (*track) {
        (*track)->reference_count++;
        return BELL_OK;
    }
    bell_track_options plain = bell_track_defaults();
    plain.source = name;
    return bell_track_make(engine, name, &plain, track);
}

music_track *bell_track_newest(const bell_engine *engine, music_track *track) {
    music_track *declared = bell_track_find(engine, track->name);
    return declared ? declared : track;
}

void bell_track_drop(bell_engine *engine, music_track *track) {
    if (track && --track->reference_count == 0)
        bell_free(bell_get_allocator(engine), track);
}

bool bell_track_exists(const bell_engine *engine, const char *name) {
    return bell_track_find(engine, name);
}
