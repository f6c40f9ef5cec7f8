#include "suite/inputs/input.h"

#include "corpora/import/bitcode.h"
#include "results/support/error.h"
#include "results/support/key.h"
#include "results/support/text.h"
#include "suite/inputs/own_command.h"
#include "suite/inputs/preparation.h"
#include "suite/process/sandbox.h"

#include <math.h>

void input_free(Input *input) {
  if (!input)
    return;
  g_free(input->name);
  g_free(input->version);
  g_free(input->directory);
  g_strfreev(input->argv);
  g_free(input->tool);
  g_strfreev(input->files);
  g_strfreev(input->one_thread);
  g_strfreev(input->inspect);
  g_clear_pointer(&input->counters, g_ptr_array_unref);
  g_free(input->bitcode);
  g_free(input);
}

char **input_command(const char *const *argv, const char *const *extra, const char *bin,
                     const char *out) {
  g_auto(GStrv) words = strv_concat(argv, extra);
  return words_fill(CONST_STRV(words), STRV("{bin}", bin, "{out}", out));
}

static char **one_thread_arguments(const char *tool) {
  if (tool && g_strv_contains(STRV("ld.lld", "ld64.lld", "wasm-ld"), tool))
    return g_strdupv((char **)STRV("--threads=1", "--thinlto-jobs=1"));
  return g_new0(char *, 1);
}

static GPtrArray *counters_for(const Case *a_case, guint size) {
  GPtrArray *counters = g_ptr_array_new_with_free_func((GDestroyNotify)counter_free);
  for (guint i = 0; i < a_case->counters->len; i++) {
    const CaseCounter *entry = &g_array_index(a_case->counters, CaseCounter, i);
    g_autoptr(cJSON) json = counter_to_json(entry->counter);
    Counter *counter = counter_from_json(json);
    counter->min *= entry->is_per_size ? MAX(size, 1) : 1;
    counter->max *= entry->is_per_size ? MAX(size, 1) : 1;
    g_ptr_array_add(counters, counter);
  }
  return counters;
}

// From the prepared bytes themselves, so that it is the same on any machine that has the same ones.
static char *version_of(const Input *input, const char *digest) {
  g_autoptr(Key) key = key_new("input 1");
  key_add(key, "files", digest);
  key_add_strv(key, "argument", CONST_STRV(input->argv));
  key_add_strv(key, "inspect", CONST_STRV(input->inspect));
  for (guint i = 0; i < input->counters->len; i++) {
    g_autoptr(cJSON) json = counter_to_json(input->counters->pdata[i]);
    cJSON_DeleteItemFromObject(json, "why");
    g_autofree char *text = json_to_text(json);
    key_add(key, "counter", text);
  }
  return key_finish(key);
}

static void describe_compile(const Preparation *preparation, Input *input) {
  input->tool = g_strdup("clang");
  input->argv =
      case_compile_argv(preparation->a_case, "{bin}/clang", preparation->sources[0], "{out}");
  input->files = strv_concat(CONST_STRV(preparation->sources), CONST_STRV(preparation->ready_made));
  input->bitcode = g_strdup("made by the toolchain under test");
}

static void describe_link(const Preparation *preparation, Input *input) {
  const Case *a_case = preparation->a_case;
  input->tool = g_strdup(a_case->linker);
  input->argv = case_link_argv(a_case, CONST_STRV(preparation->objects));
  input->files = strv_concat(CONST_STRV(preparation->objects), CONST_STRV(preparation->ready_made));
  input->is_threaded = g_str_equal(a_case->lto, "thin");
  if (preparation->clang.path && !g_str_equal(a_case->lto, "none"))
    input->bitcode = g_strdup_printf("frozen, by clang %u", preparation->clang.major);
}

static Input *input_new(const Preparation *preparation) {
  const Case *a_case = preparation->a_case;
  Input *input = g_new(Input, 1);
  *input = (Input){.name = g_strdup(a_case->name),
                   .size = preparation->size,
                   .inspect = g_strdupv(a_case->inspect),
                   .counters = counters_for(a_case, preparation->size),
                   .is_timed = a_case->is_timed,
                   .is_sandboxed = preparation->is_sandboxed};
  if (a_case->command) {
    own_command_describe(CONST_STRV(a_case->command), input);
  } else {
    (case_is_compile(a_case) ? describe_compile : describe_link)(preparation, input);
    input->directory = g_strdup(preparation->entry->path);
    input->version = version_of(input, preparation->entry->digest);
  }
  input->one_thread = one_thread_arguments(input->tool);
  return input;
}

static gboolean choose_clang(Context *context, Preparation *preparation, guint oldest_major,
                             GError **error) {
  const Case *a_case = preparation->a_case;
  if (case_is_compile(a_case) || !*a_case->sources)
    return TRUE;
  if (!frozen_clang_find(context, a_case->min_clang, &preparation->clang, error))
    return FALSE;
  guint major = preparation->clang.major;
  if (!oldest_major || major <= oldest_major || g_str_equal(a_case->lto, "none"))
    return TRUE;
  if (a_case->min_clang > oldest_major)
    return FAIL(error, ERROR_INPUT,
                "its sources need clang %u, whose bitcode is too new for a linker of LLVM %u",
                a_case->min_clang, oldest_major);
  return FAIL(error, ERROR_INPUT,
              "bitcode from clang %u is too new for a linker of LLVM %u: install clang-%u, or "
              "name an older clang with --clang",
              major, oldest_major, oldest_major);
}

// A file that cannot be surveyed is left for the linker to complain of, in its own words.
static gboolean check_ready_made(const Preparation *preparation, Input *input, guint oldest_major,
                                 GError **error) {
  BitcodeSurvey survey = {0};
  guint compiled = g_strv_length(preparation->objects);
  for (char **file = input->files + compiled; *file; file++) {
    g_autofree char *path = g_build_filename(input->directory, *file, NULL);
    bitcode_survey_file(&survey, path, NULL);
    if (oldest_major && survey.newest.major > oldest_major)
      return FAIL(error, ERROR_INPUT,
                  "the bitcode in %s is from LLVM %u, too new for a toolchain of LLVM %u: make it "
                  "again with clang %u or older, or use newer toolchains",
                  *file, survey.newest.major, oldest_major, oldest_major);
  }
  if (survey.modules > 0) {
    guint major = MAX(survey.newest.major, preparation->clang.major);
    g_free(input->bitcode);
    input->bitcode = major ? g_strdup_printf("frozen, by clang %u", major) : g_strdup("frozen");
  }
  return TRUE;
}

static gboolean blame(const Preparation *preparation, GError **error) {
  g_prefix_error(error, "%s: ", preparation->a_case->name);
  return FALSE;
}

typedef gboolean Stage(Preparation *preparation, InputCache *cache, GError **error);

static gboolean run_stage(Stage *stage, GArray *preparations, InputCache *cache, GError **error) {
  for (guint i = 0; i < preparations->len; i++) {
    Preparation *preparation = &g_array_index(preparations, Preparation, i);
    if (!preparation->a_case->command && !stage(preparation, cache, error))
      return blame(preparation, error);
  }
  return input_cache_finish(cache, error);
}

static guint choose_size(const Context *context, const Case *a_case, guint size) {
  double option = settings_number(context->settings, "size");
  if (!a_case->generator)
    return 0;
  return size ? size : isnan(option) ? a_case->size : (guint)option;
}

static GPtrArray *describe_all(const GArray *preparations, guint oldest_major, GError **error) {
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
  for (guint i = 0; i < preparations->len; i++) {
    const Preparation *preparation = &g_array_index(preparations, Preparation, i);
    Input *input = input_new(preparation);
    g_ptr_array_add(inputs, input);
    if (!preparation->a_case->command &&
        !check_ready_made(preparation, input, oldest_major, error) && !blame(preparation, error))
      return NULL;
  }
  return g_steal_pointer(&inputs);
}

GPtrArray *inputs_prepare(Context *context, const GPtrArray *cases, guint oldest_major, guint size,
                          GError **error) {
  g_autoptr(GArray) preparations = g_array_new(FALSE, TRUE, sizeof(Preparation));
  g_array_set_clear_func(preparations, (GDestroyNotify)preparation_clear);
  g_array_set_size(preparations, cases->len);
  for (guint i = 0; i < cases->len; i++) {
    Preparation *preparation = &g_array_index(preparations, Preparation, i);
    preparation->a_case = cases->pdata[i];
    preparation->size = choose_size(context, preparation->a_case, size);
    preparation->llvm_source = settings_text(context->settings, "llvm-source");
    preparation->is_sandboxed =
        preparation->a_case->is_imported && !settings_flag(context->settings, "no-sandbox");
    gboolean is_runnable = (!preparation->is_sandboxed || sandbox_check_support(error)) &&
                           choose_clang(context, preparation, oldest_major, error);
    if (!is_runnable && !blame(preparation, error))
      return NULL;
  }
  g_autoptr(InputCache) cache = input_cache_new(context, error);
  if (!cache || !run_stage(preparation_open_sources, preparations, cache, error) ||
      !run_stage(preparation_open_objects, preparations, cache, error))
    return NULL;
  return describe_all(preparations, oldest_major, error);
}
