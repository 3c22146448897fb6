/** Writes class files that no compiler would. It checks nothing, so it can write broken ones too. */
import { Access } from "../../src/classfile/access-flags.js";
import { Tag } from "../../src/classfile/constant-pool.js";
import { Op, operandFormat, type Mnemonic } from "../../src/classfile/opcodes.js";

export const u2 = (value: number): number[] => [(value >> 8) & 0xff, value & 0xff];
export const u4 = (value: number): number[] => [...u2(value >> 16), ...u2(value)];
export const table = (items: readonly number[][]): number[] => u2(items.length).concat(...items);

export type Attributes = readonly (readonly [name: string, info: number[]])[];

export interface MethodOptions {
  /** Public and static unless given. */
  readonly flags?: number;
  readonly maxStack?: number;
  readonly maxLocals?: number;
  /** Each is "start end handler", as labels, and then perhaps the class that it catches. */
  readonly handlers?: readonly string[];
  /** Full stack map frames by label, in order: "locals | stack", each a list of `FRAME_TYPES`, labels of `new` or classes. */
  readonly frames?: Readonly<Record<string, string>>;
  readonly codeAttributes?: Attributes;
  readonly attributes?: Attributes;
}

export interface ClassOptions {
  readonly version?: number;
  readonly flags?: number;
  readonly superName?: string;
  readonly interfaces?: readonly string[];
}

const FRAME_TYPES = ["top", "int", "float", "double", "long", "null", "this"];

export class ClassAssembler {
  private readonly constants: number[][] = [];
  private readonly indices = new Map<string, number>();
  private readonly texts = new Map<string, number>();
  private readonly fields: number[][] = [];
  private readonly methods: number[][] = [];
  private readonly attributes: [string, number[]][] = [];

  constructor(
    readonly name: string,
    private readonly options: ClassOptions = {},
  ) {}

  /** The index of a constant, given as its tag and contents. */
  constant(tag: number, ...info: number[][]): number {
    const entry = [tag].concat(...info);
    const key = entry.join();
    if (!this.indices.has(key)) {
      this.indices.set(key, this.constants.push(entry));
      if (tag === Tag.Long || tag === Tag.Double) this.constants.push([]);
    }
    return this.indices.get(key)!;
  }

  utf8(text: string): number {
    const known = this.texts.get(text);
    if (known) return known;
    const bytes = [];
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit > 0 && unit < 0x80) bytes.push(unit);
      else if (unit < 0x800) bytes.push(0xc0 | (unit >> 6), 0x80 | (unit & 0x3f));
      else bytes.push(0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
    }
    const index = this.constant(Tag.Utf8, u2(bytes.length), bytes);
    this.texts.set(text, index);
    return index;
  }

  classRef(name: string): number {
    return this.constant(Tag.Class, u2(this.utf8(name)));
  }

  memberRef(tag: number, owner: string, name: string, descriptor: string): number {
    const nameAndType = this.constant(Tag.NameAndType, u2(this.utf8(name)), u2(this.utf8(descriptor)));
    return this.constant(tag, u2(this.classRef(owner)), u2(nameAndType));
  }

  attribute(name: string, info: number[]): this {
    this.attributes.push([name, info]);
    return this;
  }

  field(name: string, descriptor: string, flags = 0, attributes: Attributes = []): this {
    this.fields.push(this.member(flags, name, descriptor, attributes));
    return this;
  }

  /**
   * `source` has instructions separated by commas or line breaks, or is null for no code. Operands are numbers, labels
   * (defined as "name:"), classes, "Owner name descriptor" for members, and "#n" for a raw constant pool index. `ldc`
   * takes an int or a word. A switch takes its default, then labels (`tableswitch`, from 0) or "key=label" pairs.
   * `bytes 1 2` writes raw bytes.
   */
  method(name: string, descriptor: string, source: string | null, options: MethodOptions = {}): this {
    const code: Attributes = source === null ? [] : [["Code", this.code(source, options)]];
    const flags = options.flags ?? Access.public | Access.static;
    this.methods.push(this.member(flags, name, descriptor, [...code, ...(options.attributes ?? [])]));
    return this;
  }

  toBytes(): Uint8Array {
    const { version = 52, flags = Access.public | Access.super, superName = "java/lang/Object" } = this.options;
    const body = u2(flags).concat(
      u2(this.classRef(this.name)),
      u2(this.classRef(superName)),
      table((this.options.interfaces ?? []).map((name) => u2(this.classRef(name)))),
      table(this.fields),
      table(this.methods),
      this.attributeTable(this.attributes),
    );
    return Uint8Array.from(u4(0xcafebabe).concat(u4(version), u2(this.constants.length + 1), ...this.constants, body));
  }

  private member(flags: number, name: string, descriptor: string, attributes: Attributes): number[] {
    return u2(flags).concat(u2(this.utf8(name)), u2(this.utf8(descriptor)), this.attributeTable(attributes));
  }

  private attributeTable(attributes: Attributes): number[] {
    return table(attributes.map(([name, info]) => u2(this.utf8(name)).concat(u4(info.length), info)));
  }

  private code(source: string, options: MethodOptions): number[] {
    const { maxStack = 8, maxLocals = 8, handlers = [], frames, codeAttributes = [] } = options;
    const labels = new Map<string, number>();
    let bytecode = this.bytecode(source, labels);
    // The first pass only found the labels.
    if (labels.size > 0) bytecode = this.bytecode(source, labels);
    const handlerTable = handlers.map((handler) => {
      const [start, end, target, type] = words(handler);
      return [start, end, target].flatMap((label) => u2(labels.get(label)!)).concat(u2(type ? this.classRef(type) : 0));
    });
    const stackMap: Attributes = frames ? [["StackMapTable", this.stackMap(frames, labels)]] : [];
    const attributes = this.attributeTable([...stackMap, ...codeAttributes]);
    return u2(maxStack).concat(u2(maxLocals), u4(bytecode.length), bytecode, table(handlerTable), attributes);
  }

  private bytecode(source: string, labels: Map<string, number>): number[] {
    const bytecode: number[] = [];
    for (const line of source.split(/[,\n]/)) {
      const parts = words(line);
      const bci = bytecode.length;
      while (parts[0]?.endsWith(":")) labels.set(parts.shift()!.slice(0, -1), bci);
      const [mnemonic, ...operands] = parts;
      if (mnemonic === "bytes") bytecode.push(...operands.map(Number));
      else if (mnemonic) bytecode.push(...this.instruction(mnemonic, operands, bci, labels));
    }
    return bytecode;
  }

  private instruction(mnemonic: string, operands: string[], bci: number, labels: Map<string, number>): number[] {
    const opcode: number | undefined = Op[mnemonic as Mnemonic];
    if (opcode === undefined) throw new Error(`No such instruction: ${mnemonic}`);
    const [first, ...rest] = operands;
    switch (operandFormat(opcode)) {
      case "short":
        return [opcode, ...u2(Number(first))];
      case "offset":
        return [opcode, ...u2(offsetTo(first, bci, labels))];
      case "wideOffset":
        return [opcode, ...u4(offsetTo(first, bci, labels))];
      case "narrowConstant":
        return [opcode, this.operand(opcode, operands)];
      case "constant":
        return [opcode, ...u2(this.operand(opcode, operands))];
      case "paddedConstant":
        return [opcode, ...u2(this.operand(opcode, operands)), Number(operands[3] ?? 0), 0];
      case "dimensions":
        return [opcode, ...u2(this.classRef(first)), Number(rest[0])];
      case "variable": {
        if (opcode === Op.wide) return [opcode, Op[first as Mnemonic], ...rest.map(Number).flatMap(u2)];
        const pairs = rest
          .map((pair) => pair.split("="))
          .flatMap(([key, label]) => [Number(key), offsetTo(label, bci, labels)]);
        const cases =
          opcode === Op.tableswitch
            ? [0, rest.length - 1, ...rest.map((label) => offsetTo(label, bci, labels))]
            : [rest.length, ...pairs];
        return [
          opcode,
          ...new Array<number>(3 - (bci % 4)).fill(0),
          ...[offsetTo(first, bci, labels), ...cases].flatMap(u4),
        ];
      }
      default:
        return [opcode, ...operands.map(Number)];
    }
  }

  private operand(opcode: number, [first, name, descriptor]: string[]): number {
    if (first[0] === "#") return Number(first.slice(1));
    if (opcode === Op.ldc2_w) return this.constant(Tag.Long, u4(Number(BigInt(first) >> 32n)), u4(Number(first)));
    if (opcode === Op.ldc || opcode === Op.ldc_w) {
      const isInt = /^-?\d+$/.test(first);
      return isInt ? this.constant(Tag.Integer, u4(Number(first))) : this.constant(Tag.String, u2(this.utf8(first)));
    }
    if (name === undefined) return this.classRef(first);
    const methodTag = opcode === Op.invokeinterface ? Tag.InterfaceMethodref : Tag.Methodref;
    return this.memberRef(opcode <= Op.putfield ? Tag.Fieldref : methodTag, first, name, descriptor);
  }

  private stackMap(frames: Readonly<Record<string, string>>, labels: Map<string, number>): number[] {
    const encode = (type: string) => {
      if (FRAME_TYPES.includes(type)) return [FRAME_TYPES.indexOf(type)];
      return labels.has(type) ? [8, ...u2(labels.get(type)!)] : [7, ...u2(this.classRef(type))];
    };
    let previous = -1;
    const entries = Object.entries(frames).map(([label, frame]) => {
      const [locals, stack = ""] = frame.split("|");
      const delta = labels.get(label)! - previous - 1;
      previous += delta + 1;
      return [255].concat(u2(delta), table(words(locals).map(encode)), table(words(stack).map(encode)));
    });
    return table(entries);
  }
}

function offsetTo(label: string, bci: number, labels: Map<string, number>): number {
  return (labels.get(label) ?? Number(label)) - bci;
}

function words(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
