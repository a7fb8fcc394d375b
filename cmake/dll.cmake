# What bellcote.dll has that other shared libraries do not: a version resource, and an import library for Visual Studio.

set_target_properties(bellcote_shared PROPERTIES PREFIX "")

enable_language(RC)
string(REPLACE . , version_numbers ${version})
configure_file(${CMAKE_CURRENT_LIST_DIR}/bellcote.rc.in bellcote.rc @ONLY)
target_sources(bellcote_shared PRIVATE ${PROJECT_BINARY_DIR}/bellcote.rc)

# GNU's tools write import libraries in an old form, which Microsoft's linker mishandles under /OPT:REF.
if(BELL_INSTALL)
  find_program(BELL_LLVM_DLLTOOL llvm-dlltool)
  if(BELL_LLVM_DLLTOOL)
    set(msvc_import_library ${PROJECT_BINARY_DIR}/bellcote.lib)
    string(REGEX REPLACE "^(x86_64|AMD64)$" i386:x86-64 machine ${CMAKE_SYSTEM_PROCESSOR})
    string(REGEX REPLACE "^(aarch64|ARM64)$" arm64 machine ${machine})
    string(REGEX REPLACE "^(i686|x86)$" i386 machine ${machine})
    add_custom_command(TARGET bellcote_shared POST_BUILD BYPRODUCTS ${msvc_import_library} VERBATIM
                       COMMAND ${BELL_LLVM_DLLTOOL} -m ${machine} -d ${export_list} -D bellcote.dll
                               -l ${msvc_import_library})
  else()
    bell_skip("bellcote.lib" llvm)
  endif()
endif()
