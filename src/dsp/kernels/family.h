// Names for the functions that fill a family's part of the kernel table.
#ifndef BELL_DSP_KERNELS_FAMILY_H
#define BELL_DSP_KERNELS_FAMILY_H

#include <bellcote/base.h>

#define BELL_DECLARE_KERNELS(family)                                                                         \
    void bell_##family##_kernels_plain(family##_kernels *table);                                             \
    void bell_##family##_kernels_sse2(family##_kernels *table);                                              \
    void bell_##family##_kernels_avx2(family##_kernels *table);                                              \
    void bell_##family##_kernels_avx512(family##_kernels *table);                                            \
    void bell_##family##_kernels_neon(family##_kernels *table);                                              \
    void bell_##family##_kernels_simd128(family##_kernels *table)

/// The name of a family's fill function for the instruction set being compiled.
#define BELL_VECTOR_KERNELS(family) BELL_KERNELS_FOR(family, BELL_KERNEL_ISA)
#define BELL_KERNELS_FOR(family, isa) BELL_KERNELS_JOINED(family, isa)
#define BELL_KERNELS_JOINED(family, isa) bell_##family##_kernels_##isa

#endif
