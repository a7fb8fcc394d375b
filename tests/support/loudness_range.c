// Loudness range by sorting every window.
#include "support/loudness_range.h"

#include "support/test.h"

static void add_window(range_meter *meter) {
    double lufs;
    assert_int_equal(ebur128_loudness_shortterm(meter->reference, &lufs), EBUR128_SUCCESS);
    if (lufs < -70)
        return;
    double *windows = realloc(meter->windows, sizeof *windows * (meter->window_count + 1));
    size_t place = meter->window_count++;
    for (; place > 0 && windows[place - 1] > lufs; place--)
        windows[place] = windows[place - 1];
    windows[place] = lufs;
    meter->windows = windows;
}

void range_meter_add(range_meter *meter, const float *interleaved, size_t frame_count) {
    const size_t hop = (meter->reference->samplerate + 5) / 10;
    for (size_t done = 0, count; done < frame_count; done += count) {
        count = hop - meter->frame_count % hop;
        count = count < frame_count - done ? count : frame_count - done;
        ebur128_add_frames_float(meter->reference, interleaved + done * meter->reference->channels, count);
        meter->frame_count += count;
        if (meter->frame_count % hop == 0 && meter->frame_count >= 30 * hop)
            add_window(meter);
    }
}

double range_meter_read(const range_meter *meter) {
    if (meter->window_count == 0)
        return 0;
    double power = 0;
    for (size_t i = 0; i < meter->window_count; i++)
        power += pow(10, meter->windows[i] / 10) / (double)meter->window_count;
    size_t first = 0;
    while (meter->windows[first] < 10 * log10(power) - 20)
        first++;
    const size_t last = meter->window_count - first - 1;
    return meter->windows[first + (last * 95 + 50) / 100] - meter->windows[first + (last * 10 + 50) / 100];
}
