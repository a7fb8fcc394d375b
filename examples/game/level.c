// The map and the rules.
#include "game.h"

#include <math.h>

#define PLAYER_SPEED 4.5f
#define HORSE_SPEED 4.0f
#define STRIDE 1.4f
#define DRIP_SECONDS 1.7

// clang-format off
static const char map[ROWS][COLUMNS + 1] = {
    "..........~~.....#############",
    "..........~~.....#:::::::::::#",
    "..........~~.....#:::::#:::::#",
    "..........~~.....#:::::#:::::#",
    "....#.....~~.....#:::::#:::::#",
    "...##....====...::::::::::#::#",
    ".........====...::::::::::#::#",
    "..........~~....::::::::::#::#",
    "..........~~.....#:::####::::#",
    "..........~~.....#:::::::::::#",
    "..........~~.....#:::::::::::#",
    "......#...~~.....#############",
    "..........~~..................",
    ".........====.................",
    ".........====.................",
    "..........~~.............##...",
    "..........~~..................",
};

level level_start(void) {
    return (level){.player.position = {2.5f, 0, 6.5f},
                   .horse.position = {2, 0, 14},
                   .gems = {{.position = {6.5f, 0, 6.5f}},
                            {.position = {2.5f, 0, 1.5f}},
                            {.position = {28.5f, 0, 15.5f}},
                            {.position = {21.5f, 0, 6.5f}},
                            {.position = {26.5f, 0, 2.5f}},
                            {.position = {27.5f, 0, 9.5f}}}};
}

char level_tile(bell_vec3 position) {
    const bool is_inside = position.x >= 0 && position.x < COLUMNS && position.z >= 0 && position.z < ROWS;
    return is_inside ? map[(int)position.z][(int)position.x] : '#';
}

static bool is_open(float x, float z) {
    for (int corner = 0; corner < 4; corner++)
        if (SDL_strchr("#~", level_tile((bell_vec3){x + (corner & 1 ? 0.3f : -0.3f), 0, z + (corner & 2 ? 0.3f : -0.3f)})))
            return false;
    return true;
}

// Slides along walls. Returns the distance that it came.
static float walk(walker *who, float x, float z) {
    x = is_open(who->position.x + x, who->position.z) ? x : 0;
    z = is_open(who->position.x + x, who->position.z + z) ? z : 0;
    who->position.x += x;
    who->position.z += z;
    who->stride += hypotf(x, z);
    who->has_stepped = who->stride >= STRIDE;
    who->stride = fmodf(who->stride, STRIDE);
    return hypotf(x, z);
}

void level_tick(level *game, float seconds, float east, float south) {
    game->has_dripped = fmod(game->seconds, DRIP_SECONDS) + seconds >= DRIP_SECONDS;
    game->seconds += seconds;
    const float reach = PLAYER_SPEED * seconds / fmaxf(hypotf(east, south), 1);
    game->has_bumped = walk(&game->player, east * reach, south * reach) == 0 && hypotf(east, south) * reach > 0;
    walk(&game->horse, (fmod(game->seconds, 12) < 6 ? HORSE_SPEED : -HORSE_SPEED) * seconds, 0);
    game->has_scored = false;
    for (int i = 0; i < GEM_COUNT; i++) {
        const bell_vec3 gem = game->gems[i].position, player = game->player.position;
        if (!game->gems[i].is_taken && hypotf(gem.x - player.x, gem.z - player.z) < 0.7f) {
            game->gems[i].is_taken = game->has_scored = true;
            game->score++;
        }
    }
}
