import { readSwitch, switchOperands } from "../../../classfile/bytecode.js";
import { Op } from "../../../classfile/opcodes.js";
import { DataWord } from "../../instructions/instruction-data.js";
import type { Path } from "../ir/graph-builder.js";
import type { Node } from "../ir/node.js";
import { dataWord } from "../vm-interface/profile.js";
import type { MethodParser } from "./method-parser.js";

/** In place of a bci: the interpreter has never gone this way. */
const UNREACHED = -1;
const MAX_COMPARISONS = 3;

interface Case {
  readonly key: number;
  readonly target: number;
  readonly count: number;
}

/** Turns a switch into comparisons, tables and a binary search over them. */
export function parseSwitch(parser: MethodParser): void {
  const { b, method, bci } = parser;
  const { bytecode } = method.code;
  const key = b.known(parser.slots.at(-1)!);
  const { keys, targets, defaultTarget } = readSwitch(bytecode, bci);
  const go = (target: number, path: Path | null): void => {
    if (!path) return;
    if (target !== UNREACHED) return parser.goTo(target, { ...path, slots: path.slots.slice(0, -1) });
    b.resume([path]);
    b.trap("unreached");
  };
  if (key.kind === "constant")
    return go(targets[keys.indexOf(Number(key.data))] ?? defaultTarget, b.suspend(parser.slots));

  // The interpreter counts at each target's offset in the bytecode.
  const counted = (key: number, target: number, at: number): Case => {
    const count = dataWord(method, switchOperands(bci) + at, DataWord.taken);
    return { key, target: count > 0 || !b.speculates ? target : UNREACHED, count: count + 0.01 };
  };
  const stride = bytecode[bci] === Op.tableswitch ? 4 : 8;
  const all = keys.map((each, index) => counted(each, targets[index], 12 + index * stride));
  let otherwise = counted(0, defaultTarget, 0);
  if (all.some(({ target }) => target === defaultTarget)) otherwise = { ...otherwise, target: defaultTarget };
  const weigh = (cases: readonly Case[]): number => cases.reduce((sum, { count }) => sum + count, otherwise.count);

  const compare = (cases: Case[]): void => {
    for (cases.sort((one, other) => one.count - other.count); cases.length > 0; cases.pop()) {
      const likeliest = cases.at(-1)!;
      const [matched, rest] = b.branch(key.eq(likeliest.key) as Node, likeliest.count / weigh(cases), parser.slots);
      go(likeliest.target, matched);
      if (!rest) return;
      b.resume([rest]);
    }
    go(otherwise.target, b.suspend(parser.slots));
  };
  const tabulate = (cases: Case[], low: number, size: number): void => {
    const distinct = [...new Set(cases.map(({ target }) => target)), otherwise.target];
    const block = b.block!;
    block.table = new Array<number>(size).fill(distinct.length - 1);
    const counts = distinct.map((_, index) => (index === distinct.length - 1 ? otherwise.count : 0));
    for (const each of cases) counts[(block.table[each.key - low] = distinct.indexOf(each.target))] += each.count;
    const total = weigh(cases);
    const paths = b.fork(
      "switch",
      key.sub(low) as Node,
      counts.map((count) => count / total),
      parser.slots,
    );
    paths.forEach((path, index) => go(distinct[index], path));
  };
  const search = (cases: Case[]): void => {
    if (cases.length <= MAX_COMPARISONS) return compare(cases);
    const size = cases.at(-1)!.key - cases[0].key + 1;
    if (size <= 4 * cases.length + 32) return tabulate(cases, cases[0].key, size);
    const halves = [cases.slice(0, cases.length >> 1), cases.slice(cases.length >> 1)];
    b.branch(key.lt(halves[1][0].key) as Node, weigh(halves[0]) / weigh(cases), parser.slots).forEach((path, index) => {
      if (!path) return;
      b.resume([path]);
      search(halves[index]);
    });
  };
  search(all.filter(({ target }) => target !== otherwise.target));
}
