# The WebAssembly module. It holds both halves, which share their DSP, and each thread makes an instance of it.
# It exports the public API, and imports only what the npm package provides.

set(CMAKE_EXECUTABLE_SUFFIX .wasm)

# Nothing is linked at run time.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set_target_properties(bellcote PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# Files are decoded in other modules, which cmake/decoders builds. Only the test's scene decodes for itself.
get_target_property(sources bellcote SOURCES)
list(FILTER sources EXCLUDE REGEX "/wasm/(callbacks\\.c|files\\.c|decoder/)|/clips/(load_file|artifact_check)\\.c$")
set_target_properties(bellcote PROPERTIES SOURCES "${sources}")

# Only what runs for every sample, or for every voice in every block, is worth its size in speed.
set(small_sources ${sources})
set(small_patterns
    "/src/(asset|base|control|documents|host|kits|options)/"
    "/src/(dsp|effects)/(.*/)?(archive|options|table|parameter_info|hrtf|reverb|convolution|response|spectrum)\\.c$"
    "/src/render/(bus|bus_clock|bus_schedule|chain|feed|group|playhead|routes|slots|tap|.*_commands)\\.c$"
    "/src/wire/(loop|motion)\\.c$")
list(JOIN small_patterns "|" small_pattern)
list(FILTER small_sources INCLUDE REGEX "${small_pattern}")
list(FILTER small_sources EXCLUDE REGEX "/(maths|kernels/table)\\.c$")
set_source_files_properties(${small_sources} PROPERTIES COMPILE_OPTIONS "-Oz;-mno-simd128")
target_compile_options(bellcote PRIVATE -Os -mnontrapping-fptoint -msign-ext)

function(bell_add_module name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE -Wl,--whole-archive bellcote -Wl,--no-whole-archive)
  # With any other -O, clang runs whichever wasm-opt is on the PATH, such as Emscripten's.
  target_link_options(${name} PRIVATE -O0)
endfunction()

bell_add_module(module src/host/wasm/callbacks.c src/host/wasm/files.c)
target_include_directories(module PRIVATE src)
target_compile_options(module PRIVATE -Oz -mnontrapping-fptoint -msign-ext)
set_target_properties(module PROPERTIES OUTPUT_NAME bellcote)
# web/tools/split.js follows the relocations, and merges the strings itself.
target_link_options(module PRIVATE LINKER:--export-dynamic,--export-table,--emit-relocs,-O0)

if(BELL_BUILD_PROGRAMS)
  bell_add_module(scene tests/wasm/scene.c src/control/clips/load_file.c src/control/clips/artifact_check.c)
  target_include_directories(scene PRIVATE src)
  target_link_options(scene PRIVATE LINKER:--export=scene_open,--export=scene_tick,--export=scene_engine)
endif()
