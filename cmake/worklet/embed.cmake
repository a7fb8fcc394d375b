# Writes NAME.c, with FILE's bytes as an array: cmake -DNAME=NAME -DFILE=FILE -P embed.cmake

file(READ ${FILE} digits HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
file(WRITE ${NAME}.c "#include <stddef.h>
const unsigned char ${NAME}[] = {${bytes}};
const size_t ${NAME}_bytes = sizeof ${NAME};
")
