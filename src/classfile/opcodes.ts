/** The length of an instruction, opcode included, for each format of operands. */
const LENGTHS = {
  none: 1,
  byte: 2,
  short: 3,
  local: 2,
  increment: 3,
  narrowConstant: 2,
  constant: 3,
  paddedConstant: 5,
  dimensions: 4,
  offset: 3,
  wideOffset: 5,
  variable: 0,
} as const;

export type OperandFormat = keyof typeof LENGTHS;

/** Where control goes after an instruction that throws nothing. */
export type Flow = "next" | "branch" | "goto" | "switch" | "jsr" | "ret" | "return" | "throw";

/**
 * An effect reads "popped>pushed", with the top of the stack on the right. I, J, F and D are as in descriptors, A is
 * a reference and R a return address. A small letter is one slot of any type. Null means that the operands decide.
 */
type Row = readonly [opcode: number, format: OperandFormat, effect: string | null, flow?: Flow];

/** JVMS §6.5, in the order of §7. */
const INSTRUCTIONS = {
  nop: [0x00, "none", ">"],
  aconst_null: [0x01, "none", ">A"],
  iconst_m1: [0x02, "none", ">I"],
  iconst_0: [0x03, "none", ">I"],
  iconst_1: [0x04, "none", ">I"],
  iconst_2: [0x05, "none", ">I"],
  iconst_3: [0x06, "none", ">I"],
  iconst_4: [0x07, "none", ">I"],
  iconst_5: [0x08, "none", ">I"],
  lconst_0: [0x09, "none", ">J"],
  lconst_1: [0x0a, "none", ">J"],
  fconst_0: [0x0b, "none", ">F"],
  fconst_1: [0x0c, "none", ">F"],
  fconst_2: [0x0d, "none", ">F"],
  dconst_0: [0x0e, "none", ">D"],
  dconst_1: [0x0f, "none", ">D"],
  bipush: [0x10, "byte", ">I"],
  sipush: [0x11, "short", ">I"],
  ldc: [0x12, "narrowConstant", null],
  ldc_w: [0x13, "constant", null],
  ldc2_w: [0x14, "constant", null],
  iload: [0x15, "local", ">I"],
  lload: [0x16, "local", ">J"],
  fload: [0x17, "local", ">F"],
  dload: [0x18, "local", ">D"],
  aload: [0x19, "local", ">A"],
  iload_0: [0x1a, "none", ">I"],
  iload_1: [0x1b, "none", ">I"],
  iload_2: [0x1c, "none", ">I"],
  iload_3: [0x1d, "none", ">I"],
  lload_0: [0x1e, "none", ">J"],
  lload_1: [0x1f, "none", ">J"],
  lload_2: [0x20, "none", ">J"],
  lload_3: [0x21, "none", ">J"],
  fload_0: [0x22, "none", ">F"],
  fload_1: [0x23, "none", ">F"],
  fload_2: [0x24, "none", ">F"],
  fload_3: [0x25, "none", ">F"],
  dload_0: [0x26, "none", ">D"],
  dload_1: [0x27, "none", ">D"],
  dload_2: [0x28, "none", ">D"],
  dload_3: [0x29, "none", ">D"],
  aload_0: [0x2a, "none", ">A"],
  aload_1: [0x2b, "none", ">A"],
  aload_2: [0x2c, "none", ">A"],
  aload_3: [0x2d, "none", ">A"],
  iaload: [0x2e, "none", "AI>I"],
  laload: [0x2f, "none", "AI>J"],
  faload: [0x30, "none", "AI>F"],
  daload: [0x31, "none", "AI>D"],
  aaload: [0x32, "none", "AI>A"],
  baload: [0x33, "none", "AI>I"],
  caload: [0x34, "none", "AI>I"],
  saload: [0x35, "none", "AI>I"],
  istore: [0x36, "local", "I>"],
  lstore: [0x37, "local", "J>"],
  fstore: [0x38, "local", "F>"],
  dstore: [0x39, "local", "D>"],
  astore: [0x3a, "local", "A>"],
  istore_0: [0x3b, "none", "I>"],
  istore_1: [0x3c, "none", "I>"],
  istore_2: [0x3d, "none", "I>"],
  istore_3: [0x3e, "none", "I>"],
  lstore_0: [0x3f, "none", "J>"],
  lstore_1: [0x40, "none", "J>"],
  lstore_2: [0x41, "none", "J>"],
  lstore_3: [0x42, "none", "J>"],
  fstore_0: [0x43, "none", "F>"],
  fstore_1: [0x44, "none", "F>"],
  fstore_2: [0x45, "none", "F>"],
  fstore_3: [0x46, "none", "F>"],
  dstore_0: [0x47, "none", "D>"],
  dstore_1: [0x48, "none", "D>"],
  dstore_2: [0x49, "none", "D>"],
  dstore_3: [0x4a, "none", "D>"],
  astore_0: [0x4b, "none", "A>"],
  astore_1: [0x4c, "none", "A>"],
  astore_2: [0x4d, "none", "A>"],
  astore_3: [0x4e, "none", "A>"],
  iastore: [0x4f, "none", "AII>"],
  lastore: [0x50, "none", "AIJ>"],
  fastore: [0x51, "none", "AIF>"],
  dastore: [0x52, "none", "AID>"],
  aastore: [0x53, "none", "AIA>"],
  bastore: [0x54, "none", "AII>"],
  castore: [0x55, "none", "AII>"],
  sastore: [0x56, "none", "AII>"],
  pop: [0x57, "none", "a>"],
  pop2: [0x58, "none", "ab>"],
  dup: [0x59, "none", "a>aa"],
  dup_x1: [0x5a, "none", "ab>bab"],
  dup_x2: [0x5b, "none", "abc>cabc"],
  dup2: [0x5c, "none", "ab>abab"],
  dup2_x1: [0x5d, "none", "abc>bcabc"],
  dup2_x2: [0x5e, "none", "abcd>cdabcd"],
  swap: [0x5f, "none", "ab>ba"],
  iadd: [0x60, "none", "II>I"],
  ladd: [0x61, "none", "JJ>J"],
  fadd: [0x62, "none", "FF>F"],
  dadd: [0x63, "none", "DD>D"],
  isub: [0x64, "none", "II>I"],
  lsub: [0x65, "none", "JJ>J"],
  fsub: [0x66, "none", "FF>F"],
  dsub: [0x67, "none", "DD>D"],
  imul: [0x68, "none", "II>I"],
  lmul: [0x69, "none", "JJ>J"],
  fmul: [0x6a, "none", "FF>F"],
  dmul: [0x6b, "none", "DD>D"],
  idiv: [0x6c, "none", "II>I"],
  ldiv: [0x6d, "none", "JJ>J"],
  fdiv: [0x6e, "none", "FF>F"],
  ddiv: [0x6f, "none", "DD>D"],
  irem: [0x70, "none", "II>I"],
  lrem: [0x71, "none", "JJ>J"],
  frem: [0x72, "none", "FF>F"],
  drem: [0x73, "none", "DD>D"],
  ineg: [0x74, "none", "I>I"],
  lneg: [0x75, "none", "J>J"],
  fneg: [0x76, "none", "F>F"],
  dneg: [0x77, "none", "D>D"],
  ishl: [0x78, "none", "II>I"],
  lshl: [0x79, "none", "JI>J"],
  ishr: [0x7a, "none", "II>I"],
  lshr: [0x7b, "none", "JI>J"],
  iushr: [0x7c, "none", "II>I"],
  lushr: [0x7d, "none", "JI>J"],
  iand: [0x7e, "none", "II>I"],
  land: [0x7f, "none", "JJ>J"],
  ior: [0x80, "none", "II>I"],
  lor: [0x81, "none", "JJ>J"],
  ixor: [0x82, "none", "II>I"],
  lxor: [0x83, "none", "JJ>J"],
  iinc: [0x84, "increment", ">"],
  i2l: [0x85, "none", "I>J"],
  i2f: [0x86, "none", "I>F"],
  i2d: [0x87, "none", "I>D"],
  l2i: [0x88, "none", "J>I"],
  l2f: [0x89, "none", "J>F"],
  l2d: [0x8a, "none", "J>D"],
  f2i: [0x8b, "none", "F>I"],
  f2l: [0x8c, "none", "F>J"],
  f2d: [0x8d, "none", "F>D"],
  d2i: [0x8e, "none", "D>I"],
  d2l: [0x8f, "none", "D>J"],
  d2f: [0x90, "none", "D>F"],
  i2b: [0x91, "none", "I>I"],
  i2c: [0x92, "none", "I>I"],
  i2s: [0x93, "none", "I>I"],
  lcmp: [0x94, "none", "JJ>I"],
  fcmpl: [0x95, "none", "FF>I"],
  fcmpg: [0x96, "none", "FF>I"],
  dcmpl: [0x97, "none", "DD>I"],
  dcmpg: [0x98, "none", "DD>I"],
  ifeq: [0x99, "offset", "I>", "branch"],
  ifne: [0x9a, "offset", "I>", "branch"],
  iflt: [0x9b, "offset", "I>", "branch"],
  ifge: [0x9c, "offset", "I>", "branch"],
  ifgt: [0x9d, "offset", "I>", "branch"],
  ifle: [0x9e, "offset", "I>", "branch"],
  if_icmpeq: [0x9f, "offset", "II>", "branch"],
  if_icmpne: [0xa0, "offset", "II>", "branch"],
  if_icmplt: [0xa1, "offset", "II>", "branch"],
  if_icmpge: [0xa2, "offset", "II>", "branch"],
  if_icmpgt: [0xa3, "offset", "II>", "branch"],
  if_icmple: [0xa4, "offset", "II>", "branch"],
  if_acmpeq: [0xa5, "offset", "AA>", "branch"],
  if_acmpne: [0xa6, "offset", "AA>", "branch"],
  goto: [0xa7, "offset", ">", "goto"],
  jsr: [0xa8, "offset", ">R", "jsr"],
  ret: [0xa9, "local", ">", "ret"],
  tableswitch: [0xaa, "variable", "I>", "switch"],
  lookupswitch: [0xab, "variable", "I>", "switch"],
  ireturn: [0xac, "none", "I>", "return"],
  lreturn: [0xad, "none", "J>", "return"],
  freturn: [0xae, "none", "F>", "return"],
  dreturn: [0xaf, "none", "D>", "return"],
  areturn: [0xb0, "none", "A>", "return"],
  return: [0xb1, "none", ">", "return"],
  getstatic: [0xb2, "constant", null],
  putstatic: [0xb3, "constant", null],
  getfield: [0xb4, "constant", null],
  putfield: [0xb5, "constant", null],
  invokevirtual: [0xb6, "constant", null],
  invokespecial: [0xb7, "constant", null],
  invokestatic: [0xb8, "constant", null],
  invokeinterface: [0xb9, "paddedConstant", null],
  invokedynamic: [0xba, "paddedConstant", null],
  new: [0xbb, "constant", ">A"],
  newarray: [0xbc, "byte", "I>A"],
  anewarray: [0xbd, "constant", "I>A"],
  arraylength: [0xbe, "none", "A>I"],
  athrow: [0xbf, "none", "A>", "throw"],
  checkcast: [0xc0, "constant", "A>A"],
  instanceof: [0xc1, "constant", "A>I"],
  monitorenter: [0xc2, "none", "A>"],
  monitorexit: [0xc3, "none", "A>"],
  wide: [0xc4, "variable", null],
  multianewarray: [0xc5, "dimensions", null],
  ifnull: [0xc6, "offset", "A>", "branch"],
  ifnonnull: [0xc7, "offset", "A>", "branch"],
  goto_w: [0xc8, "wideOffset", ">", "goto"],
  jsr_w: [0xc9, "wideOffset", ">R", "jsr"],
} as const satisfies Record<string, Row>;

export type Mnemonic = keyof typeof INSTRUCTIONS;

const MNEMONICS = Object.keys(INSTRUCTIONS) as Mnemonic[];
const ROWS: readonly Row[] = Object.values(INSTRUCTIONS);
const FIXED_LENGTHS = ROWS.map((row) => LENGTHS[row[1]]);
const EFFECTS = ROWS.map(([, , effect]) =>
  effect === null
    ? null
    : { pops: effect.slice(0, effect.indexOf(">")), pushes: effect.slice(effect.indexOf(">") + 1) },
);
const FLOWS = ROWS.map((row) => row[3] ?? "next");

export const Op = Object.fromEntries(MNEMONICS.map((mnemonic, opcode) => [mnemonic, opcode])) as {
  readonly [Name in Mnemonic]: (typeof INSTRUCTIONS)[Name][0];
};

/** The opcodes below this are the JVMS's instructions, with no gaps. */
export const OPCODE_COUNT = ROWS.length;

export function mnemonicOf(opcode: number): Mnemonic {
  return MNEMONICS[opcode];
}

export function operandFormat(opcode: number): OperandFormat {
  return ROWS[opcode][1];
}

/** 0 for the switches and `wide`. */
export function fixedLength(opcode: number): number {
  return FIXED_LENGTHS[opcode];
}

export function flowOf(opcode: number): Flow {
  return FLOWS[opcode];
}

export interface StackEffect {
  readonly pops: string;
  readonly pushes: string;
}

/** The two halves of the instruction's effect, in the letters that `Row` explains. */
export function stackEffect(opcode: number): StackEffect | null {
  return EFFECTS[opcode];
}
