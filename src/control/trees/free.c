// Frees a tree.
#include "control/engine.h"
#include "control/trees/node.h"

void bell_tree_free(bell_engine *engine, sound_tree *tree) {
    if (!tree)
        return;
    for (uint32_t index = 0; index < tree->node_count; index++) {
        tree_node *node = &tree->nodes[index];
        for (uint32_t i = 0; i < node->options.variation_count; i++)
            bell_dial_drop(engine, node->variations[i].dial);
        bell_dial_drop(engine, node->dial);
        bell_table_free(&node->states, &engine->allocator);
        bell_cue_release_forms(engine, node->forms);
    }
    for (uint32_t i = 0; i < tree->held_count; i++)
        (void)bell_clip_release(engine, *tree->clips.items[i]);
    bell_free(&engine->allocator, (void *)tree->clips.items);
    bell_free(&engine->allocator, (void *)tree->switch_dials.items);
    bell_arena_free(&tree->memory);
    bell_free(&engine->allocator, tree);
}
