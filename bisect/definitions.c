#include "bisect/definitions.h"

// How sure a find is. The first file with the surest one wins.
enum { UNLIKELY = 1, LIKELY, CERTAIN };

typedef struct {
  Origin *origin;
  char *scope; // the class or namespace that holds a function; NULL where none does
} Wanted;

struct Definitions {
  GHashTable *functions; // name -> GArray of Wanted
  GHashTable *literals;  // text -> the same
};

static gboolean is_name_char(char c) {
  return g_ascii_isalnum(c) || c == '_';
}

// A symbol's scopes and name: its last word outside brackets, split at `::`. The name of every
// operator comes back as "operator".
static char **split_symbol(const char *symbol) {
  g_autoptr(GString) text = g_string_new(symbol);
  g_string_replace(text, "(anonymous namespace)::", "", 0);
  g_autoptr(GString) name = g_string_new(NULL);
  int depth = 0;
  for (const char *at = text->str; *at && (depth > 0 || !strchr("(.[", *at)); at++) {
    if (!is_name_char(*at) && g_str_has_suffix(name->str, "operator"))
      break;
    depth += *at == '<';
    if (depth == 0 && *at == ' ' && at[1] != '[')
      g_string_truncate(name, 0);
    else if (depth == 0 && *at != ' ')
      g_string_append_c(name, *at);
    depth -= *at == '>' && depth > 0;
  }
  return name->len > 0 ? g_strsplit(name->str, "::", -1) : g_strdupv((char *[]){name->str, NULL});
}

char *origin_function_name(const char *symbol) {
  g_auto(GStrv) parts = split_symbol(symbol);
  return g_strdup(parts[g_strv_length(parts) - 1]);
}

static void wanted_clear(gpointer wanted) {
  g_free(((Wanted *)wanted)->scope);
}

static void want(GHashTable *table, const char *key, Origin *origin, const char *scope) {
  GArray *list = g_hash_table_lookup(table, key);
  if (!list) {
    list = g_array_new(FALSE, FALSE, sizeof(Wanted));
    g_array_set_clear_func(list, wanted_clear);
    g_hash_table_insert(table, g_strdup(key), list);
  }
  Wanted wanted = {origin, g_strdup(scope)};
  g_array_append_val(list, wanted);
}

// An optimiser pass is traced under the name of its class, and a codegen pass under a string.
static void want_origin(Definitions *search, Origin *origin) {
  g_auto(GStrv) parts = split_symbol(origin->name);
  guint last = g_strv_length(parts) - 1;
  if (origin->is_pass)
    want(search->literals, origin->name, origin, NULL);
  if (origin->is_pass && !strchr(origin->name, ' '))
    want(search->functions, "run", origin, parts[last]);
  if (!origin->is_pass && !g_str_equal(parts[last], "operator"))
    want(search->functions, parts[last], origin, last > 0 ? parts[last - 1] : NULL);
}

// What follows the parameters that open here: '{' for a body, ':' for initialisers.
static char after_parameters(const char *at) {
  int depth = 0;
  do {
    at += strcspn(at, "();");
    if (*at != '(' && *at != ')')
      return *at;
    depth += *at++ == '(' ? 1 : -1;
  } while (depth > 0);
  while (g_ascii_isspace(*at) || is_name_char(*at)) // const, override, noexcept
    at++;
  return *at;
}

static gboolean declares(const char *text, const char *keyword, const char *scope) {
  g_autofree char *phrase = g_strdup_printf("%s %s", keyword, scope);
  for (const char *at = text; (at = strstr(at, phrase)); at++) {
    char next = at[strlen(phrase)];
    if (!is_name_char(next) && next != ';' && next != '<')
      return TRUE;
  }
  return FALSE;
}

static const char *name_start(const char *text, const char *end) {
  while (end > text && is_name_char(end[-1]))
    end--;
  return end;
}

static const char *before_template_arguments(const char *text, const char *end) {
  for (int depth = 0; end > text && (depth > 0 || end[-1] == '>'); end--)
    depth += (end[-1] == '>') - (end[-1] == '<');
  return end;
}

// `name` points at a function's name in its definition.
static int judge_definition(const char *text, const char *name, const char *scope) {
  if (name - text >= 2 && name[-1] == ':' && name[-2] == ':') {
    const char *end = before_template_arguments(text, name - 2), *start = name_start(text, end);
    gsize length = end - start;
    return scope && strlen(scope) == length && strncmp(start, scope, length) == 0 ? CERTAIN : 0;
  }
  if (!scope || declares(text, "class", scope) || declares(text, "struct", scope))
    return LIKELY;
  return declares(text, "namespace", scope) ? UNLIKELY : 0;
}

static void offer(Origin *origin, const char *path, int certainty) {
  if (certainty > origin->certainty) {
    origin->path = path;
    origin->certainty = certainty;
  }
}

static const GArray *look_up(GHashTable *table, const char *start, const char *end) {
  char key[128];
  if (end == start || end - start >= (gssize)sizeof key)
    return NULL;
  memcpy(key, start, end - start);
  key[end - start] = '\0';
  return g_hash_table_lookup(table, key);
}

static void scan_functions(const Definitions *search, const char *path, const char *text) {
  for (const char *open = text; (open = strchr(open, '(')); open++) {
    const char *name = name_start(text, open);
    const GArray *list = look_up(search->functions, name, open);
    char next = list ? after_parameters(open) : '\0';
    for (guint i = 0; next && i < list->len; i++) {
      const Wanted *wanted = &g_array_index(list, Wanted, i);
      gboolean is_constructor = wanted->scope && g_str_has_prefix(name, wanted->scope);
      if (next == '{' || (next == ':' && is_constructor))
        offer(wanted->origin, path, judge_definition(text, name, wanted->scope));
    }
  }
}

// Every stretch between two quotes is tried, which spares telling strings from the code between.
static void scan_literals(const Definitions *search, const char *path, const char *text) {
  for (const char *open = strchr(text, '"'), *close; open && (close = strchr(open + 1, '"'));
       open = close) {
    const GArray *list = look_up(search->literals, open + 1, close);
    for (guint i = 0; list && i < list->len; i++)
      offer(g_array_index(list, Wanted, i).origin, path,
            g_str_has_suffix(path, ".cpp") ? LIKELY : UNLIKELY);
  }
}

Definitions *definitions_new(Origin *origins, guint count) {
  Definitions *search = g_new(Definitions, 1);
  search->functions =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  search->literals = g_hash_table_new_similar(search->functions);
  for (guint i = 0; i < count; i++)
    want_origin(search, &origins[i]);
  return search;
}

void definitions_free(Definitions *search) {
  if (!search)
    return;
  g_hash_table_unref(search->functions);
  g_hash_table_unref(search->literals);
  g_free(search);
}

void definitions_scan(const Definitions *search, const char *path, const char *text) {
  scan_functions(search, path, text);
  scan_literals(search, path, text);
}
