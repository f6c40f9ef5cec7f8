#include "corpora/import/word_list.h"

#include <string.h>

gboolean word_list_matches(const char *list, const char *word) {
  for (gsize length; *list; list += length + (list[length] == ' ')) {
    length = strcspn(list, " ");
    gboolean is_open = list[length - 1] == '*';
    if (strncmp(list, word, length - is_open) == 0 && (is_open || !word[length]))
      return TRUE;
  }
  return FALSE;
}
