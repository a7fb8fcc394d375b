// What the WebAssembly module has in place of libc's printf, allocator, searches and sort, built natively.
#include "support/aligned.h"
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "host/wasm/heap.h"
#include "host/wasm/print.h"
#include "host/wasm/search.h"
#include "host/wasm/sort.h"

#include <float.h>
#include <limits.h>
#include <stdio.h>

static int print(char *text, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = bell_print(text, capacity, format, arguments);
    va_end(arguments);
    return length;
}

static void assert_prints_as_libc(const char *format, ...) {
    char ours[2048], theirs[2048];
    va_list arguments;
    va_start(arguments, format);
    const int length = bell_print(ours, sizeof ours, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    const int expected = vsnprintf(theirs, sizeof theirs, format, arguments);
    va_end(arguments);
    assert_string_equal(ours, theirs);
    assert_int_equal(length, expected);
}

static void assert_real_prints_as_libc(double value, int precision) {
    assert_prints_as_libc("%g %f %e %.*g %.*f %.*e", value, value, value, precision, value, precision, value,
                          precision, value);
    assert_prints_as_libc("%+12.3g|%-12.1f|%012.2f|% .0f", value, value, value, value);
}

static void reals_print_as_in_libc(void **state) {
    (void)state;
    const double edges[] = {0,      0.5,      1.5,     2.5,          0.125,    0.05, 9.5,
                            99.95,  999999.5, 1e-4,    9.99999e-5,   1e5,      1e6,  1e100,
                            0x1p64, DBL_MAX,  DBL_MIN, DBL_TRUE_MIN, INFINITY, 0.1f, 0x1.fffffffffffffp-1022};
    for (size_t i = 0; i < BELL_COUNT_OF(edges); i++)
        for (int precision = -1; precision < 20; precision++) {
            assert_real_prints_as_libc(edges[i], precision);
            assert_real_prints_as_libc(-edges[i], precision);
        }
    assert_real_prints_as_libc(NAN, 3);
    random_source random = {1};
    for (int i = 0; i < 3000; i++) {
        const int precision = (int)bell_random_below(&random, 18);
        const uint64_t bits = bell_random_bits(&random);
        double any;
        memcpy(&any, &bits, sizeof any);
        if (i % 30 == 0)
            assert_real_prints_as_libc(any, precision);
        // Short binary fractions are where the ties are.
        assert_real_prints_as_libc(ldexp((double)(bits >> 50), -(i % 24)), precision % 8);
        assert_real_prints_as_libc((double)(bits >> 40) / 1000, precision);
    }
}

static void whole_numbers_and_text_print_as_in_libc(void **state) {
    (void)state;
    const long long values[] = {0, 1, -1, 255, INT_MAX, INT_MIN, LLONG_MAX, LLONG_MIN};
    for (size_t i = 0; i < BELL_COUNT_OF(values); i++) {
        const long long wide = values[i];
        const int n = (int)wide;
        assert_prints_as_libc("%d %i %u %x %04X %+d %.0d %.5d %08.3d", n, n, n, n, n, n, n, n, n);
        assert_prints_as_libc("%5d|%-5d|%05d|%*d|%*d", n, n, n, 7, n, -7, n);
        assert_prints_as_libc("%lld %llu %ld %zu %jd %td %d", wide, wide, (long)wide, (size_t)wide,
                              (intmax_t)wide, (ptrdiff_t)wide, n);
    }
    const char unended[3] = {'a', 'b', 'c'};
    assert_prints_as_libc("%s|%.3s|%.*s|%.255s|%6s|%-6s|%c%3c|100%%", "", unended, 2, unended, "é", "ab",
                          "ab", 'x', 'y');
}

static void printing_stops_at_the_capacity_and_counts_on(void **state) {
    (void)state;
    char text[16] = "...............";
    assert_int_equal(print(NULL, 0, "%s%d", "abc", 1234), 7);
    assert_int_equal(print(text, 5, "%s%d", "abc", 1234), 7);
    assert_memory_equal(text, "abc1\0..", 7);
    assert_int_equal(print(text, sizeof text, "%cP%s", 0, "a"), 3);
    assert_memory_equal(text, "\0Pa", 4);
    print(text, sizeof text, "%d %p %s %", 1, text, "a");
    assert_string_equal(text, "1 %p %s %");
}

enum {
    PAGE_LIMIT = 512
};

static char *pages;
static size_t pages_used;

static void *grow(size_t page_count) {
    if (page_count > PAGE_LIMIT - pages_used)
        return NULL;
    char *added = pages + pages_used * HEAP_PAGE_BYTES;
    pages_used += page_count;
    return memset(added, 0xFF, page_count * HEAP_PAGE_BYTES);
}

static int map_pages(void **state) {
    (void)state;
    pages_used = 0;
    pages = aligned_take(HEAP_PAGE_BYTES, (size_t)PAGE_LIMIT * HEAP_PAGE_BYTES);
    return pages ? 0 : -1;
}

static int unmap_pages(void **state) {
    (void)state;
    aligned_give_back(pages);
    return 0;
}

static void blocks_keep_their_bytes_and_join_up_when_freed(void **state) {
    (void)state;
    heap memory = {.grow = grow};
    struct {
        unsigned char *bytes;
        size_t count;
    } held[255] = {0};
    random_source random = {2};
    size_t live_bytes = 0, peak_bytes = 0;
    for (int step = 0; step < 20000; step++) {
        const uint32_t i = bell_random_below(&random, BELL_COUNT_OF(held));
        size_t intact = 0;
        while (intact < held[i].count && held[i].bytes[intact] == i)
            intact++;
        assert_int_equal(intact, held[i].count);
        bell_heap_free(&memory, held[i].bytes);
        live_bytes -= held[i].count;

        const size_t count = bell_random_below(&random, 1u << bell_random_below(&random, 18));
        const size_t alignment = (size_t)1 << bell_random_below(&random, 9);
        held[i].bytes = bell_heap_allocate(&memory, count, alignment);
        assert_non_null(held[i].bytes);
        assert_int_equal((uintptr_t)held[i].bytes % alignment, 0);
        assert_true((char *)held[i].bytes + count <= pages + pages_used * HEAP_PAGE_BYTES);
        memset(held[i].bytes, (int)i, held[i].count = count);
        live_bytes += count;
        peak_bytes = live_bytes > peak_bytes ? live_bytes : peak_bytes;
    }
    assert_at_most(pages_used * HEAP_PAGE_BYTES, 1.3 * peak_bytes);

    for (size_t i = 0; i < BELL_COUNT_OF(held); i++)
        bell_heap_free(&memory, held[i].bytes);
    const size_t page_count = pages_used;
    assert_non_null(bell_heap_allocate(&memory, page_count * HEAP_PAGE_BYTES - 64, 16));
    assert_int_equal(pages_used, page_count);
}

static void a_clip_that_is_loaded_again_takes_its_old_place(void **state) {
    (void)state;
    heap memory = {.grow = grow};
    void *clip = bell_heap_allocate(&memory, 3000000, BELL_ALIGNMENT);
    assert_non_null(bell_heap_allocate(&memory, 100000, BELL_ALIGNMENT));
    bell_heap_free(&memory, clip);
    assert_true(bell_heap_allocate(&memory, 3000000, BELL_ALIGNMENT) == clip);
}

static void the_heap_grows_by_what_it_lacks_and_survives_a_refusal(void **state) {
    (void)state;
    heap memory = {.grow = grow};
    const size_t all = (size_t)PAGE_LIMIT * HEAP_PAGE_BYTES;
    assert_null(bell_heap_allocate(&memory, all, 16));
    bell_heap_free(&memory, bell_heap_allocate(&memory, all / 4 * 3, 16));
    assert_null(bell_heap_allocate(&memory, all, 16));
    assert_null(bell_heap_allocate(&memory, SIZE_MAX, 16));
    assert_non_null(bell_heap_allocate(&memory, all - 1000, 16));
}

static size_t comparison_count;

static int compare_triples(const void *a, const void *b) {
    comparison_count++;
    return memcmp(a, b, 3);
}

static void sorting_agrees_with_libc(void **state) {
    (void)state;
    static unsigned char ours[3 * 300], theirs[3 * 300];
    random_source random = {3};
    for (size_t count = 0; count <= 300; count++) {
        for (size_t i = 0; i < sizeof ours; i++)
            ours[i] = theirs[i] = (unsigned char)bell_random_below(&random, 5);
        qsort(theirs, count, 3, compare_triples);
        bell_heapsort(ours, count, 3, compare_triples);
        assert_memory_equal(ours, theirs, sizeof ours);
        comparison_count = 0;
        bell_heapsort(ours, count, 3, compare_triples);
        assert_at_most(comparison_count, count);
    }
}

static void searches_find_what_libc_does(void **state) {
    (void)state;
    static const char letters[] = "ab\xE9";
    random_source dice = {7};
    for (int i = 0; i < 20000; i++) {
        char text[12] = {0}, part[4] = {0};
        for (uint32_t count = bell_random_below(&dice, sizeof text); count--;)
            text[count] = letters[bell_random_below(&dice, 3)];
        for (uint32_t count = bell_random_below(&dice, sizeof part); count--;)
            part[count] = letters[bell_random_below(&dice, 3)];
        const size_t byte_count = bell_random_below(&dice, sizeof text + 1);
        assert_ptr_equal(bell_search_bytes(text, *part, byte_count), memchr(text, *part, byte_count));
        assert_ptr_equal(bell_search_letter(text, *part), strchr(text, *part));
        assert_ptr_equal(bell_search_text(text, part), strstr(text, part));
        assert_int_equal(bell_search_span(text, part, true), strspn(text, part));
        assert_int_equal(bell_search_span(text, part, false), strcspn(text, part));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_find_what_libc_does),
        cmocka_unit_test(reals_print_as_in_libc),
        cmocka_unit_test(whole_numbers_and_text_print_as_in_libc),
        cmocka_unit_test(printing_stops_at_the_capacity_and_counts_on),
        cmocka_unit_test_setup_teardown(blocks_keep_their_bytes_and_join_up_when_freed, map_pages,
                                        unmap_pages),
        cmocka_unit_test_setup_teardown(a_clip_that_is_loaded_again_takes_its_old_place, map_pages,
                                        unmap_pages),
        cmocka_unit_test_setup_teardown(the_heap_grows_by_what_it_lacks_and_survives_a_refusal, map_pages,
                                        unmap_pages),
        cmocka_unit_test(sorting_agrees_with_libc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
