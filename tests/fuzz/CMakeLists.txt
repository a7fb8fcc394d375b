# Each *_fuzz.c is a libFuzzer target, which scripts/fuzz.sh builds and runs. Other builds only compile them.

option(BELL_BUILD_FUZZERS "Instrument the library for libFuzzer, which needs clang, and link the targets" OFF)

if(WIN32)
  return()
endif()

add_library(fuzz_support STATIC fuzz.c json_mutator.c ../support/mocks/counting_allocator.c
                                ../support/mocks/memory_files.c)
target_include_directories(fuzz_support PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fuzz_support PUBLIC TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(fuzz_support PUBLIC bellcote m)

file(GLOB fuzz_sources CONFIGURE_DEPENDS *_fuzz.c)
if(NOT BELL_BUILD_FUZZERS)
  add_library(fuzz_targets OBJECT ${fuzz_sources})
  target_link_libraries(fuzz_targets PRIVATE fuzz_support)
  return()
endif()

target_compile_options(bellcote PRIVATE -fsanitize=fuzzer-no-link
                                        -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/untraced.txt)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support -fsanitize=fuzzer)
endforeach()
