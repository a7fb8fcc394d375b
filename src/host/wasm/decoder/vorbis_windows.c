// Stands in for window.c of libvorbis, whose tables would be a third of the module's download.
#include <math.h>

enum {
    SHORTEST_HALF = 32,
    SIZE_COUNT = 8
};

// NOLINTBEGIN(bugprone-reserved-identifier): the library chooses these names
const float *_vorbis_window_get(int size_index);
void _vorbis_apply_window(float *samples, int *size_indices, long *sizes, int last, int current, int next);

// Gives the rising half of a window, by the formula of the Vorbis specification. The library's tables are
// rounded to ten places.
const float *_vorbis_window_get(int size_index) {
    static float halves[SHORTEST_HALF << SIZE_COUNT];
    const double quarter_turn = 1.57079632679489661923;
    const int count = SHORTEST_HALF << size_index;
    float *half = halves + count;
    for (int i = half[count - 1] ? count : 0; i < count; i++) {
        const double rise = sin((i + 0.5) / count * quarter_turn);
        half[i] = (float)(rint(sin(quarter_turn * rise * rise) * 1e10) / 1e10);
    }
    return half;
}

// Only the encoder calls it.
// NOLINTNEXTLINE(readability-non-const-parameter)
void _vorbis_apply_window(float *samples, int *size_indices, long *sizes, int last, int current, int next) {
    (void)samples, (void)size_indices, (void)sizes, (void)last, (void)current, (void)next;
    __builtin_trap();
}
// NOLINTEND(bugprone-reserved-identifier)
