// The cook's encodings: Opus, FLAC and plain PCM.
// Needs: JSON VORBIS OPUS FLAC MP3
#include "base/maths.h"
#include "support/made_module.h"
#include "support/pack_project.h"

typedef struct made_sound {
    uint32_t rate, channel_count, speaker_mask, frame_count;
    bell_loop loops[2];   // An empty one is left out.
    double period_frames; // Of the lowest tone, whose phase is 1 at the first loop's start.
    double gain;
    bool has_markers;
} made_sound;

// Each channel has a tone of its own, over a shared bass.
static double sound_at(const made_sound *sound, double frame, uint32_t channel) {
    const double angle = 2 * BELL_PI * (frame - sound->loops[0].start_frame) / sound->period_frames;
    return sound->gain * (sin(angle + 1) + sin((8 + 3 * channel) * angle + 1)) / 2;
}

static file_content loop_record(bell_loop loop) {
    return loop.end_frame ? JOIN(LITTLE(0, 4), LITTLE(loop.mode, 4), LITTLE(loop.start_frame, 4),
                                 LITTLE(loop.end_frame - 1, 4), made_zeros(8))
                          : made_zeros(24);
}

static file_content cue_record(uint32_t id, uint32_t frame) {
    return JOIN(LITTLE(id, 4), LITTLE(frame, 4), TEXT("data"), made_zeros(8), LITTLE(frame, 4));
}

// A region, a point with no label, and one at the very end whose label looks like a tag.
static file_content marker_chunks(uint32_t frame_count) {
    return JOIN(
        made_wav_chunk(
            "cue ", JOIN(LITTLE(3, 4), cue_record(1, 441), cue_record(2, 882), cue_record(3, frame_count))),
        made_wav_chunk("LIST",
                       JOIN(TEXT("adtl"), made_wav_chunk("labl", JOIN(LITTLE(1, 4), TEXT("12 t\xC3\xBCr\0"))),
                            made_wav_chunk("ltxt", JOIN(LITTLE(1, 4), LITTLE(147, 4), made_zeros(12))),
                            made_wav_chunk("labl", JOIN(LITTLE(3, 4), TEXT(" a LOOPEND=9\0"))))));
}

// Writes it in floats, as the project's theme.
static void write_theme(const project *it, const made_sound *sound) {
    const uint32_t width = sound->channel_count;
    const file_content samples = made_zeros(sizeof(float) * sound->frame_count * width);
    for (uint32_t frame = 0; frame < sound->frame_count; frame++)
        for (uint32_t c = 0; c < width; c++)
            ((float *)samples.bytes)[frame * width + c] = (float)sound_at(sound, frame, c);
    const file_content format =
        JOIN(LITTLE(0xFFFE, 2), LITTLE(width, 2), LITTLE(sound->rate, 4), LITTLE(4 * width * sound->rate, 4),
             LITTLE(4 * width, 2), LITTLE(32, 2), LITTLE(22, 2), LITTLE(32, 2),
             LITTLE(sound->speaker_mask, 4), LITTLE(3, 4), TEXT("\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71"));
    const file_content loops =
        made_wav_chunk("smpl", JOIN(made_zeros(28), LITTLE(2, 4), made_zeros(4), loop_record(sound->loops[0]),
                                    loop_record(sound->loops[1])));
    const file_content file = made_wav(
        format, samples, JOIN(loops, sound->has_markers ? marker_chunks(sound->frame_count) : made_zeros(0)));
    file_write(it->theme.text, file.bytes, file.byte_count);
    free(file.bytes);
}

static void set_theme(const project *it, const char *fields) {
    char text[256];
    snprintf(text, sizeof text, "{\"guid\": \"" THEME_GUID "\", \"playback\": \"streamed\", %s}", fields);
    settings_file_write(it->theme.text, text);
}

static decoded *cook_theme(const project *it, const char *fields, const char *format) {
    set_theme(it, fields);
    project_cook(it, 0);
    decoded *cooked = decode_path(project_artifact(it, THEME_GUID).text);
    assert_string_equal(cooked->facts->format, format);
    assert_string_equal(cooked->facts->warning, "");
    return cooked;
}

static uint32_t scaled(uint64_t frame, const audio_facts *from, const audio_facts *to) {
    return (uint32_t)llround((double)frame * to->rate / from->rate);
}

static void check_facts(const audio_facts *source, const audio_facts *cooked) {
    assert_int_equal(cooked->channel_count, source->channel_count);
    assert_int_equal(cooked->speaker_mask, source->speaker_mask);
    assert_int_equal(cooked->frame_count, bell_max32(scaled(source->frame_count, source, cooked), 1));
    assert_int_equal(cooked->loop_count, source->loop_count);
    for (uint32_t i = 0; i < source->loop_count; i++) {
        assert_int_equal(cooked->loops[i].start_frame, scaled(source->loops[i].start_frame, source, cooked));
        assert_int_equal(cooked->loops[i].end_frame, scaled(source->loops[i].end_frame, source, cooked));
        assert_int_equal(cooked->loops[i].mode, source->loops[i].mode);
    }
    assert_int_equal(cooked->marker_count, source->marker_count);
    for (uint32_t i = 0; i < source->marker_count; i++) {
        const uint64_t frame = source->markers[i].frame;
        assert_int_equal(cooked->markers[i].frame, scaled(frame, source, cooked));
        assert_int_equal(cooked->markers[i].frame + cooked->marker_lengths[i],
                         scaled(frame + source->marker_lengths[i], source, cooked));
        assert_string_equal(cooked->markers[i].label, source->markers[i].label);
    }
}

static void check_lossless(const project *it, const char *fields, const char *format, double tolerance) {
    decoded *source = decode_path(it->theme.text), *cooked = cook_theme(it, fields, format);
    assert_int_equal(cooked->facts->rate, source->facts->rate);
    check_facts(source->facts, cooked->facts);
    double worst = 0;
    for (size_t i = 0; i < (size_t)source->facts->frame_count * source->facts->channel_count; i++)
        worst = fmax(worst, fabs((double)cooked->samples[i] - source->samples[i]));
    assert_between(worst, tolerance / 2, tolerance);
    check_seeks(cooked, 3);
    decoded_free(source);
    decoded_free(cooked);
}

static void flac_and_pcm_keep_every_sample_loop_and_marker(void **state) {
    static const char *const names[] = {
        "wav/loop_smpl_two.wav", "wav/cue_markers.wav", "wav/s24.wav",
        "wav/rate_8363.wav",     "wav/u8.wav",          "wav/ima_adpcm_stereo.wav",
        "aiff/loop_inst.aiff",   "wav/layout_7_1.wav",  "flac/layout_5_1side.flac",
        "flac/s24_192000.flac",  "tiny/one_frame.wav"};
    const project *it = *state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        file_copy(path_join(AUDIO_FILES, names[i]).text, it->theme.text);
        check_lossless(it, "\"encoding\": \"flac\"", "flac", 0);
        check_lossless(it, "\"encoding\": \"PCM\"", "wav", 0);
    }
}

static void check_refusal(const project *it, const char *fields, const char *words) {
    set_theme(it, fields);
    assert_contains(project_cook(it, 1).errors, words);
}

static void floats_are_rounded_only_on_request_and_never_clipped(void **state) {
    const project *it = *state;
    made_sound sound = {44100, 3,   0xB, 5001, {{100, 5001, BELL_LOOP_FORWARD}, {7, 90, BELL_LOOP_BACKWARD}},
                        800,   0.9, true};
    write_theme(it, &sound);
    check_refusal(it, "\"encoding\": \"flac\"", "finer than the 24 bits of FLAC");
    check_lossless(it, "\"encoding\": \"flac\", \"bits\": 24", "flac", 0x1p-24);
    check_lossless(it, "\"encoding\": \"flac\", \"bits\": 16", "flac", 0x1p-16);
    check_lossless(it, "\"encoding\": \"pcm\"", "wav", 0);
    check_lossless(it, "\"encoding\": \"pcm\", \"bits\": 24", "wav", 0x1p-24);
    sound.gain = 1.5;
    write_theme(it, &sound);
    check_refusal(it, "\"encoding\": \"flac\", \"bits\": 24", "over full scale, which FLAC would clip");
    check_lossless(it, "\"encoding\": \"pcm\", \"bits\": 16", "wav", 0);

    file_copy(AUDIO_FILES "vorbis/loop_start_end.ogg", it->theme.text);
    check_lossless(it, "\"encoding\": \"pcm\"", "wav", 0x1p-16);
}

// The power of a channel's difference from the formula, relative to the sound's, away from its ends.
static double error_db(const made_sound *sound, const decoded *cooked, uint32_t channel) {
    const uint32_t count = cooked->facts->frame_count, edge = 1000;
    double noise = 0, signal = 0;
    for (uint32_t i = edge; i < count - edge; i++) {
        const double wanted = sound_at(sound, (double)i * sound->rate / RATE, channel);
        noise += pow(cooked->samples[channel * count + i] - wanted, 2);
        signal += wanted * wanted;
    }
    return 10 * log10(noise / signal);
}

static void opus_keeps_its_time_level_speakers_loops_and_markers(void **state) {
    static const made_sound sounds[] = {
        {48000, 1, 0x4, 9001, {{0}}, 200, 0.5, true},
        {44100,
         2,
         0x3,
         9001,
         {{147, 4410, BELL_LOOP_PINGPONG}, {441, 882, BELL_LOOP_BACKWARD}},
         200,
         0.5,
         true},
        {44100, 2, 0xC, 8820, {{0}}, 200, 6, false}, // Far over full scale.
        {48000, 3, 0x7, 4000, {{0}}, 200, 0.5, false},
        {48000, 4, 0x33, 4000, {{0}}, 200, 0.5, false},
        {48000, 5, 0x37, 4000, {{0}}, 200, 0.5, false},
        {48000, 7, 0x70F, 4000, {{0}}, 200, 0.5, false},
        {8000, 6, 0x3F, 2000, {{0}}, 100, 0.5, false},
        {96000, 6, 0x707, 20000, {{0}}, 400, 0.5, false}, // The back centre is where 5.1 has its LFE.
        {22050, 8, 0x63F, 4410, {{0}}, 100, 0.5, false},
    };
    const project *it = *state;
    for (const made_sound *sound = sounds; sound < sounds + sizeof sounds / sizeof *sounds; sound++) {
        write_theme(it, sound);
        decoded *source = decode_path(it->theme.text),
                *cooked = cook_theme(it, "\"encoding\": \"opus\"", "opus");
        assert_int_equal(source->facts->speaker_mask, sound->speaker_mask);
        assert_int_equal(source->facts->marker_count, 3 * sound->has_markers);
        check_facts(source->facts, cooked->facts);
        for (uint32_t c = 0; c < sound->channel_count; c++)
            if (c != 3 || !(sound->speaker_mask & 0x8)) // The LFE keeps only its bass.
                assert_at_most(error_db(sound, cooked, c), -22);
        decoded_free(source);
        decoded_free(cooked);
    }
}

static void resampling_keeps_the_top_of_the_band_and_folds_nothing_into_it(void **state) {
    static const struct {
        uint32_t rate;
        double written_hz, heard_hz, least_db, most_db;
    } cases[] = {{44100, 19000, 19000, -0.3, 0.3},
                 {96000, 19000, 19000, -0.3, 0.3},
                 {22050, 9000, 13050, -200, -80},
                 {96000, 30000, 18000, -200, -80}};
    const project *it = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const uint32_t rate = cases[i].rate;
        write_theme(it,
                    &(made_sound){rate, 1, 0x4, rate / 5, {{0}}, 8 * rate / cases[i].written_hz, 1, false});
        decoded *cooked = cook_theme(it, "\"encoding\": \"opus\", \"kbps_per_channel\": 256", "opus");
        const stage heard = {
            .rate = RATE, .channel_count = 1, .samples = cooked->samples, .frame_count = RATE / 5};
        assert_between(bell_db_from_gain(2 * stage_tone(&heard, 0, 0, RATE / 5, cases[i].heard_hz)),
                       cases[i].least_db, cases[i].most_db);
        decoded_free(cooked);
    }
}

static void opus_has_the_exact_length_around_a_packets_edge(void **state) {
    static const uint32_t lengths[] = {1, 2, 839, 840, 841, 959, 960, 961};
    const project *it = *state;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (uint32_t loop_end = 0; loop_end <= lengths[i]; loop_end += lengths[i]) {
            write_theme(it,
                        &(made_sound){
                            RATE, 1, 0x4, lengths[i], {{0, loop_end, BELL_LOOP_FORWARD}}, 3000, 1e-4, false});
            decoded *cooked = cook_theme(it, "\"encoding\": \"opus\"", "opus");
            assert_int_equal(cooked->facts->frame_count, lengths[i]);
            decoded_free(cooked);
        }
    }
    write_theme(it, &(made_sound){192000, 1, 0x4, 2, {{0, 2, BELL_LOOP_FORWARD}}, 3000, 0.5, false});
    decoded *cooked = cook_theme(it, "\"encoding\": \"opus\"", "opus");
    assert_int_equal(cooked->facts->loop_count, 1);
    decoded_free(cooked);
}

// The fourth difference leaves next to nothing of low tones, and three times the height of a step.
static double step_at_joint(const float *samples, bell_loop loop) {
    static const double weights[] = {1, -4, 6, -4, 1};
    const uint32_t length = loop.end_frame - loop.start_frame;
    double worst = 0;
    for (uint32_t first = length - 4; first < length; first++) {
        double sum = 0;
        for (uint32_t i = 0; i < 5; i++)
            sum += weights[i] * samples[loop.start_frame + (first + i) % length];
        worst = fmax(worst, fabs(sum) / 3);
    }
    return worst;
}

// None of the lengths is a whole number of frames at 48 kHz, or of packets.
static void an_opus_loop_joins_without_a_click(void **state) {
    static const made_sound sounds[] = {
        {48000, 2, 0x3, 25001, {{0, 25001, BELL_LOOP_FORWARD}}, 25001 / 57.0, 0.7, false},
        {44100, 2, 0x3, 25003, {{0}}, 25003 / 57.0, 0.7, false},
        {44100, 1, 0x4, 35003, {{10000, 35003, BELL_LOOP_FORWARD}}, 25003 / 57.0, 0.7, false},
        {22050, 1, 0x4, 20000, {{5000, 15003, BELL_LOOP_FORWARD}}, 10003 / 57.0, 0.7, false},
        {96000, 1, 0x4, 901, {{0, 901, BELL_LOOP_FORWARD}}, 901, 0.7, false},
    };
    const project *it = *state;
    for (const made_sound *sound = sounds; sound < sounds + sizeof sounds / sizeof *sounds; sound++) {
        write_theme(it, sound);
        decoded *cooked = cook_theme(it, "\"encoding\": \"opus\", \"kbps_per_channel\": 48", "opus");
        const audio_facts *facts = cooked->facts;
        const bell_loop loop = facts->loop_count ? facts->loops[0] : (bell_loop){0, facts->frame_count, 0};
        assert_at_most(bell_db_from_gain(step_at_joint(cooked->samples, loop)), -50);
        decoded_free(cooked);
    }
}

static void opus_follows_its_bit_rate_and_seeks_exactly_at_the_lowest(void **state) {
    const project *it = *state;
    const double seconds = (double)THEME_FRAMES / RATE;
    decoded *thin = cook_theme(it, "\"encoding\": \"opus\", \"kbps_per_channel\": 6", "opus");
    decoded *usual = cook_theme(it, "\"encoding\": \"opus\"", "opus");
    assert_between((double)thin->content.byte_count * 8 / seconds, 8000, 18000);
    assert_between((double)usual->content.byte_count * 8 / seconds, 100000, 140000);
    check_seeks(thin, 10);
    check_seeks(usual, 10);
    decoded_free(thin);
    decoded_free(usual);
}

static void check_format(const project *it, const char *guid, const char *format) {
    decoded *cooked = decode_path(project_artifact(it, guid).text);
    assert_string_equal(cooked->facts->format, format);
    decoded_free(cooked);
}

#define COOK_WITH(it, ...) run_bellcote("cook", (it)->audio.text, "-o", (it)->pack.text, __VA_ARGS__)

static void options_are_defaults_that_verify_remembers(void **state) {
    const project *it = *state;
    file_copy(AUDIO_FILES "wav/s16.wav", it->hit.text);
    write_theme(it, &(made_sound){RATE, 2, 0x3, 9000, {{0}}, 200, 0.5, false});
    assert_contains(COOK_WITH(it, "--encoding", "flac", "--stream-encoding", "opus").output, "2 cooked");
    check_format(it, HIT_GUID, "flac");
    check_format(it, THEME_GUID, "opus");
    assert_int_equal(run_bellcote("verify", it->pack.text).exit_code, 0);
    assert_contains(
        COOK_WITH(it, "--encoding=flac", "--stream-encoding=opus", "--kbps-per-channel=32").output,
        "1 cooked, 1 unchanged");

    set_theme(it, "\"encoding\": \"source\"");
    assert_contains(run_bellcote("verify", it->pack.text).output, "its encoding has changed");
    assert_int_equal(COOK_WITH(it, "--encoding", "opus").exit_code, 0);
    check_format(it, HIT_GUID, "opus");
    check_format(it, THEME_GUID, "wav");

    assert_contains(COOK_WITH(it, "--encoding", "aac").errors, "must be source, pcm, flac, opus");
    assert_int_equal(COOK_WITH(it, "--kbps-per-channel", "64000").exit_code, 2);
    assert_int_equal(COOK_WITH(it, "--bits", "32").exit_code, 2);
}

static void a_default_leaves_what_it_would_harm_or_swell(void **state) {
    static const char *const cases[][4] = {
        {"vorbis/cover_art.ogg", "opus", "vorbis", ""},
        {"wav/ima_adpcm_stereo.wav", "opus", "wav", ""},
        {"tiny/one_frame.wav", "flac", "wav", ""},
        {"flac/s24_192000.flac", "opus", "opus", ""},
        {"gapless/loop_vbr.mp3", "pcm", "wav", ""},
        {"wav/f32_over_full_scale.wav", "flac", "wav", "would clip"},
    };
    const project *it = *state;
    file_remove(it->theme.text);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        file_copy(path_join(AUDIO_FILES, cases[i][0]).text, it->hit.text);
        const program_result result = COOK_WITH(it, "--encoding", cases[i][1]);
        assert_int_equal(result.exit_code, 0);
        assert_contains(result.errors, cases[i][3]);
        check_format(it, HIT_GUID, cases[i][2]);
    }
}

static void opus_by_default_encodes_a_module_with_its_loop(void **state) {
    skip_without(OPENMPT);
    const project *it = *state;
    const song tune = {2, CELLS({0, 0, 0, SONG_NOTE, 0}, {0, 3, 0, SONG_BREAK, 0}, {1, 5, 0, SONG_BREAK, 0}),
                       .restart_order = 1};
    const file_content file = made_module(TRACKER_XM, tune);
    file_write(it->hit.text, file.bytes, file.byte_count);
    free(file.bytes);
    file_remove(it->theme.text);
    assert_int_equal(COOK_WITH(it, "--encoding", "flac").exit_code, 0);
    check_format(it, HIT_GUID, "module");
    assert_int_equal(COOK_WITH(it, "--encoding", "opus").exit_code, 0);
    decoded *cooked = decode_path(project_artifact(it, HIT_GUID).text);
    assert_string_equal(cooked->facts->format, "opus");
    assert_int_equal(cooked->facts->loop_count, 1);
    assert_int_equal(cooked->facts->loops[0].start_frame, 4 * ROW_FRAMES);
    assert_int_equal(cooked->facts->loops[0].end_frame, 10 * ROW_FRAMES);
    decoded_free(cooked);
}

static void a_games_own_format_goes_in_unread_if_its_settings_say_so(void **state) {
    const project *it = *state;
    file_write(it->theme.text, "GAME sound", 10);
    project_cook(it, 1);
    set_theme(it, "\"encoding\": \"custom\"");
    assert_int_equal(COOK_WITH(it, "--encoding", "opus").exit_code, 0);
    const file_content artifact = file_read(project_artifact(it, THEME_GUID).text);
    assert_string_equal((const char *)artifact.bytes, "GAME sound");
    free(artifact.bytes);
    assert_int_equal(run_bellcote("verify", it->pack.text).exit_code, 0);
    file_write(it->theme.text, "", 0);
    assert_contains(project_cook(it, 1).errors, "it is empty");
}

static void a_second_cook_gives_the_same_pack_and_settings_keep_their_fields(void **state) {
    const project *it = *state;
    settings_file_write(it->hit.text, "{\"encoding\": \"flac\", \"bits\": 16}");
    write_theme(it, &(made_sound){44100, 2, 0x3, 9000, {{10, 9000, BELL_LOOP_FORWARD}}, 200, 0.5, true});
    set_theme(it, "\"encoding\": \"opus\"");
    project_cook(it, 0);
    const file_content first = file_read(it->index.text);
    file_remove(it->index.text);
    assert_contains(project_cook(it, 0).output, "2 cooked");
    const file_content second = file_read(it->index.text);
    assert_string_equal((const char *)first.bytes, (const char *)second.bytes);
    free(first.bytes);
    free(second.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(flac_and_pcm_keep_every_sample_loop_and_marker),
        project_test(floats_are_rounded_only_on_request_and_never_clipped),
        project_test(opus_keeps_its_time_level_speakers_loops_and_markers),
        project_test(resampling_keeps_the_top_of_the_band_and_folds_nothing_into_it),
        project_test(opus_has_the_exact_length_around_a_packets_edge),
        project_test(an_opus_loop_joins_without_a_click),
        project_test(opus_follows_its_bit_rate_and_seeks_exactly_at_the_lowest),
        project_test(options_are_defaults_that_verify_remembers),
        project_test(a_default_leaves_what_it_would_harm_or_swell),
        project_test(opus_by_default_encodes_a_module_with_its_loop),
        project_test(a_games_own_format_goes_in_unread_if_its_settings_say_so),
        project_test(a_second_cook_gives_the_same_pack_and_settings_keep_their_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
