// The busy game's capture, and its replay.
#include "proof/busy_game.h"

static bool store(const void *bytes, size_t byte_count, void *user) {
    shelf_file *file = user;
    char *grown = realloc((void *)file->bytes, file->byte_count + byte_count);
    if (!grown)
        return false;
    memcpy(grown + file->byte_count, bytes, byte_count);
    file->bytes = grown;
    file->byte_count += byte_count;
    return true;
}

static bell_result replay(busy_game *game) {
    bell_replay_options options = bell_replay_defaults();
    options.allocator = bell_get_allocator(game->engine);
    options.file_system = &game->shelf.file_system;
    bell_error *error = bell_kit_error(game->engine);
    bell_replay *player;
    bell_replay_info info = {.size = sizeof info};
    bell_result result = bell_replay_open("capture", &options, &player, error);
    if (result == BELL_OK)
        assert_ok(bell_replay_get_info(player, &info, error));
    float samples[2 * BELL_BLOCK_FRAMES];
    for (uint64_t left = info.frame_count; left >= BELL_BLOCK_FRAMES && result == BELL_OK;
         left -= BELL_BLOCK_FRAMES)
        result = bell_replay_render(player, samples, BELL_BLOCK_FRAMES, error);
    bell_replay_close(player);
    assert_true(info.frame_count > 0 || result != BELL_OK);
    return result;
}

static void finish_capture(busy_game *game) {
    if (!game->is_captured)
        return;
    game->is_captured = false;
    if (bell_capture_stop(game->engine) != BELL_OK) {
        game->failure_event_count++;
        return;
    }
    DO(replay(game));
}

static void start_capture(busy_game *game) {
    finish_capture(game);
    game->files[0].byte_count = 0;
    bell_capture_options options = bell_capture_defaults();
    options.write = store;
    options.user = &game->files[0];
    options.buffer_bytes = game->output == BELL_OUTPUT_OFFLINE ? 1 << 20 : options.buffer_bytes;
    DO(bell_capture_start(game->engine, NULL, &options));
    game->is_captured = true;
    busy_loop(game, game->noise, bell_sfx_bus);
}

const busy_part busy_capture_parts[] = {
    {"capture", .start = start_capture, .finish = finish_capture},
    {0},
};
