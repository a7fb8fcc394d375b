#include "signatures.h"

enum {
    SECTION_TYPES = 1,
    SECTION_IMPORTS = 2,
    SECTION_FUNCTIONS = 3,
    SECTION_CODE = 10
};
enum {
    IMPORT_FUNCTION,
    IMPORT_TABLE,
    IMPORT_MEMORY,
    IMPORT_GLOBAL
};
enum {
    HEADER_BYTES = 8
};

signature types[MAX_FUNCTIONS];
uint16_t type_of_function[MAX_FUNCTIONS];
uint32_t import_count, function_count;

static const uint8_t *next;

static uint32_t read_number(void) {
    const uint32_t byte = *next++;
    return byte > 127 ? byte - 128 + 128 * read_number() : byte;
}

/// Passes over bytes that are behind their count, and returns it.
static uint32_t skip_run(void) {
    const uint32_t count = read_number();
    next += count;
    return count;
}

static void read_type(signature *type) {
    next++;
    type->parameter_count = skip_run();
    type->parameters = next - type->parameter_count;
    type->result = skip_run() ? next[-1] : 0;
}

static void read_import(void) {
    skip_run();
    skip_run();
    const uint8_t kind = *next++;
    if (kind == IMPORT_FUNCTION) {
        type_of_function[function_count++] = (uint16_t)read_number();
        import_count++;
    } else if (kind == IMPORT_GLOBAL)
        next += 2;
    else {
        next += kind == IMPORT_TABLE;
        for (uint32_t limit_count = 1 + (*next++ & 1); limit_count--;)
            read_number();
    }
}

void read_signatures(const uint8_t *module) {
    import_count = function_count = 0;
    for (const uint8_t *section = module + HEADER_BYTES; *section != SECTION_CODE;) {
        const uint8_t id = *section;
        next = section + 1;
        const uint32_t byte_count = read_number();
        section = next + byte_count;
        for (uint32_t i = 0, count = read_number(); i < count; i++)
            if (id == SECTION_TYPES)
                read_type(&types[i]);
            else if (id == SECTION_IMPORTS)
                read_import();
            else if (id == SECTION_FUNCTIONS)
                type_of_function[function_count++] = (uint16_t)read_number();
    }
}
