import type { Field } from "../../classes/field.js";
import type { JavaClass } from "../../classes/java-class.js";
import { attributeBytes, sourceFile } from "../../classfile/attributes.js";
import { instructionsOf } from "../../classfile/bytecode.js";
import type { PlacedFrame } from "../../engine/runtime/stack-editing.js";
import type { BacktraceFrame } from "../../threads/backtrace.js";
import { EventKind, fail } from "./constants.js";
import type { PacketReader } from "./packet-reader.js";
import type { PacketWriter } from "./packet-writer.js";
import { currentFormOf, type Registry } from "./registry.js";
import { Step } from "./step.js";
import { currentThreadObject, receiverOf } from "./threads.js";

/** Something that has happened on the running thread, as far as filters look at it. */
export interface Occurrence {
  readonly kind: number;
  /** The class of the place, or the one that is prepared or unloaded. */
  readonly type?: JavaClass;
  readonly frame?: PlacedFrame;
  readonly exception?: { readonly type: JavaClass; readonly isCaught: boolean };
  readonly field?: Field;
  /** The address of the object whose field it is. */
  readonly owner?: number;
  /** Writes what follows the request's id. */
  write(out: PacketWriter): void;
}

const Modifier = {
  count: 1,
  thread: 3,
  classOnly: 4,
  classMatch: 5,
  classExclude: 6,
  location: 7,
  exception: 8,
  field: 9,
  step: 10,
  instance: 11,
  sourceName: 12,
  platformThreads: 13,
} as const;

/** One `EventRequest.Set`. */
export class EventRequest {
  readonly kind: number;
  readonly policy: number;
  location: BacktraceFrame | null = null;
  field: Field | null = null;
  step: Step | null = null;
  isSpent = false;
  /** The classes that it names, with whose unloading it goes. */
  readonly types: JavaClass[] = [];
  /** In the debugger's order, which matters as a count counts only what the filters before it have passed. */
  private readonly filters: ((occurrence: Occurrence) => boolean)[] = [];
  private readonly classFilters: ((type: JavaClass) => boolean)[] = [];

  constructor(
    readonly id: number,
    input: PacketReader,
    private readonly registry: Registry,
  ) {
    this.kind = input.byte();
    this.policy = input.byte();
    if (!Object.values<number>(EventKind).includes(this.kind)) fail("invalidEventType");
    input.list(() => this.readModifier(input));
  }

  /** It counts the occurrence, and may be spent by it. */
  accepts(occurrence: Occurrence): boolean {
    return occurrence.kind === this.kind && !this.isSpent && this.filters.every((passes) => passes(occurrence));
  }

  mayAccept(type: JavaClass): boolean {
    return this.classFilters.every((passes) => passes(type));
  }

  private readModifier(input: PacketReader): void {
    const { filters } = this;
    const { env, objects } = this.registry;
    const modifier = input.byte();
    switch (modifier) {
      case Modifier.count: {
        let left = input.int();
        if (left <= 0) fail("invalidCount");
        return void filters.push(() => (this.isSpent = --left === 0));
      }
      case Modifier.thread: {
        const id = objects.idOf(input.thread().address);
        return void filters.push(() => objects.addressOf(id) === currentThreadObject(env));
      }
      case Modifier.classOnly: {
        const wanted = this.naming(input.type());
        return this.filterClasses((type) => type.isSubtypeOf(wanted));
      }
      case Modifier.classMatch:
      case Modifier.classExclude: {
        const pattern = input.text();
        return this.filterClasses((type) => matches(pattern, type.externalName) === (modifier === Modifier.classMatch));
      }
      case Modifier.location: {
        const { method, bci } = (this.location = input.location());
        if (!method.info.code || ![...instructionsOf(method.code)].includes(bci)) fail("invalidLocation");
        this.naming(method.holder);
        return void filters.push(({ frame }) => frame?.bci === bci && currentFormOf(frame.method) === method);
      }
      case Modifier.exception: {
        const [wanted, ifCaught, ifUncaught] = [input.typeOrNull(), input.byte() !== 0, input.byte() !== 0];
        if (wanted) this.naming(wanted);
        return void filters.push(
          ({ exception }) =>
            !!exception &&
            (exception.isCaught ? ifCaught : ifUncaught) &&
            (!wanted || exception.type.isSubclassOf(wanted)),
        );
      }
      case Modifier.field:
        this.naming(input.type());
        this.field = input.field();
        return void filters.push(({ field }) => field === this.field);
      case Modifier.step: {
        const step = (this.step = new Step(this.registry, input.thread(), input.int(), input.int()));
        return void filters.push(({ frame }) => !!frame && step.isOverAt(frame, (type) => this.mayAccept(type)));
      }
      case Modifier.instance: {
        const id = objects.idOf(input.objectOrNull().address);
        return void filters.push(
          ({ owner, frame }) =>
            id === 0 || (owner ?? (frame && receiverOf(env, frame))) === (objects.addressOf(id) || -1),
        );
      }
      case Modifier.sourceName: {
        const pattern = input.text();
        return this.filterClasses((type) => sourceNamesOf(type).some((name) => matches(pattern, name)));
      }
      case Modifier.platformThreads:
        return void filters.push(() => env.thread.virtualFrames === 0);
      default:
        fail("illegalArgument");
    }
  }

  private naming(type: JavaClass): JavaClass {
    this.types.push(type);
    return type;
  }

  private filterClasses(passes: (type: JavaClass) => boolean): void {
    this.classFilters.push(passes);
    this.filters.push(({ type }) => !type || passes(type));
  }
}

/** A pattern may begin or end with a star. */
function matches(pattern: string, name: string): boolean {
  if (pattern.startsWith("*")) return name.endsWith(pattern.slice(1));
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

/** Its source file, and those in the file sections of its source map (JSR 45). */
function sourceNamesOf({ classFile }: JavaClass): string[] {
  if (!classFile) return [];
  const map = new TextDecoder().decode(attributeBytes(classFile, classFile, "SourceDebugExtension") ?? undefined);
  return [sourceFile(classFile) ?? [], Array.from(map.matchAll(/^(?:\+ *)?\d+ +(.+)$/gm), ([, name]) => name)].flat();
}
