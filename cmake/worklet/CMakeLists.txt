# The module that runs in an Emscripten game's AudioWorklet: the render half, with a memory of its own.

# It takes none of the game's flags, which are for the game's module. So it is as fast in a debug build.
foreach(suffix "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
  set(CMAKE_C_FLAGS${suffix} "")
  set(CMAKE_EXE_LINKER_FLAGS${suffix} "")
endforeach()
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS "" INCLUDE_DIRECTORIES "")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

set(patterns base/*.c options/option.c wire/*.c dsp/*.c effects/*.c render/*.c host/emscripten/worklet/*.c
             host/wasm/render_exports.c)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
if(NOT BELL_WASM_SIMD)
  list(FILTER sources EXCLUDE REGEX "_vector\\.c$")
endif()

add_executable(bellcote_worklet ${sources})
set_target_properties(bellcote_worklet PROPERTIES SUFFIX .wasm LINK_LIBRARIES ""
                                                  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(bellcote_worklet PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(bellcote_worklet PRIVATE BELL_WORKLET_MODULE BELL_KERNEL_ISA=simd128 BELL_LANES=4
                           _POSIX_C_SOURCE=200809L $<$<BOOL:${BELL_ASSERTS}>:BELL_ASSERTS>)
target_compile_options(bellcote_worklet PRIVATE -Os -ffp-contract=off -fno-math-errno -mbulk-memory -msign-ext
                       -mnontrapping-fptoint -fno-vectorize -fno-slp-vectorize $<$<BOOL:${BELL_WASM_SIMD}>:-msimd128>)
target_link_options(bellcote_worklet PRIVATE -O2 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc
                    -sTOTAL_STACK=1MB -sINITIAL_MEMORY=4MB)
