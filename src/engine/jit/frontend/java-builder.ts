import { Access } from "../../../classfile/access-flags.js";
import { constantIndex, s1, s2 } from "../../../classfile/bytecode.js";
import { Op } from "../../../classfile/opcodes.js";
import type { Arena } from "../../../classes/arena.js";
import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { resolvedEntry } from "../../../classes/linking/class-resolution.js";
import type { MethodArea } from "../../../classes/method-area.js";
import type { Method } from "../../../classes/method.js";
import { identityHash } from "../../../classes/objects/identity-hash.js";
import { ClassRecord } from "../../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../../memory/object-layout.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { classOf, fixedWord, type Helper, type InstructionBuilder, type Place } from "../../instructions/builder.js";
import { SiteWord } from "../../instructions/site-words.js";
import type { Kind } from "../../kinds.js";
import { newArray } from "../../stubs/allocation.js";
import { isSubtype } from "../../stubs/lookup.js";
import { ANYWHERE, FIXED, type Node } from "../ir/node.js";
import { type Constancy, constancyOf, readNow } from "./constant-memory.js";
import { GraphBuilder } from "./graph-builder.js";
import { recall, record } from "./memory-log.js";
import { classesSeen, siteWord } from "./profile.js";

/** What compiled code counts on: a method's not being overridden, a class's staying usable, or a call site, by its identity hash. */
export type Assumption = Method | JavaClass | number;

export interface InlinedCall {
  readonly method: Method;
  /** 1 for a call in the compiled method itself. */
  readonly depth: number;
}

/** The `InstructionBuilder` that adds to the graph. It knows the heap and the method area, and folds what they make constant. */
export class JavaBuilder extends GraphBuilder implements InstructionBuilder {
  readonly assumptions = new Set<Assumption>();
  /** Each call comes before those inside it. */
  readonly inlined: InlinedCall[] = [];
  /** The instruction that is being parsed. */
  method!: Method;
  bci = 0;
  /** Something has been changed since `state` was taken. */
  private hadEffect = false;

  constructor(
    readonly area: MethodArea,
    /** The profile has misled this method's earlier compilations, so only what has never been resolved is left out. */
    readonly isCautious: boolean,
  ) {
    super();
  }

  /** A slow path repeats the whole instruction, so the state stays good until the next one. */
  beginInstruction(method: Method, bci: number): void {
    this.method = method;
    this.bci = bci;
    this.settleEffects();
  }

  settleEffects(): void {
    if (this.hadEffect) this.state = null;
    this.hadEffect = false;
  }

  /** The code names the class, so it must go if the class is unloaded, or is put out of reach while it is being initialised. */
  dependOn(type: JavaClass): void {
    if (!type.arena.isPermanent || !type.isInitialized) this.assumptions.add(type);
  }

  classConstant(type: JavaClass): Node {
    this.dependOn(type);
    return this.int(type.address);
  }

  /** The class of a value, if it is known exactly. */
  exactClassOf(object: Node): JavaClass | null {
    const type = this.known(classOf(this, object) as Node);
    return type.kind === "constant" && type.value !== 0 ? this.area.classAt(type.number) : null;
  }

  /** The object in a root slot that never changes. */
  objectAt(slot: number, arena: Arena | null): Node {
    const node = this.objectConstant(this.area.memory.word(slot), arena);
    if (node.kind === "object" && node.object.slot === 0) node.object.slot = slot;
    return node;
  }

  immediate(at: number, kind: "u1" | "s1" | "s2"): Node {
    const { bytecode } = this.method.code;
    return this.int(
      kind === "s2"
        ? s2(bytecode, this.bci + at)
        : kind === "u1"
          ? bytecode[this.bci + at]
          : s1(bytecode, this.bci + at),
    );
  }

  resolved(): Node {
    return this.int(siteWord(this.method, this.bci, SiteWord.resolved));
  }

  profiledClassOf(object: Value): Node {
    const type = this.known(classOf(this, object) as Node);
    const seen = type.isConstant || this.isCautious ? [] : classesSeen(this.method, this.bci);
    if (seen.length !== 1) return type;
    const expected = this.classConstant(seen[0]);
    this.guard(type.ne(expected) as Node, "class");
    return expected;
  }

  unresolvedIf(condition: Value): void {
    this.guard(condition as Node, "unreached");
  }

  slowIf(condition: Value): void {
    this.guard(condition as Node, "slow path");
  }

  load(place: Place): Node {
    const { kind } = place;
    const { inputs, offset, region, field } = this.locate(place);
    const [base, index] = inputs;
    const constant = index ? null : this.loadConstant(base, offset, kind, place, field);
    if (constant) return constant;
    const isSame = (node: Node): boolean => node.kind === "load" && node.value === offset && node.storage === kind;
    const known =
      region === FIXED
        ? this.findEqual(inputs, isSame)
        : region === ANYWHERE
          ? null
          : recall(this.memory, region, base, index, offset);
    if (known) return known === "default" ? this.defaultValue(kind) : this.known(known);

    const node = region === FIXED ? this.numbered("load", kind.type, inputs) : this.append("load", kind.type, inputs);
    node.isReference = kind.isReference;
    describeAccess(node, place, offset, region);
    if (region > ANYWHERE) this.memory = record(this.memory, node);
    return node;
  }

  store(place: Place, value: Value): void {
    const { inputs, offset, region } = this.locate(place);
    const node = this.append("store", ValueType.none, [value as Node, ...inputs]);
    describeAccess(node, place, offset, region);
    node.isSpecial = !place.kind.isReference || (value as Node).kind === "constant" || this.isStillInEden(inputs[0]);
    this.memory = region === ANYWHERE ? null : record(this.memory, node);
    this.hadEffect = true;
  }

  call(helper: Helper, ...args: Value[]): Node {
    const inputs = args.map((arg) => this.known(arg as Node));
    const isPure = helper.effect === "pure";
    const equal = isPure ? this.findEqual(inputs, (node) => node.detail === helper) : null;
    if (equal) return this.known(equal);
    const node = isPure ? this.numbered("helper", helper.result, inputs) : this.append("helper", helper.result, inputs);
    node.detail = helper;
    node.isReference = helper.effect === "allocates";
    if (helper.effect === "writes") this.memory = null;
    this.hadEffect ||= helper.effect === "writes" || helper.effect === "locks";
    return node;
  }

  choose(condition: Value, ...computations: (() => Value)[]): Node {
    const ends = this.branch(condition as Node, 0.5, []).flatMap((path, side) => {
      if (!path) return [];
      this.resume([path]);
      return [this.suspend([computations[side]() as Node])];
    });
    return this.resume(ends)[0]!;
  }

  isKnown(value: Value): boolean {
    const node = this.known(value as Node);
    return node.isConstant && node.number !== 0;
  }

  allocate(type: Value): Node {
    const node = this.leaving(this.append("allocate", ValueType.i32, []));
    node.value = (type as Node).value;
    node.isReference = node.isNonNull = true;
    this.dependOn(this.area.classAt(node.number));
    this.memory = record(this.memory, node);
    return node;
  }

  isSubtype(subtypeValue: Value, supertypeValue: Value): Value {
    const [subtype, supertype] = [this.known(subtypeValue as Node), this.known(supertypeValue as Node)];
    if (!supertype.isConstant || supertype.value === 0) return this.call(isSubtype, subtype, supertype);
    const wanted = this.area.classAt(supertype.number);
    if (subtype.isConstant)
      return this.int(Number(subtype.value !== 0 && this.area.classAt(subtype.number).isSubtypeOf(wanted)));
    const isClassOfObject =
      subtype.kind === "load" && subtype.value === ObjectHeader.class && subtype.inputs.length === 1;
    if (wanted.name === "java/lang/Object" && isClassOfObject) return subtype.inputs[0].ne(0);
    if (wanted.elementType.is(Access.final)) return subtype.eq(supertype);
    const offset = wanted.word(ClassRecord.displayOffset);
    return offset === 0 ? this.call(isSubtype, subtype, supertype) : fixedWord(this, subtype, offset).eq(supertype);
  }

  sign(isPositive: Value, isNegative: Value): Value {
    const node = isPositive.sub(isNegative) as Node;
    if (node.inputs[0] === isPositive && node.inputs[1] === isNegative && node.operator?.name === "i32.sub")
      node.isSpecial = true;
    return node;
  }

  keepAlive(object: Value): void {
    this.append("keepAlive", ValueType.none, [object as Node]);
  }

  defaultValue(kind: Kind): Node {
    return kind.isReference ? this.null() : this.constant(kind.type, 0);
  }

  private objectConstant(address: number, arena: Arena | null): Node {
    if (address === 0) return this.null();
    const node = this.intern(`@${address}`, "object", ValueType.i32, address);
    node.detail ??= { slot: 0, arena, isStable: false };
    node.isReference = node.isNonNull = true;
    return node;
  }

  /** Moves a constant index into the offset, and numbers the region. */
  private locate(place: Place): { inputs: Node[]; offset: number; region: number; field: Field | null } {
    const base = this.known(place.base as Node);
    const index = place.index && this.known(place.index as Node);
    const isFolded = index?.kind === "constant" && index.number >= 0 && index.number < 2 ** 24;
    const offset = (place.offset ?? 0) + (isFolded ? index.number << (place.shift ?? 0) : 0);
    const field = place.region === "field" ? this.currentField() : null;
    let region = place.region === "anywhere" ? ANYWHERE : (field?.address ?? FIXED);
    if (place.region === "element") region = place.kind.letter.charCodeAt(0);
    return { inputs: index && !isFolded ? [base, index] : [base], offset, region, field };
  }

  /** Null for `ldc`, which reads its constant as `getstatic` reads a variable. */
  private currentField(): Field | null {
    const { holder, code } = this.method;
    if (code.bytecode[this.bci] < Op.getstatic) return null;
    const field = this.area.fieldAt(resolvedEntry(holder, constantIndex(code.bytecode, this.bci)));
    if (field.isStatic) this.dependOn(field.holder);
    return field;
  }

  private loadConstant(base: Node, offset: number, kind: Kind, { region }: Place, field: Field | null): Node | null {
    if (region === "fixed") {
      if (base.kind === "allocate" && offset === ObjectHeader.class) return this.int(base.number);
      if (base.detail === newArray) return offset === ArrayHeader.length ? base.inputs[1] : base.inputs[0];
    }
    if (!base.isConstant || region === "anywhere") return null;
    const isObject = base.kind === "object";
    const address = (base.number >>> 0) + offset;
    let constancy: Constancy = field ? constancyOf(field) : "constant";
    if (region === "element") {
      // The bounds check before this load may be one that always fails.
      const isInside =
        isObject && offset < ArrayHeader.end + this.area.memory.int(base.number + ArrayHeader.length) * 2 ** kind.shift;
      constancy = isInside && base.object.isStable ? "stable" : "variable";
    }
    // Past a cast that always fails, the object need not have the field.
    if (field && !field.isStatic && !(isObject && this.area.classOfObject(base.number).isSubclassOf(field.holder)))
      return null;
    const arena = isObject
      ? base.object.arena
      : region === "fixed"
        ? null
        : (field?.holder ?? this.method.holder).arena;
    if (constancy === "variable" || (isObject && kind.isReference && !arena)) return null;

    const value = readNow(this.area, address, kind);
    // An instance's constructor may not have set the field yet. A NaN's bits would not survive as a number.
    if ((Number(value) === 0 && (constancy !== "constant" || (isObject && field))) || Number.isNaN(value)) return null;
    if (constancy === "call site") this.assumptions.add(identityHash(this.area.memory, base.number));
    if (!kind.isReference) return this.constant(kind.type, value);
    const object = isObject ? this.objectConstant(value as number, arena) : this.objectAt(address, arena);
    if (constancy === "stable" && this.area.classOfObject(object.number).isArray) object.object.isStable = true;
    return object;
  }

  private isStillInEden(object: Node): boolean {
    if (object.kind !== "allocate") return false;
    for (let entry = this.memory; entry; entry = entry.older) if (entry.node === object) return true;
    return false;
  }
}

function describeAccess(node: Node, place: Place, offset: number, region: number): void {
  node.storage = place.kind;
  node.shift = place.shift ?? 0;
  node.value = offset;
  node.region = region;
}
