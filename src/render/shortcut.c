// Mixes the voices that take their shortcut, to the same bits as bell_slot_mix.
#include "render/shortcut.h"

#include "base/inline.h"
#include "render/slot_walk.h"

enum {
    PREFETCH_SLOTS = 16,
    LINE_BYTES = 64,
    MOST_WAITING = 64
};

// WebAssembly has no prefetch. Plain loads do stall, but a batch of them waits for all its misses at once.
// A HINT is for memory that is likely to be near, and so is not worth a load.
#ifdef __wasm__
// It keeps the byte, or the optimiser of the finished module, which knows nothing of `volatile`, drops the
// load.
static inline void touch(const char *byte) {
    const volatile char kept = *byte;
    (void)kept;
}

#define PREFETCH(byte) touch(byte)
#define PREFETCH_BATCH 16
#define PREFETCH_LINES 1
#define HINT(byte) (void)(byte)
#else
#define PREFETCH(byte) __builtin_prefetch(byte)
#define PREFETCH_BATCH 1
#define PREFETCH_LINES 5 // At a time, so that the usual speeds all take the same branches.
#define HINT(byte) __builtin_prefetch(byte)
#endif

// The sample of a channel at the position.
static inline const void *samples_of(const slot_shortcut *shortcut, uint32_t channel) {
    const size_t index = (size_t)channel * shortcut->frame_count + (size_t)(shortcut->position >> 32);
    return (const char *)shortcut->samples + index * bell_format_bytes(shortcut->format);
}

// Each voice reads a few lines from a different place, which no hardware prefetcher can foresee.
static inline void prefetch_samples(const slot *voice) {
    if (!voice || !voice->shortcut.block_count)
        return;
    const slot_shortcut *shortcut = &voice->shortcut;
    const size_t byte_count = ((size_t)(shortcut->how.step * BELL_BLOCK_FRAMES >> 32) + shortcut->how.reach) *
                              bell_format_bytes(shortcut->format);
    HINT(&voice->pan);
    for (uint32_t channel = 0; channel < shortcut->channel_count; channel++) {
        const char *first = samples_of(shortcut, channel);
        for (size_t offset = 0; offset < byte_count; offset += PREFETCH_LINES * LINE_BYTES)
            for (size_t line = 0; line < PREFETCH_LINES; line++)
                PREFETCH(first + offset + line * LINE_BYTES);
        PREFETCH(first + byte_count - 1);
    }
}

static inline bool is_resampled(const slot_shortcut *shortcut) {
    return shortcut->how.reach;
}

// A block of a channel as floats, without its scale: in `out`, or in the clip if it has them.
static inline const float *read_channel(mixer *mix, const slot_shortcut *shortcut, uint32_t channel,
                                        float *out) {
    const void *samples = samples_of(shortcut, channel);
    const uint32_t fraction = (uint32_t)shortcut->position;
    if (shortcut->format == SAMPLES_INT16 && is_resampled(shortcut))
        bell_resample_int16(&mix->kernels, mix->sinc, &shortcut->how, out, samples, fraction, mix->span);
    else if (shortcut->format == SAMPLES_INT16)
        mix->kernels.mix.widen(out, samples, BELL_BLOCK_FRAMES, 1);
    else if (is_resampled(shortcut))
        bell_resample(&mix->kernels, mix->sinc, &shortcut->how, out, samples, fraction, BELL_BLOCK_FRAMES);
    else
        return samples;
    return out;
}

// Reads all channels into `out`, times `gain`.
static void read_channels(mixer *mix, const slot_shortcut *shortcut, float *out, float gain) {
    for (uint32_t channel = 0; channel < shortcut->channel_count; channel++, out += BELL_BLOCK_FRAMES) {
        const float *samples = read_channel(mix, shortcut, channel, out);
        if (samples != out || gain != 1)
            mix->kernels.mix.scale(out, samples, gain);
    }
}

static inline void advance(slot_shortcut *shortcut) {
    shortcut->position += shortcut->how.step * BELL_BLOCK_FRAMES;
    shortcut->block_count--;
}

static inline void pair_gains(const panner *pan, float gain, float gains[2], float slopes[2]) {
    for (uint32_t side = 0; side < 2; side++)
        bell_panner_gain(pan, side, gain, gain, &gains[side], &slopes[side]);
}

static inline bool is_mono_to_stereo(const mixer *mix, const slot_shortcut *shortcut) {
    return shortcut->channel_count == 1 && mix->config.channel_count == 2;
}

static inline void end_panning(slot *voice) {
    voice->shortcut.bus->is_fed = true;
    voice->pan.glide_blocks -= voice->pan.glide_blocks > 0;
}

static inline void send_to_ears(mixer *mix, slot *voice, const float *mono, float gain) {
    bell_binaural_advance(&mix->kernels, mix->head, &voice->pan.binaural, mono, gain, &mix->ears);
    bell_binaural_add(&mix->kernels, &mix->ears, 1, 1, bell_bus_binaural(voice->shortcut.bus));
}

// Pans a block that has been read, and adds it to the voice's buses.
static inline void send_on(mixer *mix, slot *voice, const float *samples, float gain) {
    panner *pan = &voice->pan;
    mix_bus *bus = voice->shortcut.bus;
    if (bus && pan->uses_matrix && is_mono_to_stereo(mix, &voice->shortcut)) {
        float gains[2], slopes[2];
        pair_gains(pan, gain, gains, slopes);
        mix->kernels.mix.add_to_pair(bus->input, samples, gains, slopes);
        end_panning(voice);
    } else if (bus && pan->uses_matrix) {
        bell_panner_add(mix, pan, samples, bus->input, gain, gain);
        end_panning(voice);
    } else if (bus && voice->shortcut.channel_count == 1) {
        send_to_ears(mix, voice, samples, gain);
    } else {
        bell_routes_mix(mix, pan, samples, gain, BELL_BLOCK_FRAMES);
    }
}

// 16-bit samples that need no resampling go straight from the clip to the bus.
static inline void add_from_clip(mixer *mix, slot *voice) {
    const slot_shortcut *shortcut = &voice->shortcut;
    const float gain = shortcut->gain;
    float *out = shortcut->bus->input, gains[2], slopes[2];
    if (is_mono_to_stereo(mix, shortcut)) {
        pair_gains(&voice->pan, gain, gains, slopes);
        mix->kernels.mix.add_int16_to_pair(out, samples_of(shortcut, 0), gains, slopes);
    } else {
        for (uint32_t input = 0, entry = 0; input < shortcut->channel_count; input++) {
            for (uint32_t output = 0; output < mix->config.channel_count; output++) {
                bell_panner_gain(&voice->pan, entry++, gain, gain, gains, slopes);
                if (*gains != 0 || *slopes != 0)
                    mix->kernels.mix.add_int16(out + output * BELL_BLOCK_FRAMES, samples_of(shortcut, input),
                                               *gains, *slopes);
            }
        }
    }
    end_panning(voice);
}

static inline void mix_unmuffled(mixer *mix, slot *voice) {
    const slot_shortcut *shortcut = &voice->shortcut;
    if (shortcut->format == SAMPLES_INT16 && !is_resampled(shortcut) && shortcut->bus &&
        voice->pan.uses_matrix) {
        add_from_clip(mix, voice);
        return;
    }
    const float *samples = mix->voice_samples;
    float gain = shortcut->gain;
    if (shortcut->channel_count == 1) {
        samples = read_channel(mix, shortcut, 0, mix->voice_samples);
    } else {
        // For HRTF, the channels have their gain before they are mixed down.
        read_channels(mix, shortcut, mix->voice_samples, voice->pan.uses_binaural ? gain : 1);
        gain = voice->pan.uses_binaural ? 1 : gain;
    }
    send_on(mix, voice, samples, gain);
}

static bool is_muffled(const slot *voice) {
    return voice->shortcut.block_count && voice->shortcut.is_muffled;
}

// Reads and low-passes a voice, and as many of the muffled ones after it as fit, into `mix->muffled`. Each is
// still added to its bus in its turn, so that the order of the sum does not depend on the batches. Returns
// their blocks' end.
RARE static const float *muffle_ahead(mixer *mix, slot *first, slot_walk ahead) {
    slot *voices[BELL_LOWPASS_SIGNALS];
    uint32_t count = 0, channel_count = 0;
    for (slot *voice = first; voice && channel_count < BELL_LOWPASS_SIGNALS; voice = next_slot(&ahead)) {
        if (!is_muffled(voice))
            continue;
        if ((channel_count += voice->shortcut.channel_count) > BELL_LOWPASS_SIGNALS)
            break;
        prefetch_samples(voices[count++] = voice);
        HINT(&voice->low_pass);
    }
    float *samples = mix->muffled;
    for (uint32_t i = 0; i < count; i++) {
        const slot_shortcut *shortcut = &voices[i]->shortcut;
        read_channels(mix, shortcut, samples, shortcut->gain);
        bell_muffle_queue(&mix->muffles, &voices[i]->low_pass, samples, shortcut->channel_count);
        samples += shortcut->channel_count * BELL_BLOCK_FRAMES;
    }
    bell_muffle_run(&mix->kernels, &mix->muffles);
    return samples;
}

/// Voices with HRTF that wait to be mixed bus by bus, since the cache holds the filters' inputs for few buses
/// at once. Each bus still gets its voices in order.
typedef struct waiting_voices {
    uint32_t count;
    slot *voices[MOST_WAITING];
} waiting_voices;

static inline void prefetch_binaural(const mixer *mix, const slot *voice) {
    const binaural_voice *state = &voice->pan.binaural;
    for (const char *line = (const char *)state;
         line < (const char *)(state->history + mix->head->history_frames); line += LINE_BYTES)
        HINT(line);
}

RARE static void mix_waiting(mixer *mix, waiting_voices *waiting) {
    slot *sorted[MOST_WAITING];
    uint32_t count = 0;
    while (waiting->count) {
        const mix_bus *bus = waiting->voices[0]->shortcut.bus;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < waiting->count; i++) {
            slot *voice = sorted[count] = waiting->voices[kept] = waiting->voices[i];
            count += voice->shortcut.bus == bus;
            kept += voice->shortcut.bus != bus;
        }
        waiting->count = kept;
    }
    for (uint32_t i = 0; i < count; i++) {
        slot_shortcut *shortcut = &sorted[i]->shortcut;
        if (i + 1 < count)
            prefetch_binaural(mix, sorted[i + 1]);
        send_to_ears(mix, sorted[i], read_channel(mix, shortcut, 0, mix->voice_samples), shortcut->gain);
        advance(shortcut);
    }
}

static inline bool can_wait(const slot_shortcut *shortcut) {
    return shortcut->block_count && shortcut->bus && shortcut->channel_count == 1 && !shortcut->is_muffled;
}

void bell_shortcut_mix_voices(mixer *mix) {
    slot_walk walk = walk_slots(mix), ahead = walk;
    for (int i = 0; i < PREFETCH_SLOTS; i++)
        prefetch_samples(next_slot(&ahead));
    const float *muffled = mix->muffled, *muffled_end = muffled;
    waiting_voices waiting;
    waiting.count = 0;
    uint32_t count = 0;
    for (slot *voice; (voice = next_slot(&walk)); count++) {
        for (int i = 0; count % PREFETCH_BATCH == 0 && i < PREFETCH_BATCH; i++)
            prefetch_samples(next_slot(&ahead));
        slot_shortcut *shortcut = &voice->shortcut;
        const bool takes_shortcut = shortcut->block_count || bell_slot_begin_by_shortcut(mix, voice);
        if (voice->pan.uses_binaural) {
            if (!can_wait(shortcut) || waiting.count == MOST_WAITING)
                mix_waiting(mix, &waiting);
            if (can_wait(shortcut)) {
                waiting.voices[waiting.count++] = voice;
                continue;
            }
        }
        if (!takes_shortcut) {
            bell_slot_mix(mix, voice);
            continue;
        }
        if (shortcut->is_muffled) {
            if (muffled == muffled_end) {
                muffled = mix->muffled;
                muffled_end = muffle_ahead(mix, voice, walk);
            }
            send_on(mix, voice, muffled, 1);
            muffled += shortcut->channel_count * BELL_BLOCK_FRAMES;
        } else {
            mix_unmuffled(mix, voice);
        }
        advance(shortcut);
    }
    mix_waiting(mix, &waiting);
}
