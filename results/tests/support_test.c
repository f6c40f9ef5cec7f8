#include "results/support/ini.h"
#include "results/support/table.h"
#include "results/support/text.h"
#include "results/support/typed.h"

enum { SEED = 20270102, ROUNDS = 300 };

static const char *pick(GRand *random, const char *const *choices) {
  return choices[g_rand_int_range(random, 0, (gint32)g_strv_length((char **)choices))];
}

static char *random_text(GRand *random, const char *const *pieces) {
  GString *text = g_string_new(NULL);
  for (int count = g_rand_int_range(random, 0, 12); count > 0; count--)
    g_string_append(text, pick(random, pieces));
  return g_string_free(text, FALSE);
}

static void test_ini_reads_the_same_however_it_is_saved(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  const char *const *gaps = STRV("", " ", "\t ", "\u00A0");
  for (int round = 0; round < ROUNDS; round++) {
    const char *end = pick(random, STRV("\n", "\r\n", "\r", " # why\n", "\n\n; note\n"));
    g_autofree char *text = g_strconcat(
        pick(random, STRV("", "\uFEFF")), pick(random, STRV("top-key", "TOP_KEY")), "=1", end,
        pick(random, gaps), "[", pick(random, STRV("counter", "Counter")), " Mixed]", end,
        pick(random, gaps), "pattern", pick(random, gaps), "=", pick(random, gaps), "a=\\d+#b",
        pick(random, gaps), pick(random, STRV("", end)), NULL);
    g_autoptr(GKeyFile) ini = ini_parse(text, strlen(text), "test", "first", NULL);
    g_autofree char *top = g_key_file_get_value(ini, "first", "top-key", NULL);
    g_autofree char *pattern = g_key_file_get_value(ini, "counter Mixed", "pattern", NULL);
    g_assert_cmpstr(top, ==, "1");
    g_assert_cmpstr(pattern, ==, "a=\\d+#b");
  }
}

static void test_ini_keeps_an_empty_section(void) {
  g_autoptr(GKeyFile) ini = ini_parse("[case thin]", strlen("[case thin]"), "test", "first", NULL);
  g_auto(GStrv) keys = g_key_file_get_keys(ini, "case thin", NULL, NULL);
  g_assert_nonnull(keys);
  g_assert_null(keys[0]);
}

static void test_ini_gives_a_file_or_an_error(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (int round = 0; round < ROUNDS; round++) {
    g_autofree char *text = random_text(random, STRV("[", "]", "=", "a", "é", " ", "\n", "#", "\v",
                                                     "[a]", "\xc2\x85", "\xff", "\1"));
    g_autoptr(GError) error = NULL;
    g_autoptr(GKeyFile) ini = ini_parse(text, strlen(text), "test", "first", &error);
    g_assert_true((ini == NULL) == (error != NULL));
  }
}

static void test_a_printed_command_splits_back_into_its_words(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (int round = 0; round < ROUNDS; round++) {
    g_autofree char *word = random_text(random, STRV("a", " ", "'", "\"", "\\", "$", "#", "\n"));
    g_autofree char *line = text_command(STRV("ld.lld", word));
    g_auto(GStrv) words = typed_words(line, NULL);
    g_assert_true(g_strv_equal(CONST_STRV(words), STRV("ld.lld", word)));
  }
}

static void test_quantities(void) {
  static const struct {
    const char *text;
    Quantity quantity;
    double value; // 0: refused
  } cases[] = {{"5%", QUANTITY_PERCENT, 0.05},  {" 5 % ", QUANTITY_PERCENT, 0.05},
               {"5", QUANTITY_PERCENT, 0},      {"2,5%", QUANTITY_PERCENT, 0},
               {"nan%", QUANTITY_PERCENT, 0},   {"1.5 H", QUANTITY_SECONDS, 5400},
               {"90", QUANTITY_SECONDS, 90},    {"1h30m", QUANTITY_SECONDS, 0},
               {"20 GB", QUANTITY_BYTES, 20e9}, {"20", QUANTITY_BYTES, 0},
               {"4000", QUANTITY_COUNT, 4000},  {"4,000", QUANTITY_COUNT, 0},
               {"4.000", QUANTITY_COUNT, 0},    {"-1", QUANTITY_COUNT, 0}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    double value = 0;
    typed_quantity(cases[i].text, cases[i].quantity, &value, NULL);
    g_assert_cmpfloat_with_epsilon(value, cases[i].value, 1e-9);
  }
}

static void test_markdown_cells_stay_text(void) {
  g_autoptr(Table) table = table_new(STRV("subject", ">n"));
  table_add(table, TINT_NONE, STRV("@name a|b `c`\n<img>", "1"));
  g_autoptr(GString) markdown = g_string_new(NULL);
  table_append_markdown(table, markdown);
  g_assert_cmpstr(markdown->str, ==,
                  "| subject | n |\n|---|--:|\n| `` @name a\\|b `c` <img> `` | 1 |\n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/ini/saved", test_ini_reads_the_same_however_it_is_saved);
  g_test_add_func("/ini/empty-section", test_ini_keeps_an_empty_section);
  g_test_add_func("/ini/garbage", test_ini_gives_a_file_or_an_error);
  g_test_add_func("/text/command", test_a_printed_command_splits_back_into_its_words);
  g_test_add_func("/text/quantities", test_quantities);
  g_test_add_func("/table/markdown", test_markdown_cells_stay_text);
  return g_test_run();
}
