# build/conformance, which sees the public headers only, and a test that its judge can fail.

if(NOT BELL_HAS_JSON)
  bell_skip("conformance" libjansson-dev)
  return()
endif()

add_executable(conformance main.c trial.c kinds.c judge.c facts.c)
target_link_libraries(conformance PRIVATE command_io m)
add_test(NAME conformance COMMAND conformance ${PROJECT_SOURCE_DIR}/tests/data/webaudio)

if(TARGET test_support)
  bell_add_test(analyser_test)
  bell_add_test(judge_test)
  add_dependencies(judge_test conformance)
endif()
