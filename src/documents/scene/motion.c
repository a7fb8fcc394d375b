// Voices and the listener of a scene, which move in straight lines over time.
#include "documents/scene/state.h"

#include <math.h>

static glide still(bell_vec3 value) {
    return (glide){value, value, 0, 0};
}

scene_pose bell_pose_still(bell_vec3 position, bell_vec3 direction, bell_vec3 up, bell_vec3 velocity) {
    return (scene_pose){still(position), still(direction), still(up), velocity, true, false};
}

static float between(float from, float to, double share) {
    return (float)(from + ((double)to - from) * share);
}

static bell_vec3 value_at(const glide *line, uint64_t frame) {
    if (frame >= line->end_frame)
        return line->to;
    const double share = frame <= line->start_frame ? 0
                                                    : (double)(frame - line->start_frame) /
                                                          (double)(line->end_frame - line->start_frame);
    return (bell_vec3){between(line->from.x, line->to.x, share), between(line->from.y, line->to.y, share),
                       between(line->from.z, line->to.z, share)};
}

static void head_for(glide *line, bell_vec3 to, uint64_t frame, uint64_t frame_count) {
    *line = (glide){value_at(line, frame), to, frame, frame + frame_count};
}

static float speed(float from, float to, double seconds) {
    return (float)fmax(fmin(((double)to - from) / seconds, BELL_MAX_COORDINATE), -BELL_MAX_COORDINATE);
}

static bell_vec3 velocity_at(const bell_scene *scene, const scene_pose *pose, uint64_t frame) {
    const glide *line = &pose->position;
    if (pose->has_velocity || frame >= line->end_frame || line->start_frame == line->end_frame)
        return pose->velocity;
    const double seconds = (double)(line->end_frame - line->start_frame) / scene->rate;
    return (bell_vec3){speed(line->from.x, line->to.x, seconds), speed(line->from.y, line->to.y, seconds),
                       speed(line->from.z, line->to.z, seconds)};
}

static uint64_t frames_of_fade(const bell_scene *scene, const field *action) {
    return bell_scene_frame_at(scene, bell_number_in(action->value, "fade", 0));
}

// A position with no fade is a jump, which has no velocity of its own and leaves the given one alone.
static void move(scene_pose *pose, const bell_value *named, bell_vec3 position, bell_vec3 velocity,
                 uint64_t frame, uint64_t frame_count) {
    if (bell_value_get_field(named, "position")) {
        head_for(&pose->position, position, frame, frame_count);
        pose->has_velocity = false;
        pose->velocity = frame_count ? (bell_vec3){0, 0, 0} : pose->velocity;
    }
    if (bell_value_get_field(named, "velocity")) {
        pose->velocity = velocity;
        pose->has_velocity = true;
    }
    pose->is_moving = true;
}

// The time that a key's pose keeps, at a frame of the output. `bus` is its voice's.
static uint64_t key_time(const bell_scene *scene, scene_key *key, bell_bus bus, uint64_t frame) {
    key->tick_offset += bell_kit_tick_at(scene->engine, key->bus, scene->frame) -
                        bell_kit_tick_at(scene->engine, bus, scene->frame);
    key->bus = bus;
    return bell_kit_tick_at(scene->engine, bus, frame) + key->tick_offset;
}

void bell_scene_start_move(bell_scene *scene, scene_key *key, const field *action, const bell_source *source,
                           uint64_t frame) {
    if (!key->pose.is_moving) {
        key->next_moving = scene->moving_keys;
        scene->moving_keys = key;
    }
    const uint64_t frame_count = frames_of_fade(scene, action);
    bell_voice_info info = {.size = sizeof info};
    bell_voice_get_info(scene->engine, key->voice, &info);
    const uint64_t tick = key_time(scene, key, info.bus, frame);
    move(&key->pose, action->value, source->position, source->velocity, tick, frame_count);
    if (bell_value_get_field(action->value, "direction"))
        head_for(&key->pose.direction, source->direction, tick, frame_count);
}

static bool moves_after(const scene_pose *pose, uint64_t frame) {
    return frame < pose->position.end_frame || frame < pose->direction.end_frame ||
           frame < pose->up.end_frame;
}

static bell_listener listener_at(const bell_scene *scene, uint64_t frame) {
    const scene_pose *pose = &scene->listener;
    return (bell_listener){sizeof(bell_listener), value_at(&pose->position, frame),
                           value_at(&pose->direction, frame), value_at(&pose->up, frame),
                           velocity_at(scene, pose, frame)};
}

// Returns whether it has further to go.
static bool move_voice(const bell_scene *scene, scene_key *key, uint64_t frame) {
    bell_voice_info info = {.size = sizeof info};
    if (bell_voice_get_info(scene->engine, key->voice, &info) != BELL_OK ||
        info.placement != BELL_PLACEMENT_WORLD)
        return false;
    const scene_pose *pose = &key->pose;
    const uint64_t tick = key_time(scene, key, info.bus, frame);
    return bell_voice_set_pose(scene->engine, key->voice, value_at(&pose->position, tick),
                               value_at(&pose->direction, tick), velocity_at(scene, pose, tick)) == BELL_OK &&
           moves_after(pose, tick);
}

// The engine glides to a position, so it is given the one that is due when that glide ends.
bool bell_scene_move(bell_scene *scene) {
    const uint64_t frame = scene->frame + scene->glide_frames;
    const bool has_moved = scene->moving_keys || scene->listener.is_moving;
    for (scene_key **link = &scene->moving_keys; *link;) {
        (*link)->pose.is_moving = move_voice(scene, *link, frame);
        if ((*link)->pose.is_moving)
            link = &(*link)->next_moving;
        else
            *link = (*link)->next_moving;
    }
    if (scene->listener.is_moving) {
        // Halfway through a half turn there is no forward. The engine refuses that, and keeps the last pose.
        const bell_listener listener = listener_at(scene, frame);
        bell_set_listener(scene->engine, &listener);
        scene->listener.is_moving = moves_after(&scene->listener, frame);
    }
    return has_moved;
}

const field_shape bell_listener_shape = {
    "listener",
    RULES({OPTIONS(bell_listener_table)}, ),
};

static bell_vec3 unit(bell_vec3 vector) {
    const double x = vector.x, y = vector.y, z = vector.z, length = sqrt(x * x + y * y + z * z);
    return length > 0 ? (bell_vec3){(float)(x / length), (float)(y / length), (float)(z / length)} : vector;
}

static void turn(glide *line, bell_vec3 to, uint64_t frame, uint64_t frame_count) {
    head_for(line, unit(to), frame, frame_count);
    line->from = unit(line->from);
}

static bell_result set_listener(bell_scene *scene, const field *action, uint64_t frame) {
    const bell_value *named = bell_value_get_field(action->value, "set_listener");
    const uint64_t frame_count = frames_of_fade(scene, action);
    bell_listener target = bell_listener_defaults();
    bell_shape_read(named, &bell_listener_shape, &target);
    move(&scene->listener, named, target.position, target.velocity, frame, frame_count);
    if (bell_value_get_field(named, "forward"))
        turn(&scene->listener.direction, target.forward, frame, frame_count);
    if (bell_value_get_field(named, "up"))
        turn(&scene->listener.up, target.up, frame, frame_count);
    // A play in this block is judged to be in or out of range at once, so a jump cannot wait for the update.
    const bell_listener now = listener_at(scene, frame);
    bell_set_listener(scene->engine, &now);
    return BELL_OK;
}

// The engine's own listener serves to keep track. The scene places it afresh before it starts.
static void dry_run_listener(bell_scene *scene, const field *action) {
    const field named = bell_field(action, "set_listener");
    bell_listener listener = bell_listener_defaults();
    bell_get_listener(scene->engine, &listener);
    bell_shape_read(named.value, &bell_listener_shape, &listener);
    bell_succeeds(&named, bell_set_listener(scene->engine, &listener));
}

const scene_action bell_set_listener_action = {
    {RULES({"set_listener", RULE_OBJECT, .is_required = true, .shape = &bell_listener_shape}, FADE_RULE, )},
    set_listener,
    dry_run_listener,
};
