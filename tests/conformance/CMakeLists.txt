# build/conformance, which sees the public headers only, and a test that its judge can fail.

if(NOT BELL_HAS_JSON)
  bell_skip("conformance" libjansson-dev)
  return()
endif()

set(cli ${PROJECT_SOURCE_DIR}/cli)
add_executable(conformance main.c trial.c kinds.c judge.c facts.c
                           ${cli}/wav_writer.c ${cli}/output_file.c ${cli}/progress.c)
target_include_directories(conformance PRIVATE ${cli})
target_link_libraries(conformance PRIVATE bellcote PkgConfig::BELL_JSON m)
add_test(NAME conformance COMMAND conformance ${PROJECT_SOURCE_DIR}/tests/data/webaudio)

if(TARGET test_support)
  add_executable(judge_test judge_test.c)
  target_link_libraries(judge_test PRIVATE test_support)
  add_dependencies(judge_test conformance)
  set_target_properties(judge_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME judge_test COMMAND judge_test)
endif()
