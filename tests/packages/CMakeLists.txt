# scripts/check_packages.sh builds render.c outside the checkout. This compiles it with our warnings.

add_library(packages_render OBJECT render.c)
target_link_libraries(packages_render PRIVATE bellcote)

# scripts/check_dist.sh builds this for Windows.
if(TARGET test_support AND NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  add_library(packages_msvc OBJECT msvc/game.cpp)
  target_link_libraries(packages_msvc PRIVATE bellcote)
endif()
