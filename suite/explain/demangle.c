#include "suite/explain/demangle.h"

#include <glib.h>
#include <string.h>

// From the C++ runtime, whose header C cannot include.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

char *demangle(const char *symbol) {
  // Mach-O adds an underscore. Without the check, a C function `i` would come back as `int`.
  const char *mangled = symbol + g_str_has_prefix(symbol, "__Z");
  int status;
  char *name =
      g_str_has_prefix(mangled, "_Z") ? __cxa_demangle(mangled, NULL, NULL, &status) : NULL;
  return name ? name : g_strdup(symbol);
}

char *demangle_bare(const char *symbol) {
  g_autofree char *stem = g_strndup(symbol, *symbol ? 1 + strcspn(symbol + 1, ".@") : 0);
  char *name = demangle(stem);
  char *at = strrchr(name, ')');
  for (int depth = 0; at && at > name; at--) {
    depth += (*at == ')') - (*at == '(');
    if (depth == 0) {
      *at = '\0';
      break;
    }
  }
  return name;
}
