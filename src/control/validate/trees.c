// Checks the voices that play trees, with their runs, and the dials that those read.
#include "control/trees/run.h"
#include "control/validate/validation.h"

static violation check_runs(validation *run, const tree_run *played, uint32_t *part_count) {
    for (; played; played = played->next) {
        REQUIRE(!played->part || played->part->extras->part->holder == &played->part,
                "a run's part leads back to it");
        *part_count += played->part != NULL;
        CHECK(bell_count_reference(run, &run->cues, &played->cue));
        CHECK(bell_count_reference(run, &run->cues, &played->source));
        CHECK(check_runs(run, played->first, part_count));
    }
    return NULL;
}

static violation check_dials(const dial_store *store) {
    CHECK(bell_validate_table(&store->records));
    CHECK(bell_validate_table(&store->declared));
    uint32_t declared_count = 0;
    for (uint32_t i = 0; i < store->records.capacity; i++) {
        const dial_record *dial =
            store->records.entries[i].key ? bell_dial_record_at(store->records.entries[i].id) : NULL;
        if (!dial)
            continue;
        REQUIRE(dial->reference_count >= dial->is_declared && (dial->reference_count || dial->is_built_in),
                "something refers to a dial's record");
        REQUIRE(dial->is_declared == (bell_table_get(&store->declared, BELL_NAME_KEY(dial->name)) != 0),
                "a dial that is declared is listed so");
        REQUIRE(dial->states.count == dial->options.state_count, "a dial's states are indexed");
        declared_count += dial->is_declared;
    }
    REQUIRE(declared_count == store->declared.count, "each declared dial has a record");
    return NULL;
}

violation bell_validate_trees(validation *run) {
    const cue_store *store = &run->engine->cues;
    const playing_tree *previous = NULL;
    for (const playing_tree *tree = store->first_tree; tree; previous = tree, tree = tree->next) {
        REQUIRE(tree->previous == previous, "the list of trees is linked both ways");
        REQUIRE(tree->voice->life != VOICE_FREE && bell_voice_as_root(tree->voice) == &tree->whole,
                "a tree is its voice's group");
        uint32_t part_count = 0;
        CHECK(check_runs(run, tree->top, &part_count));
        CHECK(check_runs(run, tree->leaving, &part_count));
        REQUIRE(part_count == tree->whole.part_count, "each part of a tree has a run");
    }
    REQUIRE(store->last_tree == previous, "the list of trees is linked both ways");
    return check_dials(&run->engine->dials);
}
