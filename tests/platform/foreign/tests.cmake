# The tests that run on another processor or system, where there is no cmocka and no optional library.
# tests/CMakeLists.txt includes this in place of its own, and scripts/test_platform.sh runs them.

set(foreign ${CMAKE_CURRENT_LIST_DIR})
set(support_sources band mocks/counting_allocator cue_rig effect_rig mocks/mock_files stage test whole_files)
list(TRANSFORM support_sources REPLACE ".+" "support/\\0.c")
add_library(portable_support STATIC ${support_sources} ${foreign}/cmocka.c
                                    $<IF:$<BOOL:${WIN32}>,${foreign}/windows_folder.c,support/temp_folder.c>)
target_include_directories(portable_support PUBLIC ${foreign} . ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(portable_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
foreach(library ${optional_libraries})
  target_compile_definitions(portable_support PUBLIC BELL_WITH_${library}=$<BOOL:${BELL_HAS_${library}}>)
endforeach()

# MinGW keeps nanosleep and clock_gettime with its POSIX threads, which the library itself does without.
set(posix_library "")
if(MINGW)
  set(posix_library -static pthread)
endif()

add_library(test_support INTERFACE)
target_link_libraries(test_support INTERFACE portable_support bellcote ${posix_library} m)

add_subdirectory(kernels)
add_subdirectory(platform)
add_subdirectory(wasm)

# Those that most depend on threads or on how a float becomes an integer.
set(BELL_PORTABLE_TESTS control/background_load_test control/stream_feed_test control/voice_faults_test
    CACHE STRING "More tests from tests/ to run on this target")
foreach(name ${BELL_PORTABLE_TESTS})
  bell_add_test(${name})
endforeach()

add_executable(runner_test ${foreign}/runner_test.c)
target_link_libraries(runner_test PRIVATE test_support)
add_test(NAME runner_test COMMAND runner_test)

# It lies beside the shared library, which is where Windows looks.
add_executable(shared_library_test platform/platform_test.c platform/sounds.c)
target_link_libraries(shared_library_test PRIVATE portable_support bellcote_shared m)
add_test(NAME shared_library_test COMMAND shared_library_test)

add_executable(portable_hello ${PROJECT_SOURCE_DIR}/examples/hello.c)
target_link_libraries(portable_hello PRIVATE bellcote_shared ${posix_library})
add_test(NAME hello_test COMMAND portable_hello ${CMAKE_CURRENT_SOURCE_DIR}/data/audio-files/gapless/loop.wav)
