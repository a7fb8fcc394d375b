// Runs the parts of the validator in order.
#include "control/validate/validate.h"

#include "control/validate/validation.h"

// On average, an update pays for checking at most this many voices.
#define VOICES_PER_UPDATE 2048

static violation run_parts(validation *run) {
    static violation (*const parts[])(validation *) = {
        bell_validate_core,    bell_validate_voices,     bell_validate_slots,    bell_validate_streams,
        bell_validate_trees,   bell_validate_cues,       bell_validate_buses,    bell_validate_taps,
        bell_validate_effects, bell_validate_modulation, bell_validate_space,    bell_validate_ranking,
        bell_validate_clips,   bell_validate_markers,    bell_validate_no_leaks,
    };
    REQUIRE(run->is_accounted_for, "the validator has memory");
    for (size_t i = 0; i < BELL_COUNT_OF(parts); i++)
        CHECK(parts[i](run));
    return NULL;
}

const char *bell_validate(const bell_engine *engine) {
    validation run = {.engine = engine, .scratch = bell_allocator_or_default(NULL)};
    run.is_accounted_for = bell_allocate_zeroed(&run.scratch, engine->resources.records.count, sizeof(bool));
    const violation found = run_parts(&run);
    bell_free(&run.scratch, run.is_accounted_for);
    reference_counts *const counts[] = {&run.cues, &run.clip_records, &run.contents, &run.origins,
                                        &run.profiles};
    for (size_t i = 0; i < BELL_COUNT_OF(counts); i++)
        bell_table_free(counts[i], &run.scratch);
    return found;
}

bool bell_validation_is_due(const bell_engine *engine) {
    const uint32_t period = engine->voices.used_count / VOICES_PER_UPDATE + 1;
    return !engine->events.depth && !engine->cues.aside_end && engine->sequence % period == 0;
}
