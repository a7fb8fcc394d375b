# The npm package's decoders: a WebAssembly module for each family of formats. It is a project of its own, for
# ../wasm32.cmake, because nothing else in the package needs a library.

cmake_minimum_required(VERSION 3.20)
project(bellcote_decoders C)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(top_level ON)
include(${root}/cmake/flags.cmake)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
string(APPEND CMAKE_C_FLAGS " -mnontrapping-fptoint -msign-ext")
set(BELL_WITH_VORBIS ON) # For the samples of MO3 modules. MP3 stays in a file of its own.
set(cxx_runtime c++ c++abi)
set(BELL_FROM_SOURCE ALL CACHE STRING "")
include(${root}/cmake/find.cmake)

include_directories(${root}/include ${root}/src)
add_compile_definitions(BELL_NPM_MODULE)
add_compile_options(-Oz)

function(find_sources out)
  list(TRANSFORM ARGN PREPEND ${root}/src/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${out} ${files} PARENT_SCOPE)
endfunction()

# A module takes from this only what its codecs call.
find_sources(shared base/*.c wire/samples.c dsp/space/speakers.c asset/io/*.c asset/pack/*.c asset/codecs/*.c
             asset/decode/*.c asset/takes/cleaning.c host/wasm/print.c)
list(FILTER shared EXCLUDE REGEX "/(wav|aiff|ogg|vorbis|opus|flac|mp3|module|module_player)\\.c$")
add_library(shared STATIC ${shared})
find_sources(host host/wasm/decoder/*.c)
add_library(host OBJECT ${host})
find_sources(small_libc host/wasm/decoder/small/*.c host/wasm/libc_heap.c host/wasm/heap.c host/wasm/sort.c)
add_library(small_libc OBJECT ${small_libc})

# These run for every sample or every byte.
find_sources(fast wire/samples.c base/sha256.c asset/codecs/pcm.c asset/codecs/adpcm.c asset/codecs/flac.c
             asset/codecs/ogg_pages.c asset/decode/decoder.c)
set_source_files_properties(${fast} PROPERTIES COMPILE_OPTIONS -O2)

# src/host/wasm/decoder/absent.c stands in for the codecs that are not listed.
function(add_decoder name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "CODECS;LIBRARIES")
  list(TRANSFORM given_CODECS REPLACE ".+" "${root}/src/asset/codecs/\\0.c")
  add_executable(bellcote-${name} ${given_CODECS})
  target_link_libraries(bellcote-${name} PRIVATE host shared)
  foreach(library ${given_LIBRARIES})
    bell_find_library(${library})
    target_link_libraries(bellcote-${name} PRIVATE bell_library::${library})
    target_compile_definitions(bellcote-${name} PRIVATE BELL_WITH_${library}=1)
  endforeach()
  # With any other -O, clang runs whichever wasm-opt is on the PATH, such as Emscripten's.
  target_link_options(bellcote-${name} PRIVATE -O0)
endfunction()

add_decoder(pcm CODECS wav aiff)
add_decoder(vorbis CODECS ogg vorbis LIBRARIES VORBIS)
add_decoder(opus CODECS ogg opus LIBRARIES OPUS)
add_decoder(flac CODECS ogg flac LIBRARIES FLAC)
add_decoder(ogg CODECS ogg vorbis opus flac LIBRARIES VORBIS OPUS FLAC)
add_decoder(mp3 CODECS mp3 wav LIBRARIES MP3) # A WAV file may hold MP3.
foreach(name pcm vorbis opus flac ogg mp3)
  target_link_libraries(bellcote-${name} PRIVATE small_libc)
  target_link_options(bellcote-${name} PRIVATE LINKER:--emit-relocs,-O0) # For web/tools/split.js.
endforeach()

add_decoder(module CODECS module module_player LIBRARIES OPENMPT)
target_link_options(bellcote-module PRIVATE LINKER:--no-demangle)
