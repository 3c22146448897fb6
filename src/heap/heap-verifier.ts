import { HEAP_START, hex, METADATA_START } from "../memory/address-map.js";
import type { Memory } from "../memory/memory.js";
import { ClassRecord, ObjectKind } from "../memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../memory/object-layout.js";
import { WORD } from "../memory/record.js";
import { isReferenceKind, objectSize, toAddress, toIndex } from "./objects.js";
import { type ReferenceProcessor, updatePendingReferences } from "./references.js";
import type { Forward, RootSet } from "./roots.js";
import type { Space, Spaces } from "./spaces.js";

/** Checks every header, reference and root, and the card table. It is written to be plainly right, not quick. */
export class HeapVerifier {
  /** For each space, a flag for each place at which an object could start. */
  private starts: { space: Space; flags: Uint8Array }[] = [];
  private moment = "";

  constructor(
    private readonly memory: Memory,
    private readonly spaces: Spaces,
    private readonly roots: RootSet,
    private readonly references: ReferenceProcessor,
  ) {}

  /** Throws at the first fault. `moment` goes into the message. */
  verify(moment: string): void {
    this.moment = moment;
    this.starts = this.spaces.occupied.map((space) => ({ space, flags: this.checkHeaders(space) }));
    for (const space of this.spaces.occupied) {
      for (let object = space.start; object < space.top; object += objectSize(this.memory, object)) {
        this.checkSlots(object);
      }
    }
    this.checkRoots();
  }

  private fail(problem: string): never {
    throw new Error(`The heap is corrupt ${this.moment}: ${problem}`);
  }

  private checkHeaders(space: Space): Uint8Array {
    if (space.used < 0 || space.used > space.capacity) this.fail(`the top ${hex(space.top)} is outside its space`);
    const flags = new Uint8Array(space.used / OBJECT_ALIGNMENT);
    for (let object = space.start; object < space.top;) {
      this.checkClass(object);
      const size = objectSize(this.memory, object);
      if (size < ObjectHeader.end || size % OBJECT_ALIGNMENT !== 0 || object + size > space.top) {
        this.fail(`the object at ${hex(object)} has the impossible size ${size}`);
      }
      if (space === this.spaces.old) this.checkObjectStart(object, object + size);
      flags[(object - space.start) / OBJECT_ALIGNMENT] = 1;
      object += size;
    }
    return flags;
  }

  private checkClass(object: number): void {
    const type = this.memory.word(object + ObjectHeader.class);
    const isRecord = type >= METADATA_START && type < HEAP_START && type % OBJECT_ALIGNMENT === 0;
    if (!isRecord || this.memory.word(type + ClassRecord.kind) > ObjectKind.phantomReference) {
      this.fail(`the object at ${hex(object)} has ${hex(type)} for a class`);
    }
  }

  /** The card that holds an object's last word must lead to that object, or to an earlier one on the same card. */
  private checkObjectStart(object: number, end: number): void {
    const { cards, old } = this.spaces;
    const first = toAddress(cards.firstObjectOnCard(toIndex(end - WORD)));
    const isShared = first >= old.start && first === toAddress(cards.firstObjectOnCard(toIndex(object)));
    if (first !== object && !(first < object && isShared)) this.fail(`no card leads to the object at ${hex(object)}`);
  }

  private checkSlots(object: number): void {
    const { memory } = this;
    const type = memory.word(object + ObjectHeader.class);
    const kind = memory.word(type + ClassRecord.kind);
    if (kind === ObjectKind.referenceArray) {
      const length = memory.word(object + ArrayHeader.length);
      for (let i = 0; i < length; i++) this.checkSlot(object, ArrayHeader.end + i * WORD);
    } else if (kind !== ObjectKind.primitiveArray) {
      const map = memory.word(type + ClassRecord.referenceMap);
      for (let i = 1; i <= memory.word(map); i++) this.checkSlot(object, memory.word(map + i * WORD));
      if (isReferenceKind(kind)) this.checkSlot(object, this.references.referentOffset);
    }
  }

  private checkSlot(object: number, offset: number): void {
    const { old, cards } = this.spaces;
    const target = this.memory.word(object + offset);
    if (target === 0) return;
    const isObject = this.isObject(target);
    if (isObject && (object < old.start || target >= old.start || cards.isDirty(toIndex(object + offset)))) return;
    const type = this.memory.word(object + ObjectHeader.class);
    const slot = `offset ${offset} of ${hex(object)} (class id ${this.memory.word(type + ClassRecord.id)})`;
    this.fail(`${slot} holds ${hex(target)}, which ${isObject ? "is young, but its card is clean" : "is no object"}`);
  }

  private checkRoots(): void {
    const { roots } = this;
    const check =
      (root: string): Forward =>
      (reference) =>
        this.isObject(reference) ? reference : this.fail(`${root} holds ${hex(reference)}, which is no object`);
    roots.updateStrong(check("a strong root"));
    for (const arena of roots.unloadableArenas()) roots.updateArena(arena, check(`the arena at ${hex(arena)}`));
    updatePendingReferences(this.memory, check("the list of pending references"));
    roots.updateWeak(check("a weak root"));
  }

  private isObject(address: number): boolean {
    for (const { space, flags } of this.starts) {
      if (address >= space.start && address < space.top) return flags[(address - space.start) / OBJECT_ALIGNMENT] === 1;
    }
    return false;
  }
}
