# scripts/check_packages.sh builds render.c outside the checkout. This compiles it with our warnings.

add_library(packages_render OBJECT render.c)
target_link_libraries(packages_render PRIVATE bellcote)
