// The unpacker's exports. web/tools/pack.js builds it, and src/bindings/unpack.ts runs it.
//
// A module has a head, the bodies of its functions, and a tail. The tail is coded first, since the code names
// its strings. The bodies are coded without their lengths. An instance does one module.
#include "code.h"
#include "coder.h"
#include "data.h"
#include "signatures.h"
#include "stream.h"

#include <stddef.h>

#define EXPORT(name) __attribute__((export_name(#name)))

enum {
    PAGE_BYTES = 1 << 16,
    SECTION_DATA = 11
};

typedef struct __attribute__((packed)) packed {
    uint32_t
        checksum; ///< Of all that follows, and of this program's source, so that no other version takes it.
    uint32_t module_bytes, tail_bytes, head_bytes;
    uint8_t bits[];
} packed;

/// Zeros, with a margin for what looks back or ahead.
EXPORT(allocate) void *allocate(size_t byte_count) {
    const size_t page = __builtin_wasm_memory_grow(0, byte_count / PAGE_BYTES + 2);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address is an offset in the memory
    return (uint8_t *)(page * PAGE_BYTES) + PAGE_BYTES / 2;
}

static uint32_t checksum_of(const packed *file, size_t byte_count) {
    uint32_t sum = SOURCE_HASH;
    for (size_t i = sizeof file->checksum; i < byte_count; i++)
        sum = hash(sum, ((const uint8_t *)file)[i]);
    return sum;
}

static uint8_t *append(uint8_t *to, const uint8_t *from, size_t byte_count) {
    __builtin_memcpy(to, from, byte_count);
    return to + byte_count;
}

static uint8_t *append_number(uint8_t *to, uint32_t number) {
    for (; number > 127; number >>= 7)
        *to++ = (uint8_t)(number | 128);
    *to = (uint8_t)number;
    return to + 1;
}

static const packed *file;
static uint8_t *tail, *module_end;
static uint32_t next_function;

static uint8_t *begin(const packed *given, uint8_t *stream, bool is_packing) {
    file = given;
    cursor = tail = stream;
    coder_start((uint8_t *)file->bits, is_packing);
    return module_end = allocate(file->module_bytes);
}

static void code_tail_and_head(void) {
    const uint8_t *head = tail + file->tail_bytes;
    if (cursor < head && code_byte(FIELD_RARE, 0) == SECTION_DATA) {
        code_number(FIELD_RARE);
        code_segments();
    }
    code_plain(head + file->head_bytes);
    read_signatures(head);
    module_end = append(module_end, head, file->head_bytes);
    next_function = import_count;
}

/// Returns where the module will be, or NULL if the file is damaged or from another version.
EXPORT(start) uint8_t *start(const packed *given, size_t byte_count) {
    if (given->checksum != checksum_of(given, byte_count))
        return NULL;
    return begin(given, allocate(given->module_bytes), false);
}

/// Does a little more, and returns false once the module is whole.
EXPORT(step) bool step(void) {
    const uint8_t *body = cursor;
    if (cursor == tail)
        code_tail_and_head();
    else if (next_function < function_count) {
        code_function(next_function++);
        module_end = append(append_number(module_end, cursor - body), body, cursor - body);
    } else {
        append(module_end, tail, file->tail_bytes);
        return false;
    }
    return true;
}

#ifdef CAN_PACK
/// Fills in a file that has only its lengths, and returns its size.
EXPORT(pack) size_t pack(packed *made, uint8_t *stream) {
    begin(made, stream, true);
    while (step())
        continue;
    const size_t byte_count = coder_finish() - (uint8_t *)made;
    made->checksum = checksum_of(made, byte_count);
    return byte_count;
}
#endif
