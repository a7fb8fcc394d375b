// A picture of a sound: each channel's waveform above a spectrogram, as a PNG file.
#ifndef BELL_CLI_ANALYSIS_PICTURE_H
#define BELL_CLI_ANALYSIS_PICTURE_H

#include <bellcote/base.h>

#define CHART_COLUMNS 1200
#define CHART_ROWS 400
#define CHART_FLOOR_DB (-100)

typedef struct chart_span {
    float low, high;
} chart_span;

/// What a picture shows. The columns divide the sound evenly.
typedef struct sound_chart {
    uint32_t rate, channel_count;
    uint64_t frame_count;
    chart_span waveform[BELL_MAX_CHANNELS][CHART_COLUMNS];
    /// The lowest row first. 0 is CHART_FLOOR_DB, and 1 is a full-scale sine.
    float spectrogram[CHART_COLUMNS][CHART_ROWS];
} sound_chart;

/// The frequency at the lower edge of a row. Rows are of equal width in octaves.
double chart_hz_at(const sound_chart *chart, double row);

/// Finds out, before the work of rendering, whether this build can write a picture there.
bool picture_can_write(const char *path, bell_error *error);

/// Writes the whole file or nothing.
bool picture_write(const char *path, const sound_chart *chart, bell_error *error);

#endif
