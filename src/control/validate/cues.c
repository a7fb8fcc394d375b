// Checks the cues' names and references, and the counts that their limits read.
#include "control/validate/validation.h"

static violation check_named(validation *run, const void *object, uint64_t id) {
    const cue_record *cue = object;
    const cue_store *store = &run->engine->cues;
    REQUIRE(cue->id == id && bell_table_get(&store->names, BELL_NAME_KEY(cue->name)) == id,
            "a cue's name leads to it");
    REQUIRE(!cue->is_on_trial, "no attempt to change the cues outlasts its call");
    return bell_count_reference(run, &run->cues, &store->pool.entries.items[bell_handle_index(id)].item);
}

static violation check_cue(validation *run, const void *object, uint64_t reference_count) {
    const cue_record *cue = object;
    REQUIRE(cue->reference_count == reference_count, "a cue counts its references");
    uint32_t count = 0;
    const voice_record *older = NULL;
    for (const voice_record *voice = cue->oldest; voice; count++) {
        const cue_link *link = voice->life > VOICE_OVER ? bell_cue_link_of(voice) : NULL;
        REQUIRE(link && link->record == cue && link->is_counted, "a cue lists only its voices that count");
        REQUIRE(link->older == older, "a cue's list is linked both ways");
        older = voice;
        voice = link->newer;
    }
    REQUIRE(cue->newest == older, "a cue's list is linked both ways");
    REQUIRE(cue->voice_count == count, "a cue counts its instances");
    run->cue_instance_count += count;
    const voice_record *loop = bell_voice_get(&run->engine->voices, cue->loop.voice);
    const cue_link *link = loop ? bell_cue_link_of(loop) : NULL;
    REQUIRE(!loop || (link && link->record == cue && !link->is_counted),
            "a cue's loop is its own voice, and no instance");
    return NULL;
}

violation bell_validate_cues(validation *run) {
    const bell_engine *engine = run->engine;
    const cue_store *store = &engine->cues;
    CHECK(bell_validate_table(&store->names));
    CHECK(bell_validate_pool(run, &store->pool, check_named));
    REQUIRE(store->names.count == store->pool.live_count, "each cue's name has a cue");

    uint32_t instance_count = 0, one_shot_count = 0, local_count = 0;
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        const voice_record *voice = bell_voice_at(&engine->voices, index);
        const cue_link *link = voice->life == VOICE_FREE ? NULL : bell_cue_link_of(voice);
        if (!link)
            continue;
        CHECK(bell_count_reference(run, &run->cues, &link->record));
        instance_count += link->is_counted;
        one_shot_count += link->is_counted && link->is_one_shot;
        local_count += link->is_counted && link->is_one_shot && link->is_local;
    }
    CHECK(bell_validate_counted(run, &run->cues, check_cue));
    REQUIRE(instance_count == run->cue_instance_count, "each voice that counts is in its cue's list");
    REQUIRE(one_shot_count == store->one_shot_count && local_count == store->local_one_shot_count,
            "the mix limits count the cues' one-shots");
    return NULL;
}
