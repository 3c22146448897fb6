import type { Label } from "../../../wasm/function-builder.js";
import { Relocation } from "../compiled-code.js";
import { isInLoop, type Loop } from "../ir/flow.js";
import type { Block, Graph } from "../ir/graph.js";
import { filtered, mapped } from "../ir/lists.js";
import type { CodeWriter } from "./code-writer.js";
import type { NodeEmitter } from "./node-emitter.js";
import { phiInputs } from "./schedule.js";

/**
 * Writes a graph's blocks as Wasm's structured control flow. Each loop, and the function, starts by opening a Wasm block
 * for every one of its own blocks that is jumped to, which ends just where that block begins.
 * No code runs off a loop's end, so that the linker can enter a loop in the middle and put the whole loop after it.
 */
export class ControlEmitter {
  private readonly blocks: Block[];
  private readonly forwardLabels = new Map<Block, Label>();
  private readonly loopLabels = new Map<Block, Label>();
  private readonly jumpedTo = new Set<Block>();

  constructor(
    graph: Graph,
    private readonly f: CodeWriter,
    private readonly nodes: NodeEmitter,
  ) {
    this.blocks = graph.blocks.filter((block) => !isDetour(block));
    this.blocks.forEach((block, index) => {
      const targets = filtered(mapped(block.successors, destination), (target) => target.order > block.order);
      const next = this.fallThroughFrom(index);
      const fallsThrough = block.ending !== "switch" && targets.filter((target) => target === next).length === 1;
      for (const target of targets) if (!fallsThrough || target !== next) this.jumpedTo.add(target);
    });
  }

  emit(): void {
    const { f } = this;
    const open: Loop<Block>[] = [];
    this.openLabels(null);
    this.blocks.forEach((block, index) => {
      while (open.length > 0 && open.at(-1)!.members.at(-1)!.order < block.order) {
        open.pop();
        this.closeLoop();
      }
      if (this.jumpedTo.has(block)) f.close();
      if (block.isLoopHeader) {
        f.relocate(Relocation.loopStart);
        this.loopLabels.set(block, f.open("loop"));
        open.push(block.loop!);
        this.openLabels(block.loop);
      }
      for (const node of block.nodes) this.nodes.statement(node);
      this.emitEnding(block, this.fallThroughFrom(index));
    });
    open.forEach(() => this.closeLoop());
  }

  private fallThroughFrom(index: number): Block | undefined {
    const [{ loop }, next] = [this.blocks[index], this.blocks.at(index + 1)];
    return next && (!loop || isInLoop(next, loop)) ? next : undefined;
  }

  private closeLoop(): void {
    this.f.close();
    this.f.relocate(Relocation.loopEnd);
  }

  private openLabels(region: Loop<Block> | null): void {
    const own = [...this.jumpedTo].filter((block) => (block.isLoopHeader ? block.loop!.parent : block.loop) === region);
    for (const block of own.sort((one, other) => other.order - one.order))
      this.forwardLabels.set(block, this.f.open("block"));
  }

  private emitEnding(block: Block, next: Block | undefined): void {
    const { f, nodes } = this;
    const targets = mapped(block.successors, destination);
    const labelOf = (target: Block): Label =>
      (target.order > block.order ? this.forwardLabels : this.loopLabels).get(target)!;
    const jump = (target: Block): void => {
      if (target !== next) f.branch(labelOf(target));
    };
    switch (block.ending) {
      case "goto":
        nodes.values.assignPhis(block.successors[0].phis, phiInputs(block));
        return jump(targets[0]);
      case "branch": {
        const isInverted = targets[0] === next;
        const [taken, other] = isInverted ? block.successors.toReversed() : block.successors;
        // A loop's exit is rare, but what follows the loop is not.
        const leavesLoop = taken.loop !== other.loop;
        nodes.values.branchIf(
          block.control!,
          !isInverted,
          labelOf(destination(taken)),
          leavesLoop ? 0.5 : taken.frequency / (taken.frequency + other.frequency),
        );
        return jump(targets[isInverted ? 0 : 1]);
      }
      case "switch":
        return f.branchTable(
          nodes.values.expression(block.control!),
          block.table!.map((index) => labelOf(targets[index])),
          labelOf(targets.at(-1)!),
        );
      case "return":
        return nodes.return(block.control);
      case "unreachable":
        return f.unreachable();
    }
  }
}

/** A block that only passes control on. */
function isDetour(block: Block): boolean {
  return (
    block.ending === "goto" &&
    block.nodes.length === 0 &&
    block.predecessors.length === 1 &&
    block.successors[0].phis.length === 0
  );
}

function destination(block: Block): Block {
  while (isDetour(block)) block = block.successors[0];
  return block;
}
