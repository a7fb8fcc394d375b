// The keys of a scene, and the effects that they are given.
#include "documents/scene/state.h"

/// A key's name and an effect's, with a byte between them that UTF-8 never has.
typedef struct pair_name {
    char text[2 * 255 + 2];
} pair_name;

static pair_name pair_of(const char *key, const char *effect) {
    pair_name pair;
    snprintf(pair.text, sizeof pair.text, "%.255s\xFF%.255s", key, effect);
    return pair;
}

typedef void effect_visitor(bell_scene *scene, const field *effect, const char *pair);

static void visit_effects(bell_scene *scene, effect_visitor *visit) {
    EACH_ITEM (action, &scene->timeline) {
        const char *key =
            bell_string_in(action.value, bell_value_get_field(action.value, "set") ? "set" : "key");
        const field effects = bell_field(&action, "effects");
        EACH_ITEM (effect, &effects) {
            const char *name = bell_string_in(effect.value, "name");
            if (!key || !name)
                continue;
            const pair_name pair = pair_of(key, name);
            visit(scene, &effect, pair.text);
        }
    }
}

static void count_effect(bell_scene *scene, const field *effect, const char *pair) {
    (void)effect, (void)pair;
    scene->key_effect_names.count++;
}

static void name_effect(bell_scene *scene, const field *effect, const char *pair) {
    const size_t byte_count = strlen(pair) + 1;
    char *copy = bell_field_allocate(effect, byte_count, 1);
    if (copy)
        scene->key_effect_names.names[scene->key_effect_names.count++] = memcpy(copy, pair, byte_count);
}

// If one name stands for effects of several types, its parameters are left to be checked as they are set.
static void place_effect(bell_scene *scene, const field *effect, const char *pair) {
    const int32_t place = bell_names_find(&scene->key_effect_names, pair);
    if (place < 0)
        return;
    const bell_value **known = &scene->key_effects[place];
    const bool agrees = !*known || bell_value_equals(bell_value_get_field(*known, "type"),
                                                     bell_value_get_field(effect->value, "type"));
    *known = agrees ? effect->value : scene->timeline.value;
}

static void collect_effects(bell_scene *scene) {
    visit_effects(scene, count_effect);
    const uint32_t count = scene->key_effect_names.count;
    scene->key_effect_names =
        (name_list){(const char **)bell_field_allocate(&scene->timeline, count, sizeof(char *)), 0};
    scene->key_effects =
        (const bell_value **)bell_field_allocate(&scene->timeline, count, sizeof(bell_value *));
    if (!count || !scene->key_effect_names.names || !scene->key_effects)
        return;
    visit_effects(scene, name_effect);
    bell_names_sort(&scene->key_effect_names);
    visit_effects(scene, place_effect);
}

void bell_keys_collect(bell_scene *scene) {
    name_list *list = &scene->key_names;
    list->names = (const char **)bell_field_allocate(
        &scene->timeline, bell_value_get_count(scene->timeline.value), sizeof(char *));
    if (!list->names)
        return;
    EACH_ITEM (action, &scene->timeline)
        if (bell_value_get_field(action.value, "play") && bell_string_in(action.value, "key"))
            list->names[list->count++] = bell_string_in(action.value, "key");
    bell_names_sort(list);
    scene->keys = bell_field_allocate(&scene->timeline, list->count, sizeof(scene_key));
    collect_effects(scene);
}

void bell_check_key_name(const field *at) {
    const name_list *keys = &bell_revision_of(at)->scene->key_names;
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    if (bell_names_find(keys, search.unknown) >= 0)
        return;
    for (uint32_t i = 0; bell_wants_suggestion(at) && i < keys->count; i++)
        bell_suggest(&search, keys->names[i]);
    if (keys->count)
        bell_complain_unknown(at, "key", &search);
    else
        bell_complain(at, BELL_ERROR_NOT_FOUND, "Give the play a \"key\", and name that here.",
                      "unknown key \"%s\": no play has one", search.unknown);
}

scene_key *bell_key_in(const bell_scene *scene, const field *action, const char *name) {
    const int32_t place = bell_names_find(&scene->key_names, bell_string_in(action->value, name));
    return place < 0 || !scene->keys ? NULL : &scene->keys[place];
}

void bell_check_key_effect(const field *values, const char *key, const char *effect) {
    const bell_scene *scene = bell_revision_of(values)->scene;
    const name_list *pairs = &scene->key_effect_names;
    const pair_name pair = pair_of(key, effect), prefix = pair_of(key, "");
    const int32_t place = bell_names_find(pairs, pair.text);
    if (place >= 0) {
        bell_check_parameters(values, scene->key_effects[place], false);
        return;
    }
    suggestion search = {.unknown = effect};
    const size_t length = strlen(prefix.text);
    for (uint32_t i = 0; bell_wants_suggestion(values) && i < pairs->count; i++)
        if (strncmp(pairs->names[i], prefix.text, length) == 0)
            bell_suggest(&search, pairs->names[i] + length);
    bell_complain_unknown(values, "effect", &search);
}
