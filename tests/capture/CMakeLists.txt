# Capture and replay. The target `write_capture` records the stored captures of the present version.

if(NOT TARGET test_support)
  return()
endif()

add_library(capture_rig STATIC disk.c edit.c rig.c session.c)
target_link_libraries(capture_rig PUBLIC test_support)
bell_add_test(capture_limit_test capture_rig)
bell_add_test(capture_test capture_rig)
bell_add_test(format_test capture_rig)
bell_add_test(replay_test capture_rig)

add_executable(make_capture make_capture.c)
target_link_libraries(make_capture PRIVATE capture_rig)
set_target_properties(make_capture PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(write_capture COMMAND make_capture ${PROJECT_SOURCE_DIR}/tests/data/capture)
