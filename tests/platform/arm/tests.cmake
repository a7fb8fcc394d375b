# The tests that run under QEMU, which is slow, with no optional library and a stand-in for cmocka.
# tests/CMakeLists.txt includes this in place of its own list, and scripts/test_arm.sh runs them.

set(support_sources band mocks/counting_allocator cue_rig effect_rig mocks/mock_files stage test temp_folder
                    posix/temp_folder)
list(TRANSFORM support_sources REPLACE ".+" "support/\\0.c")
bell_add_support(${support_sources} platform/arm/cmocka.c)
target_include_directories(test_support PUBLIC platform/arm)

add_subdirectory(kernels)
add_subdirectory(platform)
add_subdirectory(wasm)

# Those that most depend on threads or on how a float becomes an integer.
set(BELL_PORTABLE_TESTS control/background_load_test control/stream_feed_test control/voice_faults_test
    CACHE STRING "More tests from tests/ to run on this target")
foreach(name ${BELL_PORTABLE_TESTS})
  bell_add_test(${name})
endforeach()

add_executable(runner_test platform/arm/runner_test.c)
target_link_libraries(runner_test PRIVATE test_support)
add_test(NAME runner_test COMMAND runner_test)

add_executable(portable_hello ${PROJECT_SOURCE_DIR}/examples/hello.c)
target_link_libraries(portable_hello PRIVATE bellcote_shared)
add_test(NAME hello_test COMMAND portable_hello ${CMAKE_CURRENT_SOURCE_DIR}/data/audio-files/gapless/loop.wav)
