"""The first commit of the miniature: a tiny C project that is configured and built like LLVM."""

STEPS = 100

# In the order in which they run. A time trace calls each NAME + "Pass".
PASSES = {name: f"llvm/lib/{folder}/{name}.c" for folder, name in [
    ("Transforms", "Inliner"), ("Transforms", "GVN"), ("Transforms", "LICM"),
    ("Transforms", "DSE"), ("CodeGen", "ISel"), ("CodeGen", "RegAlloc")]}

# The files that take statements, a line each, below their `step N` comments.
PLACES = {
    **PASSES,
    "helper": "llvm/lib/Support/Helper.c",  # called by DSE
    "header": "llvm/include/llvm/Tuning.h",  # included by GVN and LICM, run by GVN
    "td": "llvm/lib/Target/Instructions.td",  # included by Target.td, run by ISel
    "cmake": "llvm/cmake/Tuning.cmake",  # run by RegAlloc
}

CMAKE_LISTS = """\
cmake_minimum_required(VERSION 3.20)

if(NOT DEFINED LLVM_VERSION_MAJOR)
  set(LLVM_VERSION_MAJOR 14)
endif()

set(CMAKE_C_COMPILER_FORCED TRUE) # saves a trial build
project(LLVM C)

include(cmake/Tuning.cmake)
file(CONFIGURE OUTPUT Configured.inc CONTENT "${TUNING}")

add_custom_command(OUTPUT Target.inc DEPFILE Target.inc.d
  COMMAND sh ${CMAKE_SOURCE_DIR}/utils/tblgen.sh ${CMAKE_SOURCE_DIR}/lib/Target Target.inc
  DEPENDS utils/tblgen.sh lib/Target/Target.td)

add_executable(lld ../lld/Driver.c lib/Support/Helper.c Target.inc
@SOURCES@
)
target_include_directories(lld PRIVATE include ${CMAKE_BINARY_DIR})
set_target_properties(lld PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
add_custom_command(TARGET lld POST_BUILD COMMAND ln -sf lld bin/ld.lld)
"""

# As with TableGen, only the dependency file tells of the included .td files.
TBLGEN = """\
included=$(sed -n 's/^include "\\(.*\\)"/\\1/p' "$1/Target.td")
(cd "$1" && cat $included) >"$2"
folder=$(printf %s "$1" | sed 's/ /\\\\ /g')
{ printf '%s:' "$2"; for file in $included; do printf ' %s' "$folder/$file"; done; echo; } >"$2.d"
"""

PASS_HEADER = """\
#pragma once

extern volatile long counter, flag;
double cpu_ms(void);
void hold_mb(long mb);
void add_pass(const char *name, void (*run)(void));
void walk_uses(void);
void abort(void);
void exit(int status);

// By the clock, so that a busy machine does not change it; a macro, so that samples of the time
// fall in the function that spends it.
#define SPEND_MS(ms) \\
  for (double end = cpu_ms() + (ms); cpu_ms() < end;) \\
    for (int i = 0; i < 20000; i++) counter++

#define PASS(name, run) \\
  __attribute__((constructor)) static void add(void) { add_pass(name, run); }
"""

DRIVER = r"""#include "llvm/Pass.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

volatile long counter, flag;
static struct { const char *name; void (*run)(void); double start_ms, end_ms; } passes[32];
static int pass_count;

static double clock_ms(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

double cpu_ms(void) { return clock_ms(CLOCK_PROCESS_CPUTIME_ID); }

void hold_mb(long mb) {
  volatile char *memory = malloc(mb << 20);
  for (long i = 0; i < mb << 20; i += 4096) memory[i] = 1;
}

void add_pass(const char *name, void (*run)(void)) {
  passes[pass_count].name = name;
  passes[pass_count++].run = run;
}

static void run_passes(void) {
  SPEND_MS(@BASE_MS@);
  for (int i = 0; i < pass_count; i++) {
    passes[i].start_ms = clock_ms(CLOCK_REALTIME);
    passes[i].run();
    passes[i].end_ms = clock_ms(CLOCK_REALTIME);
  }
}

static int write_trace(const char *path, double start_ms) {
  FILE *file = fopen(path, "w");
  if (!file) return 1;
  fputs("{\"traceEvents\":[", file);
  for (int i = 0; i < pass_count; i++)
    fprintf(file, "%s{\"pid\":%d,\"tid\":%d,\"ph\":\"X\",\"ts\":%ld,\"dur\":%ld,\"name\":\"%s\","
            "\"args\":{\"detail\":\"miniature\"}}", i ? "," : "", getpid(), getpid(),
            (long)((passes[i].start_ms - start_ms) * 1e3),
            (long)((passes[i].end_ms - passes[i].start_ms) * 1e3), passes[i].name);
  fprintf(file, "],\"beginningOfTime\":%.0f}", start_ms * 1e3);
  return fclose(file) != 0;
}

static int hand_over(char **argv) {
  argv[0] = "@REAL_LLD@";
  execv(argv[0], argv);
  perror(argv[0]);
  return 127;
}

int main(int argc, char **argv) {
  const char *output = "a.out", *trace = NULL;
  int is_traced = 0, has_input = 0, status = 0;
  for (int i = 1; i < argc; i++) {
    if (!strcmp(argv[i], "--version") || !strcmp(argv[i], "--help")) return hand_over(argv);
    if (!strcmp(argv[i - 1], "-o")) output = argv[i];
    else has_input |= argv[i][0] != '-';
    if (!strncmp(argv[i], "--time-trace-file=", 18)) trace = argv[i] + 18;
    is_traced |= !strcmp(argv[i], "--time-trace");
  }
  double start_ms = clock_ms(CLOCK_REALTIME);
  run_passes();
  if (has_input && (!is_traced || fork() == 0)) return hand_over(argv);
  wait(&status);
  char path[4096];
  snprintf(path, sizeof path, "%s.time-trace", output);
  return status != 0 || (is_traced && write_trace(trace ? trace : path, start_ms));
}
"""


def steps(comment: str) -> str:
    return "".join(f"{comment} step {number}\n" for number in range(STEPS))


def pass_source(name: str, body: str = "") -> str:
    header = '#include "llvm/Tuning.h"\n' if name in ("GVN", "LICM") else ""
    return (f'#include "llvm/Pass.h"\n{header}\nvoid run{name}(void) {{\n{body}\n{steps("//")}}}\n'
            f'\nPASS("{name}Pass", run{name})\n')


def first_files(real_lld: str, base_ms: int) -> dict[str, str]:
    bodies = {"GVN": "tune();", "DSE": "walk_uses();", "ISel": '#include "Target.inc"',
              "RegAlloc": '#include "Configured.inc"'}
    sources = "\n".join("  " + path.removeprefix("llvm/") for path in PASSES.values())
    return {
        **{path: pass_source(name, bodies.get(name, "")) for name, path in PASSES.items()},
        PLACES["helper"]: f'#include "llvm/Pass.h"\n\nvoid walk_uses(void) {{\n{steps("//")}}}\n',
        PLACES["header"]: f'static inline void tune(void) {{\n{steps("//")}}}\n',
        PLACES["td"]: steps("//"),
        PLACES["cmake"]: steps("#"),
        "llvm/CMakeLists.txt": CMAKE_LISTS.replace("@SOURCES@", sources),
        "llvm/include/llvm/Pass.h": PASS_HEADER,
        "llvm/lib/Target/Target.td": 'include "Instructions.td"\n',
        "llvm/utils/tblgen.sh": TBLGEN,
        "lld/Driver.c": DRIVER.replace("@REAL_LLD@", real_lld).replace("@BASE_MS@", str(base_ms)),
        "README.md": "A miniature of llvm-project.\n",
    }
