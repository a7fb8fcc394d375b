# HTTPS, through whichever TLS libcurl has on the target, against OpenSSL's server on this machine.

if(NOT TARGET test_support OR NOT BELL_HAS_HTTP)
  return()
endif()

find_program(OPENSSL openssl)
if(NOT OPENSSL)
  bell_skip("the test of HTTPS" openssl)
  return()
endif()

add_executable(https_test https_test.c)
target_link_libraries(https_test PRIVATE test_support)
set_target_properties(https_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(command ${CMAKE_CURRENT_SOURCE_DIR}/serve.sh ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:https_test>)
add_test(NAME https_test COMMAND ${command})
if(WIN32)
  target_link_libraries(https_test PRIVATE crypt32)
  add_test(NAME https_with_root_test COMMAND ${command} --with-root)
  set_tests_properties(https_test https_with_root_test PROPERTIES RESOURCE_LOCK roots)
endif()
