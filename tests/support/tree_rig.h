// A stage with a bank whose cue "x" is a tree, written as in scene_rig.h.
#ifndef TEST_SUPPORT_TREE_RIG_H
#define TEST_SUPPORT_TREE_RIG_H

#include "support/cue_rig.h"
#include "support/scene_rig.h"

typedef struct tree_rig {
    void *folder;
    stage *scene;
    bell_engine *engine;
    bell_bank bank;
} tree_rig;

/// cmocka's setup and teardown, for tests whose `*state` is a rig with a mono engine.
int tree_rig_setup(void **state);
int tree_rig_teardown(void **state);
#define tree_test(name) cmocka_unit_test_setup_teardown(name, tree_rig_setup, tree_rig_teardown)

/// Gives the rig a fresh engine, with no bank.
stage *tree_reopen(tree_rig *rig, uint32_t channel_count, uint32_t rate);

/// Loads or reloads the bank. It has RIG_CLIPS, the cue "x" with this `sound`, and `more` fields, which may
/// be NULL, and in which "'cues': {" is still open. The dial "d" is declared unless `more` has "dials".
bell_result tree_try(tree_rig *rig, const char *sound, const char *more);

/// The same, failing the test if that fails.
void tree_load(tree_rig *rig, const char *sound, const char *more);

/// Loads, and plays "x".
bell_voice tree_play(tree_rig *rig, const char *sound, const char *more);

/// Fails the test unless `count` frames from `first` are the stairs from `step` on, to the bit.
#define assert_stairs(scene, first, step, count) check_stairs(scene, first, step, count, __FILE__, __LINE__)
void check_stairs(const stage *scene, uint32_t first, uint32_t step, uint32_t count, const char *file,
                  int line);

/// Fails the test unless the frames from `first` up to `end` have this level.
#define assert_level(scene, first, end, level) check_level(scene, first, end, level, __FILE__, __LINE__)
void check_level(const stage *scene, uint32_t first, uint32_t end, double level, const char *file, int line);

/// The largest difference between two stages' samples, from a frame up to the end of the shorter.
double stages_difference(const stage *a, const stage *b, uint32_t first);

#endif
