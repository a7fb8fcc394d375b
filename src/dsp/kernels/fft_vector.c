// The Fourier kernels in vectors.
//
// While a node is longer than a vector, all lanes share its twiddle. Below that, a pair of vectors trades
// lanes before each round, so that a butterfly's two points always meet in the same lane.
#include "dsp/kernels/fft.h"
#include "dsp/kernels/shuffles.h"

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

// Which of a round's twiddles a lane needs, and where that is in a vector that has the first four in each
// quad.
#define NODE_OF(span, lane) ((span) == 2 ? (lane) / 4 * 2 + (lane) % 2 : (lane) / (span))
#define NODE_IN_QUAD(span, lane) ((lane) / 4 * 4 + NODE_OF(span, lane) % 4)

#define SHUFFLE_BY(a, b, f, span) __builtin_shufflevector(a, b, LANES(f, span))
#define SHUFFLE(a, b, f, span)                                                                               \
    ((span) == 2   ? SHUFFLE_BY(a, b, f, 2)                                                                  \
     : (span) == 4 ? SHUFFLE_BY(a, b, f, 4)                                                                  \
                   : SHUFFLE_BY(a, b, f, BELL_LANES / 2))

enum {
    /// Rounds go two at a time down to nodes of this length, which leaves 4 and 16 lanes an odd round.
    SHORT_NODE_POINTS = BELL_LANES == 16 ? 32 : 8,
    PAIRS_PER_TILE = BELL_TILE_POINTS / (2 * BELL_LANES),
    /// One pair's rounds each wait for the last, so a second fills the gaps.
    PAIRS_AT_ONCE = BELL_LANES > 4 ? 2 : 1,
    /// As many sums as the registers hold.
    SUM_COUNT = BELL_LANES == 16 ? 8 : 4,
};

#define EACH_PAIR(k) UNROLLED for (size_t k = 0; (k) < PAIRS_AT_ONCE; (k)++)

typedef struct points {
    floats real, imaginary;
} points;

INLINED points get(const fft_tile *tile, size_t index) {
    return (points){load_once(tile->real + index), load_once(tile->imaginary + index)};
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

/// The real parts of the twiddles of a node's `count` descendants at one depth. They lie together in one
/// tile.
INLINED const float *twiddles_under(const fft_tile *twiddles, size_t node, size_t count) {
    return twiddles[node * count / BELL_TILE_POINTS].real + node * count % BELL_TILE_POINTS;
}

INLINED points twiddle(const float *real) {
    return (points){splat(real[0]), splat(real[BELL_TILE_POINTS])};
}

INLINED floats spread_over_lanes(const float *twiddles, int span) {
    if (span == 1)
        return load_once(twiddles);
    if (BELL_LANES / span > 4)
        return SHUFFLE(load(twiddles), load(twiddles), NODE_OF, span);
    const floats quads = repeat_quad(twiddles);
    return SHUFFLE(quads, quads, NODE_IN_QUAD, span);
}

/// For a tile's `pair` of vectors: the twiddles of the nodes whose halves are `span` points, each in its
/// lanes.
INLINED points lane_twiddles(const fft_tile *twiddles, size_t node, size_t pair, int span) {
    const float *real =
        twiddles_under(twiddles, node, BELL_TILE_POINTS / 2 / span) + pair * (BELL_LANES / span);
    return (points){spread_over_lanes(real, span), spread_over_lanes(real + BELL_TILE_POINTS, span)};
}

/// Brings points that are `span` apart into the same lane, or takes them back. Whole quads swap the odd runs
/// in `a` with the even ones in `b`. Within quads, it is cheaper to interleave them, and twice comes to the
/// same.
INLINED void trade_lanes(floats *a, floats *b, int span, bool is_inverse) {
    const floats x = *a, y = *b;
    if (span >= 4) {
        *a = SHUFFLE(x, y, EVEN_RUNS, span);
        *b = SHUFFLE(x, y, ODD_RUNS, span);
    } else if (is_inverse) {
        *a = SHUFFLE_IN_QUADS(x, y, 0, 2, 4, 6);
        *b = SHUFFLE_IN_QUADS(x, y, 1, 3, 5, 7);
    } else {
        *a = SHUFFLE_IN_QUADS(x, y, 0, 4, 1, 5);
        *b = SHUFFLE_IN_QUADS(x, y, 2, 6, 3, 7);
    }
}

INLINED void trade(points *a, points *b, int span, bool is_inverse) {
    trade_lanes(&a->real, &b->real, span, is_inverse);
    trade_lanes(&a->imaginary, &b->imaginary, span, is_inverse);
}

/// A node's four quarters: `count` points each, from `first`, and so many tiles and points apart.
typedef struct quarters {
    fft_tile *tiles;
    size_t first, count, tile_stride, point_stride;
} quarters;

INLINED void two_rounds(quarters at, const float *own, const float *children, bool is_inverse) {
    const points w = twiddle(own), left = twiddle(children), right = twiddle(children + 1);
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
        two_rounds(at, twiddles_under(twiddles, node, node_count) + i,
                   twiddles_under(twiddles, node, 2 * node_count) + 2 * i, is_inverse);
    }
}

static void split(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node) {
    two_rounds((quarters){.tiles = tiles, .count = BELL_TILE_POINTS, .tile_stride = stride},
               twiddles_under(twiddles, node, 1), twiddles_under(twiddles, node, 2), false);
}

static void merge(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node) {
    two_rounds((quarters){.tiles = tiles, .count = BELL_TILE_POINTS, .tile_stride = stride},
               twiddles_under(twiddles, node, 1), twiddles_under(twiddles, node, 2), true);
}

static void to_leaves(fft_tile *leaves, fft_tile *tile, const fft_tile *twiddles, uint32_t node) {
    UNROLLED for (size_t length = BELL_TILE_POINTS; length > SHORT_NODE_POINTS; length /= 4) {
        two_rounds_in_tile(tile, length, twiddles, node, false);
    }
    for (size_t first = 0; first < PAIRS_PER_TILE; first += PAIRS_AT_ONCE) {
        points a[PAIRS_AT_ONCE], b[PAIRS_AT_ONCE];
        EACH_PAIR (k) {
            a[k] = get(tile, 2 * (first + k) * BELL_LANES);
            b[k] = get(tile, (2 * (first + k) + 1) * BELL_LANES);
            if (SHORT_NODE_POINTS > BELL_LANES)
                spread(&a[k], &b[k], twiddle(twiddles_under(twiddles, node, PAIRS_PER_TILE) + first + k));
        }
        UNROLLED for (int span = BELL_LANES / 2; span >= 1; span /= 2) {
            EACH_PAIR (k) {
                trade(&a[k], &b[k], span, false);
                spread(&a[k], &b[k], lane_twiddles(twiddles, node, first + k, span));
            }
        }
        EACH_PAIR (k) {
            put(leaves, (first + k) * BELL_LANES, a[k]);
            put(leaves, (first + k) * BELL_LANES + BELL_TILE_POINTS / 2, b[k]);
        }
    }
}

static void from_leaves(fft_tile *tile, const fft_tile *leaves, const fft_tile *twiddles, uint32_t node) {
    for (size_t first = 0; first < PAIRS_PER_TILE; first += PAIRS_AT_ONCE) {
        points a[PAIRS_AT_ONCE], b[PAIRS_AT_ONCE];
        EACH_PAIR (k) {
            a[k] = get(leaves, (first + k) * BELL_LANES);
            b[k] = get(leaves, (first + k) * BELL_LANES + BELL_TILE_POINTS / 2);
        }
        UNROLLED for (int span = 1; span < BELL_LANES; span *= 2) {
            EACH_PAIR (k) {
                gather(&a[k], &b[k], lane_twiddles(twiddles, node, first + k, span));
                trade(&a[k], &b[k], span, true);
            }
        }
        EACH_PAIR (k) {
            if (SHORT_NODE_POINTS > BELL_LANES)
                gather(&a[k], &b[k], twiddle(twiddles_under(twiddles, node, PAIRS_PER_TILE) + first + k));
            put(tile, 2 * (first + k) * BELL_LANES, a[k]);
            put(tile, (2 * (first + k) + 1) * BELL_LANES, b[k]);
        }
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
