// The shape of TableGen's printInstruction(): a row of switches on fields of a table word, then a
// switch on the opcode whose `size` labels share a few bodies. One of those bodies switches on the
// opcode again. Profile instrumentation gives every label a block and a counter of its own.
#include "corpora/generators/generator.h"

enum { FIELDS = 9, FIELD_CASES = 24, BODIES = 8, OPERAND_PRINTERS = 16, NESTED_PERCENT = 40 };

// The inner switch sees the opcode with this bit flipped. On the very same value, range propagation
// between the two switches would be quadratic without instrumentation too, as the real file's is
// not.
enum { INNER_BIT = 1 << 20 };

static const char declarations[] =
    "struct stream { char *at, *end; };\n"
    "struct inst { unsigned opcode; long operands[8]; };\n"
    "void write_slowly(struct stream *, const char *, unsigned long);\n";

static const char put_function[] =
    "static inline __attribute__((always_inline))\n"
    "void put(struct stream *out, const char *text, unsigned long length) {\n"
    "  if ((unsigned long)(out->end - out->at) < length) {\n"
    "    write_slowly(out, text, length);\n"
    "  } else {\n"
    "    __builtin_memcpy(out->at, text, length);\n"
    "    out->at += length;\n"
    "  }\n"
    "}\n"
    "#ifndef PRINTER_ATTRIBUTE\n"
    "#define PRINTER_ATTRIBUTE\n"
    "#endif\n";

static void write_operand_printers(GString *text) {
  g_string_append(text, declarations);
  for (guint i = 0; i < OPERAND_PRINTERS; i++)
    g_string_append_printf(text,
                           "void print_operand%u(const struct inst *inst, unsigned index,\n"
                           "                     struct stream *out) {\n"
                           "  write_slowly(out, (const char *)inst->operands[index], %u);\n"
                           "}\n",
                           i, i + 1);
}

static void write_operand(Generated *out, GString *text) {
  guint printer = generated_below(out, OPERAND_PRINTERS);
  g_string_append_printf(text, "    print_operand%u(inst, %u, out);\n", printer,
                         generated_below(out, 8));
}

static void write_body(Generated *out, GString *text) {
  static const char *const strings[] = {"\", \", 2", "\" gds\", 4", "\" \", 1", "\", vcc\", 5"};
  write_operand(out, text);
  if (generated_below(out, 3) == 0)
    g_string_append_printf(text, "    put(out, %s);\n",
                           strings[generated_below(out, G_N_ELEMENTS(strings))]);
}

static void write_field_switch(Generated *out, GString *text, guint field) {
  g_string_append_printf(text, "  switch ((bits >> %u) & 31) {\n", 5 * field);
  g_string_append(text, "  default: __builtin_unreachable();\n");
  for (guint value = 0; value < FIELD_CASES; value++) {
    g_string_append_printf(text, "  case %u:\n", value);
    write_body(out, text);
    g_string_append(text, generated_below(out, 3) ? "    break;\n" : "    return;\n");
  }
  g_string_append(text, "  }\n");
}

// The switch on `opcodes`, which is left open for more labels.
static void open_opcode_switch(Generated *out, GString *text, const GArray *opcodes,
                               gboolean is_inner) {
  g_autofree guint *bodies = g_new(guint, opcodes->len);
  for (guint i = 0; i < opcodes->len; i++)
    bodies[i] = i < BODIES ? i : generated_below(out, BODIES);
  guint flip = is_inner ? INNER_BIT : 0;
  g_string_append_printf(text, "  switch (inst->opcode ^ %u) {\n", flip);
  g_string_append(text, "  default: __builtin_unreachable();\n");
  for (guint body = 0; body < MIN(BODIES, opcodes->len); body++) {
    for (guint i = 0; i < opcodes->len; i++)
      if (bodies[i] == body)
        g_string_append_printf(text, "  case %u:\n", g_array_index(opcodes, guint, i) ^ flip);
    write_body(out, text);
    g_string_append(text, is_inner ? "    break;\n" : "    return;\n");
  }
}

static void write_opcode_switches(Generated *out, GString *text, guint size) {
  g_autoptr(GArray) plain = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autoptr(GArray) nested = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint opcode = 0; opcode < size; opcode++)
    g_array_append_val(!opcode || generated_below(out, 100) < NESTED_PERCENT ? nested : plain,
                       opcode);
  open_opcode_switch(out, text, plain, FALSE);
  for (guint i = 0; i < nested->len; i++)
    g_string_append_printf(text, "  case %u:\n", g_array_index(nested, guint, i));
  // No call may stand here. Without one, each counter of the inner switch is checked for aliasing
  // against each counter of the outer one, which is the quadratic part.
  open_opcode_switch(out, text, nested, TRUE);
  g_string_append(text, "  }\n    put(out, \", \", 2);\n");
  write_operand(out, text);
  g_string_append(text, "    return;\n  }\n");
}

void write_inst_printer(Generated *out, guint size) {
  write_operand_printers(generated_file(out, "operands.c"));
  GString *text = generated_file(out, "printer.c");
  g_string_append(text, declarations);
  g_string_append(text, put_function);
  for (guint i = 0; i < OPERAND_PRINTERS; i++)
    g_string_append_printf(
        text, "void print_operand%u(const struct inst *, unsigned, struct stream *);\n", i);
  g_string_append(text, "extern const unsigned long opcode_bits[];\n"
                        "PRINTER_ATTRIBUTE\n"
                        "void printInstruction(const struct inst *inst, struct stream *out) {\n"
                        "  unsigned long bits = opcode_bits[inst->opcode];\n");
  for (guint field = 0; field < FIELDS; field++)
    write_field_switch(out, text, field);
  write_opcode_switches(out, text, size);
  g_string_append(text, "}\n");
}
