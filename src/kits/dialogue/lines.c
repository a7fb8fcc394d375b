// Lines and their translations, and which of them a language leads to.
#include "kits/dialogue/dialogue.h"

#include "options/tables.h"

#include <stdio.h>
#include <string.h>

#define PLACEHOLDER "{language}"

void bell_line_options_init(bell_line_options *options, size_t size) {
    bell_options_fill(&bell_line_table, options, size);
}

line_record *bell_line_share(line_record *line) {
    if (line)
        line->reference_count++;
    return line;
}

void bell_line_drop(const dialogue_kit *kit, line_record *line) {
    if (line && !--line->reference_count)
        bell_free(bell_get_allocator(kit->engine), line);
}

static line_record *translation(const dialogue_kit *kit, const char *name, const char *language) {
    const language_record *record = bell_name_map_get(&kit->languages, language);
    return record ? bell_name_map_get(&record->lines, name) : NULL;
}

static bell_result check_line(bell_engine *engine, const bell_line_options *line) {
    bell_error *error = bell_kit_error(engine);
    BELL_TRY(bell_timed_markers_check(line->markers, line->marker_count, 0, error));
    if (line->file && !line->file[0])
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "file is empty");
    if (line->file && line->sound)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "it has both a file and a sound");
    if (line->sound && line->marker_count)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give them to the clip.",
                         "markers are for a line's file");
    if (line->language && (line->queue || line->bus || line->priority || line->interrupt ||
                           line->expiry_seconds != BELL_INHERIT || line->gain != 1))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give the rest to the line itself.",
                         "a translation has only a file or a sound, markers, text and a speaker");
    return BELL_OK;
}

static line_record *copy_line(const dialogue_kit *kit, const char *name, bell_line_options options) {
    const char **texts[] = {&name,         &options.language, &options.file,  &options.sound,
                            &options.text, &options.speaker,  &options.queue, &options.bus};
    size_t byte_count = sizeof(line_record) + bell_timed_markers_bytes(options.markers, options.marker_count);
    for (size_t i = 0; i < BELL_COUNT_OF(texts); i++)
        byte_count += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    line_record *line = bell_allocate_record(bell_get_allocator(kit->engine), byte_count);
    if (!line)
        return NULL;
    char *room = bell_timed_markers_copy(line->markers, options.markers, options.marker_count);
    for (size_t i = 0; i < BELL_COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? bell_kit_pack_text(&room, *texts[i]) : NULL;
    options.markers = line->markers;
    line->reference_count = 1;
    line->name = name;
    line->options = options;
    return line;
}

// Gives the map for a language's lines, and makes it on first use.
static bell_result map_for(dialogue_kit *kit, const char *language, name_map **map) {
    language_name name;
    BELL_TRY(bell_language_read(kit->engine, language, &name));
    language_record *record = bell_name_map_get(&kit->languages, name.text);
    if (language && !record) {
        BELL_TRY(bell_name_map_reserve(kit->engine, &kit->languages, 1));
        record = bell_allocate_zeroed(bell_get_allocator(kit->engine), 1, sizeof *record);
        if (!record)
            return BELL_FAIL_MEMORY(bell_kit_error(kit->engine), "a language");
        record->name = name;
        bell_name_map_put(&kit->languages, record->name.text, record);
    }
    *map = language ? &record->lines : &kit->lines;
    return BELL_OK;
}

static bell_result declare(dialogue_kit *kit, const char *name, const bell_line_options *given) {
    bell_line_options options;
    name_map *map;
    BELL_TRY(bell_options_read(&bell_line_table, &options, given, bell_kit_error(kit->engine)));
    BELL_TRY(check_line(kit->engine, &options));
    BELL_TRY(map_for(kit, options.language, &map));
    BELL_TRY(bell_name_map_reserve(kit->engine, map, 1));
    line_record *line = copy_line(kit, name, options);
    if (!line)
        return BELL_FAIL_MEMORY(bell_kit_error(kit->engine), "a line");
    bell_line_drop(kit, bell_name_map_put(map, line->name, line));
    return BELL_OK;
}

bell_result bell_line_declare(bell_engine *engine, const char *name, const bell_line_options *options) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "the line's name", name));
    return bell_kit_blame(engine, "line", name, declare(kit, name, options));
}

bool bell_line_exists(const bell_engine *engine, const char *name, const char *language) {
    const dialogue_kit *kit = name ? bell_dialogue_find(engine) : NULL;
    return kit && (language ? translation(kit, name, language) : bell_name_map_get(&kit->lines, name));
}

bell_result bell_line_remove(bell_engine *engine, const char *name, const char *language) {
    dialogue_kit *kit;
    name_map *map;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "the line's name", name));
    BELL_TRY(map_for(kit, language, &map));
    if (!bell_name_map_get(map, name))
        return bell_name_map_fail(engine, map, language ? "translation" : "line", name);
    bell_line_drop(kit, bell_name_map_put(map, name, NULL));
    return BELL_OK;
}

bell_result bell_line_resolve(dialogue_kit *kit, const char *name, bell_line_options *options) {
    BELL_TRY(bell_check_name(bell_kit_error(kit->engine), "the line's name", name));
    const line_record *own = bell_name_map_get(&kit->lines, name);
    *options = own ? own->options : bell_line_defaults();
    if (own || translation(kit, name, bell_dialogue_language(kit)->text) ||
        translation(kit, name, kit->fallback.text))
        return BELL_OK;
    language_record *present = bell_name_map_get(&kit->languages, bell_dialogue_language(kit)->text);
    return bell_name_map_fail(kit->engine, present && !kit->lines.count ? &present->lines : &kit->lines,
                              "line", name);
}

subtitle bell_line_subtitle(const dialogue_kit *kit, const char *name) {
    const language_name *language =
        kit->subtitle_language.text[0] ? &kit->subtitle_language : bell_dialogue_language(kit);
    line_record *const choices[] = {translation(kit, name, language->text),
                                    translation(kit, name, kit->fallback.text),
                                    bell_name_map_get(&kit->lines, name)};
    subtitle found = {0};
    for (size_t i = 0; i < BELL_COUNT_OF(choices); i++) {
        if (!found.text && choices[i] && choices[i]->options.text)
            found.text = choices[i];
        if (!found.speaker && choices[i] && choices[i]->options.speaker)
            found.speaker = choices[i];
    }
    return found;
}

bell_result bell_line_get_info(bell_engine *engine, const char *name, bell_line_info *out) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    BELL_TRY(bell_line_resolve(kit, name, &(bell_line_options){0}));
    const subtitle shown = bell_line_subtitle(kit, name);
    const bell_line_info info = {.size = sizeof info,
                                 .text = shown.text ? shown.text->options.text : NULL,
                                 .speaker = shown.speaker ? shown.speaker->options.speaker : NULL};
    return bell_kit_write_info(out, &info, "bell_line_info", bell_kit_error(engine));
}

static bool has_sound(const line_record *line) {
    return line && (line->options.file || line->options.sound);
}

static line_record *with_markers(line_record *first, line_record *second) {
    return first && first->options.marker_count ? first : second;
}

static recording in_language(const dialogue_kit *kit, const char *name, const language_name *language,
                             bool is_last) {
    line_record *own = bell_name_map_get(&kit->lines, name), *other = translation(kit, name, language->text);
    const bool serves =
        has_sound(own) && (is_last || (own->options.file && strstr(own->options.file, PLACEHOLDER)));
    return (recording){has_sound(other) ? other : serves ? own : NULL, with_markers(other, own), *language};
}

recording bell_line_recording(const dialogue_kit *kit, const char *name, const language_name *language,
                              uint32_t attempt) {
    const bool has_one_choice = strcmp(language->text, kit->fallback.text) == 0;
    const recording first = in_language(kit, name, language, has_one_choice);
    if (attempt == RECORDING_IN_LANGUAGE)
        return first;
    recording second = in_language(kit, name, &kit->fallback, true);
    if (has_one_choice || (second.source == first.source && !kit->fallback.text[0]))
        second.source = NULL;
    // The markers of a translation that is only subtitled are timed to this recording.
    if (!first.source)
        second.markers = with_markers(translation(kit, name, language->text), second.markers);
    return second;
}

// Writes the path with the language in it, unless `path` is NULL. Returns its length.
static size_t fill_in(char *path, const char *pattern, const char *language) {
    size_t length = 0;
    while (*pattern) {
        const bool is_placeholder = strncmp(pattern, PLACEHOLDER, strlen(PLACEHOLDER)) == 0;
        const size_t count = is_placeholder ? strlen(language) : 1;
        if (path)
            memcpy(path + length, is_placeholder ? language : pattern, count);
        length += count;
        pattern += is_placeholder ? strlen(PLACEHOLDER) : 1;
    }
    return length;
}

static bell_result load_path(const dialogue_kit *kit, const recording *take, const char *path,
                             bell_clip *clip) {
    // A name keeps its markers from the game's own clips of the file, and from other lines'.
    char name[MAX_NAME_BYTES + 1];
    uint32_t number = 0;
    do
        snprintf(name, sizeof name, "line %.200s #%u", take->source->name, ++number);
    while (bell_clip_exists(kit->engine, name));
    bell_clip_options options = bell_clip_defaults();
    options.name = name;
    options.stream = options.on_demand = true;
    options.storage = take->source->options.storage;
    BELL_TRY(bell_clip_load(kit->engine, path, &options, clip));
    const line_record *marked = take->markers;
    const bell_result result =
        marked ? bell_clip_set_markers(kit->engine, *clip, marked->markers, marked->options.marker_count)
               : BELL_OK;
    if (result != BELL_OK) {
        bell_clip_release(kit->engine, *clip);
        clip->id = 0;
    }
    return result;
}

bell_result bell_recording_load(const dialogue_kit *kit, const recording *take, bell_clip *clip) {
    const char *pattern = take->source->options.file, *language = take->language.text;
    if (!language[0] && strstr(pattern, PLACEHOLDER))
        return BELL_FAIL(bell_kit_error(kit->engine), BELL_ERROR_STATE,
                         "Set a language, or give the dialogue a fallback.", "%s: there is no language",
                         pattern);
    char *path =
        bell_allocate_zeroed(bell_get_allocator(kit->engine), fill_in(NULL, pattern, language) + 1, 1);
    if (!path)
        return BELL_FAIL_MEMORY(bell_kit_error(kit->engine), "a line's path");
    fill_in(path, pattern, language);
    const bell_result result = load_path(kit, take, path, clip);
    bell_free(bell_get_allocator(kit->engine), path);
    return result;
}

static void free_lines(dialogue_kit *kit, name_map *map) {
    for (uint32_t i = 0; i < map->count; i++)
        bell_line_drop(kit, map->items[i].item);
    bell_name_map_free(kit->engine, map);
}

void bell_lines_close(dialogue_kit *kit) {
    for (uint32_t i = 0; i < kit->languages.count; i++) {
        language_record *record = kit->languages.items[i].item;
        free_lines(kit, &record->lines);
        bell_free(bell_get_allocator(kit->engine), record);
    }
    bell_name_map_free(kit->engine, &kit->languages);
    free_lines(kit, &kit->lines);
}
