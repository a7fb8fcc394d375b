# zlib's own project always builds a shared library too, and on Windows gives the archive another name.

cmake_minimum_required(VERSION 3.20)
project(zlib C)

file(GLOB sources ${SOURCE}/*.c)
list(FILTER sources EXCLUDE REGEX "/gz[a-z]*\\.c$")
add_library(z STATIC ${sources})
install(TARGETS z)
install(FILES ${SOURCE}/zlib.h ${SOURCE}/zconf.h TYPE INCLUDE)
