// Opens the random game and takes its steps.
#include "invariants/game.h"

#include "host/host.h"

#define WAV TEST_DATA "/audio-files/wav/"

static shelf_file files[SOUND_FILE_COUNT];

static void stock_files(void) {
    if (files[0].bytes)
        return;
    files[0] = shelf_copy("loop.wav", WAV "loop_smpl.wav");
    files[1] = shelf_copy("small.wav", WAV "u8.wav");
    files[2] = shelf_copy("stereo.wav", WAV "ima_adpcm_stereo.wav");
    files[3] = shelf_copy("surround.wav", WAV "layout_5_1_no_mask.wav");
    files[4] = shelf_copy("long.wav", WAV "rate_192000.wav");
    files[5] = shelf_copy("empty.wav", TEST_DATA "/audio-files/tiny/zero_frames.wav");
    files[6] = (shelf_file){"broken.wav", files[0].bytes, 30};
    files[7] = shelf_copy("speech.opus", TEST_DATA "/long-audio/speech.opus");
    files[8] = (shelf_file){.path = "missing.wav"}; // The shelf ends before it.
}

const shelf_file *any_file(random_game *game) {
    return &files[below(game, one_in(game, 2) ? 3 : BELL_COUNT_OF(files))];
}

const char *write_bank(random_game *game, uint32_t number, const char *text) {
    game->files[number] = (shelf_file){number ? "second.json" : "first.json", text, strlen(text)};
    return game->files[number].path;
}

static random_game *game_of(const bell_engine *engine) {
    return (random_game *)((char *)engine->clips.host - offsetof(random_game, load_host));
}

static bell_result start_load(bell_engine *engine, load_job *job) {
    random_game *game = game_of(engine);
    if (game->pending_count == MAX_PENDING_LOADS)
        bell_job_run(job);
    else
        game->pending_loads[game->pending_count++] = job;
    return BELL_OK;
}

static void finish_load(bell_engine *engine, load_job *job, bool is_started) {
    (void)is_started;
    random_game *game = game_of(engine);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < game->pending_count; i++)
        if (game->pending_loads[i] != job)
            game->pending_loads[kept++] = game->pending_loads[i];
    game->pending_count = kept;
    bell_job_run(job);
}

// Does what other threads would have done by now.
static bell_result finish_loads(random_game *game) {
    bell_workers_feed(&game->engine->host->workers);
    while (game->pending_count)
        finish_load(game->engine, game->pending_loads[0], true);
    return BELL_OK;
}

static call_family any_family(random_game *game) {
    uint32_t total = 0;
    for (int family = 0; family < FAMILY_COUNT; family++)
        total += game->weights[family];
    call_family family = 0;
    for (uint32_t ticket = below(game, total); ticket >= game->weights[family]; family++)
        ticket -= game->weights[family];
    return family;
}

static bell_result make_call(random_game *game, call_family family, const char **function) {
    static family_calls *const families[FAMILY_COUNT] = {
        call_clips,    call_plays, call_voices,    call_space, call_cues,    call_buses,
        call_effects,  call_taps,  call_snapshots, call_dials, call_regions, call_music,
        call_entities, call_banks, call_dialogue,  call_trees,
    };
    call it = any_call(game);
    game->ticket = (int32_t)below(game, 1000);
    const bell_result result = families[family](game, &it);
    *function = it.function;
    if (result != BELL_OK)
        return result;
    remember(&game->clips, it.new_clip.id);
    remember(&game->voices, it.new_voice.id);
    remember(&game->buses, it.new_bus.id);
    remember(&game->effects, it.new_effect.id);
    remember(&game->taps, it.new_tap.id);
    remember(&game->snapshots, it.new_snapshot.id);
    remember(&game->banks, it.new_bank.id);
    return result;
}

static void on_event(bell_engine *engine, const bell_event *event, void *user) {
    random_game *game = user;
    const uint64_t facts[] = {event->kind, event->reason, event->drop, event->user_data, event->frame};
    game->output_hash = hash_bytes(game->output_hash, facts, sizeof facts);
    if (!game->handlers_call || game->depth == 2 || !one_in(game, 4))
        return;
    const char *function = "bell_update";
    bell_result result;
    game->depth++;
    if (one_in(game, 20))
        result = bell_update(engine, 0);
    else
        result = make_call(game, any_family(game), &function);
    if (getenv("BELL_TRACE"))
        print_message("  in a handler of event %d, %s: %s\n", event->kind, function,
                      bell_result_name(result));
    game->depth--;
}

static bell_engine_options draw_game(random_game *game) {
    static const uint32_t weights[FAMILY_COUNT] = {4, 8, 12, 4, 8, 6, 8, 3, 3, 3, 3, 4, 4, 2, 4, 10};
    static const uint32_t rates[] = {8000, 8000, 11025, 22050, 48000}, channel_counts[] = {1, 2, 2, 2, 6, 8};
    for (int family = 0; family < FAMILY_COUNT; family++)
        game->weights[family] = family <= FAMILY_PLAYS || one_in(game, 2) ? weights[family] : 0;
    game->bad_odds = one_in(game, 4) ? 25 : 150;
    game->handlers_call = one_in(game, 2);
    game->is_harsh = one_in(game, 3);
    for (int i = 0; i < NOISE_SAMPLES; i++)
        game->noise[i] = bell_random_between(&game->random, -0.5f, 0.5f);

    bell_engine_options options = bell_engine_defaults();
    options.output = game->output = one_in(game, 3) ? BELL_OUTPUT_CALLBACK : BELL_OUTPUT_OFFLINE;
    options.sample_rate = game->rate = ONE_OF(game, rates);
    options.channel_count = game->channel_count = ONE_OF(game, channel_counts);
    options.max_clips = one_in(game, 4) ? 8 : 64;
    SOMETIMES(3, options.max_clip_bytes, 200000 + below(game, 2000000));
    SOMETIMES(4, options.max_effect_bytes, 20000 + below(game, 400000));
    SOMETIMES(3, options.max_waiting_voices, below(game, 4));
    options.allocator = &game->memory.allocator;
    options.file_system = &game->shelf.file_system;
    return options;
}

void game_open(random_game *game, uint64_t seed) {
    *game = (random_game){.random = {seed}};
    stock_files();
    for (uint32_t number = 0; number < BANK_FILE_COUNT; number++)
        write_bank(game, number, "");
    memcpy(game->files + BANK_FILE_COUNT, files, sizeof files);
    shelf_init(&game->shelf, game->files, BELL_COUNT_OF(game->files) - 1);
    counting_allocator_init(&game->memory);
    const bell_engine_options options = draw_game(game);
    assert_ok(bell_open(&options, &game->engine, NULL));
    game->load_host = *game->engine->clips.host;
    game->load_host.start_job = start_load;
    game->load_host.finish_job = finish_load;
    game->engine->clips.host = &game->load_host;
    game->engine->host->workers.feeds_inline = true;
    assert_ok(bell_set_voice_budget(game->engine, 6));
    // Kits update in the order of their first use, even if that call fails. The getters attach the others.
    (void)bell_track_remove(game->engine, "a");
    (void)bell_dialogue_stop(game->engine, NULL);
    // Something for snapshots and dials to act on from the start.
    bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_PEAKING);
    filter.name = "b";
    assert_ok(bell_bus_add_effect(game->engine, bell_sfx_bus, &filter, &(bell_effect){0}));
    for (bell_event_kind kind = 0; kind <= BELL_EVENT_LINE_DROPPED; kind++)
        if (kind != BELL_EVENT_CLOSING)
            assert_ok(bell_subscribe(game->engine, kind, on_event, game));
}

static bell_result render(random_game *game) {
    static float samples[BELL_MAX_CHANNELS * 1024];
    const uint32_t frame_count = below(game, one_in(game, 5) ? 1024 : 300);
    const bell_result result = bell_render(game->engine, samples, frame_count);
    for (uint32_t i = 0; i < frame_count * game->channel_count; i++)
        game->peak = isfinite(samples[i]) ? fmaxf(game->peak, fabsf(samples[i])) : INFINITY;
    game->output_hash =
        hash_bytes(game->output_hash, samples, sizeof(float) * frame_count * game->channel_count);
    return result;
}

// Makes one of the next few allocations, or calls on a file, fail.
static void plan_refusal(random_game *game, uint32_t choice) {
    if (game->is_harsh && choice >= 12)
        game->shelf.refuse_number = game->shelf.call_count + 1 + choice % 4;
    else
        game->memory.refuse_number = game->memory.allocation_count + 1 + choice % 4 * (1 + choice / 8);
}

static bool has_failed_clip(const clip_store *store) {
    for (uint32_t i = 0; i < store->pool.entries.count; i++) {
        const clip_entry *entry = store->pool.entries.items[i].item;
        if (entry && entry->record->state == CLIP_VOID)
            return true;
    }
    return false;
}

static bool has_unopened_clip(const clip_store *store) {
    for (uint32_t i = 0; i < store->pool.entries.count; i++) {
        const clip_entry *entry = store->pool.entries.items[i].item;
        if (entry && entry->record->is_unopened)
            return true;
    }
    return false;
}

static bool may_play(call_family family) {
    return family == FAMILY_CLIPS || family == FAMILY_PLAYS || family == FAMILY_CUES ||
           family >= FAMILY_MUSIC;
}

// Even if it then fails, a call may finish a load in the background by waiting for it, a batch may start
// some, a play opens a clip that loads on demand, and music tries a file that has failed again.
static bool may_hasten_loads(const random_game *game, call_family family) {
    const clip_store *store = &game->engine->clips;
    if (has_unopened_clip(store) && may_play(family))
        return true;
    if (family == FAMILY_MUSIC && has_failed_clip(store))
        return true;
    const bool loads = family == FAMILY_CLIPS || family == FAMILY_MUSIC || family == FAMILY_BANKS;
    return loads && (store->jobs.count || store->awaited.count);
}

// An entity that is refused still counts as declared, a bank that fails after its checks is undone by
// applying the old file again, and a batch tries a file that has failed again.
static bool may_leave_a_trace(const random_game *game, const step_record *step) {
    if (strcmp(step->call, "bell_clips_load") == 0)
        return has_failed_clip(&game->engine->clips);
    if (strstr(step->call, "bell_bank_"))
        return step->result != BELL_ERROR_FORMAT && step->result != BELL_ERROR_STALE;
    return strcmp(step->call, "bell_entity_declare") == 0;
}

step_record game_step(random_game *game, uint64_t seed, uint32_t number, bool may_refuse) {
    game->random.state = hash_bytes(seed, &number, sizeof number);
    const uint32_t kind = below(game, 100), refusal = below(game, 160);
    const bool is_call = kind >= 26;
    if (may_refuse && refusal < 16 && (is_call || game->is_harsh))
        plan_refusal(game, refusal);

    step_record step = {0};
    if (is_call) {
        const call_family family = any_family(game);
        const bool had_loads = may_hasten_loads(game, family);
        step.result = make_call(game, family, &step.call);
        step.must_change_nothing = step.result != BELL_OK && !had_loads && !may_hasten_loads(game, family) &&
                                   !may_leave_a_trace(game, &step);
    } else if (kind < 12) {
        step = (step_record){"bell_update", .result = bell_update(game->engine, any_number(game, 0, 0.05f))};
    } else if (kind < 22) {
        step = (step_record){"bell_render", .result = render(game)};
    } else {
        step = (step_record){"finish_loads", .result = finish_loads(game)};
    }
    const size_t refused_number = atomic_exchange(&game->memory.refuse_number, 0);
    step.hid_a_refusal =
        refused_number && refused_number <= game->memory.allocation_count && !step.must_change_nothing;
    game->shelf.refuse_number = 0;
    return step;
}

void game_close(random_game *game) {
    game->handlers_call = false;
    finish_loads(game);
    bell_close(game->engine);
}
