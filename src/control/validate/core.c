// Checks the resources that are lent to render, countdowns and subscriptions.
#include "control/validate/validation.h"

static violation account_for(validation *run, uint32_t id) {
    REQUIRE(id && id < run->engine->resources.records.count, "a resource's id is one that was given out");
    REQUIRE(!run->is_accounted_for[id], "a resource has one owner, and none once it is retired");
    run->is_accounted_for[id] = true;
    return NULL;
}

violation bell_validate_owned(validation *run, uint32_t id, resource_kind kind) {
    CHECK(account_for(run, id));
    const resource_record *record = &run->engine->resources.records.items[id];
    REQUIRE(bell_resource_is_lent(record), "a resource that has an owner is still lent");
    REQUIRE(record->kind == kind, "a resource is of the kind that its owner expects");
    return NULL;
}

violation bell_validate_countdown(const validation *run, const countdown *wait) {
    const bell_engine *engine = run->engine;
    REQUIRE(wait->sequence && wait->sequence <= engine->sequence, "a countdown has been started");
    REQUIRE(wait->due_frame == UINT64_MAX || (wait->sequence <= engine->acknowledged &&
                                              wait->due_frame <= engine->frame + wait->frame_count),
            "a countdown runs from when render has its packet");
    return NULL;
}

static violation check_list(validation *run, const resource_list *list) {
    const resource_store *store = &run->engine->resources;
    uint64_t sequence = 1;
    for (uint32_t i = 0, id = list->first; i < list->count; i++, id = store->records.items[id].next) {
        CHECK(account_for(run, id));
        const resource_record *record = &store->records.items[id];
        REQUIRE(i + 1 < list->count || id == list->last, "a list of resources knows its end");
        REQUIRE(!record->memory == (list == &store->unused), "an id is unused just when its memory is freed");
        REQUIRE(list != &store->retiring || bell_resource_is_lent(record),
                "a retiring resource is still lent");
        if (list == &store->retired) {
            REQUIRE(record->unbind_sequence >= sequence && record->unbind_sequence < run->engine->sequence,
                    "retired resources are in the order of the packets that unbound them");
            sequence = record->unbind_sequence;
        }
    }
    return NULL;
}

static violation check_trash(const trash_bin *bin) {
    size_t byte_count = 0;
    for (const trash_block *block = bin->first; block; block = block->next) {
        REQUIRE(block->next || block == bin->last, "the trash knows its end");
        byte_count += block->byte_count;
    }
    REQUIRE(bin->first ? byte_count <= bin->byte_count : !bin->byte_count, "the trash counts its bytes");
    return NULL;
}

static violation check_resources(validation *run) {
    const resource_store *store = &run->engine->resources;
    REQUIRE(store->records.count <= run->engine->config.resource_capacity,
            "the resources fit the mixer's table");
    CHECK(check_list(run, &store->retiring));
    CHECK(check_list(run, &store->retired));
    CHECK(check_list(run, &store->unused));
    uint32_t id = store->unbound.first;
    for (uint32_t i = 0; i < store->unbound.count; i++, id = store->records.items[id].next_unbound)
        REQUIRE(id && id < store->records.count && bell_resource_is_lent(&store->records.items[id]) &&
                    !store->records.items[id].is_bound,
                "a resource that is yet to be bound is lent");
    return NULL;
}

violation bell_validate_core(validation *run) {
    const bell_engine *engine = run->engine;
    REQUIRE(engine->acknowledged < engine->sequence, "render acknowledges only packets that were composed");
    REQUIRE(!engine->events.depth && !engine->is_updating, "no event or update outlasts its call");
    REQUIRE(engine->events.subscriptions.count <= engine->events.subscriptions.capacity,
            "the subscriptions fit their array");
    CHECK(check_trash(&engine->resources.trash));
    return check_resources(run);
}

violation bell_validate_no_leaks(validation *run) {
    for (uint32_t id = 1; id < run->engine->resources.records.count; id++)
        REQUIRE(run->is_accounted_for[id], "a resource has an owner until it is retired");
    return NULL;
}
