// Decodes blocks of IMA, Apple and Microsoft ADPCM, which spend four bits on a sample.
#include "asset/codecs/pcm.h"

#include "base/assert.h"

#include <stdlib.h>

// The bytes that each channel has at the start of a block, and the size of Apple's packets.
enum {
    IMA_HEADER_BYTES = 4,
    MS_HEADER_BYTES = 7,
    APPLE_HEADER_BYTES = 2,
    APPLE_PACKET_BYTES = 34,
    APPLE_PACKET_FRAMES = 64,
};

static const int16_t ima_steps[] = {
    7,    8,     9,     10,    11,    12,    13,    14,    16,    17,    19,    21,    23,    25,    28,
    31,   34,    37,    41,    45,    50,    55,    60,    66,    73,    80,    88,    97,    107,   118,
    130,  143,   157,   173,   190,   209,   230,   253,   279,   307,   337,   371,   408,   449,   494,
    544,  598,   658,   724,   796,   876,   963,   1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,
    2272, 2499,  2749,  3024,  3327,  3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,
    9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
};

static int clamp(int64_t value, int low, int high) {
    return value < low ? low : value > high ? high : (int)value;
}

static int signed_16(const uint8_t *bytes) {
    return (int16_t)bell_little(bytes, 2);
}

static float to_float(int sample) {
    return (float)sample * 0x1p-15f;
}

static float ima_next(ima_state *state, int code) {
    const int last = BELL_COUNT_OF(ima_steps) - 1, index = clamp(state->step_index, 0, last),
              step = ima_steps[index];
    const int change =
        (step >> 3) + (code & 4 ? step : 0) + (code & 2 ? step >> 1 : 0) + (code & 1 ? step >> 2 : 0);
    state->sample = (int16_t)clamp(state->sample + (code & 8 ? -change : change), INT16_MIN, INT16_MAX);
    state->step_index = (int16_t)clamp(index + (code & 4 ? (code & 3) * 2 + 2 : -1), 0, last);
    return to_float(state->sample);
}

// After the headers, the channels take turns at four bytes each.
static void decode_ima(const uint8_t *block, uint32_t channel, uint32_t channel_count, uint32_t frame_count,
                       float *samples) {
    const uint8_t *own = block + IMA_HEADER_BYTES * channel;
    ima_state state = {(int16_t)signed_16(own), own[2]};
    samples[0] = to_float(state.sample);
    for (uint32_t i = 0; i + 1 < frame_count; i++)
        samples[i + 1] = ima_next(&state, own[(i / 8 + 1) * 4 * channel_count + i % 8 / 2] >> i % 2 * 4 & 15);
}

// The header has only the top 9 bits of the sample before. Where it agrees with the last packet's end, that
// has the other 7.
static void decode_apple(const uint8_t *packet, ima_state *state, float *samples) {
    const uint32_t header = bell_big(packet, APPLE_HEADER_BYTES);
    const ima_state stated = {(int16_t)(header & 0xFF80), (int16_t)(header & 0x7F)};
    if (stated.step_index != state->step_index || abs(stated.sample - state->sample) > 0x7F)
        *state = stated;
    for (uint32_t i = 0; i < APPLE_PACKET_FRAMES; i++)
        samples[i] = ima_next(state, packet[APPLE_HEADER_BYTES + i / 2] >> i % 2 * 4 & 15);
}

// Each field of the header, and then each code, comes once for every channel in turn.
static void decode_microsoft(const pcm_layout *layout, const uint8_t *block, uint32_t channel,
                             uint32_t frame_count, float *samples) {
    static const int growth[] = {230, 230, 230, 230, 307, 409, 512, 614, 768};
    const uint32_t channel_count = layout->channel_count;
    const int16_t *weights = layout->predictors[block[channel]];
    const uint8_t *fields = block + channel_count + 2 * channel;
    const uint8_t *codes = block + MS_HEADER_BYTES * channel_count;
    int64_t step = signed_16(fields);
    int newer = signed_16(fields + 2 * channel_count), older = signed_16(fields + 4 * channel_count);
    samples[0] = to_float(older);
    samples[1] = to_float(newer);
    for (uint32_t i = 2, place = channel; i < frame_count; i++, place += channel_count) {
        const int code = ((codes[place / 2] >> (place % 2 ? 0 : 4) & 15) ^ 8) - 8;
        const int64_t predicted = ((int64_t)newer * weights[0] + (int64_t)older * weights[1]) / 256;
        older = newer;
        newer = clamp(predicted + code * step, INT16_MIN, INT16_MAX);
        step = clamp(step * growth[code < 0 ? -code : code] / 256, 16, INT32_MAX);
        samples[i] = to_float(newer);
    }
}

uint32_t bell_adpcm_frame_count(const pcm_layout *layout, uint32_t byte_count) {
    const uint32_t channel_count = layout->channel_count, share = byte_count / channel_count;
    if (layout->encoding == PCM_APPLE_ADPCM)
        return share < APPLE_PACKET_BYTES ? 0 : APPLE_PACKET_FRAMES;
    if (layout->encoding == PCM_MS_ADPCM)
        return share < MS_HEADER_BYTES ? 0 : 2 + byte_count * 2 / channel_count - MS_HEADER_BYTES * 2;
    const uint32_t whole_turns = channel_count == 1 ? share : share / 4 * 4;
    return share < IMA_HEADER_BYTES ? 0 : 1 + (whole_turns - IMA_HEADER_BYTES) * 2;
}

void bell_adpcm_decode(const pcm_layout *layout, const uint8_t *block, uint32_t channel, uint32_t frame_count,
                       ima_state *state, float *samples) {
    BELL_ASSERT(frame_count && channel < layout->channel_count);
    if (layout->encoding == PCM_APPLE_ADPCM)
        decode_apple(block + APPLE_PACKET_BYTES * channel, state, samples);
    else if (layout->encoding == PCM_MS_ADPCM)
        decode_microsoft(layout, block, channel, frame_count, samples);
    else
        decode_ima(block, channel, layout->channel_count, frame_count, samples);
}
