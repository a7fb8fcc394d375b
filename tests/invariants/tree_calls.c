// The random game's calls on trees, and on the dials of voices.
#include "invariants/game.h"
#include "support/random_tree.h"

bell_result call_trees(random_game *game, call *it) {
    static const char *const dials[] = {"a", "distance", "age", "speed", "direction"};
    const bell_clip clips[] = {it->clip, it->clip, {any_handle(game, &game->clips)}};
    random_tree tree = {
        .random = &game->random, clips, BELL_COUNT_OF(clips), .has_effects = true, .is_wild = true};
    tree.dial = ONE_OF(game, dials);
    tree.cue = it->other_name;
    tree.bus = any_bus_name(game);
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = random_tree_grow(&tree);
    SOMETIMES(3, cue.bus, it->bus);
    SOMETIMES(3, cue.gain, it->gain);
    SOMETIMES(4, cue.max_instances, 2);
    play_arguments room;
    for (;;) {
        OFFER(5, bell_cue_declare, it->name, &cue);
        OFFER(8, bell_cue_play, it->name, any_play(game, &room, true), &it->new_voice);
        OFFER(2, bell_voice_release, it->voice);
        OFFER(2, bell_voice_release_at, it->voice, it->frame);
        OFFER(4, bell_voice_set_dial, it->voice, tree.dial, it->fraction,
              it->flag ? it->seconds : BELL_INHERIT);
        OFFER(1, bell_voice_set_dial_state, it->voice, it->name, it->other_name);
        OFFER(1, bell_voice_clear_dial, it->voice, tree.dial);
        OFFER(1, bell_voice_get_dial, it->voice, tree.dial, &(float){0});
    }
}
