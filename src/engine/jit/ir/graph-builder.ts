import { ValueType } from "../../../wasm/operators.js";
import { IS_ZERO, LESS } from "./folding.js";
import type { FrameState } from "./frame-state.js";
import { Block, commonDominator } from "./graph.js";
import { mapped } from "./lists.js";
import { type MemoryLog, mergeLogs } from "./memory-log.js";
import { NodeBuilder } from "./node-builder.js";
import { type Cause, intValue, type Node, Region } from "./node.js";

export type Slots = (Node | null)[];

/** Control that has not been given its destination yet: an open block, and what is known at its end. */
export interface Path {
  readonly block: Block;
  readonly memory: MemoryLog;
  readonly state: FrameState | null;
  frequency: number;
  readonly slots: Slots;
}

/** A loop whose back edges are still to come, and the slots that its phis stand for. */
export interface OpenLoop {
  readonly header: Block;
  readonly slots: readonly number[];
}

/** A guess at how many times a loop goes round. */
const LOOP_WEIGHT = 8;

/** Builds a graph's control flow: guards, branches, merges and loops. */
export abstract class GraphBuilder extends NodeBuilder {
  memory: MemoryLog = null;
  frequency = 1;
  /**
   * Where guards deoptimise to. Any point since the last effect will do, as the interpreter can repeat what came after it;
   * so guards share a state, and with it their code for deoptimising.
   */
  state: FrameState | null = null;

  /** Describes the frames before the instruction that is being parsed. */
  protected abstract snapshot(): FrameState;

  /** A merge or a loop's header has got its phis, and has no other nodes yet. */
  protected phisAdded?(block: Block, isLoop: boolean): void;

  /** Deoptimises if the condition holds. */
  guard(condition: Node, cause: Cause): void {
    const test = this.known(condition);
    if (intValue(test) === 0 || this.mergeRangeCheck(test, cause)) return;
    this.withState(this.append("guard", ValueType.none, [test], cause));
    this.assume(test, false);
  }

  /** Always deoptimises. */
  trap(cause: Cause): void {
    this.guard(this.int(1), cause);
    this.block = null;
  }

  anchor(): void {
    this.withState(this.append("anchor", ValueType.none, [], null));
  }

  /** Ends the block with a two-way branch. A side that cannot be taken gets no path. */
  branch(condition: Node, probability: number, slots: Slots): [ifTrue: Path | null, ifFalse: Path | null] {
    const test = this.known(condition);
    if (this.isNonZero(test)) return [this.suspend(slots), null];
    if (test.kind === "constant") return [null, this.suspend(slots)];
    // The likelier side comes first in the code.
    if (probability < 0.5) return this.branch(test.isZero() as Node, 1 - probability, slots).reverse() as [Path, Path];
    const paths = this.fork("branch", test, [probability, 1 - probability], slots);
    for (let side = 0; side < 2; side++) {
      this.block = paths[side].block;
      this.assume(test, side === 0);
    }
    this.block = null;
    return [paths[0], paths[1]];
  }

  fork(ending: "branch" | "switch", control: Node, probabilities: readonly number[], slots: Slots): Path[] {
    const from = this.suspend(slots);
    from.block.ending = ending;
    from.block.control = control;
    return mapped(probabilities, (probability) => {
      const frequency = from.frequency * probability;
      const block = new Block(from.block, frequency);
      from.block.linkTo(block);
      return { block, memory: from.memory, state: from.state, frequency, slots: slots.slice() };
    });
  }

  return(value: Node | null): void {
    this.block!.ending = "return";
    this.block!.control = value;
    this.block = null;
  }

  suspend(slots: Slots): Path {
    const path = { block: this.block!, memory: this.memory, state: this.state, frequency: this.frequency, slots };
    this.block = null;
    return path;
  }

  /** Goes on where the paths meet, and returns the slots there. A slot that is dead on any path, or of two types, is dead. */
  resume(paths: readonly Path[]): Slots {
    const first = paths[0];
    ({ memory: this.memory, state: this.state, frequency: this.frequency } = first);
    if (paths.length === 1) {
      this.enter(first.block);
      return first.slots;
    }
    this.state = null;
    let dominator = first.block;
    for (let i = 1; i < paths.length; i++) {
      this.frequency += paths[i].frequency;
      this.memory = mergeLogs(this.memory, paths[i].memory);
      dominator = commonDominator(dominator, paths[i].block);
    }
    const merge = new Block(dominator, this.frequency);
    for (const path of paths) jump(path.block, merge);
    this.enter(merge);
    const slots = mapped(first.slots, (value, slot) => {
      if (!value || paths.every((path) => path.slots[slot] === value)) return value;
      const inputs = mapped(paths, (path) => path.slots[slot]);
      return inputs.every((input) => isLike(input, value)) ? this.phi(merge, inputs) : null;
    });
    this.phisAdded?.(merge, false);
    return slots;
  }

  /** Starts a loop. The slots that `varies` names get phis, to which `closeLoop` adds the other inputs. */
  openLoop(slots: Slots, varies: (slot: number) => boolean): OpenLoop {
    this.state = null;
    this.anchor();
    this.frequency *= LOOP_WEIGHT;
    const header = new Block(this.block, this.frequency);
    jump(this.block!, header);
    this.enter(header);
    this.memory = this.state = null;
    const varying: number[] = [];
    slots.forEach((value, slot) => {
      if (!value || !varies(slot)) return;
      slots[slot] = this.phi(header, [value]);
      slots[slot].isNonNull = false;
      varying.push(slot);
    });
    this.phisAdded?.(header, true);
    this.withState(this.append("poll", ValueType.none, [this.int(1)], null));
    return { header, slots: varying };
  }

  closeLoop({ header, slots }: OpenLoop, path: Path): void {
    jump(path.block, header);
    slots.forEach((slot, index) => {
      const [phi, value] = [header.phis[index], path.slots[slot]];
      // Verified code never reads a slot that comes round with another type.
      phi.inputs.push(isLike(value, phi) ? value : phi);
    });
  }

  /**
   * The library writes a bounds check as `index < 0 || index >= length`. As one unsigned comparison, it can move out of a
   * loop, and settles the array's own check. Returns whether `test` was the second half of one.
   */
  private mergeRangeCheck(test: Node, cause: Cause): boolean {
    if (!test.is(IS_ZERO) || !test.inputs[0].is(LESS)) return false;
    const [index, length] = test.inputs[0].inputs;
    const { nodes } = this.block!;
    const isFirstHalf = ({ kind, inputs: [fails] }: Node): boolean =>
      kind === "guard" && fails.is(LESS) && fails.inputs[0] === index && intValue(fails.inputs[1]) === 0;
    const canBePassed = (node: Node): boolean =>
      node.kind === "load" ? node.data.region !== Region.anywhere : node.kind === "pure" || node.kind === "guard";
    const at = nodes.findLastIndex((node) => isFirstHalf(node) || !canBePassed(node));
    if (at < 0 || !isFirstHalf(nodes[at]) || nodes[at].state !== this.state || index === length) return false;
    nodes.splice(at, 1);
    this.guard(length.lt(0) as Node, cause);
    this.guard(index.below(length).isZero() as Node, cause);
    this.assume(test, false);
    return true;
  }

  protected withState<Stateful extends Node>(node: Stateful): Stateful {
    node.state = this.state ??= this.snapshot();
    return node;
  }
}

function isLike(value: Node | null, other: Node): value is Node {
  return value?.type === other.type && value.isReference === other.isReference;
}

function jump(from: Block, to: Block): void {
  from.ending = "goto";
  from.linkTo(to);
}
