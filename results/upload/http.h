// HTTP requests to servers that the user has named. TLS is verified, no redirect is followed, and
// no error holds a token, a URL's credentials or its query, even where the server echoes them.
#pragma once

#include <glib.h>

// How requests are made, whichever server they go to.
typedef struct {
  double retry_seconds; // the most that one request waits, in all, between its attempts
  const char *ca_file;  // certificates to trust in place of the system's; or NULL
} HttpPolicy;

typedef struct {
  const char *method;         // NULL: POST with a body, else GET
  const char *url;            // http or https
  gboolean is_url_secret;     // as a webhook's is: errors then name only its host
  const char *const *headers; // "Name: value"; or NULL
  const char *token;          // or NULL
  const char *token_header;   // what stands before it, such as "Authorization: Bearer"
  const char *body;           // or NULL
  // Whether arriving twice does no harm, as with every GET. Other requests are tried again only
  // when the server cannot have acted on them.
  gboolean is_repeatable;
} HttpRequest;

typedef struct {
  long status; // 0: no answer
  char *body;
  GHashTable *headers;   // by lower-case name
  char *failure;         // for an error: the server, the status and its reason, free of secrets
  gboolean was_sent;     // FALSE: no attempt can have been acted on
  gboolean was_repeated; // an attempt before the last may have been acted on
} HttpResponse;

void http_response_free(HttpResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpResponse, http_response_free)

// Tries, with back-off, until the answer is one that waiting will not change or the policy's time
// is up. Obeys `Retry-After` and `X-RateLimit-Reset`. Returns the last attempt, never NULL.
HttpResponse *http_send(const HttpPolicy *policy, const HttpRequest *request);
// The same, but anything but a 2xx answer is an ERROR_FAILED with its `failure`.
HttpResponse *http_send_checked(const HttpPolicy *policy, const HttpRequest *request,
                                GError **error);

// Fails, without repeating the URL, unless it is an http or https one.
gboolean http_check_url(const char *url, GError **error);
// A checked URL without its credentials, query and fragment: safe to print and to store.
char *http_public_url(const char *url);

// Reads a token or a secret URL from `path`, or where that is NULL from the environment's
// `variable`. Spaces and line ends round it are dropped. `*secret` is NULL if there is none.
gboolean http_read_secret(const char *variable, const char *path, char **secret, GError **error);
