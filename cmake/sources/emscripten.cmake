# What the libraries' projects would ask of the compiler. With Emscripten each question takes a second, and every
# version has these answers.

foreach(header ALLOCA BYTESWAP ENDIAN FCNTL INTTYPES LOCALE SCHED STDBOOL STDDEF STDINT SYS_PARAM SYS_STAT SYS_TIME
               SYS_TYPES UNISTD)
  set(HAVE_${header}_H 1 CACHE INTERNAL "")
  set(INCLUDE_${header}_H 1 CACHE INTERNAL "")
endforeach()
foreach(function BSWAP16 BSWAP32 CLOSE FSEEKO GETPID GETTIMEOFDAY LIBM LOCALECONV LRINT LRINTF LROUND OPEN READ
                 SCHED_YIELD SETLOCALE STRTOLL)
  set(HAVE_${function} 1 CACHE INTERNAL "")
endforeach()

function(has_size bytes)
  foreach(type ${ARGN})
    set(HAVE_${type} TRUE CACHE INTERNAL "")
    set(${type} ${bytes} CACHE INTERNAL "")
  endforeach()
endfunction()
has_size(1 UINT8_T)
has_size(2 INT16_SIZE UINT16_SIZE U_INT16_SIZE SHORT_SIZE UINT16_T UNSIGNED_SHORT)
has_size(4 INT32_SIZE UINT32_SIZE U_INT32_SIZE INT_SIZE INT32_T UINT32_T INT UNSIGNED_INT)
has_size(8 INT64_SIZE LONG_LONG_SIZE INT64_T LONG_LONG_INT)
