#include "suite/explain/time_passes.h"

#include "results/support/error.h"
#include "suite/explain/pass_names.h"
#include "suite/explain/timing_reports.h"

#include <math.h>
#include <string.h>

enum { NAMES_LIMIT = 20000 };
static constexpr guint MAX_LINES = 1'000'000;
static constexpr guint MAX_REPORTS = 100'000;
static constexpr guint64 MAX_TEXT_BYTES = 128 << 20;

#define NUMBER "(?<![\\d.,])\\d++[.,]\\d++"
#define COLUMN NUMBER " ?\\( ?[\\d.,]++ ?% ?\\)"
// Each match is a report's title, its total, or a row, which ends where the next thing starts: some
// pastes lose their line ends. LLVM prints the wall time last and user+system time before it, then
// perhaps counts of bytes and instructions.
static const char pieces[] =
    "(?<passes>(?:Pass|Analysis) execution timing report)|"
    "(?<other>Instruction Selection and Scheduling|Register Allocation|DWARF Emission|"
    "Miscellaneous Ungrouped Timers|LLVM IR Parsing|Clang (?:front-end )?time report)"
    "(?=[ .]*(?:$|===))|"
    "Total Execution Time: ?(?<cpu_total>" NUMBER ") seconds \\((?<wall_total>" NUMBER ") wall|"
    "(?<columns>(?:" COLUMN " ?(?:----- )*){1,4})(?:-?\\d+ )*"
    "(?<timer>(?<name>.+?)(?: ?#\\d+)?)[ `]*(?=$|" COLUMN "|===)";

typedef struct {
  GRegex *pieces, *number, *word;
  // Of TimingReport: those of passes, and those of the timers that lie inside passes, which count
  // only where there are no others.
  GPtrArray *passes, *parts;
  GHashTable *names;    // set of all rows' names, which the reports own
  TimingReport *report; // the one being read; nullptr until its first row
  guint row_count;
  gboolean is_in_parts;
  bool follows_rule;                              // the previous line is LLVM's "===---"
  bool saw_prose;                                 // since the last row of a pass
  double stated_cpu_seconds, stated_wall_seconds; // for the next report
} Reader;

static double to_number(char *text) {
  return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}

static double fetch_number(const GMatchInfo *match, const char *group) {
  g_autofree char *text = g_match_info_fetch_named(match, group);
  return to_number(text);
}

static gboolean has_group(const GMatchInfo *match, const char *group) {
  int start = -1;
  return g_match_info_fetch_named_pos(match, group, &start, NULL) && start >= 0;
}

// A row's CPU time is the whole process's, so it passes the wall time only while other threads run.
// The margin is for the clocks' ticks.
static gboolean had_company(double cpu_seconds, double wall_seconds) {
  return cpu_seconds > wall_seconds * 1.1 + 0.005;
}

static TimingReport *get_current_report(Reader *reader) {
  if (!reader->report) {
    reader->report = timing_report_new();
    reader->report->follows_prose = reader->saw_prose;
    reader->report->stated_cpu_seconds = reader->stated_cpu_seconds;
    reader->report->stated_wall_seconds = reader->stated_wall_seconds;
    reader->stated_cpu_seconds = reader->stated_wall_seconds = 0;
    g_ptr_array_add(reader->is_in_parts ? reader->parts : reader->passes, reader->report);
  }
  return reader->report;
}

// The legacy pass manager prints descriptions, and the new one C++ class names.
static bool is_legacy_name(const char *name) {
  return name[strcspn(name, " <(:")] == ' ';
}

static void take_row(Reader *reader, const GMatchInfo *row) {
  g_autofree char *columns = g_match_info_fetch_named(row, "columns");
  g_autofree char *name = g_strstrip(g_match_info_fetch_named(row, "name"));
  double cpu_seconds = NAN, wall_seconds = NAN;
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(reader->number, columns, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    cpu_seconds = wall_seconds;
    wall_seconds = fetch_number(match, "seconds");
  }
  if (g_ascii_strcasecmp(name, "Total") == 0 || g_ascii_strncasecmp(name, "Total ", 6) == 0) {
    reader->report = nullptr;
    return;
  }
  if (!*name || !isfinite(wall_seconds))
    return;
  TimingReport *report = get_current_report(reader);
  gboolean is_serial = !had_company(cpu_seconds, wall_seconds);
  report->saw_threads |= !is_serial;
  report->legacy_row_count += is_legacy_name(name);
  g_hash_table_add(report->timers, g_match_info_fetch_named(row, "timer"));
  Tally *tally = tallies_get(report->rows, name);
  tally_add(tally, wall_seconds, is_serial);
  g_hash_table_add(reader->names, (gpointer)tally->name);
  reader->row_count++;
  reader->saw_prose &= reader->is_in_parts;
}

static void take_piece(Reader *reader, const GMatchInfo *piece) {
  if (has_group(piece, "columns")) {
    take_row(reader, piece);
    return;
  }
  reader->report = nullptr;
  bool is_total = has_group(piece, "wall_total");
  if (!is_total)
    reader->is_in_parts = has_group(piece, "other");
  bool is_stated = is_total && !reader->is_in_parts;
  reader->stated_cpu_seconds = is_stated ? fetch_number(piece, "cpu_total") : 0;
  reader->stated_wall_seconds = is_stated ? fetch_number(piece, "wall_total") : 0;
}

// Every run of spaces, tabs and table bars becomes one space.
static char *tidy(const char *line) {
  g_autofree char *valid = g_utf8_make_valid(line, -1);
  GString *text = g_string_new(NULL);
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar letter = g_utf8_get_char(at);
    if (!g_unichar_isspace(letter) && letter != '|')
      g_string_append_unichar(text, letter);
    else if (text->len > 0 && text->str[text->len - 1] != ' ')
      g_string_append_c(text, ' ');
  }
  return g_string_free(text, FALSE);
}

static void read_line(Reader *reader, const char *line) {
  g_autofree char *text = tidy(line);
  g_autoptr(GMatchInfo) piece = nullptr;
  bool has_piece = *text && g_regex_match(reader->pieces, text, 0, &piece);
  for (bool has_next = has_piece; has_next; has_next = g_match_info_next(piece, nullptr))
    take_piece(reader, piece);
  // A title stands between two rules, whether or not `pieces` knows it.
  reader->saw_prose |= *text && !has_piece && !reader->follows_rule && !strstr(text, "Time--") &&
                       g_regex_match(reader->word, text, 0, nullptr);
  reader->follows_rule = strstr(text, "===---") != nullptr;
}

static gboolean read_lines(Reader *reader, Stream *stream, GError **error) {
  stream->max_bytes = MAX_TEXT_BYTES;
  guint line_count = 0;
  for (const char *line; (line = stream_line(stream, error));) {
    read_line(reader, line);
    if (g_hash_table_size(reader->names) > NAMES_LIMIT)
      return FAIL(error, ERROR_INPUT, "%s is beyond the limit of %d pass names", stream->path,
                  NAMES_LIMIT);
    if (++line_count > MAX_LINES || reader->row_count > MAX_LINES ||
        reader->passes->len + reader->parts->len > MAX_REPORTS)
      return FAIL(error, ERROR_INPUT, "%s is beyond the limit of %u lines or rows, or %u reports",
                  stream->path, MAX_LINES, MAX_REPORTS);
  }
  return stream_is_spent(stream);
}

static gboolean is_wrapper(gpointer name, G_GNUC_UNUSED gpointer tally,
                           G_GNUC_UNUSED gpointer data) {
  PassName pass = pass_name_lookup(name, FALSE);
  g_free(pass.name);
  return pass.is_wrapper;
}

static void add_to_side(G_GNUC_UNUSED gpointer name, gpointer tally, gpointer side) {
  ((ExplainedSide *)side)->total_seconds += ((Tally *)tally)->seconds;
  ((ExplainedSide *)side)->serial_seconds += ((Tally *)tally)->serial_seconds;
}

static void add_notes(const TimingReport *link, Profile *profile) {
  const ExplainedSide *side = &profile->side;
  const char *label = side->toolchain;
  if (link->merged_count > 1)
    g_ptr_array_add(profile->notes,
                    g_strdup_printf("In %s, %u reports are of one link, and are added together.",
                                    label, link->merged_count));
  if (link->saw_threads || had_company(link->stated_cpu_seconds, link->stated_wall_seconds)) {
    g_autofree char *stated = g_strdup_printf(" of %.0f s", link->stated_wall_seconds);
    profile->is_total_unreliable = true;
    g_ptr_array_add(
        profile->notes,
        g_strdup_printf("In %s the stated total%s is unreliable: threads ran, so rows overlap in "
                        "wall time and each counts the CPU time of all threads. Only the serial "
                        "rows are real time.",
                        label, link->stated_wall_seconds > 0 ? stated : ""));
  } else if (side->total_seconds < 0.95 * link->stated_wall_seconds) {
    g_ptr_array_add(profile->notes,
                    g_strdup_printf("The rows in %s cover %.0f%% of its stated total of %.1f s.",
                                    label, 100 * side->total_seconds / link->stated_wall_seconds,
                                    link->stated_wall_seconds));
  }
}

static Profile *create_link_profile(const TimingReport *link, const char *label) {
  Profile *profile = profile_new();
  g_hash_table_unref(profile->tallies[COSTS_PASSES]);
  profile->tallies[COSTS_PASSES] = g_hash_table_ref(link->rows);
  ExplainedSide *side = &profile->side;
  side->toolchain = g_strdup(label);
  side->outcome = OUTCOME_FINISHED;
  side->total_seconds = side->serial_seconds = 0;
  g_hash_table_foreach(link->rows, add_to_side, side);
  profile->has_trace = profile->is_excerpt = TRUE;
  add_notes(link, profile);
  return profile;
}

gboolean time_passes_read(Stream *stream, GPtrArray *profiles, GError **error) {
  GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
  g_autoptr(GRegex) piece = g_regex_new(pieces, flags, 0, NULL);
  g_autoptr(GRegex) number = g_regex_new("(?<seconds>" NUMBER ") ?\\(", flags, 0, NULL);
  g_autoptr(GRegex) word = g_regex_new("[a-z]{3}", flags, 0, nullptr);
  g_autoptr(GPtrArray) passes = g_ptr_array_new_with_free_func((GDestroyNotify)timing_report_free);
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)timing_report_free);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  if (!read_lines(&(Reader){piece, number, word, passes, parts, names}, stream, error))
    return FALSE;
  g_autoptr(GPtrArray) links = timing_reports_group_by_link(passes->len > 0 ? passes : parts);
  guint initial_count = profiles->len;
  for (guint i = 0; i < links->len; i++) {
    const TimingReport *link = links->pdata[i];
    g_autofree char *label = links->len > 1 ? g_strdup_printf("link %u of %s", i + 1, stream->path)
                                            : g_strdup(stream->path);
    g_hash_table_foreach_remove(link->rows, is_wrapper, NULL);
    if (g_hash_table_size(link->rows) > 0)
      g_ptr_array_add(profiles, create_link_profile(link, label));
  }
  return profiles->len > initial_count ||
         FAIL(error, ERROR_INPUT,
              "%s is neither a time trace nor UTF-8 text with -time-passes rows such as "
              "\"1.2345 ( 6.7%%) Pass name\"",
              stream->path);
}
