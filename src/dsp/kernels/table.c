// Finds what the processor can do and fills the kernel table to match.
#include "dsp/kernels/table.h"

#include "base/assert.h"
#include "base/memory.h"

#if defined __APPLE__ && defined __x86_64__
#include <sys/sysctl.h>

// macOS turns AVX-512 on only at a thread's first use of it, so it is the one to ask. zig could not link the
// compiler's own test, either.
static bool has_feature(const char *name) {
    int has = 0;
    return sysctlbyname(name, &has, &(size_t){sizeof has}, NULL, 0) == 0 && has;
}
#define SUPPORTS(feature) has_feature("hw.optional." feature)
#define AVX2_NAME "avx2_0"
#else
#define SUPPORTS __builtin_cpu_supports
#define AVX2_NAME "avx2"
#endif

const char *bell_isa_name(bell_isa isa) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "simd128"};
    return (size_t)isa < BELL_COUNT_OF(names) ? names[isa] : NULL;
}

bool bell_isa_is_available(bell_isa isa) {
    switch (isa) {
    case BELL_ISA_BEST:
#ifdef __wasm_simd128__
    case BELL_ISA_SIMD128: // A browser that needs the plain kernels fetches another module.
#else
    case BELL_ISA_SCALAR:
#endif
#ifdef __x86_64__
    case BELL_ISA_SSE2:
#elif defined(__aarch64__)
    case BELL_ISA_NEON:
#endif
        return true;
#ifdef __x86_64__
    case BELL_ISA_AVX2:
        return SUPPORTS(AVX2_NAME);
    case BELL_ISA_AVX512:
        return SUPPORTS("avx512f") && SUPPORTS("avx512dq") && SUPPORTS("avx512bw") && SUPPORTS("avx512vl");
#endif
    default:
        return false;
    }
}

#define FILL(table, isa)                                                                                     \
    do {                                                                                                     \
        bell_mix_kernels_##isa(&(table)->mix);                                                               \
        bell_resample_kernels_##isa(&(table)->resample);                                                     \
        bell_lowpass_kernels_##isa(&(table)->lowpass);                                                       \
        bell_fft_kernels_##isa(&(table)->fft);                                                               \
        bell_binaural_kernels_##isa(&(table)->binaural);                                                     \
    } while (0)

void bell_kernels_init(kernel_table *table, bell_isa isa) {
    BELL_ASSERT(bell_isa_is_available(isa));
    if (isa == BELL_ISA_BEST)
        for (isa = BELL_ISA_SIMD128; !bell_isa_is_available(isa);)
            isa--;
    table->isa = isa;
#ifdef __wasm_simd128__
    FILL(table, simd128);
#else
    FILL(table, plain);
#endif
#ifdef __x86_64__
    if (isa >= BELL_ISA_SSE2)
        FILL(table, sse2);
    if (isa >= BELL_ISA_AVX2)
        FILL(table, avx2);
    if (isa >= BELL_ISA_AVX512)
        FILL(table, avx512);
#elif defined(__aarch64__)
    if (isa == BELL_ISA_NEON)
        FILL(table, neon);
#endif
}
