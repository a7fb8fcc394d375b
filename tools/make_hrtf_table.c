// Writes the built-in head, src/dsp/hrtf_kemar.c, from the MIT KEMAR set that comes with libmysofa.
#include "asset/sofa.h"
#include "base/memory.h"

#include <stdio.h>

#define NODES_PER_LINE 2

static void print_numbers(const int16_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        printf("%c%d", i ? ',' : '{', numbers[i]);
    printf("}");
}

static void print_model(const hrtf_model *model) {
    printf("// The built-in head. Written by tools/make_hrtf_table.c: do not edit.\n"
           "//\n"
           "// Fitted to the KEMAR measurements of Bill Gardner and Keith Martin, copyright 1994 MIT Media\n"
           "// Laboratory, which are free to use provided that the authors are credited.\n"
           "#include \"dsp/hrtf.h\"\n\n"
           "// clang-format off\n"
           "static const hrtf_model kemar = {{\n");
    for (size_t filter = 0; filter < BELL_COUNT_OF(model->filters); filter++) {
        print_numbers(model->filters[filter], BELL_HRTF_MODEL_TAPS);
        printf(",\n");
    }
    printf("}, {");
    for (size_t i = 0; i < BELL_COUNT_OF(model->nodes); i++) {
        printf("%s{", i % NODES_PER_LINE ? "" : "\n");
        print_numbers(model->nodes[i].weights, BELL_COUNT_OF(model->nodes[i].weights));
        printf(",%d},", model->nodes[i].delay_microseconds);
    }
    printf("\n}};\n"
           "// clang-format on\n\n"
           "const hrtf_model *bell_hrtf_built_in(void) {\n"
           "    return &kemar;\n"
           "}\n");
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: make_hrtf_table MIT_KEMAR_normal_pinna.sofa > src/dsp/hrtf_kemar.c\n");
        return 2;
    }
    FILE *file = fopen(arguments[1], "rb");
    if (!file) {
        perror(arguments[1]);
        return 1;
    }
    static char bytes[4 << 20]; // The set takes 1.2 MB.
    const size_t byte_count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    static hrtf_model model;
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_error error;
    if (bell_sofa_read(&allocator, bytes, byte_count, NULL, &model, &error) != BELL_OK) {
        fprintf(stderr, "%s: %s\n", arguments[1], error.message);
        return 1;
    }
    print_model(&model);
    return fflush(stdout) != 0;
}
