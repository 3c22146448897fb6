/**
 * A method `(I)I` whose blocks jump to each other at random, so that its loops have many entries. Values stay on the stack
 * across jumps, locals change their types, handlers overlap, and old class files have subroutines.
 * Every value ends up in a checksum, and each block spends fuel, so that the method ends.
 */
import { Version } from "../../src/classfile/version.js";
import type { Random } from "../random-programs/random.js";
import { Code } from "./code.js";
import { prefixOf, slotsOf } from "./values.js";

const ARRAY = "[I";
const TYPES = ["I", "I", "J", "F", "D", ARRAY];
const FRAME_TYPES: Readonly<Record<string, string>> = { I: "int", J: "long", F: "float", D: "double", [ARRAY]: ARRAY };
const CAUGHT = ["ArithmeticException", "NullPointerException", "RuntimeException", "Error", "Throwable"];

/** Locals 0 and 1 are the checksum and the fuel. Then come two slots for each variable, and the return addresses. */
const VARIABLE_SLOTS = [2, 4, 6];
const RETURN_ADDRESS_SLOT = 8;
const WIDE_SLOT = 290;

/** The slots that each instruction takes, as groups from the top down, and the groups that it leaves, from the bottom up. */
const SHUFFLES: readonly (readonly [mnemonic: string, groups: number[], result: number[]])[] = [
  ["pop", [1], []],
  ["pop2", [2], []],
  ["dup", [1], [0, 0]],
  ["dup_x1", [1, 1], [0, 1, 0]],
  ["dup_x2", [1, 2], [0, 1, 0]],
  ["dup2", [2], [0, 0]],
  ["dup2_x1", [2, 1], [0, 1, 0]],
  ["dup2_x2", [2, 2], [0, 1, 0]],
  ["swap", [1, 1], [0, 1]],
];

/** The types that a block starts with. A variable that is null has no usable value. */
interface Shape {
  readonly stack: readonly string[];
  readonly variables: readonly (string | null)[];
}

interface Block {
  readonly label: string;
  readonly shape: Shape;
}

const EMPTY: Shape = { stack: [], variables: VARIABLE_SLOTS.map(() => null) };

function frameOf({ stack, variables }: Shape): string {
  const locals = variables.map((type) =>
    !type ? "top top" : FRAME_TYPES[type] + (slotsOf([type]) === 1 ? " top" : ""),
  );
  return `int int ${locals.join(" ")} | ${stack.map((type) => FRAME_TYPES[type] ?? type).join(" ")}`;
}

export function generateFlow(random: Random, version: number): Code {
  return new FlowWriter(random, version).write();
}

class FlowWriter {
  private readonly code = new Code();
  private readonly blocks: Block[];
  private readonly subroutines: string[];
  private stack: string[] = [];
  private variables = [...EMPTY.variables];

  constructor(
    private readonly random: Random,
    version: number,
  ) {
    const shapes = random.list(1, 3, () => ({
      stack: random.list(0, 3, () => random.pick(TYPES)),
      variables: VARIABLE_SLOTS.map(() => random.pick([null, ...TYPES])),
    }));
    this.blocks = random.list(2, 6, () => ({ label: this.code.newLabel(), shape: random.pick(shapes) }));
    this.subroutines = random.list(0, version < Version.java7 ? 2 : 0, () => this.code.newLabel());
  }

  write(): Code {
    const { code, random, blocks } = this;
    code.add(`bipush ${5 + random.below(25)}, istore_1`);
    this.leave();
    const boundaries = blocks.flatMap(({ label, shape }) => this.block(label, shape));
    const handlers = random.list(0, 3, () => code.newLabel());
    for (const label of handlers) boundaries.push(...this.block(label, { ...EMPTY, stack: ["java/lang/Throwable"] }));
    boundaries.push(code.place(code.newLabel()));
    for (const label of this.subroutines) this.subroutine(label, 0);
    for (const handler of [...handlers, ...handlers]) {
      const start = random.below(boundaries.length - 1);
      const end = random.pick(boundaries.slice(start + 1));
      code.addHandler(boundaries[start], end, handler, random.oneIn(4) ? "" : `java/lang/${random.pick(CAUGHT)}`);
    }
    return code;
  }

  /** Returns places at which a handler's range may start or end. */
  private block(label: string, shape: Shape): string[] {
    const { code, random } = this;
    const body = code.newLabel();
    code.place(label, frameOf(shape));
    code.add(`iinc 1 255, iload_1, ifgt ${body}, iload_0, ireturn`);
    code.place(body, frameOf(shape));
    this.stack = [...shape.stack];
    this.variables = [...shape.variables];
    if (this.stack[0] === "java/lang/Throwable") {
      code.add("invokestatic Subject caught (Ljava/lang/Throwable;)I");
      this.stack = ["I"];
    }
    code.add(`iinc 0 ${random.below(256)}`);
    const places = random.list(1, 5, () => {
      const place = code.place(code.newLabel());
      code.add("nop");
      this.step();
      return place;
    });
    this.leave();
    return [label, ...places];
  }

  private step(): void {
    const { code, random } = this;
    random.choose<unknown>(
      [6, () => this.shuffle()],
      [2, () => this.store(random.below(VARIABLE_SLOTS.length), random.pick(TYPES))],
      [2, () => this.load(random.below(VARIABLE_SLOTS.length))],
      [
        1,
        () =>
          code.add(`iload_0, wide istore ${WIDE_SLOT}, wide iinc ${WIDE_SLOT} 1000, wide iload ${WIDE_SLOT}, istore_0`),
      ],
      [1, () => code.add("iload_0, dup, iload_0, bipush 7, iand, idiv, iadd, istore_0")],
      [1, () => code.add("iload_0, invokestatic Subject mayThrow (I)V")],
      [this.subroutines.length * 2, () => this.callSubroutine(random.pick(this.subroutines))],
    );
  }

  private shuffle(): void {
    const [mnemonic, sizes, result] = this.random.pick(SHUFFLES);
    for (;;) {
      const rest = [...this.stack];
      const groups = sizes.map((size) => {
        const group: string[] = [];
        while (rest.length > 0 && slotsOf(group) < size) group.unshift(rest.pop()!);
        return group;
      });
      if (groups.every((group, index) => slotsOf(group) === sizes[index])) {
        this.code.add(mnemonic);
        this.stack = [...rest, ...result.flatMap((index) => groups[index])];
        return this.foldDownTo(5);
      }
      this.foldDownTo(5);
      if (this.stack.length === 5) this.foldDownTo(1);
      this.push(this.random.pick(TYPES));
    }
  }

  private callSubroutine(label: string): void {
    this.foldDownTo(0);
    this.code.add(`${this.random.oneIn(4) ? "jsr_w" : "jsr"} ${label}`);
  }

  /** It leaves the variables alone, whatever their types at each call, and may have a subroutine of its own. */
  private subroutine(label: string, depth: number): void {
    const { code, random } = this;
    const [inner, end] = [depth < 2 && random.oneIn(3) ? code.newLabel() : null, code.newLabel()];
    this.stack = [];
    code.place(label);
    code.add(random.pick(["", "dup, pop", "iconst_0, swap, dup_x1, pop2"]), `astore ${RETURN_ADDRESS_SLOT + depth}`);
    code.add(`iload_0, iconst_3, iand, ifeq ${end}`);
    this.shuffle();
    if (inner) this.callSubroutine(inner);
    this.foldDownTo(0);
    if (random.oneIn(4)) code.add(`iload_0, bipush 12, iand, ifne ${end}, iload_0, ireturn`);
    code.place(end);
    code.add(`iinc 0 ${depth + 1}, ret ${RETURN_ADDRESS_SLOT + depth}`);
    if (inner) this.subroutine(inner, depth + 1);
  }

  /** Ends a block with some conditional jumps, and then a `goto` or a switch. */
  private leave(): void {
    const { code, random, blocks } = this;
    const someBits = (mask: number): string => `iload_0, bipush ${random.below(8)}, ishr, bipush ${mask}, iand`;
    for (const { label, shape } of random.list(0, 2, () => random.pick(blocks))) {
      this.conformTo(shape);
      code.add(`${someBits(1)}, ${random.pick(["ifeq", "ifne", "ifgt"])} ${label}`);
    }
    const { label, shape } = random.pick(blocks);
    const cases = random.list(1, 3, () => random.pick(blocks.filter((block) => block.shape === shape)).label);
    this.conformTo(shape);
    code.add(
      random.pick([
        `goto ${label}`,
        `goto_w ${label}`,
        `${someBits(3)}, tableswitch ${label} ${cases.join(" ")}`,
        `${someBits(7)}, lookupswitch ${label} ${cases.map((target, key) => `${2 * key}=${target}`).join(" ")}`,
      ]),
    );
  }

  private conformTo({ stack, variables }: Shape): void {
    const differs = this.stack.findIndex((type, depth) => type !== stack[depth]);
    if (differs >= 0) this.foldDownTo(differs);
    for (const type of stack.slice(this.stack.length)) this.push(type);
    variables.forEach((type, index) => type && this.variables[index] !== type && this.store(index, type));
  }

  private store(index: number, type: string): void {
    const depth = this.stack.length;
    this.load(index);
    this.foldDownTo(depth);
    this.push(type);
    this.code.add(`${prefixOf(this.stack.pop()!)}store ${VARIABLE_SLOTS[index]}`);
    this.variables[index] = type;
  }

  private load(index: number): void {
    const type = this.variables[index];
    if (!type) return;
    this.code.add(`${prefixOf(type)}load ${VARIABLE_SLOTS[index]}`);
    this.stack.push(type);
  }

  private push(type: string): void {
    const conversion = type === ARRAY ? "invokestatic Subject array (I)[I" : type === "I" ? "" : `i2${prefixOf(type)}`;
    this.code.add(`iload_0, sipush ${this.random.below(30_000)}, ixor`, conversion);
    this.stack.push(type);
  }

  /** Moves values from the stack into the checksum. */
  private foldDownTo(depth: number): void {
    while (this.stack.length > depth) {
      const type = this.stack.pop()!;
      this.code.add(type === ARRAY ? "iconst_0, iaload" : type === "I" ? "" : `${prefixOf(type)}2i`);
      this.code.add("iload_0, bipush 31, imul, iadd, istore_0");
    }
  }
}
