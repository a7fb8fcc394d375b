// Turns a step into the cue for its surface and variant.
#include <bellcote/footsteps.h>

#include "base/table.h"
#include "kits/common/kit.h"
#include "kits/common/transform.h"
#include "options/tables.h"

#include <stdlib.h>
#include <string.h>

// Its strings follow the sounds.
typedef struct step_table {
    id_table surfaces; // For suggesting the nearest.
    const char *fallback;
    float gain, range;
    uint32_t count;
    bell_step_sound sounds[]; // In order of surface, then variant.
} step_table;

typedef struct footsteps_kit {
    step_table *table;
    bell_surface_finder *finder;
    void *user;
} footsteps_kit;

void bell_footsteps_options_init(bell_footsteps_options *options, size_t size) {
    bell_options_fill(&bell_footsteps_table, options, size);
}

void bell_step_options_init(bell_step_options *options, size_t size) {
    bell_options_fill(&bell_step_table, options, size);
}

static void free_table(const bell_engine *engine, step_table *table) {
    if (table)
        bell_table_free(&table->surfaces, bell_get_allocator(engine));
    bell_free(bell_get_allocator(engine), table);
}

static void close_kit(bell_engine *engine, void *state) {
    free_table(engine, ((footsteps_kit *)state)->table);
}

static const bell_kit steps_kit = {sizeof steps_kit, sizeof(footsteps_kit), NULL, close_kit};

static const char *variant_or_plain(const char *variant) {
    return variant ? variant : BELL_PLAIN_STEP;
}

static int compare_sounds(const void *first, const void *second) {
    const bell_step_sound *a = first, *b = second;
    const int order = strcmp(a->surface, b->surface);
    return order ? order : strcmp(a->variant, b->variant);
}

static const bell_step_sound *find_sound(const step_table *table, const char *surface, const char *variant) {
    const bell_step_sound key = {surface, variant, NULL};
    return surface ? bsearch(&key, table->sounds, table->count, sizeof key, compare_sounds) : NULL;
}

static bell_result check_sound(bell_engine *engine, const bell_step_sound *sound) {
    BELL_TRY(bell_check_name(bell_kit_error(engine), "the variant", variant_or_plain(sound->variant)));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "the cue's name", sound->cue));
    return bell_cue_get_info(engine, sound->cue, &(bell_cue_info){.size = sizeof(bell_cue_info)});
}

static bell_result check_options(bell_engine *engine, const bell_footsteps_options *options) {
    if (options->sound_count > BELL_MAX_STEP_SOUNDS)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_LIMIT, NULL,
                         "there are %u step sounds, but the most is %d", options->sound_count,
                         BELL_MAX_STEP_SOUNDS);
    if (options->sound_count)
        BELL_TRY(bell_check_given(bell_kit_error(engine), "sounds", options->sounds));
    for (uint32_t i = 0; i < options->sound_count; i++) {
        const bell_step_sound *sound = &options->sounds[i];
        BELL_TRY(bell_check_name(bell_kit_error(engine), "a surface's name", sound->surface));
        BELL_TRY(bell_kit_blame(engine, "surface", sound->surface, check_sound(engine, sound)));
    }
    return BELL_OK;
}

static step_table *copy_table(const bell_engine *engine, const bell_footsteps_options *options) {
    const bell_step_sound *sounds = options->sounds;
    size_t byte_count = sizeof(step_table) + options->sound_count * sizeof *sounds;
    for (uint32_t i = 0; i < options->sound_count; i++)
        byte_count += strlen(sounds[i].surface) + strlen(variant_or_plain(sounds[i].variant)) +
                      strlen(sounds[i].cue) + 3;
    step_table *table = bell_allocate_record(bell_get_allocator(engine), byte_count);
    if (!table)
        return NULL;
    *table = (step_table){.gain = options->gain, .range = options->range, .count = options->sound_count};
    char *room = (char *)(table->sounds + table->count);
    for (uint32_t i = 0; i < table->count; i++) {
        table->sounds[i].surface = bell_kit_pack_text(&room, sounds[i].surface);
        table->sounds[i].variant = bell_kit_pack_text(&room, variant_or_plain(sounds[i].variant));
        table->sounds[i].cue = bell_kit_pack_text(&room, sounds[i].cue);
    }
    qsort(table->sounds, table->count, sizeof *sounds, compare_sounds);
    return table;
}

static bell_result fail_surface(bell_engine *engine, step_table *table, const char *hint,
                                const char *surface) {
    const char *nearest = bell_table_nearest(&table->surfaces, bell_get_allocator(engine), surface);
    return BELL_FAIL_UNKNOWN(bell_kit_error(engine), hint, "surface", surface, nearest);
}

static bell_result finish_table(bell_engine *engine, step_table *table, const char *fallback) {
    if (!bell_table_reserve(&table->surfaces, bell_get_allocator(engine), table->count))
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "footsteps");
    for (uint32_t i = 0; i < table->count; i++) {
        const bell_step_sound *sound = &table->sounds[i];
        if (i && compare_sounds(sound - 1, sound) == 0)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_EXISTS, "Give one cue several takes instead.",
                             "surface \"%s\" has two sounds for \"%s\"", sound->surface, sound->variant);
        if (!find_sound(table, sound->surface, BELL_PLAIN_STEP))
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT,
                             "Every surface needs one, to stand in for other variants.",
                             "surface \"%s\" has no sound for \"" BELL_PLAIN_STEP "\"", sound->surface);
        bell_table_put(&table->surfaces, BELL_NAME_KEY(sound->surface), 1);
    }
    const bell_step_sound *sound = find_sound(table, fallback, BELL_PLAIN_STEP);
    if (fallback && !sound)
        return fail_surface(engine, table, "The fallback must be one of the surfaces.", fallback);
    table->fallback = sound ? sound->surface : NULL;
    return BELL_OK;
}

bell_result bell_footsteps_declare(bell_engine *engine, const bell_footsteps_options *given) {
    void *state;
    BELL_TRY(bell_kit_attach(engine, &steps_kit, &state));
    footsteps_kit *kit = state;
    bell_footsteps_options options;
    BELL_TRY(bell_options_read(&bell_footsteps_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(check_options(engine, &options));
    step_table *table = copy_table(engine, &options);
    if (!table)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "footsteps");
    const bell_result result = finish_table(engine, table, options.fallback);
    free_table(engine, result == BELL_OK ? kit->table : table);
    if (result == BELL_OK)
        kit->table = table;
    return result;
}

bell_result bell_footsteps_set_finder(bell_engine *engine, bell_surface_finder *finder, void *user) {
    void *state;
    BELL_TRY(bell_kit_attach(engine, &steps_kit, &state));
    footsteps_kit *kit = state;
    kit->finder = finder;
    kit->user = user;
    return BELL_OK;
}

static bell_result play_on(bell_engine *engine, step_table *table, const char *surface, bell_vec3 position,
                           const bell_step_options *step, bell_voice *voice) {
    if (!table || !table->count)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE,
                         "Call bell_footsteps_declare, or load a bank that has footsteps.",
                         "there are no footsteps");
    const bell_step_sound *plain = find_sound(table, surface, BELL_PLAIN_STEP);
    if (!plain && !(plain = find_sound(table, table->fallback, BELL_PLAIN_STEP)))
        return fail_surface(engine, table, "Give it sounds, or give the footsteps a fallback.",
                            surface ? surface : "");
    const bell_step_sound *sound = find_sound(table, plain->surface, variant_or_plain(step->variant));
    bell_play_options options = bell_play_defaults();
    options.minor = true;
    options.local = step->local;
    options.gain = table->gain * step->gain < BELL_MAX_GAIN ? table->gain * step->gain : BELL_MAX_GAIN;
    options.rate = step->rate;
    options.range = table->range;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = position;
    // A handler of the cue's event may replace the table.
    char cue[MAX_NAME_BYTES + 1], *room = cue;
    return bell_cue_play(engine, bell_kit_pack_text(&room, (sound ? sound : plain)->cue), &options, voice);
}

bell_result bell_footsteps_play(bell_engine *engine, bell_vec3 position, const bell_step_options *given,
                                bell_voice *voice) {
    if (voice)
        voice->id = 0;
    void *state;
    BELL_TRY(bell_kit_attach(engine, &steps_kit, &state));
    const footsteps_kit *kit = state;
    bell_step_options step;
    BELL_TRY(bell_options_read(&bell_step_table, &step, given, bell_kit_error(engine)));
    BELL_TRY(bell_point_check("position", position, bell_kit_error(engine)));
    const char *surface = step.surface || !kit->finder ? step.surface : kit->finder(position, kit->user);
    return play_on(engine, kit->table, surface, position, &step, voice);
}
