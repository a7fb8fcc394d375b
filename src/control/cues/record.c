// Finds a cue's record by its name, and frees it with its last reference.
#include "base/assert.h"
#include "control/engine.h"
#include "control/trees/node.h"

#include <stdio.h>

cue_record *bell_cue_get(const bell_engine *engine, const char *name) {
    return bell_pool_get(&engine->cues.pool, bell_table_get(&engine->cues.names, BELL_NAME_KEY(name)));
}

bell_result bell_cue_resolve(bell_engine *engine, const char *name, cue_record **cue) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "the cue's name", name));
    *cue = bell_cue_get(engine, name);
    if (*cue)
        return BELL_OK;
    const char *nearest = bell_table_nearest(&engine->cues.names, &engine->allocator, name);
    if (!nearest)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Declare it first.",
                         "there is no cue \"%.255s\", nor any other", name);
    return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, NULL,
                     "there is no cue \"%.255s\"; the nearest is \"%s\"", name, nearest);
}

bell_result bell_cue_blame(bell_engine *engine, const char *name, bell_result result) {
    if (result != BELL_OK) {
        char subject[272];
        snprintf(subject, sizeof subject, "cue \"%.255s\"", name);
        bell_error_add_subject(&engine->error, subject);
    }
    return result;
}

void bell_cue_drop(bell_engine *engine, cue_record *cue) {
    BELL_ASSERT(cue->reference_count);
    if (--cue->reference_count)
        return;
    BELL_ASSERT(!cue->voice_count);
    bell_cue_release_clips(engine, cue);
    bell_tree_free(engine, cue->tree);
    bell_free(&engine->allocator, (void *)cue->options.sends);
    bell_free(&engine->allocator, cue->last.failure);
    bell_free(&engine->allocator, cue);
}
