// Prints src/effects/parameter_info.c, the table behind bell_parameter_describe. That call gives one entry
// for each parameter, in memory that lasts, so the rows of all the types that share it are merged ahead of
// time.
#include "effects/descriptor.h"
#include "os/os.h"

#include <inttypes.h>
#include <stdio.h>

static const char *kind_of(const option *field) {
    switch (field->type) {
    case OPTION_FLOATS:
        return "FLOATS";
    case OPTION_DOUBLES:
        return "DOUBLES";
    case OPTION_CLIP:
        return "CLIP";
    case OPTION_TEXT:
        return "BUS";
    default:
        return field->form == OPTION_FLAG ? "FLAG" : "NUMBER";
    }
}

// Returns false if no type has the parameter.
static bool print_entry(bell_parameter parameter) {
    effect_parameter merged = {0};
    uint64_t types = 0;
    for (uint32_t type = 0; type < bell_effect_type_count(); type++) {
        const effect_parameter *row = bell_effect_parameter(type, parameter);
        if (!row)
            continue;
        if (!types)
            merged = *row;
        merged.field.low = fmin(merged.field.low, row->field.low);
        merged.field.high = fmax(merged.field.high, row->field.high);
        merged.glides |= row->glides;
        types |= (uint64_t)1 << type;
    }
    if (!types)
        return false;
    const option *field = &merged.field;
    printf("    {\"%s\", 0x%" PRIx64 ", BELL_PARAMETER_KIND_%s, AT(%s), ", field->name, types, kind_of(field),
           field->member);
    if (bell_option_is_array(field))
        printf("AT(%s_count)", field->member);
    else
        printf("0");
    printf(", (float)%.10g, (float)%.10g, %s},\n", field->low, field->high, merged.glides ? "true" : "false");
    return true;
}

int main(int argument_count, char **arguments) {
    os_start(&argument_count, &arguments);
    puts(
        "// Made from the effects' descriptors by tools/make_parameter_info.c. To rewrite it: make generate\n"
        "// clang-format off\n"
        "#include <bellcote/effect.h>\n\n"
        "#define AT(member) offsetof(bell_effect_options, member)\n\n"
        "static const bell_parameter_info parameters[] = {");
    bell_parameter parameter = 0;
    while (print_entry(parameter))
        parameter++;
    puts("};\n\n"
         "const bell_parameter_info *bell_parameter_describe(bell_parameter parameter) {\n"
         "    return (size_t)parameter < sizeof parameters / sizeof *parameters ? &parameters[parameter] : "
         "NULL;\n"
         "}");
    return fflush(stdout) != 0;
}
