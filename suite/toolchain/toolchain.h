// Turns a name into programs that can be run. A name is, in this order: a pin from the config,
// WORKTREE, an installed release (llvm-15), a folder with bin/, or a revision of --repo, which is
// built unless the toolchain store has it.
#pragma once

#include "suite/context.h"

// What a job needs beyond ld.lld for AArch64. NULL stands for nothing more.
typedef struct {
  GPtrArray *tools;   // "clang", "opt", "llc", "ld64.lld"
  GPtrArray *targets; // LLVM's names: "X86"
} Needs;

Needs *needs_new(void);
void needs_free(Needs *needs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Needs, needs_free)
// Both pass over what is always there (ld.lld, AArch64) and what they already hold.
void needs_add_tool(Needs *needs, const char *tool);
void needs_add_target(Needs *needs, const char *target);

typedef struct {
  char *name;          // as the user gave it
  char *revision;      // the commit's full hash; NULL for a release or a folder
  char *id;            // equal ids mean the same programs
  char *bin;           // absolute
  char *configuration; // for reports: the recipe and host compiler, or the --version line
  char *reads_path;    // what its build read (bisect/reads.h); NULL for a release or a folder
  guint major;
  gboolean was_built;   // just now, rather than found
  guint files_compiled; // by that build, less ccache's hits
  double build_seconds;
  GPtrArray *locks; // keep `gc` away
} Toolchain;

void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

// A revision that does not build gives ERROR_UNBUILDABLE, with the compiler's words and the log's
// path. A release or a folder may lack the tools in `needs`: ask toolchain_has().
Toolchain *toolchain_get(Context *context, const char *name, const Needs *needs, GError **error);
gboolean toolchain_has(const Toolchain *toolchain, const char *tool);

// Gets several, building them side by side where the engine can. `ready` hears of each as it comes,
// and owns `toolchain`, which is NULL for one that does not build. Whenever `wanted` (optional)
// says FALSE of a name that is still to come, its build is cancelled.
typedef struct {
  const char *const *names;
  const Needs *needs;
  gboolean (*ready)(guint index, Toolchain *toolchain, const char *failure, gpointer data,
                    GError **error);
  gboolean (*wanted)(guint index, gpointer data);
  gpointer data;
  gboolean is_light; // so few files change that one machine can build them all at once
} ToolchainOrder;

gboolean toolchain_get_many(Context *context, const ToolchainOrder *order, GError **error);

// What can be known of a name without building anything.
typedef struct {
  char *revision;    // NULL for a release or a folder
  guint major;       // 0 where a source tree does not say
  gboolean is_ready; // needs no build
} ToolchainPeek;

void toolchain_peek_clear(ToolchainPeek *peek);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolchainPeek, toolchain_peek_clear)
gboolean toolchain_peek(Context *context, const char *name, const Needs *needs, ToolchainPeek *peek,
                        GError **error);
// Both sides of a comparison need the same compatibility flags, so the flags of all its revisions
// must be known before the first is built. This adds those of `commit`, a full hash or NULL.
void toolchain_declare_revision(Context *context, const char *commit);
// The lowest major version among the names, or 0 where none says. Builds nothing, and declares the
// revisions among them.
gboolean toolchain_oldest_major(Context *context, const char *const *names, guint *major,
                                GError **error);
