#include "results/site/site.h"

#include "results/site/trends.h"
#include "results/store/regressions.h"
#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/key.h"

#define GENERATOR_MARK "<meta name=\"generator\" content=\"ltowatch\">"

enum { SPARKLINE_DOTS = 40 };

extern const char site_page[], site_script[], site_style[], site_charts[];

typedef struct {
  Store *store;
  const char *folder;
  char *data_folder;
  GHashTable *data_files; // the names written
  cJSON *overview;
} Site;

static gboolean write_file(const char *folder, const char *name, const char *text, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return file_replace(path, text, error);
}

// JSON that cannot end the script element that holds it.
static char *script_safe_json(const cJSON *json) {
  g_autofree char *text = json_to_text(json);
  g_auto(GStrv) parts = g_strsplit(text, "<", -1);
  return g_strjoinv("\\u003c", parts);
}

// Users' names never become file names. Puts the file's name in `entry`.
static gboolean write_data(Site *site, const char *kind, const char *const *identity,
                           const cJSON *data, cJSON *entry, GError **error) {
  g_autoptr(Key) key = key_new("site 1");
  key_add_strv(key, kind, identity);
  g_autofree char *hash = key_finish(key);
  char *name = g_strdup_printf("%s-%s.js", kind, hash);
  g_hash_table_add(site->data_files, name);
  json_add_text(entry, "file", name);
  g_autofree char *text = script_safe_json(data);
  g_autofree char *script = g_strconcat("document.currentScript.data = ", text, ";\n", NULL);
  return write_file(site->data_folder, name, script, error);
}

static gboolean write_case(Site *site, const CaseTrend *trend, cJSON *entry, GError **error) {
  json_add_text(entry, "branch", trend->branch);
  json_add_text(entry, "name", trend->name);
  cJSON *recent = cJSON_AddArrayToObject(entry, "recent");
  g_autoptr(cJSON) lines = cJSON_CreateArray();
  for (guint i = 0; i < trend->lines->len; i++) {
    cJSON_AddItemToArray(lines, line_to_json(trend->lines->pdata[i], G_MAXUINT));
    if (trend_line_is_main(trend, i))
      cJSON_AddItemToArray(recent, line_to_json(trend->lines->pdata[i], SPARKLINE_DOTS));
  }
  return write_data(site, "case", STRV(trend->branch, trend->name), lines, entry, error);
}

static gboolean write_cases(Site *site, GError **error) {
  g_autoptr(Trends) trends = trends_read(site->store, G_MAXUINT, error);
  if (!trends)
    return FALSE;
  cJSON *runs = cJSON_AddArrayToObject(site->overview, "runs");
  for (guint i = 0; i < trends->runs->len; i++) {
    const Run *run = trends->runs->pdata[i];
    cJSON *json = run_to_json(run);
    cJSON_DeleteItemFromObject(json, "points");
    cJSON_DeleteItemFromObject(json, "uuid");
    cJSON_DeleteItemFromObject(json, "configuration");
    json_add_number(json, "id", run->id);
    cJSON_AddItemToArray(runs, json);
  }
  cJSON *cases = cJSON_AddArrayToObject(site->overview, "cases");
  for (guint i = 0; i < trends->cases->len; i++)
    if (!write_case(site, trends->cases->pdata[i], json_append_object(cases), error))
      return FALSE;
  return TRUE;
}

static gboolean write_regressions(Site *site, GError **error) {
  g_autoptr(GPtrArray) regressions = regressions_list(site->store, NULL, error);
  cJSON *entries = cJSON_AddArrayToObject(site->overview, "regressions");
  for (guint i = 0; regressions && i < regressions->len; i++) {
    g_autoptr(Regression) regression = g_steal_pointer(&regressions->pdata[i]);
    cJSON *entry = regression_summary_json(regression);
    json_add_number(entry, "id", regression->id);
    cJSON_AddItemToArray(entries, entry);
    g_autoptr(cJSON) whole = regressions_read_evidence(site->store, regression, error)
                                 ? regression_to_json(regression)
                                 : NULL;
    if (!whole || !write_data(site, "evidence", STRV(regression->uuid), whole, entry, error))
      return FALSE;
  }
  return regressions != NULL;
}

static gboolean write_page(const Site *site, GError **error) {
  g_autofree char *overview = script_safe_json(site->overview);
  g_autoptr(GString) page = g_string_new(site_page);
  g_string_replace(page, "{{version}}", LTOWATCH_VERSION, 0);
  g_string_replace(page, "{{overview}}", overview, 1);
  return write_file(site->data_folder, "site.js", site_script, error) &&
         write_file(site->data_folder, "dygraph.js", site_charts, error) &&
         write_file(site->data_folder, "site.css", site_style, error) &&
         write_file(site->folder, "index.html", page->str, error);
}

static void remove_stale_data(const Site *site) {
  g_auto(GStrv) names = folder_list(site->data_folder);
  for (char **name = names; *name; name++)
    if (!g_hash_table_contains(site->data_files, *name) &&
        g_regex_match_simple("^(case|evidence)-[0-9a-f]{24}\\.js(\\.part)?$", *name, G_REGEX_RAW,
                             0)) {
      g_autofree char *path = g_build_filename(site->data_folder, *name, NULL);
      path_remove(path);
    }
}

static gboolean check_page_is_ours(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, "index.html", NULL);
  g_autofree char *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return TRUE;
  // A power cut can leave an unsynced file empty.
  return g_file_get_contents(path, &text, NULL, error) &&
         (!*text || strstr(text, GENERATOR_MARK) ||
          FAIL(error, ERROR_INPUT,
               "%s was not written by ltowatch: move it, or name another folder", path));
}

gboolean site_write(Store *store, const char *folder, const cJSON *options, GError **error) {
  g_autofree char *data_folder = g_build_filename(folder, "ltowatch", NULL);
  g_autoptr(GHashTable) data_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(cJSON) overview = cJSON_Duplicate(options, TRUE);
  json_add_number(overview, "written", g_get_real_time() / 1e6);
  Site site = {store, folder, data_folder, data_files, overview};
  if (!check_page_is_ours(folder, error) || !folder_make(data_folder, error) ||
      !write_cases(&site, error) || !write_regressions(&site, error) || !write_page(&site, error))
    return FALSE;
  remove_stale_data(&site);
  return TRUE;
}
