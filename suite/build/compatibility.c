#include "suite/build/compatibility.h"

#include "results/support/text.h"

// `flag` is needed if one of `paths` matches `uses` and does not match `unless`.
typedef struct {
  const char *flag;
  const char *const *paths;
  const char *uses, *unless;
} Rule;

static const Rule rules[] = {
    // Since libstdc++ 13 and 15, <string> and <memory> no longer declare uint64_t and its kin.
    {"-include cstdint",
     STRV("include/llvm/ADT/SmallVector.h", "include/llvm/Support/Signals.h",
          "lib/Target/AMDGPU/MCTargetDesc/AMDGPUMCTargetDesc.h",
          "lib/Target/X86/MCTargetDesc/X86MCTargetDesc.h"),
     "\\buint(8|16|32|64|ptr)_t\\b", "<cstdint>|<stdint\\.h>|DataTypes\\.h|SmallVector\\.h\""},
};

CompatibilityFlags compatibility_detect(History *history, const char *commit,
                                        const char *source_dir) {
  CompatibilityFlags flags = 0;
  for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
    for (const char *const *name = rules[i].paths; *name; name++) {
      g_autofree char *path = g_canonicalize_filename(source_dir, "/");
      g_autofree char *file = g_build_filename(path, *name, nullptr);
      g_autofree char *text = history_read_file(history, commit, file + 1, nullptr);
      if (text && g_regex_match_simple(rules[i].uses, text, G_REGEX_RAW, 0) &&
          !g_regex_match_simple(rules[i].unless, text, G_REGEX_RAW, 0))
        flags |= 1u << i;
    }
  return flags;
}

char **compatibility_list_flags(CompatibilityFlags flags) {
  g_autoptr(GStrvBuilder) list = g_strv_builder_new();
  for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
    if (flags >> i & 1)
      g_strv_builder_add(list, rules[i].flag);
  return g_strv_builder_end(list);
}

bool compatibility_needs_libc(History *history, const char *commit) {
  g_autofree char *shared_header =
      history_read_file(history, commit, "libc/shared/math.h", nullptr);
  if (shared_header)
    return true;
  for (const char *const *path = STRV("llvm/CMakeLists.txt", "llvm/lib/Support/CMakeLists.txt");
       *path; path++) {
    g_autofree char *text = history_read_file(history, commit, *path, nullptr);
    if (text && g_regex_match_simple("LibcCommonUtils|/libc(?![\\w+.-])", text, G_REGEX_RAW, 0))
      return true;
  }
  return false;
}
