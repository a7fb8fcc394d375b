# bell_copy_runtime(game) puts the files that a program loads beside it, after each build: Bellcote's shared library if
# it links that, and libmpg123 if that came with Bellcote. The program's folder can then be shipped as it is.

function(bell_copy_runtime program)
  get_target_property(files bellcote::bellcote BELL_RUNTIME_FILES)
  get_target_property(type bellcote::bellcote TYPE)
  if(type STREQUAL SHARED_LIBRARY AND WIN32)
    list(APPEND files $<TARGET_FILE:bellcote::bellcote>)
  elseif(type STREQUAL SHARED_LIBRARY)
    list(APPEND files $<TARGET_SONAME_FILE:bellcote::bellcote>)
    set_property(TARGET ${program} APPEND PROPERTY BUILD_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  endif()
  if(files)
    add_custom_command(TARGET ${program} POST_BUILD VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E copy_if_different ${files} $<TARGET_FILE_DIR:${program}>)
  endif()
endfunction()
