// Loads and reloads of banks: at once, or in the background, a step in each update.
#include "documents/bank/loads.h"

#include "documents/bank/groundwork.h"

// The highest progress that a load shows until it has ended.
#define NEARLY_DONE 0.999f

// A step costs a unit for each thing that its bank defines, and more for the values that it turns out to
// check. An update takes steps until the next would pass this, and always at least one.
enum {
    UPDATE_COST = 128,
    LEAST_STEP_COST = 16
};

static bell_result open_revision(bank_store *store, const bank_request *request, bell_document *document,
                                 revision **opened) {
    BELL_TRY(bell_revision_open(store->engine, request->path, document, request->options.on_problem,
                                request->options.user, opened));
    revision *next = *opened;
    const revision *old = bell_revision_in_force(store, request->id);
    next->id = request->id;
    next->replaces = old ? old : next->replaces;
    next->reread_audio = request->options.reread_audio;
    next->background = request->options.background;
    return BELL_OK;
}

// It takes over the document, and any `*work`.
static bell_result put_in_force(bank_store *store, const bank_request *request, bell_document *document,
                                groundwork **work) {
    const bool rereads = request->options.reread_audio && bell_revision_in_force(store, request->id);
    revision *next;
    BELL_TRY(open_revision(store, request, document, &next));
    next->work = *work;
    *work = NULL;
    bell_groundwork_trust(next);
    if (bell_revision_check_version(next))
        bell_revision_prepare(next, &bell_bank_shape);
    BELL_TRY(bell_revision_commit(next));
    if (rereads)
        bell_revision_reread_clips(next);
    return BELL_OK;
}

// For a failure that no revision has recorded.
static bell_result report(const bank_store *store, const bank_request *request, bell_result result) {
    if (result != BELL_OK && request->options.on_problem)
        request->options.on_problem(bell_last_error(store->engine), request->options.user);
    return result;
}

bell_result bell_bank_load_now(bank_store *store, const bank_request *request) {
    bell_document *document;
    BELL_TRY(report(store, request, bell_kit_load_document(store->engine, request->path, &document)));
    return put_in_force(store, request, document, &(groundwork *){NULL});
}

static void start_slices(bank_store *store, bank_load *load) {
    bell_bank_store_discard(store, load->work);
    load->work = NULL;
    load->step = STEP_SLICE;
}

static void release_work(bank_store *store, bank_load *load) {
    bell_bank_store_discard(store, load->work);
    load->work = NULL;
    bell_kit_close_preload(store->engine, load->preload);
    bell_document_close(load->document);
    load->preload = NULL;
    load->document = NULL;
}

static void end(bank_store *store, bank_load *load, bell_result result) {
    if (result != BELL_OK)
        load->error = *bell_last_error(store->engine);
    release_work(store, load);
    load->step = STEP_NONE;
    load->progress = 1;
    load->owes_event = true;
}

static bank_load *first_under_way(const bank_store *store) {
    bank_load *load = store->loads;
    while (load && load->step == STEP_NONE)
        load = load->next;
    return load;
}

// The first call only starts the job, and fails with BELL_ERROR_CANCELLED.
static bell_result ask_for_document(const bank_store *store, bank_load *load) {
    bell_kit_use_preload(store->engine, load->preload, true);
    const bell_result result = bell_kit_load_document(store->engine, load->request.path, &load->document);
    bell_kit_use_preload(store->engine, NULL, false);
    return result;
}

// A revision that only borrows the document and the groundwork, and whose problems nobody hears.
static bell_result open_trial(bank_store *store, const bank_load *load, revision **trial) {
    BELL_TRY(open_revision(store, &load->request, NULL, trial));
    (*trial)->root.value = bell_document_get_root(load->document);
    (*trial)->file.on_problem = NULL;
    (*trial)->work = load->work;
    return BELL_OK;
}

static void close_trial(bank_load *load, revision *trial) {
    load->work = trial->work;
    load->checked_count = trial->file.checked_count;
    trial->work = NULL;
    bell_revision_close(trial);
}

// Whatever is wrong, the check after it will find.
static bell_result check_slice(bank_store *store, bank_load *load) {
    revision *trial;
    BELL_TRY(open_trial(store, load, &trial));
    if (!bell_revision_check_version(trial) || !bell_groundwork_of(&trial->root) ||
        bell_revision_check_ahead(trial))
        load->step = STEP_CHECK;
    close_trial(load, trial);
    return BELL_OK;
}

// A handler hears of every problem, so for its sake the files are decoded all the same.
static bell_result check(bank_store *store, bank_load *load) {
    revision *trial;
    BELL_TRY(open_trial(store, load, &trial));
    const bool is_bank = bell_revision_check_version(trial);
    const bool restarts = is_bank && !bell_groundwork_trust(trial) && !load->has_restarted;
    if (is_bank && !restarts)
        bell_field_check(&trial->root, &(field_rule){.kind = RULE_OBJECT, .shape = &bell_bank_shape});
    *bell_kit_error(store->engine) = trial->file.first_problem;
    close_trial(load, trial);
    const bell_result result = bell_last_error(store->engine)->code;
    load->lacks_names = is_bank && result != BELL_OK && first_under_way(store) != load;
    load->step = STEP_REHEARSE;
    load->has_restarted |= restarts;
    if (restarts)
        start_slices(store, load);
    return load->lacks_names || (is_bank && load->request.options.on_problem) ? BELL_OK : result;
}

static bell_result rehearse(bank_store *store, bank_load *load) {
    revision *trial;
    BELL_TRY(open_trial(store, load, &trial));
    bell_revision_rehearse(trial, load->preload);
    close_trial(load, trial);
    load->step = STEP_PRELOAD;
    return BELL_OK;
}

static void perform(bank_store *store, bank_load *load) {
    bell_document *document = load->document;
    load->document = NULL;
    bell_kit_use_preload(store->engine, load->preload, false);
    end(store, load, put_in_force(store, &load->request, document, &load->work));
}

// Sets `is_idle` unless it has done some work, or has some to do.
static bell_result await_preload(bank_store *store, bank_load *load, bool waits, bool *is_idle) {
    bell_preload_state state;
    BELL_TRY(bell_kit_advance_preload(store->engine, load->preload, waits, &state));
    *is_idle = state == BELL_PRELOAD_WORKING;
    if (load->step == STEP_READ) {
        load->step = *is_idle ? STEP_READ : STEP_SLICE;
        return *is_idle ? BELL_OK : ask_for_document(store, load);
    }
    const float progress = NEARLY_DONE * bell_kit_get_preload_progress(load->preload);
    load->progress = progress > load->progress ? progress : load->progress;
    if (state == BELL_PRELOAD_INCOMPLETE)
        load->step = STEP_REHEARSE;
    else if (state == BELL_PRELOAD_READY)
        load->step = load->lacks_names ? STEP_FOLLOW : STEP_PERFORM;
    return BELL_OK;
}

// Returns false if the load could only wait.
static bool take_step(bank_store *store, bank_load *load, bool waits) {
    bell_result result = BELL_OK;
    bool is_idle = false;
    load->checked_count = 0;
    switch (load->step) {
    case STEP_READ:
    case STEP_PRELOAD:
        result = await_preload(store, load, waits, &is_idle);
        break;
    case STEP_SLICE:
        result = check_slice(store, load);
        break;
    case STEP_CHECK:
        result = check(store, load);
        break;
    case STEP_FOLLOW:
        is_idle = first_under_way(store) != load;
        if (!is_idle)
            start_slices(store, load);
        break;
    case STEP_REHEARSE:
        result = rehearse(store, load);
        break;
    case STEP_PERFORM:
        perform(store, load);
        break;
    case STEP_NONE:
        return false;
    }
    if (report(store, &load->request, result) != BELL_OK)
        end(store, load, result);
    return !is_idle;
}

bank_load *bell_bank_load_find(const bank_store *store, uint64_t id) {
    bank_load *load = store->loads;
    while (load && load->request.id != id)
        load = load->next;
    return load;
}

void bell_bank_load_remove(bank_store *store, bank_load *load) {
    if (!load)
        return;
    bank_load **link = &store->loads;
    while (*link != load)
        link = &(*link)->next;
    *link = load->next;
    release_work(store, load);
    bell_free(bell_get_allocator(store->engine), load);
}

bell_result bell_bank_load_begin(bank_store *store, const bank_request *request) {
    bell_engine *engine = store->engine;
    const size_t path_bytes = strlen(request->path) + 1;
    bank_load *load = bell_allocate_record(bell_get_allocator(engine), sizeof *load + path_bytes);
    if (!load)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a bank");
    load->request = *request;
    load->request.path = memcpy(load + 1, request->path, path_bytes);
    bank_load *older = bell_bank_load_find(store, request->id), **link = &store->loads;
    // It takes the older one's place in the order, since later banks may be waiting for its names.
    while (*link && (*link != older || older->step == STEP_NONE))
        link = &(*link)->next;
    load->next = *link;
    *link = load;

    const bell_error last_error = *bell_last_error(engine);
    const bool rereads = request->options.reread_audio && bell_revision_in_force(store, request->id);
    bell_result result = bell_kit_open_preload(engine, rereads, &load->preload);
    if (result == BELL_OK)
        result = ask_for_document(store, load);
    const bool has_begun = result == BELL_ERROR_CANCELLED;
    bell_bank_load_remove(store, has_begun ? older : load);
    if (!has_begun)
        return result;
    *bell_kit_error(engine) = last_error;
    return BELL_OK;
}

static uint32_t cost_of_step(const bank_load *load) {
    const field root = {.value = bell_document_get_root(load->document)};
    uint32_t cost = LEAST_STEP_COST;
    EACH_FIELD (section, &root)
        cost += bell_value_get_count(section.value);
    return cost;
}

// Adds their cost to `spent`. Returns false if it stopped because the load could only wait.
static bool take_steps(bank_store *store, bank_load *load, uint32_t *spent) {
    for (uint32_t cost; cost = cost_of_step(load), !*spent || *spent + cost <= UPDATE_COST;) {
        if (!take_step(store, load, false))
            return false;
        *spent += cost + load->checked_count * UPDATE_COST / SLICE_VALUES;
    }
    return true;
}

bell_result bell_bank_load_finish(bank_store *store, bank_load *load) {
    bell_error *error = bell_kit_error(store->engine);
    const bell_error last_error = *error;
    const bool has_more = IS_IN_PAGE && take_steps(store, load, &(uint32_t){0});
    while (!IS_IN_PAGE && load->step != STEP_NONE)
        take_step(store, load->step == STEP_FOLLOW ? first_under_way(store) : load, true);
    if (load->step != STEP_NONE)
        return BELL_FAIL(error, has_more ? BELL_ERROR_STATE : BELL_ERROR_CANCELLED, NULL, "it is on its way");
    *error = load->error.code == BELL_OK ? last_error : load->error;
    return load->error.code;
}

static void advance_each(bank_store *store) {
    const bell_error last_error = *bell_last_error(store->engine);
    uint32_t spent = 0;
    for (bank_load *load = store->loads; load && spent < UPDATE_COST; load = load->next)
        take_steps(store, load, &spent);
    *bell_kit_error(store->engine) = last_error;
}

// A handler may reload or unload the bank, so the event points to copies.
static void announce(bank_store *store, bank_load *load) {
    const bell_error error = load->error;
    char path[sizeof error.message];
    snprintf(path, sizeof path, "%s", load->request.path);
    const bell_event event = {.size = sizeof event,
                              .kind = error.code == BELL_OK ? BELL_EVENT_BANK_LOADED : BELL_EVENT_BANK_FAILED,
                              .name = path,
                              .error = error.code == BELL_OK ? NULL : &error,
                              .bank = {load->request.id}};
    load->owes_event = load->is_event_due = false;
    if (error.code == BELL_OK)
        bell_bank_load_remove(store, load);
    bell_kit_fire(store->engine, &event);
}

void bell_bank_loads_advance(bank_store *store) {
    if (store->is_committing)
        return;
    if (!IS_IN_PAGE && !bell_bank_store_sweep(store) && first_under_way(store))
        advance_each(store);
    // What a handler loads is announced in a later update, so a retry that fails at once cannot spin.
    for (bank_load *load = store->loads; load; load = load->next)
        load->is_event_due = load->owes_event;
    for (bank_load *load = store->loads; load;) {
        const bool is_due = load->is_event_due;
        if (is_due)
            announce(store, load);
        load = is_due ? store->loads : load->next;
    }
}
