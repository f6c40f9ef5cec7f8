#include "results/report/redaction.h"

#define PLACEHOLDER "(redacted)"

typedef enum {
  ACTION_REPLACE, // the default: a string becomes PLACEHOLDER, and leaves an array
  ACTION_KEEP,
  ACTION_DELETE,
  ACTION_EMPTY_ARRAY,
  ACTION_REDACT_PATHS,
  ACTION_KEEP_IF_REDACTED,
  ACTION_LABEL_SIDE,
  ACTION_ALIAS_TOOLCHAIN,
  ACTION_ALIAS_HOST,
  ACTION_ALIAS_FUNCTION,
  ACTION_ALIAS_MODULE,
} Action;

// The first row that matches decides. `parent_keys` are the keys of the object that has the member,
// or of the array that holds that object; nullptr matches any. Each key is between spaces.
static const struct {
  const char *parent_keys, *keys;
  Action action;
} rules[] = {
    {" functions ", " name raw_name ", ACTION_ALIAS_FUNCTION},
    {" modules ", " name raw_name ", ACTION_ALIAS_MODULE},
    {" passes memory ", " function raw_function ", ACTION_ALIAS_FUNCTION},
    {" passes memory phases timeline ", " name raw_name phase cause ", ACTION_KEEP},
    {" old new ", " toolchain ", ACTION_LABEL_SIDE},
    {" good bad culprit fix floor last_bad gone ", " name ", ACTION_ALIAS_TOOLCHAIN},
    {" steps ", " report ", ACTION_DELETE},
    {" uploads ", " target ", ACTION_KEEP},
    {nullptr,
     " uuid kind state announced thread branch case case_version versus metric unit verdict"
     " outcome find evidence toolchain_id subject author accepted_by added_passes removed_passes ",
     ACTION_KEEP},
    {nullptr,
     " toolchain anchor revision old new baseline before after merge candidates requires landings ",
     ACTION_ALIAS_TOOLCHAIN},
    {nullptr, " host ", ACTION_ALIAS_HOST},
    {nullptr, " configuration build_difference reason ", ACTION_REDACT_PATHS},
    {nullptr, " report ", ACTION_KEEP_IF_REDACTED},
    {nullptr, " command report_path where slot ", ACTION_DELETE},
    // These are the toolchain's, but an input can share them: malloc, or LLVM's own code.
    {nullptr, " symbols sources ", ACTION_EMPTY_ARRAY},
};

// Each table maps a name to its alias.
struct Redactor {
  GHashTable *toolchains, *hosts;
  GHashTable *functions, *modules; // of the current record
};

Redactor *redactor_new(void) {
  Redactor *redactor = g_new(Redactor, 1);
  GHashTable *aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  *redactor = (Redactor){aliases, g_hash_table_new_similar(aliases),
                         g_hash_table_new_similar(aliases), g_hash_table_new_similar(aliases)};
  return redactor;
}

void redactor_free(Redactor *redactor) {
  if (!redactor)
    return;
  g_hash_table_unref(redactor->toolchains);
  g_hash_table_unref(redactor->hosts);
  g_hash_table_unref(redactor->functions);
  g_hash_table_unref(redactor->modules);
  g_free(redactor);
}

static const char *get_alias(GHashTable *aliases, const char *name, const char *prefix,
                             const char *suffix) {
  char *alias = g_hash_table_lookup(aliases, name);
  if (!alias) {
    alias = g_strdup_printf("%s%u%s", prefix, g_hash_table_size(aliases) + 1, suffix);
    g_hash_table_insert(aliases, g_strdup(name), alias);
  }
  return alias;
}

const char *redact_toolchain_name(Redactor *redactor, const char *name) {
  return name && strchr(name, '/') ? get_alias(redactor->toolchains, name, "toolchain-", "") : name;
}

const char *redact_host_name(Redactor *redactor, const char *name) {
  return name ? get_alias(redactor->hosts, name, "host-", "") : nullptr;
}

// A name and the raw name beside it share an alias, so that the tables agree with each other. An
// alias stays as it is, so that they also agree with a report that is already written.
static const char *get_input_alias(GHashTable *aliases, const char *prefix, const cJSON *row,
                                   const cJSON *member) {
  g_autofree char *raw_key = g_strconcat("raw_", member->string, nullptr);
  const char *name = json_text(row, raw_key) ? json_text(row, raw_key) : member->valuestring;
  bool is_alias =
      g_str_has_prefix(name, prefix) &&
      g_str_equal(name + strlen(prefix) + strspn(name + strlen(prefix), G_CSET_DIGITS), ")");
  return is_alias ? name : get_alias(aliases, name, prefix, ")");
}

char *redact_paths(const char *text) {
  g_autoptr(GRegex) path = g_regex_new("'[^']*/[^']*'|\\S*/[^\\s;]*", G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(path, text, -1, 0, "<path>", 0, NULL);
}

bool has_redaction_footer(const char *markdown) {
  return g_regex_match_simple("^Written by ltowatch \\S+\\Q" REDACTION_FOOTER_SUFFIX "\\E$",
                              markdown, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool contains_key(const char *keys, const char *key) {
  g_autofree char *padded = g_strconcat(" ", key, " ", nullptr);
  return strstr(keys, padded) != nullptr;
}

static Action find_action(const char *parent_key, const char *key) {
  for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
    if (contains_key(rules[i].keys, key) &&
        (!rules[i].parent_keys || contains_key(rules[i].parent_keys, parent_key)))
      return rules[i].action;
  return ACTION_REPLACE;
}

// The replacement for the string `item` of `container`, or nullptr to delete it.
static char *redact_string(Redactor *redactor, Action action, const cJSON *container,
                           const cJSON *item) {
  const char *text = item->valuestring;
  switch (action) {
  case ACTION_KEEP:
    return g_strdup(text);
  case ACTION_REDACT_PATHS:
    return redact_paths(text);
  case ACTION_KEEP_IF_REDACTED:
    return has_redaction_footer(text) ? g_strdup(text) : nullptr;
  case ACTION_LABEL_SIDE:
    return strchr(text, '/') ? g_strjoin(" ", "the", container->string, "toolchain", nullptr)
                             : g_strdup(text);
  case ACTION_ALIAS_TOOLCHAIN:
    return g_strdup(redact_toolchain_name(redactor, text));
  case ACTION_ALIAS_HOST:
    return g_strdup(redact_host_name(redactor, text));
  case ACTION_ALIAS_FUNCTION:
    return g_strdup(get_input_alias(redactor->functions, "(function ", container, item));
  case ACTION_ALIAS_MODULE:
    return g_strdup(get_input_alias(redactor->modules, "(module ", container, item));
  case ACTION_REPLACE:
    return cJSON_IsObject(container) ? g_strdup(PLACEHOLDER) : nullptr;
  case ACTION_DELETE:
  case ACTION_EMPTY_ARRAY:
    break;
  }
  return nullptr;
}

// `key` and `action` are those of the member that is, or encloses, `container`.
static void redact_container(Redactor *redactor, cJSON *container, const char *key, Action action) {
  for (cJSON *item = container->child, *next; item; item = next) {
    next = item->next;
    Action item_action = item->string ? find_action(key, item->string) : action;
    bool is_deleted = item_action == ACTION_DELETE || action == ACTION_EMPTY_ARRAY;
    if (!is_deleted && cJSON_IsString(item)) {
      g_autofree char *text = redact_string(redactor, item_action, container, item);
      is_deleted = !text || !cJSON_SetValuestring(item, text);
    } else if (!is_deleted) {
      redact_container(redactor, item, item->string ? item->string : key, item_action);
    }
    if (is_deleted)
      cJSON_Delete(cJSON_DetachItemViaPointer(container, item));
  }
}

void redact_json(Redactor *redactor, cJSON *record) {
  g_hash_table_remove_all(redactor->functions);
  g_hash_table_remove_all(redactor->modules);
  redact_container(redactor, record, "", ACTION_REPLACE);
}

void redact_explanation(Explanation *explanation) {
  g_autoptr(Redactor) redactor = redactor_new();
  g_autoptr(cJSON) json = explanation_to_json(explanation);
  redact_json(redactor, json);
  g_autoptr(Explanation) redacted = explanation_from_json(json);
  Explanation original = *explanation;
  *explanation = *redacted;
  *redacted = original;
}
