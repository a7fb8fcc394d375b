// A game's own decoder: that it works wherever a built-in format does, and what becomes of one that
// misbehaves.
#include "support/made_file.h"
#include "support/mocks/memory_files.h"
#include "support/mocks/mock_files.h"
#include "support/mocks/web_server.h"

// The format is "SAW!" and then 16-bit stereo samples. Its blocks have 100 frames.
enum {
    FRAMES = 60000,
    BLOCK_FRAMES = 100,
    FAULT_FRAME = 30000,
    LOOP_START = 1234,
};

typedef enum fault {
    NO_FAULT,
    REFUSES,
    REFUSES_WILDLY,
    FAILS_READ,
    FAILS_SEEK,
    STALLS,
    OVERCOUNTS,
    GIVES_NAN,
    GIVES_TOO_MUCH,
    GIVES_FINER,
    OVERSHOOTS,
    WAITS,
} fault;

typedef struct saw_format {
    _Atomic fault fault;
    bell_custom_facts facts;
    atomic_int open_count, live_count, waiting_count;
} saw_format;

typedef struct saw_state {
    saw_format *format;
    bell_custom_file *file;
    uint32_t frame;
} saw_state;

static int16_t saw_at(uint32_t frame, uint32_t channel) {
    return (int16_t)((frame * (channel ? 7 : 3)) % 20011 - 10000);
}

static file_content saw_file(void) {
    const file_content file = JOIN(TEXT("SAW!"), made_zeros(4 * FRAMES));
    for (uint32_t i = 0; i < 2 * FRAMES; i++)
        memcpy(file.bytes + 4 + 2 * i, &(int16_t){saw_at(i / 2, i % 2)}, 2);
    return file;
}

static bool probe_saw(const uint8_t *bytes, size_t byte_count, void *user) {
    (void)user;
    return byte_count >= 4 && !memcmp(bytes, "SAW!", 4);
}

static bell_result open_saw(bell_custom_file *file, bell_custom_facts *facts, void **state, bell_error *error,
                            void *user) {
    saw_format *format = user;
    if (format->fault == REFUSES) {
        strcpy(error->message, "it is of version 9");
        strcpy(error->hint, "Export version 1.");
        return BELL_ERROR_UNSUPPORTED;
    }
    if (format->fault == REFUSES_WILDLY) {
        memset(error, '\n', sizeof *error);
        return (bell_result)-1;
    }
    *facts = format->facts;
    *state = memcpy(malloc(sizeof(saw_state)), &(saw_state){format, file, 0}, sizeof(saw_state));
    format->open_count++;
    format->live_count++;
    return BELL_OK;
}

static bell_result read_saw(void *state, float *samples, uint32_t frame_count, uint32_t *frames_read,
                            bell_error *error) {
    saw_state *self = state;
    const fault now = self->frame == FAULT_FRAME ? self->format->fault : NO_FAULT;
    const uint32_t left = BLOCK_FRAMES - self->frame % BLOCK_FRAMES,
                   count = frame_count < left ? frame_count : left;
    int16_t block[2 * BLOCK_FRAMES];
    self->format->waiting_count += now == WAITS;
    while (now == WAITS && bell_custom_file_read(self->file, 0, block, 1))
        mock_nap(0);
    if (now == FAILS_READ ||
        bell_custom_file_read(self->file, 4 + 4 * self->frame, block, 4 * count) < 4 * count) {
        self->frame = UINT32_MAX;
        strcpy(error->message, "a block is bad");
        return BELL_ERROR_FORMAT;
    }
    for (uint32_t i = 0; i < 2 * count; i++)
        samples[i] = (float)block[i] / 32768;
    if (now == GIVES_NAN || now == GIVES_TOO_MUCH || now == GIVES_FINER)
        samples[5] = now == GIVES_NAN ? NAN : now == GIVES_FINER ? 0.1f : 1e30f;
    self->frame += count;
    *frames_read = now == STALLS ? 0 : now == OVERCOUNTS ? frame_count + 1 : count;
    return BELL_OK;
}

static bell_result seek_saw(void *state, uint32_t *frame, bell_error *error) {
    (void)error;
    saw_state *self = state;
    self->frame = *frame =
        *frame / BLOCK_FRAMES * BLOCK_FRAMES + (self->format->fault == OVERSHOOTS ? BLOCK_FRAMES : 0);
    return self->format->fault == FAILS_SEEK ? BELL_ERROR_FORMAT : BELL_OK;
}

static void close_saw(void *state) {
    ((saw_state *)state)->format->live_count--;
    free(state);
}

typedef struct saw_rig {
    saw_format format;
    bell_custom_decoder decoder;
    file_content file;
    shelf_file files[4];
    file_shelf shelf;
    stage *scene;
    bell_engine *engine;
    bell_error stream_error;
} saw_rig;

static void note_failure(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    ((saw_rig *)user)->stream_error = *event->error;
}

static int rig_setup(void **state) {
    static const bell_loop loop = {LOOP_START, FRAMES, BELL_LOOP_FORWARD};
    static const bell_marker markers[] = {
        {500, "caf\xE9"}, {20, "first"}, {(uint64_t)1 << 32, "past the end"}};
    static const char bank[] = "{\"version\": 1, \"cues\": {\"buzz\": {\"file\": \"buzz.saw\"}}}";
    saw_rig *rig = *state = calloc(1, sizeof *rig);
    rig->format.facts =
        (bell_custom_facts){sizeof(bell_custom_facts), RATE, 2, 0, FRAMES, 16, 1, 3, 0, &loop, markers};
    rig->decoder = (bell_custom_decoder){sizeof rig->decoder, 0,           "saw",    "sw SAW",
                                         probe_saw,           open_saw,    read_saw, seek_saw,
                                         close_saw,           &rig->format};
    rig->file = saw_file();
    rig->files[0] = (shelf_file){"buzz.saw", rig->file.bytes, rig->file.byte_count};
    rig->files[1] = (shelf_file){"bank.json", bank, sizeof bank - 1};
    shelf_init(&rig->shelf, rig->files, 2);
    bell_engine_options options = stage_defaults();
    options.file_system = &rig->shelf.file_system;
    rig->scene = stage_open_with(options);
    rig->engine = rig->scene->engine;
    assert_ok(bell_add_decoder(rig->engine, &rig->decoder));
    assert_ok(bell_subscribe(rig->engine, BELL_EVENT_STREAM_FAILED, note_failure, rig));
    return 0;
}

static int rig_teardown(void **state) {
    saw_rig *rig = *state;
    stage_close(rig->scene);
    assert_int_equal(rig->format.live_count, 0);
    free(rig->file.bytes);
    free(rig);
    return 0;
}

#define saw_test(name) cmocka_unit_test_setup_teardown(name, rig_setup, rig_teardown)

// Checks what has just begun to play, for a lap and a half if it loops, once any fade in is over.
static void check_heard(saw_rig *rig, bool loops) {
    const uint32_t frame_count = (loops ? 3 * FRAMES / 2 : FRAMES) / TICK * TICK,
                   start = stage_run(rig->scene, frame_count);
    for (uint32_t i = SMOOTH_FRAMES; i < frame_count; i++)
        for (uint32_t c = 0; c < 2; c++)
            assert_near(stage_at(rig->scene, start + i, c),
                        saw_at(i < FRAMES ? i : i - FRAMES + LOOP_START, c) / 32768.0, 0);
}

static void check_loops(saw_rig *rig, bell_clip clip) {
    assert_ok(bell_clips_wait(rig->engine, &clip, 1));
    const bell_voice voice = stage_loop(rig->scene, clip);
    check_heard(rig, true);
    assert_ok(bell_voice_stop(rig->engine, voice, 0));
    assert_ok(bell_clip_release(rig->engine, clip));
    stage_run(rig->scene, 4 * TICK);
}

static bell_result open_alone(saw_rig *rig, file_content file, bell_decoder **decoder, bell_error *error) {
    bell_decoder_options options = bell_decoder_defaults();
    options.decoders = (const bell_custom_decoder *[]){&rig->decoder, NULL};
    return bell_decoder_open_bytes(file.bytes, file.byte_count, &options, decoder, error);
}

static void check_frame(bell_decoder *decoder, uint32_t frame) {
    float samples[2];
    uint32_t count;
    assert_ok(bell_decoder_seek(decoder, frame, NULL));
    assert_ok(bell_decoder_read(decoder, samples, 1, &count, NULL));
    assert_near(samples[1], saw_at(frame, 1) / 32768.0, 0);
}

static void its_facts_become_the_clips(void **state) {
    saw_rig *rig = *state;
    const uint32_t depths[] = {0, 8, 16, 17, 32};
    rig->format.facts.speaker_mask = 0x30;
    for (size_t i = 0; i < sizeof depths / sizeof *depths; i++) {
        rig->format.facts.bit_depth = depths[i];
        bell_clip clip;
        assert_ok(bell_clip_load(rig->engine, "buzz.saw", NULL, &clip));
        const bell_clip_info info = stage_clip(rig->scene, clip);
        assert_string_equal(info.format, "saw");
        assert_int_equal(info.frame_count, FRAMES);
        assert_int_equal(info.speaker_mask, 0x30);
        assert_int_equal(info.storage, depths[i] > 16 ? BELL_STORAGE_FLOAT : BELL_STORAGE_INT16);
        assert_int_equal(info.loops[0].start_frame, LOOP_START);
        assert_int_equal(info.marker_count, 2);
        assert_string_equal(info.markers[0].label, "first");
        assert_string_equal(info.markers[1].label, "caf\xC3\xA9");
        assert_ok(bell_clip_release(rig->engine, clip));
        stage_run(rig->scene, TICK);
    }
}

static void it_loads_and_streams_from_files_and_memory_on_any_thread(void **state) {
    saw_rig *rig = *state;
    for (uint32_t way = 0; way < 8; way++) {
        const bell_clip_options options = CLIP_OPTIONS(.stream = way & 1, .background = way >> 1 & 1);
        bell_clip clip;
        assert_ok(way & 4 ? bell_clip_load_bytes(rig->engine, rig->file.bytes, rig->file.byte_count, &options,
                                                 &clip)
                          : bell_clip_load(rig->engine, "buzz.saw", &options, &clip));
        check_loops(rig, clip);
    }
}

// The file is said to be deeper than it is, so that its bytes are smaller than its samples would be.
static void it_may_be_held_encoded(void **state) {
    saw_rig *rig = *state;
    rig->format.facts.bit_depth = 24;
    bell_clip clip;
    assert_ok(bell_clip_load(rig->engine, "buzz.saw",
                             &CLIP_OPTIONS(.storage = BELL_STORAGE_ENCODED, .head_seconds = 0.1f), &clip));
    assert_int_equal(stage_clip(rig->scene, clip).storage, BELL_STORAGE_ENCODED);
    rig->shelf.file_count = 0;
    check_loops(rig, clip);
}

static void it_loads_and_streams_from_a_server(void **state) {
    skip_without(HTTP);
    saw_rig *rig = *state;
    void *folder;
    temp_folder_setup(&folder);
    file_write(path_join(folder, "buzz.saw").text, rig->file.bytes, rig->file.byte_count);
    web_server *server = web_server_start(folder);
    assert_ok(bell_enable_http(rig->engine, NULL));
    for (uint32_t is_stream = 0; is_stream < 2; is_stream++) {
        bell_clip clip;
        assert_ok(bell_clip_load(rig->engine, web_server_url(server, "buzz.saw").text,
                                 &CLIP_OPTIONS(.stream = is_stream), &clip));
        check_loops(rig, clip);
    }
    web_server_stop(server);
    temp_folder_teardown(&folder);
}

static void a_bank_may_name_its_files(void **state) {
    skip_without(JSON);
    saw_rig *rig = *state;
    for (uint32_t in_background = 0; in_background < 2; in_background++) {
        bell_bank_options options = bell_bank_defaults();
        options.background = in_background;
        bell_bank bank;
        assert_ok(bell_bank_load(rig->engine, "bank.json", &options, &bank));
        assert_ok(bell_bank_wait(rig->engine, bank));
        assert_ok(bell_cue_play(rig->engine, "buzz", NULL, NULL));
        check_heard(rig, false);
        assert_ok(bell_bank_unload(rig->engine, bank));
        stage_run(rig->scene, 4 * TICK);
    }
}

static void takes_are_found_by_its_extensions(void **state) {
    saw_rig *rig = *state;
    assert_ok(bell_cue_declare(rig->engine, "buzz", NULL));
    bell_take_options options = bell_take_defaults();
    options.files = (const char *[]){"buzz.saw"};
    options.file_count = 1;
    options.clean = options.background = false;
    assert_ok(bell_takes_load(rig->engine, &options));
    assert_ok(bell_cue_play(rig->engine, "buzz", NULL, NULL));
    check_heard(rig, false);
}

static void music_streams_and_loops_it(void **state) {
    saw_rig *rig = *state;
    bell_music_options options = bell_music_defaults();
    options.fade_in_seconds = options.crossfade_seconds = 0;
    assert_ok(bell_music_play(rig->engine, NULL, "buzz.saw", &options));
    check_heard(rig, true);
}

static void with_no_seek_the_file_is_opened_anew_only_to_go_back(void **state) {
    saw_rig *rig = *state;
    rig->decoder.seek = NULL;
    bell_decoder *decoder;
    assert_ok(open_alone(rig, rig->file, &decoder, NULL));
    check_frame(decoder, 50);
    check_frame(decoder, 55555);
    assert_int_equal(rig->format.open_count, 1);
    check_frame(decoder, 777);
    assert_int_equal(rig->format.open_count, 2);
    rig->format.facts.channel_count = 8;
    assert_ok(bell_decoder_seek(decoder, 0, NULL));
    bell_error error;
    assert_result(bell_decoder_read(decoder, (float[2]){0}, 1, &(uint32_t){0}, &error), BELL_ERROR_FORMAT);
    assert_contains(error.message, "on opening the file again");
    bell_decoder_close(decoder);
}

static void the_engine_reads_an_id3_tag_for_it(void **state) {
    saw_rig *rig = *state;
    rig->format.facts.loop_count = 0;
    const file_content tagged = JOIN(made_id3(3, 0,
                                              made_id3_frame(3, "TXXX", 0,
                                                             TEXT("\0LOOPSTART\0"
                                                                  "441"))),
                                     saw_file());
    bell_decoder *decoder;
    assert_ok(open_alone(rig, tagged, &decoder, NULL));
    bell_decoder_info info = {.size = sizeof info};
    assert_ok(bell_decoder_get_info(decoder, &info, NULL));
    assert_int_equal(info.loops[0].start_frame, 441);
    check_frame(decoder, FRAMES - 1);
    bell_decoder_close(decoder);
    free(tagged.bytes);
}

static bool probe_midi(const uint8_t *bytes, size_t byte_count, void *user) {
    (void)user;
    return byte_count >= 4 && !memcmp(bytes, "MThd", 4);
}

static void it_may_take_midi_which_is_otherwise_refused_with_advice(void **state) {
    saw_rig *rig = *state;
    memcpy(rig->file.bytes, "MThd", 4);
    bell_clip clip;
    assert_result(bell_clip_load(rig->engine, "buzz.saw", NULL, &clip), BELL_ERROR_UNSUPPORTED);
    assert_contains(bell_last_error(rig->engine)->message, "MIDI");
    assert_contains(bell_last_error(rig->engine)->hint, "Render it");
    assert_contains(bell_last_error(rig->engine)->hint, "bell_add_decoder");
    char name[] = "midi";
    rig->decoder.format = name;
    rig->decoder.probe = probe_midi;
    assert_ok(bell_add_decoder(rig->engine, &rig->decoder));
    name[0] = 0;
    assert_ok(bell_clip_load(rig->engine, "buzz.saw", NULL, &clip));
    assert_string_equal(stage_clip(rig->scene, clip).format, "midi");
}

static void check_load_fails(saw_rig *rig, bell_result code, const char *reason) {
    bell_clip clip;
    assert_result(bell_clip_load(rig->engine, "buzz.saw", NULL, &clip), code);
    assert_contains(bell_last_error(rig->engine)->message, "buzz.saw: the saw decoder ");
    assert_contains(bell_last_error(rig->engine)->message, reason);
    assert_int_equal(rig->format.live_count, 0);
    assert_int_equal(stage_status(rig->scene).clip_bytes, 0);
}

static const struct {
    fault fault;
    const char *reason;
} read_faults[] = {
    {FAILS_READ, "could not read it: a block is bad"},
    {STALLS, "gave nothing at frame 30000 of the 60000"},
    {OVERCOUNTS, "counted 2049 frames where at most 2048"},
    {GIVES_NAN, "frame 30002 that is not finite"},
    {GIVES_TOO_MUCH, "frame 30002 that is over the limit"},
    {GIVES_FINER, "frame 30002 that is no 16-bit integer"},
};

static void each_misdeed_fails_a_load_by_name(void **state) {
    saw_rig *rig = *state;
    for (size_t i = 0; i < sizeof read_faults / sizeof *read_faults; i++) {
        rig->format.fault = read_faults[i].fault;
        check_load_fails(rig, BELL_ERROR_FORMAT, read_faults[i].reason);
    }
    rig->format.fault = REFUSES_WILDLY;
    check_load_fails(rig, BELL_ERROR_FORMAT, "could not open it: ???");
    rig->format.fault = REFUSES;
    check_load_fails(rig, BELL_ERROR_UNSUPPORTED, "could not open it: it is of version 9");
    assert_string_equal(bell_last_error(rig->engine)->hint, "Export version 1.");
}

static void each_misdeed_fails_a_stream_by_name(void **state) {
    saw_rig *rig = *state;
    bell_clip clip;
    assert_ok(bell_clip_load(rig->engine, "buzz.saw", &CLIP_OPTIONS(.stream = true), &clip));
    for (size_t i = 0; i < sizeof read_faults / sizeof *read_faults; i++) {
        rig->format.fault = read_faults[i].fault;
        stage_play(rig->scene, clip, NULL);
        stage_run(rig->scene, FRAMES);
        assert_contains(rig->stream_error.message, read_faults[i].reason);
    }
}

#define check_fact_refused(rig, member, value)                                                               \
    do {                                                                                                     \
        const bell_custom_facts good = (rig)->format.facts;                                                  \
        (rig)->format.facts.member = value;                                                                  \
        check_load_fails(rig, BELL_ERROR_FORMAT, "says that " #member " is ");                               \
        (rig)->format.facts = good;                                                                          \
    } while (0)

static void absurd_facts_are_refused(void **state) {
    saw_rig *rig = *state;
    check_fact_refused(rig, sample_rate, 0);
    check_fact_refused(rig, sample_rate, UINT32_MAX);
    check_fact_refused(rig, channel_count, 0);
    check_fact_refused(rig, channel_count, 9);
    check_fact_refused(rig, frame_count, UINT64_MAX);
    check_fact_refused(rig, bit_depth, 65);
    check_fact_refused(rig, loop_count, UINT32_MAX);
    check_fact_refused(rig, marker_count, UINT32_MAX);
    check_fact_refused(rig, loops, NULL);
    check_fact_refused(rig, markers, NULL);

    rig->format.facts.loops = (bell_loop[]){{0, 9, (bell_loop_mode)7}, {9, 5, BELL_LOOP_FORWARD}};
    rig->format.facts.loop_count = 2;
    bell_clip clip;
    assert_ok(bell_clip_load(rig->engine, "buzz.saw", NULL, &clip));
    assert_int_equal(stage_clip(rig->scene, clip).loop_count, 0);
    assert_contains(stage_clip(rig->scene, clip).warning, "loop was ignored");
}

static void a_state_that_has_failed_is_never_used_again(void **state) {
    saw_rig *rig = *state;
    const fault faults[] = {FAILS_READ, FAILS_SEEK, OVERSHOOTS};
    const char *const reasons[] = {"could not read it", "could not seek in it",
                                   "went to frame 30100 in a seek to 30050"};
    bell_decoder *decoder;
    assert_ok(open_alone(rig, rig->file, &decoder, NULL));
    for (size_t i = 0; i < 3; i++) {
        check_frame(decoder, 0);
        rig->format.fault = faults[i];
        bell_error error;
        assert_ok(bell_decoder_seek(decoder, FAULT_FRAME + 50, NULL));
        assert_result(bell_decoder_read(decoder, (float[2]){0}, 1, &(uint32_t){0}, &error),
                      BELL_ERROR_FORMAT);
        assert_contains(error.message, reasons[i]);
        assert_int_equal(rig->format.live_count, 0);
        rig->format.fault = NO_FAULT;
        check_frame(decoder, FAULT_FRAME + 50);
    }
    bell_decoder_close(decoder);
}

static void a_failing_file_is_blamed_and_not_the_decoder(void **state) {
    saw_rig *rig = *state;
    rig->shelf.refuse_number = 5;
    rig->shelf.repeat_count = 1000000;
    bell_clip clip;
    assert_result(bell_clip_load(rig->engine, "buzz.saw", NULL, &clip), BELL_ERROR_IO);
    assert_int_equal(rig->format.open_count, 1);
    assert_null(strstr(bell_last_error(rig->engine)->message, "decoder"));
}

// The teardown would never end if it did not.
static void closing_the_engine_stops_a_decoder_that_reads_for_ever(void **state) {
    saw_rig *rig = *state;
    rig->format.fault = WAITS;
    bell_clip clip;
    assert_ok(bell_clip_load(rig->engine, "buzz.saw", &CLIP_OPTIONS(.background = true), &clip));
    AWAIT(rig->format.waiting_count);
    assert_int_equal(rig->format.live_count, 1);
}

static void a_decoder_that_lacks_a_part_is_refused(void **state) {
    saw_rig *rig = *state;
    bell_custom_decoder bad[6];
    for (size_t i = 0; i < 6; i++)
        bad[i] = rig->decoder;
    bad[0].size = 0;
    bad[1].format = NULL;
    bad[2].format = "";
    bad[3].probe = NULL;
    bad[4].read = NULL;
    bad[5].reserved = 1;
    for (size_t i = 0; i < 6; i++)
        assert_result(bell_add_decoder(rig->engine, &bad[i]), BELL_ERROR_ARGUMENT);
    assert_result(bell_add_decoder(rig->engine, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_add_decoder(NULL, &rig->decoder), BELL_ERROR_ARGUMENT);
    rig->decoder.open = NULL;
    bell_decoder *decoder;
    assert_result(open_alone(rig, rig->file, &decoder, NULL), BELL_ERROR_ARGUMENT);
}

static void any_allocation_may_fail(void **state) {
    saw_rig *rig = *state;
    bell_result result = BELL_ERROR_MEMORY;
    for (size_t number = 1; result != BELL_OK; number++) {
        assert_result(result, BELL_ERROR_MEMORY);
        assert_int_equal(rig->format.live_count, 0);
        rig->scene->memory.refuse_number = rig->scene->memory.allocation_count + number;
        bell_clip clip;
        result = bell_add_decoder(rig->engine, &rig->decoder);
        if (result == BELL_OK)
            result = bell_clip_load(rig->engine, "buzz.saw", NULL, &clip);
    }
    rig->scene->memory.refuse_number = 0;
}

static void names_of_audio_are_known_by_their_endings(void **state) {
    (void)state;
    const char *const audio[] = {"a.wav", "b.tar.OGG", "music/c.Xm", "d.it", "e.669", "f.xpk"};
    const char *const others[] = {NULL,         "",      "wav",   "a.",      "a.av",   "a.wa",
                                  "a.ogg.meta", "a.mid", "a.mdl", "a.ogg/b", "a.xm it"};
    for (size_t i = 0; i < sizeof audio / sizeof *audio; i++)
        assert_true(bell_is_audio_name(audio[i]));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_false(bell_is_audio_name(others[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        saw_test(its_facts_become_the_clips),
        saw_test(it_loads_and_streams_from_files_and_memory_on_any_thread),
        saw_test(it_may_be_held_encoded),
        saw_test(it_loads_and_streams_from_a_server),
        saw_test(a_bank_may_name_its_files),
        saw_test(takes_are_found_by_its_extensions),
        saw_test(music_streams_and_loops_it),
        saw_test(with_no_seek_the_file_is_opened_anew_only_to_go_back),
        saw_test(the_engine_reads_an_id3_tag_for_it),
        saw_test(it_may_take_midi_which_is_otherwise_refused_with_advice),
        saw_test(each_misdeed_fails_a_load_by_name),
        saw_test(each_misdeed_fails_a_stream_by_name),
        saw_test(absurd_facts_are_refused),
        saw_test(a_state_that_has_failed_is_never_used_again),
        saw_test(a_failing_file_is_blamed_and_not_the_decoder),
        saw_test(closing_the_engine_stops_a_decoder_that_reads_for_ever),
        saw_test(a_decoder_that_lacks_a_part_is_refused),
        saw_test(any_allocation_may_fail),
        cmocka_unit_test(names_of_audio_are_known_by_their_endings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
