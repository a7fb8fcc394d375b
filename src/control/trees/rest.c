// Finds why a tree that is playing makes no sound.
#include "control/trees/playing.h"
#include "control/trees/run.h"

static bool has_begun(const bell_engine *engine, const voice_record *part) {
    for (; part->is_part; part = part->extras->part->group)
        if (part->motion.start_frame > bell_voice_now(engine, part))
            return false;
    return true;
}

static const dial_record *find_unmatched(const tree_run *run) {
    const dial_record *dial = NULL;
    for (; run && !dial; run = run->next) {
        const bool has_picked = run->kind == RUN_FOLLOW || (run->kind == RUN_TOGETHER && !run->is_chosen);
        dial = has_picked && run->node->dial && !run->choice ? run->node->dial : find_unmatched(run->first);
    }
    return dial;
}

bool bell_tree_is_resting(const bell_engine *engine, const voice_record *voice, const dial_record **dial) {
    const playing_tree *tree = (const playing_tree *)bell_voice_as_root(voice);
    if (!tree || !tree->top)
        return false;
    for (const voice_record *part = tree->whole.first_part; part; part = part->extras->part->next)
        if (!bell_voice_group(part) && has_begun(engine, part))
            return false;
    *dial = find_unmatched(tree->top);
    return true;
}
