#include "corpora/object_file.h"

#include "corpora/elf_sizes.h"
#include "corpora/import/bitcode.h"

#include <string.h>

// SYMBOL_REQUIRED marks a strong undefined reference.
enum { SYMBOL_DEFINED = 1, SYMBOL_GLOBAL = 2, SYMBOL_EXPORTED = 4, SYMBOL_REQUIRED = 8 };

struct ObjectFile {
  char *format;
  GHashTable *symbols; // from a name, which points into the file, to SYMBOL_ flags
  guint export_count;
};

static guint get_flags(const ObjectFile *file, const char *name) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(file->symbols, name));
}

static void add_symbol(ObjectFile *file, const char *name, guint flags) {
  if (!flags || g_str_has_prefix(name, "__"))
    return;
  guint known_flags = get_flags(file, name);
  file->export_count += (flags & ~known_flags & SYMBOL_EXPORTED) != 0;
  g_hash_table_insert(file->symbols, (gpointer)name, GUINT_TO_POINTER(known_flags | flags));
}

static void add_elf_symbol(const ElfSymbol *symbol, void *file) {
  const Elf64_Sym *entry = &symbol->entry;
  bool is_strong = ELF64_ST_BIND(entry->st_info) == STB_GLOBAL;
  if (entry->st_shndx == SHN_UNDEF) {
    add_symbol(file, symbol->name, is_strong ? SYMBOL_REQUIRED : 0);
    return;
  }
  if (ELF64_ST_TYPE(entry->st_info) != STT_FUNC)
    return;
  // LTO may internalize and drop any other global of a linked file.
  bool is_interface =
      symbol->is_dynamic || symbol->header->e_type == ET_REL ||
      (symbol->header->e_type == ET_EXEC && entry->st_value == symbol->header->e_entry);
  bool is_exported =
      is_interface && is_strong && ELF64_ST_VISIBILITY(entry->st_other) != STV_HIDDEN;
  // A local function resolves no reference, though it may have the name of an imported one.
  guint flags = SYMBOL_DEFINED | (is_strong ? SYMBOL_GLOBAL : 0);
  add_symbol(file, symbol->name, flags | (is_exported ? SYMBOL_EXPORTED : 0));
}

static char *parse_elf(ObjectFile *file, const char *bytes, gsize length) {
  bool is_big_endian = bytes[EI_DATA] == ELFDATA2MSB;
  if (!is_big_endian && !elf_visit_symbols(bytes, length, add_elf_symbol, file))
    return nullptr;
  // e_type and e_machine have the same offsets in both classes.
  guint16 fields[2];
  memcpy(fields, bytes + EI_NIDENT, sizeof fields);
  for (guint i = 0; is_big_endian && i < G_N_ELEMENTS(fields); i++)
    fields[i] = GUINT16_FROM_BE(fields[i]);
  return g_strdup_printf("%s-bit %s-endian ELF of type %u for machine %u",
                         bytes[EI_CLASS] == ELFCLASS64 ? "64" : "32",
                         is_big_endian ? "big" : "little", fields[0], fields[1]);
}

// The layouts of <mach-o/loader.h> and <mach-o/nlist.h>.
typedef struct {
  guint32 magic, cpu_type, cpu_subtype, file_type, command_count, commands_size, flags, reserved;
} MachHeader;

typedef struct {
  guint32 type, size, symbols_offset, symbol_count, strings_offset, strings_size;
} MachSymtabCommand;

typedef struct {
  guint32 name_offset;
  guint8 type, section;
  guint16 description;
  guint64 value;
} MachSymbol;

constexpr guint32 MACH_MAGIC_64 = 0xfeedfacf;
enum { MH_EXECUTE = 2, LC_SYMTAB = 2, N_EXT = 0x01, N_SECT = 0x0e, N_WEAK_DEF = 0x80 };

static bool add_mach_symbols(ObjectFile *file, const char *bytes, gsize length,
                             const MachSymtabCommand *table, bool has_exports) {
  if (table->symbols_offset + (guint64)table->symbol_count * sizeof(MachSymbol) > length ||
      (guint64)table->strings_offset + table->strings_size > length)
    return false;
  const char *strings = bytes + table->strings_offset;
  for (gsize i = 0; i < table->symbol_count; i++) {
    MachSymbol symbol;
    memcpy(&symbol, bytes + table->symbols_offset + i * sizeof symbol, sizeof symbol);
    if (symbol.name_offset >= table->strings_size ||
        !memchr(strings + symbol.name_offset, '\0', table->strings_size - symbol.name_offset))
      return false;
    const char *name = strings + symbol.name_offset;
    bool is_exported =
        has_exports && symbol.type == (N_SECT | N_EXT) && !(symbol.description & N_WEAK_DEF);
    if ((symbol.type & N_SECT) == N_SECT)
      add_symbol(file, name + (*name == '_'), SYMBOL_DEFINED | (is_exported ? SYMBOL_EXPORTED : 0));
  }
  return true;
}

static char *parse_mach(ObjectFile *file, const char *bytes, gsize length) {
  MachHeader header;
  memcpy(&header, bytes, sizeof header);
  gsize offset = sizeof header;
  for (guint32 i = 0; i < header.command_count; i++) {
    MachSymtabCommand command = {};
    memcpy(&command, bytes + offset, MIN(sizeof command, length - offset));
    if (command.size == 0 || command.size > length - offset ||
        (command.type == LC_SYMTAB &&
         !add_mach_symbols(file, bytes, length, &command, header.file_type != MH_EXECUTE)))
      return nullptr;
    offset += command.size;
  }
  return g_strdup_printf("Mach-O of type %u for CPU type %#x", header.file_type, header.cpu_type);
}

static char *parse_bitcode(const char *bytes, gsize length) {
  Bitcode bitcode;
  if (!bitcode_read(bytes, length, &bitcode, nullptr))
    return nullptr;
  // Releases spell one triple differently, as with arm64 and aarch64.
  const char *target = triple_target(bitcode.triple);
  return g_strdup_printf("bitcode for %s", target ? target : "an unknown target");
}

ObjectFile *object_file_parse(const char *bytes, gsize length) {
  ObjectFile *file = g_new(ObjectFile, 1);
  *file = (ObjectFile){.symbols = g_hash_table_new(g_str_hash, g_str_equal)};
  if (length >= sizeof(Elf32_Ehdr) && memcmp(bytes, ELFMAG, SELFMAG) == 0)
    file->format = parse_elf(file, bytes, length);
  else if (length >= sizeof(MachHeader) &&
           memcmp(bytes, &(guint32){MACH_MAGIC_64}, sizeof(guint32)) == 0)
    file->format = parse_mach(file, bytes, length);
  else if (bitcode_has_magic(bytes, length))
    file->format = parse_bitcode(bytes, length);
  return file;
}

void object_file_free(ObjectFile *file) {
  if (!file)
    return;
  g_free(file->format);
  g_hash_table_unref(file->symbols);
  g_free(file);
}

const char *object_file_get_format(const ObjectFile *file) {
  return file->format;
}

guint object_file_count_exports(const ObjectFile *reference) {
  return reference->export_count;
}

guint object_file_count_missing(const ObjectFile *file, const ObjectFile *reference) {
  guint missing_count = 0;
  GHashTableIter symbols;
  g_hash_table_iter_init(&symbols, reference->symbols);
  for (gpointer name, value; g_hash_table_iter_next(&symbols, &name, &value);) {
    guint reference_flags = GPOINTER_TO_UINT(value), flags = get_flags(file, name);
    missing_count += !(flags & SYMBOL_DEFINED) &&
                     ((reference_flags & SYMBOL_EXPORTED) ||
                      ((reference_flags & SYMBOL_GLOBAL) && (flags & SYMBOL_REQUIRED)));
  }
  return missing_count;
}
