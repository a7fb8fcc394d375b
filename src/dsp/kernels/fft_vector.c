// The Fourier kernels in vectors.
//
// While a node is longer than a vector, all lanes share its twiddle. Below that, a pair of vectors trades
// lanes before each round, so that a butterfly's two points always meet in the same lane.
#include "dsp/kernels/fft.h"
#include "dsp/kernels/vector.h"

#define UNROLLED _Pragma("GCC unroll 8")

#define FOUR_LANES(f, span, n) f(span, n), f(span, (n) + 1), f(span, (n) + 2), f(span, (n) + 3)
#define EIGHT_LANES(f, span, n) FOUR_LANES(f, span, n), FOUR_LANES(f, span, (n) + 4)
#if BELL_LANES == 4
#define LANES(f, span) FOUR_LANES(f, span, 0)
#elif BELL_LANES == 8
#define LANES(f, span) EIGHT_LANES(f, span, 0)
#else
#define LANES(f, span) EIGHT_LANES(f, span, 0), EIGHT_LANES(f, span, 8)
#endif

// Which lane of two vectors goes to `lane`, when they are seen as runs of `span` lanes.
#define EVEN_RUNS(span, lane) ((lane) / (span) % 2 ? (lane) - (span) + BELL_LANES : (lane))
#define ODD_RUNS(span, lane) ((lane) / (span) % 2 ? (lane) + BELL_LANES : (lane) + (span))
#define RUN_NUMBER(span, lane) ((lane) / (span))

#define SHUFFLE_BY(a, b, f, span) __builtin_shufflevector(a, b, LANES(f, span))
#define SHUFFLE(a, b, f, span)                                                                               \
    ((span) == 1   ? SHUFFLE_BY(a, b, f, 1)                                                                  \
     : (span) == 2 ? SHUFFLE_BY(a, b, f, 2)                                                                  \
     : (span) == 4 ? SHUFFLE_BY(a, b, f, 4)                                                                  \
                   : SHUFFLE_BY(a, b, f, BELL_LANES / 2))

enum {
    /// Rounds go two at a time down to nodes of this length, which leaves 4 and 16 lanes an odd round.
    SHORT_NODE_POINTS = BELL_LANES == 16 ? 32 : 8,
    PAIRS_PER_TILE = BELL_TILE_POINTS / (2 * BELL_LANES),
    /// As many sums as the registers hold.
    SUM_COUNT = BELL_LANES == 16 ? 8 : 4,
};

typedef struct points {
    floats real, imaginary;
} points;

INLINED points get(const fft_tile *tile, size_t index) {
    return (points){load(tile->real + index), load(tile->imaginary + index)};
}

INLINED void put(fft_tile *tile, size_t index, points value) {
    store(tile->real + index, value.real);
    store(tile->imaginary + index, value.imaginary);
}

INLINED points plus(points a, points b) {
    return (points){a.real + b.real, a.imaginary + b.imaginary};
}

INLINED points minus(points a, points b) {
    return (points){a.real - b.real, a.imaginary - b.imaginary};
}

INLINED points times(points a, points b) {
    return (points){a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

INLINED points times_conjugate(points a, points b) {
    return (points){a.real * b.real + a.imaginary * b.imaginary, a.imaginary * b.real - a.real * b.imaginary};
}

INLINED void spread(points *a, points *b, points w) {
    const points turned = times(*b, w);
    *b = minus(*a, turned);
    *a = plus(*a, turned);
}

INLINED void gather(points *a, points *b, points w) {
    const points difference = minus(*a, *b);
    *a = plus(*a, *b);
    *b = times_conjugate(difference, w);
}

INLINED points twiddle(const fft_tile *twiddles, size_t node) {
    const fft_tile *tile = &twiddles[node / BELL_TILE_POINTS];
    return (points){splat(tile->real[node % BELL_TILE_POINTS]),
                    splat(tile->imaginary[node % BELL_TILE_POINTS])};
}

/// The twiddles of the descendants of `node` whose halves are `span` points, each across `span` lanes.
INLINED points lane_twiddles(const fft_tile *twiddles, size_t node, int span) {
    const size_t first = node * (BELL_LANES / span);
    const float *real = twiddles[first / BELL_TILE_POINTS].real + first % BELL_TILE_POINTS;
    const points w = {load(real), load(real + BELL_TILE_POINTS)};
    return (points){SHUFFLE(w.real, w.real, RUN_NUMBER, span),
                    SHUFFLE(w.imaginary, w.imaginary, RUN_NUMBER, span)};
}

/// Swaps the odd runs of `span` lanes in `a` with the even ones in `b`.
INLINED void trade(points *a, points *b, int span) {
    const points x = *a, y = *b;
    *a = (points){SHUFFLE(x.real, y.real, EVEN_RUNS, span),
                  SHUFFLE(x.imaginary, y.imaginary, EVEN_RUNS, span)};
    *b = (points){SHUFFLE(x.real, y.real, ODD_RUNS, span), SHUFFLE(x.imaginary, y.imaginary, ODD_RUNS, span)};
}

/// A node's four quarters: `count` points each, from `first`, and so many tiles and points apart.
typedef struct quarters {
    fft_tile *tiles;
    size_t first, count, tile_stride, point_stride;
} quarters;

INLINED void two_rounds(quarters at, const fft_tile *twiddles, size_t node, bool is_inverse) {
    const points w = twiddle(twiddles, node);
    const points left = twiddle(twiddles, 2 * node), right = twiddle(twiddles, 2 * node + 1);
    for (size_t i = 0; i < at.count; i += BELL_LANES) {
        points x[4];
        UNROLLED for (size_t k = 0; k < 4; k++) {
            x[k] = get(at.tiles + k * at.tile_stride, at.first + i + k * at.point_stride);
        }
        if (is_inverse) {
            gather(&x[0], &x[1], left);
            gather(&x[2], &x[3], right);
            gather(&x[0], &x[2], w);
            gather(&x[1], &x[3], w);
        } else {
            spread(&x[0], &x[2], w);
            spread(&x[1], &x[3], w);
            spread(&x[0], &x[1], left);
            spread(&x[2], &x[3], right);
        }
        UNROLLED for (size_t k = 0; k < 4; k++) {
            put(at.tiles + k * at.tile_stride, at.first + i + k * at.point_stride, x[k]);
        }
    }
}

/// Two rounds for each descendant of the tile's `node` that is `length` points long.
INLINED void two_rounds_in_tile(fft_tile *tile, size_t length, const fft_tile *twiddles, size_t node,
                                bool is_inverse) {
    const size_t node_count = BELL_TILE_POINTS / length;
    for (size_t i = 0; i < node_count; i++) {
        const quarters at = {
            .tiles = tile, .first = i * length, .count = length / 4, .point_stride = length / 4};
        two_rounds(at, twiddles, node * node_count + i, is_inverse);
    }
}

static void split(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node) {
    two_rounds((quarters){.tiles = tiles, .count = BELL_TILE_POINTS, .tile_stride = stride}, twiddles, node,
               false);
}

static void merge(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node) {
    two_rounds((quarters){.tiles = tiles, .count = BELL_TILE_POINTS, .tile_stride = stride}, twiddles, node,
               true);
}

static void to_leaves(fft_tile *leaves, fft_tile *tile, const fft_tile *twiddles, uint32_t node) {
    UNROLLED for (size_t length = BELL_TILE_POINTS; length > SHORT_NODE_POINTS; length /= 4) {
        two_rounds_in_tile(tile, length, twiddles, node, false);
    }
    for (size_t pair = 0; pair < PAIRS_PER_TILE; pair++) {
        const size_t pair_node = (size_t)node * PAIRS_PER_TILE + pair;
        points a = get(tile, 2 * pair * BELL_LANES), b = get(tile, (2 * pair + 1) * BELL_LANES);
        if (SHORT_NODE_POINTS > BELL_LANES)
            spread(&a, &b, twiddle(twiddles, pair_node));
        UNROLLED for (int span = BELL_LANES / 2; span >= 1; span /= 2) {
            trade(&a, &b, span);
            spread(&a, &b, lane_twiddles(twiddles, pair_node, span));
        }
        put(leaves, pair * BELL_LANES, a);
        put(leaves, pair * BELL_LANES + BELL_TILE_POINTS / 2, b);
    }
}

static void from_leaves(fft_tile *tile, const fft_tile *leaves, const fft_tile *twiddles, uint32_t node) {
    for (size_t pair = 0; pair < PAIRS_PER_TILE; pair++) {
        const size_t pair_node = (size_t)node * PAIRS_PER_TILE + pair;
        points a = get(leaves, pair * BELL_LANES), b = get(leaves, pair * BELL_LANES + BELL_TILE_POINTS / 2);
        UNROLLED for (int span = 1; span < BELL_LANES; span *= 2) {
            gather(&a, &b, lane_twiddles(twiddles, pair_node, span));
            trade(&a, &b, span);
        }
        if (SHORT_NODE_POINTS > BELL_LANES)
            gather(&a, &b, twiddle(twiddles, pair_node));
        put(tile, 2 * pair * BELL_LANES, a);
        put(tile, (2 * pair + 1) * BELL_LANES, b);
    }
    UNROLLED for (size_t length = 4 * SHORT_NODE_POINTS; length <= BELL_TILE_POINTS; length *= 4) {
        two_rounds_in_tile(tile, length, twiddles, node, true);
    }
}

static void sum_products(fft_tile *sum, const fft_tile *a, uint32_t first, uint32_t ring_count,
                         const fft_tile *b, uint32_t count) {
    for (size_t start = 0; start < BELL_TILE_POINTS; start += SUM_COUNT * BELL_LANES) {
        points sums[SUM_COUNT];
        UNROLLED for (size_t k = 0; k < SUM_COUNT; k++) {
            sums[k] = (points){{0}, {0}};
        }
        for (uint32_t i = 0, slot = first; i < count; i++, slot = slot + 1 < ring_count ? slot + 1 : 0) {
            UNROLLED for (size_t k = 0; k < SUM_COUNT; k++) {
                const size_t index = start + k * BELL_LANES;
                sums[k] = plus(sums[k], times(get(&a[slot], index), get(&b[i], index)));
            }
        }
        UNROLLED for (size_t k = 0; k < SUM_COUNT; k++) {
            put(sum, start + k * BELL_LANES, sums[k]);
        }
    }
}

void BELL_VECTOR_KERNELS(fft)(fft_kernels *table) {
    *table = (fft_kernels){.split = split,
                           .merge = merge,
                           .to_leaves = to_leaves,
                           .from_leaves = from_leaves,
                           .sum_products = sum_products};
}
