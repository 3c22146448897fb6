import { ByteWriter, PLACEHOLDER_BYTES } from "./byte-writer.js";
import { type Callee, FunctionBuilder, type Signature } from "./function-builder.js";
import { ValueType } from "./operators.js";

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const Section = { custom: 0, type: 1, import: 2, function: 3, export: 7, element: 9, code: 10 } as const;
const External = { function: 0, table: 1, memory: 2 } as const;
const FUNCTION_TYPE = 0x60;
const FUNCREF = 0x70;
const NO_MAXIMUM = 0;
const END = 0x0b;
const FUNCTION_NAMES = 1;
/** An active segment for table 0 at `i32.const 0`. */
const SEGMENT_AT_ZERO = [0, 0x41, 0, END];

/** Encodes a module. It imports `vm.memory`, `vm.table` if it uses one, and `vm.<name>` for each callee that it does not define. */
export class ModuleBuilder {
  private readonly functions = new Map<Callee, FunctionBuilder>();
  private readonly imports: Callee[] = [];
  private readonly exports: { callee: Callee; name: string }[] = [];
  private readonly types: Signature[] = [];
  private elements: readonly Callee[] = [];
  usesTable = false;

  /** A function must be defined before code that calls it is written. */
  define(callee: Callee, exportedAs: string | null = callee.name): FunctionBuilder {
    const builder = new FunctionBuilder(this, callee);
    this.functions.set(callee, builder);
    if (exportedAs !== null) this.exports.push({ callee, name: exportedAs });
    return builder;
  }

  defines(callee: Callee): boolean {
    return this.functions.has(callee);
  }

  importIndex(callee: Callee): number {
    const index = this.imports.findIndex(({ name }) => name === callee.name);
    return index >= 0 ? index : this.imports.push(callee) - 1;
  }

  tableCallType(signature: Signature): number {
    this.usesTable = true;
    return this.typeIndex(signature);
  }

  /** Puts functions at the start of the table. */
  setElements(elements: readonly Callee[]): void {
    this.usesTable = true;
    this.elements = elements;
  }

  encode(): Uint8Array<ArrayBuffer> {
    const defined = [...this.functions.values()];
    const all = [...this.imports, ...this.functions.keys()];
    const indices = new Map(all.map((callee, index) => [callee, index]));
    const typeIndices = all.map((callee) => this.typeIndex(callee));
    const out = new ByteWriter(defined.reduce((size, f) => size + f.code.length + 512, 1024));
    const section = <Item>(id: number, items: readonly Item[], write: (item: Item, index: number) => void): void => {
      out.byte(id);
      out.sized(() => out.vector(items, write));
    };
    const importOf = (name: string, description: number[]) => ({ name, description });
    const imports = this.imports.map((callee, index) => importOf(callee.name, [External.function, typeIndices[index]]));
    imports.push(importOf("memory", [External.memory, NO_MAXIMUM, 0]));
    if (this.usesTable) imports.push(importOf("table", [External.table, FUNCREF, NO_MAXIMUM, 0]));

    out.append(PREAMBLE);
    section(Section.type, this.types, ({ parameters, result }) => {
      out.byte(FUNCTION_TYPE);
      out.vector(parameters, (type) => out.byte(type));
      out.vector(result === ValueType.none ? [] : [result], (type) => out.byte(type));
    });
    section(Section.import, imports, ({ name, description }) => {
      out.name("vm");
      out.name(name);
      for (const number of description) out.unsigned(number);
    });
    section(Section.function, typeIndices.slice(this.imports.length), (index) => out.unsigned(index));
    section(Section.export, this.exports, ({ callee, name }) => {
      out.name(name);
      out.byte(External.function);
      out.unsigned(indices.get(callee)!);
    });
    section(Section.element, this.elements.length > 0 ? [this.elements] : [], (elements) => {
      out.append(SEGMENT_AT_ZERO);
      out.vector(elements, (callee) => out.unsigned(indices.get(callee)!));
    });
    out.byte(Section.custom);
    out.sized(() => {
      out.name("metadata.code.branch_hint");
      out.vector(defined, (f, index) => {
        out.unsigned(this.imports.length + index);
        writeHints(out, f);
      });
    });
    section(Section.code, defined, (f) => {
      for (const { at, callee } of f.calls) f.code.patch(at, indices.get(callee)!);
      out.sized(() => writeBody(out, f));
    });
    // Names make the functions recognisable in `node --cpu-prof`.
    out.byte(Section.custom);
    out.sized(() => {
      out.name("name");
      section(FUNCTION_NAMES, defined, (f, index) => {
        out.unsigned(this.imports.length + index);
        out.name(f.self.name);
      });
    });
    return out.bytes;
  }

  typeIndex(signature: Signature): number {
    const { parameters, result } = signature;
    const index = this.types.findIndex(
      (type) =>
        type.result === result &&
        type.parameters.length === parameters.length &&
        type.parameters.every((each, i) => each === parameters[i]),
    );
    return index >= 0 ? index : this.types.push(signature) - 1;
  }
}

/** A hint's offset counts from the start of the locals. */
function writeHints(out: ByteWriter, f: FunctionBuilder): void {
  out.vector(f.hints, ({ at, isLikely }) => {
    out.unsigned(PLACEHOLDER_BYTES + 2 * f.localTypes.length + at);
    out.byte(1);
    out.byte(isLikely ? 1 : 0);
  });
}

function writeBody(out: ByteWriter, f: FunctionBuilder): void {
  out.patch(out.placeholder(), f.localTypes.length);
  for (const type of f.localTypes) {
    out.byte(1);
    out.byte(type);
  }
  out.append(f.code.bytes);
  out.byte(END);
}
