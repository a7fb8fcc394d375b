# Programs that write the tables which are checked in.

if(BELL_HAS_SOFA)
  find_file(BELL_KEMAR_SOFA MIT_KEMAR_normal_pinna.sofa PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
            PATH_SUFFIXES share/libmysofa)
  add_executable(make_hrtf_table make_hrtf_table.c)
  target_include_directories(make_hrtf_table PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(make_hrtf_table PRIVATE bellcote)
  set_target_properties(make_hrtf_table PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

if(BELL_HAS_JSON)
  add_executable(make_bank_schema make_bank_schema.c)
  target_include_directories(make_bank_schema PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(make_bank_schema PRIVATE bellcote PkgConfig::BELL_JSON)
  set_target_properties(make_bank_schema PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
