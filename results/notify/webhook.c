#include "results/notify/webhook.h"

#include "results/notify/wording.h"
#include "results/support/json.h"
#include "results/support/text.h"

// Slack cuts at 40,000 characters.
enum { TEXT_BYTES = 39000 };

gboolean webhook_deliver(const char *url, const HttpPolicy *policy, const Notice *notice,
                         GError **error) {
  // Slack reads `<!channel>` and the like even inside a code span.
  g_autoptr(GString) escaped = g_string_new(notice->body);
  g_string_replace(escaped, "&", "&amp;", 0);
  g_string_replace(escaped, "<", "&lt;", 0);
  g_string_replace(escaped, ">", "&gt;", 0);
  g_autofree char *text = markdown_shorten(escaped->str, TEXT_BYTES);
  g_autoptr(cJSON) message = cJSON_CreateObject();
  json_add_text(message, "text", text);
  g_autofree char *body = json_to_text(message);
  HttpRequest request = {.url = url,
                         .is_url_secret = TRUE,
                         .headers = STRV("Content-Type: application/json"),
                         .body = body};
  g_autoptr(HttpResponse) response = http_send_checked(policy, &request, error);
  return response != NULL;
}
