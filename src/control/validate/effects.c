// Checks the chains of effects, their holders and their members.
#include "control/effects/effect.h"
#include "control/validate/validation.h"

static violation check_side_chain(const bell_engine *engine, uint32_t id) {
    const resource_store *store = &engine->resources;
    REQUIRE(!id || (id < store->records.count && bell_resource_is_lent(&store->records.items[id]) &&
                    store->records.items[id].kind == RESOURCE_BUS_OUTPUT),
            "a side chain reads the output of a bus");
    return NULL;
}

static violation check_member(validation *run, const chain_record *chain, const chain_member *member) {
    REQUIRE(member->is_sent || chain->is_rearranged, "a chain with a new member is marked to be sent");
    if (member->wire.life_frames) {
        run->leaving_count++;
        CHECK(bell_validate_countdown(run, &member->leaving));
    }
    run->effect_bytes += member->byte_count;
    REQUIRE((member->lease != NULL) == (member->type == BELL_EFFECT_CUSTOM), "a custom effect has a lease");
    uint32_t sharer_count = 0;
    for (uint32_t i = 0; member->lease && i < chain->members.count; i++)
        sharer_count += chain->members.items[i].lease == member->lease;
    REQUIRE(!member->lease || member->lease->member_count == sharer_count, "a lease counts its members");
    CHECK(check_side_chain(run->engine, member->wire.side_chain_resource));
    return bell_validate_owned(run, member->wire.resource, RESOURCE_EFFECT);
}

// The members of one effect, from `first` on.
static violation check_effect(validation *run, const chain_record *chain, uint32_t first) {
    const chain_member *members = chain->members.items + first;
    const effect_record *effect = members->effect;
    uint32_t count = 0;
    for (; first + count < chain->members.count && members[count].effect == effect; count++) {
        REQUIRE(!count || members[count - 1].wire.life_frames, "only an effect's last member is current");
        CHECK(check_member(run, chain, &members[count]));
    }
    REQUIRE(effect->chain == chain, "an effect knows its chain");
    REQUIRE(effect->member_count == count, "an effect counts its members, which lie together");
    REQUIRE(!effect->changed_bits || chain->has_new_values, "a chain with a new value is marked to be sent");
    if (!effect->handle.id)
        return NULL;
    REQUIRE(bell_pool_get(&run->engine->effects.pool, effect->handle.id) == effect &&
                !members[count - 1].wire.life_frames,
            "an effect's handle leads to it until it leaves");
    run->effect_count++;
    return NULL;
}

violation bell_validate_chain_of(validation *run, const inserts *holder, uint32_t bus_resource) {
    const chain_record *chain = holder->chain;
    if (!chain)
        return NULL;
    const effect_store *store = &run->engine->effects;
    REQUIRE(chain->holder == holder && chain->bus_resource == bus_resource, "a chain knows its holder");
    REQUIRE(chain->index < store->chains.count && store->chains.items[chain->index] == chain,
            "a chain knows its place in the store");
    REQUIRE(store->has_changes || !(chain->is_rearranged || chain->has_new_values),
            "the store knows that a chain has changes to send");
    REQUIRE(chain->members.count <= WIRE_MAX_MEMBERS, "a chain fits the mixer's");
    REQUIRE(bus_resource || chain->is_connected || !chain->members.count,
            "a voice runs the effects that it has");
    uint32_t current_count = 0;
    for (uint32_t i = 0; i < chain->members.count; i += chain->members.items[i].effect->member_count)
        CHECK(check_effect(run, chain, i));
    for (uint32_t i = 0; i < chain->members.count; i++)
        current_count += !chain->members.items[i].wire.life_frames;
    REQUIRE(current_count <= BELL_MAX_EFFECTS, "a chain has at most BELL_MAX_EFFECTS effects");
    run->chain_count++;
    run->effect_bytes += bell_chain_own_bytes(bus_resource);
    if (chain->output_resource)
        CHECK(bell_validate_owned(run, chain->output_resource, RESOURCE_BUS_OUTPUT));
    return bell_validate_owned(run, chain->resource, RESOURCE_CHAIN);
}

static violation check_handle(validation *run, const void *object, uint64_t id) {
    (void)run;
    REQUIRE(((const effect_record *)object)->handle.id == id, "an effect knows its handle");
    return NULL;
}

violation bell_validate_effects(validation *run) {
    const effect_store *store = &run->engine->effects;
    CHECK(bell_validate_pool(run, &store->pool, check_handle));
    REQUIRE(run->chain_count == store->chains.count, "each chain has a holder");
    REQUIRE(run->effect_count == store->pool.live_count, "each effect is in a chain");
    REQUIRE(run->leaving_count == store->leaving_count, "the store counts the members that are leaving");
    REQUIRE(run->effect_bytes == store->byte_count, "the budget counts the bytes of every effect");
    REQUIRE(store->byte_count <= run->engine->options.max_effect_bytes,
            "effects take at most max_effect_bytes");
    return NULL;
}
