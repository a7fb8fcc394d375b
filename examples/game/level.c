// The map and the rules.
#include "game.h"

#include <math.h>

#define PLAYER_SPEED 4.5f
#define HORSE_SPEED 4.0f
#define STRIDE 1.4f
#define LAP_SECONDS 8.0
#define FLASH_SECONDS 0.06f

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
    "------------------------------",
    "------------------------------",
    "..........~~..................",
};

level level_start(void) {
    return (level){.player.position = {2.5f, 0, 6.5f},
                   .horse.position = {2, 0, 14},
                   .aim = {1, 0, 0},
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

// A car speeds up through four gears, from out of earshot at one end of the road to the same at the other.
static car drive(double seconds, float heading, float lane) {
    const float time = (float)fmod(seconds, LAP_SECONDS), speed = 3 + 1.2f * time;
    const float along = (3 + speed) / 2 * time - 31;
    return (car){.position = {COLUMNS / 2.0f + heading * along, 0, lane},
                 .velocity = {heading * speed, 0, 0},
                 .rpm = 1200 + 300 * time + 1500 * fmodf(time, 2)};
}

// A bullet flies until it meets rock, or the edge of the map.
static bell_vec3 trace(bell_vec3 at, bell_vec3 aim) {
    while (level_tile(at) != '#')
        at = (bell_vec3){at.x + aim.x / 8, 0, at.z + aim.z / 8};
    return at;
}

static void use_guns(level *game, float seconds, controls input) {
    const float length = hypotf(input.east, input.south);
    if (length > 0)
        game->aim = (bell_vec3){input.east / length, 0, input.south / length};
    game->target = trace(game->player.position, game->aim);
    game->has_shot = input.shoots;
    game->has_moved_trigger = game->is_firing != input.holds_minigun;
    game->is_firing = input.holds_minigun;
    game->flash_seconds = input.shoots ? FLASH_SECONDS : game->flash_seconds - seconds;
}

void level_tick(level *game, float seconds, controls input) {
    game->has_changed_speed = game->is_slow != input.holds_slow_motion;
    game->is_slow = input.holds_slow_motion;
    seconds *= game->is_slow ? SLOW_RATE : 1;
    game->has_begun = game->seconds == 0 && seconds > 0;
    game->seconds += seconds;

    const float push = hypotf(input.east, input.south), reach = PLAYER_SPEED * seconds / fmaxf(push, 1);
    game->has_bumped = walk(&game->player, input.east * reach, input.south * reach) == 0 && push * reach > 0;
    walk(&game->horse, (fmod(game->seconds, 12) < 6 ? HORSE_SPEED : -HORSE_SPEED) * seconds, 0);
    game->cars[0] = drive(game->seconds, 1, 18.5f);
    game->cars[1] = drive(game->seconds + 3, -1, 17.5f);
    use_guns(game, seconds, input);

    game->has_scored = false;
    for (int i = 0; i < GEM_COUNT; i++) {
        const bell_vec3 gem = game->gems[i].position, player = game->player.position;
        if (!game->gems[i].is_taken && hypotf(gem.x - player.x, gem.z - player.z) < 0.7f) {
            game->gems[i].is_taken = game->has_scored = true;
            game->score++;
        }
    }
}
