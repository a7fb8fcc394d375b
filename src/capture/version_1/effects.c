// The effects of version 1. Each stored the numbers and ramps of every type, of which only its own are kept.
#include "capture/version_1/reader.h"

#include "base/maths.h"

#include <string.h>

// clang-format off
enum {
    GAIN, PAN, LOWPASS, HIGHPASS, BANDPASS, NOTCH, ALLPASS, PEAKING, LOWSHELF, HIGHSHELF, IIR, DELAY, SHAPER,
    DISTORTION, COMPRESSOR, LIMITER, CONVOLUTION, REVERB, SHAPED_REVERB, CUSTOM
};

static const char *const type_names[] = {
    "gain", "pan", "lowpass", "highpass", "bandpass", "notch", "allpass", "peaking", "lowshelf", "highshelf",
    "iir", "delay", "shaper", "distortion", "compressor", "limiter", "convolution", "reverb", "shaped_reverb"
};

enum {
    RAMP_COUNT = 23, OVERSAMPLING = 24, LOOKAHEAD = 25, DECAY = 26, PRE_DELAY = 27, LENGTH = 29,
    NUMBER_COUNT = 32
};

// In the order of their numbers, each with the first and the last type that has it.
static const struct {
    const char *name;
    uint32_t first, last;
} parameters[NUMBER_COUNT] = {
    {"wet", GAIN, CUSTOM},                 {"dry", GAIN, CUSTOM},
    {"bypass", GAIN, CUSTOM},              {"gain", GAIN, GAIN},
    {"pan", PAN, PAN},                     {"frequency", LOWPASS, HIGHSHELF},
    {"q", LOWPASS, PEAKING},               {"gain_db", PEAKING, HIGHSHELF},
    {"time", DELAY, DELAY},                {"feedback", DELAY, DELAY},
    {"amount", DISTORTION, DISTORTION},    {"threshold", COMPRESSOR, COMPRESSOR},
    {"knee", COMPRESSOR, COMPRESSOR},      {"ratio", COMPRESSOR, COMPRESSOR},
    {"attack", COMPRESSOR, COMPRESSOR},    {"release", COMPRESSOR, LIMITER},
    {"makeup", COMPRESSOR, COMPRESSOR},    {"range", COMPRESSOR, COMPRESSOR},
    {"ceiling", LIMITER, LIMITER},         {"value_0", CUSTOM, CUSTOM},
    {"value_1", CUSTOM, CUSTOM},           {"value_2", CUSTOM, CUSTOM},
    {"value_3", CUSTOM, CUSTOM},           {"max_time", DELAY, DELAY},
    {"oversampling", SHAPER, DISTORTION},  {"lookahead", COMPRESSOR, LIMITER},
    {"decay", REVERB, REVERB},             {"pre_delay", REVERB, SHAPED_REVERB},
    {"damping", REVERB, REVERB},           {"length", SHAPED_REVERB, SHAPED_REVERB},
    {"exponent", SHAPED_REVERB, SHAPED_REVERB}, {"seed", REVERB, SHAPED_REVERB},
};
// clang-format on

// The numerator, the denominator, the curve and the response follow it.
typedef struct old_design {
    uint32_t type, channel_count, is_spread_mono, normalize;
    uint32_t numerator_count, denominator_count, curve_count;
    uint32_t response_channel_count, response_frames, response_rate;
    float numbers[NUMBER_COUNT];
} old_design;

static bool has(uint32_t type, int parameter) {
    return type >= parameters[parameter].first && type <= parameters[parameter].last;
}

// The replay refuses a time that is out of range, but only after this has seen it.
static uint32_t frames_in(double seconds, uint32_t rate) {
    return seconds >= 0 && seconds <= 60 ? (uint32_t)(seconds * rate + 0.5) : 0;
}

static old_resource measure(const old_design *design, uint32_t rate) {
    old_resource effect = {(uint16_t)design->type, (uint16_t)design->channel_count, 0, 0};
    const float *numbers = design->numbers;
    if (has(design->type, OVERSAMPLING))
        effect.latency_frames = numbers[OVERSAMPLING] > 1 ? 32 : 0;
    else if (design->type == COMPRESSOR)
        effect.latency_frames = frames_in(numbers[LOOKAHEAD], rate);
    else if (design->type == LIMITER)
        effect.latency_frames = 32 + bell_max32(frames_in(numbers[LOOKAHEAD], rate), 32);
    else if (design->type == IIR)
        effect.length = bell_max32(design->numerator_count, design->denominator_count) - 1;
    else if (has(design->type, PRE_DELAY))
        effect.length = frames_in(numbers[PRE_DELAY], rate) +
                        frames_in(numbers[design->type == REVERB ? DECAY : LENGTH], rate);
    else if (design->response_rate)
        effect.length = (uint32_t)(((uint64_t)design->response_frames * rate + design->response_rate - 1) /
                                   design->response_rate);
    return effect;
}

static void save_count(old_reader *in, const char *name, uint32_t value) {
    bell_archive_count(&in->out, name, value, UINT32_MAX);
}

static void read_arrays(old_reader *in, old_design *design) {
    if (design->type == IIR) {
        bell_old_copy(in, "numerator", 8 * (uint64_t)design->numerator_count);
        bell_old_copy(in, "denominator", 8 * (uint64_t)design->denominator_count);
    } else if (design->type == SHAPER) {
        bell_old_copy(in, "curve", 4 * (uint64_t)design->curve_count);
    } else if (design->type == CONVOLUTION) {
        bell_archive_bytes(&in->out, "normalize", &design->normalize, sizeof design->normalize);
        bell_old_read(in, "response{");
        save_count(in, "rate", design->response_rate);
        save_count(in, "channel_count", design->response_channel_count);
        bell_old_copy(in, "samples", 4 * (uint64_t)design->response_channel_count * design->response_frames);
        bell_old_read(in, "}");
    }
}

void bell_old_effect_design(old_reader *in, old_resource *effect) {
    in->has_failed |= bell_old_peek(in, 0) > CUSTOM;
    const void *stored = bell_old_take(in, sizeof(old_design));
    if (!stored)
        return;
    old_design design;
    memcpy(&design, stored, sizeof design);
    *effect = measure(&design, in->context->rate);
    save_count(in, "channel_count", design.channel_count);
    save_count(in, "is_left_out", design.type == CUSTOM);
    if (design.type == CUSTOM)
        return;
    bell_archive_text(&in->out, "type", type_names[design.type]);
    save_count(in, "is_spread_mono", design.is_spread_mono);
    bell_old_read(in, "parameters{");
    for (int i = 0; i < NUMBER_COUNT; i++)
        if (has(design.type, i))
            bell_archive_bytes(&in->out, parameters[i].name, &design.numbers[i], sizeof(float));
    read_arrays(in, &design);
    bell_old_read(in, "}");
}

void bell_old_effect_parameter(old_reader *in) {
    const uint32_t parameter = bell_old_peek(in, 0);
    in->has_failed |= parameter >= RAMP_COUNT;
    if (bell_old_take(in, 4))
        bell_archive_text(&in->out, "parameter", parameters[parameter].name);
}

static void read_delay_line(old_reader *in, const char *name, const old_resource *effect) {
    if (!effect->latency_frames)
        return;
    bell_archive_enter(&in->out, name);
    if (bell_old_read(in, "cursor sound_frames held_frames"))
        bell_old_copy(in, "samples", 4 * (uint64_t)effect->latency_frames * effect->channel_count);
    bell_archive_leave(&in->out);
}

static void read_limiter(old_reader *in, const old_resource *effect) {
    bell_old_copy(in, "cuts", 4 * bell_old_read(in, "gain:8 cut_sum:8 cut_cursor cut_count"));
    bell_old_copy(in, "queue", 8 * bell_old_read(in, "frame queue_count"));
    bell_old_copy(in, "inputs", 640 * (uint64_t)effect->channel_count);
    bell_old_read(in, "last_points:64 last_blind_peaks:32");
    read_delay_line(in, "lookahead", effect);
}

// The response is cut into up to six levels of partitions, each four times as long as those before.
static void read_convolver(old_reader *in, const old_resource *effect) {
    const uint64_t block_count = bell_old_read(in, "block_count:8");
    bell_old_read(in, "ringing_frames");
    if (!block_count)
        return;
    const uint64_t tile_bytes = 1024 * (uint64_t)effect->channel_count;
    const uint64_t response_blocks = ((uint64_t)effect->length + 127) / 128;
    uint64_t longest = 1, last_count = response_blocks;
    while (last_count > 20 && longest < 1024) {
        longest *= 4;
        last_count = (response_blocks - (2 * longest - 2) + longest - 1) / longest;
    }
    bell_old_copy(in, "input", tile_bytes * 2 * longest);
    for (uint64_t tiles = 1; tiles <= longest; tiles *= 4) {
        bell_old_read(in, "level{");
        bell_old_copy(in, "segments", tile_bytes * tiles * (tiles == longest ? last_count : 6));
        bell_old_copy(in, "work", tile_bytes * tiles * 2);
        bell_old_read(in, "}");
    }
}

static void read_own_state(old_reader *in, const old_resource *effect) {
    const uint64_t channel_count = effect->channel_count;
    if (effect->type >= LOWPASS && effect->type <= HIGHSHELF) {
        bell_old_read(in, "has_shape warp:8 damping:8 input:8 band:8 low:8 integrators:128");
    } else if (effect->type == IIR) {
        bell_old_copy(in, "sums", 64 * (uint64_t)effect->length);
    } else if (effect->type == DELAY) {
        const uint64_t held_frames = bell_old_read(in, "cursor held_frames");
        bell_old_read(in, "quiet_frames");
        bell_old_copy(in, "lines", 4 * held_frames * channel_count);
    } else if (effect->type == SHAPER || effect->type == DISTORTION) {
        bell_old_read(in, "silent_blocks");
        bell_old_copy(in, "history", effect->latency_frames ? 3200 * channel_count : 0);
    } else if (effect->type == COMPRESSOR) {
        bell_old_read(in, "peak last_peak frames_in_span reduction_db gain");
        read_delay_line(in, "lookahead", effect);
    } else if (effect->type == LIMITER) {
        read_limiter(in, effect);
    } else if (effect->type >= CONVOLUTION && effect->type <= SHAPED_REVERB) {
        read_convolver(in, effect);
    }
}

void bell_old_effect_state(old_reader *in, const old_resource *effect) {
    bell_old_read(in, "parameters{");
    for (int i = 0; i < RAMP_COUNT; i++) {
        if (has(effect->type, i))
            bell_old_copy(in, parameters[i].name, 12);
        else
            bell_old_take(in, 12);
    }
    if (!bell_old_read(in, "} engaged:12 revealed:12 resumed:12 awake:12 moving_frames has_moved has_sound"))
        return;
    bell_old_read(in, "is_ringing dry_is_ringing");
    read_delay_line(in, "dry_delay", effect);
    bell_old_read(in, "dsp{");
    read_own_state(in, effect);
    bell_old_read(in, "}");
}
