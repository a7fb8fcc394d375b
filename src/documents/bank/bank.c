// Loads, reloads and unloads the banks of an engine.
#include "documents/bank/revision.h"

static void on_update(bell_engine *engine, const bell_event *event, void *store) {
    (void)engine, (void)event;
    bell_bank_store_remove_buses(store);
}

static bell_result open_store(bell_engine *engine, void *state) {
    ((bank_store *)state)->engine = engine;
    return bell_subscribe(engine, BELL_EVENT_UPDATE, on_update, state);
}

static void close_store(bell_engine *engine, void *state) {
    bell_unsubscribe(engine, BELL_EVENT_UPDATE, on_update, state);
    bank_store *store = state;
    for (uint32_t place = 0; place < store->revisions.capacity; place++)
        if (bell_revision_at(store, place))
            bell_revision_close(bell_revision_at(store, place));
    bell_table_free(&store->revisions, bell_get_allocator(engine));
    for (size_t i = 0; i < BANK_SECTION_COUNT; i++)
        bell_table_free(&store->indexes[i].owners, bell_get_allocator(engine));
}

const bell_kit bell_bank_kit = {sizeof(bell_kit), sizeof(bank_store), open_store, close_store};

void bell_bank_options_init(bell_bank_options *options, size_t size) {
    bell_options_fill(&bell_bank_table, options, size);
}

static bell_result check_idle(bell_engine *engine) {
    if (!engine)
        return BELL_ERROR_ARGUMENT;
    const bank_store *store = bell_kit_find(engine, &bell_bank_kit);
    if (store && store->is_committing)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE, "Do it once that call has returned.",
                         "an event handler changed the banks while one was being put in force");
    return BELL_OK;
}

static bell_result read_revision(bell_engine *engine, const char *path, bell_problem_handler *on_problem,
                                 void *user, revision **next) {
    bell_document *document;
    const bell_result result = bell_document_load(
        path, bell_get_allocator(engine), bell_get_file_system(engine), &document, bell_kit_error(engine));
    if (result == BELL_OK)
        return bell_revision_open(engine, path, document, on_problem, user, next);
    if (on_problem)
        on_problem(bell_last_error(engine), user);
    return result;
}

static bell_result put_in_force(revision *next) {
    if (bell_revision_check_version(next))
        bell_revision_prepare(next, &bell_bank_shape);
    return bell_revision_commit(next);
}

bell_result bell_bank_load(bell_engine *engine, const char *path, const bell_bank_options *given,
                           bell_bank *bank) {
    if (bank)
        bank->id = 0;
    BELL_TRY(check_idle(engine));
    bell_bank_options options;
    BELL_TRY(bell_options_read(&bell_bank_table, &options, given, bell_kit_error(engine)));
    revision *next = NULL;
    BELL_TRY(read_revision(engine, path, options.on_problem, options.user, &next));
    const uint64_t id = next->id;
    next->reread_audio = options.reread_audio;
    BELL_TRY(put_in_force(next));
    if (bank)
        bank->id = id;
    return BELL_OK;
}

static bell_result resolve(bell_engine *engine, bell_bank bank, const revision **found) {
    BELL_TRY(check_idle(engine));
    const bank_store *store = bell_kit_find(engine, &bell_bank_kit);
    *found = store ? bell_revision_in_force(store, bank.id) : NULL;
    if (*found)
        return BELL_OK;
    return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STALE, NULL,
                     bank.id ? "the bank is gone" : "the bank handle is null");
}

static revision *as_successor(revision *next, const revision *old) {
    next->id = old->id;
    next->replaces = old;
    next->reread_audio = old->reread_audio;
    return next;
}

bell_result bell_bank_reload(bell_engine *engine, bell_bank bank) {
    const revision *old;
    revision *next = NULL;
    BELL_TRY(resolve(engine, bank, &old));
    BELL_TRY(read_revision(engine, old->file.path, old->file.on_problem, old->file.user, &next));
    BELL_TRY(put_in_force(as_successor(next, old)));
    if (next->reread_audio)
        bell_revision_reread_clips(next);
    return BELL_OK;
}

bell_result bell_bank_unload(bell_engine *engine, bell_bank bank) {
    const revision *old;
    revision *next;
    BELL_TRY(resolve(engine, bank, &old));
    BELL_TRY(bell_revision_open(engine, old->file.path, NULL, NULL, NULL, &next));
    return bell_revision_commit(as_successor(next, old));
}
