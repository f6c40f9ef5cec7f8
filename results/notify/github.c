#include "results/notify/github.h"

#include "results/notify/wording.h"
#include "results/support/error.h"
#include "results/support/json.h"
#include "results/support/text.h"

#include <string.h>

enum {
  // GitHub's limits are in characters, so these, in bytes, are on the safe side.
  BODY_BYTES = 65000,
  TITLE_BYTES = 250,
  // An issue of ours is no older than its notice, and a busy repository has too many to read them
  // all. The margin is for a wrong clock, and for a night done again from a backup of the home.
  SEARCH_MARGIN_DAYS = 7,
};

static HttpResponse *call(const Github *github, const char *method, const char *url,
                          const cJSON *json) {
  g_autofree char *body = json ? json_to_text(json) : NULL;
  return http_send(&github->policy,
                   &(HttpRequest){.method = method,
                                  .url = url,
                                  .headers = STRV("Accept: application/vnd.github+json",
                                                  "Content-Type: application/json"),
                                  .token = github->token,
                                  .token_header = "Authorization: Bearer",
                                  .body = body,
                                  .is_repeatable = !g_str_equal(method, "POST")});
}

static cJSON *read_answer(const HttpResponse *response, GError **error) {
  if (response->status / 100 != 2)
    return FAIL_NULL(error, ERROR_FAILED, "%s", response->failure);
  return json_parse(response->body, "GitHub's answer", error);
}

static cJSON *write_to(const Github *github, const char *method, const char *url, const cJSON *json,
                       GError **error) {
  g_autoptr(HttpResponse) response = call(github, method, url, json);
  return read_answer(response, error);
}

// Replaces `*url` with the next page's, or NULL. The token goes to no other server than the API's.
static gboolean turn_page(const Github *github, const HttpResponse *response, char **url,
                          GError **error) {
  const char *link = g_hash_table_lookup(response->headers, "link");
  g_free(*url);
  *url = link ? text_find(link, "<([^>]*)>\\s*;\\s*rel=\"next\"") : NULL;
  return !*url || (g_str_has_prefix(*url, github->api) && (*url)[strlen(github->api)] == '/') ||
         FAIL(error, ERROR_FAILED, "GitHub's next page is on another server than github-api");
}

// Finds the issue or comment whose body starts with `marker`; one that only quotes it does not.
static gboolean find_marked(const Github *github, const char *first_page, const char *marker,
                            cJSON **found, GError **error) {
  g_autofree char *url = g_strdup(first_page);
  while (url) {
    g_autoptr(HttpResponse) response = call(github, "GET", url, NULL);
    g_autoptr(cJSON) page = read_answer(response, error);
    if (!page)
      return FALSE;
    if (!cJSON_IsArray(page))
      return FAIL(error, ERROR_FAILED, "GitHub's answer is not a list: check github-api");
    const cJSON *item;
    cJSON_ArrayForEach (item, page) {
      const char *body = json_text(item, "body");
      if (body && g_str_has_prefix(body, marker) && !json_get(item, "pull_request")) {
        *found = cJSON_Duplicate(item, TRUE);
        return TRUE;
      }
    }
    if (!turn_page(github, response, &url, error))
      return FALSE;
  }
  return TRUE;
}

// Posts to the list at `url` unless `url?query` shows the notice already, and returns the item.
static cJSON *post_once(const Github *github, const char *url, const char *query, const char *title,
                        const Notice *notice, GError **error) {
  g_autofree char *marker = g_strdup_printf("<!-- ltowatch %s -->", notice->marker);
  g_autofree char *first_page = g_strconcat(url, "?per_page=100", query, NULL);
  cJSON *found = NULL;
  if (!find_marked(github, first_page, marker, &found, error) || found)
    return found;
  g_autofree char *text = markdown_shorten(notice->body, BODY_BYTES);
  g_autofree char *body = g_strconcat(marker, "\n\n", text, NULL);
  g_autoptr(cJSON) request = cJSON_CreateObject();
  json_add_text(request, "title", title);
  json_add_text(request, "body", body);
  return write_to(github, "POST", url, request, error);
}

static gboolean open_issue(const Github *github, const Notice *notice, gint64 *issue,
                           GError **error) {
  g_autoptr(GDateTime) since =
      g_date_time_new_from_unix_utc(MAX(0, notice->queued - SEARCH_MARGIN_DAYS * 24 * 3600));
  g_autofree char *query = g_date_time_format(since, "&state=all&since=%Y-%m-%dT%H:%M:%SZ");
  g_autofree char *url = g_strdup_printf("%s/repos/%s/issues", github->api, github->repo);
  g_autofree char *title = g_strndup(notice->title, TITLE_BYTES);
  g_autoptr(cJSON) opened = post_once(github, url, query, title, notice, error);
  *issue = json_count(opened, "number");
  return opened && (*issue || FAIL(error, ERROR_FAILED, "GitHub's answer has no issue number"));
}

static char *issue_url(const Github *github, gint64 issue, const char *below) {
  return g_strdup_printf("%s/repos/%s/issues/%ld%s", github->api, github->repo, issue, below);
}

static gboolean close_issue(const Github *github, gint64 issue, GError **error) {
  g_autofree char *url = issue_url(github, issue, "");
  g_autoptr(cJSON) request = cJSON_CreateObject();
  json_add_text(request, "state", "closed");
  g_autoptr(cJSON) closed = write_to(github, "PATCH", url, request, error);
  return closed != NULL;
}

// Whether people have moved the issue to another repository, or deleted it.
static gboolean is_gone(const Github *github, gint64 issue) {
  g_autofree char *url = issue_url(github, issue, "/comments?per_page=1");
  g_autoptr(HttpResponse) response = call(github, "GET", url, NULL);
  return response->status == 301 || response->status == 404 || response->status == 410;
}

static gboolean add_to_issue(const Github *github, const Notice *notice, gint64 *issue,
                             GError **error) {
  g_autofree char *url = issue_url(github, *issue, "/comments");
  g_autoptr(cJSON) comment = post_once(github, url, "", NULL, notice, error);
  if (comment || !is_gone(github, *issue))
    return comment != NULL;
  g_clear_error(error);
  return open_issue(github, notice, issue, error);
}

gboolean github_deliver(const Github *github, const Notice *notice, gint64 *issue, GError **error) {
  return (*issue ? add_to_issue : open_issue)(github, notice, issue, error) &&
         (!notice->closes || close_issue(github, *issue, error));
}
