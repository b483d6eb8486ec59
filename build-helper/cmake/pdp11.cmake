# A CMake toolchain file for the PDP-11: cmake --toolchain PREFIX/share/pdp11-cpp/pdp11.cmake
#
# The cache variables PDP11_UNIVERSE, PDP11_DIALECT and PDP11_SYSROOT choose the system. Each starts
# as the environment variable of its name.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR pdp11)

find_program(PDP11_DRIVER cargo-pdp11 HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin"
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)

if(CMAKE_SYSROOT AND NOT PDP11_SYSROOT)
  set(PDP11_SYSROOT "${CMAKE_SYSROOT}" CACHE PATH "The PDP-11 sysroot")
endif()
set(pdp11_settings "")
foreach(pdp11_option universe dialect sysroot)
  string(TOUPPER "PDP11_${pdp11_option}" pdp11_variable)
  set(${pdp11_variable} "$ENV{${pdp11_variable}}" CACHE STRING "The PDP-11 ${pdp11_option}")
  list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ${pdp11_variable})
  if(${pdp11_variable})
    list(APPEND pdp11_settings "--${pdp11_option}=${${pdp11_variable}}")
  endif()
endforeach()

# CMake names sources by absolute paths, which __FILE__ would put into the program.
list(APPEND pdp11_settings "--prefix-map=${CMAKE_SOURCE_DIR}/=")

# Each setting goes into a rule as one word of the shell, through make or Ninja.
set(pdp11_flags "")
foreach(pdp11_word IN LISTS pdp11_settings)
  string(REPLACE "'" "'\\''" pdp11_word "${pdp11_word}")
  string(REPLACE "$" "$$" pdp11_word "${pdp11_word}")
  string(APPEND pdp11_flags " '${pdp11_word}'")
endforeach()

foreach(pdp11_language C ASM)
  set(pdp11_cc "<CMAKE_${pdp11_language}_COMPILER> cc${pdp11_flags}")
  set(CMAKE_${pdp11_language}_COMPILER "${PDP11_DRIVER}")
  # CMake's own test programs are ANSI C, so it is told what they would have found.
  set(CMAKE_${pdp11_language}_COMPILER_ID PDP11)
  set(CMAKE_${pdp11_language}_COMPILER_ID_RUN TRUE)
  set(CMAKE_${pdp11_language}_COMPILER_FORCED TRUE)

  set(CMAKE_${pdp11_language}_COMPILE_OBJECT
    "${pdp11_cc} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
  set(CMAKE_${pdp11_language}_LINK_EXECUTABLE
    "${pdp11_cc} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
  set(CMAKE_${pdp11_language}_CREATE_STATIC_LIBRARY "${pdp11_cc} --archive -o <TARGET> <OBJECTS>")
  set(CMAKE_${pdp11_language}_LINKER_WRAPPER_FLAG "-Wl,")
  set(CMAKE_${pdp11_language}_LINKER_WRAPPER_FLAG_SEP ",")
  set(CMAKE_INCLUDE_SYSTEM_FLAG_${pdp11_language} "-isystem ")

  set(CMAKE_DEPFILE_FLAGS_${pdp11_language} "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
  set(CMAKE_${pdp11_language}_DEPFILE_FORMAT gcc)
  set(CMAKE_${pdp11_language}_DEPENDS_USE_COMPILER TRUE)
  foreach(pdp11_type RELEASE RELWITHDEBINFO MINSIZEREL)
    set(CMAKE_${pdp11_language}_FLAGS_${pdp11_type}_INIT "-O -DNDEBUG")
  endforeach()
endforeach()
