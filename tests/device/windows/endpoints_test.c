// bellcote.dll and cubeb on mock endpoints, which change and fail as Windows' own do.
#include "mock_wasapi.h"

#include "game.h"

#define HALF_POWER 0.70710678

static const mock_format stereo = {48000, 2, KSAUDIO_SPEAKER_STEREO},
                         hands_free = {16000, 1, KSAUDIO_SPEAKER_MONO};

static game played;

static int close_game(void **state) {
    if (played.scene)
        stage_close(played.scene);
    played.scene = NULL;
    eventually(mock_listener_count == 0, {});
    return mock_wasapi_teardown(state);
}

#define mock_test(test) cmocka_unit_test_setup_teardown(test, mock_wasapi_setup, close_game)

static bool has_tones(mock_endpoint *output, const routing *expected) {
    AcquireSRWLockExclusive(&mock_lock);
    const bool has = plays_tones(output->samples, output->frame_count, output->format.rate, expected);
    ReleaseSRWLockExclusive(&mock_lock);
    return has;
}

static void assert_plays(mock_endpoint *output, const routing *expected) {
    eventually(has_tones(output, expected), Sleep(40));
}

static mock_endpoint *play_on_speakers(void) {
    mock_endpoint *speakers = mock_add(eRender, L"Speakers", stereo);
    game_open(&played, 2);
    game_await_device(&played, "Speakers");
    return speakers;
}

// For longer than the engine takes to look at its devices twice.
static void play_on(void) {
    for (int i = 0; i < 90; i++, Sleep(10))
        game_tick(&played);
}

static const char *await_complaint(void) {
    game_await_device(&played, "");
    return bell_last_error(played.engine)->message;
}

static void no_other_device_is_activated_and_nothing_is_listed_until_it_changes(void **state) {
    (void)state;
    mock_endpoint *speakers = play_on_speakers(), *headset = mock_add(eRender, L"Headset", hands_free);
    const bell_device_info listed = game_find_device(&played, BELL_DEVICE_OUTPUT, "Headset");
    assert_int_equal(listed.sample_rate, 16000);
    assert_int_equal(listed.channel_count, 1);
    play_on();
    const unsigned enumeration_count = mock_enumeration_count, activation_count = speakers->activation_count;
    mock_touch(speakers);
    play_on();
    assert_int_equal(mock_enumeration_count, enumeration_count);
    assert_int_equal(speakers->activation_count, activation_count);
    assert_int_equal(headset->activation_count, 0);
}

static void the_default_for_games_is_followed_once_and_that_for_calls_is_not(void **state) {
    (void)state;
    mock_endpoint *speakers = play_on_speakers(), *headset = mock_add(eRender, L"Headset", hands_free);
    assert_int_equal(mock_listener_count, 1); // cubeb has none of its own.
    mock_set_default(headset, eCommunications);
    play_on();
    assert_int_equal(headset->stream_count, 0);
    mock_set_default(headset, eConsole);
    game_await_device(&played, "Headset");
    assert_int_equal(played.device.sample_rate, 16000);
    assert_plays(headset, &in_mono);
    assert_int_equal(headset->stream_count, 1);
    assert_int_equal(speakers->running_count, 0);
    assert_int_equal(played.event_count, 2);
}

static void a_chosen_device_is_left_when_it_is_unplugged_and_taken_again(void **state) {
    (void)state;
    mock_endpoint *speakers = play_on_speakers(), *headset = mock_add(eRender, L"Headset", hands_free);
    assert_ok(bell_set_device(played.engine, game_find_device(&played, BELL_DEVICE_OUTPUT, "Headset").id));
    game_await_device(&played, "Headset");
    mock_set_plugged(headset, false);
    game_await_device(&played, "Speakers");
    assert_plays(speakers, &in_stereo);
    mock_set_plugged(speakers, false);
    assert_contains(await_complaint(), "no sound device is connected");
    game_assert_keeps_time(&played);
    mock_set_plugged(headset, true);
    game_await_device(&played, "Headset");
    assert_plays(headset, &in_mono);
}

static void each_channel_finds_its_speaker_as_the_format_changes(void **state) {
    (void)state;
    static const struct {
        mock_format format;
        routing expected;
    } cases[] = {
        {{44100, 6, KSAUDIO_SPEAKER_5POINT1_SURROUND},
         {6, {{[0] = 1}, {[1] = 1}, {[2] = 1}, {[3] = 1}, {[4] = 1}, {[5] = 1}}}},
        {{96000, 4, KSAUDIO_SPEAKER_QUAD},
         {4, {{[0] = 1, [2] = HALF_POWER}, {[1] = 1, [2] = HALF_POWER}, {[4] = 1}, {[5] = 1}}}},
        // The two beside the centre come before the sides.
        {{48000, 6,
          KSAUDIO_SPEAKER_STEREO | SPEAKER_FRONT_LEFT_OF_CENTER | SPEAKER_FRONT_RIGHT_OF_CENTER |
              SPEAKER_SIDE_LEFT | SPEAKER_SIDE_RIGHT},
         {6, {{[0] = 1, [2] = HALF_POWER}, {[1] = 1, [2] = HALF_POWER}, {0}, {0}, {[4] = 1}, {[5] = 1}}}},
        {{48000, 3, KSAUDIO_SPEAKER_DIRECTOUT},
         {3, {{1, 0, HALF_POWER, 0, HALF_POWER}, {0, 1, HALF_POWER, 0, 0, HALF_POWER}, {0}}}},
    };
    mock_endpoint *speakers = mock_add(eRender, L"Speakers", stereo);
    game_open(&played, 6);
    game_await_device(&played, "Speakers");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mock_set_format(speakers, cases[i].format);
        game_await_device(&played, "Speakers");
        assert_int_equal(played.device.sample_rate, cases[i].format.rate);
        assert_plays(speakers, &cases[i].expected);
    }
}

// The stall that bell_update watches for is not needed: the game does not update here.
static void a_stream_that_dies_without_a_word_is_replaced_as_after_sleep(void **state) {
    (void)state;
    mock_endpoint *speakers = play_on_speakers(), *input = mock_add(eCapture, L"Microphone", stereo);
    bell_microphone microphone;
    assert_ok(game_open_microphone(&played, NULL, &microphone));
    game_hear(&played, microphone);
    eventually(bell_get_frame(played.engine) > RATE / 2, game_tick(&played));
    mock_break_streams(speakers, AUDCLNT_E_RESOURCES_INVALIDATED);
    mock_break_streams(input, AUDCLNT_E_RESOURCES_INVALIDATED);
    assert_plays(speakers, &in_stereo);
    eventually(input->stream_count == 2, {});
}

static void a_wireless_device_is_given_time_to_wake(void **state) {
    (void)state;
    mock_endpoint *headset = mock_add(eRender, L"Headset", hands_free);
    headset->waking_milliseconds = 2000;
    game_open(&played, 2);
    game_await_device(&played, "Headset");
    eventually(bell_get_frame(played.engine) > RATE / 2, game_tick(&played));
    assert_plays(headset, &in_mono);
    assert_int_equal(headset->stream_count, 1);
}

static void a_device_that_is_taken_in_exclusive_mode_says_so_and_returns(void **state) {
    (void)state;
    mock_endpoint *speakers = play_on_speakers();
    eventually(bell_get_frame(played.engine) > RATE / 2, game_tick(&played));
    speakers->initialization_result = AUDCLNT_E_DEVICE_IN_USE;
    mock_break_streams(speakers, AUDCLNT_E_DEVICE_INVALIDATED);
    assert_contains(await_complaint(), "another program has the sound device \"Speakers\" in exclusive mode");
    game_assert_keeps_time(&played);
    speakers->initialization_result = S_OK;
    game_await_device(&played, "Speakers");
    assert_plays(speakers, &in_stereo);
}

static void with_no_audio_service_the_engine_says_so_and_keeps_time(void **state) {
    (void)state;
    mock_add(eRender, L"Speakers", stereo)->activation_result = AUDCLNT_E_SERVICE_NOT_RUNNING;
    game_open(&played, 2);
    assert_contains(await_complaint(), "the Windows Audio service is not running");
    game_assert_keeps_time(&played);
}

static void a_driver_that_would_make_cubeb_abort_is_refused(void **state) {
    (void)state;
    mock_add(eRender, L"Odd", (mock_format){48000, 6, KSAUDIO_SPEAKER_5POINT1})->offers_plain_format = true;
    game_open(&played, 2);
    assert_contains(await_complaint(), "\"Odd\" would not open through WASAPI (error 0x88890008)");
}

static void a_microphone_that_privacy_denies_says_so(void **state) {
    (void)state;
    play_on_speakers();
    bell_microphone microphone;
    assert_result(game_open_microphone(&played, NULL, &microphone), BELL_ERROR_DEVICE);
    assert_contains(bell_last_error(played.engine)->message, "no microphone is connected");
    mock_endpoint *input = mock_add(eCapture, L"Array", (mock_format){44100, 4, KSAUDIO_SPEAKER_DIRECTOUT});
    input->initialization_result = E_ACCESSDENIED;
    assert_result(game_open_microphone(&played, NULL, &microphone), BELL_ERROR_DEVICE);
    assert_contains(bell_last_error(played.engine)->message,
                    "privacy settings deny access to the microphone");
    input->initialization_result = S_OK;
    assert_ok(game_open_microphone(&played, NULL, &microphone));
    game_hear(&played, microphone);
}

static void a_long_name_is_cut_between_characters(void **state) {
    (void)state;
    play_on_speakers();
    static wchar_t name[400];
    char expected[256] = "a";
    for (size_t i = 0; i < 399; i++)
        name[i] = i ? L'耳' : L'a';
    for (size_t length = 1; length + 3 < sizeof expected; length += 3)
        memcpy(expected + length, "耳", 4);
    mock_add(eRender, name, stereo);
    game_find_device(&played, BELL_DEVICE_OUTPUT, expected);
}

static void await_latency(float asked, double buffer_seconds) {
    assert_ok(bell_set_latency(played.engine, asked));
    game_await_device(&played, "Speakers");
    const double whole = buffer_seconds + (double)MOCK_DEVICE_DELAY_PERIODS / MOCK_PERIODS_PER_SECOND;
    eventually(fabs(bell_get_latency(played.engine) - whole) < 0.001, game_tick(&played));
}

static void the_latency_is_the_whole_buffer_and_the_devices_delay(void **state) {
    (void)state;
    mock_endpoint *speakers = play_on_speakers();
    await_latency(0, 2.0 / MOCK_PERIODS_PER_SECOND);
    speakers->least_buffer_frames = stereo.rate / 5;
    await_latency(0.025f, 0.2);
}

static _Atomic DWORD audio_task_thread, mixer_thread;

static HANDLE WINAPI note_task(const char *name, DWORD *index) {
    *index = 0;
    if (strcmp(name, "Audio") == 0)
        audio_task_thread = GetCurrentThreadId();
    return NULL;
}

static bool note_mixer(const bell_custom_block *block) {
    (void)block;
    mixer_thread = GetCurrentThreadId();
    return false;
}

// Puts note_task in the DLL's table of imports.
static void watch_mmcss(void) {
    const FARPROC real = GetProcAddress(GetModuleHandleA("avrt.dll"), "AvSetMmThreadCharacteristicsA");
    BYTE *base = (BYTE *)GetModuleHandleA("bellcote.dll");
    const IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_DATA_DIRECTORY table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    uintptr_t *imports = (uintptr_t *)(base + table.VirtualAddress);
    DWORD protection;
    assert_true(real && VirtualProtect(imports, table.Size, PAGE_READWRITE, &protection));
    for (size_t i = 0; i < table.Size / sizeof *imports; i++)
        if (imports[i] == (uintptr_t)real)
            imports[i] = (uintptr_t)note_task;
}

// Wine does nothing with the request, so this shows only that it is made.
static void the_mixers_thread_asks_mmcss_for_audio_priority(void **state) {
    (void)state;
    watch_mmcss();
    play_on_speakers();
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    options.process = note_mixer;
    bell_effect effect;
    assert_ok(bell_voice_add_effect(played.engine, played.voice, &options, &effect));
    eventually(mixer_thread != 0, game_tick(&played));
    assert_int_equal(mixer_thread, audio_task_thread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(no_other_device_is_activated_and_nothing_is_listed_until_it_changes),
        mock_test(the_default_for_games_is_followed_once_and_that_for_calls_is_not),
        mock_test(a_chosen_device_is_left_when_it_is_unplugged_and_taken_again),
        mock_test(each_channel_finds_its_speaker_as_the_format_changes),
        mock_test(a_stream_that_dies_without_a_word_is_replaced_as_after_sleep),
        mock_test(a_wireless_device_is_given_time_to_wake),
        mock_test(a_device_that_is_taken_in_exclusive_mode_says_so_and_returns),
        mock_test(with_no_audio_service_the_engine_says_so_and_keeps_time),
        mock_test(a_driver_that_would_make_cubeb_abort_is_refused),
        mock_test(a_microphone_that_privacy_denies_says_so),
        mock_test(a_long_name_is_cut_between_characters),
        mock_test(the_latency_is_the_whole_buffer_and_the_devices_delay),
        mock_test(the_mixers_thread_asks_mmcss_for_audio_priority),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
