import { VECTOR } from "../../../memory/address-map.js";
import { operator, ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import type { Kind } from "../../kinds.js";
import type { Loop } from "../ir/flow.js";
import { ADD } from "../ir/folding.js";
import { Block } from "../ir/graph.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import { type Access, intValue, type Node, type NodeOf, Region } from "../ir/node.js";
import { type CountedLoop, findCountedLoop, isInvariant } from "./counted-loop.js";

/** By the profile, a loop must go round this often each time that it is entered. */
const MIN_ITERATIONS = 12;
const MAX_NODES = 40;

const BITWISE = ["and", "or", "xor"];
const SHIFTS = ["shl", "shr_s", "shr_u"];
const FLOATING = ["add", "sub", "mul", "div", "neg", "abs", "sqrt", "min", "max"];

/** What lanes of each kind can do. A narrow lane has only the operators whose low bits depend on no higher ones. */
const SHAPES: Readonly<Record<string, { name: string; operators: readonly string[] } | undefined>> = {
  B: { name: "i8x16", operators: ["add", "sub", ...BITWISE, "extend8_s"] },
  C: { name: "i16x8", operators: ["add", "sub", "mul", ...BITWISE, "extend16_s"] },
  S: { name: "i16x8", operators: ["add", "sub", "mul", ...BITWISE, "extend16_s"] },
  I: { name: "i32x4", operators: ["add", "sub", "mul", ...BITWISE, ...SHIFTS] },
  J: { name: "i64x2", operators: ["add", "sub", ...BITWISE, ...SHIFTS] },
  F: { name: "f32x4", operators: FLOATING },
  D: { name: "f64x2", operators: FLOATING },
};

/** Their order does not matter, and 0 changes nothing. */
const REDUCTIONS = ["add", "or", "xor"];

type ElementAccess = NodeOf<"load"> | NodeOf<"store">;

const isAccess = (node: Node): node is ElementAccess => node.kind === "load" || node.kind === "store";
const baseAt = (node: ElementAccess): number => (node.kind === "store" ? 1 : 0);
const operationOf = (node: Node): string => (node.kind === "pure" ? node.data.name.slice("i32.".length) : "");

/**
 * Puts a loop that works on whole vectors before each simple counted loop, which is left with the last few elements.
 * Such a loop has no branch and no check left in it, and works on arrays of one type.
 */
export function vectorizeLoops(b: NodeBuilder): void {
  const candidates = b.graph.loops.flatMap((loop) => {
    const counted = loop.members.length === 2 && findCountedLoop(loop, loop.members);
    const storage = counted && laneKindOf(loop, counted);
    return storage ? [{ loop, counted, storage }] : [];
  });
  // Both steps need the order as it is now.
  const loops = candidates.map(({ loop, counted, storage }) => new VectorLoop(b, loop, counted, storage));
  for (const loop of loops) loop.insert();
  if (loops.length > 0) b.graph.arrange();
}

/** The kind of the loop's elements, or null if it cannot be vectorised. */
function laneKindOf(loop: Loop<Block>, { counter, step, body, isRising, isInclusive }: CountedLoop): Kind | null {
  const { header } = loop;
  const exit = header.successors.find((block) => block !== body)!;
  if (!isRising || isInclusive || intValue(step) !== 1 || body.frequency < MIN_ITERATIONS * exit.frequency) return null;
  if (body.nodes.length > MAX_NODES || header.nodes.some((node) => node.kind !== "pure")) return null;
  const accesses = body.nodes.filter(isAccess);
  const storage = accesses.at(0)?.data.storage;
  const shape = storage && SHAPES[storage.letter];
  if (!shape) return null;

  const isIndex = (node: Node | undefined): boolean =>
    node === counter ||
    (node?.is(ADD) === true && node.inputs.includes(counter) && node.inputs.some((input) => isInvariant(input, loop)));
  const indexOf = (access: ElementAccess): Node | undefined => access.inputs.at(baseAt(access) + 1);
  const isOwnLane = (access: ElementAccess): boolean =>
    access.data.storage === storage &&
    access.data.region > Region.anywhere &&
    isIndex(indexOf(access)) &&
    isInvariant(access.inputs[baseAt(access)], loop);
  // Any two arrays may be one, so an iteration must store to no element that another one uses.
  const areIndependent =
    accesses.every(({ kind }) => kind === "load") ||
    accesses.every((access) => indexOf(access) === indexOf(accesses[0]));
  if (!accesses.every(isOwnLane) || !areIndependent) return null;

  const sums = header.phis.filter((phi) => phi !== counter);
  const lanewise = new Set<Node>();
  const isLanes = (node: Node): boolean =>
    lanewise.has(node) || (isInvariant(node, loop) && node.type === storage.type);
  for (const node of body.nodes) {
    const operation = operationOf(node);
    const sum = sums.find((phi) => phi.inputs[1] === node);
    if (node.kind === "load") lanewise.add(node);
    else if (node.kind === "store") {
      if (!isLanes(node.inputs[0])) return null;
    } else if (node.kind !== "pure") return null;
    else if (sum) {
      const isWholeInteger = storage.shift >= 2 && shape.name[0] === "i" && node.type === storage.type;
      if (
        !isWholeInteger ||
        !REDUCTIONS.includes(operation) ||
        !node.inputs.includes(sum) ||
        !node.inputs.some(isLanes)
      )
        return null;
    } else if (node.type === storage.type && shape.operators.includes(operation) && node.inputs.every(isLanes)) {
      if (!SHIFTS.includes(operation) || isInvariant(node.inputs[1], loop)) lanewise.add(node);
    }
  }
  const isSummed = (phi: Node): boolean =>
    phi.inputs[1].block === body &&
    phi.inputs[1].kind === "pure" &&
    sums.every((other) => other === phi || other.inputs[1] !== phi.inputs[1]);
  return sums.every(isSummed) ? storage : null;
}

class VectorLoop {
  private readonly shape: string;
  private readonly storage: Kind;
  private readonly vectors = new Map<Node, Node>();
  private readonly inside: ReadonlySet<Block | null>;
  private readonly preheader: Block;

  constructor(
    private readonly b: NodeBuilder,
    private readonly loop: Loop<Block>,
    private readonly counted: CountedLoop,
    private readonly lane: Kind,
  ) {
    this.shape = SHAPES[lane.letter]!.name;
    this.storage = {
      ...lane,
      letter: "V",
      type: ValueType.v128,
      load: operator("v128.load"),
      store: operator("v128.store"),
    };
    this.inside = new Set(loop.members);
    [this.preheader] = loop.header.predecessors;
  }

  insert(): void {
    const { b, preheader } = this;
    const { header: scalarHeader } = this.loop;
    const { counter, start, limit, body: scalarBody } = this.counted;
    const lanes = VECTOR >> this.lane.shift;
    const header = new Block(preheader, scalarHeader.frequency);
    const [body, exit] = [new Block(header, scalarBody.frequency), new Block(header, preheader.frequency)];
    preheader.successors.length = 0;
    for (const [from, to] of [
      [preheader, header],
      [header, body],
      [header, exit],
      [body, header],
    ])
      from.linkTo(to);
    exit.successors.push(scalarHeader);
    scalarHeader.predecessors[0] = exit;
    body.ending = exit.ending = "goto";
    header.ending = "branch";

    b.enter(preheader);
    const end = start.lt(limit).select(start.add(limit.sub(start).and(-lanes)), start);
    const index = b.phi(header, [start]);
    const sums = scalarHeader.phis.filter((phi) => phi !== counter);
    for (const sum of sums) this.vectors.set(sum, b.phi(header, [b.defaultValue(this.storage)]));
    b.enter(header);
    header.control = index.lt(end) as Node;

    b.enter(body);
    index.inputs.push(index.add(lanes) as Node);
    // Loads stay in their order among the stores.
    for (const node of scalarBody.nodes) if (isAccess(node)) this.vectors.set(node, this.access(node, index));
    for (const sum of sums) this.vectors.get(sum)!.inputs.push(this.vectorOf(sum.inputs[1]));

    b.enter(exit);
    counter.inputs[0] = index;
    for (const sum of sums) {
      let total: Value = sum.inputs[0];
      for (let lane = 0; lane < lanes; lane++)
        total = total.binary(
          operationOf(sum.inputs[1]),
          this.vectors.get(sum)!.apply(`${this.shape}.extract_lane ${lane}`),
        );
      sum.inputs[0] = total as Node;
    }
  }

  private access(node: ElementAccess, counter: Node): Node {
    const [base, scalarIndex] = node.inputs.slice(baseAt(node));
    const index =
      scalarIndex.kind === "phi"
        ? counter
        : (counter.add(scalarIndex.inputs.find((input) => input !== this.counted.counter)!) as Node);
    const access: Access = { ...node.data, storage: this.storage };
    if (node.kind === "load") return this.b.append("load", ValueType.v128, [base, index], access);
    return this.b.append("store", ValueType.none, [this.vectorOf(node.inputs[0]), base, index], {
      ...access,
      needsBarrier: false,
    });
  }

  private vectorOf(node: Node): Node {
    const { vectors } = this;
    if (!vectors.has(node))
      vectors.set(
        node,
        this.inside.has(node.block) ? this.lanewise(node) : this.inPreheader(() => node.apply(`${this.shape}.splat`)),
      );
    return vectors.get(node)!;
  }

  private lanewise(node: Node): Node {
    const operation = operationOf(node);
    const [first, second] = node.inputs;
    if (operation.startsWith("extend")) return this.vectorOf(first);
    const name = `${BITWISE.includes(operation) ? "v128" : this.shape}.${operation}`;
    if (!SHIFTS.includes(operation))
      return this.b.pure(
        operator(name),
        node.inputs.map((input) => this.vectorOf(input)),
      );
    return this.vectorOf(first).apply(
      name,
      second.type === ValueType.i64 ? this.inPreheader(() => second.toInt()) : second,
    ) as Node;
  }

  private inPreheader(compute: () => Value): Node {
    const current = this.b.block!;
    this.b.enter(this.preheader);
    const value = compute() as Node;
    this.b.enter(current);
    return value;
  }
}
