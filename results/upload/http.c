#include "results/upload/http.h"

#include "results/support/error.h"
#include "results/support/files.h"
#include "results/support/json.h"
#include "results/support/text.h"

#include <curl/curl.h>
#include <math.h>

enum {
  BODY_LIMIT_BYTES = 32 << 20, // a page of GitHub's longest issues is a fifth of this
  PAGE_LIMIT_BYTES = 64 << 10, // searched for a reason
  REASON_LIMIT_CHARACTERS = 400,
  CONNECT_SECONDS = 20,
  ANSWER_SECONDS = 120, // LNT compares a run with its neighbours before it answers
};
#define FIRST_PAUSE_SECONDS 0.5

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

void http_response_free(HttpResponse *response) {
  if (!response)
    return;
  g_free(response->body);
  g_hash_table_unref(response->headers);
  g_free(response->failure);
  g_free(response);
}

static GUri *parse_url(const char *url) {
  return g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_HAS_PASSWORD, NULL);
}

gboolean http_check_url(const char *url, GError **error) {
  g_autoptr(GUri) uri = parse_url(url);
  return (uri && g_strv_contains(STRV("http", "https"), g_uri_get_scheme(uri)) &&
          g_uri_get_host(uri) && *g_uri_get_host(uri) && !strpbrk(url, " \t\r\n")) ||
         FAIL(error, ERROR_INPUT, "the URL must look like https://HOST/PATH or http://HOST/PATH");
}

static char *shown_url(const char *url, gboolean with_path) {
  g_autoptr(GUri) uri = parse_url(url);
  if (!uri)
    return g_strdup("the server");
  return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                    g_uri_get_port(uri), with_path ? g_uri_get_path(uri) : "", NULL, NULL);
}

char *http_public_url(const char *url) {
  return shown_url(url, TRUE);
}

static void hide(GString *text, const char *secret) {
  if (!secret || !*secret)
    return;
  g_autofree char *decoded = g_uri_unescape_string(secret, NULL);
  g_string_replace(text, secret, "***", 0);
  if (decoded)
    g_string_replace(text, decoded, "***", 0);
}

static void hide_matches(GString *text, const char *pattern, const char *source) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(regex, source ? source : "", 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *secret = g_match_info_fetch(match, 1);
    hide(text, secret);
  }
}

static void hide_secrets(GString *text, const HttpRequest *request) {
  hide(text, request->token);
  g_autoptr(GUri) uri = parse_url(request->url);
  if (!uri)
    return;
  hide(text, g_uri_get_password(uri) ? g_uri_get_password(uri) : g_uri_get_user(uri));
  hide_matches(text, "(?:^|&)(?:p|[^=&]*(?:pass|token|key|secret|sig)[^=&]*)=([^&]+)",
               g_uri_get_query(uri));
  if (request->is_url_secret)
    hide_matches(text, "([^/?&=]{6,})", strstr(request->url, "//") + 2);
  if (g_uri_get_userinfo(uri)) {
    g_autofree char *plain = g_uri_unescape_string(g_uri_get_userinfo(uri), NULL);
    g_autofree char *basic = plain ? g_base64_encode((guchar *)plain, strlen(plain)) : NULL;
    hide(text, basic);
  }
}

// Servers put their reason under one of a few keys, or answer with a page.
static char *server_reason(const char *body) {
  g_autoptr(cJSON) json = cJSON_Parse(body);
  for (const char *const *key = STRV("error", "message", "msg"); *key; key++)
    if (json_text(json, *key))
      return g_strdup(json_text(json, *key));
  g_autofree char *valid = g_utf8_make_valid(body, strnlen(body, PAGE_LIMIT_BYTES));
  g_autoptr(GRegex) markup =
      g_regex_new("(?:<(head|script|style)\\b.*?(?:</\\1>|$)|<[^<>]*>|\\s)++",
                  G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
  char *words = g_regex_replace_literal(markup, valid, -1, 0, " ", 0, NULL);
  return words ? words : g_strdup("");
}

static char *describe(const HttpRequest *request, long status, const char *reason) {
  g_autoptr(GString) safe = g_string_new(reason);
  hide_secrets(safe, request);
  g_autofree char *line = g_strstrip(text_printable(safe->str));
  if (g_utf8_strlen(line, -1) > REASON_LIMIT_CHARACTERS)
    *g_utf8_offset_to_pointer(line, REASON_LIMIT_CHARACTERS) = '\0';
  g_autofree char *url = shown_url(request->url, !request->is_url_secret);
  if (status == 0)
    return g_strdup_printf("no answer from %s: %s", url, line);
  return g_strdup_printf("%s answered %ld%s%s%s", url, status,
                         status / 100 == 3 ? " (a redirect, which is not followed)" : "",
                         *line ? ": " : "", line);
}

static size_t take_body(char *bytes, size_t size, size_t count, void *body) {
  if (((GString *)body)->len > BODY_LIMIT_BYTES)
    return 0;
  g_string_append_len(body, bytes, size * count);
  return size * count;
}

static GHashTable *read_headers(CURL *curl) {
  GHashTable *headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (struct curl_header *header = NULL;
       (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header));)
    g_hash_table_insert(headers, g_ascii_strdown(header->name, -1), g_strdup(header->value));
  return headers;
}

static HeaderList *request_headers(const HttpRequest *request) {
  HeaderList *list = curl_slist_append(NULL, "Expect:");
  for (const char *const *header = request->headers; header && *header; header++)
    list = curl_slist_append(list, *header);
  g_autofree char *token =
      request->token ? g_strconcat(request->token_header, " ", request->token, NULL) : NULL;
  return token ? curl_slist_append(list, token) : list;
}

static void configure(CURL *curl, const HttpPolicy *policy, const HttpRequest *request) {
  curl_easy_setopt(curl, CURLOPT_URL, request->url);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "ltowatch/" LTOWATCH_VERSION);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)ANSWER_SECONDS);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
  if (request->body)
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
  if (policy->ca_file)
    curl_easy_setopt(curl, CURLOPT_CAINFO, policy->ca_file);
}

static HttpResponse *attempt(const HttpPolicy *policy, const HttpRequest *request, CURLcode *code) {
  g_autoptr(HeaderList) headers = request_headers(request);
  g_autoptr(CURL) curl = curl_easy_init();
  GString *body = g_string_new("");
  configure(curl, policy, request);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
  *code = curl_easy_perform(curl);

  HttpResponse *response = g_new(HttpResponse, 1);
  *response = (HttpResponse){.body = g_string_free(body, FALSE), .headers = read_headers(curl)};
  long sent_bytes = 0;
  curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent_bytes);
  if (*code == CURLE_OK)
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response->status);
  response->was_sent = sent_bytes > 0 || *code == CURLE_OK;
  g_autofree char *reason =
      *code == CURLE_OK ? server_reason(response->body) : g_strdup(curl_easy_strerror(*code));
  response->failure = describe(request, response->status, reason);
  return response;
}

// How long the server asks us to wait, or NAN.
static double asked_pause(const HttpResponse *response) {
  const char *after = g_hash_table_lookup(response->headers, "retry-after");
  const char *left = g_hash_table_lookup(response->headers, "x-ratelimit-remaining");
  const char *reset = g_hash_table_lookup(response->headers, "x-ratelimit-reset");
  double now = g_get_real_time() / 1e6;
  if (after)
    return g_ascii_isdigit(*after) ? g_ascii_strtod(after, NULL) : curl_getdate(after, NULL) - now;
  return reset && g_strcmp0(left, "0") == 0 ? g_ascii_strtod(reset, NULL) - now : NAN;
}

static gboolean is_rate_limit(const HttpResponse *response) {
  return response->status == 429 || (response->status == 403 && !isnan(asked_pause(response)));
}

static gboolean may_pass(CURLcode code, long status) {
  static const CURLcode passing[] = {CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT,
                                     CURLE_OPERATION_TIMEDOUT,   CURLE_GOT_NOTHING,
                                     CURLE_SEND_ERROR,           CURLE_RECV_ERROR,
                                     CURLE_PARTIAL_FILE,         CURLE_HTTP2_STREAM};
  for (gsize i = 0; i < G_N_ELEMENTS(passing); i++)
    if (code == passing[i])
      return TRUE;
  return status == 408 || (status >= 500 && status <= 504 && status != 501);
}

HttpResponse *http_send(const HttpPolicy *policy, const HttpRequest *request) {
  gboolean is_repeatable = request->is_repeatable || (!request->body && !request->method);
  gboolean was_sent = FALSE;
  double waited = 0;
  for (int attempts = 0;; attempts++) {
    CURLcode code;
    HttpResponse *response = attempt(policy, request, &code);
    gboolean is_limited = is_rate_limit(response);
    response->was_repeated = was_sent;
    was_sent |= response->was_sent && !is_limited && response->status != 503;
    response->was_sent = was_sent;
    double pause = fmax(ldexp(FIRST_PAUSE_SECONDS, attempts), asked_pause(response));
    waited += pause;
    if (!(is_limited || may_pass(code, response->status)) || (was_sent && !is_repeatable) ||
        waited > policy->retry_seconds)
      return response;
    http_response_free(response);
    g_usleep(pause * G_USEC_PER_SEC);
  }
}

HttpResponse *http_send_checked(const HttpPolicy *policy, const HttpRequest *request,
                                GError **error) {
  g_autoptr(HttpResponse) response = http_send(policy, request);
  if (response->status / 100 != 2)
    return FAIL_NULL(error, ERROR_FAILED, "%s", response->failure);
  return g_steal_pointer(&response);
}

gboolean http_read_secret(const char *variable, const char *path, char **secret, GError **error) {
  *secret = NULL;
  constexpr size_t MAX_SECRET_BYTES = 1 << 20;
  g_autofree char *text =
      path ? file_read(path, MAX_SECRET_BYTES, nullptr, error) : g_strdup(g_getenv(variable));
  if (!text)
    return !path;
  const char *word = g_strstrip(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
  if (!*word)
    return !path || FAIL(error, ERROR_INPUT, "%s is empty", path);
  for (const char *c = word; *c; c++)
    if (!g_ascii_isprint(*c))
      return FAIL(error, ERROR_INPUT, "%s must hold one line of ASCII", path ? path : variable);
  *secret = g_strdup(word);
  return TRUE;
}
