// The distance between names, and the search for the nearest, against plain and slow versions of both.
#include "support/mocks/counting_allocator.h"
#include "support/test.h"

#include "base/maths.h"
#include "base/random.h"
#include "base/table.h"

#include <stdio.h>

enum {
    NAME_COUNT = 5000
};

static uint32_t distance_by_table(const char *a, const char *b) {
    static uint32_t cells[65][65];
    const uint32_t rows = (uint32_t)strlen(a), columns = (uint32_t)strlen(b);
    for (uint32_t i = 0; i <= rows; i++) {
        for (uint32_t j = 0; j <= columns; j++) {
            uint32_t best = i + j;
            if (i && j)
                best = bell_min32(bell_min32(cells[i - 1][j], cells[i][j - 1]) + 1,
                                  cells[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = bell_min32(best, cells[i - 2][j - 2] + 1);
            cells[i][j] = best;
        }
    }
    return cells[rows][columns];
}

static void the_distance_counts_the_fewest_edits(void **state) {
    (void)state;
    random_source random = {1};
    for (int round = 0; round < 20000; round++) {
        char names[2][65] = {{0}};
        for (int which = 0; which < 2; which++)
            for (uint32_t length = bell_random_below(&random, round % 8 ? 8 : 65); length--;)
                names[which][length] = "ab\xC3"[bell_random_below(&random, 3)];
        assert_int_equal(bell_name_distance(names[0], names[1]), distance_by_table(names[0], names[1]));
    }
    assert_int_equal(bell_name_distance("JUMP", "jmup"), 1);
}

static void mistype(char *name, random_source *random) {
    char *at = name + bell_random_below(random, (uint32_t)strlen(name) - 1);
    const char letter = *at;
    const uint32_t slip = bell_random_below(random, 4);
    if (slip < 2)
        memmove(at + slip, at + !slip, strlen(at + !slip) + 1);
    if (slip == 2) {
        at[0] = at[1];
        at[1] = letter;
    } else if (slip) {
        *at = (char)('a' + bell_random_below(random, 26));
    }
}

static void the_nearest_to_a_typo_is_found_while_names_come_and_go(void **state) {
    (void)state;
    static char names[NAME_COUNT][64];
    static const char *const forms[] = {"characters/soldier/footsteps/run_%u", "vo_%05u_en", "%u_explosion",
                                        "hit%u"};
    counting_allocator memory;
    counting_allocator_init(&memory);
    id_table table = {0};
    random_source random = {2};
    for (uint32_t i = 0; i < NAME_COUNT; i++) {
        snprintf(names[i], sizeof names[i], forms[i % 4], i);
        assert_true(bell_table_reserve(&table, &memory.allocator, 1));
        bell_table_put(&table, BELL_NAME_KEY(names[i]), 1);
        if (i % 16 != 15)
            continue;
        char typo[64];
        memcpy(typo, names[bell_random_below(&random, i)], sizeof typo);
        mistype(typo, &random);
        memory.refuse_number = i % 3 ? 0 : memory.allocation_count + 1;
        // The second time, what was nearest has gone.
        for (int time = 0; time < 2; time++) {
            uint32_t least = UINT32_MAX;
            for (uint32_t j = 0; j <= i; j++)
                if (bell_table_get(&table, BELL_NAME_KEY(names[j])))
                    least = bell_min32(least, bell_name_distance(typo, names[j]));
            const char *nearest = bell_table_nearest(&table, &memory.allocator, typo);
            assert_true(bell_table_get(&table, BELL_NAME_KEY(nearest)));
            assert_at_most(bell_name_distance(typo, nearest), least <= 1 ? least : least + 1);
            bell_table_remove(&table, BELL_NAME_KEY(nearest));
        }
        memory.refuse_number = 0;
    }
    bell_table_free(&table, &memory.allocator);
    assert_int_equal(memory.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distance_counts_the_fewest_edits),
        cmocka_unit_test(the_nearest_to_a_typo_is_found_while_names_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
