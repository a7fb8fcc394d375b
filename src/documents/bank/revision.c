// Checks, prepares and commits a revision of a bank, section by section.
#include "documents/bank/groundwork.h"

// In this order, whatever a section names has been committed before it. An undo can only start a
// changed entity's sound over, so the entities come last.
static const bank_section *const sections[] = {
    &bell_profiles_section,  &bell_pack_section,    &bell_clips_section,        &bell_buses_section,
    &bell_snapshots_section, &bell_regions_section, &bell_tracks_section,       &bell_rules_section,
    &bell_takes_section,     &bell_cues_section,    &bell_footsteps_section,    &bell_dials_section,
    &bell_dialogue_section,  &bell_lines_section,   &bell_translations_section, &bell_entities_section,
};

_Static_assert(BELL_COUNT_OF(sections) == BANK_SECTION_COUNT, "each section has an index");

static uint32_t list_sections(uint32_t variant, field_rule *rules) {
    for (size_t i = 0; i < BELL_COUNT_OF(sections); i++)
        rules[i] = sections[i]->rule;
    return variant ? 0 : BELL_COUNT_OF(sections);
}

const field_shape bell_bank_shape = {
    "bank",
    RULES({"$schema", .kind = RULE_TEXT},
          {"version", RULE_WHOLE, .is_required = true, FROM(1, BELL_BANK_VERSION)}, STORAGE_RULE, ),
    .variant = list_sections,
};

// What the first revision of a bank replaces.
static const revision nothing = {0};

bell_result bell_revision_open(bell_engine *engine, const char *path, bell_document *document,
                               bell_problem_handler *on_problem, void *user, revision **opened) {
    void *state = NULL;
    bank_store *store = bell_kit_attach(engine, &bell_bank_kit, &state) == BELL_OK ? state : NULL;
    arena memory = {.allocator = bell_get_allocator(engine)};
    const size_t path_bytes = strlen(path) + 1;
    revision *next = *opened = store ? bell_arena_take(&memory, 1, sizeof *next + path_bytes) : NULL;
    if (!next) {
        bell_document_close(document);
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a bank");
    }
    *next = (revision){.file = {memcpy(next + 1, path, path_bytes), memory, .on_problem = on_problem, user},
                       .engine = engine,
                       .store = store,
                       .document = document,
                       .root = {.value = bell_document_get_root(document), .file = &next->file},
                       .id = ++store->last_id,
                       .replaces = &nothing};
    return BELL_OK;
}

void bell_revision_close(revision *old) {
    bell_revision_release_clips(old);
    bell_groundwork_close(old->engine, old->work);
    bell_document_close(old->document);
    bell_arena_free(&old->file.memory);
}

// Closes a revision that was in force. One from the background leaves its document to a later update, in
// exchange for any that was waiting.
static void retire(revision *old) {
    bell_document *document = old->document;
    if (old->background && !IS_IN_PAGE) {
        old->document = old->store->spent_document;
        old->store->spent_document = document;
    }
    bell_revision_close(old);
}

void bell_bank_store_discard(bank_store *store, groundwork *work) {
    if (!work)
        return;
    bell_groundwork_close(store->engine, IS_IN_PAGE ? work : store->spent_work);
    store->spent_work = IS_IN_PAGE ? NULL : work;
}

bool bell_bank_store_sweep(bank_store *store) {
    if (store->spent_work) {
        bell_groundwork_close(store->engine, store->spent_work);
        store->spent_work = NULL;
        return true;
    }
    bell_document *document = store->spent_document;
    store->spent_document = NULL;
    bell_document_close(document);
    return document;
}

bool bell_revision_check_version(revision *next) {
    const field version = bell_field(&next->root, "version");
    if (bell_value_get_type(next->root.value) != BELL_VALUE_OBJECT)
        bell_complain(&next->root, BELL_ERROR_FORMAT, "Start it with {\"version\": 1,",
                      "a bank or scene must be a JSON object");
    else if (bell_value_get_number(version.value) > BELL_BANK_VERSION)
        bell_complain(&version, BELL_ERROR_UNSUPPORTED, "Open it with a newer Bellcote.",
                      "is %g, but the newest that Bellcote %s reads is %d",
                      bell_value_get_number(version.value), bell_version(), BELL_BANK_VERSION);
    return !next->file.problem_count;
}

void bell_revision_prepare(revision *next, const field_shape *shape) {
    bell_field_check(&next->root, &(field_rule){.kind = RULE_OBJECT, .shape = shape});
    // With nobody to hear of more problems, there is no use in decoding files to find them.
    for (size_t i = 0; i < BELL_COUNT_OF(sections) && (!next->file.problem_count || next->file.on_problem);
         i++) {
        const field section = bell_field(&next->root, sections[i]->rule.name);
        if (sections[i]->prepare)
            sections[i]->prepare(&section);
    }
}

bool bell_revision_check_ahead(revision *next) {
    next->is_checking_ahead = true;
    for (uint32_t *index = &next->work->section_index; *index < BELL_COUNT_OF(sections); ++*index) {
        const field_rule *rule = &sections[*index]->rule;
        const field section = bell_field(&next->root, rule->name);
        if (rule->is_checked_ahead && !bell_check_slice(&section, rule))
            return false;
    }
    return true;
}

void bell_revision_rehearse(revision *next, bell_preload *preload) {
    next->is_rehearsal = true;
    bell_kit_use_preload(next->engine, preload, true);
    for (size_t i = 0; i < BELL_COUNT_OF(sections); i++) {
        const field section = bell_field(&next->root, sections[i]->rule.name);
        if (sections[i]->prepare)
            sections[i]->prepare(&section);
    }
    bell_kit_use_preload(next->engine, NULL, false);
}

static void run_step(const bank_section *section, void (*step)(const field *, const field *),
                     const revision *next, const revision *old) {
    const field wanted = bell_field(&next->root, section->rule.name),
                present = bell_field(&old->root, section->rule.name);
    if (step && (wanted.value || present.value))
        step(&wanted, &present);
}

static void finish(const revision *next, const revision *old, size_t section_count) {
    for (size_t i = 0; i < section_count; i++)
        run_step(sections[i], sections[i]->finish, next, old);
}

static bool commit_sections(bell_engine *engine, void *user) {
    (void)engine;
    revision *next = user;
    while (next->committed_count < BELL_COUNT_OF(sections) && !next->file.problem_count) {
        const bank_section *section = sections[next->committed_count++];
        run_step(section, section->commit, next, next->replaces);
    }
    return !next->file.problem_count;
}

// The sections are undone in the order of a commit, so that each finds the names that it had before. The
// engine has already put the cues back.
static void undo(revision *failed, revision *old) {
    revision empty = {
        .file = {.path = failed->file.path, .memory = {.allocator = failed->file.memory.allocator}},
        .engine = failed->engine,
        .store = failed->store,
        .root = {.file = &empty.file},
        .id = failed->id};
    for (size_t i = 0; i < failed->committed_count; i++)
        if (sections[i] != &bell_cues_section)
            run_step(sections[i], sections[i]->commit, old ? old : &empty, failed);
    finish(old ? old : &empty, failed, failed->committed_count);
    bell_arena_free(&empty.file.memory);
}

static void reserve_names(const revision *next) {
    bank_store *store = next->store;
    const bell_allocator *allocator = bell_get_allocator(store->engine);
    bool has_room = bell_table_reserve(&store->revisions, allocator, next->document != NULL);
    for (size_t i = 0; has_room && i < BELL_COUNT_OF(sections); i++) {
        section_index *index = &store->indexes[i];
        index->section = sections[i]->rule.name;
        has_room = bell_table_reserve(&index->owners, allocator,
                                      bell_value_get_count(bell_field(&next->root, index->section).value));
    }
    if (!has_room)
        bell_complain(&next->root, BELL_ERROR_MEMORY, NULL, "no memory to list its names");
}

// The tables borrow their keys from the revisions. Some fields, such as the "folder" of takes, are in many
// banks.
static void hand_over_names(const revision *next, const revision *old) {
    bank_store *store = next->store;
    for (section_index *index = store->indexes; index < store->indexes + BANK_SECTION_COUNT; index++) {
        const field present = bell_field(&old->root, index->section),
                    wanted = bell_field(&next->root, index->section);
        EACH_FIELD (member, &present)
            if (bell_table_get(&index->owners, BELL_NAME_KEY(member.name)) == next->id)
                bell_table_remove(&index->owners, BELL_NAME_KEY(member.name));
        EACH_FIELD (member, &wanted)
            bell_table_put(&index->owners, BELL_NAME_KEY(member.name), next->id);
    }
    if (next->document)
        bell_table_put(&store->revisions, &next->id, sizeof next->id, (uintptr_t)next);
    else
        bell_table_remove(&store->revisions, &next->id, sizeof next->id);
}

bell_result bell_revision_commit(revision *next) {
    bank_store *store = next->store;
    revision *old = bell_revision_in_force(store, next->id);
    if (!next->file.problem_count)
        reserve_names(next);
    store->is_committing = true;
    bell_succeeds(&next->root, bell_kit_try_cues(store->engine, commit_sections, next));

    if (next->background)
        bell_bank_store_discard(store, next->work);
    else
        bell_groundwork_close(store->engine, next->work);
    next->work = NULL;

    const bell_error problem = next->file.first_problem;
    if (problem.code != BELL_OK) {
        undo(next, old);
        bell_revision_close(next);
    } else {
        finish(next, next->replaces, next->committed_count);
        hand_over_names(next, next->replaces);
        next->replaces = &nothing;
        if (old)
            retire(old);
        if (!next->document)
            bell_revision_close(next);
    }
    store->is_committing = false;
    bell_bank_store_remove_buses(store);
    if (problem.code != BELL_OK)
        *bell_kit_error(store->engine) = problem;
    return problem.code;
}
