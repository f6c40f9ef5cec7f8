cmake_minimum_required(VERSION 4.4)
project(ltowatch VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Compile-time regression suite and bisector for LLVM")

# Clang builds the fuzzers.
if(NOT (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "ltowatch needs GCC 16 or later, and ${CMAKE_C_COMPILER} is "
                      "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Set CC to choose another.")
endif()

option(LTOWATCH_STRICT "Treat warnings as errors" OFF)
option(LTOWATCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)

add_compile_definitions(_GNU_SOURCE LTOWATCH_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers
                    $<$<BOOL:${LTOWATCH_STRICT}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

# The build folder is laid out like an install, so the program finds its files the same way in both.
set(LTOWATCH_DATA_DIR ${PROJECT_BINARY_DIR}/share/ltowatch)
file(MAKE_DIRECTORY ${LTOWATCH_DATA_DIR})

add_library(sanitizers INTERFACE)
if(LTOWATCH_SANITIZE)
  target_compile_options(sanitizers INTERFACE -fsanitize=address,undefined
                         -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(sanitizers INTERFACE -fsanitize=address,undefined)
endif()

if(BUILD_TESTING)
  enable_testing()
  find_program(PYTEST NAMES pytest-3 pytest)
endif()

# Makes the current folder the library `name`, from its C files less those that match EXCEPT.
# tests/*_test.c and tests/test_*.py become its tests, and bench/*_bench.c its benchmark programs.
function(ltowatch_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "EXCEPT" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  list(FILTER sources EXCLUDE REGEX "^(tests|bench|workloads)/")
  if(ARG_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCEPT})
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_USES} sanitizers)
  if(NOT BUILD_TESTING)
    return()
  endif()

  file(GLOB programs CONFIGURE_DEPENDS tests/*_test.c bench/*_bench.c)
  foreach(source ${programs})
    cmake_path(GET source STEM program)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE ${name})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    if(program MATCHES "_test$")
      add_test(NAME ${name}/${program} COMMAND ${program})
      set_tests_properties(${name}/${program} PROPERTIES
                           ENVIRONMENT "G_TEST_SRCDIR=${CMAKE_CURRENT_SOURCE_DIR}/tests;G_SLICE=always-malloc")
    endif()
  endforeach()

  file(GLOB scripts CONFIGURE_DEPENDS tests/test_*.py)
  foreach(script ${scripts})
    cmake_path(GET script STEM test)
    add_test(NAME ${name}/${test} COMMAND ${PYTEST} -q ${script})
    set_tests_properties(${name}/${test} PROPERTIES ENVIRONMENT "LTOWATCH=$<TARGET_FILE:ltowatch>")
  endforeach()
endfunction()

# Gives `target` the files' contents, joined, as the NUL-terminated `const char symbol[]`.
function(ltowatch_embed target symbol)
  set(bytes "")
  foreach(file ${ARGN})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" hex "${hex}")
    string(APPEND bytes "${hex}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT ${symbol}.c CONTENT "const char ${symbol}[] = \"@bytes@\";\n" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
endfunction()

add_subdirectory(results)
add_subdirectory(corpora)
add_subdirectory(bisect)
add_subdirectory(suite)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/ltowatch)
install(DIRECTORY docs DESTINATION share/doc/ltowatch)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ltowatch maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, clang-13 | clang")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "clang-22, ccache, cmake, ninja-build, python3, lld, llvm, linux-perf")
include(CPack)
