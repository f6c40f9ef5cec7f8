#include "suite/toolchain/toolchain.h"

#include "results/support/text.h"

Needs *needs_new(void) {
  Needs *needs = g_new(Needs, 1);
  needs->tools = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  needs->targets = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  return needs;
}

void needs_free(Needs *needs) {
  if (!needs)
    return;
  g_ptr_array_unref(needs->tools);
  g_ptr_array_unref(needs->targets);
  g_free(needs);
}

static void add_once(GPtrArray *names, const char *name) {
  if (!g_strv_contains(CONST_STRV(names->pdata), name))
    g_ptr_array_add(names, g_strdup(name));
}

void needs_add_tool(Needs *needs, const char *tool) {
  if (g_strv_contains(STRV("clang++", "clang-cl", "clang-cpp"), tool))
    tool = "clang";
  // `lld -flavor` can select any port.
  if (g_str_equal(tool, "lld"))
    for (const char *const *port = STRV("lld-link", "ld64.lld", "wasm-ld"); *port; port++)
      add_once(needs->tools, *port);
  else if (!g_str_equal(tool, "ld.lld"))
    add_once(needs->tools, tool);
}

void needs_add_target(Needs *needs, const char *target) {
  if (!g_str_equal(target, "AArch64"))
    add_once(needs->targets, target);
}
