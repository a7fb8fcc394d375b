# Capture and replay. The target `write_capture` records the stored capture of the present version.

if(NOT TARGET test_support)
  return()
endif()

add_library(capture_rig STATIC rig.c session.c)
target_link_libraries(capture_rig PUBLIC test_support)
foreach(name capture_test replay_test make_capture)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE capture_rig)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
add_test(NAME capture_test COMMAND capture_test)
add_test(NAME replay_test COMMAND replay_test)
add_custom_target(write_capture COMMAND make_capture ${PROJECT_SOURCE_DIR}/tests/data/capture)
