// What `ltowatch load` accepts must be shown, and exported as something that loads again.
#include "results/notify/wording.h"
#include "results/site/digest.h"
#include "results/store/exports.h"
#include "results/tests/fuzz/fuzz.h"

static Store *load(const char *bytes, size_t length) {
  g_autoptr(Store) store = store_open(":memory:", NULL);
  g_autoptr(GError) error = NULL;
  FILE *stream = fmemopen((char *)bytes, length, "r");
  gboolean is_loaded = export_load(store, stream, &(ExportCounts){0}, &error);
  fclose(stream);
  g_assert(is_loaded == !error);
  return is_loaded ? g_steal_pointer(&store) : NULL;
}

static void show(Store *store) {
  g_autoptr(RecordView) redacted = record_view_new(store, true, nullptr);
  g_assert_true(digest_print(redacted, DIGEST_MARKDOWN, NULL));
  g_assert_true(digest_print(&(RecordView){store}, DIGEST_MARKDOWN, NULL));
  g_autoptr(GPtrArray) regressions = regressions_list(store, NULL, NULL);
  g_autoptr(GPtrArray) groups = regressions_group(regressions);
  for (guint i = 0; i < groups->len; i++)
    g_free(group_markdown(groups->pdata[i]));
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_autoptr(Store) store = load(bytes, length);
  if (!store)
    return 0;
  show(store);
  g_autofree char *text = NULL;
  FILE *stream = open_memstream(&text, &length);
  g_assert_true(export_write(&(RecordView){store}, stream, &(ExportCounts){0}, NULL));
  fclose(stream);
  g_autoptr(Store) again = load(text, length);
  g_assert(again);
  return 0;
}
