// Choosers: trees of switches that a kit walks to the name of a cue.
#include "control/engine.h"
#include "control/trees/node.h"

#include <bellcote/kit.h>

bell_result bell_kit_make_chooser(bell_engine *engine, const bell_node_options *root,
                                  bell_chooser **chooser) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "root", root));
    BELL_TRY(bell_check_given(&engine->error, "chooser", chooser));
    sound_tree *tree = NULL;
    bell_result result = bell_tree_copy(engine, root, &tree);
    for (uint32_t i = 0; result == BELL_OK && i < tree->node_count; i++)
        if (!tree->nodes[i].dial && tree->nodes[i].options.kind != BELL_NODE_CUE)
            result =
                BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "a chooser has only switches and cues");
    if (result != BELL_OK)
        bell_tree_free(engine, tree);
    *chooser = result == BELL_OK ? (bell_chooser *)tree : NULL;
    return result;
}

void bell_kit_free_chooser(bell_engine *engine, bell_chooser *chooser) {
    if (engine)
        bell_tree_free(engine, (sound_tree *)chooser);
}

bell_result bell_kit_choose_cue(bell_engine *engine, bell_chooser *chooser, const bell_dial_value *states,
                                size_t count, const char **cue) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "chooser", chooser));
    BELL_TRY(bell_check_given(&engine->error, "cue", cue));
    tree_node *node = ((sound_tree *)chooser)->nodes;
    while (node->dial) {
        bell_dial_value given = {0};
        for (size_t i = 0; states && i < count; i++)
            if (states[i].dial && strcmp(states[i].dial, node->dial->name) == 0)
                given = states[i];
        tree_node *child = bell_node_switch(node, given.value, given.state);
        const char *state = given.state ? given.state : "";
        if (!child)
            return BELL_FAIL_UNKNOWN(&engine->error, NULL, node->dial->name, state,
                                     bell_table_nearest(&node->states, &engine->allocator, state));
        node = child;
    }
    *cue = node->options.cue;
    return BELL_OK;
}
