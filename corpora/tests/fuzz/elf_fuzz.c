#include "corpora/elf_sizes.h"
#include "corpora/object_file.h"
#include "results/tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  g_assert(!(elf_section_size(bytes, length, ".text") < 0));
  g_assert(!(elf_symbol_size(bytes, length, "f") < 0));
  g_autoptr(ObjectFile) file = object_file_parse(bytes, length);
  g_assert(object_file_count_missing(file, file) == 0);
  return 0;
}
