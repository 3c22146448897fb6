import { Access } from "../classfile/access-flags.js";
import { type BootstrapMethod, bootstrapMethods } from "../classfile/attributes.js";
import type { ClassFile, MemberInfo, MethodInfo } from "../classfile/class-file.js";
import { externalName } from "../classfile/descriptors.js";
import { parseClassFile } from "../classfile/parser.js";
import { ClassRecord, ClassTrait, FieldRecord, MethodRecord, ObjectKind } from "../memory/metadata-layout.js";
import { WORD } from "../memory/record.js";
import type { Arena } from "./arena.js";
import type { ClassLoader } from "./class-loader.js";
import type { ClassVersion, ClassVersions } from "./class-version.js";
import { Field } from "./field.js";
import { injectedFieldsOf } from "./injected-fields.js";
import { findFieldIndex, findInheritedMember, findMember, keyOfTexts } from "./members.js";
import type { MethodArea } from "./method-area.js";
import { Method, splitSignature } from "./method.js";
import type { JavaModule } from "./modules.js";
import type { Handle } from "./objects/handle.js";

/** JVMS §5.5. */
export const ClassState = { loaded: 0, linked: 1, initializing: 2, initialized: 3, erroneous: 4 } as const;

/** An exception, described so that its like can be thrown later. */
export interface Failure {
  readonly className: string;
  readonly message: string | null;
  /** A root slot, which may hold null. */
  readonly causeSlot: number;
}

/** A class, interface, array class or primitive type: a view of its record in the method area. */
export class JavaClass {
  readonly superclass: JavaClass | null;
  /** The direct superinterfaces. */
  readonly interfaces: readonly JavaClass[];
  /** The type of an array class's components. */
  readonly component: JavaClass | null;
  readonly accessFlags: number;
  /** How many superclasses it has. */
  readonly depth: number;
  /** The length of its longest chain of supertypes, interfaces included. */
  readonly height: number;
  /** In internal form; that of the element type for an array class. */
  readonly packageName: string;
  private readonly packageId: number;
  /** Where it was loaded from, for the log. */
  source: string | null = null;
  /** By signature, once there is one. See `linking/default-methods.ts`. */
  overpasses: Map<string, Method> | null = null;
  /** Once they are known. See `linking/signature-constraints.ts`. */
  constrainedMethods: readonly number[] | null = null;
  /** Why its claim to a nest failed, if it did. */
  nestProblem: string | null = null;
  /** The errors of failed resolutions and of a failed initialisation, which must be thrown again (JVMS §5.4.3). */
  failures: Map<number | string, Failure> | null = null;
  /** Null until it is redefined. */
  versions: ClassVersions | null = null;

  private methodViews: (Method | undefined)[] | null = null;
  private allMethods: Method[] | null = null;
  private fieldViews: (Field | undefined)[] | null = null;
  private allFields: Field[] | null = null;
  private knownModule: JavaModule | null = null;
  private fieldsByName: Map<string, Field | null> | null = null;
  private bootstrapTable: BootstrapMethod[] | null = null;
  private knownFingerprint: string | null = null;
  private injected: readonly MemberInfo[] | null = null;
  private superinterfaces: ReadonlySet<JavaClass> | null = null;

  constructor(
    readonly area: MethodArea,
    readonly address: number,
    readonly arena: Arena,
    readonly loader: ClassLoader,
    /** In internal form: `java/lang/String`, `[I`, `int`. A hidden class's ends in `+0x…`. */
    readonly name: string,
    private parsed: ClassFile | null,
  ) {
    const list = this.word(ClassRecord.interfaces);
    const { memory } = area;
    this.superclass = this.classAt(ClassRecord.superclass);
    this.component = this.classAt(ClassRecord.component);
    const interfaces = [];
    for (let index = 1; index <= memory.word(list); index++)
      interfaces.push(area.classAt(memory.word(list + index * WORD)));
    this.interfaces = interfaces;
    this.accessFlags = this.word(ClassRecord.accessFlags);
    this.depth = this.superclass ? this.superclass.depth + 1 : 0;
    this.height = heightBelow(this.superclass, this.interfaces);
    this.packageName = this.component?.packageName ?? packageOf(name);
    this.packageId = loader.packageIdOf(this.packageName);
  }

  word(offset: number): number {
    return this.area.memory.word(this.address + offset);
  }

  setWord(offset: number, value: number): void {
    this.area.memory.setWord(this.address + offset, value);
  }

  classAt(offset: number): JavaClass | null {
    const address = this.word(offset);
    return address === 0 ? null : this.area.classAt(address);
  }

  /** Null for array classes and primitive types. */
  get classFile(): ClassFile | null {
    if (this.parsed || this.word(ClassRecord.classFile) === 0) return this.parsed;
    const file = parseClassFile(
      this.area.memory.bytes(this.word(ClassRecord.classFile), this.word(ClassRecord.classFileLength)),
    );
    if (this.isHidden) file.rename(this.name);
    return (this.parsed = file);
  }

  /** The class file of a class or interface. */
  get file(): ClassFile {
    return this.parsed ?? this.classFile!;
  }

  /**
   * Identifies the content of its class file, in this run and in others. It says nothing of its supertypes or its loader.
   * A VM without a cache has no other run to compare with, and gives each class a value of its own.
   */
  get fingerprint(): string {
    return (this.knownFingerprint ??= this.takeFingerprint());
  }

  private takeFingerprint(): string {
    const { cache } = this.area.services;
    if (this.versions) return this.versions.fingerprint;
    if (this.component) return `[${this.component.fingerprint}`;
    if (this.isPrimitive) return this.name;
    if (!cache) return `${this.name}@${this.address}`;
    return this.has(ClassTrait.fromImage)
      ? `${cache.library}/${this.name}`
      : (this.file.digest ??= cache.digest(this.file.bytes));
  }

  /** For `ClassVersions`. */
  useVersion({ file, bytes, constantPool, failures }: ClassVersion): void {
    if (file === this.parsed) return;
    [this.parsed, this.failures, this.bootstrapTable, this.knownFingerprint] = [file, failures, null, null];
    this.setWord(ClassRecord.classFile, bytes);
    this.setWord(ClassRecord.classFileLength, file.bytes.length);
    this.setWord(ClassRecord.constantPool, constantPool);
  }

  /** The name that `Class.getName` gives. */
  get externalName(): string {
    const name = externalName(this.name);
    return this.elementType.isHidden ? name.replace(/\+(?=0x[0-9a-f]+;?$)/, "/") : name;
  }

  /** The name as source code writes it, such as `int[]`. */
  get typeName(): string {
    return this.component ? `${this.component.typeName}[]` : this.externalName;
  }

  /** As error messages call it. */
  get kindName(): string {
    return this.isInterface ? "interface" : this.is(Access.abstract) ? "abstract class" : "class";
  }

  get descriptor(): string {
    if (this.isPrimitive) return PRIMITIVE_DESCRIPTORS[this.name];
    return this.isArray ? this.name : `L${this.name};`;
  }

  get state(): number {
    return this.word(ClassRecord.state);
  }

  set state(state: number) {
    this.setWord(ClassRecord.state, state);
  }

  get isInitialized(): boolean {
    return this.state === ClassState.initialized;
  }

  get isInterface(): boolean {
    return this.is(Access.interface);
  }

  get isArray(): boolean {
    return this.component !== null;
  }

  get isReferenceArray(): boolean {
    return this.word(ClassRecord.kind) === ObjectKind.referenceArray;
  }

  get isPrimitive(): boolean {
    return this.has(ClassTrait.primitive);
  }

  get isHidden(): boolean {
    return this.has(ClassTrait.hidden);
  }

  get declaresDefaultMethods(): boolean {
    if (!this.isInterface) return false;
    const { methodTable } = this.file;
    for (let index = 0; index < methodTable.count; index++)
      if ((methodTable.accessFlags(index) & (Access.abstract | Access.static)) === 0) return true;
    return false;
  }

  /** The innermost component type, or the class itself. */
  get elementType(): JavaClass {
    return this.component?.elementType ?? this;
  }

  get module(): JavaModule {
    const { modules } = this.area;
    return (this.knownModule ??= this.elementType.isPrimitive
      ? modules.javaBase
      : modules.moduleOf(this.loader, this.packageName));
  }

  /** The `Class` object. */
  get mirror(): Handle {
    return this.area.objects.handleAt(this.word(ClassRecord.mirrorSlot));
  }

  /** Tests `Access` flags. */
  is(flags: number): boolean {
    return (this.accessFlags & flags) !== 0;
  }

  /** Tests `ClassTrait` bits. */
  has(trait: number): boolean {
    return (this.word(ClassRecord.traits) & trait) !== 0;
  }

  addTrait(trait: number): void {
    this.setWord(ClassRecord.traits, this.word(ClassRecord.traits) | trait);
  }

  /** The declared methods, in class file order. */
  get methods(): readonly Method[] {
    return (this.allMethods ??= Array.from({ length: this.word(ClassRecord.methodCount) }, (_, index) =>
      this.methodAt(index),
    ));
  }

  /** Adds a method that the class file does not declare, and that only `methodAt` finds. */
  addMethod(info: MethodInfo, address = this.arena.allocate(MethodRecord.end)): Method {
    const views = (this.methodViews ??= new Array<Method | undefined>(this.word(ClassRecord.methodCount)));
    return (views[views.length] = new Method(this, address, views.length, info));
  }

  /** One of `methods`, without making views of the others. */
  methodAt(index: number): Method {
    const views = (this.methodViews ??= new Array<Method | undefined>(this.word(ClassRecord.methodCount)));
    return (views[index] ??= new Method(this, this.word(ClassRecord.methods) + index * MethodRecord.end, index));
  }

  /** The declared fields, in class file order, then those that the VM injects. */
  get fields(): readonly Field[] {
    if (this.allFields) return this.allFields;
    const length = this.word(ClassRecord.declaredFieldCount) + this.injectedFields.length;
    return (this.allFields = Array.from({ length }, (_, index) => this.fieldAt(index)));
  }

  /** One of `fields`, without making views of the others. */
  fieldAt(index: number): Field {
    const count = this.word(ClassRecord.declaredFieldCount);
    const views = (this.fieldViews ??= new Array<Field | undefined>(count));
    return (views[index] ??= new Field(
      this,
      this.word(ClassRecord.fields) + index * FieldRecord.end,
      index,
      index < count ? null : this.injectedFields[index - count],
    ));
  }

  private get injectedFields(): readonly MemberInfo[] {
    return (this.injected ??= injectedFieldsOf(
      this,
      (name) => findFieldIndex(this.area.memory, this.address, name) >= 0,
    ));
  }

  private ownField(name: string): Field | null {
    const declared = findFieldIndex(this.area.memory, this.address, name);
    if (declared >= 0) return this.fieldAt(declared);
    const injected = this.injectedFields.findIndex((each) => each.name === name);
    return injected < 0 ? null : this.fieldAt(this.word(ClassRecord.declaredFieldCount) + injected);
  }

  get bootstrapMethods(): readonly BootstrapMethod[] {
    return (this.bootstrapTable ??= bootstrapMethods(this.file));
  }

  declaredMethod(name: string, descriptor: string): Method | undefined {
    const { memory } = this.area;
    const record = descriptor[0] === "(" ? findMember(memory, this.address, keyOfTexts(memory, name, descriptor)) : 0;
    return record === 0 ? undefined : this.methodAt(memory.int(record + MethodRecord.index));
  }

  /** Searches this class, then its superclasses. */
  findMethod(name: string, descriptor: string): Method | undefined {
    const { memory } = this.area;
    const record =
      descriptor[0] === "(" ? findInheritedMember(memory, this.address, keyOfTexts(memory, name, descriptor)) : 0;
    return record === 0 ? undefined : this.area.methodAt(record);
  }

  /** A method that the VM relies on the library to have. `signature` is a name followed by a descriptor, such as `run()V`. */
  method(signature: string): Method {
    const { name, descriptor } = splitSignature(signature);
    const method = this.findMethod(name, descriptor);
    if (!method) throw new Error(`the class library has no method ${this.name}.${signature}`);
    return method;
  }

  declaredField(name: string, descriptor: string): Field | undefined {
    const { memory } = this.area;
    const record = descriptor[0] === "(" ? 0 : findMember(memory, this.address, keyOfTexts(memory, name, descriptor));
    return record === 0 ? undefined : this.area.fieldAt(record);
  }

  /** The declaration nearest to `Object` wins, so that a subclass's field cannot stand in for the library's. */
  findField(name: string): Field | undefined {
    let field = (this.fieldsByName ??= new Map()).get(name);
    if (field === undefined) {
      field = this.superclass?.findField(name) ?? this.ownField(name);
      this.fieldsByName.set(name, field);
    }
    return field ?? undefined;
  }

  /** A field that the VM relies on the library to have. */
  field(name: string): Field {
    const field = this.findField(name);
    if (!field) throw new Error(`the class library has no field ${this.name}.${name}`);
    return field;
  }

  /** Every superinterface, direct or not. */
  get allInterfaces(): ReadonlySet<JavaClass> {
    if (this.superinterfaces) return this.superinterfaces;
    const inherited = this.superclass?.allInterfaces;
    if (inherited && this.interfaces.length === 0) return (this.superinterfaces = inherited);
    const all = new Set(inherited);
    for (const direct of this.interfaces) {
      all.add(direct);
      for (const each of direct.allInterfaces) all.add(each);
    }
    return (this.superinterfaces = all);
  }

  /** True for the class itself too. */
  isSubclassOf(other: JavaClass): boolean {
    return this === other || (this.depth > other.depth && this.superclass!.isSubclassOf(other));
  }

  /** The rules of JVMS §6.5 checkcast. */
  isSubtypeOf(other: JavaClass): boolean {
    if (this === other) return true;
    if (other.component) return this.component?.isSubtypeOf(other.component) ?? false;
    return other.isInterface ? this.allInterfaces.has(other) : this.isSubclassOf(other);
  }

  /** The same run-time package (JVMS §5.3). */
  isInSamePackageAs(other: JavaClass): boolean {
    return this.loader === other.loader && this.packageId === other.packageId;
  }
}

export const PRIMITIVE_DESCRIPTORS: Readonly<Record<string, string>> = {
  boolean: "Z",
  byte: "B",
  char: "C",
  short: "S",
  int: "I",
  long: "J",
  float: "F",
  double: "D",
  void: "V",
};

export function heightBelow(superclass: JavaClass | null, interfaces: readonly JavaClass[]): number {
  let height = superclass?.height ?? -1;
  for (const parent of interfaces) height = Math.max(height, parent.height);
  return height + 1;
}

export function packageOf(className: string): string {
  return className.slice(0, Math.max(className.lastIndexOf("/"), 0));
}
