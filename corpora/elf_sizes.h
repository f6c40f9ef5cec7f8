// Sizes of things in a little-endian ELF file. Each is 0 where the file has no such thing,
// and NAN where the bytes are no such file.
#pragma once

#include <elf.h>
#include <glib.h>

// All sections of this name together, since an object file may have several.
double elf_section_size(const char *bytes, gsize length, const char *name);
double elf_symbol_size(const char *bytes, gsize length, const char *name);

// The structures of a 32-bit file are widened to those of a 64-bit one.
typedef struct {
  const char *name; // points into the file
  Elf64_Sym entry;
  bool is_dynamic; // from .dynsym
  const Elf64_Ehdr *header;
} ElfSymbol;

typedef void ElfSymbolVisitor(const ElfSymbol *symbol, void *data);

// Calls `visit` for each entry of each symbol table. Returns false for an invalid or truncated
// file.
[[nodiscard]] bool elf_visit_symbols(const char *bytes, gsize length, ElfSymbolVisitor *visit,
                                     void *data);
