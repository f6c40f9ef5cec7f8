// A freestanding Linux program of `size` ordinary functions that prints a checksum, and the sample
// profile of its run. Each function has a small loop, an indirect call, a call into another module
// and a path that never runs: work for unrolling, promotion, importing and hot/cold splitting.
#include "corpora/generators/generator.h"

enum { MODULES = 4, ROUNDS = 1000, LOOP_TRIPS = 4 };

static const char declarations[] = "typedef unsigned step_function(unsigned);\n"
                                   "typedef unsigned work_function(unsigned, step_function *);\n"
                                   "extern unsigned table[256];\n"
                                   "extern volatile unsigned limit;\n"
                                   "__attribute__((cold)) void complain(unsigned, unsigned);\n";

static const char runtime[] =
    "unsigned table[256];\n"
    "volatile unsigned limit = 1000000;\n"
    "unsigned step(unsigned x) { return x >> 3; }\n"
    "step_function *volatile chosen_step = step;\n"
    "static void system_call(long number, long a, long b, long c) {\n"
    "  register long x8 __asm__(\"x8\") = number, x0 __asm__(\"x0\") = a;\n"
    "  register long x1 __asm__(\"x1\") = b, x2 __asm__(\"x2\") = c;\n"
    "  __asm__ volatile(\"svc 0\" : \"+r\"(x0) : \"r\"(x8), \"r\"(x1), \"r\"(x2) : \"memory\");\n"
    "}\n"
    "__attribute__((noinline)) void complain(unsigned a, unsigned b) {\n"
    "  system_call(93, a | b | 1, 0, 0);\n"
    "}\n"
    "void _start(void) {\n"
    "  unsigned sum = 0;\n"
    "  for (unsigned i = 0; i < 256; i++)\n"
    "    table[i] = i * 2654435761u;\n"
    "  for (unsigned round = 0; round < ROUNDS; round++)\n"
    "    for (unsigned i = 0; i < sizeof works / sizeof *works; i++)\n"
    "      sum = sum * 33 + works[i](round, chosen_step);\n"
    "  char text[9];\n"
    "  for (int i = 0; i < 8; i++)\n"
    "    text[i] = \"0123456789abcdef\"[sum >> (28 - 4 * i) & 15];\n"
    "  text[8] = '\\n';\n"
    "  system_call(64, 1, (long)text, sizeof text);\n"
    "  system_call(93, 0, 0, 0);\n"
    "}\n";

// A profile counts by lines from the function's first, so the two texts must change together.
static void write_work(Generated *out, GString *text, GString *profile, guint index) {
  guint seed = generated_below(out, 60000);
  g_string_append_printf(text,
                         "unsigned mix%u(unsigned);\n"
                         "unsigned work%u(unsigned x, step_function *step) {\n"
                         "  unsigned sum = mix%u(x);\n"
                         "  for (unsigned i = 0; i < %d; i++)\n"
                         "    sum = sum * 31 + table[(sum + i) & 255];\n"
                         "  sum += step(sum);\n"
                         "  if (x > limit) {\n"
                         "    complain(table[sum & 255] / x, sum %% x);\n"
                         "    complain(table[x & 255] * sum, %u);\n"
                         "  }\n"
                         "  return sum ^ %u;\n"
                         "}\n",
                         index, index, index, LOOP_TRIPS, index, seed);
  g_string_append_printf(profile, "work%u:%d:%d\n", index, (5 + 2 * LOOP_TRIPS) * ROUNDS, ROUNDS);
  g_string_append_printf(profile, " 1: %d mix%u:%d\n", ROUNDS, index, ROUNDS);
  g_string_append_printf(profile, " 2: %d\n 3: %d\n", (LOOP_TRIPS + 1) * ROUNDS,
                         LOOP_TRIPS * ROUNDS);
  g_string_append_printf(profile, " 4: %d step:%d\n", ROUNDS, ROUNDS);
  g_string_append_printf(profile, " 5: %d\n 6: 0\n 7: 0\n 9: %d\n", ROUNDS, ROUNDS);
}

static void write_mix(Generated *out, GString *text, GString *profile, guint index) {
  guint factor = 2 * generated_below(out, 30000) + 1;
  g_string_append_printf(text, "unsigned mix%u(unsigned x) { return x * %u ^ x >> %u; }\n", index,
                         factor, 1 + generated_below(out, 7));
  g_string_append_printf(profile, "mix%u:%d:%d\n 0: %d\n", index, ROUNDS, ROUNDS, ROUNDS);
}

static void write_start(GString *text, GString *profile, guint size) {
  g_string_append_printf(text, "%senum { ROUNDS = %d };\n", declarations, ROUNDS);
  for (guint i = 0; i < size; i++)
    g_string_append_printf(text, "work_function work%u;\n", i);
  g_string_append(text, "static work_function *const works[] = {\n");
  for (guint i = 0; i < size; i++)
    g_string_append_printf(text, "  work%u,\n", i);
  g_string_append_printf(text, "};\n%s", runtime);
  guint calls = size * ROUNDS;
  g_string_append_printf(profile, "step:%u:%u\n 0: %u\n", calls, calls, calls);
}

void write_program(Generated *out, guint size) {
  GString *profile = generated_file(out, "samples.prof");
  for (guint module = 0; module < MODULES; module++) {
    GString *text = generated_file(out, "module%u.c", module);
    g_string_append(text, declarations);
    for (guint i = module; i < size; i += MODULES)
      write_work(out, text, profile, i);
    for (guint i = (module + 1) % MODULES; i < size; i += MODULES)
      write_mix(out, text, profile, i);
  }
  write_start(generated_file(out, "start.c"), profile, size);
}
