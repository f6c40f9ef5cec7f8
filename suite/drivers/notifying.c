#include "suite/drivers/notifying.h"

#include "results/support/error.h"
#include "suite/drivers/publishing.h"
#include "suite/drivers/uploading.h"

const OptionGroup notify_options = {
    "notify",
    (const Option[]){
        {"github", OPTION_TEXT, "OWNER/NAME", NULL, "open an issue there for each regression"},
        {"github-api", OPTION_TEXT, "URL", "https://api.github.com", "GitHub's API"},
        {"github-token-file", OPTION_PATH, "FILE", NULL,
         "holds the token (default: $LTOWATCH_GITHUB_TOKEN)"},
        {"webhook-file", OPTION_PATH, "FILE", NULL,
         "holds the URL of a Slack-style webhook (default: $LTOWATCH_WEBHOOK)"},
        {0}}};

// An audience, and the text that it borrows.
typedef struct {
  Audience audience;
  char *api, *token, *webhook;
} Contacts;

static void contacts_clear(Contacts *contacts) {
  g_free(contacts->api);
  g_free(contacts->token);
  g_free(contacts->webhook);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contacts, contacts_clear)

static gboolean read_github(const Settings *settings, const char *repo, Contacts *contacts,
                            GError **error) {
  if (!g_regex_match_simple("^[A-Za-z0-9_-]+/[A-Za-z0-9_.-]+$", repo, 0, 0))
    return FAIL(error, ERROR_INPUT, "github must be OWNER/NAME, such as llvm/llvm-project");
  contacts->api = g_strdup(settings_text(settings, "notify.github-api"));
  if (g_str_has_suffix(contacts->api, "/"))
    *strrchr(contacts->api, '/') = '\0';
  if (!http_check_url(contacts->api, error)) {
    g_prefix_error(error, "github-api: ");
    return FALSE;
  }
  return http_read_secret("LTOWATCH_GITHUB_TOKEN",
                          settings_text(settings, "notify.github-token-file"), &contacts->token,
                          error) &&
         (contacts->token ||
          FAIL(error, ERROR_INPUT,
               "issues in %s need a token: set LTOWATCH_GITHUB_TOKEN or github-token-file", repo));
}

static gboolean contacts_read(const Settings *settings, Contacts *contacts, GError **error) {
  const char *repo = settings_text(settings, "notify.github");
  if ((repo && !read_github(settings, repo, contacts, error)) ||
      !http_read_secret("LTOWATCH_WEBHOOK", settings_text(settings, "notify.webhook-file"),
                        &contacts->webhook, error))
    return FALSE;
  if (contacts->webhook && !http_check_url(contacts->webhook, error)) {
    g_prefix_error(error, "the webhook: ");
    return FALSE;
  }
  contacts->audience = (Audience){{contacts->api, repo, contacts->token, upload_policy(settings)},
                                  contacts->webhook};
  return TRUE;
}

gboolean notifying_check(Context *context, GError **error) {
  g_auto(Contacts) contacts = {0};
  return contacts_read(context->settings, &contacts, error);
}

gboolean notifying_send(Context *context, GError **error) {
  g_auto(Contacts) contacts = {0};
  g_autoptr(RecordView) view = publishing_open_view(context, error);
  return view && contacts_read(context->settings, &contacts, error) &&
         notify_queue(view, &contacts.audience, error) &&
         notify_deliver(view, &contacts.audience, error);
}
