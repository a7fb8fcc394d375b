# Each *_test.c is one cmocka program. A folder with needs of its own has its own CMakeLists.txt.

if(PkgConfig_FOUND)
  pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
  pkg_check_modules(EBUR128 QUIET IMPORTED_TARGET libebur128)
endif()

if(CMOCKA_FOUND AND EBUR128_FOUND AND BELL_HAS_JSON)
  file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
  add_library(test_support STATIC ${support_sources})
  target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                                 TEST_PROGRAMS="${PROJECT_BINARY_DIR}")
  target_link_libraries(test_support PUBLIC bellcote PkgConfig::CMOCKA PkgConfig::EBUR128 Threads::Threads m
                                            PkgConfig::BELL_JSON)

  file(GLOB test_sources CONFIGURE_DEPENDS *_test.c)
  foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
else()
  bell_skip("the tests" "libcmocka-dev, libebur128-dev and libjansson-dev")
endif()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file ${folders})
  get_filename_component(folder ${file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
