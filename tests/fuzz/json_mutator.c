// Changes JSON a value at a time. Changes to single bytes would seldom get past the parser.
#include "fuzz/fuzz.h"

#include "base/random.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t byte_count, size_t capacity);

typedef struct span {
    size_t start, length;
} span;

static const char *const extremes[] = {
    "0",
    "-1",
    "1",
    "2",
    "0.5",
    "0.001",
    "1e-30",
    "0.999",
    "8",
    "64",
    "1000",
    "3600",
    "96000",
    "1e12",
    "-1e9",
    "4294967295",
    "1e300",
    "true",
    "false",
    "null",
    "[]",
    "{}",
    "\"\"",
    "\"ui\"",
    "\"sfx\"",
    "\"master\"",
    "\"../a.wav\"",
    "[0,0,0]",
    "[1e12,0,-1e12]",
};

// What follows the first of `marks` from a random place on, up to the comma or bracket that ends it.
static span pick(const uint8_t *bytes, size_t byte_count, const char *marks, random_source *random) {
    size_t start = bell_random_bits(random) % byte_count;
    while (start < byte_count && !strchr(marks, bytes[start++]))
        continue;
    size_t end = start;
    for (int depth = 0; end < byte_count; end++) {
        depth += (bytes[end] == '[' || bytes[end] == '{') - (bytes[end] == ']' || bytes[end] == '}');
        if (depth < 0 || (depth == 0 && bytes[end] == ','))
            break;
    }
    return (span){start, end - start};
}

size_t fuzz_mutate_json(uint8_t *bytes, size_t byte_count, size_t capacity, unsigned seed) {
    random_source random = {seed};
    const uint64_t choice = bell_random_bits(&random) % 8;
    if (choice == 0 || byte_count == 0)
        return LLVMFuzzerMutate(bytes, byte_count, capacity);

    // A field's value, or else a whole field or item, gives way to an extreme or to another from the text.
    const char *marks = choice < 6 ? ":" : "{[,";
    const span old = pick(bytes, byte_count, marks, &random), other = pick(bytes, byte_count, marks, &random);
    const char *extreme = extremes[bell_random_bits(&random) % (sizeof extremes / sizeof *extremes)];
    char *text = choice < 4 ? strdup(extreme) : strndup((const char *)bytes + other.start, other.length);
    REQUIRE(text);
    const size_t length = strlen(text), end = old.start + old.length;
    if (byte_count - old.length + length <= capacity) {
        memmove(bytes + old.start + length, bytes + end, byte_count - end);
        // NOLINTNEXTLINE(bugprone-not-null-terminated-result): it goes into the middle of the text
        memcpy(bytes + old.start, text, length);
        byte_count = byte_count - old.length + length;
    }
    free(text);
    return byte_count;
}
