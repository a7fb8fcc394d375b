// Renders a scene. The frames at which it updates follow from the scene alone, never from the size of a
// request, and so do the output's bits.
#include "documents/scene/state.h"

// While nothing fades, moves or waits for a place in the mix, updates are this many glides apart.
#define IDLE_GLIDES 8

static bool is_busy(bell_scene *scene) {
    bell_status status = {.size = sizeof status};
    bell_get_status(scene->engine, &status);
    return scene->frame < scene->busy_end_frame || scene->speech_count || status.virtual_count ||
           status.waiting_count || bell_kit_has_moving_dials(scene->engine);
}

static void plan_next_update(bell_scene *scene) {
    const uint64_t period = (uint64_t)scene->glide_frames * (is_busy(scene) ? 1 : IDLE_GLIDES),
                   tick = scene->frame + period - (scene->frame - scene->grid_frame) % period,
                   action = bell_timeline_next_frame(scene) / BELL_BLOCK_FRAMES * BELL_BLOCK_FRAMES;
    scene->last_update_frame = scene->frame;
    scene->next_update_frame = action < tick ? action : tick;
}

// Of several buses, it follows the first to be paused until the first is resumed.
void bell_scene_follow_pause(bell_scene *scene, bool paused) {
    if (paused && !scene->is_paused)
        scene->pause_frame = scene->frame;
    const uint64_t lost = !paused && scene->is_paused ? scene->frame - scene->pause_frame : 0;
    scene->grid_frame += lost;
    if (scene->busy_end_frame > scene->pause_frame)
        scene->busy_end_frame += lost;
    scene->is_paused = paused;
}

// The first update brings the engine's clocks to this block, so that the actions see what has ended. The
// second sends what they changed.
static void step(bell_scene *scene) {
    const field *root = &scene->bank->root;
    const uint32_t done_before = scene->done_count;
    bell_succeeds(
        root, bell_update(scene->engine, (double)(scene->frame - scene->last_update_frame) / scene->rate));
    while (!root->file->problem_count && bell_timeline_next_frame(scene) < scene->frame + BELL_BLOCK_FRAMES)
        bell_timeline_run_next(scene);
    if (bell_scene_move(scene) || scene->done_count != done_before)
        bell_succeeds(root, bell_update(scene->engine, 0));
    plan_next_update(scene);
}

bell_result bell_scene_render(bell_scene *scene, float *samples, uint32_t frame_count, bell_error *error) {
    if (!scene || (!samples && frame_count)) {
        bell_kit_fail(error, BELL_ERROR_ARGUMENT, NULL, "%s is NULL", scene ? "samples" : "scene");
        return BELL_ERROR_ARGUMENT;
    }
    const reading *file = &scene->bank->file;
    while (frame_count && !file->problem_count) {
        if (scene->frame == scene->next_update_frame) {
            step(scene);
            continue;
        }
        const bool ends_first =
            scene->frame < scene->frame_count && scene->frame_count < scene->next_update_frame;
        const uint64_t room = (ends_first ? scene->frame_count : scene->next_update_frame) - scene->frame;
        const uint32_t count = room < frame_count ? (uint32_t)room : frame_count;
        bell_render(scene->engine, samples, count);
        samples += (size_t)count * scene->channel_count;
        frame_count -= count;
        scene->frame += count;
        // The events of the last frames must fire too.
        if (scene->frame == scene->frame_count)
            bell_succeeds(&scene->bank->root, bell_update(scene->engine, 0));
    }
    if (error && file->problem_count)
        *error = file->first_problem;
    return file->first_problem.code;
}
