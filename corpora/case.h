// One case of a workload, as its manifest describes it, and the command lines that follow from
// that. docs/corpus.md says what each key means.
#pragma once

#include "corpora/counter.h"

typedef struct {
  Counter *counter;
  gboolean is_per_size; // its bounds are to be multiplied by the input's size
} CaseCounter;

// The ratio of one case to another on the same toolchain, and how high it may be.
typedef struct {
  char *name;
  char *old_case, *new_case; // WORKLOAD/MODE
  char *metric;
  double limit; // of new / old
  char *why;
} Budget;

// No vector or array is NULL, but for `files`.
typedef struct Case {
  char *name; // WORKLOAD/MODE
  char *workload;
  char *why;
  char *set;
  char **folders;   // whose files it starts from, later ones over earlier ones
  bool is_imported; // one of them was made by `import`, so its files are untrusted

  char *generator; // or NULL
  guint size;
  guint llvm_source;  // the major version of the LLVM tree that it reads, or 0
  char **needs;       // paths outside the workload that must exist
  char *get;          // how to get them
  GPtrArray *prepare; // of char **: commands that make more files

  char **sources;
  char *triple;
  char **llvm_targets;
  char *lto;
  char **compile;
  guint min_clang;

  char *step;
  char *linker;
  char **link;
  char **files; // NULL: all that are not sources
  char **inspect;
  gboolean is_timed;
  GArray *counters;   // of CaseCounter
  GPtrArray *budgets; // of Budget, with this as the new case

  char **command; // the user's own command line, in place of all the above; or NULL
} Case;

// A case with the defaults of a manifest.
Case *case_new(const char *workload, const char *mode);
Case *case_new_for_command(const char *const *command);
Case *case_ref(Case *a_case);
void case_unref(Case *a_case);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_unref)

// TRUE where the compile is what is measured, FALSE where the link is.
gboolean case_is_compile(const Case *a_case);
// Why it cannot be prepared here, with the way to mend that; or NULL. Starts no process.
char *case_obstacle(const Case *a_case, const char *llvm_source);

// The object file that a source is compiled to, as a relative path.
char *case_object_name(const char *source);
char **case_compile_argv(const Case *a_case, const char *clang, const char *source,
                         const char *object);
// With `{bin}` and `{out}` still to be filled in.
char **case_link_argv(const Case *a_case, const char *const *objects);

// A copy of `words` with each placeholder, such as "{bin}", replaced. `pairs` holds placeholders
// and their values in turn; a NULL value leaves its placeholder. A value is never searched again.
char **words_fill(const char *const *words, const char *const *pairs);
