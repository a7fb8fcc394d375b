# Builds each src/dsp/kernels/*_vector.c once for every instruction set of the target processor.

file(GLOB vector_sources CONFIGURE_DEPENDS src/dsp/kernels/*_vector.c)

function(bell_add_kernels isa lanes)
  add_library(bellcote_${isa} OBJECT ${vector_sources})
  target_include_directories(bellcote_${isa} PRIVATE include src)
  target_compile_definitions(bellcote_${isa} PRIVATE BELL_KERNEL_ISA=${isa} BELL_LANES=${lanes})
  target_compile_options(bellcote_${isa} PRIVATE ${ARGN})
  target_sources(bellcote PRIVATE $<TARGET_OBJECTS:bellcote_${isa}>)
endfunction()

# On Apple's systems the processor is the building machine's, whatever the build is for.
set(processor ${CMAKE_SYSTEM_PROCESSOR})
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  set(processor "${CMAKE_OSX_ARCHITECTURES}")
  if(processor MATCHES ";")
    message(FATAL_ERROR "Build Bellcote for one architecture at a time, and join the libraries with lipo.")
  endif()
endif()

if(processor MATCHES "^(x86_64|AMD64|amd64)$")
  # Each turns off the wider sets, which a flag such as -march=native would bring into its narrower vectors.
  bell_add_kernels(sse2 4 -msse2 -mno-avx)
  bell_add_kernels(avx2 8 -mavx2 -mno-avx512f)
  bell_add_kernels(avx512 16 -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  # These versions have a switch of their own for the widest vectors, which `zig cc` turns off.
  if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION MATCHES "^(18|19|20)\\.")
    target_compile_options(bellcote_avx512 PRIVATE -mevex512)
  endif()
elseif(processor MATCHES "^(aarch64|arm64e?|ARM64)$")
  bell_add_kernels(neon 4)
elseif(EMSCRIPTEN OR NOT is_native)
  # A module cannot choose at run time: one vector instruction makes it invalid where they are unknown.
  option(BELL_WASM_SIMD "Use WebAssembly's vector instructions" ON)
  if(BELL_WASM_SIMD)
    # Clang 14 can move the load of a value that it splats past a store to that value, so it may vectorise
    # only the kernels.
    target_compile_options(bellcote PRIVATE -msimd128 -fno-vectorize -fno-slp-vectorize)
    bell_add_kernels(simd128 4 -msimd128)
  endif()
endif()
