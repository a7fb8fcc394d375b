# What `cmake --install` gives. No installed file names the prefix, so the whole tree may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bellcote)
set(staging ${PROJECT_BINARY_DIR}/install_files) # Not where find_package would take them for an install.

# Each kind of library is exported as bellcote::bellcote, and the package loads one of the two.
function(bell_install_library target kind)
  set_target_properties(${target} PROPERTIES EXPORT_NAME bellcote)
  install(TARGETS ${target} EXPORT bellcote-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT bellcote-${kind} NAMESPACE bellcote:: FILE ${kind}.cmake DESTINATION ${package_folder})
endfunction()

bell_install_library(bellcote static)
if(EMSCRIPTEN)
  install(FILES ${js_library} DESTINATION ${CMAKE_INSTALL_LIBDIR}/bellcote)
  install(FILES cmake/emscripten_stack.cmake DESTINATION ${package_folder})
  set(installed_js $<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/bellcote/browser.js)
  target_link_options(bellcote INTERFACE "$<INSTALL_INTERFACE:--js-library=${installed_js}>")
  set(system_flags "--js-library=\${libdir}/bellcote/browser.js")
else()
  bell_install_library(bellcote_shared shared)
  set(system_flags -pthread -lm)
endif()
if(TARGET bellcote_command)
  install(TARGETS bellcote_command)
endif()
install(DIRECTORY include/bellcote TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES docs/bank.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/bellcote)
install(FILES LICENSE NOTICES.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bellcote)

# The libraries that were built from source go with it: the archives in a folder of their own, where a game's other
# copies do not meet them, and what is loaded at run time beside the shared library.
set(bundle_folder ${CMAKE_INSTALL_LIBDIR}/bellcote)
set(runtime_folder ${CMAKE_INSTALL_LIBDIR})
if(WIN32)
  set(runtime_folder ${CMAKE_INSTALL_BINDIR})
endif()
install(PROGRAMS ${runtime_files} DESTINATION ${runtime_folder})
install(FILES ${msvc_import_library} TYPE LIB)
cmake_path(RELATIVE_PATH runtime_folder BASE_DIRECTORY ${CMAKE_INSTALL_LIBDIR})
list(TRANSFORM runtime_files REPLACE ".*/" ${runtime_folder}/ OUTPUT_VARIABLE runtime_paths)
if(runtime_files AND TARGET bellcote_command)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE to_libraries)
  set_property(TARGET bellcote_command PROPERTY INSTALL_RPATH
               $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries})
endif()

# So do their licences.
set(shipped_recipes ${linked_recipes})
foreach(name OGG PNG) # The command's own.
  if(TARGET bell_library::${name})
    get_target_property(built bell_library::${name} BELL_BUILT)
    list(APPEND shipped_recipes ${built})
  endif()
endforeach()
list(REMOVE_DUPLICATES shipped_recipes)
foreach(name ${shipped_recipes})
  bell_read_recipe(${name})
  install(DIRECTORY ${BELL_SOURCE_PREFIX}/licences/${recipe_project}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bellcote/licences)
endforeach()

# The package finds each library anew by its name. A flag is for what the system or the compiler has.
foreach(list linked_names linked_folders linked_flags)
  set(${list} "")
endforeach()
foreach(item ${linked_items})
  cmake_path(GET item PARENT_PATH folder)
  cmake_path(GET item FILENAME file)
  string(REGEX REPLACE "^(-l:)?lib(.+)\\.(a|so|dylib|tbd)(\\.[0-9.]+)?$" "\\2" name "${file}")
  string(REGEX REPLACE "\\.dll$" "" name "${name}")
  if(NOT folder)
    string(REGEX REPLACE "^[^-].*" "-l\\0" flag "${name}")
    list(APPEND linked_flags "${flag}")
    continue()
  endif()
  list(APPEND linked_names ${name})
  if(folder STREQUAL ${BELL_SOURCE_PREFIX}/lib)
    install(FILES ${item} DESTINATION ${bundle_folder})
  else()
    list(APPEND linked_folders ${folder})
  endif()
endforeach()
list(REMOVE_DUPLICATES linked_folders)
list(REMOVE_ITEM linked_folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} "")

configure_file(cmake/bellcote-config.cmake.in ${staging}/bellcote-config.cmake @ONLY)
write_basic_package_version_file(${staging}/bellcote-config-version.cmake VERSION ${version}
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${staging}/bellcote-config.cmake ${staging}/bellcote-config-version.cmake cmake/runtime.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH up_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" up_to_prefix ${up_to_prefix})
file(RELATIVE_PATH down_to_libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH down_to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM linked_folders PREPEND -L OUTPUT_VARIABLE folder_flags)
list(TRANSFORM linked_names PREPEND -l OUTPUT_VARIABLE library_flags)
if(linked_recipes)
  list(PREPEND folder_flags "-L\${libdir}/bellcote")
endif()
string(JOIN " " private_flags ${folder_flags} ${as_needed_start} ${library_flags} ${linked_flags} ${as_needed_end}
       ${system_flags})
configure_file(cmake/bellcote.pc.in ${staging}/bellcote.pc @ONLY)
install(FILES ${staging}/bellcote.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A project has one CPack configuration, which a parent keeps for itself.
if(top_level AND NOT EMSCRIPTEN)
  include(cmake/debian.cmake)
endif()
