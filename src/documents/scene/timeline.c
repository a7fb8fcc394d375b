// A scene's timeline: which kind each action is, and the order in which they run.
#include "documents/scene/state.h"

#include <stdlib.h>

static const scene_action *const kinds[] = {
    &bell_play_action,          &bell_set_action,          &bell_stop_action,
    &bell_seek_action,          &bell_pause_action,        &bell_resume_action,
    &bell_set_effect_action,    &bell_set_bus_action,      &bell_stop_bus_action,
    &bell_snapshot_action,      &bell_set_listener_action, &bell_set_region_action,
    &bell_step_action,          &bell_set_panning_action,  &bell_set_voice_budget_action,
    &bell_play_music_action,    &bell_play_stinger_action, &bell_stop_music_action,
    &bell_pause_music_action,   &bell_seek_music_action,   &bell_set_stem_action,
    &bell_skip_music_action,    &bell_set_dial_action,     &bell_say_action,
    &bell_stop_dialogue_action, &bell_set_language_action, &bell_release_action,
};

typedef struct timed_action {
    double seconds;
    uint32_t index, kind;
} timed_action;

static const char *verb_of(size_t kind) {
    return kinds[kind]->shape.rules[0].name;
}

static int32_t kind_of(const bell_value *action, size_t first) {
    for (size_t kind = first; kind < BELL_COUNT_OF(kinds); kind++)
        if (bell_value_get_field(action, verb_of(kind)))
            return (int32_t)kind;
    return -1;
}

static bool is_known_field(const char *name) {
    field_rule rules[MAX_RULES];
    for (uint32_t kind = 0; kind < BELL_COUNT_OF(kinds); kind++)
        for (uint32_t i = bell_shape_list(&bell_action_shape, kind, rules); i--;)
            if (strcmp(rules[i].name, name) == 0)
                return true;
    return strcmp(name, "$comment") == 0;
}

static void complain_no_verb(const field *action) {
    char hint[256] = "An action has one of";
    suggestion best = {.distance = UINT32_MAX};
    for (size_t kind = 0; kind < BELL_COUNT_OF(kinds); kind++) {
        snprintf(hint + strlen(hint), sizeof hint - strlen(hint), " %s%c", verb_of(kind),
                 kind + 1 < BELL_COUNT_OF(kinds) ? ',' : '.');
        EACH_FIELD (member, action) {
            const uint32_t distance = bell_name_distance(member.name, verb_of(kind));
            if (distance < best.distance && !is_known_field(member.name))
                best = (suggestion){member.name, verb_of(kind), distance};
        }
    }
    if (best.unknown)
        bell_complain(action, BELL_ERROR_NOT_FOUND, hint, "unknown field \"%s\"; the nearest is \"%s\"",
                      best.unknown, best.nearest);
    else
        bell_complain(action, BELL_ERROR_FORMAT, hint, "it does not say what to do");
}

static int32_t choose_kind(const field *action) {
    const int32_t kind = kind_of(action->value, 0);
    const int32_t second = kind < 0 ? -1 : kind_of(action->value, (size_t)kind + 1);
    if (kind < 0)
        complain_no_verb(action);
    else if (second >= 0)
        bell_complain(action, BELL_ERROR_FORMAT, "Write two actions.", "it has both \"%s\" and \"%s\"",
                      verb_of((size_t)kind), verb_of((size_t)second));
    return second < 0 ? kind : -1;
}

static uint32_t list_rules(uint32_t kind, field_rule *rules) {
    return kind < BELL_COUNT_OF(kinds) ? bell_shape_list(&kinds[kind]->shape, 0, rules) : 0;
}

static void check_action(const field *action) {
    const field_shape *shape = &kinds[kind_of(action->value, 0)]->shape;
    if (shape->check)
        shape->check(action);
}

const field_shape bell_action_shape = {
    "action",     RULES({"at", RULE_DOUBLE, .is_required = true, FROM(0, BELL_MAX_SCENE_SECONDS)}, ),
    list_rules,   choose_kind,
    check_action,
};

static int compare_actions(const void *first, const void *second) {
    const timed_action *a = first, *b = second;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void bell_timeline_sort(bell_scene *scene) {
    const field *timeline = &scene->timeline;
    scene->actions =
        bell_field_allocate(timeline, bell_value_get_count(timeline->value), sizeof(timed_action));
    if (!scene->actions)
        return;
    EACH_ITEM (action, timeline) {
        const int32_t kind = kind_of(action.value, 0);
        if (kind >= 0)
            scene->actions[scene->action_count++] =
                (timed_action){bell_number_in(action.value, "at", 0), action.index, (uint32_t)kind};
    }
    qsort(scene->actions, scene->action_count, sizeof(timed_action), compare_actions);
    for (uint32_t i = 0; i < scene->action_count; i++) {
        const field action = bell_item(timeline, scene->actions[i].index);
        if (kinds[scene->actions[i].kind]->dry_run)
            kinds[scene->actions[i].kind]->dry_run(scene, &action);
    }
}

uint64_t bell_timeline_next_frame(const bell_scene *scene) {
    return scene->done_count < scene->action_count
               ? bell_scene_frame_at(scene, scene->actions[scene->done_count].seconds)
               : UINT64_MAX;
}

void bell_timeline_run_next(bell_scene *scene) {
    const uint64_t frame = bell_timeline_next_frame(scene);
    const timed_action *next = &scene->actions[scene->done_count++];
    const field action = bell_item(&scene->timeline, next->index);
    bell_scene_stay_busy(scene, frame + bell_scene_frame_at(scene, bell_fade_of(&action)));
    const bell_result result = kinds[next->kind]->run(scene, &action, frame);
    if (!action.file->problem_count)
        bell_succeeds(&action, result);
}
