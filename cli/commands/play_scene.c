// Plays a scene. It is rendered offline, a little ahead, so the device gets the very samples of `render`.
#include "commands/play.h"

#include "io/progress.h"

#include <bellcote/bellcote.h>

#define BATCH_FRAMES 1024

typedef struct scene_player {
    bell_scene *scene;
    bell_engine *engine;
    bell_clip queue;
    uint64_t left_frames;
    bell_push_info info;
    bell_error error;
} scene_player;

static bool succeeds(scene_player *player, bell_result result) {
    if (result != BELL_OK)
        player->error = *bell_last_error(player->engine);
    return result == BELL_OK;
}

// It writes no more than there was room for at the start, so that a scene that is slower than real time
// still returns.
static bool top_up(scene_player *player) {
    float samples[BATCH_FRAMES * BELL_MAX_CHANNELS];
    if (!succeeds(player, bell_push_get_info(player->engine, player->queue, &player->info)))
        return false;
    for (uint32_t room = player->info.free_frames; room >= BATCH_FRAMES && player->left_frames;
         room -= BATCH_FRAMES) {
        const uint32_t count =
            player->left_frames < BATCH_FRAMES ? (uint32_t)player->left_frames : BATCH_FRAMES;
        player->left_frames -= count;
        if (bell_scene_render(player->scene, samples, count, &player->error) != BELL_OK ||
            !succeeds(player, bell_push_write(player->engine, player->queue, samples, count)) ||
            (!player->left_frames && !succeeds(player, bell_push_end(player->engine, player->queue))))
            return false;
    }
    return true;
}

static void play_through(scene_player *player, const bell_status *status) {
    bell_push_options options = bell_push_defaults();
    options.sample_rate = status->sample_rate;
    options.channel_count = status->channel_count;
    bell_voice voice;
    if (!succeeds(player, bell_push_create(player->engine, &options, &player->queue)) || !top_up(player) ||
        !succeeds(player, bell_play(player->engine, player->queue, NULL, &voice)))
        return;
    progress line = progress_start("Playing");
    while (play_on(player->engine, &player->error) && bell_voice_is_alive(player->engine, voice) &&
           top_up(player))
        progress_update(&line, player->info.played_frames, bell_scene_get_frame_count(player->scene));
    progress_end(&line);
}

exit_code play_scene(const char *path, const char *device) {
    problem_printer printer = {.limit = FEW_PROBLEMS};
    bell_scene *scene = open_scene(path, BELL_ISA_BEST, &printer);
    if (!scene)
        return EXIT_FAILED;
    bell_status status = {.size = sizeof status};
    bell_get_status(bell_scene_get_engine(scene), &status);
    scene_player player = {.scene = scene,
                           .engine = open_player(device, status.sample_rate, status.channel_count),
                           .left_frames = bell_scene_get_frame_count(scene),
                           .info = {.size = sizeof player.info}};
    const bool is_open = player.engine;
    if (is_open && player.left_frames)
        play_through(&player, &status);
    bell_close(player.engine);
    bell_scene_close(scene);
    if (player.error.code != BELL_OK)
        return report_problems(&printer, &player.error);
    if (player.info.underrun_count)
        report_warning(path, "it could not be mixed as fast as it plays; render it to a file and play that");
    return is_open ? EXIT_DONE : EXIT_FAILED;
}
