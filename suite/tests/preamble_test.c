#include "suite/build/preamble.h"

#include "results/support/text.h"

static const char *pick(GRand *random, const char *const *choices) {
  return choices[g_rand_int_range(random, 0, (int)g_strv_length((char **)choices))];
}

// Generates files whose preamble is known, with each way to hide or to end one.
static void test_generated_files(void) {
  const char *const *guards = STRV("", "#pragma once\n", "#ifndef A_H // guard\n#define A_H\n");
  const char *const *fillers =
      STRV("", "\r\n", "// #include \"no.h\"\n", "/* a\n#include \"no.h\"\n*/", "// a \\\nint x;\n",
           "#if A /* b\nc */\n#include \"no.h\"\n#elif B\n#ifdef C\n#endif\n#else\n#endif\n");
  const char *const *forms = STRV("#include %s\n", "  #  include\t%s // /*\r\n", "#include%s\n");
  const char *const *endings = STRV("int x;\n", "#define A\n", "#undef A\n", "#pragma pack(1)\n",
                                    "#if A\n#define B\n#endif\n", "#include MACRO\n");
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int iteration = 0; iteration < 2000; iteration++) {
    const char *guard = pick(random, guards);
    g_autoptr(GString) text = g_string_new("// A licence.\n");
    g_string_append(text, guard);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (int count = g_rand_int_range(random, 0, 5); count > 0; count--) {
      const char *name = pick(random, STRV("\"a/b.h\"", "<vector>", "\"c d.h\""));
      g_string_append(text, pick(random, fillers));
      g_string_append(text, pick(random, forms));
      g_string_replace(text, "%s", name, 1);
      g_strv_builder_add(builder, name);
    }
    g_string_append_printf(text, "%s#include \"later.h\"\n", pick(random, endings));
    g_auto(GStrv) expected = g_strv_builder_end(builder);
    g_auto(Preamble) preamble = preamble_parse(text->str);
    g_assert_cmpstrv(preamble.includes, expected);
    g_assert_cmpint(preamble.has_guard, ==, *guard != '\0');
    g_assert_cmpuint(preamble.later_include_count, ==, 1);
  }
}

static void test_a_default_value_is_no_guard(void) {
  g_auto(Preamble) preamble =
      preamble_parse("#ifndef HANDLE\n#define HANDLE(x)\n#endif\nHANDLE(1)");
  g_assert_false(preamble.has_guard);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/generated_files", test_generated_files);
  g_test_add_func("/a_default_value_is_no_guard", test_a_default_value_is_no_guard);
  return g_test_run();
}
