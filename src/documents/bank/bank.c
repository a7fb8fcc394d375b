// Loads, reloads and unloads the banks of an engine.
#include "documents/bank/loads.h"

static void on_update(bell_engine *engine, const bell_event *event, void *store) {
    (void)engine, (void)event;
    bell_bank_loads_advance(store);
    bell_bank_store_remove_buses(store);
}

static bell_result open_store(bell_engine *engine, void *state) {
    ((bank_store *)state)->engine = engine;
    return bell_subscribe(engine, BELL_EVENT_UPDATE, on_update, state);
}

static void close_store(bell_engine *engine, void *state) {
    bell_unsubscribe(engine, BELL_EVENT_UPDATE, on_update, state);
    bank_store *store = state;
    while (store->loads)
        bell_bank_load_remove(store, store->loads);
    while (bell_bank_store_sweep(store))
        continue;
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

static bell_result load(bank_store *store, const bank_request *request) {
    return request->options.background ? bell_bank_load_begin(store, request)
                                       : bell_bank_load_now(store, request);
}

bell_result bell_bank_load(bell_engine *engine, const char *path, const bell_bank_options *given,
                           bell_bank *bank) {
    if (bank)
        bank->id = 0;
    BELL_TRY(check_idle(engine));
    bank_request request = {.path = path};
    BELL_TRY(bell_options_read(&bell_bank_table, &request.options, given, bell_kit_error(engine)));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "path", path));
    void *state;
    BELL_TRY(bell_kit_attach(engine, &bell_bank_kit, &state));
    bank_store *store = state;
    request.id = ++store->last_id;
    BELL_TRY(load(store, &request));
    if (bank)
        bank->id = request.id;
    return BELL_OK;
}

/// What a handle leads to: a revision in force, a load in the background, or both.
typedef struct found_bank {
    bank_store *store;
    const revision *in_force;
    bank_load *load;
} found_bank;

static bell_result find(bell_engine *engine, bell_bank bank, found_bank *found) {
    bank_store *store = bell_kit_find(engine, &bell_bank_kit);
    *found = (found_bank){store, store ? bell_revision_in_force(store, bank.id) : NULL,
                          store ? bell_bank_load_find(store, bank.id) : NULL};
    if (found->in_force || found->load)
        return BELL_OK;
    return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STALE, NULL,
                     bank.id ? "the bank is gone" : "the bank handle is null");
}

static bell_result find_to_change(bell_engine *engine, bell_bank bank, found_bank *found) {
    BELL_TRY(check_idle(engine));
    return find(engine, bank, found);
}

bell_result bell_bank_reload(bell_engine *engine, bell_bank bank) {
    found_bank found;
    BELL_TRY(find_to_change(engine, bank, &found));
    const revision *old = found.in_force;
    if (!old)
        return load(found.store, &found.load->request);
    return load(found.store, &(bank_request){bank.id,
                                             old->file.path,
                                             {.reread_audio = old->reread_audio,
                                              .on_problem = old->file.on_problem,
                                              .user = old->file.user,
                                              .background = old->background}});
}

bell_result bell_bank_unload(bell_engine *engine, bell_bank bank) {
    found_bank found;
    BELL_TRY(find_to_change(engine, bank, &found));
    if (found.in_force) {
        revision *next;
        BELL_TRY(bell_revision_open(engine, found.in_force->file.path, NULL, NULL, NULL, &next));
        next->id = bank.id;
        next->replaces = found.in_force;
        BELL_TRY(bell_revision_commit(next));
    }
    bell_bank_load_remove(found.store, found.load);
    return BELL_OK;
}

static bell_bank_state state_of(const bank_load *load) {
    if (load && load->step != STEP_NONE)
        return BELL_BANK_LOADING;
    return load && load->error.code != BELL_OK ? BELL_BANK_FAILED : BELL_BANK_READY;
}

bell_result bell_bank_cancel(bell_engine *engine, bell_bank bank) {
    found_bank found;
    BELL_TRY(find_to_change(engine, bank, &found));
    if (state_of(found.load) != BELL_BANK_LOADING)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE, "To be rid of it, unload it.",
                         "the bank is not loading");
    bell_bank_load_remove(found.store, found.load);
    return BELL_OK;
}

bell_result bell_bank_wait(bell_engine *engine, bell_bank bank) {
    found_bank found;
    BELL_TRY(find_to_change(engine, bank, &found));
    return found.load ? bell_bank_load_finish(found.store, found.load) : BELL_OK;
}

bell_result bell_bank_get_info(bell_engine *engine, bell_bank bank, bell_bank_info *out) {
    if (!engine)
        return BELL_ERROR_ARGUMENT;
    found_bank found;
    BELL_TRY(find(engine, bank, &found));
    const bell_bank_state state = state_of(found.load);
    const bell_bank_info info = {.size = sizeof info,
                                 .state = state,
                                 .progress = found.load ? found.load->progress : 1,
                                 .is_in_force = found.in_force != NULL,
                                 .path = found.load ? found.load->request.path : found.in_force->file.path,
                                 .error = state == BELL_BANK_FAILED ? &found.load->error : NULL};
    return bell_kit_write_info(out, &info, "bell_bank_info", bell_kit_error(engine));
}
