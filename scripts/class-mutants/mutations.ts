/** Small changes to a valid class file. Blind ones mostly fail the first format check, so most know where the code is. */
import { findAttribute } from "../../src/classfile/attributes.js";
import { instructionLength, u2 } from "../../src/classfile/bytecode.js";
import type { ClassFile, Code } from "../../src/classfile/class-file.js";
import { fixedLength, Op, OPCODE_COUNT, operandFormat } from "../../src/classfile/opcodes.js";
import type { Random } from "../random-programs/random.js";

const MAJOR_VERSION_BYTE = 7;
const OPCODES = Array.from({ length: OPCODE_COUNT }, (_, opcode) => opcode);
const TELLING_BYTES = [0, 1, 0x7f, 0x80, 0xff, ...Buffer.from("/;[<()LVJ.")];

export function mutate(file: ClassFile, random: Random): Uint8Array {
  const mutant = new Mutant(file, random);
  if (random.oneIn(4))
    mutant.bytes[MAJOR_VERSION_BYTE] = random.oneIn(3) ? 45 + random.below(18) : 49 + random.below(2);
  do mutant.change();
  while (random.oneIn(5));
  return random.oneIn(200) ? mutant.bytes.subarray(0, random.below(mutant.bytes.length)) : mutant.bytes;
}

class Mutant {
  readonly bytes: Uint8Array;

  constructor(
    private readonly file: ClassFile,
    private readonly random: Random,
  ) {
    this.bytes = Uint8Array.from(file.bytes);
  }

  change(): void {
    const { file, random } = this;
    const code = file.methods.length > 0 ? random.pick(file.methods).code : null;
    if (!code || random.oneIn(4)) return this.changeStructure();
    const start = code.bytecode.byteOffset - file.bytes.byteOffset;
    const stackMap = findAttribute(code, "StackMapTable");
    const handlersStart = start + code.bytecode.length + 2;
    if (stackMap && random.oneIn(4)) this.changeByte(stackMap.start + random.below(stackMap.length));
    else if (code.handlers.length > 0 && random.oneIn(4))
      this.changeByte(handlersStart + 1 + 2 * random.below(4 * code.handlers.length));
    else if (random.oneIn(20)) this.changeByte(start - 8 + random.below(4));
    else this.changeInstruction(code, start);
  }

  private changeStructure(): void {
    const { file, random } = this;
    const owner = random.pick([file, ...file.fields, ...file.methods]);
    if (owner.attributes.length === 0 || random.oneIn(2)) return this.changeByte(random.below(this.bytes.length));
    // From the flags of the attribute's owner to the end of the attribute.
    const { start, length } = random.pick(owner.attributes);
    const at = start - 14 + random.below(14 + Math.min(length, 40));
    if (random.oneIn(3)) this.changeIndex(at - 1);
    else this.changeByte(at);
  }

  private changeInstruction({ bytecode }: Code, start: number): void {
    const { bytes, random } = this;
    const starts: number[] = [];
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) starts.push(bci);
    const bci = random.pick(starts);
    const at = start + bci;
    const length = instructionLength(bytecode, bci);
    const format = operandFormat(bytecode[bci]);
    if (format === "offset" && random.oneIn(2)) {
      this.write16(at + 1, random.pick(starts) - bci);
    } else if (format.toLowerCase().endsWith("constant") && length > 2 && random.oneIn(2)) {
      this.changeIndex(at + 1);
    } else if (random.oneIn(3)) {
      this.changeByte(at + random.below(length));
    } else if (random.oneIn(8)) {
      bytes.fill(Op.nop, at, at + length);
    } else if (random.oneIn(2)) {
      const twin = random.pick(starts.filter((other) => instructionLength(bytecode, other) === length));
      bytes.set(bytecode.subarray(twin, twin + length), at);
    } else {
      bytes[at] = random.pick(OPCODES.filter((opcode) => fixedLength(opcode) === fixedLength(bytecode[bci])));
    }
  }

  /** Points a constant pool index at another constant with the same tag. */
  private changeIndex(at: number): void {
    const { pool } = this.file;
    const tag = pool.tag(u2(this.bytes, at));
    const indices = Array.from({ length: pool.count }, (_, index) => index);
    this.write16(at, this.random.pick(indices.filter((index) => pool.tag(index) === tag)));
  }

  private changeByte(at: number): void {
    const { bytes, random } = this;
    const old = bytes[at];
    const nearby = old + random.pick([-4, -3, -2, -1, 1, 2, 3, 4]);
    bytes[at] = random.pick([
      nearby,
      nearby,
      old ^ (1 << random.below(8)),
      random.below(256),
      random.pick(TELLING_BYTES),
    ]);
  }

  private write16(at: number, value: number): void {
    this.bytes[at] = value >> 8;
    this.bytes[at + 1] = value;
  }
}
