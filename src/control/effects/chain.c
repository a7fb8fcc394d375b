// The ordered chains of effects on buses and voices.
#include "base/assert.h"
#include "control/effects/effect.h"
#include "control/engine.h"
#include "effects/descriptor.h"

// A clip that is still loading is taken to be stereo, until bell_chain_fit_input.
static void follow_input(const bell_engine *engine, chain_record *chain, uint32_t input_channel_count) {
    chain->input_channel_count = input_channel_count;
    chain->spreads_mono = input_channel_count == 1 && engine->config.channel_count > 1;
    chain->channel_count = chain->spreads_mono || !input_channel_count ? 2 : input_channel_count;
}

bell_result bell_chain_need(bell_engine *engine, inserts *holder, uint32_t bus_resource,
                            uint32_t input_channel_count) {
    if (holder->chain)
        return BELL_OK;
    BELL_TRY(bell_effects_check_budget(engine, "a chain of effects", bell_chain_own_bytes(bus_resource)));
    effect_store *store = &engine->effects;
    chain_record *chain = bell_allocate_zeroed(&engine->allocator, 1, sizeof *chain);
    const bell_result result =
        chain && BELL_RESERVE(&engine->allocator, store->chains, store->chains.count + 1)
            ? bell_resource_add_zeroed(engine, RESOURCE_CHAIN, WIRE_CHAIN_BYTES, "a chain", &chain->resource)
            : BELL_FAIL_MEMORY(&engine->error, "a chain");
    if (result != BELL_OK) {
        bell_free(&engine->allocator, chain);
        return result;
    }
    store->byte_count += bell_chain_own_bytes(bus_resource);
    chain->holder = holder;
    chain->bus_resource = bus_resource;
    follow_input(engine, chain, input_channel_count);
    chain->index = store->chains.count++;
    holder->chain = store->chains.items[chain->index] = chain;
    return BELL_OK;
}

void bell_chain_announce(bell_engine *engine, const chain_record *chain) {
    engine->effects.has_new_side_chains = true;
    bell_inserts_notify(engine, chain->holder, INSERTS_EFFECTS);
}

void bell_chain_follow_pause(bell_engine *engine, chain_record *chain) {
    if (chain)
        chain->is_rearranged = engine->effects.has_changes = true;
}

void bell_chain_touch(bell_engine *engine, chain_record *chain) {
    chain->is_rearranged = engine->effects.has_changes = true;
    bell_chain_announce(engine, chain);
}

void bell_chain_scale_tails(bell_engine *engine, chain_record *chain, float ratio) {
    if (!chain || !chain->members.count || ratio == 1)
        return;
    chain->tail_ratio = bell_minf(chain->has_tail_ratio ? chain->tail_ratio * ratio : ratio, BELL_MODEST);
    chain->has_tail_ratio = engine->effects.has_changes = true;
}

static bool is_leaving(const chain_member *member) {
    return member->wire.life_frames != 0;
}

static chain_member take_out(chain_record *chain, uint32_t index) {
    BELL_ASSERT(index < chain->members.count);
    chain_member *members = chain->members.items;
    const chain_member member = members[index];
    memmove(members + index, members + index + 1, (--chain->members.count - index) * sizeof member);
    return member;
}

static void put_in(chain_record *chain, uint32_t index, chain_member member) {
    BELL_ASSERT(index <= chain->members.count && chain->members.count < chain->members.capacity);
    chain_member *members = chain->members.items;
    memmove(members + index + 1, members + index, (chain->members.count++ - index) * sizeof member);
    members[index] = member;
}

static void drop(bell_engine *engine, chain_record *chain, uint32_t index) {
    const chain_member member = take_out(chain, index);
    BELL_ASSERT(member.effect->member_count && engine->effects.leaving_count >= is_leaving(&member));
    bell_effect_free_state(engine, member.wire.resource, member.byte_count);
    bell_lease_drop(engine, member.lease);
    engine->effects.leaving_count -= is_leaving(&member);
    if (--member.effect->member_count == 0)
        bell_effect_free(engine, member.effect);
    bell_chain_touch(engine, chain);
}

bell_result bell_chain_fit_input(bell_engine *engine, chain_record *chain, uint32_t input_channel_count) {
    if (!chain)
        return BELL_OK;
    const chain_record guess = *chain;
    follow_input(engine, chain, input_channel_count);
    for (uint32_t index = chain->members.count; index-- > 0;) {
        chain_member *member = &chain->members.items[index];
        if (is_leaving(member))
            drop(engine, chain, index);
        else if (chain->channel_count != guess.channel_count ||
                 (bell_effect_descriptor(member->type)->heeds_spread_mono &&
                  chain->spreads_mono != guess.spreads_mono))
            BELL_TRY(bell_effect_rebuild(engine, member));
    }
    // Of a mono clip, or one that was loading, more than one channel is heard only if an effect widens it.
    chain->heard_channel_count = chain->heard_channel_count > 1 ? chain->channel_count : input_channel_count;
    bell_chain_touch(engine, chain);
    return BELL_OK;
}

bell_result bell_chain_reserve(bell_engine *engine, chain_record *chain, uint32_t count) {
    if (!BELL_RESERVE(&engine->allocator, chain->members, chain->members.count + count))
        return BELL_FAIL_MEMORY(&engine->error, "a chain");
    return BELL_OK;
}

// The member that has been leaving for longest.
static uint32_t first_to_leave(const chain_record *chain) {
    uint32_t first = 0;
    uint64_t sequence = UINT64_MAX;
    for (uint32_t index = 0; index < chain->members.count; index++) {
        const chain_member *member = &chain->members.items[index];
        if (is_leaving(member) && member->leaving.sequence < sequence) {
            first = index;
            sequence = member->leaving.sequence;
        }
    }
    return first;
}

void bell_chain_insert(bell_engine *engine, chain_record *chain, uint32_t index, chain_member member) {
    member.effect->member_count++;
    if (member.lease)
        member.lease->member_count++;
    put_in(chain, index, member);
    bell_chain_touch(engine, chain);
    // What render never had can go at once, so that it takes no room from tails.
    for (uint32_t other = chain->members.count; other-- > 0;)
        if (is_leaving(&chain->members.items[other]) && !chain->members.items[other].is_sent)
            drop(engine, chain, other);
    if (chain->members.count > WIRE_MAX_MEMBERS)
        drop(engine, chain, first_to_leave(chain));
}

static void set_life(bell_engine *engine, chain_record *chain, chain_member *member, uint32_t fade_frames,
                     uint32_t life_frames, bool fades_slowly) {
    // Render starts the last fade up to a block early, and needs the time for it.
    life_frames += fades_slowly ? 0 : engine->config.smooth_frames + 2 * BELL_BLOCK_FRAMES;
    if (is_leaving(member) && member->wire.life_frames <= life_frames)
        return;
    engine->effects.leaving_count += !is_leaving(member);
    member->wire.fade_frames = fade_frames;
    member->wire.life_frames = life_frames;
    member->wire.fades_slowly = fades_slowly;
    member->leaving = bell_countdown_start(engine, life_frames);
    bell_chain_touch(engine, chain);
}

void bell_chain_dismiss(bell_engine *engine, chain_record *chain, chain_member *member, uint32_t fade_frames,
                        uint32_t tail_frames) {
    const uint32_t longest = BELL_MAX_TAIL_SECONDS * engine->config.rate;
    const bool is_too_long = tail_frames > longest - engine->config.smooth_frames - 2 * BELL_BLOCK_FRAMES;
    set_life(engine, chain, member, fade_frames, fade_frames + (is_too_long ? longest : tail_frames),
             is_too_long);
}

void bell_chain_cut_short(bell_engine *engine, chain_record *chain, chain_member *member,
                          uint32_t fade_frames) {
    set_life(engine, chain, member, fade_frames, 0, false);
}

uint32_t bell_chain_list(const chain_record *chain, effect_record *effects[BELL_MAX_EFFECTS]) {
    uint32_t count = 0;
    for (uint32_t index = 0; chain && index < chain->members.count; index++)
        if (!is_leaving(&chain->members.items[index]))
            effects[count++] = chain->members.items[index].effect;
    return count;
}

effect_record *bell_chain_find(const chain_record *chain, const char *name) {
    effect_record *effects[BELL_MAX_EFFECTS];
    for (uint32_t index = bell_chain_list(chain, effects); index-- > 0;)
        if (effects[index]->options->name && strcmp(effects[index]->options->name, name) == 0)
            return effects[index];
    return NULL;
}

static uint32_t first_member_of(const effect_record *effect) {
    uint32_t index = 0;
    while (effect->chain->members.items[index].effect != effect)
        index++;
    return index;
}

// An effect's members lie together, so it moves by passing them one at a time over the others.
void bell_chain_move(bell_engine *engine, effect_record *effect, uint32_t index) {
    chain_record *chain = effect->chain;
    effect_record *effects[BELL_MAX_EFFECTS];
    if (index >= bell_chain_list(chain, effects) || effects[index] == effect)
        return;
    const uint32_t from = first_member_of(effect), other = first_member_of(effects[index]);
    const uint32_t last_of_other = other + effects[index]->member_count - 1;
    for (uint32_t i = 0; i < effect->member_count; i++) {
        chain_member member = take_out(chain, other < from ? from + i : from);
        member.wire.has_moved = true;
        put_in(chain, other < from ? other + i : last_of_other, member);
    }
    bell_chain_touch(engine, chain);
}

bool bell_chain_listens_to(const chain_record *chain, const chain_record *source) {
    const uint32_t output_resource = source ? source->output_resource : 0;
    for (uint32_t index = 0; chain && output_resource && index < chain->members.count; index++) {
        const chain_member *member = &chain->members.items[index];
        if (!is_leaving(member) && member->wire.side_chain_resource == output_resource)
            return true;
    }
    return false;
}

static void silence_listeners(bell_engine *engine, uint32_t output_resource) {
    for (uint32_t index = 0; index < engine->effects.chains.count; index++) {
        chain_record *chain = engine->effects.chains.items[index];
        for (uint32_t i = 0; i < chain->members.count; i++) {
            if (chain->members.items[i].wire.side_chain_resource == output_resource) {
                chain->members.items[i].wire.side_chain_resource = 0;
                bell_chain_touch(engine, chain);
            }
        }
    }
}

void bell_chain_free(bell_engine *engine, chain_record *chain) {
    if (!chain)
        return;
    effect_store *store = &engine->effects;
    while (chain->members.count)
        drop(engine, chain, chain->members.count - 1);
    store->chains.items[chain->index] = store->chains.items[--store->chains.count];
    store->chains.items[chain->index]->index = chain->index;
    store->byte_count -= bell_chain_own_bytes(chain->bus_resource);
    if (chain->output_resource)
        silence_listeners(engine, chain->output_resource);
    bell_resource_retire(engine, chain->output_resource);
    bell_resource_retire(engine, chain->resource);
    bell_free(&engine->allocator, chain->members.items);
    bell_free(&engine->allocator, chain);
}

static bool is_over(const bell_engine *engine, chain_member *member) {
    return !member->is_sent || bell_countdown_is_over(engine, &member->leaving);
}

void bell_chains_advance(bell_engine *engine) {
    const effect_store *store = &engine->effects;
    bell_leases_collect(engine, engine->acknowledged);
    for (uint32_t index = 0; store->leaving_count && index < store->chains.count; index++) {
        chain_record *chain = store->chains.items[index];
        for (uint32_t i = chain->members.count; i-- > 0;)
            if (is_leaving(&chain->members.items[i]) && is_over(engine, &chain->members.items[i]))
                drop(engine, chain, i);
    }
}

void bell_chains_abandon(bell_engine *engine) {
    bell_leases_collect(engine, UINT64_MAX);
    for (uint32_t index = 0; index < engine->effects.chains.count; index++) {
        const chain_record *chain = engine->effects.chains.items[index];
        for (uint32_t i = 0; i < chain->members.count; i++)
            bell_lease_release(chain->members.items[i].lease);
    }
}

void bell_chains_destroy(bell_engine *engine) {
    bell_leases_collect(engine, UINT64_MAX);
    bell_pool_free(&engine->effects.pool, &engine->allocator);
    bell_free(&engine->allocator, engine->effects.chains.items);
}
