// The actions "stop", "release", "seek", "pause" and "resume".
#include "documents/scene/state.h"

#define KEY_VERB(verb)                                                                                       \
    { verb, RULE_NAME, .is_required = true, .check = bell_check_key_name }

// A key's voice may have ended, or not yet begun, and that is no mistake.
static bell_result unless_stale(bell_result result) {
    return result == BELL_ERROR_STALE ? BELL_OK : result;
}

static bell_result stop(bell_scene *scene, const field *action, uint64_t frame) {
    scene_key *key = bell_key_in(scene, action, "stop");
    const float fade = bell_fade_of(action);
    const uint64_t end_frame = frame + bell_scene_frame_at(scene, fade);
    // The engine lets a stop replace one that has not begun, such as an earlier one in this block.
    if (key->end_frame <= end_frame && key->stop_frame >= scene->frame)
        return BELL_OK;
    key->end_frame = end_frame;
    key->stop_frame = frame;
    return unless_stale(bell_voice_stop_at(scene->engine, key->voice, frame, fade));
}

const scene_action bell_stop_action = {{RULES(KEY_VERB("stop"), FADE_RULE, )}, .run = stop};

static bell_result release(bell_scene *scene, const field *action, uint64_t frame) {
    return unless_stale(
        bell_voice_release_at(scene->engine, bell_key_in(scene, action, "release")->voice, frame));
}

const scene_action bell_release_action = {{RULES(KEY_VERB("release"), )}, .run = release};

static bell_result seek(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    return unless_stale(bell_voice_seek(scene->engine, bell_key_in(scene, action, "seek")->voice,
                                        bell_number_in(action->value, "to", 0), bell_fade_of(action)));
}

const scene_action bell_seek_action = {
    {RULES(KEY_VERB("seek"), {"to", RULE_DOUBLE, .is_required = true, WITHIN(CLIP_TIME_RANGE)}, FADE_RULE, )},
    .run = seek,
};

static bell_result pause_or_resume(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    const bool pauses = bell_value_get_field(action->value, "pause");
    scene_key *key = bell_key_in(scene, action, pauses ? "pause" : "resume");
    if (pauses)
        key->end_frame = UINT64_MAX; // Its stop is put off.
    return unless_stale(bell_voice_set_paused(scene->engine, key->voice, pauses, bell_fade_of(action)));
}

const scene_action bell_pause_action = {{RULES(KEY_VERB("pause"), FADE_RULE, )}, .run = pause_or_resume};
const scene_action bell_resume_action = {{RULES(KEY_VERB("resume"), FADE_RULE, )}, .run = pause_or_resume};
