#include "suite/source/build_reads.h"

#include "bisect/reads.h"
#include "results/support/error.h"
#include "suite/source/ninja_graph.h"

#include <errno.h>

typedef struct {
  Reads *reads;
  const char *source_prefix;
  const char *build_prefix;
  Steps **steps;      // by BuildFile.index: a source file's, once it is known to be read
  guint *seen_by;     // by BuildFile.index: the last step that reached it, plus 1
  gboolean *is_known; // by BuildFile.index
} Survey;

// A generator is built from much of LLVM's support library, yet leaves its output alone unless that
// changes. So an edit there reruns generators, but not the compiles that follow them.
static void add_step_to_inputs(Survey *survey, const BuildFile *file, guint step,
                               gboolean is_compile) {
  for (guint i = 0; file->inputs && i < file->inputs->len; i++) {
    const BuildFile *input = file->inputs->pdata[i];
    if (survey->seen_by[input->index] == step + 1)
      continue;
    survey->seen_by[input->index] = step + 1;
    if (survey->steps[input->index])
      steps_add(survey->steps[input->index], step);
    else if (!is_compile || input->maker != MADE_BY_LINKER)
      add_step_to_inputs(survey, input, step, is_compile);
  }
}

static void visit(Survey *survey, const BuildFile *file) {
  if (survey->is_known[file->index])
    return;
  survey->is_known[file->index] = TRUE;
  if (g_str_has_prefix(file->path, survey->source_prefix))
    survey->steps[file->index] =
        reads_add(survey->reads, file->path + strlen(survey->source_prefix));
  for (guint i = 0; file->inputs && i < file->inputs->len; i++)
    visit(survey, file->inputs->pdata[i]);
  if (file->maker != MADE_BY_COMPILER && file->maker != MADE_BY_GENERATOR)
    return;
  gsize skip =
      g_str_has_prefix(file->path, survey->build_prefix) ? strlen(survey->build_prefix) : 0;
  add_step_to_inputs(survey, file, reads_step(survey->reads, file->path + skip),
                     file->maker == MADE_BY_COMPILER);
}

gboolean build_reads_write(const char *tree, const char *const *targets, const char *path,
                           GError **error) {
  // CMake was started in the tree, so it knows the tree by its real path.
  g_autofree char *real = realpath(tree, NULL);
  if (!real)
    return FAIL(error, ERROR_FAILED, "cannot find %s: %s", tree, g_strerror(errno));
  g_autofree char *source = g_strconcat(real, "/source/", NULL);
  g_autofree char *build = g_strconcat(real, "/build/", NULL);
  g_autoptr(NinjaGraph) graph = ninja_graph_read(build, error);
  if (!graph)
    return FALSE;
  g_autoptr(GPtrArray) roots = g_ptr_array_new();
  g_ptr_array_add(roots, ninja_graph_file(graph, "build.ninja")); // made from the CMake files
  for (; *targets; targets++)
    g_ptr_array_add(roots, ninja_graph_file(graph, *targets));

  g_autoptr(Reads) reads = reads_new();
  g_autofree Steps **steps = g_new0(Steps *, ninja_graph_size(graph));
  g_autofree guint *seen_by = g_new0(guint, ninja_graph_size(graph));
  g_autofree gboolean *is_known = g_new0(gboolean, ninja_graph_size(graph));
  Survey survey = {reads, source, build, steps, seen_by, is_known};
  for (guint i = 0; i < roots->len; i++)
    visit(&survey, roots->pdata[i]);
  return reads_save(reads, path, error);
}
