// The real transform against the sum that defines it.
#include "support/aligned.h"
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "dsp/fft.h"

static void check_length(const kernel_table *kernels, uint32_t count) {
    float *samples = malloc(count * sizeof(float)), *bins = malloc(count * sizeof(float));
    random_source random = {count};
    for (uint32_t i = 0; i < count; i++)
        samples[i] = bell_random_between(&random, -1, 1);
    real_fft *fft = bell_fft_init(aligned_take(BELL_ALIGNMENT, bell_fft_bytes(count)), count);
    // Twice, because the first leaves the working space dirty.
    for (int run = 0; run < 2; run++)
        bell_fft_forward(fft, kernels, bins, bins + count / 2, samples);
    for (uint32_t bin = 0; bin < count / 2; bin += count / 1024 * 6 + 1) {
        double real = 0, imaginary = 0;
        for (uint32_t i = 0; i < count; i++) {
            real += samples[i] * cos(2 * PI * (bin * i % count) / count);
            imaginary -= samples[i] * sin(2 * PI * (bin * i % count) / count);
        }
        assert_near(bins[bin], real, 5e-7 * sqrt(count));
        assert_near(bins[count / 2 + bin], imaginary, 5e-7 * sqrt(count));
    }
    aligned_give_back(fft);
    free(bins);
    free(samples);
}

static void every_length_matches_the_direct_sum(void **state) {
    (void)state;
    kernel_table kernels;
    bell_kernels_init(&kernels, BELL_ISA_BEST);
    for (uint32_t count = 2; count <= BELL_MAX_FFT_SAMPLES; count *= 2)
        check_length(&kernels, count);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_length_matches_the_direct_sum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
