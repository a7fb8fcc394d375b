// A mixer that owns copies of its resources, because control's are in another WebAssembly memory.
#include "host/wasm/render_exports.h"

#include "base/maths.h"
#include "base/memory.h"
#include "dsp/output_limiter.h"
#include "dsp/space/speakers.h"
#include "render/mixer.h"

#include <math.h>
#include <string.h>

struct worklet {
    mixer *mix;
    wire_config config;
    uint32_t speaker_count;
    float matrix[BELL_MATRIX_SIZE];
    output_limiter limiter;
    float output[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    const float *block; ///< The last that bell_worklet_fill mixed.
    uint32_t frames_in_hand, filled_frames;
    BELL_ARRAY(uint64_t) report;
    byte_span report_span;
    BELL_ARRAY(void *) resources; ///< By id.
    void **table;                 ///< The mixer's own table of them.
};

void *bell_worklet_allocate(size_t byte_count) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    return bell_allocate(&allocator, byte_count);
}

void bell_worklet_free(void *memory) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_free(&allocator, memory);
}

worklet *bell_worklet_open(const wire_config *config, uint32_t speaker_count) {
    const size_t own_bytes = bell_align(sizeof(worklet));
    worklet *self = bell_worklet_allocate(own_bytes + bell_mixer_bytes());
    if (!self)
        return NULL;
    *self = (worklet){.mix = bell_mixer_init((char *)self + own_bytes, config, BELL_ISA_BEST),
                      .config = *config,
                      .limiter = bell_output_limiter_for(config->rate)};
    bell_worklet_set_speakers(self, speaker_count);
    return self;
}

void bell_worklet_set_speakers(worklet *self, uint32_t speaker_count) {
    if (speaker_count == self->speaker_count)
        return;
    self->speaker_count = speaker_count;
    self->frames_in_hand = 0; // They are for the old speakers.
    bell_matrix_direct(self->matrix, bell_usual_layout(self->config.channel_count), speaker_count);
}

static bool make_room(worklet *self, const bell_allocator *allocator, const wire_packet *packet) {
    uint32_t room = self->resources.count;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));)
        while (command->family == WIRE_RESOURCES && command->target >= room)
            room = room ? 2 * room : WIRE_FIRST_RESOURCES;
    if (room == self->resources.count)
        return true;
    void **table = BELL_RESERVE(allocator, self->resources, room)
                       ? bell_allocate_zeroed(allocator, room, sizeof *table)
                       : NULL;
    if (!table)
        return false;
    bell_mixer_move_table(self->mix, table, room);
    bell_free(allocator, self->table);
    self->table = table;
    self->resources.count = room;
    return true;
}

bool bell_worklet_apply(worklet *self, const wire_packet *packet, void *const *resources,
                        size_t report_bytes) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    if (!BELL_RESERVE(&allocator, self->report, report_bytes / sizeof(uint64_t) + 1) ||
        !make_room(self, &allocator, packet))
        return false;
    self->report_span = (byte_span){self->report.items, report_bytes};
    bell_mixer_apply(self->mix, packet, resources);
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family != WIRE_RESOURCES)
            continue;
        if (command->operation == WIRE_UNBIND)
            bell_worklet_free(self->resources.items[command->target]);
        self->resources.items[command->target] = command->operation == WIRE_BIND ? *resources++ : NULL;
    }
    return true;
}

// The browser would keep only the first channels of 7.1, and would clip what its downmix of 5.1 adds up to.
static const float *fit_to_speakers(worklet *self, const float *mixed) {
    float peak = 0;
    for (uint32_t i = 0; i < self->speaker_count * BELL_BLOCK_FRAMES; i++) {
        float sum = 0;
        for (uint32_t channel = 0; channel < self->config.channel_count; channel++)
            sum += self->matrix[channel * self->speaker_count + i / BELL_BLOCK_FRAMES] *
                   mixed[channel * BELL_BLOCK_FRAMES + i % BELL_BLOCK_FRAMES];
        self->output[i] = sum;
        peak = bell_maxf(peak, fabsf(sum));
    }
    if (self->config.limits_output)
        bell_output_limit(&self->limiter, self->output, self->speaker_count, peak);
    return self->output;
}

const float *bell_worklet_render(worklet *self) {
    const float *mixed = bell_mixer_render_block(self->mix);
    return self->speaker_count == self->config.channel_count ? mixed : fit_to_speakers(self, mixed);
}

void bell_worklet_fill(worklet *self, float *samples, uint32_t frame_count) {
    for (self->filled_frames = 0; self->filled_frames < frame_count;) {
        if (!self->frames_in_hand) {
            self->block = bell_worklet_render(self);
            self->frames_in_hand = BELL_BLOCK_FRAMES;
        }
        const uint32_t count = bell_min32(frame_count - self->filled_frames, self->frames_in_hand);
        for (size_t channel = 0; channel < self->speaker_count; channel++)
            memcpy(samples + channel * frame_count + self->filled_frames,
                   self->block + (channel + 1) * BELL_BLOCK_FRAMES - self->frames_in_hand,
                   count * sizeof *samples);
        self->filled_frames += count;
        self->frames_in_hand -= count;
    }
}

uint32_t bell_worklet_block_offset(const worklet *self) {
    return self->filled_frames;
}

void bell_worklet_plan_windows(worklet *self) {
    bell_mixer_request_windows(self->mix);
}

const byte_span *bell_worklet_report(worklet *self) {
    if (!self->report.items)
        return NULL;
    bell_mixer_report(self->mix, (wire_report *)self->report.items);
    return &self->report_span;
}

void *bell_worklet_resource(worklet *self, uint32_t id) {
    return self->resources.items[id];
}
