// The format is described in LLVM's docs/BitCodeFormat.rst.
#include "corpora/import/bitcode.h"

#include "corpora/import/library.h"
#include "results/support/error.h"

#include <string.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { BLOCK_MODULE = 8, BLOCK_IDENTIFICATION = 13, BLOCK_THIN_SUMMARY = 20 };
enum { RECORD_PRODUCER = 1, RECORD_TRIPLE = 2 };
typedef enum { LITERAL, FIXED, VARIABLE, ARRAY, CHAR6, BLOB } Encoding;

// LLVM defines a handful of short abbreviations in the blocks that we read.
enum { MAX_ABBREVIATIONS = 64, MAX_OPERANDS = 32 };

static const char plain_magic[] = "BC\xC0\xDE", wrapper_magic[] = "\xDE\xC0\x17\x0B";

// Once broken, every read gives 0, so that callers need to check only in their loops.
typedef struct {
  const guchar *bytes;
  guint64 at, end; // in bits
  gboolean is_broken;
} Bits;

typedef struct {
  Encoding encoding;
  guint64 value; // a literal's, or a width
} Operand;

typedef struct {
  guint count;
  Operand operands[MAX_OPERANDS];
} Abbreviation;

// A record's code, and its first values as text.
typedef struct {
  guint64 code, count;
  char text[128];
} Record;

typedef struct {
  guint64 id, code_width, words;
} Block;

static gboolean bits_expect(Bits *bits, gboolean condition) {
  bits->is_broken |= !condition;
  return !bits->is_broken;
}

static guint64 bits_fixed(Bits *bits, guint64 width) {
  guint64 value = 0;
  if (bits_expect(bits, width <= 32 && width <= bits->end - bits->at))
    for (guint i = 0; i < width; i++, bits->at++)
      value |= (guint64)(bits->bytes[bits->at / 8] >> bits->at % 8 & 1) << i;
  return value;
}

static guint64 bits_variable(Bits *bits, guint64 width) {
  guint64 value = 0;
  for (guint shift = 0; bits_expect(bits, width >= 2 && width <= 32 && shift < 64);
       shift += width - 1) {
    value |= bits_fixed(bits, width - 1) << shift;
    if (!bits_fixed(bits, 1))
      return value;
  }
  return 0;
}

static void bits_align(Bits *bits) {
  bits_fixed(bits, -bits->at % 32);
}

static void bits_skip_bytes(Bits *bits, guint64 count) {
  if (bits_expect(bits, count <= (bits->end - bits->at) / 8))
    bits->at += count * 8;
}

static void abbreviation_read(Bits *bits, Abbreviation *abbreviation) {
  guint64 count = bits_variable(bits, 5);
  abbreviation->count = bits_expect(bits, count <= MAX_OPERANDS) ? count : 0;
  for (guint i = 0; i < abbreviation->count; i++) {
    Operand *operand = &abbreviation->operands[i];
    operand->encoding = bits_fixed(bits, 1) ? LITERAL : (Encoding)bits_fixed(bits, 3);
    operand->value = operand->encoding == LITERAL    ? bits_variable(bits, 8)
                     : operand->encoding <= VARIABLE ? bits_variable(bits, 5)
                                                     : 0;
  }
}

static guint64 scalar_read(Bits *bits, const Operand *operand) {
  static const char char6[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._";
  switch (operand->encoding) {
  case LITERAL:
    return operand->value;
  case FIXED:
    return bits_fixed(bits, operand->value);
  case VARIABLE:
    return operand->value ? bits_variable(bits, operand->value) : 0;
  case CHAR6:
    return char6[bits_fixed(bits, 6)];
  default:
    return bits_expect(bits, FALSE);
  }
}

static void record_add(Record *record, guint64 value) {
  if (record->count == 0)
    record->code = value;
  else if (record->count < sizeof record->text)
    record->text[record->count - 1] = (char)(value > ' ' && value <= '~' ? value : '?');
  record->count++;
}

// Elements must take up room, or a few bytes could ask for 2^64 of them.
static void array_read(Bits *bits, const Operand *element, Record *record) {
  for (guint64 left = bits_variable(bits, 6); left > 0 && !bits->is_broken; left--) {
    guint64 before = bits->at;
    record_add(record, scalar_read(bits, element));
    bits_expect(bits, bits->at > before);
  }
}

static Record record_read(Bits *bits, const Abbreviation *abbreviation) {
  Record record = {0};
  for (guint i = 0; i < abbreviation->count; i++) {
    const Operand *operand = &abbreviation->operands[i];
    if (operand->encoding == ARRAY && i + 1 < abbreviation->count) {
      array_read(bits, &abbreviation->operands[++i], &record);
    } else if (operand->encoding == BLOB) {
      guint64 length = bits_variable(bits, 6);
      bits_align(bits);
      bits_skip_bytes(bits, length);
      bits_align(bits);
    } else {
      record_add(&record, scalar_read(bits, operand));
    }
  }
  return record;
}

static Block block_enter(Bits *bits) {
  Block block;
  block.id = bits_variable(bits, 8);
  block.code_width = bits_variable(bits, 4);
  bits_align(bits);
  block.words = bits_fixed(bits, 32);
  return block;
}

static void record_note(const Block *block, const Record *record, Bitcode *bitcode) {
  if (block->id == BLOCK_IDENTIFICATION && record->code == RECORD_PRODUCER)
    g_strlcpy(bitcode->producer, record->text, sizeof bitcode->producer);
  if (block->id == BLOCK_MODULE && record->code == RECORD_TRIPLE)
    g_strlcpy(bitcode->triple, record->text, sizeof bitcode->triple);
}

// Reads a block's own records, and steps over the blocks inside it.
static void block_read(Bits *bits, const Block *block, Bitcode *bitcode) {
  static const Abbreviation plain = {3, {{VARIABLE, 6}, {ARRAY}, {VARIABLE, 6}}};
  Abbreviation defined[MAX_ABBREVIATIONS];
  guint count = 0;
  for (guint64 code; (code = bits_fixed(bits, block->code_width)) != END_BLOCK;) {
    if (code == ENTER_BLOCK) {
      Block inner = block_enter(bits);
      bitcode->is_thin |= inner.id == BLOCK_THIN_SUMMARY;
      bits_skip_bytes(bits, inner.words * 4);
    } else if (code == DEFINE_ABBREVIATION) {
      if (bits_expect(bits, count < MAX_ABBREVIATIONS))
        abbreviation_read(bits, &defined[count++]);
    } else if (bits_expect(bits, code < FIRST_ABBREVIATION + count)) {
      Record record =
          record_read(bits, code == PLAIN_RECORD ? &plain : &defined[code - FIRST_ABBREVIATION]);
      record_note(block, &record, bitcode);
    }
  }
  bits_align(bits);
}

gboolean bitcode_has_magic(const char *bytes, gsize length) {
  return length >= 4 &&
         (memcmp(bytes, plain_magic, 4) == 0 || memcmp(bytes, wrapper_magic, 4) == 0);
}

// Leaves `bits` behind the plain magic. Darwin's wrapper holds the offset of that at byte 8.
static void bits_pass_magic(Bits *bits) {
  if (memcmp(bits->bytes, wrapper_magic, 4) == 0) {
    bits_skip_bytes(bits, 8);
    guint64 offset = bits_fixed(bits, 32);
    bits_skip_bytes(bits, offset - 12);
  }
  bits_expect(bits, bits_fixed(bits, 32) == 0xDEC04342);
}

gboolean bitcode_read(const char *bytes, gsize length, Bitcode *bitcode, GError **error) {
  *bitcode = (Bitcode){0};
  if (!bitcode_has_magic(bytes, length))
    return FAIL(error, ERROR_INPUT, "it is not LLVM bitcode");
  Bits bits = {(const guchar *)bytes, .end = (guint64)length * 8};
  bits_pass_magic(&bits);
  for (Block block = {0};
       block.id != BLOCK_MODULE && bits_expect(&bits, bits_fixed(&bits, 2) == ENTER_BLOCK);) {
    block = block_enter(&bits);
    if (block.id == BLOCK_MODULE || block.id == BLOCK_IDENTIFICATION)
      block_read(&bits, &block, bitcode);
    else
      bits_skip_bytes(&bits, block.words * 4);
  }
  if (g_str_has_prefix(bitcode->producer, "LLVM"))
    bitcode->major = (guint)g_ascii_strtoull(bitcode->producer + 4, NULL, 10);
  return !bits.is_broken || FAIL(error, ERROR_INPUT, "its bitcode is damaged or cut short");
}

static gboolean survey_add(G_GNUC_UNUSED const char *name, const char *bytes, gsize length,
                           gpointer data, GError **error) {
  BitcodeSurvey *survey = data;
  Bitcode bitcode;
  if (!bitcode_has_magic(bytes, length))
    return TRUE;
  if (!bitcode_read(bytes, length, &bitcode, error))
    return FALSE;
  if (survey->modules++ == 0 || bitcode.major > survey->newest.major)
    survey->newest = bitcode;
  survey->thin_modules += bitcode.is_thin;
  return TRUE;
}

gboolean bitcode_survey_file(BitcodeSurvey *survey, const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
  if (!file)
    return FALSE;
  const char *bytes = g_mapped_file_get_contents(file);
  gsize length = g_mapped_file_get_length(file);
  return library_has_magic(bytes, length) ? library_walk(bytes, length, survey_add, survey, error)
                                          : survey_add(path, bytes, length, survey, error);
}

const char *triple_target(const char *triple) {
  static const char *const targets[][2] = {
      {"aarch64", "AArch64"}, {"arm64", "AArch64"},   {"arm", "ARM"},
      {"thumb", "ARM"},       {"x86_64", "X86"},      {"i386", "X86"},
      {"i486", "X86"},        {"i586", "X86"},        {"i686", "X86"},
      {"riscv", "RISCV"},     {"powerpc", "PowerPC"}, {"ppc", "PowerPC"},
      {"mips", "Mips"},       {"s390x", "SystemZ"},   {"loongarch", "LoongArch"},
      {"sparc", "Sparc"},     {"hexagon", "Hexagon"}, {"amdgcn", "AMDGPU"},
      {"avr", "AVR"},         {"msp430", "MSP430"},   {"wasm", "WebAssembly"},
      {"bpf", "BPF"},         {"nvptx", "NVPTX"}};
  for (guint i = 0; i < G_N_ELEMENTS(targets); i++)
    if (g_str_has_prefix(triple, targets[i][0]))
      return targets[i][1];
  return NULL;
}
