// Partitioned overlap-save convolution, with partitions that grow along the response.
//
// Each level convolves one stretch of the response in partitions of n blocks. Whenever n blocks of input
// are complete, it starts a job on that segment, does an equal share in each of n blocks, and then plays the
// result. That takes 2n - 2 blocks, so that is where its stretch begins, and shorter levels cover the rest.
#include "dsp/convolver.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"
#include "dsp/fft.h"

#include <math.h>
#include <string.h>

// Input and response values below these become zero, so that their products are never denormal.
#define QUIETEST_INPUT 0x1p-40f
#define QUIETEST_RESPONSE 0x1p-60f

enum {
    MAX_LEVELS = 6,
    /// A partition is this many times as long as those of the level before.
    GROWTH = 4,
    /// Up to here, more partitions cost less than the transforms of another level.
    MAX_LAST_PARTITIONS = 20,
    // The cost of each kind of step, where copying a tile is 1.
    LOAD_COST = 1,
    PASS_COST = 4,
    LEAVES_COST = 8,
    PRODUCT_COST = 2,
};

/// A tile holds one block of each half of the folded window. Offsets count tiles.
typedef struct level {
    uint32_t tile_count, partition_count;
    uint32_t responses_offset; ///< Spectra by tile, response channel and partition.
    uint32_t segments_offset;  ///< Spectra of past input by tile and channel, each a ring.
    uint32_t work_offset;      ///< By job (one in hand, one playing), channel and tile.
} level;

struct convolver {
    /// Blocks since the input stopped being silent. Anything older counts as zero and is never read, so
    /// nothing needs clearing.
    uint64_t block_count;
    /// How many frames of tail are still to come.
    uint32_t ringing_frames;
    uint32_t channel_count, response_channel_count, response_frames;
    uint32_t input_offset, input_blocks; ///< A ring by block and channel.
    uint32_t level_count, tile_count;
    level levels[MAX_LEVELS];
    _Alignas(BELL_ALIGNMENT) fft_tile tiles[]; ///< The twiddles come first.
};

static uint32_t divide_up(uint32_t value, uint32_t divisor) {
    return (value + divisor - 1) / divisor;
}

static uint32_t delay_blocks(uint32_t tile_count) {
    return 2 * tile_count - 2;
}

static float flushed(float value, float quietest) {
    return fabsf(value) < quietest ? 0 : value;
}

static fft_tile *responses_of(convolver *self, const level *stretch, uint32_t tile, uint32_t channel) {
    const uint32_t row = tile * self->response_channel_count + channel;
    return self->tiles + stretch->responses_offset + row * stretch->partition_count;
}

static fft_tile *segments_of(convolver *self, const level *stretch, uint32_t tile, uint32_t channel) {
    const uint32_t row = tile * self->channel_count + channel;
    return self->tiles + stretch->segments_offset + row * stretch->partition_count;
}

static fft_tile *work_of(convolver *self, const level *stretch, uint64_t segment, uint32_t channel) {
    return self->tiles + stretch->work_offset +
           (segment % 2 * self->channel_count + channel) * stretch->tile_count;
}

static float *input_of(convolver *self, uint64_t block, uint32_t channel) {
    const size_t row = (block & (self->input_blocks - 1)) * self->channel_count + channel;
    return (float *)(self->tiles + self->input_offset) + row * BELL_BLOCK_FRAMES;
}

static void choose_levels(convolver *self) {
    const uint32_t response_blocks = divide_up(self->response_frames, BELL_BLOCK_FRAMES);
    for (uint32_t tile_count = 1;; tile_count *= GROWTH) {
        const uint32_t start = delay_blocks(tile_count);
        const uint32_t partitions_left = divide_up(response_blocks - start, tile_count);
        level *stretch = &self->levels[self->level_count++];
        *stretch = (level){.tile_count = tile_count, .partition_count = partitions_left};
        if (partitions_left <= MAX_LAST_PARTITIONS || self->level_count == MAX_LEVELS)
            return;
        stretch->partition_count = (delay_blocks(tile_count * GROWTH) - start) / tile_count;
    }
}

static uint32_t longest_partition_tiles(const convolver *self) {
    return self->levels[self->level_count - 1].tile_count;
}

static uint32_t reserve(convolver *self, uint32_t tile_count) {
    self->tile_count += tile_count;
    return self->tile_count - tile_count;
}

static void lay_out(convolver *self, uint32_t channel_count, uint32_t response_channel_count,
                    uint32_t response_frames) {
    memset(self, 0, sizeof *self);
    self->channel_count = channel_count;
    self->response_channel_count = response_channel_count;
    self->response_frames = response_frames;
    choose_levels(self);
    reserve(self, longest_partition_tiles(self));
    // A job reads two segments while a third arrives; four makes the ring a power of two.
    self->input_blocks = 4 * longest_partition_tiles(self);
    self->input_offset = reserve(self, self->input_blocks / 2 * channel_count);
    for (level *stretch = self->levels; stretch < self->levels + self->level_count; stretch++) {
        const uint32_t spectrum_tiles = stretch->tile_count * stretch->partition_count;
        stretch->responses_offset = reserve(self, spectrum_tiles * response_channel_count);
        stretch->segments_offset = reserve(self, spectrum_tiles * channel_count);
        stretch->work_offset = reserve(self, 2 * stretch->tile_count * channel_count);
    }
}

size_t bell_convolver_bytes(uint32_t channel_count, uint32_t response_channel_count,
                            uint32_t response_frames) {
    convolver plan;
    lay_out(&plan, channel_count, response_channel_count, response_frames);
    return sizeof plan + plan.tile_count * sizeof(fft_tile);
}

static void transform_partition(convolver *self, const kernel_table *kernels, const level *stretch,
                                uint32_t channel, uint32_t partition, const float *response, float scale) {
    const uint32_t tile_count = stretch->tile_count, point_count = tile_count * BELL_TILE_POINTS;
    const uint32_t start = delay_blocks(tile_count) * BELL_BLOCK_FRAMES + partition * point_count;
    const uint32_t frame_count = bell_min32(point_count, self->response_frames - start);
    fft_tile *work = work_of(self, stretch, 0, 0);
    for (uint32_t i = 0; i < frame_count; i++)
        work[i / BELL_TILE_POINTS].real[i % BELL_TILE_POINTS] = response[start + i] * scale;
    bell_fft_split(kernels, self->tiles, work, tile_count, tile_count / 4);
    const float inverse_gain = 1 / (float)point_count;
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        fft_tile *leaves = responses_of(self, stretch, tile, channel) + partition;
        kernels->fft.to_leaves(leaves, &work[tile], self->tiles, tile_count + tile);
        for (uint32_t i = 0; i < BELL_TILE_POINTS; i++) {
            leaves->real[i] = flushed(leaves->real[i] * inverse_gain, QUIETEST_RESPONSE);
            leaves->imaginary[i] = flushed(leaves->imaginary[i] * inverse_gain, QUIETEST_RESPONSE);
        }
    }
    // The next partition needs zeros, and what a kernel leaves here differs by instruction set.
    memset(work, 0, tile_count * sizeof *work);
}

convolver *bell_convolver_init(void *memory, const kernel_table *kernels, uint32_t channel_count,
                               const float *response, uint32_t response_channel_count,
                               uint32_t response_frames, float scale) {
    BELL_ASSERT(response_frames >= 1 && response_frames <= BELL_MAX_RESPONSE_FRAMES);
    BELL_ASSERT(response_channel_count >= 1 && response_channel_count <= BELL_MAX_CHANNELS);
    BELL_ASSERT(channel_count >= 1 && channel_count <= BELL_MAX_CHANNELS);
    convolver *self = memory;
    lay_out(self, channel_count, response_channel_count, response_frames);
    // Touching every page here spares the audio thread the page faults.
    memset(self->tiles, 0, self->tile_count * sizeof(fft_tile));
    bell_fft_twiddles_init(self->tiles, longest_partition_tiles(self), FFT_FOLDED);
    for (const level *stretch = self->levels; stretch < self->levels + self->level_count; stretch++)
        for (uint32_t channel = 0; channel < response_channel_count; channel++)
            for (uint32_t partition = 0; partition < stretch->partition_count; partition++)
                transform_partition(self, kernels, stretch, channel, partition,
                                    response + (size_t)channel * response_frames, scale);
    return self;
}

/// One block's share of one channel's job. The job is a row of stages, each a row of like steps.
typedef struct job {
    convolver *owner;
    const kernel_table *kernels;
    const level *stretch;
    uint64_t segment;
    uint32_t channel;
    fft_tile *work;
    uint32_t share_start, share_end; ///< In cost, from the start of the next stage.
} job;

typedef struct step_range {
    uint32_t first, end;
} step_range;

/// Moves past one stage of the job, and returns those of its steps that begin within this block's share.
static step_range take_stage(job *task, uint32_t step_count, uint32_t step_cost) {
    const uint32_t start = bell_min32(task->share_start, step_count * step_cost);
    const uint32_t end = bell_min32(task->share_end, step_count * step_cost);
    task->share_start -= start;
    task->share_end -= end;
    return (step_range){divide_up(start, step_cost), divide_up(end, step_cost)};
}

// A kernel copies a block in less time than the string instruction that GCC makes of memcpy takes to start.
static void load_window(job *task) {
    const uint32_t tile_count = task->stretch->tile_count;
    const step_range steps = take_stage(task, tile_count, LOAD_COST);
    for (uint32_t tile = steps.first; tile < steps.end; tile++) {
        fft_tile *to = &task->work[tile];
        const uint64_t block = task->segment * tile_count + tile;
        if (task->segment > 0)
            task->kernels->mix.scale(to->real, input_of(task->owner, block - tile_count, task->channel), 1);
        else
            memset(to->real, 0, sizeof to->real);
        task->kernels->mix.scale(to->imaginary, input_of(task->owner, block, task->channel), 1);
    }
}

static void run_pass(job *task, uint32_t stride, fft_pass *kernel) {
    const step_range steps = take_stage(task, task->stretch->tile_count / 4, PASS_COST);
    for (uint32_t index = steps.first; index < steps.end; index++) {
        const fft_step step = bell_fft_step(task->stretch->tile_count, stride, index);
        kernel(task->work + step.first_tile, stride, task->owner->tiles, step.node);
    }
}

static uint32_t filter_cost(const level *stretch) {
    return LEAVES_COST + PRODUCT_COST * stretch->partition_count;
}

/// Finishes each tile's transform, filters it and starts the way back, all while it is in the cache.
static void filter_tiles(job *task) {
    convolver *self = task->owner;
    const level *stretch = task->stretch;
    const step_range steps = take_stage(task, stretch->tile_count, filter_cost(stretch));
    // The ring fills backward, so that segments and partitions are both read forward.
    const uint32_t ring_count = stretch->partition_count,
                   newest = ring_count - 1 - task->segment % ring_count;
    const uint32_t heard_count = bell_min64(task->segment + 1, ring_count);
    const uint32_t response_channel = task->channel % self->response_channel_count;
    for (uint32_t tile = steps.first; tile < steps.end; tile++) {
        const uint32_t node = stretch->tile_count + tile;
        fft_tile *segments = segments_of(self, stretch, tile, task->channel);
        _Alignas(BELL_ALIGNMENT) fft_tile sum;
        task->kernels->fft.to_leaves(&segments[newest], &task->work[tile], self->tiles, node);
        task->kernels->fft.sum_products(&sum, segments, newest, ring_count,
                                        responses_of(self, stretch, tile, response_channel), heard_count);
        task->kernels->fft.from_leaves(&task->work[tile], &sum, self->tiles, node);
    }
}

static void run_share(job *task) {
    const uint32_t tile_count = task->stretch->tile_count;
    load_window(task);
    for (uint32_t stride = tile_count / 4; stride >= 1; stride /= 4)
        run_pass(task, stride, task->kernels->fft.split);
    filter_tiles(task);
    for (uint32_t stride = 1; stride < tile_count; stride *= 4)
        run_pass(task, stride, task->kernels->fft.merge);
}

static void advance_level(convolver *self, const kernel_table *kernels, const level *stretch) {
    const uint32_t shift = __builtin_ctz(stretch->tile_count), pass_count = shift / 2;
    if (self->block_count < stretch->tile_count)
        return;
    const uint64_t segment = (self->block_count >> shift) - 1;
    const uint32_t phase = self->block_count & (stretch->tile_count - 1);
    const uint32_t share = LOAD_COST + 2 * pass_count * PASS_COST / 4 + filter_cost(stretch);
    for (uint32_t channel = 0; channel < self->channel_count; channel++)
        run_share(&(job){.owner = self,
                         .kernels = kernels,
                         .stretch = stretch,
                         .segment = segment,
                         .channel = channel,
                         .work = work_of(self, stretch, segment, channel),
                         .share_start = phase * share,
                         .share_end = (phase + 1) * share});
}

/// Adds a level's block. The wrapped overflow is all in the real half of the window.
static void play_level(convolver *self, const kernel_table *kernels, const level *stretch, float *out) {
    if (self->block_count <= delay_blocks(stretch->tile_count))
        return;
    const uint64_t block = self->block_count - 1 - delay_blocks(stretch->tile_count);
    const uint64_t segment = block >> __builtin_ctz(stretch->tile_count);
    for (uint32_t channel = 0; channel < self->channel_count; channel++) {
        const fft_tile *tile = work_of(self, stretch, segment, channel) + (block & (stretch->tile_count - 1));
        kernels->mix.add(out + channel * BELL_BLOCK_FRAMES, tile->imaginary, 1, 0);
    }
}

/// Extends the tail to one response's length after the last input frame that is not silent.
static void extend_ringing(convolver *self, const kernel_table *kernels, const float *in) {
    for (uint32_t channel = 0; channel < self->channel_count; channel++, in += BELL_BLOCK_FRAMES) {
        uint32_t last = BELL_BLOCK_FRAMES - 1;
        if (fabsf(in[last]) < QUIETEST_INPUT && kernels->mix.peak(in) < QUIETEST_INPUT)
            continue;
        while (fabsf(in[last]) < QUIETEST_INPUT)
            last--;
        self->ringing_frames = bell_max32(self->ringing_frames, last + self->response_frames);
    }
}

bool bell_convolver_process(convolver *self, const kernel_table *kernels, float *out, const float *in) {
    const uint32_t sample_count = self->channel_count * BELL_BLOCK_FRAMES;
    extend_ringing(self, kernels, in);
    if (self->ringing_frames == 0) {
        memset(out, 0, sample_count * sizeof *out);
        return false;
    }
    float *newest = input_of(self, self->block_count++, 0);
    for (uint32_t i = 0; i < sample_count; i++)
        newest[i] = flushed(in[i], QUIETEST_INPUT);
    memset(out, 0, sample_count * sizeof *out);
    for (const level *stretch = self->levels; stretch < self->levels + self->level_count; stretch++) {
        advance_level(self, kernels, stretch);
        play_level(self, kernels, stretch, out);
    }
    if (self->ringing_frames > BELL_BLOCK_FRAMES) {
        self->ringing_frames -= BELL_BLOCK_FRAMES;
        return true;
    }
    // Past the end there is only rounding error.
    for (uint32_t start = 0; start < sample_count; start += BELL_BLOCK_FRAMES)
        memset(out + start + self->ringing_frames, 0,
               (BELL_BLOCK_FRAMES - self->ringing_frames) * sizeof *out);
    bell_convolver_reset(self);
    return false;
}

void bell_convolver_reset(convolver *self) {
    self->block_count = 0;
    self->ringing_frames = 0;
}

void bell_convolver_archive(archive *store, convolver *self) {
    BELL_ARCHIVE_COUNT(store, "block_count", self->block_count, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "ringing_frames", self->ringing_frames,
                       self->response_frames + BELL_BLOCK_FRAMES);
    if (!self->block_count)
        return;
    bell_archive_floats(store, "input", self->tiles + self->input_offset,
                        sizeof(fft_tile) * (self->input_blocks / 2) * self->channel_count);
    for (const level *stretch = self->levels; stretch < self->levels + self->level_count; stretch++) {
        const size_t row_bytes = sizeof(fft_tile) * stretch->tile_count * self->channel_count;
        bell_archive_enter(store, "level");
        bell_archive_floats(store, "segments", self->tiles + stretch->segments_offset,
                            row_bytes * stretch->partition_count);
        bell_archive_floats(store, "work", self->tiles + stretch->work_offset, row_bytes * 2);
        bell_archive_leave(store);
    }
}
