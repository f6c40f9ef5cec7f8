"""A fake llvm-project in C++, with what makes the real one hard to build: a header that lacks
<cstdint>, headers worth precompiling, and a linker with several ports.

Its `ld.lld` prints one number for each file of SOURCES, and then the name of its port.
"""

from repository import Repository

SMALL_VECTOR = "llvm/include/llvm/ADT/SmallVector.h"
VALUE_HEADER = "llvm/include/llvm/IR/Value.h"

# Each file's includes, and the number that it prints.
SOURCES = {
    **{f"Ir{i}": (["IR/Value.h"], "value()") for i in range(4)},
    **{f"Support{i}": (["ADT/SmallVector.h"], "capacity()") for i in range(3)},
    "Alone": ([], "0"),
    # Options.h changes what Value.h declares, so this file fails with a precompiled Value.h.
    "OrderDependent": (["Options.h", "IR/Value.h"], "extra()"),
}

CMAKE_LISTS = """\
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CXX_COMPILER_FORCED TRUE) # saves a trial build
project(LLVM CXX)
include_directories(include)
file(GLOB sources lib/*.cpp)
add_library(LLVMCore STATIC ${sources})
add_subdirectory(../lld tools/lld)
"""

LLD_CMAKE_LISTS = """\
include_directories(include)
add_executable(lld lld.cpp)
set_target_properties(lld PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
foreach(port ELF MachO)
  add_library(lld${port} STATIC ${port}/Driver.cpp)
  target_link_libraries(lld PRIVATE lld${port} LLVMCore)
endforeach()
foreach(link ${LLD_SYMLINKS_TO_CREATE})
  add_custom_command(TARGET lld POST_BUILD COMMAND ln -sf lld ${CMAKE_BINARY_DIR}/bin/${link})
endforeach()
"""

MAIN = """\
#include "lld/Common/LLVM.h"
#include <stdio.h>
#include <string.h>
using namespace llvm;
namespace elf { const char *link(); }
namespace macho { const char *link(); }
%s
int main(int, char **argv) {
  %s
  puts(strstr(argv[0], "ld64") ? macho::link() : elf::link());
}
"""


def format_small_vector(padding_bytes, includes=""):
    """The padding stands for a header that is slow to parse."""
    return (f"#ifndef SMALL_VECTOR_H\n#define SMALL_VECTOR_H\n{includes}"
            f"inline uint32_t capacity() {{ return 8; }}\n//{'-' * padding_bytes}\n#endif\n")


def format_value_header(value):
    return ('#pragma once\n#include "llvm/ADT/SmallVector.h"\n'
            f"inline int value() {{ return {value}; }}\n"
            f"#ifdef WITH_EXTRA\ninline int extra() {{ return 5; }}\n#endif\n//{'-' * 300_000}\n")


class CxxRepository(Repository):
    def __init__(self, path, padding_bytes=300_000):
        super().__init__(path)
        sources = {
            f"llvm/lib/{name}.cpp": "".join(f'#include "llvm/{header}"\n' for header in headers)
            + f"int get{name}() {{ return {expression}; }}\n"
            for name, (headers, expression) in SOURCES.items()}
        ports = {f"lld/{port}/Driver.cpp":
                 f'namespace {port.lower()} {{ const char *link() {{ return "{port}"; }} }}\n'
                 for port in ("ELF", "MachO")}
        self.commit("Start", {
            **sources, **ports,
            "llvm/CMakeLists.txt": CMAKE_LISTS,
            "lld/CMakeLists.txt": LLD_CMAKE_LISTS,
            "lld/include/lld/Common/LLVM.h": "#pragma once\nnamespace llvm { namespace wasm {} }\n",
            "lld/lld.cpp": MAIN % ("".join(f"int get{name}();" for name in SOURCES),
                                   "".join(f'printf("%d ", get{name}());' for name in SOURCES)),
            SMALL_VECTOR: format_small_vector(padding_bytes),
            VALUE_HEADER: format_value_header(1),
            "llvm/include/llvm/Options.h": "#pragma once\n#define WITH_EXTRA\n"})
