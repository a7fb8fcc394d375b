// Says each kind of case, whose parameters are Web Audio's, in the engine's public API.
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double parameter(trial *run, const char *key) {
    return trial_number(run, run->params, key);
}

static bool is_on(const trial *run, const char *key) {
    return json_is_true(json_object_get(run->params, key));
}

static float seconds_of(trial *run, const json_t *object, const char *key) {
    return (float)trial_count(run, object, key) / (float)run->rate;
}

// Takes over the samples.
static bell_clip load(trial *run, signal_buffer sound, uint32_t rate) {
    bell_clip clip = {0};
    trial_check(run, bell_clip_load_pcm(run->engine, sound.samples, sound.frame_count, sound.channel_count,
                                        rate, NULL, &clip));
    free(sound.samples);
    return clip;
}

static bell_voice play(trial *run, bell_clip clip, const bell_play_options *options) {
    bell_voice voice = {0};
    trial_check(run, bell_play(run->engine, clip, options, &voice));
    return voice;
}

static bell_voice play_input(trial *run, const bell_play_options *options) {
    return play(run, load(run, trial_read(run, run->entry, "input"), run->rate), options);
}

static void play_through(trial *run, const bell_effect_options *effect) {
    trial_check(run, bell_bus_add_effect(run->engine, bell_sfx_bus, effect, NULL));
    play_input(run, NULL);
}

static bool has_speaker_rules(uint32_t channel_count) {
    return channel_count <= 2 || channel_count == 4 || channel_count == 6;
}

// Web Audio knows no speakers in the other layouts, and keeps their first channels. Bellcote loses none, so a
// game that wants this lays the channels out itself.
static void run_mix(trial *run) {
    const signal_buffer input = trial_read(run, run->entry, "input");
    signal_buffer laid_out = {NULL, input.frame_count, run->output.channel_count};
    if (has_speaker_rules(input.channel_count) && has_speaker_rules(laid_out.channel_count)) {
        play(run, load(run, input, run->rate), NULL);
        return;
    }
    laid_out.samples = calloc((size_t)input.frame_count * laid_out.channel_count + 1, sizeof(float));
    for (size_t frame = 0; laid_out.samples && frame < input.frame_count; frame++)
        for (uint32_t c = 0; c < input.channel_count && c < laid_out.channel_count; c++)
            laid_out.samples[frame * laid_out.channel_count + c] =
                input.samples[frame * input.channel_count + c];
    free(input.samples);
    play(run, load(run, laid_out, run->rate), NULL);
}

static void run_gain(trial *run) {
    bell_play_options options = bell_play_defaults();
    options.gain = parameter(run, "gain");
    const bell_voice voice = play_input(run, &options);
    if (json_object_get(run->params, "stopFrame"))
        trial_check(run,
                    bell_voice_stop_at(run->engine, voice, trial_count(run, run->params, "stopFrame"), 0));
    const json_t *ramps = json_object_get(run->params, "ramps");
    for (size_t i = 0; i < json_array_size(ramps); i++) {
        const json_t *ramp = json_array_get(ramps, i);
        trial_run_to(run, trial_count(run, ramp, "frame"));
        trial_check(run, bell_voice_set_gain(run->engine, voice, trial_number(run, ramp, "value"),
                                             seconds_of(run, ramp, "frames")));
    }
}

static void run_crossfade(trial *run) {
    bell_play_options options = bell_play_defaults();
    options.key = "channel";
    options.gain = parameter(run, "gain");
    play_input(run, &options);
    trial_run_to(run, trial_count(run, run->params, "frame"));
    options.gain = parameter(run, "nextGain");
    options.crossfade_seconds = seconds_of(run, run->params, "frames");
    options.crossfade_curve = BELL_FADE_LINEAR;
    play(run, load(run, trial_read(run, run->params, "nextInput"), run->rate), &options);
}

static void run_biquad(trial *run) {
    static const char *const types[] = {"lowpass", "highpass", "bandpass",  "notch", "allpass",
                                        "peaking", "lowshelf", "highshelf", NULL};
    bell_effect_options filter =
        bell_effect_defaults(BELL_EFFECT_LOWPASS + trial_choice(run, run->params, "type", types));
    const bool has_q_in_db = filter.type == BELL_EFFECT_LOWPASS || filter.type == BELL_EFFECT_HIGHPASS;
    filter.frequency_hz = parameter(run, "frequency") * exp2(parameter(run, "detune") / 1200);
    filter.q = has_q_in_db ? pow(10, parameter(run, "Q") / 20) : parameter(run, "Q");
    filter.gain_db = parameter(run, "gain");
    play_through(run, &filter);
}

// Free the result.
static double *read_numbers(trial *run, const char *key, uint32_t *count) {
    const json_t *array = json_object_get(run->params, key);
    double *numbers = trial_allocate(run, json_array_size(array), sizeof *numbers);
    for (*count = 0; numbers && *count < json_array_size(array); ++*count)
        numbers[*count] = json_number_value(json_array_get(array, *count));
    return numbers;
}

static void run_iir(trial *run) {
    bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_IIR);
    double *numerator = read_numbers(run, "feedforward", &filter.numerator_count);
    double *denominator = read_numbers(run, "feedback", &filter.denominator_count);
    filter.numerator = numerator;
    filter.denominator = denominator;
    play_through(run, &filter);
    free(numerator);
    free(denominator);
}

static void run_stereo_panner(trial *run) {
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_PANNED;
    options.pan = parameter(run, "pan");
    play_input(run, &options);
}

static bell_vec3 read_vector(trial *run, const json_t *object, const char *key) {
    double x = 0, y = 0, z = 0;
    if (json_unpack(json_object_get(object, key), "[FFF!]", &x, &y, &z) != 0)
        trial_fail(run, "\"%s\" is not three numbers", key);
    return (bell_vec3){x, y, z};
}

static void run_panner(trial *run) {
    static const char *const curves[] = {"inverse", "linear", "exponential", NULL};
    static const char *const models[] = {"HRTF", "equalpower", NULL};
    const json_t *pose = json_object_get(run->params, "listener");
    bell_listener listener = bell_listener_defaults();
    listener.position = read_vector(run, pose, "position");
    listener.forward = read_vector(run, pose, "forward");
    listener.up = read_vector(run, pose, "up");
    trial_check(run, bell_set_listener(run->engine, &listener));

    bell_profile profile = bell_profile_defaults();
    profile.curve = trial_choice(run, run->params, "distanceModel", curves);
    profile.panning = BELL_PANNING_HRTF + trial_choice(run, run->params, "panningModel", models);
    profile.reference_distance = parameter(run, "refDistance");
    profile.max_distance = parameter(run, "maxDistance");
    profile.rolloff = parameter(run, "rolloffFactor");
    profile.cone_inner_degrees = parameter(run, "coneInnerAngle");
    profile.cone_outer_degrees = parameter(run, "coneOuterAngle");
    profile.cone_outer_gain = parameter(run, "coneOuterGain");

    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    options.profile = &profile;
    options.source.position = read_vector(run, run->params, "position");
    options.source.direction = read_vector(run, run->params, "orientation");
    play_input(run, &options);
}

static void run_delay(trial *run) {
    bell_effect_options delay = bell_effect_defaults(BELL_EFFECT_DELAY);
    delay.time_seconds = delay.max_time_seconds = parameter(run, "delayTime");
    delay.feedback = parameter(run, "feedback");
    delay.wet = parameter(run, "wet");
    delay.dry = 1;
    play_through(run, &delay);
}

static void run_convolver(trial *run) {
    bell_effect_options convolution = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
    convolution.response = load(run, trial_read(run, run->params, "buffer"), run->rate);
    convolution.normalize = is_on(run, "normalize");
    convolution.wet = parameter(run, "wet");
    convolution.dry = parameter(run, "dry");
    play_through(run, &convolution);
}

static double distortion_at(double amount, double x) {
    return (3 + amount) * x * (PI / 9) / (PI + amount * fabs(x));
}

static void run_waveshaper(trial *run) {
    static const char *const factors[] = {"none", "2x", "4x", NULL};
    const json_t *given = json_object_get(run->params, "curve");
    const json_t *distortion = json_object_get(run->params, "distortion");
    const uint32_t count = given ? json_array_size(given) : trial_count(run, distortion, "samples");
    const double amount = given ? 0 : trial_number(run, distortion, "amount");
    float *curve = trial_allocate(run, count, sizeof *curve);
    for (uint32_t i = 0; curve && i < count; i++)
        curve[i] =
            given ? json_number_value(json_array_get(given, i)) : distortion_at(amount, 2.0 * i / count - 1);
    bell_effect_options shaper = bell_effect_defaults(BELL_EFFECT_SHAPER);
    shaper.curve = curve;
    shaper.curve_count = count;
    shaper.oversampling = 1 << trial_choice(run, run->params, "oversample", factors);
    play_through(run, &shaper);
    free(curve);
}

static void run_compressor(trial *run) {
    bell_effect_options compressor = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    compressor.threshold_db = parameter(run, "threshold");
    compressor.knee_db = parameter(run, "knee");
    compressor.ratio = parameter(run, "ratio");
    compressor.attack_seconds = parameter(run, "attack");
    compressor.release_seconds = parameter(run, "release");
    play_through(run, &compressor);
}

// A tap's own RMS is over the channels, and the reference is that of their mix.
static void read_level(trial *run, bell_tap tap, uint32_t window_frames) {
    float *waveform = trial_allocate(run, window_frames, sizeof *waveform);
    trial_check(run, bell_tap_read_waveform(run->engine, tap, waveform, window_frames));
    double sum = 0;
    for (uint32_t i = 0; waveform && i < window_frames; i++)
        sum += (double)waveform[i] * waveform[i];
    run->level = sqrt(sum / window_frames);
    free(waveform);
}

static void run_analyser(trial *run) {
    bell_tap_options options = bell_tap_defaults();
    options.window_frames = trial_count(run, run->params, "fftSize");
    options.smoothing = parameter(run, "smoothingTimeConstant");
    bell_tap tap = {0};
    trial_check(run, bell_bus_add_tap(run->engine, bell_sfx_bus, &options, &tap));
    play_input(run, NULL);
    run->bin_count = options.window_frames / 2;
    run->bins_db = trial_allocate(run, run->bin_count, sizeof *run->bins_db);
    const json_t *reads = json_object_get(run->params, "readFrames");
    for (size_t i = 0; i < json_array_size(reads); i++) {
        trial_run_to(run, trial_count_of(run, json_array_get(reads, i), "readFrames"));
        trial_check(run, bell_tap_read_spectrum(run->engine, tap, run->bins_db, run->bin_count));
    }
    read_level(run, tap, options.window_frames);
}

static void run_playback(trial *run) {
    bell_play_options options = bell_play_defaults();
    options.rate = parameter(run, "playbackRate");
    options.detune_cents = parameter(run, "detune");
    options.offset_seconds = parameter(run, "offset");
    options.loop = is_on(run, "loop");
    options.loop_start_seconds = parameter(run, "loopStart");
    if (parameter(run, "loopEnd") > 0)
        options.loop_end_seconds = parameter(run, "loopEnd");
    const uint32_t clip_rate = trial_count(run, run->params, "bufferSampleRate");
    const bell_voice voice = play(run, load(run, trial_read(run, run->entry, "input"), clip_rate), &options);
    const json_t *changes = json_object_get(run->params, "rateChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        trial_run_to(run, trial_count(run, change, "frame"));
        trial_check(run,
                    bell_voice_set_rate(run->engine, voice, trial_number(run, change, "playbackRate"), 0));
    }
}

static bell_layer read_layer(trial *run) {
    static const char *const waves[] = {"sine", "square", "triangle", "sawtooth", NULL};
    static const char *const sweeps[] = {"exponential", "linear", "none", NULL};
    static const char *const decays[] = {"linear", "none", NULL};
    bell_layer layer = bell_layer_defaults();
    layer.wave = trial_choice(run, run->params, "type", waves);
    layer.start_hz = parameter(run, "frequency");
    const int sweep = trial_choice(run, run->params, "sweep", sweeps);
    if (sweep <= BELL_SWEEP_LINEAR) {
        layer.sweep = sweep;
        layer.end_hz = parameter(run, "endFrequency");
    }
    layer.seconds = parameter(run, "duration");
    layer.attack_seconds = 0;
    layer.gain = parameter(run, "gain");
    layer.decay = BELL_DECAY_LINEAR + trial_choice(run, run->params, "decay", decays);
    return layer;
}

static void run_oscillator(trial *run) {
    const bell_layer layer = read_layer(run);
    bell_recipe recipe = bell_recipe_of(&layer, 1);
    recipe.sample_rate = run->rate;
    bell_error error;
    signal_buffer sound = {.channel_count = 1};
    if (bell_recipe_measure(&recipe, BELL_RECIPE_ONE_SHOT, &sound.frame_count, &error) != BELL_OK)
        trial_fail(run, "%s", error.message);
    sound.samples = trial_allocate(run, sound.frame_count, sizeof(float));
    if (bell_recipe_render(&recipe, BELL_RECIPE_ONE_SHOT, sound.samples, sound.frame_count, &error) !=
        BELL_OK)
        trial_fail(run, "%s", error.message);
    play(run, load(run, sound, run->rate), NULL);
}

static const struct {
    const char *name;
    void (*run)(trial *run);
} kinds[] = {
    {"gain", run_gain},
    {"crossfade", run_crossfade},
    {"biquad", run_biquad},
    {"iir", run_iir},
    {"stereo_panner", run_stereo_panner},
    {"panner", run_panner},
    {"hrtf", run_panner},
    {"compressor", run_compressor},
    {"delay", run_delay},
    {"convolver", run_convolver},
    {"waveshaper", run_waveshaper},
    {"analyser", run_analyser},
    {"playback", run_playback},
    {"mix", run_mix},
    {"oscillator", run_oscillator},
};

void trial_perform(trial *run) {
    const char *kind = trial_text(run, run->entry, "kind");
    for (size_t i = 0; trial_is_well(run) && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(kinds[i].name, kind) == 0) {
            kinds[i].run(run);
            trial_run_to(run, run->output.frame_count);
            return;
        }
    }
    trial_fail(run, "the kind \"%s\" is unknown", kind);
}
