// From the user's choice of cases to commands that are ready to run.
#pragma once

#include "corpora/counter.h"
#include "suite/toolchain/toolchain.h"

typedef struct Case Case;

// A prepared case. In its arguments `{bin}` stands for the toolchain's bin folder and `{out}` for
// the output file.
typedef struct {
  char *name;      // WORKLOAD/MODE, or "command"
  char *version;   // changes with all that shapes the work: manifest, size, sources, clang
  guint size;      // 0 where it has none
  char *directory; // where the command runs; in the cache, and not to be written to
  char **argv;
  char *tool;           // what argv runs from {bin}, such as "ld.lld" or "clang"; or NULL
  char **files;         // the files it reads, relative to `directory`
  char **one_thread;    // arguments that, added, keep it to one thread
  char **inspect;       // arguments added for the untimed run that counters read
  GPtrArray *counters;  // of Counter
  gboolean is_threaded; // uses several threads when let, as a ThinLTO link does
  gboolean is_timed;    // FALSE where only its counters matter
  bool is_sandboxed;    // imported, and without --no-sandbox: each command on it must be confined
  char *bitcode;        // "frozen, by clang 13", "made by the toolchain under test", or NULL
} Input;

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

// The cases (Case) that `globs` match. With NULL, the user's choice: the command after `--`, or -w,
// or --set.
GPtrArray *cases_select(Context *context, const char *const *globs, GError **error);
const char *case_name(const Case *a_case);
// What must be built to run them.
Needs *cases_needs(const GPtrArray *cases);

// An Input for each case, made in parallel and cached. `oldest_major` (0: unknown) is the oldest
// linker that must read them; bitcode that is too new for it is an error here, before any build.
// `size` 0 means --size, or each workload's own.
GPtrArray *inputs_prepare(Context *context, const GPtrArray *cases, guint oldest_major, guint size,
                          GError **error);
// The command line with `{bin}` and `{out}` filled in and `extra` (or NULL) added.
char **input_command(const char *const *argv, const char *const *extra, const char *bin,
                     const char *out);
