// Checks the snapshots, the claims on each setting, and that buses and effects have what those come to.
#include "control/effects/effect.h"
#include "control/validate/validation.h"
#include "effects/descriptor.h"

#include <math.h>

static violation check_claim(validation *run, const setting_claim *claim) {
    const setting_record *setting = claim->setting;
    REQUIRE(bell_table_get(&run->engine->snapshots.settings, setting->key, setting->key_bytes) ==
                (uintptr_t)setting,
            "a claim's setting is listed");
    REQUIRE(claim->link ? *claim->link == claim : !claim->weight, "a claim that counts is in a list");
    run->claim_count++;
    return NULL;
}

static violation check_override(validation *run, const void *object, uint64_t id) {
    (void)id;
    const setting_claim *claim = object;
    REQUIRE(claim->layer == LAYER_OVERRIDE && !claim->weight, "an override lies in the lowest layer");
    return check_claim(run, claim);
}

static violation check_handle(validation *run, const void *object, uint64_t id) {
    const snapshot_record *snapshot = object;
    REQUIRE(snapshot->handle.id == id &&
                (!snapshot->name ||
                 bell_table_get(&run->engine->snapshots.names, BELL_NAME_KEY(snapshot->name)) == id),
            "a snapshot's name and handle lead to it");
    return NULL;
}

static violation check_snapshots(validation *run) {
    const snapshot_store *store = &run->engine->snapshots;
    uint32_t live_count = 0, named_count = 0;
    for (const snapshot_record *snapshot = store->first; snapshot; snapshot = snapshot->next) {
        live_count += snapshot->handle.id != 0;
        named_count += snapshot->handle.id && snapshot->name;
        REQUIRE(live_count <= store->pool.live_count, "each snapshot is listed once");
        REQUIRE(store->is_busy || (snapshot->handle.id && !snapshot->weight.frames_left),
                "the store is busy while a snapshot fades or is yet to be freed");
        for (const setting_claim *claim = snapshot->claims; claim < snapshot->claims + snapshot->claim_count;
             claim++) {
            REQUIRE(claim->weight == &snapshot->weight && claim->layer == snapshot->layer &&
                        claim->priority == snapshot->priority,
                    "a claim has its snapshot's weight and place");
            CHECK(check_claim(run, claim));
        }
    }
    REQUIRE(live_count == store->pool.live_count, "each snapshot is listed once");
    REQUIRE(named_count == store->names.count, "each snapshot's name has a snapshot");
    return NULL;
}

static bool are_in_order(const setting_claim *first, const setting_claim *second) {
    if (first->layer != second->layer)
        return first->layer < second->layer;
    return first->weight ? first->priority <= second->priority : strcmp(first->owner, second->owner) >= 0;
}

static violation check_list(const setting_record *setting, const claim_list *list, uint32_t *count) {
    for (const setting_claim *claim = list->first; claim; claim = claim->next) {
        REQUIRE(claim->setting == setting && ++*count <= setting->claim_count,
                "each claim is on its own setting once");
        REQUIRE(list->is_unsorted || !claim->next || are_in_order(claim, claim->next),
                "a setting's claims are in order");
        REQUIRE(claim->weight || are_in_order(list->first, claim), "a setting's top override comes first");
    }
    return NULL;
}

static violation check_settings(const validation *run) {
    const snapshot_store *store = &run->engine->snapshots;
    uint32_t claim_count = 0;
    for (uint32_t i = 0; i < store->settings.capacity; i++) {
        const char *key = store->settings.entries[i].key;
        if (!key)
            continue;
        const setting_record *setting = (const void *)(key - offsetof(setting_record, key));
        REQUIRE(setting->claim_count, "a setting is listed only while it has a claim");
        REQUIRE(!setting->has_jumped || store->has_jumps,
                "the store knows of a jump that is yet to be blended");
        uint32_t listed_count = 0;
        CHECK(check_list(setting, &setting->overrides, &listed_count));
        CHECK(check_list(setting, &setting->weighted, &listed_count));
        claim_count += setting->claim_count;
    }
    REQUIRE(claim_count == run->claim_count, "each claim is on its own setting once");
    return NULL;
}

// What a setting's weighted claims make of `value`, as <bellcote/snapshot.h> states it.
static double blend(setting_record *setting, double value) {
    double total = 0, sum = 0;
    for (const setting_claim *claim = setting ? bell_setting_weighted(setting) : NULL; claim;
         claim = claim->next) {
        total += claim->weight->target;
        sum += (double)claim->weight->target * claim->value;
        if (claim->next && claim->next->layer == claim->layer && claim->next->priority == claim->priority)
            continue;
        value = total < 1 ? value * (1 - total) + sum : sum / total;
        total = sum = 0;
    }
    return value;
}

// `override` is NULL if the target has the game's value.
static violation check_target(const bell_engine *engine, bell_snapshot_value names, effect_overlay overlay,
                              const float *override) {
    setting_record *setting = bell_setting_find(engine, &names);
    const double offset = blend(setting, 0), share = blend(setting, 1) - offset;
    REQUIRE(fabs(overlay.share - share) <= 1e-6 && fabs(overlay.offset - offset) <= 1e-6 * (1 + fabs(offset)),
            "a setting's overlay is the blend of its claims");
    const float *top = bell_setting_override(setting);
    REQUIRE(top ? override && *override == *top : !override, "a setting follows its top override");
    return NULL;
}

static violation check_level(const bell_engine *engine, bell_snapshot_value names, const bus_level *level) {
    const ramp *lines = level->copy.lines;
    return check_target(engine, names, (effect_overlay){lines[LINE_SHARE].target, lines[LINE_OFFSET].target},
                        level->is_overridden ? &lines[LINE_OWN].target : NULL);
}

static violation check_effect(const bell_engine *engine, const bus_record *bus, const effect_record *effect) {
    const effect_descriptor *type = bell_effect_descriptor(effect->options->type);
    const char *name = effect->options->name ? effect->options->name : "";
    for (uint32_t i = 0; i < type->parameter_count; i++) {
        const bell_snapshot_value names = {bus->name, name, BELL_SETTING_EFFECT, type->parameters[i].id, 0};
        if (type->parameters[i].glides)
            CHECK(check_target(engine, names, effect->overlays[i],
                               effect->overridden_bits >> i & 1 ? &effect->overrides[i] : NULL));
    }
    return NULL;
}

static violation check_bus(const bell_engine *engine, const bus_record *bus) {
    for (bell_setting kind = BELL_SETTING_VOLUME; kind <= BELL_SETTING_DRY; kind++)
        CHECK(check_level(engine, (bell_snapshot_value){bus->name, .setting = kind}, &bus->values[kind]));
    for (uint32_t i = 0; i < bus->outlets.count; i++) {
        const outlet_record *outlet = &bus->outlets.items[i];
        const bell_snapshot_value names = {bus->name, outlet->to->name, .setting = BELL_SETTING_SEND};
        if (bell_outlet_is_send(outlet))
            CHECK(check_level(engine, names, &outlet->level));
    }
    effect_record *effects[BELL_MAX_EFFECTS];
    for (uint32_t i = bell_chain_list(bus->inserts.chain, effects); i-- > 0;)
        CHECK(check_effect(engine, bus, effects[i]));
    return NULL;
}

violation bell_validate_modulation(validation *run) {
    const bell_engine *engine = run->engine;
    const snapshot_store *store = &engine->snapshots;
    CHECK(bell_validate_table(&store->names));
    CHECK(bell_validate_table(&store->settings));
    CHECK(bell_validate_pool(run, &store->pool, check_handle));
    CHECK(bell_validate_pool(run, &store->overrides, check_override));
    CHECK(check_snapshots(run));
    CHECK(check_settings(run));
    // Until then the next update has blending to do.
    const bool is_settled = !store->is_busy && !engine->buses.has_new_targets;
    for (uint32_t rank = 0; is_settled && rank < engine->buses.pool.live_count; rank++)
        CHECK(check_bus(engine, engine->buses.order[rank]));
    return NULL;
}
