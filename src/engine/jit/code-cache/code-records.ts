import type { Arena } from "../../../classes/arena.js";
import type { MethodArea } from "../../../classes/method-area.js";
import { SafepointRecord } from "../../../memory/frame-layout.js";
import type { StackMaps } from "../../../threads/stack-maps.js";
import { NumberReader } from "../../../wasm/number-reader.js";
import type { CompiledCode } from "../compiled-code.js";
import { Bailout } from "../ir/flow.js";
import { addressOf, arenaOf, type Binding, Datum, type Entity, HeapConstant } from "../vm-interface/symbols.js";
import { type BoundSymbol, InstalledCode } from "./installed-code.js";
import type { Method } from "../../../classes/method.js";

/** Gives installed code what it needs in the linear memory, and takes it back: safepoint records, and roots for its constants. */
export class CodeRecords {
  private readonly freeNumbers: number[] = [];
  private readonly freeRoots = new WeakMap<Arena, number[]>();

  constructor(
    private readonly area: MethodArea,
    private readonly stackMaps: StackMaps,
  ) {}

  create(id: number, compiled: CompiledCode, { entities, dependencies }: Binding): InstalledCode {
    const { memory, allocator } = this.area;
    const frameSizes = [];
    for (const table = new NumberReader(compiled.safepoints); !table.isAtEnd; frameSizes.push(table.next()))
      table.next();
    const symbols = entities.map((entity) => this.bind(entity));
    const records = allocator.allocate((frameSizes.length + 1) * SafepointRecord.end);
    if (records === 0) throw new Bailout("the method area is full");
    const number = this.freeNumbers.pop() ?? this.stackMaps.codes.length;
    frameSizes.forEach((frameBytes, index) => {
      const record = records + index * SafepointRecord.end;
      memory.setWord(record + SafepointRecord.code, number);
      memory.setWord(record + SafepointRecord.frameBytes, frameBytes);
      memory.setWord(record + SafepointRecord.resumeEntry, 0);
    });
    return (this.stackMaps.codes[number] = new InstalledCode(
      id,
      entities[0] as Method,
      compiled,
      symbols,
      dependencies,
      records,
      number,
    ));
  }

  /** No frame of the code is left. */
  free({ symbols, records, number }: InstalledCode): void {
    const { memory, allocator, unloadableArenas } = this.area;
    for (const { arena, word, ownsRoot } of symbols) {
      if (!ownsRoot || !(arena.isPermanent || unloadableArenas.get(arena.address) === arena)) continue;
      memory.setWord(word, 0);
      (this.freeRoots.get(arena) ?? this.freeRoots.set(arena, []).get(arena)!).push(word);
    }
    allocator.free(records);
    this.stackMaps.codes[number] = null;
    this.freeNumbers.push(number);
  }

  private bind(entity: Entity): BoundSymbol {
    const arena = arenaOf(entity);
    if (entity instanceof Datum)
      return { member: null, arena, word: entity.low, highWord: entity.high, ownsRoot: false };
    if (!(entity instanceof HeapConstant))
      return { member: entity, arena, word: addressOf(entity), highWord: 0, ownsRoot: false };
    const word = entity.slot || (this.freeRoots.get(arena)?.pop() ?? arena.allocateRoot());
    this.area.memory.setWord(word, entity.handle.address);
    return { member: null, arena, word, highWord: 0, ownsRoot: entity.slot === 0 };
  }
}
