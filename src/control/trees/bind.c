// Ties the copy of a tree to the engine's clips and buses. Until then a copy is a draft.
#include "control/engine.h"
#include "control/trees/node.h"
#include "control/voices/sends.h"

#include <bellcote/preload.h>

bell_result bell_kit_draft_tree(bell_engine *engine, const bell_node_options *root, bell_tree_draft **draft) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "root", root));
    BELL_TRY(bell_check_given(&engine->error, "draft", (const void *)draft));
    sound_tree *tree = NULL;
    const bell_result result = bell_tree_copy(engine, root, &tree);
    if (result != BELL_OK)
        bell_tree_free(engine, tree);
    *draft = result == BELL_OK ? (bell_tree_draft *)tree : NULL;
    return result;
}

void bell_kit_free_draft(bell_engine *engine, bell_tree_draft *draft) {
    if (engine)
        bell_tree_free(engine, (sound_tree *)draft);
}

bell_result bell_tree_find_clips(bell_engine *engine, sound_tree *draft, const bell_clip *clips,
                                 size_t clip_count) {
    for (uint32_t i = 0; i < draft->clips.count; i++) {
        bell_clip *clip = draft->clips.items[i];
        BELL_TRY(bell_check_range(&engine->error, "a draft's clip", (double)clip->id, 1,
                                  clips ? (double)clip_count : 0));
        *clip = clips[clip->id - 1];
    }
    return BELL_OK;
}

bool bell_trees_are_equal(const sound_tree *a, const sound_tree *b) {
    if (!a || !b)
        return a == b;
    bool are_equal =
        memcmp(&a->digest, &b->digest, sizeof a->digest) == 0 && a->clips.count == b->clips.count;
    for (uint32_t i = 0; are_equal && i < a->clips.count; i++)
        are_equal = a->clips.items[i]->id == b->clips.items[i]->id;
    return are_equal;
}

static bell_result bind_node(bell_engine *engine, tree_node *root, const bell_node_options *options) {
    if (options->send_count)
        BELL_TRY(bell_sends_check(engine, BELL_SENDS_OF(options)));
    for (uint32_t i = 0; i < options->effect_count; i++)
        if (options->effects[i].side_chain)
            BELL_TRY(bell_bus_find(engine, options->effects[i].side_chain, &(bell_bus){0}));
    if (options->kind != BELL_NODE_CLIP)
        return BELL_OK;
    root->shape = bell_random_bits(&(random_source){root->shape}) ^ options->clip.id;
    clip_record *clip;
    BELL_TRY(bell_clip_resolve(engine, options->clip, &clip));
    if (clip->source_kind == WIRE_SOURCE_PUSHED)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "a tree cannot play a pushed clip");
    return BELL_OK;
}

bell_result bell_tree_bind(bell_engine *engine, sound_tree *tree) {
    for (const tree_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        BELL_TRY(bell_node_blame(tree, node, bind_node(engine, tree->nodes, &node->options), &engine->error));
    for (; tree->held_count < tree->clips.count; tree->held_count++)
        BELL_TRY(bell_clip_hold(engine, *tree->clips.items[tree->held_count]));
    return BELL_OK;
}

bell_result bell_tree_render(bell_engine *engine, sound_tree *tree) {
    for (tree_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        if (node->plan)
            BELL_TRY(bell_cue_render(engine, node->plan, node->forms,
                                     node->options.loop ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT));
    return BELL_OK;
}
