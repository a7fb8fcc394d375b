// Checks, copies and names the descriptions of tracks.
#include "kits/music/music.h"

#include "options/tables.h"

#include <stdio.h>
#include <string.h>

void bell_track_options_init(bell_track_options *options, size_t size) {
    bell_options_fill(&bell_track_table, options, size);
}

void bell_stem_key(char key[MAX_NAME_BYTES + 1], const char *channel, const char *stem) {
    snprintf(key, MAX_NAME_BYTES + 1, "%s%s%s", channel, *stem ? "/" : "", stem);
}

static bell_result check_source(bell_engine *engine, const char *source) {
    BELL_TRY(bell_check_given(bell_kit_error(engine), "source", source));
    return *source ? BELL_OK
                   : BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, NULL, "source is empty");
}

static bell_result check_stem(bell_engine *engine, const bell_stem *stems, uint32_t index) {
    BELL_TRY(check_source(engine, stems[index].source));
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(stems[i].name, stems[index].name) == 0)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_EXISTS, NULL,
                             "an earlier stem has that name");
    return bell_check_range(bell_kit_error(engine), "gain", stems[index].gain, GAIN_RANGE);
}

static bell_result check_sound(bell_engine *engine, const bell_track_options *options) {
    if (!options->source == !options->stem_count)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, NULL,
                         "it needs either a source or stems");
    if (options->source)
        return check_source(engine, options->source);
    BELL_TRY(bell_check_range(bell_kit_error(engine), "stem_count", options->stem_count, 1, BELL_MAX_STEMS));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "stems", options->stems));
    for (uint32_t i = 0; i < options->stem_count; i++) {
        BELL_TRY(bell_music_check_name(engine, "a stem's name", options->stems[i].name));
        BELL_TRY(
            bell_kit_blame(engine, "stem", options->stems[i].name, check_stem(engine, options->stems, i)));
    }
    return BELL_OK;
}

static bell_result check_options(bell_engine *engine, const bell_track_options *options) {
    const double start = options->loop_start_seconds, end = options->loop_end_seconds;
    BELL_TRY(bell_options_check(&bell_track_table, options, bell_kit_error(engine)));
    if (end != BELL_CLIP_LOOP_POINT && start > 0)
        BELL_TRY(bell_check_range(bell_kit_error(engine), "loop_end_seconds", end, start, MAX_CLIP_SECONDS));
    return check_sound(engine, options);
}

bell_result bell_track_make(bell_engine *engine, const char *name, const bell_track_options *given,
                            music_track **made) {
    bell_track_options options;
    BELL_TRY(bell_options_complete(&bell_track_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(bell_kit_blame(engine, "track", name, check_options(engine, &options)));
    const bell_stem *stems = options.source ? &(bell_stem){"", options.source, 1} : options.stems;
    const uint32_t count = options.source ? 1 : options.stem_count;
    size_t byte_count = sizeof(music_track) + count * sizeof *stems + strlen(name) + 1;
    for (uint32_t i = 0; i < count; i++)
        byte_count += strlen(stems[i].name) + strlen(stems[i].source) + 2;
    music_track *track = *made = bell_allocate_record(bell_get_allocator(engine), byte_count);
    if (!track)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a track");

    char *text = (char *)(track->stems + count);
    track->name = bell_kit_pack_text(&text, name);
    track->reference_count = 1;
    for (uint32_t i = 0; i < count; i++) {
        track->stems[i].name = bell_kit_pack_text(&text, stems[i].name);
        track->stems[i].source = bell_kit_pack_text(&text, stems[i].source);
        track->stems[i].gain = stems[i].gain;
    }
    track->options = options;
    track->options.source = NULL;
    track->options.stems = track->stems;
    return BELL_OK;
}

void bell_track_drop(bell_engine *engine, music_track *track) {
    if (track && --track->reference_count == 0)
        bell_free(bell_get_allocator(engine), track);
}

bell_result bell_track_declare(bell_engine *engine, const char *name, const bell_track_options *options) {
    music_state *music;
    music_track *track;
    BELL_TRY(bell_music_attach(engine, &music));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "name", name));
    BELL_TRY(bell_name_map_reserve(engine, &music->tracks, 1));
    BELL_TRY(bell_track_make(engine, name, options, &track));
    bell_track_drop(engine, bell_name_map_put(&music->tracks, track->name, track));
    return BELL_OK;
}

bell_result bell_track_remove(bell_engine *engine, const char *name) {
    music_state *music;
    BELL_TRY(bell_music_attach(engine, &music));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "name", name));
    if (!bell_name_map_get(&music->tracks, name))
        return bell_name_map_fail(engine, &music->tracks, "track", name);
    bell_track_drop(engine, bell_name_map_put(&music->tracks, name, NULL));
    return BELL_OK;
}

bool bell_track_exists(const bell_engine *engine, const char *name) {
    const music_state *music = engine && name ? bell_music_find(engine) : NULL;
    return music && bell_name_map_get(&music->tracks, name);
}
