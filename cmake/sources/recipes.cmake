# Every outside library: how to find an installed one, and how to build it from source for any target.
#
#   MODULE, LEAST    Its name for pkg-config, and the oldest version that has all that we call
#   PACKAGE          Its development package in Debian
#   ARCHIVE, SHA256  Its source, by its path in the pool of any Debian mirror
#   LICENCE          The files in the source that a game must pass on. With COPYLEFT, the source goes with them.
#   NEEDS            The libraries that it is built against
#   OPTIONS          For its own CMake project. One that has none to suit gets ours, in a folder beside this file.
#   GIVES            The archives that it installs, in the order of linking
#   SYSTEM           What those need of the system and the compiler
#   INCLUDE, DEFINE  A folder under include/, and macros, for the code that calls it
#   CONFIG           Macros that change its structs, for both it and the code that calls it

set(sdl_system "")
set(sdl_macros "")
if(WIN32)
  set(sdl_system gdi32 imm32 ole32 oleaut32 setupapi uuid version winmm)
  set(sdl_macros SDL_MAIN_HANDLED) # A program keeps its own main.
  set(cubeb_system avrt ole32 ksuser uuid winmm ${cxx_runtime})
  set(tls_options -DCURL_USE_SCHANNEL=ON -DENABLE_UNICODE=ON)
  set(tls_needs "")
  set(curl_system ws2_32 iphlpapi bcrypt crypt32 secur32 advapi32)
elseif(APPLE)
  set(cubeb_system "-framework AudioUnit" "-framework CoreAudio" "-framework CoreServices" ${cxx_runtime})
  set(tls_options -DCURL_USE_SECTRANSP=ON)
  set(tls_needs "")
  set(curl_system "-framework Security" "-framework SystemConfiguration" "-framework CoreFoundation"
                  "-framework CoreServices")
  set(sdl_system Carbon Cocoa CoreHaptics CoreVideo ForceFeedback Foundation GameController IOKit Metal QuartzCore)
  list(TRANSFORM sdl_system PREPEND "-framework ")
else()
  set(cubeb_system ${CMAKE_DL_LIBS} ${cxx_runtime})
  # Distributions name their bundle of certificates differently, but all have it or its parts in this folder.
  set(tls_options -DCURL_USE_MBEDTLS=ON -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=/etc/ssl/certs)
  set(tls_needs MBEDTLS)
  set(curl_system "")
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT EMSCRIPTEN)
  set(has_x86 ON)
else()
  set(has_x86 OFF)
endif()

# The engine's.

bell_recipe(OGG MODULE ogg LEAST 1.3 PACKAGE libogg-dev
  ARCHIVE libo/libogg/libogg_1.3.5.orig.tar.xz
  SHA256 c4d91be36fc8e54deae7575241e03f4211eb102afb3fc0775fbbc1b740016705
  LICENCE COPYING GIVES ogg OPTIONS -DINSTALL_DOCS=OFF)

bell_recipe(VORBIS MODULE vorbis LEAST 1.3 PACKAGE libvorbis-dev
  ARCHIVE libv/libvorbis/libvorbis_1.3.7.orig.tar.gz
  SHA256 0e982409a9c3fc82ee06e08205b1355e5c6aa4c36bca58146ef399621b0ce5ab
  LICENCE COPYING NEEDS OGG GIVES vorbisfile vorbis)

bell_recipe(OPUS MODULE opus LEAST 1.1 PACKAGE libopus-dev
  ARCHIVE o/opus/opus_1.5.2.orig.tar.gz
  SHA256 65c1d2f78b9f2fb20082c38cbe47c951ad5839345876e46941612ee87f9a7ce1
  LICENCE COPYING GIVES opus INCLUDE opus
  OPTIONS -DOPUS_STACK_PROTECTOR=OFF -DOPUS_FORTIFY_SOURCE=OFF -DOPUS_DISABLE_INTRINSICS=ON)

bell_recipe(FLAC MODULE flac LEAST 1.3 PACKAGE libflac-dev
  ARCHIVE f/flac/flac_1.5.0+ds.orig.tar.xz
  SHA256 51d6a5bf5a37b67f9af847daa07c07091f6bf1583d5abb7fbb064bc68428b0f1
  LICENCE COPYING.Xiph GIVES FLAC DEFINE FLAC__NO_DLL
  OPTIONS -DBUILD_CXXLIBS=OFF -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DBUILD_DOCS=OFF -DINSTALL_MANPAGES=OFF
          -DWITH_OGG=OFF -DENABLE_MULTITHREADING=OFF -DWITH_STACK_PROTECTOR=OFF -DWITH_FORTIFY_SOURCE=OFF
          -DWITH_ASM=${has_x86})

bell_recipe(MP3 MODULE libmpg123 LEAST 1.27 PACKAGE libmpg123-dev
  ARCHIVE m/mpg123/mpg123_1.32.10.orig.tar.xz
  SHA256 98867a796fa1eeb161847d211734d585ff61c56712fbc333de416fea7b59de29
  LICENCE COPYING COPYLEFT GIVES bellcote_mpg123 SYSTEM ${CMAKE_DL_LIBS})

# An MO3 module's samples may be Vorbis or MP3, and a few formats are zipped.
set(openmpt_needs "")
foreach(name VORBIS MP3)
  if(BELL_WITH_${name})
    list(APPEND openmpt_needs ${name})
  endif()
endforeach()
list(TRANSFORM openmpt_needs REPLACE ".+" "-DWITH_\\0=ON" OUTPUT_VARIABLE openmpt_options)
bell_recipe(OPENMPT MODULE libopenmpt LEAST 0.5 PACKAGE libopenmpt-dev
  ARCHIVE libo/libopenmpt/libopenmpt_0.7.13.orig.tar.xz
  SHA256 296866dcc3e73c7125bcf21e3bed81f950c7d84a4193a1c4dafb9dfb539d82fb
  LICENCE LICENSE NEEDS ZLIB ${openmpt_needs} GIVES openmpt SYSTEM ${cxx_runtime} OPTIONS ${openmpt_options})

bell_recipe(JSON MODULE jansson LEAST 2.14 PACKAGE libjansson-dev
  ARCHIVE j/jansson/jansson_2.14.orig.tar.gz
  SHA256 c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b
  LICENCE LICENSE GIVES jansson
  OPTIONS -DJANSSON_EXAMPLES=OFF -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON)

bell_recipe(ZLIB MODULE zlib LEAST 1.2 PACKAGE zlib1g-dev
  ARCHIVE z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz
  SHA256 60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb
  LICENCE LICENSE GIVES z)

# Loading threads shake hands at the same time, and by default nothing locks its keys or its random numbers.
bell_recipe(MBEDTLS MODULE mbedtls LEAST 3.2 PACKAGE libmbedtls-dev
  ARCHIVE m/mbedtls/mbedtls_3.6.6.orig.tar.bz2
  SHA256 8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a
  LICENCE LICENSE GIVES mbedtls mbedx509 mbedcrypto CONFIG MBEDTLS_THREADING_C MBEDTLS_THREADING_PTHREAD
  OPTIONS -DENABLE_PROGRAMS=OFF -DENABLE_TESTING=OFF -DMBEDTLS_FATAL_WARNINGS=OFF)

bell_recipe(HTTP MODULE libcurl LEAST 7.85 PACKAGE libcurl4-openssl-dev
  ARCHIVE c/curl/curl_8.14.1.orig.tar.gz
  SHA256 6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4
  LICENCE COPYING NEEDS ZLIB ${tls_needs} GIVES curl SYSTEM ${curl_system} DEFINE CURL_STATICLIB
  OPTIONS ${tls_options} -DHTTP_ONLY=ON -DBUILD_CURL_EXE=OFF -DBUILD_EXAMPLES=OFF -DBUILD_LIBCURL_DOCS=OFF
          -DBUILD_MISC_DOCS=OFF -DENABLE_CURL_MANUAL=OFF -DPICKY_COMPILER=OFF -DCMAKE_UNITY_BUILD=ON
          -DCMAKE_UNITY_BUILD_BATCH_SIZE=50 -DCURL_USE_PKGCONFIG=OFF -DCURL_USE_OPENSSL=OFF -DCURL_USE_LIBPSL=OFF
          -DCURL_USE_LIBSSH2=OFF -DUSE_NGHTTP2=OFF -DUSE_LIBIDN2=OFF -DCURL_BROTLI=OFF -DCURL_ZSTD=OFF -DCURL_ZLIB=ON)

bell_recipe(SPEEX MODULE speexdsp LEAST 1.2 PACKAGE libspeexdsp-dev
  ARCHIVE s/speexdsp/speexdsp_1.2.1.orig.tar.gz
  SHA256 8c777343e4a6399569c72abc38a95b24db56882c83dbdb6c6424a5f4aeb54d3d
  LICENCE COPYING GIVES speexdsp)

# It has no version numbers and no module, so find.cmake looks for its CMake package.
bell_recipe(CUBEB PACKAGE libcubeb-dev
  ARCHIVE c/cubeb/cubeb_0.0~git20250401.975a727+ds.orig.tar.xz
  SHA256 756bca4017e86e17ea91c9dca0b5bedb2874c312d86dd5766b74da2ea881d314
  LICENCE LICENSE NEEDS SPEEX GIVES cubeb SYSTEM ${cubeb_system}
  OPTIONS -DBUILD_TESTS=OFF -DBUILD_TOOLS=OFF -DUSE_SANITIZERS=OFF -DUSE_PULSE=OFF -DUSE_JACK=OFF -DUSE_SNDIO=OFF
          -DUSE_WINMM=OFF -DHAVE_SYS_SOUNDCARD_H=OFF -DCMAKE_DISABLE_FIND_PACKAGE_Doxygen=ON)

# The command's.

bell_recipe(PNG MODULE libpng LEAST 1.6 PACKAGE libpng-dev
  ARCHIVE libp/libpng1.6/libpng1.6_1.6.48.orig.tar.gz
  SHA256 b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0
  LICENCE LICENSE NEEDS ZLIB GIVES png16
  OPTIONS -DPNG_SHARED=OFF -DPNG_FRAMEWORK=OFF -DPNG_TESTS=OFF -DPNG_TOOLS=OFF -DPNG_HARDWARE_OPTIMIZATIONS=OFF)

# The examples' and the tests'.

bell_recipe(SDL2 MODULE sdl2 LEAST 2.0.18 PACKAGE libsdl2-dev
  ARCHIVE libs/libsdl2/libsdl2_2.32.4+dfsg.orig.tar.gz
  SHA256 d364cded8bf41f3f503014d3fb6473f1a7077ff468da1638dae4a6bec6ef2277
  LICENCE LICENSE.txt GIVES SDL2_test SDL2 SYSTEM ${sdl_system} INCLUDE SDL2 DEFINE ${sdl_macros}
  OPTIONS -DSDL_SHARED=OFF -DSDL_AUDIO=OFF -DSDL_HAPTIC=OFF -DSDL_HIDAPI=OFF -DSDL_SENSOR=OFF)

bell_recipe(CMOCKA MODULE cmocka LEAST 1.1.5 PACKAGE libcmocka-dev
  ARCHIVE c/cmocka/cmocka_1.1.7.orig.tar.xz
  SHA256 810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82
  LICENCE COPYING GIVES cmocka OPTIONS -DWITH_EXAMPLES=OFF -DCMAKE_DISABLE_FIND_PACKAGE_Doxygen=ON)

bell_recipe(EBUR128 MODULE libebur128 LEAST 1.2 PACKAGE libebur128-dev
  ARCHIVE libe/libebur128/libebur128_1.2.6.orig.tar.gz
  SHA256 baa7fc293a3d4651e244d8022ad03ab797ca3c2ad8442c43199afe8059faa613
  LICENCE COPYING GIVES ebur128)

bell_recipe(MYSOFA MODULE libmysofa LEAST 1.0 PACKAGE libmysofa-dev
  ARCHIVE libm/libmysofa/libmysofa_1.3.3+dfsg.orig.tar.xz
  SHA256 6c922f696a690fc8f18ac453dccf6dba905886da08a2e510653a69649bb75f70
  LICENCE LICENSE NEEDS ZLIB GIVES mysofa OPTIONS -DBUILD_TESTS=OFF)
