# Usage: cmake -DCOMPILE=compiler;flags -DSOURCE=file -P refusals.cmake
# Fails unless SOURCE compiles, and with WEFT_MISUSE has an error on each line that ends in `// refused: REGEX`.
cmake_minimum_required(VERSION 3.25)
set(ENV{LC_ALL} C)

execute_process(COMMAND ${COMPILE} -fsyntax-only ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${COMPILE} -fsyntax-only -DWEFT_MISUSE ${SOURCE} ERROR_VARIABLE errors)

cmake_path(GET SOURCE FILENAME name)
file(READ ${SOURCE} text)
string(REGEX REPLACE "[][;]" "" text "${text}") # they would upset a CMake list
string(REPLACE "\n" ";" lines "${text}")
set(number 0)
foreach(line IN LISTS lines)
  math(EXPR number "${number} + 1")
  if(line MATCHES "// refused: (.+)")
    set(reason "${CMAKE_MATCH_1}")
    if(NOT errors MATCHES "${name}:${number}:[0-9]+: error: [^\n]*(${reason})")
      message(FATAL_ERROR "${name}:${number} has no error that says '${reason}':\n${errors}")
    endif()
  endif()
endforeach()
if(NOT DEFINED reason)
  message(FATAL_ERROR "${SOURCE} marks no line")
endif()
