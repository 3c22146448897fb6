import type { JavaClass } from "../../../classes/java-class.js";
import { VECTOR } from "../../../memory/address-map.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../../../memory/object-layout.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { classOf } from "../../instructions/builder.js";
import { mirrored } from "../../intrinsics/objects.js";
import { lane } from "../../intrinsics/simd.js";
import type { Parts } from "../../intrinsics/vector-api/lanes.js";
import { booleansOfMask, maskOfBooleans } from "../../intrinsics/vector-api/masks.js";
import { type Species, speciesOf, type VectorBuilder } from "../../intrinsics/vector-api/species.js";
import { type Kind, Kinds } from "../../kinds.js";
import type { FrameState } from "../ir/frame-state.js";
import type { OpenLoop, Slots } from "../ir/graph-builder.js";
import type { Block } from "../ir/graph.js";
import { intValue, type Node } from "../ir/node.js";
import { HeapConstant } from "../vm-interface/symbols.js";
import type { JavaBuilder } from "./java-builder.js";

/** The field that holds a vector's array. */
const PAYLOAD = ObjectHeader.end;
/** Nothing but these stores writes a box, so they have a region of their own and the memory log need not hear of them. */
const REGION = Kinds.W.letter.charCodeAt(0);

interface Contents {
  readonly species: Species;
  readonly parts: Parts;
}

/**
 * The objects of the Vector API. Each operation makes a box for its result, but the next one takes the lanes from here.
 * So only states use most boxes, and scalar replacement removes them. They are value-based: a copy is as good as the original.
 */
export class VectorBoxes implements VectorBuilder {
  private readonly contents = new Map<Node, Contents>();
  /** For each phi of boxes, a box that is made of the phis of their lanes. */
  private readonly standIns = new Map<Node, Node>();

  constructor(readonly b: JavaBuilder) {}

  constantOf(value: Value): number | null {
    return intValue(this.b.known(value as Node));
  }

  speciesOf(mirror: Value): Species | null {
    const { b } = this;
    if (b.known(mirror as Node).kind !== "object") return null;
    const type = b.constantLoads.classAt(mirrored(b, mirror) as Node);
    return type && speciesOf(type);
  }

  unbox(species: Species, object: Value): Parts {
    const { b } = this;
    const known = this.contents.get(object as Node);
    if (known?.species.type === species.type) return known.parts;
    b.guard(classOf(b, object).ne(b.nodeOf(species.type)) as Node, "class");
    const array = b.load({ kind: Kinds.A, region: "anywhere", base: object, offset: PAYLOAD });
    const from = (offset: number): Value =>
      b.load({ kind: Kinds.W, region: "anywhere", base: array, offset: ArrayHeader.end + offset });
    if (species.isMask) return maskOfBooleans(b, species, from);
    return Array.from({ length: species.partCount }, (_, index) => from(index * VECTOR));
  }

  box(species: Species, parts: Parts): Node {
    const { b } = this;
    const { memory } = b;
    const kind = species.isMask ? Kinds.Z : species.kind;
    const arrayClass = b.vm.ask("classNamed", b.vm.method, `[${kind.letter}`) as JavaClass;
    const words = Math.ceil((species.length << kind.shift) / OBJECT_ALIGNMENT);
    const array = b.appendAllocation(arrayClass, ArrayHeader.end + words * OBJECT_ALIGNMENT, species.length);
    const box = b.allocate(b.nodeOf(species.type));
    const store = (storage: Kind, base: Node, offset: number, value: Value): unknown =>
      b.append("store", ValueType.none, [value as Node, base], {
        storage,
        region: REGION,
        shift: 0,
        offset,
        needsBarrier: false,
      });
    const elements = species.isMask ? booleansOfMask(b, species, parts) : parts;
    for (let word = 0; word < words; word++)
      store(Kinds.J, array, ArrayHeader.end + word * OBJECT_ALIGNMENT, lane(elements[word >> 1], "i64x2", word & 1));
    store(Kinds.A, box, PAYLOAD, array);
    b.memory = memory;
    this.contents.set(box, { species, parts });
    return box;
  }

  /** Gives each new phi of boxes phis for its lanes. A loop's phis have only their first input yet. */
  merge(block: Block): void {
    const { b } = this;
    for (let index = 0, count = block.phis.length; index < count; index++) {
      const phi = block.phis[index];
      if (phi.inputs[0].kind !== "object" && !this.contents.has(phi.inputs[0])) continue;
      const [species, ...others] = phi.inputs.map((input) => this.knownSpeciesOf(input));
      if (!species || others.some((other) => other?.type !== species.type)) continue;
      const incoming = phi.inputs.map((input, edge) => {
        b.enter(block.predecessors[edge]);
        return this.unbox(species, input) as Node[];
      });
      b.enter(block);
      const parts = incoming[0].map((_, part) =>
        b.phi(
          block,
          incoming.map((each) => each[part]),
        ),
      );
      this.contents.set(phi, { species, parts });
      phi.isNonNull = true;
      b.bounds.note(phi, { type: species.type, shownBy: block });
      // Nothing but states will use it, so it is never allocated and needs no place to deoptimise to.
      b.state = { method: b.vm.symbolOf(b.vm.method), bci: 0, slots: [], caller: null, virtuals: null, locks: null };
      this.standIns.set(phi, this.box(species, parts));
      b.state = null;
    }
  }

  carriesAny({ header }: OpenLoop): boolean {
    return this.contents.size > 0 && header.phis.some((phi) => this.contents.has(phi));
  }

  /** At the end of a back edge. Code counts on a variable's keeping its species, and leaves at `state` if it does not. */
  carryRound({ header, slots: carried }: OpenLoop, slots: Slots, state: FrameState): void {
    this.b.state = state;
    carried.forEach((slot, index) => {
      const [value, own] = [slots[slot], this.contents.get(header.phis[index])];
      if (!own) return;
      const parts = value?.isReference ? this.unbox(own.species, value) : own.parts;
      own.parts.forEach((phi, part) => (phi as Node).inputs.push(parts[part] as Node));
    });
  }

  /** After a loop. A vector that escapes from here on is then allocated once, not in each iteration. */
  copyAll(slots: Slots): void {
    if (this.contents.size === 0) return;
    slots.forEach((value, slot) => {
      const known = value && this.contents.get(value);
      if (known) slots[slot] = this.box(known.species, known.parts);
    });
  }

  /** Once the graph is whole: a phi of boxes that only states need gives way to its stand-in, and so lets go of its inputs. */
  removePhis(): void {
    const { graph } = this.b;
    if (this.standIns.size === 0) return;
    const need = (value: Node | null): void => {
      if (value && this.standIns.delete(value)) value.inputs.forEach(need);
    };
    for (const block of graph.blocks) {
      for (const node of [...block.phis, ...block.nodes]) if (!this.standIns.has(node)) node.inputs.forEach(need);
      need(block.control);
    }
    for (const [phi, standIn] of this.standIns) graph.replace(phi, standIn);
    graph.applyReplacements();
  }

  /** For a box, or a constant such as a species' zero. */
  private knownSpeciesOf(value: Node): Species | null {
    const entity = this.b.constantLoads.entityOf(value);
    if (!(entity instanceof HeapConstant)) return this.contents.get(value)?.species ?? null;
    // Only a vector's class is worth a question.
    return speciesOf(entity.handle.class) && speciesOf(this.b.exactClassOf(value)!);
  }
}
