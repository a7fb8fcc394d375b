# Programs that write the tables which are checked in.

if(BELL_HAS_SOFA)
  find_file(BELL_KEMAR_SOFA MIT_KEMAR_normal_pinna.sofa PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} /usr
            PATH_SUFFIXES share/libmysofa NO_CMAKE_FIND_ROOT_PATH) # It is data, so this machine's serves any target.
  add_executable(make_hrtf_table make_hrtf_table.c)
  target_include_directories(make_hrtf_table PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(make_hrtf_table PRIVATE bellcote command_os)
  set_target_properties(make_hrtf_table PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

# Adds a program that prints a checked-in file. The target `generate` rewrites the file, and a test checks that it is fresh.
function(bell_add_generator program file)
  add_executable(${program} ${program}.c)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${program} PRIVATE bellcote command_os bell_library::JSON)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_custom_target(run_${program}
                    COMMAND ${program} > ${program}.out
                    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${program}.out ${PROJECT_SOURCE_DIR}/${file})
  add_dependencies(generate run_${program})
endfunction()

if(BELL_HAS_JSON)
  add_custom_target(generate)
  bell_add_generator(make_parameter_info src/effects/parameter_info.c)
  bell_add_generator(make_bank_schema docs/bank.schema.json)
  bell_add_generator(make_options_json docs/options.json)
endif()
