// The clips behind a cue, and the choice among them.
#include "control/engine.h"

#include "base/assert.h"
#include "control/clips/load.h"

static void release_takes(bell_engine *engine, const bell_clip *takes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        (void)bell_clip_release(engine, takes[i]);
}

bell_result bell_cue_set_takes(bell_engine *engine, cue_record *cue, const bell_clip *takes, uint32_t count) {
    bell_clip *copy = NULL;
    if (count) {
        copy = bell_allocate(&engine->allocator, count * sizeof *copy);
        if (!copy)
            return BELL_FAIL_MEMORY(&engine->error, "takes");
    }
    for (uint32_t i = 0; i < count; i++) {
        const bell_result result = bell_clip_hold(engine, copy[i] = takes[i]);
        if (result != BELL_OK) {
            release_takes(engine, takes, i);
            bell_free(&engine->allocator, copy);
            return result;
        }
    }
    release_takes(engine, cue->options.takes, cue->options.take_count);
    bell_free(&engine->allocator, (void *)cue->options.takes);
    cue->options.takes = copy;
    cue->options.take_count = count;
    cue->last_take = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        cue->take_digest = bell_random_bits(&(random_source){i ? cue->take_digest : 0}) ^ copy[i].id;
    engine->cues.generation += count && cue->id; // One that is still being declared has no id.
    return BELL_OK;
}

bell_result bell_cue_render(bell_engine *engine, const recipe_plan *plan, bell_clip forms[2],
                            bell_recipe_form form) {
    return forms[form].id ? BELL_OK : bell_clip_load_plan(engine, plan, form, NULL, &forms[form]);
}

void bell_cue_release_forms(bell_engine *engine, bell_clip forms[2]) {
    for (size_t form = 0; form < 2; form++) {
        if (forms[form].id)
            (void)bell_clip_release(engine, forms[form]);
        forms[form].id = 0;
    }
}

void bell_cue_release_clips(bell_engine *engine, cue_record *cue) {
    (void)bell_cue_set_takes(engine, cue, NULL, 0);
    bell_cue_release_forms(engine, cue->forms);
}

clip_record *bell_cue_take(bell_engine *engine, const cue_record *cue, uint32_t index) {
    clip_record *clip;
    return bell_clip_resolve(engine, cue->options.takes[index], &clip) == BELL_OK ? clip : NULL;
}

// Any take in this state, but the one that played last only if there is no other.
static uint32_t choose_take(bell_engine *engine, const cue_record *cue, clip_state state,
                            random_source *random) {
    BELL_ASSERT(cue->options.take_count <= BELL_MAX_TAKES);
    uint16_t others[BELL_MAX_TAKES];
    uint32_t count = 0, repeat = UINT32_MAX;
    for (uint32_t i = 0; i < cue->options.take_count; i++) {
        const clip_record *take = bell_cue_take(engine, cue, i);
        if (!take || bell_clip_outlook(take) != state)
            continue;
        if (i == cue->last_take)
            repeat = i;
        else
            others[count++] = (uint16_t)i;
    }
    return count ? others[bell_random_below(random, count)] : repeat;
}

bell_result bell_cue_choose(bell_engine *engine, cue_record *cue, bool loop, random_source *random,
                            clip_record **clip, uint32_t *take) {
    *take = choose_take(engine, cue, CLIP_READY, random);
    if (*take == UINT32_MAX && cue->plan) {
        const bell_recipe_form form = loop ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT;
        BELL_TRY(bell_cue_render(engine, cue->plan, cue->forms, form));
        return bell_clip_resolve(engine, cue->forms[form], clip);
    }
    if (*take == UINT32_MAX)
        *take = choose_take(engine, cue, CLIP_LOADING, random);
    *clip = *take == UINT32_MAX ? NULL : bell_cue_take(engine, cue, *take);
    return BELL_OK;
}
