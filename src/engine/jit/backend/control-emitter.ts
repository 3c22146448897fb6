import type { FunctionBuilder, Label } from "../../../wasm/function-builder.js";
import type { Loop } from "../ir/flow.js";
import type { Block, Graph } from "../ir/graph.js";
import { phiInputs } from "./fusion.js";
import type { NodeEmitter } from "./node-emitter.js";

/**
 * Writes a graph's blocks as Wasm's structured control flow. Each loop, and the function, starts by opening a Wasm block
 * for every one of its own blocks that is jumped to, which ends just where that block begins.
 */
export class ControlEmitter {
  private readonly blocks: Block[];
  private readonly forwardLabels = new Map<Block, Label>();
  private readonly loopLabels = new Map<Block, Label>();
  private readonly jumpedTo = new Set<Block>();

  constructor(
    graph: Graph,
    private readonly f: FunctionBuilder,
    private readonly nodes: NodeEmitter,
  ) {
    this.blocks = graph.blocks.filter((block) => !isDetour(block));
    this.blocks.forEach((block, index) => {
      const targets = block.successors.map(destination).filter((target) => target.order > block.order);
      const fallsThrough =
        block.ending !== "switch" && targets.filter((target) => target === this.blocks[index + 1]).length === 1;
      for (const target of targets) if (!fallsThrough || target !== this.blocks[index + 1]) this.jumpedTo.add(target);
    });
  }

  emit(): void {
    const { f } = this;
    const open: Loop<Block>[] = [];
    this.openLabels(null);
    this.blocks.forEach((block, index) => {
      while (open.length > 0 && open.at(-1)!.members.at(-1)!.order < block.order) {
        open.pop();
        f.close();
      }
      if (this.jumpedTo.has(block)) f.close();
      if (block.isLoopHeader) {
        this.loopLabels.set(block, f.open("loop"));
        open.push(block.loop!);
        this.openLabels(block.loop);
      }
      for (const node of block.nodes) this.nodes.statement(node);
      this.emitEnding(block, this.blocks[index + 1]);
    });
    open.forEach(() => f.close());
  }

  private openLabels(region: Loop<Block> | null): void {
    const own = [...this.jumpedTo].filter((block) => (block.isLoopHeader ? block.loop!.parent : block.loop) === region);
    for (const block of own.sort((one, other) => other.order - one.order))
      this.forwardLabels.set(block, this.f.open("block"));
  }

  private emitEnding(block: Block, next: Block | undefined): void {
    const { f, nodes } = this;
    const targets = block.successors.map(destination);
    const labelOf = (target: Block): Label =>
      (target.order > block.order ? this.forwardLabels : this.loopLabels).get(target)!;
    const jump = (target: Block): void => {
      if (target !== next) f.branch(labelOf(target));
    };
    switch (block.ending) {
      case "goto":
        nodes.assignPhis(block.successors[0].phis, phiInputs(block));
        return jump(targets[0]);
      case "branch": {
        const isInverted = targets[0] === next;
        const [taken, other] = isInverted ? block.successors.toReversed() : block.successors;
        // A loop's exit is rare, but what follows the loop is not.
        const leavesLoop = taken.loop !== other.loop;
        nodes.branchIf(
          block.control!,
          !isInverted,
          labelOf(destination(taken)),
          leavesLoop ? 0.5 : taken.frequency / (taken.frequency + other.frequency),
        );
        return jump(targets[isInverted ? 0 : 1]);
      }
      case "switch":
        return f.branchTable(
          nodes.expression(block.control!),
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
