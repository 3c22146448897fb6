/** Method handles, dynamic constants and call sites in a class's constant pool. `Subject` has their bootstrap methods. */
import { ReferenceKind, Tag } from "../../src/classfile/constant-pool.js";
import { type ClassAssembler, table, u2, u4 } from "../../test/support/assembler.js";
import type { Random } from "../random-programs/random.js";

const LOOKUP_AND_NAME = "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
const BOOTSTRAPS = {
  constant: `(${LOOKUP_AND_NAME}Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;`,
  callSite: `(${LOOKUP_AND_NAME}Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;)Ljava/lang/invoke/CallSite;`,
};

/** The names by which `Subject.constant` fails. */
const FAILURES = ["exception", "error", "linkageError", "wrongType", "null"];

export class Constants {
  private readonly bootstrapMethods: number[][] = [];

  constructor(
    private readonly random: Random,
    private readonly file: ClassAssembler,
  ) {}

  methodHandle(kind: number, reference: number): number {
    return this.file.constant(Tag.MethodHandle, [kind], u2(reference));
  }

  callSite(descriptor: string, target: number): number {
    return this.bootstrapped(Tag.InvokeDynamic, "callSite", "call", descriptor, [target]);
  }

  /** Its arguments are constants of every kind, dynamic ones included. */
  dynamicConstant(type: string, classNames: readonly string[], depth = 0): number {
    const { random, file } = this;
    const args = random.list(0, 2, () =>
      random.choose(
        [1, () => file.constant(random.pick([Tag.Integer, Tag.Float]), u4(random.below(2 ** 30)))],
        [1, () => file.constant(random.pick([Tag.Long, Tag.Double]), u4(random.below(2 ** 30)), u4(1))],
        [1, () => file.constant(Tag.String, u2(file.utf8("text")))],
        [1, () => file.classRef(random.pick(classNames))],
        [1, () => file.constant(Tag.MethodType, u2(file.utf8(`(L${random.pick(classNames)};)V`)))],
        [depth < 2 ? 3 : 0, () => this.dynamicConstant(random.pick([..."ZCIJ", type]), classNames, depth + 1)],
      ),
    );
    return this.bootstrapped(Tag.Dynamic, "constant", random.oneIn(5) ? random.pick(FAILURES) : "value", type, args);
  }

  finish(): void {
    if (this.bootstrapMethods.length > 0) this.file.attribute("BootstrapMethods", table(this.bootstrapMethods));
  }

  private bootstrapped(
    tag: number,
    bootstrap: keyof typeof BOOTSTRAPS,
    name: string,
    type: string,
    args: number[],
  ): number {
    const { file } = this;
    const method = file.memberRef(Tag.Methodref, "Subject", bootstrap, BOOTSTRAPS[bootstrap]);
    const entry = [...u2(this.methodHandle(ReferenceKind.invokeStatic, method)), ...table(args.map(u2))];
    const nameAndType = file.constant(Tag.NameAndType, u2(file.utf8(name)), u2(file.utf8(type)));
    return file.constant(tag, u2(this.bootstrapMethods.push(entry) - 1), u2(nameAndType));
  }
}
