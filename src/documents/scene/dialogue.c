// The actions on dialogue.
#include "documents/bank/dialogue.h"
#include "documents/scene/state.h"

#include <string.h>

static void count_off(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    bell_scene *scene = user;
    scene->speech_count -= scene->speech_count > 0;
    // As in a game, the subtitle stands in and the queue goes on.
    if (event->error)
        bell_complain(&scene->timeline, BELL_OK, NULL, "%s", event->error->message);
}

static bell_result say(bell_scene *scene, const field *action, uint64_t frame) {
    if (!scene->has_said) {
        BELL_TRY(bell_subscribe(scene->engine, BELL_EVENT_LINE_ENDED, count_off, scene));
        BELL_TRY(bell_subscribe(scene->engine, BELL_EVENT_LINE_DROPPED, count_off, scene));
        scene->has_said = true;
    }
    const field profile_name = bell_field(action, "profile");
    bell_profile profile;
    bell_say_options options = bell_say_defaults();
    bell_shape_read(action->value, &bell_say_action.shape, &options);
    options.start_frame = frame;
    options.has_position = bell_has(action, "position");
    options.profile = bell_read_profile(&profile_name, &profile);
    BELL_TRY(bell_read_bus(action, &options.bus));
    BELL_TRY(bell_say(scene->engine, bell_string_in(action->value, "say"), &options, NULL));
    scene->speech_count++;
    return BELL_OK;
}

const scene_action bell_say_action = {
    {RULES({"say", RULE_NAME, .is_required = true, .check = bell_check_line_name}, {OPTIONS(bell_say_table)},
           {"expiry", RULE_AMEND, .lacks_default = true}, {"position", RULE_AMEND, .lacks_default = true},
           {"bus", RULE_NAME, .check = bell_check_bus_name},
           {"profile", RULE_NAME, .check = bell_check_profile_name}, )},
    .run = say,
};

static bell_result stop(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    const char *queue = bell_string_in(action->value, "stop_dialogue");
    return bell_dialogue_stop(scene->engine, strcmp(queue, "*") == 0 ? NULL : queue);
}

const scene_action bell_stop_dialogue_action = {{RULES({"stop_dialogue", RULE_NAME, .is_required = true}, )},
                                                .run = stop};

static bell_result set_language(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    BELL_TRY(bell_set_language(scene->engine, bell_string_in(action->value, "set_language")));
    return bell_set_subtitle_language(scene->engine, bell_string_in(action->value, "subtitles"));
}

const scene_action bell_set_language_action = {
    {RULES({"set_language", RULE_NAME, .is_required = true, .check = bell_check_language},
           {"subtitles", RULE_NAME, .check = bell_check_language}, )},
    .run = set_language,
};
