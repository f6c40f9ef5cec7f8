#include "suite/build/preamble.h"

#include "results/support/text.h"

void preamble_clear(Preamble *preamble) {
  g_strfreev(preamble->includes);
}

// The end of the logical line, which a backslash or a block comment may continue.
static const char *find_line_end(const char *at) {
  for (bool is_in_line_comment = false; *at && *at != '\n'; at++) {
    is_in_line_comment |= at[0] == '/' && at[1] == '/';
    if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) {
      at = strchr(at, '\n');
    } else if (at[0] == '/' && at[1] == '*' && !is_in_line_comment) {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 1 : at + strlen(at) - 1;
    }
  }
  return at;
}

static const char *skip_space_and_comments(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n");
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : nullptr;
    if (end)
      at = end + 2;
    else if (at[0] == '/' && at[1] == '/')
      at = find_line_end(at);
    else
      return at;
  }
}

static char *read_identifier(const char **at) {
  const char *start = *at + strspn(*at, " \t");
  for (*at = start; g_ascii_isalnum(**at) || **at == '_';)
    ++*at;
  return g_strndup(start, *at - start);
}

static bool is_line_blank(const char *at) {
  return skip_space_and_comments(at) >= find_line_end(at);
}

// nullptr for a computed or unterminated include.
static char *read_header_name(const char *at) {
  at += strspn(at, " \t");
  if (*at != '"' && *at != '<')
    return nullptr;
  gsize length = strcspn(at + 1, *at == '"' ? "\"\n" : ">\n");
  return at[1 + length] && at[1 + length] != '\n' ? g_strndup(at, length + 2) : nullptr;
}

Preamble preamble_parse(const char *text) {
  Preamble preamble = {};
  g_autoptr(GStrvBuilder) includes = g_strv_builder_new();
  g_autofree char *guard_macro = nullptr;
  int depth = 0;
  const char *at = skip_space_and_comments(text);
  for (guint index = 0; *at == '#' && depth >= 0; index++) {
    at++;
    g_autofree char *directive = read_identifier(&at);
    g_autofree char *header = read_header_name(at);
    g_autofree char *operand = read_identifier(&at);
    if (g_str_equal(directive, "include") && header) {
      if (depth == 0)
        g_strv_builder_add(includes, header);
    } else if (g_str_has_prefix(directive, "if")) {
      if (index == 0 && g_str_equal(directive, "ifndef"))
        guard_macro = g_strdup(operand);
      depth++;
    } else if (g_str_equal(directive, "endif")) {
      depth--;
    } else if (index == 1 && g_str_equal(directive, "define") && !g_strcmp0(operand, guard_macro) &&
               is_line_blank(at)) {
      preamble.has_guard = true;
      depth = 0;
    } else if (depth == 0 && g_str_equal(directive, "pragma") && g_str_equal(operand, "once")) {
      preamble.has_guard = true;
    } else if (depth == 0 || !g_strv_contains(STRV("else", "elif", "error"), directive)) {
      break;
    }
    at = skip_space_and_comments(find_line_end(at));
  }
  while ((at = strstr(at, "\n#include"))) {
    preamble.later_include_count++;
    at++;
  }
  preamble.includes = g_strv_builder_end(includes);
  return preamble;
}
