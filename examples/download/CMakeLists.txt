cmake_minimum_required(VERSION 3.20)
project(hello C)

# The shared library suits any compiler.
option(BELL_SHARED "Link the shared library" ON)
# In a game of your own, name the folder that you unpacked.
find_package(bellcote 0.1 REQUIRED PATHS ${CMAKE_CURRENT_SOURCE_DIR}/.. NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE bellcote::bellcote)
bell_copy_runtime(hello)
