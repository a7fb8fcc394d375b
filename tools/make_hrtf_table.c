// Writes the built-in head, src/dsp/space/hrtf_kemar.c, from the MIT KEMAR set that comes with libmysofa.
#include "asset/hrtf/sofa.h"
#include "base/memory.h"
#include "dsp/space/hrtf_kemar.h"
#include "host/os/system_files.h"
#include "os/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_numbers(const int16_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        printf("%c%d", i ? ',' : '{', numbers[i]);
    printf("}");
}

static bool is_symmetric(const hrtf_model *model) {
    for (uint32_t i = 0; i < BELL_HRTF_NODES; i++)
        if (memcmp(model->nodes[i].weights, model->nodes[bell_kemar_mirror(i)].weights + BELL_HRTF_FILTERS,
                   BELL_HRTF_FILTERS * sizeof(int16_t)) != 0)
            return false;
    return true;
}

static void print_plane(const hrtf_node *nodes, uint32_t index) {
    int16_t plane[BELL_HRTF_NODES];
    for (uint32_t i = 0; i < BELL_HRTF_NODES; i++) {
        plane[i] = *(index < BELL_HRTF_FILTERS ? &nodes[i].weights[index] : &nodes[i].delay_microseconds);
        int rest = plane[i] - bell_kemar_predict(plane, i);
        while (abs(rest) >= BELL_KEMAR_CARRY) {
            const int part = rest > 0 ? BELL_KEMAR_CARRY : -BELL_KEMAR_CARRY;
            printf("%d,", part);
            rest -= part;
        }
        printf("%d,%s", rest, (i + 1) % (BELL_HRTF_CELLS + 1) ? "" : "\n");
    }
}

static void print_model(const hrtf_model *model) {
    printf("// The built-in head. Written by tools/make_hrtf_table.c: do not edit.\n"
           "//\n"
           "// Fitted to the KEMAR measurements of Bill Gardner and Keith Martin, copyright 1994 MIT Media\n"
           "// Laboratory, which are free to use provided that the authors are credited.\n"
           "#include \"dsp/space/hrtf_kemar.h\"\n\n"
           "// clang-format off\n"
           "const int16_t bell_kemar_filters[BELL_HRTF_FILTERS - 1][BELL_HRTF_MODEL_TAPS] = {\n");
    for (size_t filter = 0; filter < BELL_COUNT_OF(model->filters); filter++) {
        print_numbers(model->filters[filter], BELL_HRTF_MODEL_TAPS);
        printf(",\n");
    }
    printf("};\n\nconst int8_t bell_kemar_differences[] = {\n");
    for (uint32_t plane = 0; plane < BELL_KEMAR_PLANES; plane++)
        print_plane(model->nodes, plane);
    printf("};\n// clang-format on\n");
}

int main(int argument_count, char **arguments) {
    os_start(&argument_count, &arguments);
    if (argument_count != 2) {
        fprintf(stderr, "usage: make_hrtf_table MIT_KEMAR_normal_pinna.sofa > src/dsp/space/hrtf_kemar.c\n");
        return 2;
    }
    FILE *file = os_open_to_read(arguments[1]);
    if (!file) {
        fprintf(stderr, "%s: %s\n", arguments[1], bell_system_reason(bell_system_error()).text);
        return 1;
    }
    static char bytes[4 << 20]; // The set takes 1.2 MB.
    const size_t byte_count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    static hrtf_model model;
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_error error;
    if (bell_sofa_read(&allocator, bytes, byte_count, &model, &error) != BELL_OK) {
        fprintf(stderr, "%s: %s\n", arguments[1], error.message);
        return 1;
    }
    if (!is_symmetric(&model)) {
        fprintf(stderr, "%s: its ears are not mirror images, and the table holds only one\n", arguments[1]);
        return 1;
    }
    print_model(&model);
    return fflush(stdout) != 0;
}
