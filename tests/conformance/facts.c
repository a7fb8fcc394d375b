// The measures by which a case's `facts` are judged.
#include "trial.h"

#include <math.h>
#include <string.h>

// The frames of a fact, on one channel.
typedef struct excerpt {
    const float *samples;
    size_t stride;
    uint32_t start, count;
} excerpt;

// Zero outside the excerpt.
static double at(excerpt x, int64_t n) {
    return n >= 0 && n < x.count ? x.samples[(size_t)(x.start + n) * x.stride] : 0;
}

static double db_of(double amplitude) {
    return 20 * log10(fmax(amplitude, 1e-15));
}

static double correlation(excerpt a, excerpt b, int lag) {
    double sum = 0;
    for (int64_t n = 0; n < a.count; n++)
        sum += at(a, n) * at(b, n + lag);
    return sum;
}

static double mean_square(excerpt x) {
    return correlation(x, x, 0) / x.count;
}

static double amplitude_at(const trial *run, excerpt x, double hz) {
    const double turn_real = cos(2 * PI * hz / run->rate), turn_imaginary = sin(2 * PI * hz / run->rate);
    double real = 0, imaginary = 0;
    // Horner's rule, which needs no sine for each sample.
    for (int64_t n = x.count; n-- > 0;) {
        const double turned = real * turn_real - imaginary * turn_imaginary + at(x, n);
        imaginary = real * turn_imaginary + imaginary * turn_real;
        real = turned;
    }
    return 2 * hypot(real, imaginary) / x.count;
}

// `x` is the fact's channel, or for a measure of both ears the left.
typedef struct measurement {
    trial *run;
    const json_t *fact;
    excerpt x, right;
} measurement;

static double field(const measurement *of, const char *key) {
    return trial_number(of->run, of->fact, key);
}

static double rms_db(const measurement *of) {
    return db_of(sqrt(mean_square(of->x)));
}

static double mean(const measurement *of) {
    double sum = 0;
    for (uint32_t n = 0; n < of->x.count; n++)
        sum += at(of->x, n);
    return sum / of->x.count;
}

static double tone_db(const measurement *of) {
    return db_of(amplitude_at(of->run, of->x, field(of, "frequency")));
}

static double alias_db(const measurement *of) {
    const double tone_hz = field(of, "frequency"), top_hz = fmin(field(of, "upTo"), of->run->rate);
    double power = 0;
    for (int hz = 10; hz <= top_hz; hz += 10)
        if (fmod(hz, tone_hz) != 0)
            power += pow(amplitude_at(of->run, of->x, hz), 2);
    return db_of(sqrt(power)) - tone_db(of);
}

static double frequency(const measurement *of) {
    double first = 0, last = 0;
    int rise_count = 0;
    for (uint32_t n = 1; n < of->x.count; n++) {
        const double before = at(of->x, n - 1), after = at(of->x, n);
        if (before < 0 && after >= 0) {
            last = n - after / (after - before);
            first = rise_count++ ? first : last;
        }
    }
    return rise_count < 2 ? NAN : (rise_count - 1.0) * of->run->rate / (last - first);
}

static double last_above(const measurement *of) {
    const double threshold = field(of, "threshold");
    int64_t n = (int64_t)of->x.count - 1;
    while (n >= 0 && !(fabs(at(of->x, n)) > threshold))
        n--;
    return (double)(of->x.start + n);
}

static double itd_ms(const measurement *of) {
    const int frames_per_ms = (int)of->run->rate / 1000;
    int best_lag = 0;
    double best = -INFINITY;
    for (int lag = -frames_per_ms; lag <= frames_per_ms; lag++) {
        const double score = correlation(of->right, of->x, lag);
        if (score > best) {
            best = score;
            best_lag = lag;
        }
    }
    return (double)best_lag / frames_per_ms;
}

static double ild_db(const measurement *of) {
    return db_of(sqrt(mean_square(of->right))) - rms_db(of);
}

static double power_db(const measurement *of) {
    return db_of(sqrt(mean_square(of->x) + mean_square(of->right))) - field(of, "equalPowerDb");
}

static const struct {
    const char *name;
    double (*measure)(const measurement *of);
    bool takes_both_ears;
} measures[] = {
    {"rmsDb", rms_db, false},     {"mean", mean, false},           {"toneDb", tone_db, false},
    {"aliasDb", alias_db, false}, {"frequency", frequency, false}, {"lastAbove", last_above, false},
    {"itdMs", itd_ms, true},      {"ildDb", ild_db, true},         {"powerDb", power_db, true},
};

static excerpt excerpt_of(trial *run, const json_t *fact, uint32_t channel) {
    const signal_buffer *output = &run->output;
    const uint32_t start = trial_count(run, fact, "start"), count = trial_count(run, fact, "frames");
    if (channel < output->channel_count && start + count <= output->frame_count)
        return (excerpt){output->samples + channel, output->channel_count, start, count};
    trial_fail(run, "a fact lies outside the output");
    return (excerpt){0};
}

double trial_measure(trial *run, const json_t *fact) {
    const char *name = trial_text(run, fact, "measure");
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        if (strcmp(measures[i].name, name) != 0)
            continue;
        const bool is_pair = measures[i].takes_both_ears;
        const uint32_t channel = is_pair ? 0 : trial_count(run, fact, "channel");
        return measures[i].measure(&(measurement){run, fact, excerpt_of(run, fact, channel),
                                                  excerpt_of(run, fact, channel + is_pair)});
    }
    trial_fail(run, "the measure \"%s\" is unknown", name);
    return NAN;
}
