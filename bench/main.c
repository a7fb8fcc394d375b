// The benchmark's command line and its report.
#include "bench.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SECONDS 4

typedef struct workload {
    const char *name;
    workload_function *run;
    uint32_t size;
    bool is_default;
    const char *summary;
} workload;

static const workload workloads[] = {
    {"flat", run_flat, 1024, true, "1024 voices at rate 1, with gain and pan"},
    {"cubic", run_cubic, 1024, true, "1024 moving voices, resampled by the cubic"},
    {"sinc", run_sinc, 1024, true, "the same with the default resampler"},
    {"binaural", run_binaural, 256, true, "256 voices as in cubic, with HRTF"},
    {"stereo", run_stereo, 1024, true, "1024 stereo voices at rate 1, with gain"},
    {"stereo-44k", run_stereo_44k, 1024, true, "the same from 44.1 kHz clips, with the default resampler"},
    {"44k", run_44k, 1024, true, "sinc with its 44.1 kHz clips at a rate of exactly 1"},
    {"lowpass", run_lowpass, 1024, true, "cubic with a low-pass on every voice"},
    {"convolve", run_convolve, 3, true, "a stereo bus with a 3 s stereo response"},
    {"crowd", run_crowd, 100000, true, "100,000 voices, of which 256 are real"},
    {"play", run_play, 64, true, "starting a positioned one-shot, 64 to an update"},
    {"game", run_game, 200, true,
     "200 HRTF voices, 8 buses, 2 reverbs, a limiter, 2 streams, 20 plays a second"},
    {"trees", run_trees, 200, true, "200 cues of four layers whose dials move; the peer is 800 plain voices"},
    {"load", run_load, 291, true, "loading 291 sounds into memory; the peer is SDL_mixer"},
    {"binaural-1", run_binaural, 1, false, "binaural with 1 voice"},
    {"binaural-16", run_binaural, 16, false, "binaural with 16 voices"},
    {"binaural-2560", run_binaural, 2560, false, "binaural with 2560 voices"},
    {"binaural-8-buses", run_binaural_buses, 8, false, "binaural with its voices shared among 8 buses"},
    {"convolve-1s", run_convolve, 1, false, "convolve with a 1 s response"},
    {"convolve-10s", run_convolve, 10, false, "convolve with a 10 s response"},
    {"idle-buses", run_idle_buses, 256, false, "256 buses whose effects have fallen silent; no peer"},
    {"lines", run_lines, 20000, false, "loading a bank of 20,000 streamed lines; no peer"},
    {"crowd-10k", run_crowd, 10000, false, "crowd with 10,000 voices"},
    {"crowd-1m", run_crowd, 1000000, false, "crowd with 1,000,000 voices"},
    {"play-8", run_play, 8, false, "play with 8 to an update"},
    {"play-256", run_play, 256, false, "play with 256 to an update"},
    {"level", run_level, 291, false, "the longest stall while a bank of 291 sounds comes and goes; no peer"},
    {"level-one-thread", run_level_single_threaded, 291, false, "level with single_threaded_files"},
    {0},
};

static void print_help(void) {
    printf(
        "Usage: bench [WORKLOAD...] [--json] [--isa NAME] [--seconds SECONDS] [--sounds FOLDER] [--count]\n\n"
        "Runs Bellcote and a peer in turn, checks that both did all the work, and compares their best CPU\n"
        "times. A ratio above 1 means that Bellcote is faster.\n\n"
        "  --json             a line of JSON for each workload\n"
        "  --isa NAME         scalar, sse2, avx2, avx512 or neon (default: the best there is)\n"
        "  --seconds SECONDS  how long to time each workload (default: %d)\n"
        "  --sounds FOLDER    for load and level: the sounds under this folder, in place of noise\n"
        "  --count            for callgrind: one fixed lap of Bellcote alone, inside counted_lap, and no "
        "report.\n"
        "                     It is not for load, level and lines.\n\n"
        "Workloads, with * on those that run when none is named:\n",
        DEFAULT_SECONDS);
    for (const workload *each = workloads; each->name; each++)
        printf("  %c %-17s %s\n", each->is_default ? '*' : ' ', each->name, each->summary);
    puts("\nTo compare with another build of OpenAL Soft, put its folder in LD_LIBRARY_PATH.");
}

static _Noreturn void refuse(const char *reason, const char *argument) {
    fprintf(stderr, "bench: %s \"%s\". See bench --help.\n", reason, argument);
    exit(2);
}

static const workload *find_workload(const char *name) {
    for (const workload *each = workloads; each->name; each++)
        if (strcmp(each->name, name) == 0)
            return each;
    refuse("there is no workload named", name);
}

static bell_isa find_isa(const char *name) {
    for (bell_isa isa = BELL_ISA_BEST; bell_isa_name(isa); isa++)
        if (strcmp(bell_isa_name(isa), name) == 0)
            return isa;
    refuse("there is no instruction set named", name);
}

static double read_seconds(const char *text) {
    char *end;
    const double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= 3600))
        refuse("--seconds takes a number from 0 to 3600, not", text);
    return seconds;
}

static void print_json(const char *name, const outcome *result) {
    printf("{\"workload\": \"%s\", \"ns\": %.6g, ", name, result->ns);
    if (result->peer[0])
        printf("\"peer\": \"%s\", \"peer_ns\": %.6g, \"ratio\": %.4g", result->peer, result->peer_ns,
               result->peer_ns / result->ns);
    else
        printf("\"peer\": null, \"peer_ns\": null, \"ratio\": null");
    printf(", \"per\": \"%s\"", result->unit);
    for (size_t i = 0; i < MAX_FIGURES && result->figures[i].name; i++)
        printf(", \"%s\": %.6g", result->figures[i].name, result->figures[i].value);
    puts("}");
}

static void print_heading(void) {
    printf("%-17s %10s %10s %7s  %-21s %s\n", "workload", "ns", "peer's ns", "ratio", "per", "peer");
}

static void print_row(const char *name, const outcome *result) {
    printf("%-17s %10.3f ", name, result->ns);
    if (result->peer[0])
        printf("%10.3f %6.2fx", result->peer_ns, result->peer_ns / result->ns);
    else
        printf("%10s %7s", "-", "-");
    printf("  %-21s %s\n", result->unit, result->peer[0] ? result->peer : "-");
    for (size_t i = 0; i < MAX_FIGURES && result->figures[i].name; i++)
        printf("  %s: %.1f\n", result->figures[i].name, result->figures[i].value);
}

static void measure(const workload *chosen, const bench_settings *settings, bool as_json) {
    const outcome result = chosen->run(settings, chosen->size);
    if (settings->is_counting)
        return;
    (as_json ? print_json : print_row)(chosen->name, &result);
    if (fflush(stdout) != 0)
        fail("cannot write the results");
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"isa", required_argument, NULL, 'i'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"sounds", required_argument, NULL, 'f'},
                                            {"count", no_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    bench_settings settings = {.isa = BELL_ISA_BEST, .seconds = DEFAULT_SECONDS};
    bool as_json = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'j':
            as_json = true;
            break;
        case 'i':
            settings.isa = find_isa(optarg);
            break;
        case 's':
            settings.seconds = read_seconds(optarg);
            break;
        case 'f':
            settings.sound_folder = optarg;
            break;
        case 'c':
            settings.is_counting = true;
            break;
        case 'h':
            print_help();
            return 0;
        default:
            fputs("See bench --help.\n", stderr);
            return 2;
        }
    }
    // A misspelt name is refused before any time is spent.
    for (int i = optind; i < argc; i++)
        find_workload(argv[i]);
    if (!bell_isa_is_available(settings.isa))
        fail("this processor or build lacks %s", bell_isa_name(settings.isa));

    if (!as_json && !settings.is_counting)
        print_heading();
    for (int i = optind; i < argc; i++)
        measure(find_workload(argv[i]), &settings, as_json);
    for (const workload *each = workloads; optind == argc && each->name; each++)
        if (each->is_default)
            measure(each, &settings, as_json);
    return 0;
}
