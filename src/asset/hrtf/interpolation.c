// Chooses among the measurements, reads their cues, and interpolates those at the grid's nodes.
#include "asset/hrtf/interpolation.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

/// One measurement is kept in each quarter of a cell, which bounds the work for a set of any size.
#define MAX_SITES (4 * BELL_HRTF_CELLS * BELL_HRTF_CELLS)

/// The part of a response that counts, around its onset. What comes later is the room.
#define LEAD_SECONDS 0.001
#define WINDOW_SECONDS 0.008

#define MAX_AUDIBLE_HZ 20000

/// Each pass spreads the remaining error at the measurements onto the grid.
#define PASSES 3

/// A measurement that was kept.
typedef struct site {
    uint32_t measurement;
    float distance; ///< Zero while there is none.
    bell_vec3 direction;
    hrtf_cues measured, missed;
} site;

typedef struct interpolator {
    const hrtf_measurements *set;
    uint32_t site_count, window_frames;
    site *sites;
    float *distances, *window;
    hrtf_spectrum *impulses;
} interpolator;

static double length_of(bell_vec3 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

static bell_vec3 unit(bell_vec3 v) {
    const double length = length_of(v);
    return (bell_vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static uint32_t quarter_cell(bell_vec3 direction) {
    const hrtf_cell cell = bell_hrtf_cell(direction);
    const uint32_t index = cell.nodes[0] - cell.nodes[0] / (BELL_HRTF_CELLS + 1);
    const bool right = cell.shares[1] + cell.shares[3] > 0.5f, up = cell.shares[2] + cell.shares[3] > 0.5f;
    return 4 * index + 2 * up + right;
}

/// Where a set has several distances, the far ones are wanted: near the head, distance changes the cues.
static void choose_sites(interpolator *work) {
    const hrtf_measurements *set = work->set;
    for (uint32_t i = 0; i < set->count; i++)
        work->distances[i] = (float)length_of(set->positions[i]);
    qsort(work->distances, set->count, sizeof *work->distances, compare_floats);
    const float nearest = 0.8f * work->distances[set->count / 2];

    for (uint32_t i = 0; i < set->count; i++) {
        const float distance = (float)length_of(set->positions[i]);
        const bell_vec3 direction = unit(set->positions[i]);
        site *place = &work->sites[quarter_cell(direction)];
        if (distance >= nearest && distance > 1.01f * place->distance)
            *place = (site){.measurement = i, .distance = distance, .direction = direction};
    }
    for (uint32_t i = 0; i < MAX_SITES; i++)
        if (work->sites[i].distance > 0)
            work->sites[work->site_count++] = work->sites[i];
}

/// Transforms the window around a response's onset, scaled by 1 / `peak`. Returns the frame where it starts.
static double transform(interpolator *work, uint32_t response, hrtf_spectrum *spectrum, float *peak) {
    const hrtf_measurements *set = work->set;
    const float *samples = set->responses + (size_t)response * set->frame_count;
    *peak = 0;
    for (uint32_t i = 0; i < set->frame_count; i++)
        *peak = bell_maxf(*peak, fabsf(samples[i]));
    uint32_t onset = 0;
    while (fabsf(samples[onset]) < 0.2f * *peak)
        onset++;

    const uint32_t start = onset - bell_min32(onset, (uint32_t)(LEAD_SECONDS * set->rate));
    const uint32_t count = bell_min32(work->window_frames, set->frame_count - start);
    for (uint32_t i = 0; i < count; i++) {
        const float fade = bell_minf(1, 3 * (1 - (float)i / (float)work->window_frames));
        work->window[i] = fade * samples[start + i] / *peak;
    }
    bell_hrtf_combine(spectrum, work->impulses, work->window, count);
    return (double)start + (set->delay_frames ? set->delay_frames[response] : 0);
}

static void read_cues(interpolator *work, site *place) {
    const double top_hz = fmin(MAX_AUDIBLE_HZ, 0.46 * work->set->rate);
    hrtf_spectrum ears[2];
    double starts[2];
    for (uint32_t ear = 0; ear < 2; ear++) {
        float peak, *levels = place->measured.levels[ear];
        starts[ear] = transform(work, 2 * place->measurement + ear, &ears[ear], &peak);
        const double scale = bell_log((double)peak * place->distance);
        for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++)
            levels[bin] = bin > 0 && bell_hrtf_bin_hz(bin) > top_hz
                              ? levels[bin - 1]
                              : (float)(scale + 0.5 * bell_log(bell_hrtf_bin_power(&ears[ear], bin) + 1e-8));
    }
    const double offset = 1e6 * (starts[0] - starts[1]) / work->set->rate;
    place->measured.delay_microseconds = (float)bell_hrtf_interaural_delay(&ears[0], &ears[1], offset);
}

static void add_cues(hrtf_cues *restrict sum, const hrtf_cues *cues, float share) {
    for (uint32_t ear = 0; ear < 2; ear++)
        for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++)
            sum->levels[ear][bin] += share * cues->levels[ear][bin];
    sum->delay_microseconds += share * cues->delay_microseconds;
}

/// Adds to a node the mean of the sites' remaining errors, weighted by a Gaussian as wide as the distance to
/// the third nearest site. So the grid keeps detail where measurements are dense, and blends smoothly into a
/// broad mean across a gap.
static void spread_to_node(interpolator *work, bell_vec3 direction, hrtf_cues *node) {
    float *squares = work->distances, nearest[3] = {4, 4, 4};
    for (uint32_t i = 0; i < work->site_count; i++) {
        const bell_vec3 other = work->sites[i].direction;
        float square = squares[i] =
            2 - 2 * (direction.x * other.x + direction.y * other.y + direction.z * other.z);
        for (uint32_t rank = 0; rank < 3 && square < nearest[2]; rank++) {
            const float displaced = bell_maxf(square, nearest[rank]);
            nearest[rank] = bell_minf(square, nearest[rank]);
            square = displaced;
        }
    }
    const float width = 0.4f * nearest[2] + 1e-3f;
    hrtf_cues sum = {0};
    float total = 0;
    for (uint32_t i = 0; i < work->site_count; i++)
        if (squares[i] - nearest[0] < 5 * width) {
            const float share = (float)bell_exp((nearest[0] - squares[i]) / width);
            add_cues(&sum, &work->sites[i].missed, share);
            total += share;
        }
    add_cues(node, &sum, 1 / total);
}

/// Cues depend most on how far to the side a source is. Starting from that trend makes them fade toward the
/// median plane across a gap, as they do on a real head, rather than hold the values at the gap's edge.
static void start_from_trend(const interpolator *work, hrtf_cues *nodes) {
    const site *end = work->sites + work->site_count;
    float mean = 0, variation = 0.1f; // Not zero, for sets that never leave the median plane.
    for (const site *place = work->sites; place < end; place++)
        mean += place->direction.x / (float)work->site_count;
    hrtf_cues trend = {0};
    for (const site *place = work->sites; place < end; place++) {
        const float side = place->direction.x - mean;
        add_cues(&trend, &place->measured, side);
        variation += side * side;
    }
    for (uint32_t node = 0; node < BELL_HRTF_NODES; node++)
        add_cues(&nodes[node], &trend, unit(bell_hrtf_node_point(node)).x / variation);
}

static void interpolate(interpolator *work, hrtf_cues *nodes) {
    start_from_trend(work, nodes);
    for (uint32_t pass = 0; pass < PASSES; pass++) {
        for (site *place = work->sites; place < work->sites + work->site_count; place++) {
            const hrtf_cell cell = bell_hrtf_cell(place->direction);
            place->missed = place->measured;
            for (uint32_t corner = 0; corner < 4; corner++)
                add_cues(&place->missed, &nodes[cell.nodes[corner]], -cell.shares[corner]);
        }
        for (uint32_t node = 0; node < BELL_HRTF_NODES; node++)
            spread_to_node(work, unit(bell_hrtf_node_point(node)), &nodes[node]);
    }
}

bell_result bell_hrtf_interpolate(const bell_allocator *allocator, const hrtf_measurements *measurements,
                                  hrtf_cues *nodes, bell_error *error) {
    interpolator work = {.set = measurements,
                         .window_frames = (uint32_t)(WINDOW_SECONDS * measurements->rate)};
    work.sites = bell_allocate_zeroed(allocator, MAX_SITES, sizeof *work.sites);
    work.distances = bell_allocate_zeroed(allocator, measurements->count, sizeof *work.distances);
    work.window = bell_allocate_zeroed(allocator, work.window_frames, sizeof *work.window);
    work.impulses = bell_allocate_zeroed(allocator, work.window_frames, sizeof *work.impulses);
    const bool has_memory = work.sites && work.distances && work.window && work.impulses;
    if (has_memory) {
        choose_sites(&work);
        bell_hrtf_impulse_spectra(work.impulses, work.window_frames, measurements->rate);
        for (uint32_t i = 0; i < work.site_count; i++)
            read_cues(&work, &work.sites[i]);
        interpolate(&work, nodes);
    }
    bell_free(allocator, work.impulses);
    bell_free(allocator, work.window);
    bell_free(allocator, work.distances);
    bell_free(allocator, work.sites);
    return has_memory ? BELL_OK : BELL_FAIL_MEMORY(error, "the HRTF's measurements");
}
