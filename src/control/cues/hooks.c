// What the engine does for its cues in an update, and as it closes.
#include "control/engine.h"

static void leave_hitch_out(const bell_engine *engine, cooldown_start *start) {
    const double heard_time = engine->time - engine->elapsed_seconds + engine->pace.hitch_seconds;
    if (start->update_count == engine->pace.update_count && start->time < heard_time)
        start->time = heard_time;
}

static void advance(bell_engine *engine) {
    for (uint32_t index = 0; engine->pace.hitch_seconds > 0 && index < engine->cues.pool.entries.count;
         index++) {
        cue_record *cue = engine->cues.pool.entries.items[index].item;
        if (cue) {
            leave_hitch_out(engine, &cue->last_one_shot);
            leave_hitch_out(engine, &cue->last_local);
        }
    }
}

static void stop_loops(bell_engine *engine) {
    const handle_pool *cues = &engine->cues.pool;
    for (uint32_t index = 0; index < cues->entries.count; index++) {
        const cue_record *cue = cues->entries.items[index].item;
        if (cue)
            (void)bell_cue_stop(engine, cue->name, 0);
    }
}

static void destroy(bell_engine *engine) {
    cue_store *store = &engine->cues;
    for (uint32_t index = 0; index < store->pool.entries.count; index++)
        if (store->pool.entries.items[index].item)
            bell_cue_drop(engine, store->pool.entries.items[index].item);
    bell_pool_free(&store->pool, &engine->allocator);
    bell_table_free(&store->names, &engine->allocator);
}

const cue_hooks bell_cue_hooks = {advance, stop_loops, destroy};
