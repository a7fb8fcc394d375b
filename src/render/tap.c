// Copies the sound at a point of a voice or bus into reports.
#include "render/tap.h"

#include "base/assert.h"
#include "base/maths.h"
#include "dsp/analysis/loudness.h"
#include "render/state.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_CHUNKS = BELL_BLOCK_FRAMES / WIRE_CHUNK_FRAMES
};

// A block of planar channels, to be taken times `gain`.
typedef struct tapped_sound {
    const float *samples;
    speaker_layout layout;
    float gain;
} tapped_sound;

static void place(mixer *mix, uint32_t number, uint32_t resource) {
    BELL_ASSERT(number < BELL_MAX_TAPS);
    tap_list *list = &mix->taps;
    const wire_tap *old = list->by_number[number];
    if (old) {
        uint32_t *link = &((tap_set *)mix->resources[old->set_resource])->first_resource;
        while (mix->resources[*link] != old)
            link = &((wire_tap *)mix->resources[*link])->next_resource;
        *link = old->next_resource;
    }
    wire_tap *tap = list->by_number[number] = mix->resources[resource];
    if (tap) {
        tap_set *set = mix->resources[tap->set_resource];
        tap->next_resource = set->first_resource;
        set->first_resource = resource;
    }
    list->count = bell_max32(list->count, number + 1);
    while (list->count && !list->by_number[list->count - 1])
        list->count--;
}

void bell_taps_apply(mixer *mix, const wire_command *command) {
    if (command->operation == WIRE_TAP_PLACE)
        place(mix, command->target, ((const wire_tap_place *)command)->resource);
    else
        mix->taps.seen_frame = ((const wire_tap_seen *)command)->frame;
}

static loudness_meter *meter_of(wire_tap *tap) {
    return (loudness_meter *)((char *)tap + tap->meter_offset);
}

static void convert(const mixer *mix, float *out, uint32_t output_count, tapped_sound sound) {
    memset(out, 0, sizeof(float) * BELL_BLOCK_FRAMES * output_count);
    if (!sound.layout.channel_count)
        return;
    float matrix[BELL_MATRIX_SIZE];
    bell_matrix_direct(matrix, sound.layout, output_count);
    for (uint32_t input = 0; input < sound.layout.channel_count; input++)
        for (uint32_t output = 0; output < output_count; output++)
            if (matrix[input * output_count + output] != 0)
                mix->kernels.mix.add(out + output * BELL_BLOCK_FRAMES,
                                     sound.samples + input * BELL_BLOCK_FRAMES,
                                     matrix[input * output_count + output] * sound.gain, 0);
}

// Column by column, so that compilers use vectors with no change to the order of summation.
static void measure(wire_chunk *chunk, tapped_sound sound) {
    enum {
        COLUMNS = 4
    };
    float squares[COLUMNS] = {0}, peaks[COLUMNS] = {0};
    for (uint32_t channel = 0; channel < sound.layout.channel_count; channel++) {
        const float *samples = sound.samples + channel * BELL_BLOCK_FRAMES;
        for (int i = 0; i < WIRE_CHUNK_FRAMES; i += COLUMNS) {
            for (int column = 0; column < COLUMNS; column++) {
                const float sample = samples[i + column] * sound.gain;
                squares[column] += sample * sample;
                peaks[column] = bell_maxf(peaks[column], fabsf(sample));
            }
        }
    }
    chunk->mean_square = (squares[0] + squares[1] + squares[2] + squares[3]) /
                         (float)(WIRE_CHUNK_FRAMES * bell_max32(sound.layout.channel_count, 1));
    chunk->peak = bell_maxf(bell_maxf(peaks[0], peaks[1]), bell_maxf(peaks[2], peaks[3]));
}

// Sound with no channels is silence.
static void record(const mixer *mix, wire_tap *tap, tapped_sound sound) {
    planar_block converted;
    convert(mix, converted, 1, sound);
    wire_chunk *chunks = &tap->chunks[bell_chunk_index(mix->frame, 0, tap->chunk_count)];
    for (int i = 0; i < BLOCK_CHUNKS; i++) {
        memcpy(chunks[i].mono, converted + i * WIRE_CHUNK_FRAMES, sizeof chunks[i].mono);
        measure(&chunks[i], (tapped_sound){sound.samples + i * WIRE_CHUNK_FRAMES, sound.layout, sound.gain});
        tap->max_peak = bell_maxf(tap->max_peak, chunks[i].peak);
    }
    if (!tap->meter_offset)
        return;
    if (tap->channel == BELL_ALL_CHANNELS)
        convert(mix, converted, mix->config.channel_count, sound);
    bell_loudness_add(meter_of(tap), converted);
}

static bool is_finite(const mixer *mix, tapped_sound sound) {
    for (uint32_t channel = 0; channel < sound.layout.channel_count; channel++)
        if (!isfinite(mix->kernels.mix.peak(sound.samples + channel * BELL_BLOCK_FRAMES) * sound.gain))
            return false;
    return true;
}

void bell_taps_listen(mixer *mix, tap_set *taps, bool is_after_effects, const float *samples,
                      speaker_layout layout, float gain) {
    for (wire_tap *tap = mix->resources[taps->first_resource]; tap;
         tap = mix->resources[tap->next_resource]) {
        if ((tap->point == BELL_TAP_AFTER_EFFECTS) != is_after_effects ||
            tap->channel >= (int32_t)layout.channel_count)
            continue;
        const tapped_sound sound =
            tap->channel == BELL_ALL_CHANNELS
                ? (tapped_sound){samples, layout, gain}
                : (tapped_sound){samples + tap->channel * BELL_BLOCK_FRAMES, bell_usual_layout(1), gain};
        tap->has_heard = is_finite(mix, sound);
        if (tap->has_heard)
            record(mix, tap, sound);
    }
}

void bell_taps_finish_block(mixer *mix) {
    for (uint32_t number = 0; number < mix->taps.count; number++) {
        wire_tap *tap = mix->taps.by_number[number];
        if (!tap)
            continue;
        if (!tap->has_heard)
            record(mix, tap, (tapped_sound){.samples = mix->output});
        tap->has_heard = false;
    }
}

static size_t report_tap(const mixer *mix, uint32_t number, wire_tap_report *report) {
    wire_tap *tap = mix->taps.by_number[number];
    const loudness_reading loudness = tap->meter_offset
                                          ? bell_loudness_read(meter_of(tap))
                                          : (loudness_reading){-INFINITY, -INFINITY, -INFINITY, 0};
    const uint32_t count =
        (uint32_t)bell_min64((mix->frame - mix->taps.seen_frame) / WIRE_CHUNK_FRAMES, tap->chunk_count);
    *report = (wire_tap_report){.number = number,
                                .chunk_count = count,
                                .max_peak = tap->max_peak,
                                .momentary_lufs = loudness.momentary_lufs,
                                .short_term_lufs = loudness.short_term_lufs,
                                .integrated_lufs = loudness.integrated_lufs,
                                .range_lu = loudness.range_lu};
    for (uint32_t i = 0; i < count; i++)
        report->chunks[i] = tap->chunks[bell_chunk_index(mix->frame, count - i, tap->chunk_count)];
    return bell_tap_report_bytes(count);
}

uint32_t bell_taps_report(mixer *mix, void *section) {
    size_t byte_count = 0;
    for (uint32_t number = 0; number < mix->taps.count; number++)
        if (mix->taps.by_number[number])
            byte_count += report_tap(mix, number, (wire_tap_report *)((char *)section + byte_count));
    return (uint32_t)byte_count;
}
