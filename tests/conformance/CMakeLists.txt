# build/conformance, which sees the public headers only, and a test that its judge can fail.

if(NOT BELL_HAS_JSON)
  bell_skip("conformance" libjansson-dev)
  return()
endif()

set(cli ${PROJECT_SOURCE_DIR}/cli)
set(writer_sources wav_writer.c wav_header.c output_file.c inputs.c progress.c text.c command.c)
list(TRANSFORM writer_sources PREPEND ${cli}/io/)
add_executable(conformance main.c trial.c kinds.c judge.c facts.c ${writer_sources})
target_include_directories(conformance PRIVATE ${cli})
target_link_libraries(conformance PRIVATE bellcote bell_library::JSON m)
add_test(NAME conformance COMMAND conformance ${PROJECT_SOURCE_DIR}/tests/data/webaudio)

if(TARGET test_support)
  bell_add_test(analyser_test)
  bell_add_test(judge_test)
  add_dependencies(judge_test conformance)
endif()
