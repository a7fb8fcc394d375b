# scripts/check_packages.sh builds render.c outside the checkout. This compiles it with our warnings.

add_library(packages_render OBJECT render.c)
target_link_libraries(packages_render PRIVATE bellcote)

# scripts/check_dist.sh builds this for Windows.
if(TARGET test_support AND NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  add_library(packages_msvc OBJECT msvc/game.cpp)
  target_link_libraries(packages_msvc PRIVATE bellcote)
endif()

# A build from source compiles this with no warnings and no linter.
if(BELL_HAS_MP3 AND NOT CMAKE_CROSSCOMPILING)
  add_library(packages_loader OBJECT ${PROJECT_SOURCE_DIR}/cmake/sources/mpg123/loader.c)
  target_compile_definitions(packages_loader PRIVATE LIBRARY_FILE="libmpg123.so.0")
  target_link_libraries(packages_loader PRIVATE bell_library::MP3)
endif()
