// What it costs to load a bank of very many streamed lines: as lines, as clips, and as cues of clips. There
// is no peer. The files that the banks name do not exist, so a load that opened one would fail.
#include "bench.h"

#include <unistd.h>

typedef enum bank_form {
    AS_LINES,
    AS_CLIPS,
    AS_CUES,
    FORM_COUNT
} bank_form;

typedef struct bank_file {
    char path[32];
    bell_isa isa;
} bank_file;

static void write_bank(bank_file *bank, bank_form form, uint32_t count) {
    FILE *file = create_temporary(bank->path);
    fprintf(file, "{\"version\": 1, \"%s\": {", form == AS_LINES ? "lines" : "clips");
    for (uint32_t i = 0; i < count; i++)
        fprintf(file, "%s\"line_%u\": {\"file\": \"vo/line_%u.ogg\", %s}", i ? "," : "", i, i,
                form == AS_LINES ? "\"speaker\": \"Guard\", \"text\": \"Halt! Who goes there at this hour?\""
                                 : "\"stream\": true");
    fputs("}, \"cues\": {", file);
    for (uint32_t i = 0; form == AS_CUES && i < count; i++)
        fprintf(file, "%s\"line_%u\": {\"takes\": [\"line_%u\"], \"bus\": \"voice\"}", i ? "," : "", i, i);
    fputs("}}", file);
    if (fclose(file))
        fail("cannot write %s", bank->path);
}

static double load_lap(void *state) {
    const bank_file *bank = state;
    bell_engine *engine = open_pulled_engine(bank->isa, NULL);
    const double start = cpu_ns();
    require(engine, bell_bank_load(engine, bank->path, NULL, NULL));
    const double cost = cpu_ns() - start;
    bell_close(engine);
    return cost;
}

outcome run_lines(const bench_settings *settings, uint32_t size) {
    bank_file banks[FORM_COUNT];
    runner runners[FORM_COUNT];
    for (bank_form form = 0; form < FORM_COUNT; form++) {
        banks[form] = (bank_file){"/tmp/bellcote-lines-XXXXXX", settings->isa};
        write_bank(&banks[form], form, size);
        runners[form] = (runner){.lap = load_lap, .state = &banks[form]};
    }
    race(settings, runners, FORM_COUNT);
    for (bank_form form = 0; form < FORM_COUNT; form++)
        unlink(banks[form].path);
    return (outcome){.unit = "line",
                     .ns = runners[AS_LINES].best / size,
                     .figures = {{"load_ms", runners[AS_LINES].best / 1e6},
                                 {"as_clips_ms", runners[AS_CLIPS].best / 1e6},
                                 {"as_cues_ms", runners[AS_CUES].best / 1e6}}};
}
