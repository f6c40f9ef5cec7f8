#include "corpora/case.h"
#include "corpora/elf_sizes.h"
#include "corpora/generators/generator.h"
#include "results/support/text.h"

#include <math.h>
#include <string.h>

static double read_text(const char *pattern, const char *witness, const char *text) {
  Counter counter = {.pattern = (char *)pattern, .witness = (char *)witness};
  return counter_read(&counter, text, strlen(text));
}

static void test_patterns(void) {
  g_assert_cmpfloat(read_text("^pass A", NULL, "pass A\npass B\n pass A\npass A"), ==, 2);
  g_assert_cmpfloat(read_text("took (\\d+)", NULL, "took 3\n\xff\ntook 5000000000"), ==,
                    5000000003);
  Counter binary = {.pattern = (char *)"cold\\x00"};
  g_assert_cmpfloat(counter_read(&binary, "\0cold\0cold\0coldest", 18), ==, 2);
}

static void test_silence_is_not_zero(void) {
  g_assert_true(isnan(read_text("took (\\d+)", NULL, "nothing")));
  g_assert_true(isnan(read_text("took (\\w+)", NULL, "took long")));
  g_assert_true(isnan(read_text("^pass A", "^pass", "unknown option")));
  g_assert_cmpfloat(read_text("^pass A", "^pass", "pass B"), ==, 0);
  g_assert_false(counter_holds(&(Counter){.min = -INFINITY, .max = 0}, NAN));
}

static void test_json_keeps_open_bounds(void) {
  Counter counter = {(char *)"n",          COUNTER_PROOF, .section = (char *)".text",
                     .reads_output = TRUE, .min = 8,      .max = INFINITY};
  g_autoptr(cJSON) json = counter_to_json(&counter);
  Counter *copy = counter_from_json(json);
  g_assert_true(copy->role == COUNTER_PROOF && copy->reads_output);
  g_assert_cmpstr(copy->section, ==, ".text");
  g_assert_true(counter_holds(copy, 1e18) && !counter_holds(copy, 7));
  counter_free(copy);
}

const char known_size[1234] = {1};

static void test_elf_sizes(void) {
  g_autoptr(GMappedFile) file = g_mapped_file_new("/proc/self/exe", FALSE, NULL);
  const char *bytes = g_mapped_file_get_contents(file);
  gsize length = g_mapped_file_get_length(file);
  // A sanitizer pads it.
  g_assert_cmpfloat_with_epsilon(elf_symbol_size(bytes, length, "known_size"), 1234 + 200, 201);
  g_assert_cmpfloat(elf_symbol_size(bytes, length, "known_siz"), ==, 0);
  g_assert_cmpfloat(elf_section_size(bytes, length, ".text"), >, 1000);
  g_assert_cmpfloat(elf_section_size(bytes, length, ".tex"), ==, 0);
  g_assert_true(isnan(elf_section_size(bytes, length / 2, ".text")));
  g_assert_true(isnan(elf_section_size("no ELF", 6, ".text")));
}

// Under a sanitizer, a read outside the copy ends the test.
static void test_damaged_elf(void) {
  g_autofree char *bytes = NULL;
  gsize length;
  g_assert_true(g_file_get_contents("/proc/self/exe", &bytes, &length, NULL));
  g_autofree char *absent = g_strnfill(30, 'q'); // a literal would be in the file
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 500; round++) {
    gsize at = round % 2 ? (gsize)g_rand_int_range(random, 0, 64)
                         : length - (gsize)g_rand_int_range(random, 1, 2500);
    char kept = bytes[at];
    bytes[at] = (char)g_rand_int(random);
    g_assert_false(elf_symbol_size(bytes, length, absent) > 0);
    g_assert_false(elf_section_size(bytes, length, absent) > 0);
    bytes[at] = kept;
  }
}

static void test_values_are_not_filled_again(void) {
  g_auto(GStrv) words = words_fill(STRV("{bin}/x", "-o={out}{out}", "{other}"),
                                   STRV("{bin}", "/a{out}", "{out}", "{bin}"));
  g_assert_cmpstrv(words, STRV("/a{out}/x", "-o={bin}{bin}", "{other}"));
}

static void test_generators_repeat(void) {
  const char *const *name = STRV("cfi-library", "far-branches", "icf", "inst-printer", "program",
                                 "repeats", "shared-exit");
  for (; *name; name++) {
    g_autoptr(Generated) one = generator_run(*name, 100, NULL);
    g_autoptr(Generated) other = generator_run(*name, 100, NULL);
    g_assert_cmpuint(one->texts->len, >, 0);
    for (guint i = 0; i < one->texts->len; i++)
      g_assert_true(g_string_equal(one->texts->pdata[i], other->texts->pdata[i]));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/counter/patterns", test_patterns);
  g_test_add_func("/counter/silence", test_silence_is_not_zero);
  g_test_add_func("/counter/json", test_json_keeps_open_bounds);
  g_test_add_func("/counter/elf", test_elf_sizes);
  g_test_add_func("/counter/damaged-elf", test_damaged_elf);
  g_test_add_func("/case/fill", test_values_are_not_filled_again);
  g_test_add_func("/generators/repeat", test_generators_repeat);
  return g_test_run();
}
