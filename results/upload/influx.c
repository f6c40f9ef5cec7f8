#include "results/upload/influx.h"

#include <math.h>

#define DEFAULT_DATABASE "ltowatch"

static void add_tag(GString *line, const char *name, const char *value) {
  if (!value || !*value)
    return;
  // Servers disagree on what a backslash means in a tag, and none takes a line end.
  g_autofree char *plain = g_strdelimit(text_printable(value), "\\", '_');
  g_string_append_printf(line, ",%s=", name);
  for (const char *c = plain; *c; c++) {
    if (strchr(" ,=", *c))
      g_string_append_c(line, '\\');
    g_string_append_c(line, *c);
  }
}

static void add_field(GString *line, const char *name, double value) {
  if (isfinite(value))
    g_string_append_printf(line, ",%s=%.15g", name, value);
}

// Equal tags and time overwrite. So a run keeps its time however often it is sent, and runs that
// started in the same second get fractions of their own.
static void end_line(GString *line, const Run *run) {
  g_string_append_printf(line, " %ld%09u\n", run->started, g_str_hash(run->uuid) % 1000000000);
}

static void start_line(GString *line, const char *measurement, const Target *target,
                       const Run *run) {
  g_string_append(line, measurement);
  add_tag(line, "machine", target->sender->machine);
  add_tag(line, "branch", run->branch);
}

// A commit is no tag here: InfluxDB holds a million series, and that would be a new set each night.
static void add_point(GString *line, const Target *target, const Run *run, const Point *point) {
  start_line(line, point->anchor ? "ltowatch" : "ltowatch_solo", target, run);
  add_tag(line, "case", point->case_name);
  add_tag(line, "case_version", point->case_version);
  add_tag(line, "metric", point->metric);
  add_tag(line, "toolchain", run->revision ? NULL : run->toolchain);
  g_string_append_printf(line, " order=%ldi,failed=%di", run->order,
                         point->verdict == VERDICT_FAILED);
  add_field(line, "value", point->value);
  add_field(line, "low", point->low * point->anchor_value);
  add_field(line, "high", point->high * point->anchor_value);
  add_field(line, "ratio", point->ratio);
  end_line(line, run);
}

static char *influx_payload(Target *target, const Run *run, G_GNUC_UNUSED GError **error) {
  GString *lines = g_string_new(NULL);
  for (guint i = 0; i < run->points->len; i++)
    add_point(lines, target, run, &g_array_index(run->points, Point, i));
  start_line(lines, "ltowatch_run", target, run);
  add_tag(lines, "host", run->host);
  add_tag(lines, "revision", run->revision ? run->revision : run->toolchain);
  g_string_append_printf(lines, " order=%ldi", run->order);
  add_field(lines, "committed", run->committed ? (double)run->committed : NAN);
  end_line(lines, run);
  return g_string_free(lines, FALSE);
}

static HttpResponse *post(const Target *target, const char *url, const char *type,
                          const char *body) {
  return http_send(&target->sender->policy, &(HttpRequest){.url = url,
                                                           .headers = STRV(type),
                                                           .token = target->token,
                                                           .token_header = "Authorization: Token",
                                                           .body = body,
                                                           .is_repeatable = TRUE});
}

// InfluxDB 1 wants a database made first. One that the user named may be a typo, and is not made.
static gboolean make_default_database(const Target *target) {
  if (!g_str_has_suffix(target->name, "/write?db=" DEFAULT_DATABASE))
    return FALSE;
  g_autoptr(GString) url = g_string_new(target->url);
  g_string_replace(url, "/write?", "/query?", 1);
  g_autoptr(HttpResponse) response =
      post(target, url->str, "Content-Type: application/x-www-form-urlencoded",
           "q=CREATE+DATABASE+" DEFAULT_DATABASE);
  return response->status == 200;
}

static Delivery influx_send(Target *target, const Run *run, GError **error) {
  static const char type[] = "Content-Type: text/plain; charset=utf-8";
  g_autofree char *lines = influx_payload(target, run, NULL);
  g_autoptr(HttpResponse) response = post(target, target->url, type, lines);
  if (response->status == 404 && strstr(response->body, "database not found") &&
      make_default_database(target)) {
    http_response_free(response);
    response = post(target, target->url, type, lines);
  }
  // A page with status 200 comes from a login screen or a proxy, which has stored nothing.
  gboolean is_stored = response->status == 204 || (response->status / 100 == 2 && !*response->body);
  return is_stored ? DELIVERY_DONE : target_fail(response, error);
}

static void add_parameter(GString *url, const char *parameter) {
  g_string_append_printf(url, "%c%s", strchr(url->str, '?') ? '&' : '?', parameter);
}

// `precision` is dropped, since our times are in nanoseconds, which is every server's default.
static void add_query(GString *url, GString *name, const char *query) {
  g_auto(GStrv) parameters = g_strsplit(query, "&", -1);
  for (char **parameter = parameters; *parameter; parameter++) {
    if (**parameter && !g_str_has_prefix(*parameter, "precision="))
      add_parameter(url, *parameter);
    if (g_regex_match_simple("^(db|rp|org|orgID|bucket)=", *parameter, G_REGEX_RAW, 0))
      add_parameter(name, *parameter);
  }
}

Target *influx_open(const Sender *sender, const char *url, const char *token,
                    G_GNUC_UNUSED GError **error) {
  g_autofree char *whole = g_strndup(url, strcspn(url, "#"));
  const char *query = strchr(whole, '?');
  GString *endpoint = g_string_new_len(whole, query ? query - whole : -1);
  while (g_str_has_suffix(endpoint->str, "/"))
    g_string_truncate(endpoint, endpoint->len - 1);
  if (!g_str_has_suffix(endpoint->str, "/write"))
    g_string_append(endpoint, query && strstr(query, "bucket=") ? "/api/v2/write" : "/write");
  g_autofree char *public_url = http_public_url(endpoint->str);
  GString *name = g_string_new(public_url);
  add_query(endpoint, name, query ? query + 1 : "");
  if (!g_regex_match_simple("[?&](db|bucket)=", name->str, G_REGEX_RAW, 0))
    add_query(endpoint, name, "db=" DEFAULT_DATABASE);

  Target *target = g_new(Target, 1);
  *target = (Target){sender,
                     g_string_free(name, FALSE),
                     g_string_free(endpoint, FALSE),
                     g_strdup(token),
                     influx_payload,
                     influx_send};
  return target;
}
