import { Field } from "../../../classes/field.js";
import { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { s1, s2 } from "../../../classfile/bytecode.js";
import { ClassRecord } from "../../../memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../../../memory/object-layout.js";
import { alignUp } from "../../../memory/record.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { classOf, fixedWord, type Helper, type InstructionBuilder, type Place } from "../../instructions/builder.js";
import { IMPLICIT_EXCEPTIONS, type Service } from "../../linkage.js";
import { newArray } from "../../stubs/allocation.js";
import { isSubtype } from "../../stubs/lookup.js";
import { SIGN } from "../ir/folding.js";
import type { FrameState } from "../ir/frame-state.js";
import { GraphBuilder } from "../ir/graph-builder.js";
import type { Block } from "../ir/graph.js";
import { mapped } from "../ir/lists.js";
import { isStillInEden, recall, record } from "../ir/memory-log.js";
import { objectOfClass } from "../ir/node-builder.js";
import { type Access, hasEffect, intValue, isConstant, type Node, Region, writesElements } from "../ir/node.js";
import { classesSeen } from "../vm-interface/profile.js";
import type { VmInterface } from "../vm-interface/question-log.js";
import type { Entity } from "../vm-interface/symbols.js";
import { isTrustedFinal } from "./constancy.js";
import { ConstantLoads } from "./constant-loads.js";
import { hasNoSubtypes, TypeBounds } from "./type-bounds.js";
import { VectorBoxes } from "./vector-boxes.js";

/** An array of a constant length up to this is made like an instance, and so may be done without. */
const SMALL_ARRAY_LENGTH = 16;

/** A guess at how often an instruction throws, once it has thrown often. */
const THROWING_SHARE = 0.05;

/** The method, perhaps an inlined one, whose instruction is being parsed. */
export interface ParsedFrame {
  readonly method: Method;
  readonly bci: number;
  /** What the instruction was resolved to. */
  readonly operand: Entity | null;
  /** Whether the instruction has paths to its handlers. */
  readonly throwsOften: boolean;
  stateWithout(popped: number): FrameState;
  dispatchException(exception: Node): void;
}

/** The `InstructionBuilder` that adds to the graph. It folds what the heap and the method area make constant. */
export class JavaBuilder extends GraphBuilder implements InstructionBuilder {
  readonly constantLoads: ConstantLoads;
  readonly bounds: TypeBounds;
  readonly vectors = new VectorBoxes(this);
  /** As in `CompiledCode`. */
  readonly inlined: number[] = [];
  /** The classes with a constructor in the graph, whose final fields may therefore change in it. */
  readonly constructed = new Set<JavaClass>();
  frame!: ParsedFrame;
  /** Something has been changed since `state` was taken. */
  private hadEffect = false;

  constructor(
    readonly vm: VmInterface,
    /** Whether to count on the profile. If not, only what cannot be resolved is left out. */
    readonly speculates: boolean,
  ) {
    super();
    this.constantLoads = new ConstantLoads(this, vm);
    this.bounds = new TypeBounds(this, vm);
  }

  /** A slow path repeats the whole instruction, so the state stays good until this is called, between instructions. */
  settleEffects(): void {
    if (this.hadEffect) this.state = null;
    this.hadEffect = false;
  }

  nodeOf(answer: Entity | number): Node {
    return this.constantLoads.nodeOf(answer);
  }

  /** The class of a reference, unless it is null, if that is known exactly. */
  exactClassOf(object: Node): JavaClass | null {
    return (
      this.constantLoads.classAt(this.known(classOf(this, object) as Node)) ?? this.bounds.exactClassOf(object) ?? null
    );
  }

  /** A class from a profile, as one that code may name. */
  admit(type: JavaClass): JavaClass | null {
    const { vm } = this;
    if (vm.isKnown(type)) return type;
    vm.profiled = type;
    return vm.ask("classLike", vm.method, type.elementType.isHidden ? "" : type.name, type.fingerprint) === type
      ? type
      : null;
  }

  /** Lets an allocation among the values be put off until here, where it is about to escape. */
  mayEscape(values: readonly (Node | null)[]): void {
    if (!this.hadEffect && values.some((value) => value?.kind === "allocate")) this.anchor();
  }

  immediate(at: number, kind: "u1" | "s1" | "s2"): Node {
    const { bytecode } = this.frame.method.code;
    const index = this.frame.bci + at;
    return this.int(kind === "s2" ? s2(bytecode, index) : kind === "u1" ? bytecode[index] : s1(bytecode, index));
  }

  resolved(): Node {
    const operand = this.frame.operand!;
    return this.nodeOf(operand instanceof Field && !operand.isStatic ? this.vm.ask("fieldOffset", operand) : operand);
  }

  profiledClassOf(object: Value): Node {
    const type = this.known(classOf(this, object) as Node);
    if (isConstant(type)) return type;
    const seen = this.speculates ? classesSeen(this.frame.method, this.frame.bci) : [];
    const expected = seen.length === 1 && !this.isCastSettled(object as Node) && this.admit(seen[0]);
    if (!expected) return type;
    this.guard(type.ne(this.nodeOf(expected)) as Node, "class");
    return this.nodeOf(expected);
  }

  unresolvedIf(condition: Value): void {
    this.guard(condition as Node, "unreached");
  }

  surpriseIf(condition: Value): void {
    this.guard(condition as Node, "unreached");
  }

  slowIf(condition: Value, service?: Service): void {
    const test = this.known(condition as Node);
    if (intValue(test) === 0) return;
    const { frame } = this;
    const throws = service !== undefined && service in IMPLICIT_EXCEPTIONS;
    const isOpen = throws && frame.throwsOften && !this.isNonZero(test);
    const exception = isOpen && this.vm.ask("preallocatedException", frame.method, frame.bci, service);
    if (!exception) return this.guard(test, throws ? "check" : "slow path");
    const [failed, passed] = this.branch(test, THROWING_SHARE, []);
    this.resume([failed!]);
    frame.dispatchException(this.nodeOf(exception));
    this.resume([passed!]);
  }

  load(place: Place): Node {
    const { kind } = place;
    const { inputs, access, field } = this.locate(place);
    const { region, offset } = access;
    const base = inputs[0];
    if (inputs.length === 1) {
      const constant = isConstant(base)
        ? this.constantLoads.load(base, offset, place, field)
        : region === Region.fixed && this.knownHeader(base, offset);
      if (constant) return constant;
    }
    const isImmutable =
      region === Region.fixed || (field !== null && !this.constructed.has(field.holder) && isTrustedFinal(field));
    const known =
      (isImmutable && this.findEqual(inputs, kind, offset)) ||
      (region > Region.anywhere && recall(this.memory, region, base, inputs[1], offset));
    if (known) return known === "default" ? this.defaultValue(kind) : this.known(known);

    // No store can change such a field, so it may be read before a loop that stores anywhere.
    const isFixed = isImmutable && base.kind !== "allocate";
    const node = this.append(
      "load",
      kind.type,
      inputs,
      isFixed ? { storage: kind, region: Region.fixed, shift: access.shift, offset } : access,
    );
    node.isReference = kind.isReference;
    if (isImmutable) this.number(node);
    if (region > Region.anywhere && !isFixed) this.memory = record(this.memory, node);
    if (kind.isReference && field) this.bounds.note(node, { declaredIn: field, descriptor: field.descriptor });
    else if (kind.isReference && place.region === "element") this.bounds.note(node, { elementOf: base });
    return node;
  }

  store(place: Place, value: Value): void {
    const { inputs, access } = this.locate(place);
    const stored = value as Node;
    const needsBarrier = place.kind.isReference && stored.kind !== "constant" && !isStillInEden(this.memory, inputs[0]);
    if (access.region !== Region.anywhere) this.mayEscape([stored]);
    const { storage, region, shift, offset } = access;
    const node = this.append(
      "store",
      ValueType.none,
      inputs.length === 1 ? [stored, inputs[0]] : [stored, inputs[0], inputs[1]],
      {
        storage,
        region,
        shift,
        offset,
        needsBarrier,
      },
    );
    this.memory = region === Region.anywhere ? null : record(this.memory, node);
    this.hadEffect = true;
  }

  call(helper: Helper, ...args: Value[]): Node {
    const inputs = mapped(args, (arg) => this.known(arg as Node));
    const smallArray = helper === newArray && this.allocateSmallArray(inputs);
    if (smallArray) return smallArray;
    const isPure = helper.effect === "pure" && inputs.length > 0;
    const equal = isPure && this.findEqual(inputs, helper);
    if (equal) return this.known(equal);
    const node = this.append("helper", helper.result, inputs, helper);
    if (isPure) this.number(node);
    node.isReference = helper.effect === "allocates";
    if (helper.effect === "writes") this.memory = null;
    if (writesElements(node)) this.memory = record(this.memory, node);
    this.hadEffect ||= hasEffect(node);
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
    return isConstant(node) && this.isNonZero(node);
  }

  allocate(type: Value): Node {
    const instantiated = this.constantLoads.classAt(this.known(type as Node))!;
    return this.appendAllocation(
      instantiated,
      this.vm.ask("word", instantiated, ClassRecord.instanceSize) as number,
      null,
    );
  }

  isSubtype(subtypeValue: Value, supertypeValue: Value): Value {
    const [subtype, supertype] = [this.known(subtypeValue as Node), this.known(supertypeValue as Node)];
    if (intValue(subtype) === 0) return subtype;
    const [actual, wanted] = [this.constantLoads.classAt(subtype), this.constantLoads.classAt(supertype)];
    if (!wanted) return this.call(isSubtype, subtype, supertype);
    if (actual) return this.int(this.vm.ask("isSubtype", actual, wanted));
    const object = objectOfClass(subtype);
    if (object && this.isInstanceOrNull(object, wanted)) return object.ne(0);
    let test;
    if (hasNoSubtypes(wanted)) test = subtype.eq(supertype);
    else {
      const offset = this.vm.ask("word", wanted, ClassRecord.displayOffset) as number;
      test = offset === 0 ? this.call(isSubtype, subtype, supertype) : fixedWord(this, subtype, offset).eq(supertype);
    }
    if (object) this.bounds.note(object, { type: wanted, shownBy: test as Node });
    return test;
  }

  sign(isPositive: Value, isNegative: Value): Value {
    const inputs = [isPositive, isNegative] as Node[];
    return inputs.some(isConstant) ? isPositive.sub(isNegative) : this.pure(SIGN, inputs);
  }

  keepAlive(object: Value): void {
    this.append("keepAlive", ValueType.none, [object as Node], null);
  }

  protected snapshot(): FrameState {
    return this.frame.stateWithout(0);
  }

  protected override phisAdded(block: Block, isLoop: boolean): void {
    if (this.speculates || !isLoop) this.vectors.merge(block);
  }

  private isInstanceOrNull(object: Node, type: JavaClass): boolean {
    return (
      type.name === "java/lang/Object" ||
      this.bounds.of(object).some((bound) => bound.isSubtypeOf(type) && this.vm.ask("isSubtype", bound, type))
    );
  }

  /** The current instruction is a cast or a type test that needs no help from the profile. */
  private isCastSettled(object: Node): boolean {
    const { operand } = this.frame;
    return operand instanceof JavaClass && this.isInstanceOrNull(object, operand);
  }

  /** Moves a constant index into the offset, and numbers the region. */
  private locate(place: Place): { inputs: Node[]; access: Access; field: Field | null } {
    const base = this.known(place.base as Node);
    const index = place.index && this.known(place.index as Node);
    const shift = place.shift ?? 0;
    const fixedIndex = (index && intValue(index)) ?? -1;
    const isFolded = fixedIndex >= 0 && fixedIndex < 2 ** 24;
    const offset = (place.offset ?? 0) + (isFolded ? fixedIndex << shift : 0);
    const { operand } = this.frame;
    const field = place.region === "field" && operand instanceof Field ? operand : null;
    let region: number = place.region === "anywhere" ? Region.anywhere : Region.fixed;
    if (field) region = Region.firstField + this.vm.symbolOf(field);
    else if (place.region === "element") region = place.kind.letter.charCodeAt(0);
    return {
      inputs: index && !isFolded ? [base, index] : [base],
      access: { storage: place.kind, region, shift, offset },
      field,
    };
  }

  /** The class or the length of an object that the graph allocates, or the class of one whose declared type leaves no choice. */
  private knownHeader(object: Node, offset: number): Node | null {
    const isClass = offset === ObjectHeader.class;
    if (!isClass && offset !== ArrayHeader.length) return null;
    if (object.data === newArray) return object.inputs[isClass ? 0 : 1];
    if (object.kind !== "allocate") {
      const exact = isClass && object.isReference && this.isNonZero(object) && this.bounds.exactClassOf(object);
      return exact ? this.nodeOf(exact) : null;
    }
    const { type, length } = object.data;
    return isClass ? this.symbol("record", type) : length === null ? null : this.int(length);
  }

  private allocateSmallArray([typeNode, lengthNode, shiftNode]: Node[]): Node | null {
    const [type, length, shift] = [this.constantLoads.classAt(typeNode), intValue(lengthNode), intValue(shiftNode)];
    if (!type || length === null || shift === null || length < 0 || length > SMALL_ARRAY_LENGTH) return null;
    return this.appendAllocation(type, alignUp(ArrayHeader.end + (length << shift), OBJECT_ALIGNMENT), length);
  }

  appendAllocation(type: JavaClass, bytes: number, length: number | null): Node {
    const node = this.withState(
      this.append("allocate", ValueType.i32, [], { type: this.vm.symbolOf(type), bytes, length }),
    );
    node.isReference = node.isNonNull = true;
    this.memory = record(this.memory, node);
    return node;
  }
}
