#include "corpora/elf_sizes.h"

#include <math.h>
#include <string.h>

typedef struct {
  const char *bytes;
  gsize length;
  Elf64_Ehdr header;
  guint64 section_count;
  Elf64_Shdr section_names;
} Elf;

static gboolean holds(const Elf *elf, guint64 offset, guint64 size) {
  return offset <= elf->length && size <= elf->length - offset;
}

// Copies, since nothing in the file need be aligned.
static gboolean read_at(const Elf *elf, guint64 offset, void *into, gsize size) {
  return holds(elf, offset, size) && memcpy(into, elf->bytes + offset, size);
}

static bool is_64_bit(const Elf *elf) {
  return elf->header.e_ident[EI_CLASS] == ELFCLASS64;
}

static bool read_header(Elf *elf) {
  Elf64_Ehdr *header = &elf->header;
  Elf32_Ehdr narrow;
  if (!read_at(elf, 0, &narrow, sizeof narrow))
    return false;
  *header = (Elf64_Ehdr){.e_type = narrow.e_type,
                         .e_entry = narrow.e_entry,
                         .e_shoff = narrow.e_shoff,
                         .e_shnum = narrow.e_shnum,
                         .e_shstrndx = narrow.e_shstrndx};
  memcpy(header->e_ident, narrow.e_ident, EI_NIDENT);
  return !is_64_bit(elf) || read_at(elf, 0, header, sizeof *header);
}

static gboolean read_section(const Elf *elf, guint64 index, Elf64_Shdr *section) {
  if (is_64_bit(elf))
    return read_at(elf, elf->header.e_shoff + index * sizeof *section, section, sizeof *section);
  Elf32_Shdr narrow;
  if (!read_at(elf, elf->header.e_shoff + index * sizeof narrow, &narrow, sizeof narrow))
    return FALSE;
  *section = (Elf64_Shdr){.sh_name = narrow.sh_name,
                          .sh_type = narrow.sh_type,
                          .sh_offset = narrow.sh_offset,
                          .sh_size = narrow.sh_size,
                          .sh_link = narrow.sh_link};
  return TRUE;
}

static bool read_symbol(const Elf *elf, guint64 offset, Elf64_Sym *symbol) {
  if (is_64_bit(elf))
    return read_at(elf, offset, symbol, sizeof *symbol);
  Elf32_Sym narrow;
  if (!read_at(elf, offset, &narrow, sizeof narrow))
    return false;
  *symbol = (Elf64_Sym){narrow.st_name,  narrow.st_info,  narrow.st_other,
                        narrow.st_shndx, narrow.st_value, narrow.st_size};
  return true;
}

static gboolean elf_open(Elf *elf) {
  const Elf64_Ehdr *header = &elf->header;
  Elf64_Shdr first;
  if (!read_header(elf) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_DATA] != ELFDATA2LSB || !header->e_shoff || !read_section(elf, 0, &first))
    return FALSE;
  // Past 65,279 sections, the first one holds what the header has no room for.
  elf->section_count = header->e_shnum ? header->e_shnum : first.sh_size;
  guint64 names = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
  return read_section(elf, names, &elf->section_names);
}

static gboolean is_named(const Elf *elf, const Elf64_Shdr *names, guint32 at, const char *name) {
  guint64 offset = names->sh_offset + at;
  return holds(elf, offset, strlen(name) + 1) &&
         memcmp(elf->bytes + offset, name, strlen(name) + 1) == 0;
}

double elf_section_size(const char *bytes, gsize length, const char *name) {
  Elf elf = {bytes, length};
  if (!elf_open(&elf))
    return NAN;
  double size = 0;
  for (guint64 i = 0; i < elf.section_count; i++) {
    Elf64_Shdr section;
    if (!read_section(&elf, i, &section))
      return NAN;
    if (is_named(&elf, &elf.section_names, section.sh_name, name))
      size += (double)section.sh_size;
  }
  return size;
}

static bool visit_table(const Elf *elf, const Elf64_Shdr *table, ElfSymbolVisitor *visit,
                        void *data) {
  Elf64_Shdr names;
  if (!read_section(elf, table->sh_link, &names) || names.sh_size == 0 ||
      !holds(elf, names.sh_offset, names.sh_size) ||
      elf->bytes[names.sh_offset + names.sh_size - 1] != '\0')
    return false;
  gsize entry_size = is_64_bit(elf) ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
  ElfSymbol symbol = {.is_dynamic = table->sh_type == SHT_DYNSYM, .header = &elf->header};
  for (guint64 i = 0; i < table->sh_size / entry_size; i++) {
    if (!read_symbol(elf, table->sh_offset + i * entry_size, &symbol.entry) ||
        symbol.entry.st_name >= names.sh_size)
      return false;
    symbol.name = elf->bytes + names.sh_offset + symbol.entry.st_name;
    visit(&symbol, data);
  }
  return true;
}

bool elf_visit_symbols(const char *bytes, gsize length, ElfSymbolVisitor *visit, void *data) {
  Elf elf = {bytes, length};
  if (!elf_open(&elf))
    return false;
  for (guint64 i = 0; i < elf.section_count; i++) {
    Elf64_Shdr section;
    if (!read_section(&elf, i, &section) ||
        ((section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) &&
         !visit_table(&elf, &section, visit, data)))
      return false;
  }
  return true;
}

typedef struct {
  const char *name;
  double size;
} SymbolQuery;

static void match_symbol(const ElfSymbol *symbol, void *data) {
  SymbolQuery *query = data;
  if (query->size == 0 && strcmp(symbol->name, query->name) == 0)
    query->size = (double)symbol->entry.st_size;
}

double elf_symbol_size(const char *bytes, gsize length, const char *name) {
  SymbolQuery query = {name};
  return elf_visit_symbols(bytes, length, match_symbol, &query) ? query.size : NAN;
}
