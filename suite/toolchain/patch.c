#include "suite/toolchain/patch.h"

#include "results/support/error.h"
#include "results/support/text.h"
#include "suite/process/scratch.h"
#include "suite/source/git.h"

// Only the checks, which write nothing, can blame the commit.
static gboolean apply_one(Git git, const cJSON *patch, GError **error) {
  git.input = json_text(patch, "text");
  g_autoptr(GError) misfit = NULL;
  if (git_do(&git, STRV("apply", "--cached", "--check"), &misfit))
    return git_do(&git, STRV("apply", "--cached"), error);
  return git_do(&git, STRV("apply", "--cached", "--check", "-R"), NULL) ||
         FAIL(error, ERROR_UNBUILDABLE, "the recipe's patch %s does not apply: %s",
              json_text(patch, "name"), misfit->message);
}

char *patches_apply(const cJSON *patches, const char *git_dir, const char *commit, GError **error) {
  if (cJSON_GetArraySize(patches) == 0)
    return g_strdup(commit);
  g_autoptr(Scratch) scratch = scratch_new(NULL, error);
  if (!scratch)
    return NULL;
  g_autofree char *index = g_strdup_printf("GIT_INDEX_FILE=%s/index", scratch_path(scratch));
  Git git = {git_dir, .directory = scratch_path(scratch), .variables = STRV(index)};
  if (!git_do(&git, STRV("read-tree", commit), error))
    return NULL;
  const cJSON *patch;
  cJSON_ArrayForEach (patch, patches)
    if (!apply_one(git, patch, error))
      return NULL;
  g_autofree char *tree = git_run(&git, STRV("write-tree", "--missing-ok"), error);
  if (!tree)
    return NULL;
  g_autofree char *object =
      g_strdup_printf("tree %s\nparent %s\nauthor ltowatch <> 0 +0000\n"
                      "committer ltowatch <> 0 +0000\n\nApply the recipe's patches\n",
                      tree, commit);
  git.input = object;
  return git_run(&git, STRV("hash-object", "-w", "-t", "commit", "--stdin"), error);
}
