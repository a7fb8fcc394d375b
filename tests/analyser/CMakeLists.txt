# The reference cases are JSON, so this test needs jansson.

if(TARGET test_support AND BELL_HAS_JSON)
  add_executable(analyser_test analyser_test.c)
  target_link_libraries(analyser_test PRIVATE test_support)
  set_target_properties(analyser_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME analyser_test COMMAND analyser_test)
endif()
