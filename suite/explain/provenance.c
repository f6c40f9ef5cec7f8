#include "suite/explain/provenance.h"

#include "results/support/text.h"
#include "suite/process/process.h"

#include <elf.h>

// A member is nullptr where it is not known, as for a wrapper script.
typedef struct {
  char *packager;
  char *build_type; // as LLVM prints it, such as "Optimized build with assertions"
  const char *linkage;
} Provenance;

static void provenance_clear(Provenance *provenance) {
  g_free(provenance->packager);
  g_free(provenance->build_type);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Provenance, provenance_clear)

static char *find_packager(const Toolchain *toolchain) {
  if (toolchain->revision)
    return g_strdup("built by ltowatch");
  g_autofree char *vendor =
      text_find(toolchain->configuration, "^([^/]*?) ?(?:LLD|clang version) \\d");
  return vendor && !*vendor ? g_strdup("no vendor named") : g_steal_pointer(&vendor);
}

static void inspect_linker(const Toolchain *toolchain, Provenance *provenance) {
  // A DT_NEEDED entry in the dynamic string table.
  static const char shared_library[] = "\0libLLVM";
  g_autofree char *path = g_build_filename(toolchain->bin, "ld.lld", nullptr);
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, nullptr);
  size_t length = file ? g_mapped_file_get_length(file) : 0;
  if (length < SELFMAG || memcmp(g_mapped_file_get_contents(file), ELFMAG, SELFMAG) != 0)
    return;
  g_autofree char *version = process_run(
      &(Launch){.argv = STRV(path, "-mllvm", "--version"), .timeout_seconds = 10}, nullptr);
  provenance->build_type =
      version ? text_find(version, "^ *((?:Optimized|DEBUG) build[a-z ]*)") : nullptr;
  if (provenance->build_type)
    provenance->linkage =
        memmem(g_mapped_file_get_contents(file), length, shared_library, sizeof shared_library - 1)
            ? "shared libLLVM"
            : "no shared libLLVM";
}

static Provenance find_provenance(const Toolchain *toolchain) {
  Provenance provenance = {find_packager(toolchain)};
  if (provenance.packager)
    inspect_linker(toolchain, &provenance);
  return provenance;
}

static void append_difference(GString *text, const char *property, const char *old,
                              const char *new) {
  if (old && new && !g_str_equal(old, new))
    g_string_append_printf(text, "%s%s (old: %s; new: %s)", text->len ? " and " : "", property, old,
                           new);
}

char *provenance_describe_difference(const Toolchain *old, const Toolchain *new) {
  if (!old || !new || g_str_equal(old->bin, new->bin))
    return nullptr;
  g_autoptr(GString) differences = g_string_new(nullptr);
  if (!old->revision || !new->revision) {
    g_auto(Provenance) before = find_provenance(old), after = find_provenance(new);
    append_difference(differences, "packager", before.packager, after.packager);
    append_difference(differences, "build configuration", before.build_type, after.build_type);
    append_difference(differences, "linkage", before.linkage, after.linkage);
  } else if (!g_str_equal(old->configuration, new->configuration)) {
    g_string_append(differences, "build configuration (the recipe or the host compiler)");
  }
  if (differences->len == 0)
    return nullptr;
  return g_strdup_printf(
      "The toolchains differ in %s, so a change may not come from LLVM's source.",
      differences->str);
}
