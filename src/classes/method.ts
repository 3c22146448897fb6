import { Access } from "../classfile/access-flags.js";
import { annotationNames } from "../classfile/attributes.js";
import type { ClassFile, Code, MethodInfo } from "../classfile/class-file.js";
import type { NameAndType } from "../classfile/constant-pool.js";
import { parseMethodDescriptor, typeName } from "../classfile/descriptors.js";
import { isSameCode } from "../classfile/same-code.js";
import { analyzeSlots, type SlotAnalysis } from "../classfile/slot-kinds.js";
import { ClassRecord, MemberRecord, MethodRecord } from "../memory/metadata-layout.js";
import { WORD } from "../memory/record.js";
import type { ClassVersion } from "./class-version.js";
import type { JavaClass } from "./java-class.js";
import { textOf } from "./members.js";

/** A view of a method's record in the method area. */
export class Method {
  accessFlags: number;
  /** The version of its class that its code is from. Null until the class is redefined. */
  version: ClassVersion | null = null;
  /** A redefinition has changed what it does. */
  isRewritten = false;
  private knownName: string | null = null;
  private knownDescriptor: string | null = null;
  private knownArguments: readonly string[] | null = null;
  private parsed: { parameters: readonly string[]; result: string } | null = null;
  private annotations: readonly string[] | null = null;
  private hidden: boolean | null = null;
  private plumbing: boolean | null = null;
  private analysis: SlotAnalysis | null = null;

  constructor(
    readonly holder: JavaClass,
    readonly address: number,
    /** Its position in `holder.methods`. */
    readonly index: number,
    /** Given only for a method that no class file declares. */
    private knownInfo: MethodInfo | null = null,
  ) {
    this.accessFlags = knownInfo?.accessFlags ?? this.word(MemberRecord.accessFlags);
  }

  get info(): MethodInfo {
    return (this.knownInfo ??= this.holder.file.methodTable.at(this.index));
  }

  /** The class file that its code is from. */
  get file(): ClassFile {
    return this.version?.file ?? this.holder.file;
  }

  /** It is what a redefinition has left to the frames of a method, and is never called. */
  get isObsolete(): boolean {
    return this.version !== null && this.version !== this.holder.versions!.latest;
  }

  /** What an entry that its code names was resolved to, or 0. */
  resolvedEntry(index: number): number {
    const pool = this.version?.constantPool ?? this.holder.word(ClassRecord.constantPool);
    return this.holder.area.memory.word(pool + index * WORD);
  }

  /** Takes the code that a redefinition has for it. */
  adopt(version: ClassVersion, info: MethodInfo): void {
    this.isRewritten ||= !isSameCode([this.file, this.info.code], [version.file, info.code]);
    [this.version, this.knownInfo, this.accessFlags] = [version, info, info.accessFlags];
    this.annotations = this.analysis = null;
    this.setWord(MemberRecord.accessFlags, info.accessFlags);
  }

  /** One with a record of its own, which nothing resolves to. */
  copy(): Method {
    const { holder, address } = this;
    const copy = holder.addMethod(this.info);
    holder.area.memory.u8.copyWithin(copy.address, address, address + MethodRecord.end);
    copy.setWord(MethodRecord.index, copy.index);
    return copy;
  }

  get name(): string {
    return (this.knownName ??=
      this.knownInfo?.name ?? textOf(this.holder.area.memory, this.address + MemberRecord.name));
  }

  get descriptor(): string {
    return (this.knownDescriptor ??=
      this.knownInfo?.descriptor ?? textOf(this.holder.area.memory, this.address + MemberRecord.descriptor));
  }

  word(offset: number): number {
    return this.holder.area.memory.int(this.address + offset);
  }

  setWord(offset: number, value: number): void {
    this.holder.area.memory.setWord(this.address + offset, value);
  }

  /** The name followed by the descriptor. */
  get signature(): string {
    return this.name + this.descriptor;
  }

  /** The code of a method that is neither abstract nor native. */
  get code(): Code {
    return this.info.code!;
  }

  /** The descriptors of the declared parameters; a receiver is not among them. */
  get parameterTypes(): readonly string[] {
    return (this.parsed ??= parseMethodDescriptor(this.descriptor)).parameters;
  }

  get resultType(): string {
    return (this.parsed ??= parseMethodDescriptor(this.descriptor)).result;
  }

  /** The descriptors of the receiver, if any, and the parameters. */
  get argumentTypes(): readonly string[] {
    return (this.knownArguments ??= this.isStatic
      ? this.parameterTypes
      : [this.holder.descriptor, ...this.parameterTypes]);
  }

  get argumentSlots(): number {
    return this.word(MethodRecord.argumentBytes) / WORD;
  }

  get isStatic(): boolean {
    return this.is(Access.static);
  }

  /** The VM also supplies `Object`'s constructor, whose end is what makes an object finalizable (JLS §12.6.1). */
  get isNative(): boolean {
    return this.is(Access.native) || (this.holder.superclass === null && this.name === "<init>");
  }

  get isAbstract(): boolean {
    return this.is(Access.abstract);
  }

  /** One of the methods of `MethodHandle` that the VM makes for each shape of call. No class file declares it. */
  get isIntrinsic(): boolean {
    return this.index < 0;
  }

  /** Whether it only stands for the error of a type that inherits no single default method. */
  get isOverpass(): boolean {
    return this.holder.overpasses?.get(this.signature) === this;
  }

  /** Whether stack traces leave it out. */
  get isHidden(): boolean {
    return (this.hidden ??=
      this.holder.isHidden || this.isIntrinsic || this.hasAnnotation("Ljdk/internal/vm/annotation/Hidden;"));
  }

  /** Whether it may ask who called it. */
  get isCallerSensitive(): boolean {
    return this.hasAnnotation("Ljdk/internal/reflect/CallerSensitive;");
  }

  /** Whether it only passes on a call made by reflection or through a method handle, and so never counts as the caller. */
  get isCallPlumbing(): boolean {
    const { holder } = this;
    return (this.plumbing ??=
      this.index < 0 ||
      (this.name === "invoke" && holder.name === "java/lang/reflect/Method") ||
      holder.isSubclassOf(holder.area.bootClass("jdk/internal/reflect/MethodAccessorImpl")) ||
      this.hasAnnotation("Ljava/lang/invoke/LambdaForm$Compiled;"));
  }

  /** What each slot of its frames holds at each instruction. */
  get slots(): SlotAnalysis {
    return (this.analysis ??= analyzeSlots(this.file, this.info));
  }

  /** Tests `Access` flags. */
  is(flags: number): boolean {
    return (this.accessFlags & flags) !== 0;
  }

  /** Tests `MethodTrait` bits. */
  has(trait: number): boolean {
    return (this.word(MethodRecord.traits) & trait) !== 0;
  }

  addTrait(trait: number): void {
    this.setWord(MethodRecord.traits, this.word(MethodRecord.traits) | trait);
  }

  /** Tests for one of the JDK's annotations for the VM, which count only in the JDK's own classes. */
  hasAnnotation(descriptor: string): boolean {
    this.annotations ??= this.holder.loader.isPrivileged ? annotationNames(this.file, this.info) : [];
    return this.annotations.includes(descriptor);
  }

  /** As HotSpot's messages name it: `int java.lang.String.indexOf(int, int)`. */
  toString(): string {
    return describeMethod(this.holder, this.name, this.descriptor);
  }
}

export function splitSignature(signature: string): NameAndType {
  const split = signature.indexOf("(");
  return { name: signature.slice(0, split), descriptor: signature.slice(split) };
}

export function describeMethod(holder: JavaClass | null, name: string, descriptor: string): string {
  const { parameters, result } = parseMethodDescriptor(descriptor);
  return `${typeName(result)} ${holder ? `${holder.externalName}.` : ""}${name}(${parameters.map(typeName).join(", ")})`;
}
