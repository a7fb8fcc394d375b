// Moves a voice's runs from cues that have been replaced to their successors.
#include "control/trees/run.h"

static bool have_same_takes(const cue_record *a, const cue_record *b) {
    if (a->take_digest != b->take_digest || !a->plan || !b->plan)
        return a->take_digest == b->take_digest && a->plan == b->plan;
    const size_t plan_bytes = bell_recipe_plan_bytes(a->plan);
    return plan_bytes == bell_recipe_plan_bytes(b->plan) && !memcmp(a->plan, b->plan, plan_bytes);
}

static bool have_same_shape(const cue_record *a, const cue_record *b) {
    if (!a->tree || !b->tree)
        return !a->tree && !b->tree && have_same_takes(a, b);
    return a->tree->nodes->shape == b->tree->nodes->shape && a->tree->node_count == b->tree->node_count;
}

// A cue that has gone leaves its runs as they are.
static cue_record *successor_of(const bell_engine *engine, cue_record *cue) {
    cue_record *named = bell_cue_get(engine, cue->name);
    return named ? named : cue;
}

// Of the cues beneath, only those that loop need to be followed at once.
static bool can_rebind(const bell_engine *engine, const tree_run *run) {
    for (; run; run = run->next) {
        const cue_record *fresh = run->cue ? successor_of(engine, run->cue) : NULL;
        const bool loops = run->is_made_to_loop || run->node->summary.has_endless_body ||
                           (run->cue && run->cue->options.loop);
        if (fresh && loops &&
            (!have_same_shape(run->cue, fresh) || !fresh->options.loop != !run->cue->options.loop))
            return false;
        if (!can_rebind(engine, run->first))
            return false;
    }
    return true;
}

static tree_node *same_node(tree_node *node, const cue_record *old, const cue_record *fresh) {
    return node ? fresh->tree->nodes + (node - old->tree->nodes) : NULL;
}

static void rebind(bell_engine *engine, tree_run *run, const cue_record *old, const cue_record *fresh) {
    for (; run; run = run->next) {
        run->node = same_node(run->node, old, fresh);
        run->choice = same_node(run->choice, old, fresh);
        run->has_new_effects |=
            old != fresh && run->part && (run->node->options.effect_count || bell_voice_chain(run->part));
        cue_record *inner = run->cue, *successor = inner ? successor_of(engine, inner) : NULL;
        if (inner && !have_same_shape(inner, successor))
            successor = inner;
        if (inner && inner->tree)
            rebind(engine, run->first, inner, successor);
        else
            rebind(engine, run->first, old, fresh);
        if (successor != inner) {
            (run->cue = successor)->reference_count++;
            bell_cue_drop(engine, inner);
        }
    }
}

bool bell_runs_rebind(bell_engine *engine, tree_run *top, const cue_record *old, const cue_record *fresh) {
    if (!have_same_shape(old, fresh) || !can_rebind(engine, top))
        return false;
    rebind(engine, top, old, fresh);
    return true;
}
