// Banks that load in the background, and file systems that only the game's thread may call.
// Needs: JSON
#include "support/mocks/mock_files.h"
#include "support/mocks/watched_files.h"
#include "support/pack_project.h"
#include "support/scene_rig.h"

#include <stdio.h>

enum {
    SOUND_COUNT = 291,
    LARGE_BYTES = 64 * 1024
};

// Something of each kind that is slow to get.
#define RICH_BANK                                                                                            \
    "{'version': 1, 'clips': {'room': {'file': 'short.wav'}, 'long': {'file': 'stairs.wav', 'stream': "      \
    "true},"                                                                                                 \
    "  'beep': {'recipe': {'layers': [{'seconds': 0.5}]}}},"                                                 \
    " 'buses': {'hall': {'effects': [{'type': 'reverb', 'name': 'r', 'decay': 0.3},"                         \
    "                                {'type': 'convolution', 'response': 'room'}]},"                         \
    "           'twin': {'effects': [{'type': 'reverb', 'name': 'r', 'decay': 0.3}]}},"                      \
    " 'takes': {'files': ['half.wav', 'hlaf.wav'], 'clean': true},"                                          \
    " 'tracks': {'song': {'intro': 'short.wav', 'file': 'quarter.wav'}, 'verse': {'file': 'half.wav'},"      \
    "            'album': {'playlist': ['verse', 'song']}},"                                                 \
    " 'cues': {'half': {'bus': 'hall'}, 'own': {'file': 'quarter.wav', 'bus': 'twin'},"                      \
    "  'hum': {'loop': true, 'recipe': {'layers': [{'seconds': 0.7, 'wave': 'noise'}]}},"                    \
    "  'rain': {'recipe': {'layers': [{'seconds': 0.6, 'wave': 'noise'}]}},"                                 \
    "  'wind': {'sound': {'layers': [{'recipe': {'layers': [{'seconds': 0.9}]}}, {'file': 'half.wav'}]}},"   \
    "  'beep': {'takes': ['beep']}, 'long': {'takes': ['long']}},"                                           \
    " 'entities': {'1': {'source': {'file': 'stairs.wav', 'spatial': false}},"                               \
    "  '2': {'source': {'cue': 'rain', 'loop': true, 'autoplay': true}}}}"

typedef struct level {
    void *folder;
    watched_files files;
    bool is_single_threaded; ///< Then closing the engine checks that no other thread called the files.
    stage *scene;
    bell_engine *engine;
    uint32_t loaded_count, failed_count, clip_event_count;
    bell_bank last_bank;
    bell_error last_error;
} level;

static void count_event(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    level *self = user;
    self->loaded_count += event->kind == BELL_EVENT_BANK_LOADED;
    self->failed_count += event->kind == BELL_EVENT_BANK_FAILED;
    self->clip_event_count += !event->bank.id;
    self->last_bank = event->bank;
    self->last_error = event->error ? *event->error : (bell_error){0};
    if (event->bank.id)
        assert_contains(event->name, ".json");
}

static void open_engine(level *self, bell_output output, bool is_single_threaded) {
    bell_engine_options options = stage_defaults();
    watched_files_init(&self->files);
    options.output = output;
    options.limiter = BELL_LIMITER_OFF;
    options.file_system = &self->files.file_system;
    options.single_threaded_files = self->is_single_threaded = is_single_threaded;
    self->scene = stage_open_with(options);
    self->engine = self->scene->engine;
    const bell_event_kind kinds[] = {BELL_EVENT_BANK_LOADED, BELL_EVENT_BANK_FAILED, BELL_EVENT_CLIP_LOADED,
                                     BELL_EVENT_CLIP_FAILED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_ok(bell_subscribe(self->engine, kinds[i], count_event, self));
    stage_update(self->scene);
}

static void close_engine(level *self) {
    self->files.held_name = NULL;
    stage_close(self->scene);
    assert_true(!self->is_single_threaded || !self->files.other_call_count);
    assert_int_equal(self->files.open_count, self->files.close_count);
}

static void reopen(level *self, bell_output output, bool is_single_threaded) {
    close_engine(self);
    open_engine(self, output, is_single_threaded);
}

static int setup(void **state) {
    level *self = *state = calloc(1, sizeof *self);
    temp_folder_setup(&self->folder);
    write_clips(self->folder);
    open_engine(self, BELL_OUTPUT_OFFLINE, false);
    return 0;
}

static int teardown(void **state) {
    level *self = *state;
    close_engine(self);
    temp_folder_teardown(&self->folder);
    free(self);
    return 0;
}

static bell_bank begin_with(level *self, const char *name, const char *text, bell_bank_options options) {
    bell_bank bank;
    options.background = true;
    assert_ok(bell_bank_load(self->engine, write_json(self->folder, name, text).text, &options, &bank));
    return bank;
}

static bell_bank begin(level *self, const char *name, const char *text) {
    return begin_with(self, name, text, bell_bank_defaults());
}

static bell_bank_info info_of(level *self, bell_bank bank) {
    bell_bank_info info = {.size = sizeof info};
    assert_ok(bell_bank_get_info(self->engine, bank, &info));
    return info;
}

#define UPDATE_UNTIL(self, condition) AWAIT((stage_update((self)->scene), (condition)))

static bell_bank_info finish(level *self, bell_bank bank) {
    UPDATE_UNTIL(self, info_of(self, bank).state != BELL_BANK_LOADING);
    return info_of(self, bank);
}

static float hear(level *self, const char *cue) {
    bell_voice voice;
    assert_ok(bell_cue_play(self->engine, cue, NULL, &voice));
    const float sample = stage_at(self->scene, stage_run(self->scene, TICK) + TICK - 1, LEFT);
    assert_ok(bell_voice_stop(self->engine, voice, 0));
    stage_run(self->scene, TICK);
    return sample;
}

// Cue "N" plays the file "sound_N.wav".
static char *many_sounds(level *self, uint32_t frame_count) {
    char *text = malloc(SOUND_COUNT * 64), *end = text + sprintf(text, "{'version': 1, 'cues': {");
    for (int i = 1; i <= SOUND_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "sound_%d.wav", i);
        write_level(self->folder, name, (float)i / 512, frame_count);
        end += sprintf(end, "'%d': {'file': '%s'}%s", i, name, i < SOUND_COUNT ? ", " : "}}");
    }
    return text;
}

static uint32_t play_rich_bank(level *self) {
    static const char *const cues[] = {"half", "own", "hum", "beep", "long"};
    stage_update(self->scene);
    for (size_t i = 0; i < sizeof cues / sizeof *cues; i++)
        assert_ok(bell_cue_play(self->engine, cues[i], NULL, NULL));
    assert_ok(bell_music_play(self->engine, NULL, "song", NULL));
    return stage_run(self->scene, 16 * TICK);
}

static void it_sounds_as_a_blocking_load_does(void **state) {
    level *self = *state;
    problem_list expected = {0};
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = list_problem;
    options.user = &expected;
    assert_ok(
        bell_bank_load(self->engine, write_json(self->folder, "a.json", RICH_BANK).text, &options, NULL));
    play_rich_bank(self);
    const size_t byte_count = sizeof(float) * 2 * self->scene->frame_count;
    float *samples = memcpy(malloc(byte_count), self->scene->samples, byte_count);
    const bell_status status = stage_status(self->scene);
    assert_at_least(stage_peak(self->scene, LEFT, 0, TICK), 0.25);
    assert_contains(expected.text, "hlaf.wav");

    for (int way = 0; way < 4; way++) {
        const bool is_single_threaded = way & 1, waits = way & 2;
        reopen(self, BELL_OUTPUT_OFFLINE, is_single_threaded);
        problem_list heard = {0};
        options.user = &heard;
        const bell_bank bank = begin_with(self, "a.json", RICH_BANK, options);
        if (waits)
            assert_ok(bell_bank_wait(self->engine, bank));
        else
            assert_int_equal(finish(self, bank).state, BELL_BANK_READY);
        assert_string_equal(heard.text, expected.text);
        assert_ok(bell_last_error(self->engine)->code);
        play_rich_bank(self);
        assert_memory_equal(self->scene->samples, samples, byte_count);
        assert_int_equal(stage_status(self->scene).clip_count, status.clip_count);
        assert_int_equal(stage_status(self->scene).effect_bytes, status.effect_bytes);
        assert_int_equal(self->loaded_count, way + 1);
        assert_int_equal(self->last_bank.id, bank.id);
    }
    assert_int_equal(self->clip_event_count, 0);
    free(samples);
}

typedef struct thread_allocator {
    counting_allocator counter;
    pthread_t game_thread;
    atomic_size_t game_large_count, game_released_bytes;
} thread_allocator;

static void *allocate_and_note(void *user, size_t byte_count, size_t alignment) {
    thread_allocator *self = user;
    self->game_large_count += byte_count >= LARGE_BYTES && pthread_equal(pthread_self(), self->game_thread);
    char *memory = self->counter.allocator.allocate(self->counter.allocator.user, byte_count + 64, alignment);
    return memory ? (char *)memcpy(memory, &byte_count, sizeof byte_count) + 64 : NULL;
}

static void release_and_note(void *user, void *memory) {
    thread_allocator *self = user;
    size_t byte_count;
    memcpy(&byte_count, (char *)memory - 64, sizeof byte_count);
    if (pthread_equal(pthread_self(), self->game_thread))
        self->game_released_bytes += byte_count;
    self->counter.allocator.release(self->counter.allocator.user, (char *)memory - 64);
}

static bell_engine *open_noting(level *self, thread_allocator *memory) {
    *memory = (thread_allocator){.game_thread = pthread_self()};
    counting_allocator_init(&memory->counter);
    bell_engine_options options = stage_defaults();
    options.allocator = &(bell_allocator){allocate_and_note, release_and_note, memory};
    options.file_system = &self->files.file_system;
    bell_engine *engine;
    assert_ok(bell_open(&options, &engine, NULL));
    assert_ok(bell_update(engine, 0));
    return engine;
}

static bool is_loading(bell_engine *engine, bell_bank bank) {
    bell_bank_info info = {.size = sizeof info};
    assert_ok(bell_update(engine, 0));
    assert_ok(bell_bank_get_info(engine, bank, &info));
    assert_null(info.error);
    return info.state == BELL_BANK_LOADING;
}

// Samples and reverbs are large, so whoever allocates them does the slow work.
static void the_games_thread_neither_reads_nor_renders(void **state) {
    level *self = *state;
    thread_allocator memory;
    bell_engine *engine = open_noting(self, &memory);
    bell_bank_options options = bell_bank_defaults();
    options.background = options.reread_audio = true;
    bell_bank bank;
    // An engine's first voice takes a page of them.
    bell_layer click = bell_layer_defaults();
    assert_ok(bell_cue_declare_layer(engine, "click", &click));
    assert_ok(bell_cue_play(engine, "click", NULL, NULL));
    assert_ok(bell_update(engine, 0));
    memory.game_large_count = 0;
    char *text = strdup(RICH_BANK);
    assert_ok(bell_bank_load(engine, write_json(self->folder, "a.json", text).text, &options, &bank));
    AWAIT(!is_loading(engine, bank));
    strstr(text, "0.3")[2] = '4';
    strstr(text, "0.7")[2] = '8';
    write_json(self->folder, "a.json", text);
    assert_ok(bell_bank_reload(engine, bank));
    AWAIT(!is_loading(engine, bank));
    assert_true(bell_cue_exists(engine, "hum"));
    assert_int_equal(memory.game_large_count, 0);
    assert_int_equal(self->files.game_call_count, 0);
    bell_close(engine);
    assert_int_equal(memory.counter.live_bytes, 0);
    free(text);
}

static void an_update_frees_little(void **state) {
    level *self = *state;
    char *text = many_sounds(self, RATE / 2);
    const test_path path = write_json(self->folder, "a.json", text);
    for (int background = 0; background < 2; background++) {
        thread_allocator memory;
        bell_engine *engine = open_noting(self, &memory);
        bell_bank_options options = bell_bank_defaults();
        options.background = background;
        bell_bank bank;
        assert_ok(bell_bank_load(engine, path.text, &options, &bank));
        AWAIT(!is_loading(engine, bank));
        const size_t sample_bytes = sizeof(float) * SOUND_COUNT * RATE / 2, full = memory.counter.live_bytes;
        assert_ok(bell_bank_unload(engine, bank));
        for (uint32_t nap_count = 0; memory.counter.live_bytes > full - sample_bytes; mock_nap(nap_count++)) {
            memory.game_released_bytes = 0;
            assert_ok(bell_update(engine, 0));
            assert_at_most(memory.game_released_bytes, background ? LARGE_BYTES : 5 << 20);
        }
        bell_close(engine);
    }
    free(text);
}

static void nothing_shows_until_all_has_loaded(void **state) {
    level *self = *state;
    char *text = many_sounds(self, 2 * TICK);
    self->files.held_name = "sound_290.";
    const bell_bank bank = begin(self, "a.json", text);
    float progress = 0;
    for (uint32_t nap_count = 0; progress < 0.99f; mock_nap(nap_count++)) {
        stage_update(self->scene);
        const bell_bank_info info = info_of(self, bank);
        assert_between(info.progress, progress, 0.9999);
        assert_false(info.is_in_force);
        progress = info.progress;
    }
    assert_int_equal(stage_status(self->scene).clip_count, 0);
    assert_int_equal(bell_list_cues(self->engine, NULL, 0), 0);
    self->files.held_name = NULL;
    const bell_bank_info info = finish(self, bank);
    assert_true(info.is_in_force && info.progress == 1 && !info.error);
    assert_int_equal(self->loaded_count, 1);
    assert_int_equal(self->files.open_count, SOUND_COUNT + 1);
    assert_near(hear(self, "290"), 290.0 / 512, 1e-4);
    assert_result(bell_bank_cancel(self->engine, bank), BELL_ERROR_STATE);
    free(text);
}

static void a_failure_of_the_290th_file_leaves_nothing(void **state) {
    level *self = *state;
    char *text = many_sounds(self, 2 * TICK);
    file_write(path_join(self->folder, "sound_290.wav").text, "not a sound at all", 18);
    const bell_bank bank = begin(self, "a.json", text);
    const bell_bank_info info = finish(self, bank);
    assert_true(info.state == BELL_BANK_FAILED && !info.is_in_force);
    assert_contains(info.error->message, "cues.290.file");
    assert_string_equal(self->last_error.message, info.error->message);
    assert_true(self->failed_count == 1 && !self->loaded_count && !self->clip_event_count);
    assert_int_equal(self->files.game_call_count, 0);
    assert_int_equal(stage_status(self->scene).clip_bytes, 0);
    assert_int_equal(bell_list_cues(self->engine, NULL, 0), 0);
    assert_ok(bell_last_error(self->engine)->code);
    assert_result(bell_bank_wait(self->engine, bank), self->last_error.code);

    write_level(self->folder, "sound_290.wav", 0.125f, 2 * TICK);
    assert_ok(bell_bank_reload(self->engine, bank));
    assert_int_equal(finish(self, bank).state, BELL_BANK_READY);
    assert_near(hear(self, "290"), 0.125, 1e-4);
    free(text);
}

static void a_bad_file_fails_as_in_a_blocking_load(void **state) {
    level *self = *state;
    static const char *const texts[] = {
        "",
        "{'version': 1,",
        "[]",
        "{'version': 2}",
        "{'version': 1, 'cues': 3, 'buses': {'a': {'effects': [7]}}}",
        "{'version': 1, 'pack': 'none', 'takes': {'folder': '.'}, 'cues': {'a': {}}}",
        "{'version': 1, 'cues': {'a': {'file': 'none.wav', 'gian': 1}, 'b': {'recipe': {'layers': []}}}}",
        ("{'version': 1, 'clips': {'a': {'file': 'half.wav', 'stream': true}},"
         " 'buses': {'b': {'effects': [{'type': 'convolution', 'response': 'a'}]}}}")};
    for (size_t i = 0; i < 2 * sizeof texts / sizeof *texts; i++) {
        problem_list expected = {0}, heard = {0};
        bell_bank_options options = bell_bank_defaults();
        options.on_problem = i % 2 ? list_problem : NULL;
        options.user = &expected;
        assert_int_not_equal(bell_bank_load(self->engine,
                                            write_json(self->folder, "a.json", texts[i / 2]).text, &options,
                                            NULL),
                             BELL_OK);
        const bell_error error = *bell_last_error(self->engine);
        options.user = &heard;
        const bell_bank bank = begin_with(self, "a.json", texts[i / 2], options);
        assert_int_equal(finish(self, bank).state, BELL_BANK_FAILED);
        assert_result(self->last_error.code, error.code);
        assert_string_equal(self->last_error.message, error.message);
        assert_string_equal(heard.text, expected.text);
        assert_ok(bell_bank_unload(self->engine, bank));
    }
}

static void it_can_be_cancelled_or_closed_at_any_step(void **state) {
    level *self = *state;
    for (int update_count = 0; update_count < 24; update_count++) {
        const bool is_single_threaded = update_count % 2;
        reopen(self, BELL_OUTPUT_OFFLINE, is_single_threaded);
        const bell_bank bank = begin(self, "a.json", RICH_BANK);
        for (int i = 0; i < update_count / 2; i++, bell_thread_sleep(0.0005))
            stage_update(self->scene);
        const uint32_t loaded_count = self->loaded_count;
        if (info_of(self, bank).state == BELL_BANK_LOADING) {
            assert_ok(bell_bank_cancel(self->engine, bank));
            assert_result(bell_bank_wait(self->engine, bank), BELL_ERROR_STALE);
            UPDATE_UNTIL(self, !stage_status(self->scene).clip_bytes);
            assert_false(bell_cue_exists(self->engine, "half"));
            assert_true(self->loaded_count == loaded_count && !self->failed_count);
        }
        reopen(self, BELL_OUTPUT_CALLBACK, is_single_threaded);
        begin(self, "a.json", RICH_BANK);
        for (int i = 0; i < update_count / 2; i++, bell_thread_sleep(0.0005))
            stage_update(self->scene);
    }
}

static void a_reload_leaves_the_old_bank_until_it_is_ready(void **state) {
    level *self = *state;
    bell_bank_options options = bell_bank_defaults();
    options.reread_audio = true;
    const char *first = "{'version': 1, 'cues': {'a': {'file': 'half.wav'}}}";
    const bell_bank bank = begin_with(self, "a.json", first, options);
    finish(self, bank);
    write_json(self->folder, "a.json", "{'version': 1, 'cues': {'a': {'file': 'quarter.wav'}}}");
    self->files.held_name = "quarter";
    assert_ok(bell_bank_reload(self->engine, bank));
    UPDATE_UNTIL(self, self->files.waiting_count);
    assert_true(info_of(self, bank).is_in_force);
    assert_near(hear(self, "a"), 0.5, 1e-4);
    assert_ok(bell_bank_cancel(self->engine, bank));
    self->files.held_name = NULL;
    assert_int_equal(info_of(self, bank).state, BELL_BANK_READY);

    write_json(self->folder, "a.json", "{'version': 1, 'cues': {'a': {'file': 'none.wav'}}}");
    assert_ok(bell_bank_reload(self->engine, bank));
    assert_true(finish(self, bank).error && info_of(self, bank).is_in_force);
    assert_near(hear(self, "a"), 0.5, 1e-4);

    write_json(self->folder, "a.json", first);
    write_level(self->folder, "half.wav", 0.75f, RATE);
    assert_ok(bell_bank_reload(self->engine, bank));
    assert_ok(bell_bank_reload(self->engine, bank));
    assert_null(finish(self, bank).error);
    assert_near(hear(self, "a"), 0.75, 1e-4);
    assert_true(self->loaded_count == 2 && self->failed_count == 1 && !self->files.game_call_count);
}

#define COMMON "{'version': 1, 'buses': {'hall': {'volume': 0.5}}, 'clips': {'half': {'file': 'half.wav'}}}"
#define USER "{'version': 1, 'cues': {'a': {'takes': ['half'], 'bus': 'hall'}, 'b': {'file': 'quarter.wav'}}}"

static void a_bank_waits_only_for_an_earlier_one_that_it_needs(void **state) {
    level *self = *state;
    self->files.held_name = "half";
    const bell_bank common = begin(self, "common.json", COMMON), user = begin(self, "user.json", USER),
                    other =
                        begin(self, "other.json", "{'version': 1, 'cues': {'c': {'file': 'quarter.wav'}}}");
    assert_int_equal(finish(self, other).state, BELL_BANK_READY);
    UPDATE_UNTIL(self, info_of(self, user).progress > 0.99f);
    stage_run(self->scene, 8 * TICK);
    assert_int_equal(info_of(self, user).state, BELL_BANK_LOADING);
    self->files.held_name = NULL;
    assert_ok(bell_bank_wait(self->engine, user));
    assert_true(info_of(self, common).is_in_force);
    assert_near(hear(self, "a"), 0.25, 1e-4);
    assert_int_equal(self->loaded_count, 3);
    assert_int_equal(self->files.open_count, 5);
}

static void a_bank_fails_if_what_it_names_goes_meanwhile(void **state) {
    level *self = *state;
    for (int was_in_force = 0; was_in_force < 2; was_in_force++) {
        const bell_bank common = begin(self, "common.json", COMMON);
        if (was_in_force)
            finish(self, common);
        self->files.held_name = was_in_force ? "quarter" : "half";
        const bell_bank user = begin(self, "user.json", USER);
        UPDATE_UNTIL(self, self->files.waiting_count);
        assert_ok(bell_bank_unload(self->engine, common));
        self->files.held_name = NULL;
        assert_contains(finish(self, user).error->message, "unknown clip \"half\"");
        assert_false(bell_cue_exists(self->engine, "b"));
        UPDATE_UNTIL(self, !stage_status(self->scene).clip_bytes);
    }
}

// Cue "N" picks among eight nodes that play the file "sound_N.wav". The first also sends to `bus`.
static char *many_trees(level *self, const char *bus) {
    free(many_sounds(self, 2 * TICK));
    char *text = malloc(SOUND_COUNT * 512), *end = text + sprintf(text, "{'version': 1, 'cues': {");
    for (int i = 1; i <= SOUND_COUNT; i++) {
        end += sprintf(end, "'%d': {'sound': {'sends': [{'to': '%s', 'gain': 0}], 'random': [", i,
                       i == 1 ? bus : "ui");
        for (int child = 0; child < 8; child++)
            end += sprintf(end, "{'file': 'sound_%d.wav'}%s", i, child < 7 ? ", " : "]}}");
        end += sprintf(end, i < SOUND_COUNT ? ", " : "}}");
    }
    return text;
}

// The memory that an update takes for itself stands for the nodes that it copies.
static void trees_are_copied_over_many_updates_and_appear_in_one(void **state) {
    level *self = *state;
    char *text = many_trees(self, "ui");
    thread_allocator memory;
    bell_engine *engine = open_noting(self, &memory);
    bell_bank_options options = bell_bank_defaults();
    options.background = true;
    bell_bank bank;
    const size_t before = memory.counter.live_bytes, node_bytes = SOUND_COUNT * 9 * sizeof(bell_node_options);
    assert_ok(bell_bank_load(engine, write_json(self->folder, "a.json", text).text, &options, &bank));
    for (uint32_t nap_count = 0; memory.counter.live_bytes < before + node_bytes; mock_nap(nap_count++)) {
        const size_t last = memory.counter.live_bytes;
        assert_true(is_loading(engine, bank));
        assert_at_most(memory.counter.live_bytes, last + node_bytes / 4.0);
        assert_true(!bell_list_cues(engine, NULL, 0) && !bell_list_clips(engine, NULL, 0));
    }
    AWAIT(!is_loading(engine, bank));
    assert_int_equal(bell_list_cues(engine, NULL, 0), SOUND_COUNT);
    assert_int_equal(bell_list_clips(engine, NULL, 0), SOUND_COUNT);
    assert_ok(bell_bank_reload(engine, bank));
    for (int i = 0; i < 8; i++)
        is_loading(engine, bank);
    bell_close(engine);
    assert_int_equal(memory.counter.live_bytes, 0);
    free(text);
}

static void a_tree_that_was_checked_ahead_is_held_to_the_names_at_the_end(void **state) {
    level *self = *state;
    char *text = many_trees(self, "hall");
    for (int change = 0; change < 3; change++) {
        reopen(self, BELL_OUTPUT_OFFLINE, false);
        const bell_bank buses = begin(self, "buses.json", "{'version': 1, 'buses': {'hall': {}}}");
        finish(self, buses);
        self->files.held_name = "sound_291";
        const bell_bank bank = begin(self, "a.json", text);
        UPDATE_UNTIL(self, self->files.waiting_count);
        if (change == 1)
            assert_ok(bell_bank_unload(self->engine, buses));
        if (change == 2)
            assert_ok(bell_cue_declare(self->engine, "7", NULL));
        self->files.held_name = NULL;
        const bell_bank_info info = finish(self, bank);
        if (change)
            assert_contains(info.error->message, change == 1
                                                     ? "cues.1.sound.sends[0].to: unknown bus \"hall\""
                                                     : "cues.7: the game already has a cue");
        else
            assert_near(hear(self, "128"), 0.25, 0);
        assert_int_equal(bell_cue_exists(self->engine, "128"), !change);
    }
    free(text);
}

static void of_two_banks_with_one_name_one_fails(void **state) {
    level *self = *state;
    const bell_bank first = begin(self, "a.json", COMMON), second = begin(self, "b.json", COMMON);
    assert_int_not_equal(finish(self, first).is_in_force, finish(self, second).is_in_force);
    assert_true(self->loaded_count == 1 && self->failed_count == 1);
}

static void unload_in_handler(bell_engine *engine, const bell_event *event, void *user) {
    (void)user;
    assert_ok(bell_bank_unload(engine, event->bank));
    assert_contains(event->name, "a.json");
}

static void a_handler_may_unload_the_bank(void **state) {
    level *self = *state;
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_BANK_LOADED, unload_in_handler, NULL));
    assert_ok(bell_subscribe(self->engine, BELL_EVENT_BANK_FAILED, unload_in_handler, NULL));
    begin(self, "a.json", COMMON);
    begin(self, "aa.json", "{");
    UPDATE_UNTIL(self, self->loaded_count && self->failed_count);
    assert_false(bell_clip_exists(self->engine, "half"));
}

static void a_pack_and_a_folder_are_read_in_the_background(void **state) {
    const project *it = *state;
    project_cook(it, 0);
    stage *scene = stage_open();
    bell_bank_options options = bell_bank_defaults();
    options.background = true;
    bell_bank bank;
    const test_path path =
        write_json(it->root, "a.json",
                   "{'version': 1, 'pack': 'pack', 'takes': {'folder': 'audio'}, 'cues': {'hit': {}},"
                   " 'clips': {'a': {'guid': '" HIT_GUID "'}, 'b': {'guid': '" THEME_GUID "'}}}");
    assert_ok(bell_bank_load(scene->engine, path.text, &options, &bank));
    AWAIT(!is_loading(scene->engine, bank));
    assert_ok(bell_cue_play(scene->engine, "hit", NULL, NULL));
    check_heard(scene, stage_run(scene, 4 * TICK), it->hit.text, 0, HIT_FRAMES);
    bell_clip clip;
    assert_ok(bell_clip_find(scene->engine, "b", &clip));
    stage_play(scene, clip, NULL);
    check_heard(scene, stage_run(scene, 4 * TICK), it->theme.text, 0, 4 * TICK);
    stage_close(scene);
}

static void single_threaded_files_serve_clips_and_streams(void **state) {
    level *self = *state;
    reopen(self, BELL_OUTPUT_CALLBACK, true);
    write_level(self->folder, "long.wav", 0, 4 * RATE);
    const test_path paths[] = {path_join(self->folder, "long.wav"), path_join(self->folder, "half.wav"),
                               path_join(self->folder, "stairs.wav"), path_join(self->folder, "none.wav")};
    bell_clip stream, missing, batch[2];
    assert_ok(bell_clip_load(self->engine, paths[0].text, &CLIP_OPTIONS(.stream = true, .background = true),
                             &stream));
    assert_ok(bell_clip_load(self->engine, paths[3].text, &CLIP_OPTIONS(.background = true), &missing));
    bell_thread_sleep(0.02);
    assert_int_equal(self->files.game_call_count, 0);
    UPDATE_UNTIL(self, self->clip_event_count == 2);
    assert_result(stage_clip(self->scene, missing).error->code, BELL_ERROR_NOT_FOUND);
    assert_ok(bell_clips_load(self->engine, (const char *[]){paths[1].text, paths[2].text}, 2, NULL, batch));

    const bell_voice voice = stage_play(self->scene, stream, NULL);
    assert_ok(bell_voice_seek(self->engine, voice, 1, 0));
    mock_stage feeders = {.engine = self->engine};
    for (int tick = 0; tick < 160; tick++) {
        UPDATE_UNTIL(self, mock_feeders_are_idle(&feeders));
        stage_render(self->scene, TICK);
    }
    const uint32_t last = self->scene->frame_count - 1;
    const double step = stage_at(self->scene, last, LEFT) * (1 << 20);
    assert_between(step, 3 * RATE, RATE + 160 * TICK);
    for (uint32_t back = 0; back < 2 * RATE; back++)
        assert_near(stage_at(self->scene, last - back, LEFT), (step - back) / (1 << 20), 0);
    assert_int_equal(stream_info_of(self->scene, voice).underrun_count, 0);
}

static void an_update_stops_reading_when_its_time_is_up(void **state) {
    level *self = *state;
    reopen(self, BELL_OUTPUT_OFFLINE, true);
    self->files.call_seconds = 0.001;
    const bell_bank bank = begin(self, "a.json", "{'version': 1, 'cues': {'a': {'file': 'short.wav'}}}");
    for (uint32_t nap_count = 0; info_of(self, bank).state == BELL_BANK_LOADING; mock_nap(nap_count++)) {
        self->files.game_call_count = 0;
        stage_update(self->scene);
        assert_at_most(self->files.game_call_count, 1);
    }
    assert_near(hear(self, "a"), STAIR(TICK - 1), 0);
}

#define level_test(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        level_test(it_sounds_as_a_blocking_load_does),
        level_test(the_games_thread_neither_reads_nor_renders),
        level_test(an_update_frees_little),
        level_test(nothing_shows_until_all_has_loaded),
        level_test(a_failure_of_the_290th_file_leaves_nothing),
        level_test(a_bad_file_fails_as_in_a_blocking_load),
        level_test(it_can_be_cancelled_or_closed_at_any_step),
        level_test(a_reload_leaves_the_old_bank_until_it_is_ready),
        level_test(a_bank_waits_only_for_an_earlier_one_that_it_needs),
        level_test(a_bank_fails_if_what_it_names_goes_meanwhile),
        level_test(trees_are_copied_over_many_updates_and_appear_in_one),
        level_test(a_tree_that_was_checked_ahead_is_held_to_the_names_at_the_end),
        level_test(of_two_banks_with_one_name_one_fails),
        level_test(a_handler_may_unload_the_bank),
        project_test(a_pack_and_a_folder_are_read_in_the_background),
        level_test(single_threaded_files_serve_clips_and_streams),
        level_test(an_update_stops_reading_when_its_time_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
