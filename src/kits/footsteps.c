// Footsteps: a switch on the surface, over switches on the variant, that leads to a cue.
#include <bellcote/footsteps.h>

#include "kits/common/kit.h"
#include "kits/common/transform.h"
#include "options/tables.h"

#include <stdlib.h>
#include <string.h>

typedef struct footsteps_kit {
    bell_chooser *chooser; // NULL while there are no sounds.
    float gain, range;
    bell_surface_finder *finder;
    void *user;
} footsteps_kit;

void bell_footsteps_options_init(bell_footsteps_options *options, size_t size) {
    bell_options_fill(&bell_footsteps_table, options, size);
}

void bell_step_options_init(bell_step_options *options, size_t size) {
    bell_options_fill(&bell_step_table, options, size);
}

static void close_kit(bell_engine *engine, void *state) {
    bell_kit_free_chooser(engine, ((footsteps_kit *)state)->chooser);
}

static const bell_kit steps_kit = {sizeof steps_kit, sizeof(footsteps_kit), NULL, close_kit};

static const char *variant_or_plain(const char *variant) {
    return variant ? variant : BELL_PLAIN_STEP;
}

static int compare_sounds(const void *first, const void *second) {
    const bell_step_sound *a = first, *b = second;
    const int order = strcmp(a->surface, b->surface);
    return order ? order : strcmp(variant_or_plain(a->variant), variant_or_plain(b->variant));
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

static bell_node_options switch_on(const char *dial, const char *when, const bell_node_options *nodes) {
    bell_node_options node = bell_node_defaults(BELL_NODE_SWITCH);
    node.dial = dial;
    node.when = when;
    node.nodes = nodes;
    return node;
}

// Makes the switch for the surface of the first of the sorted `sounds`, with its children at `leaves`.
static bell_result make_surface(bell_engine *engine, const bell_step_sound *sounds,
                                const bell_step_sound *end, bell_node_options *leaves,
                                bell_node_options *surface) {
    *surface = switch_on("variant", sounds->surface, leaves);
    bool has_plain = false;
    for (const bell_step_sound *sound = sounds; sound < end && !strcmp(sound->surface, sounds->surface);
         sound++) {
        const char *variant = variant_or_plain(sound->variant);
        if (sound > sounds && compare_sounds(sound - 1, sound) == 0)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_EXISTS, "Give one cue several takes instead.",
                             "surface \"%s\" has two sounds for \"%s\"", sound->surface, variant);
        bell_node_options *leaf = &leaves[surface->node_count++];
        *leaf = bell_node_defaults(BELL_NODE_CUE);
        leaf->cue = sound->cue;
        leaf->when = strcmp(variant, BELL_PLAIN_STEP) == 0 ? NULL : variant;
        has_plain |= !leaf->when;
    }
    return has_plain ? BELL_OK
                     : BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT,
                                 "Every surface needs one, to stand in for other variants.",
                                 "surface \"%s\" has no sound for \"" BELL_PLAIN_STEP "\"", sounds->surface);
}

// `nodes` has room for two for each sound, and one more.
static bell_result make_chooser(bell_engine *engine, const bell_footsteps_options *options,
                                bell_step_sound *sounds, bell_node_options *nodes, bell_chooser **chooser) {
    const uint32_t count = options->sound_count;
    qsort(memcpy(sounds, options->sounds, count * sizeof *sounds), count, sizeof *sounds, compare_sounds);
    bell_node_options *surfaces = nodes + count, root = switch_on("surface", NULL, surfaces);
    const bell_node_options *fallback = NULL;
    for (uint32_t i = 0; i < count; i += surfaces[root.node_count++].node_count) {
        BELL_TRY(make_surface(engine, sounds + i, sounds + count, nodes + i, &surfaces[root.node_count]));
        if (options->fallback && strcmp(options->fallback, sounds[i].surface) == 0)
            fallback = &surfaces[root.node_count];
    }
    if (fallback) {
        surfaces[root.node_count] = *fallback;
        surfaces[root.node_count++].when = NULL;
    }
    return bell_kit_make_chooser(engine, &root, chooser);
}

static bell_result choose(bell_engine *engine, bell_chooser *chooser, const char *surface,
                          const char *variant, const char *hint, const char **cue) {
    const bell_dial_value states[] = {{"surface", surface, 0}, {"variant", variant, 0}};
    bell_error *error = bell_kit_error(engine);
    const bell_result result = bell_kit_choose_cue(engine, chooser, states, BELL_COUNT_OF(states), cue);
    return result == BELL_OK ? result : BELL_FAIL(error, result, hint, "%s", error->message);
}

static bell_result prepare(bell_engine *engine, const bell_footsteps_options *options,
                           bell_chooser **chooser) {
    const char *hint = "The fallback must be one of the surfaces.";
    if (!options->sound_count)
        return options->fallback
                   ? BELL_FAIL_UNKNOWN(bell_kit_error(engine), hint, "surface", options->fallback, NULL)
                   : BELL_OK;
    const bell_allocator *allocator = bell_get_allocator(engine);
    bell_step_sound *sounds = bell_allocate_zeroed(allocator, options->sound_count, sizeof *sounds);
    bell_node_options *nodes = bell_allocate_zeroed(allocator, 2 * options->sound_count + 1, sizeof *nodes);
    const bell_result result = sounds && nodes ? make_chooser(engine, options, sounds, nodes, chooser)
                                               : BELL_FAIL_MEMORY(bell_kit_error(engine), "footsteps");
    bell_free(allocator, sounds);
    bell_free(allocator, nodes);
    return result == BELL_OK && options->fallback
               ? choose(engine, *chooser, options->fallback, NULL, hint, &(const char *){NULL})
               : result;
}

bell_result bell_footsteps_declare(bell_engine *engine, const bell_footsteps_options *given) {
    void *state;
    BELL_TRY(bell_kit_attach(engine, &steps_kit, &state));
    footsteps_kit *kit = state;
    bell_footsteps_options options;
    BELL_TRY(bell_options_read(&bell_footsteps_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(check_options(engine, &options));
    bell_chooser *chooser = NULL;
    const bell_result result = prepare(engine, &options, &chooser);
    bell_kit_free_chooser(engine, result == BELL_OK ? kit->chooser : chooser);
    if (result == BELL_OK)
        *kit = (footsteps_kit){chooser, options.gain, options.range, kit->finder, kit->user};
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

static bell_result play_on(bell_engine *engine, const footsteps_kit *kit, const char *surface,
                           bell_vec3 position, const bell_step_options *step, bell_voice *voice) {
    if (!kit->chooser)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE,
                         "Call bell_footsteps_declare, or load a bank that has footsteps.",
                         "there are no footsteps");
    const char *name;
    BELL_TRY(choose(engine, kit->chooser, surface, step->variant,
                    "Give it sounds, or give the footsteps a fallback.", &name));
    bell_play_options options = bell_play_defaults();
    options.minor = true;
    options.local = step->local;
    options.gain = kit->gain * step->gain < BELL_MAX_GAIN ? kit->gain * step->gain : BELL_MAX_GAIN;
    options.rate = step->rate;
    options.range = kit->range;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = position;
    // A handler of the cue's event may replace the footsteps.
    char cue[MAX_NAME_BYTES + 1], *room = cue;
    return bell_cue_play(engine, bell_kit_pack_text(&room, name), &options, voice);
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
    return play_on(engine, kit, surface, position, &step, voice);
}
