// Reads the text that `printGraph` writes, so that a test can give a pass any graph without a VM.
import type { FrameState } from "../../src/engine/jit/ir/frame-state.js";
import { Block, commonDominator, type Ending } from "../../src/engine/jit/ir/graph.js";
import { NodeBuilder } from "../../src/engine/jit/ir/node-builder.js";
import { type Access, type Cause, type Node, Region } from "../../src/engine/jit/ir/node.js";
import { printGraph } from "../../src/engine/jit/ir/printer.js";
import { kindOf } from "../../src/engine/kinds.js";
import { operator, SELECT, ValueType } from "../../src/wasm/operators.js";

const { i32, i64, f64, none } = ValueType;
const SIGILS = { "&": "record", "#": "datum", "@": "object" } as const;

export class IrText {
  readonly b = new NodeBuilder();
  private readonly symbols: string[] = [];
  private readonly values = new Map<string, Node>();

  constructor(text: string) {
    const { b } = this;
    const blocks: Block[] = [];
    const later: (() => void)[] = [];
    for (const line of text.trim().split(/\s*\n\s*/)) {
      const header = /^b\d+(?: loop)? \((.*)\)(?: from (.*))?:$/.exec(line);
      const ending = /^(goto|branch|return|unreachable)(?: ([^b]\S*))?((?: b\d+)*)$/.exec(line);
      const numbersIn = (list = "") => Array.from(list.matchAll(/\d+/g), Number);
      if (header) {
        const from = numbersIn(header[2]);
        const earlier = from.filter((order) => order < blocks.length).map((order) => blocks[order]);
        const block =
          earlier.length === 0 ? b.graph.entry : new Block(earlier.reduce(commonDominator), Number(header[1]));
        later.push(() => block.predecessors.push(...from.map((order) => blocks[order])));
        blocks.push(block);
        b.enter(block);
      } else if (ending) {
        const block = b.block!;
        block.ending = ending[1] as Ending;
        block.control = ending[2] ? this.value(ending[2]) : null;
        later.push(() => block.successors.push(...numbersIn(ending[3]).map((order) => blocks[order])));
      } else this.readNode(line, later);
    }
    for (const finish of later) finish();
    b.graph.arrange();
  }

  toString(): string {
    return printGraph(this.b.graph, (symbol) => this.symbols[symbol]);
  }

  private readNode(line: string, later: (() => void)[]): void {
    const [, name, kind, detail, rest] = /^(?:(v\d+) = )?(\S+)(?: \((.*?)\))?([^[]*)/.exec(line)!;
    const words = rest.trim().split(" ").filter(Boolean);
    const { b } = this;
    let node: Node;
    if (kind === "phi") {
      node = b.phi(b.block!, [], this.value(words[0]));
      later.push(() => (node.inputs = words.map((word) => this.value(word))));
    } else node = this.append(kind, detail, words, name ? i32 : none);
    if (name) this.values.set(name, node);
    node.state = Array.from(line.matchAll(/\[(\S+)@(\d+)(.*?)\]/g)).reduceRight<FrameState | null>(
      (caller, [, method, bci, slots]) => {
        const values = slots
          .split(" ")
          .slice(1)
          .map((slot) => (slot === "_" ? null : this.value(slot)));
        return b.graph.states[
          b.graph.states.push({
            method: this.symbol(method),
            bci: Number(bci),
            slots: values,
            caller,
            virtuals: null,
            locks: null,
          }) - 1
        ];
      },
      null,
    );
  }

  private append(kind: string, detail: string, words: string[], type: ValueType): Node {
    const { b } = this;
    const inputs = (first = 0) => words.slice(first).map((word) => this.value(word));
    const typed = (node: Node, isReference: boolean) => Object.assign(node, { isReference });
    switch (kind) {
      case "parameter": {
        const storage = kindOf(words[0]);
        return typed(b.append(kind, storage.type, [], Number(words[0].slice(2))), storage.isReference);
      }
      case "load": {
        const access = this.access(words[0], words.length > 2);
        return typed(b.append(kind, access.storage.type, inputs(1), access), access.storage.isReference);
      }
      case "store":
        return b.append(kind, none, inputs(1), { ...this.access(words[0], words.length > 3), needsBarrier: false });
      case "guard":
        return b.append(kind, none, inputs(), detail as Cause);
      case "poll":
      case "anchor":
        return b.append(kind, none, inputs(), null);
      case "allocate": {
        const [name, length] = words[0].split("*");
        return typed(
          b.append(kind, i32, [], { type: this.symbol(name), bytes: 32, length: length ? Number(length) : null }),
          true,
        );
      }
      case "call":
        return b.append(kind, type, inputs(1), {
          target: this.symbol(words[0]),
          dispatch: "exact",
          onException: "return",
        });
      case "select":
        return b.append("pure", inputs()[0].type, inputs(), SELECT);
      default:
        return b.append("pure", operator(kind).result, inputs(), operator(kind));
    }
  }

  private access(text: string, hasIndex: boolean): Access {
    const [letter, offset, place] = text.split(/[+:]/);
    const storage = kindOf(letter);
    const regions: Record<string, number | undefined> = {
      fixed: Region.fixed,
      anywhere: Region.anywhere,
      element: letter.charCodeAt(0),
    };
    return {
      storage,
      region: regions[place] ?? Region.firstField + this.symbol(place),
      shift: hasIndex ? storage.shift : 0,
      offset: Number(offset),
    };
  }

  private value(word: string): Node {
    const { b } = this;
    if (word === "null") return b.null();
    if (word[0] in SIGILS) return b.symbol(SIGILS[word[0] as keyof typeof SIGILS], this.symbol(word.slice(1)));
    return this.values.get(word) ?? b.constant({ L: i64, D: f64 }[word.at(-1)!] ?? i32, parseFloat(word));
  }

  private symbol(name: string): number {
    return this.symbols.includes(name) ? this.symbols.indexOf(name) : this.symbols.push(name) - 1;
  }
}
