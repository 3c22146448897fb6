// Changes how a Wasm module meets the outside, and none of its code.
import { ByteWriter } from "../../src/wasm/byte-writer.js";
import { NumberReader } from "../../src/wasm/number-reader.js";
import type { Library } from "./libraries.js";

const HEADER_BYTES = 8;
const Section = { import: 2, table: 4, memory: 5, export: 7 } as const;
const FUNCTION = 0;
const FUNCREF = 0x70;
const NO_MAXIMUM = 0;

type Rewriter = (from: NumberReader, to: ByteWriter, library: Library) => void;

const nameFrom = (reader: NumberReader) => new TextDecoder().decode(reader.sized());

const REWRITERS: Partial<Record<number, Rewriter>> = {
  /** All are functions, and all then come from `env`. */
  [Section.import](from, to, { imports = {} }) {
    const entries = from.vector(() => [nameFrom(from), nameFrom(from), from.next(), from.next()] as const);
    to.vector(entries, ([, name, kind, type]) => {
      to.name("env");
      to.name(imports[name] ?? name);
      to.byte(kind);
      to.unsigned(type);
    });
  },
  [Section.table](from, to) {
    const [, , , size] = [from.next(), from.next(), from.next(), from.next()];
    to.append([1, FUNCREF, NO_MAXIMUM]);
    to.unsigned(size);
  },
  [Section.memory](_from, to, { pages }) {
    to.append([1, NO_MAXIMUM]);
    to.unsigned(pages);
  },
  [Section.export](from, to, { exports, functions = {} }) {
    const entries = from.vector(() => [nameFrom(from), from.next(), from.next()] as const);
    const added = Object.entries(functions).map(([name, index]) => [name, FUNCTION, index] as const);
    to.vector([...entries, ...added], ([name, kind, index]) => {
      to.name(exports[name] ?? name);
      to.byte(kind);
      to.unsigned(index);
    });
  },
};

/** Gives the module plain names, more exports, and a memory and a table that can grow. */
export function relink(module: Uint8Array, library: Library): Uint8Array {
  const to = new ByteWriter(module.length);
  to.append(module.subarray(0, HEADER_BYTES));
  for (const from = new NumberReader(module, HEADER_BYTES); !from.isAtEnd;) {
    const id = from.next();
    const content = from.sized();
    const rewrite = REWRITERS[id];
    to.byte(id);
    if (rewrite) to.sized(() => rewrite(new NumberReader(content), to, library));
    else to.appendSized(content);
  }
  return to.bytes;
}
