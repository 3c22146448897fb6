/**
 * All that the compiler may ask of the VM. Null is the answer that tells it nothing, and so needs no checking later.
 * A question may count on those that were asked before it: they are asked again in order, up to the first that fails.
 */
import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { resolvedEntry, resolveLoadedClass } from "../../../classes/linking/class-resolution.js";
import { findLoadedClass } from "../../../classes/linking/quiet-resolution.js";
import { selectQuietly } from "../../../classes/linking/selection.js";
import type { MethodArea } from "../../../classes/method-area.js";
import type { Method } from "../../../classes/method.js";
import { identityHash } from "../../../classes/objects/identity-hash.js";
import { constantIndex } from "../../../classfile/bytecode.js";
import { Op } from "../../../classfile/opcodes.js";
import { HEAP_START, METADATA_START } from "../../../memory/address-map.js";
import { MethodRecord, MethodTrait } from "../../../memory/metadata-layout.js";
import { WORD } from "../../../memory/record.js";
import { DataWord } from "../../instructions/instruction-data.js";
import type { Service } from "../../linkage.js";
import { executableOpcode, dataWord } from "./profile.js";
import { addressOf, arenaOf, Datum, type Dependency, type Entity, HeapConstant } from "./symbols.js";

/** What the questions need of the rest of the engine. None of it runs Java, or changes what a program can see. */
export interface Runtime {
  readonly area: MethodArea;
  /** Gives a method its executable bytecode. */
  readonly prepare: (method: Method) => void;
  /** Rewrites an instruction to its quick form, if all that it names is loaded and initialised. Says whether it has one now. */
  readonly quicken: (method: Method, bci: number) => boolean;
  /** The root slot of the exception that compiled code may throw here without making one, or 0. */
  preallocatedException(method: Method, bci: number, service: Service): number;
  /** Any loaded class with this name and fingerprint. A hidden class's name is empty. */
  findClass(name: string, fingerprint: string): JavaClass | undefined;
}

/** One series of questions. */
export class Inquiry {
  readonly area: MethodArea;
  readonly dependencies = new Set<Dependency>();
  /** While compiling: the class that `classLike` is asked about. */
  profiled: JavaClass | null = null;
  private readonly objects: HeapConstant[] = [];

  constructor(readonly runtime: Runtime) {
    this.area = runtime.area;
  }

  /** The same object is always the same entity. `isRoot` says that `slot` is a root that will never change. */
  objectAt(slot: number, owner: Entity, isRoot: boolean): HeapConstant | 0 {
    const address = this.area.memory.view.getUint32(slot, true);
    if (address === 0) return 0;
    let object = this.objects.find(({ handle }) => handle.address === address);
    if (!object)
      this.objects.push(
        (object = new HeapConstant(this.area.objects.handle(address), arenaOf(owner), isRoot ? slot : 0)),
      );
    return object;
  }

  /** A word of the VM's own is a class, another address in the method area, or a plain number. */
  wordAt(address: number, owner: Entity): JavaClass | Datum | number {
    const word = this.area.memory.view.getInt32(address, true);
    if (word < METADATA_START || word >= HEAP_START) return word;
    return this.area.findClassAt(word) ?? new Datum(arenaOf(owner), word);
  }

  /** The `1 << shift` bytes there, unless they are all zero and may yet be set. */
  datumAt(address: number, owner: Entity, shift: number, mayBeUnset: number): Datum | null {
    const { view } = this.area.memory;
    const low = view.getInt32(address, true) & (shift < 2 ? (1 << (8 << shift)) - 1 : -1);
    const high = shift === 3 ? view.getInt32(address + WORD, true) : 0;
    return mayBeUnset && (low | high) === 0 ? null : new Datum(arenaOf(owner), low, high);
  }

  /** While its initialiser runs, a class is usable only until another thread does. */
  use<Member extends JavaClass | Method | Field>(member: Member, type: JavaClass): Member {
    if (!type.isInitialized) this.dependencies.add(type);
    return member;
  }
}

export const QUESTIONS = {
  /** 1, once the method has frames of a known size and can be deoptimised into. */
  prepared({ runtime }: Inquiry, method: Method) {
    if (method.word(MethodRecord.bytecode) === 0) runtime.prepare(method);
    return 1;
  },

  /** The opcode of the instruction's quick form. */
  quickForm: ({ runtime }: Inquiry, method: Method, bci: number) =>
    runtime.quicken(method, bci) ? executableOpcode(method, bci) : null,

  /** What an instruction in its quick form was resolved to. For a constant, that is where its value is. */
  operand(inquiry: Inquiry, method: Method, bci: number): Entity {
    const { area } = inquiry;
    const { bytecode } = method.code;
    const opcode = bytecode[bci];
    const resolved = dataWord(method, bci, DataWord.resolved);
    if (opcode <= Op.ldc2_w) return new Datum(method.holder.arena, resolved);
    if (opcode <= Op.putfield) {
      const field = area.fieldAt(resolvedEntry(method.holder, constantIndex(bytecode, bci)));
      return field.isStatic ? inquiry.use(field, field.holder) : field;
    }
    if (opcode > Op.invokedynamic) {
      const type = area.classAt(resolved);
      return opcode === Op.new ? inquiry.use(type, type) : type;
    }
    const callee = area.methodAt(resolved);
    return opcode === Op.invokestatic ? inquiry.use(callee, callee.holder) : callee;
  },

  /** The interface that the receiver of a call must implement. */
  namedInterface: ({ area }: Inquiry, method: Method, bci: number) =>
    area.classAt(dataWord(method, bci, DataWord.interface)),

  /** The extra argument of a linked call, or 0. */
  appendix(inquiry: Inquiry, method: Method, bci: number) {
    const slot = dataWord(method, bci, DataWord.appendixSlot);
    return slot === 0 ? 0 : inquiry.objectAt(slot, method, true);
  },

  /** The class at an index of the method's constant pool. */
  classEntry: (_: Inquiry, method: Method, index: number) => resolveLoadedClass(method.holder, index),

  /** The class that a name in the member's descriptor stands for. */
  classNamed: ({ area }: Inquiry, member: Method | Field, name: string) =>
    findLoadedClass(area, member.holder.loader, name) ?? null,

  /** A class that a profile has seen. Code only ever compares with it, so any that is like it will do. */
  classLike: ({ runtime, profiled }: Inquiry, _: Method, name: string, fingerprint: string) =>
    profiled ?? runtime.findClass(name, fingerprint) ?? null,

  holder: (_: Inquiry, member: Method | Field) => member.holder,
  isInitialized: (_: Inquiry, type: JavaClass) => (type.isInitialized ? 1 : null),
  isSubtype: (_: Inquiry, type: JavaClass, supertype: JavaClass) => Number(type.isSubtypeOf(supertype)),
  fieldOffset: (_: Inquiry, field: Field) => field.offset,
  vtableOffset: (_: Inquiry, method: Method) => method.word(MethodRecord.vtableOffset),

  /** JVMS §5.4.6, for a receiver of exactly this class. Null if the call would throw. */
  select: (_: Inquiry, receiver: JavaClass, resolved: Method) => selectQuietly(receiver, resolved),

  /** Class hierarchy analysis: 1 while no linked class overrides the method. */
  isNeverOverridden({ dependencies }: Inquiry, method: Method) {
    if (method.has(MethodTrait.overridden)) return null;
    dependencies.add(method);
    return 1;
  },

  /** A word that never changes: among the globals, or in a record or an object's header. */
  globalWord: (inquiry: Inquiry, method: Method, address: number) => inquiry.wordAt(address, method),
  word: (inquiry: Inquiry, base: Entity, offset: number) => inquiry.wordAt(addressOf(base) + offset, base),

  /** The method whose record a word of an object points at. */
  methodAt: ({ area }: Inquiry, base: HeapConstant, offset: number) =>
    area.methodAt(area.memory.word(addressOf(base) + offset)),

  /** The object that a constant field or element holds, or 0. */
  reference(inquiry: Inquiry, base: Entity, offset: number, mayBeUnset: number) {
    const object = inquiry.objectAt(addressOf(base) + offset, base, !mayBeUnset && !(base instanceof HeapConstant));
    return object === 0 && mayBeUnset ? null : object;
  },

  /** The same for a call site's target, which holds until `CallSite.setTarget`. */
  callSiteTarget(inquiry: Inquiry, callSite: HeapConstant, offset: number) {
    inquiry.dependencies.add(identityHash(inquiry.area.memory, addressOf(callSite)));
    return inquiry.objectAt(addressOf(callSite) + offset, callSite, false) || null;
  },

  /** The primitive value that a constant field or element holds. */
  primitive: (inquiry: Inquiry, base: Entity, offset: number, shift: number, mayBeUnset: number) =>
    inquiry.datumAt(addressOf(base) + offset, base, shift, mayBeUnset),

  /** The bits of such a value. They are stored with the code, so the compiler asks only for those that are the library's. */
  lowBits: (_: Inquiry, datum: Datum) => datum.low,
  highBits: (_: Inquiry, datum: Datum) => datum.high,

  preallocatedException(inquiry: Inquiry, method: Method, bci: number, service: number) {
    const slot = inquiry.runtime.preallocatedException(method, bci, service as Service);
    return slot === 0 ? null : inquiry.objectAt(slot, method, true) || null;
  },
} satisfies Record<string, (inquiry: Inquiry, subject: never, ...operands: never[]) => Answer | null>;

export type Answer = Entity | number;
export type Operand = Entity | number | string;
export type QuestionName = keyof typeof QUESTIONS;
/** A question with its types forgotten, as the log knows it. */
type Question = (inquiry: Inquiry, ...operands: Operand[]) => Answer | null;

/** A question's number in the log is its place here. */
export const QUESTION_LIST = Object.values(QUESTIONS) as Question[];
export const QUESTION_NUMBERS = Object.fromEntries(
  Object.keys(QUESTIONS).map((name, number) => [name, number]),
) as Record<QuestionName, number>;
