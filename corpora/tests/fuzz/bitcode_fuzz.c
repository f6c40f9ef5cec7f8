#include "corpora/import/bitcode.h"
#include "corpora/import/library.h"
#include "results/tests/fuzz/fuzz.h"

static gboolean read_member(G_GNUC_UNUSED const char *name, const char *bytes, gsize length,
                            G_GNUC_UNUSED gpointer data, GError **error) {
  Bitcode bitcode;
  return !bitcode_has_magic(bytes, length) || bitcode_read(bytes, length, &bitcode, error);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autoptr(GError) error = NULL;
  gboolean is_read = library_has_magic(bytes, length)
                         ? library_walk(bytes, length, read_member, NULL, &error)
                         : read_member(NULL, bytes, length, NULL, &error);
  g_assert(is_read == !error);
  return 0;
}
