import { Access } from "../../src/classfile/access-flags.js";
import type { ClassFile } from "../../src/classfile/class-file.js";
import { checkClassFile } from "../../src/classfile/format-check.js";
import { parseClassFile } from "../../src/classfile/parser.js";
import { majorVersionOf } from "../../src/classfile/version.js";
import { findClassLibrary } from "../../src/installation/class-library.js";
import { JavaError, javaLang } from "../../src/control/java-error.js";
import { NodeHost } from "../../src/host/node/node-host.js";
import { RuntimeImage } from "../../src/host/runtime-image.js";
import type { VerifiedType } from "../../src/verifier/hierarchy.js";
import { verifyClass } from "../../src/verifier/verify.js";

export const ACCEPTED = "accepted";
/** The class files that the library under test accepts. Java 17's are version 61. */
export const VERSIONS = {
  maxMajorVersion: majorVersionOf(findClassLibrary(process.env).release),
  previewEnabled: false,
};

const packageOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf("/")));

class FileType implements VerifiedType {
  readonly name: string;
  readonly isInterface: boolean;

  constructor(
    private readonly file: ClassFile,
    readonly superclass: VerifiedType | null,
  ) {
    this.name = file.name;
    this.isInterface = (file.accessFlags & Access.interface) !== 0;
  }

  isInSamePackageAs(other: VerifiedType): boolean {
    return packageOf(this.name) === packageOf(other.name);
  }

  memberAccessFlags(name: string, descriptor: string): number | undefined {
    const members = descriptor[0] === "(" ? this.file.methods : this.file.fields;
    return members.find((member) => member.name === name && member.descriptor === descriptor)?.accessFlags;
  }
}

/** Just enough class loading to run the verifier without a VM: the JDK's classes and the ones given. */
export class ClassWorld {
  /** The names that the last verification asked for, in order. */
  requests: string[] = [];
  private readonly image = new RuntimeImage(new NodeHost(), findClassLibrary(process.env).home);
  private readonly files = new Map<string, ClassFile>();

  constructor(private readonly classes: ReadonlyMap<string, Uint8Array> = new Map()) {}

  read(name: string): Uint8Array | null {
    const module = this.image.moduleOf(packageOf(name));
    return this.classes.get(name) ?? (module ? this.image.read(module, `${name}.class`) : null);
  }

  /** Checks the format of a class, then verifies it. */
  verify(name: string, bytes: Uint8Array): ClassFile {
    const file = checkClassFile(bytes, { name, ...VERSIONS });
    const types = new Map<string, VerifiedType | null>();
    const find = (wanted: string): VerifiedType => {
      if (!types.has(wanted)) {
        types.set(wanted, null);
        const found = wanted === name ? file : this.parse(wanted);
        found.interfaceNames.forEach(find);
        types.set(wanted, new FileType(found, found.superName === null ? null : find(found.superName)));
      }
      const type = types.get(wanted);
      if (!type) throw javaLang("ClassCircularityError", wanted);
      return type;
    };
    const requests: string[] = (this.requests = []);
    const verification = verifyClass(file, {
      current: find(name),
      *load(wanted) {
        requests.push(wanted);
        return find(wanted);
      },
    });
    verification.next();
    return file;
  }

  /** `ACCEPTED`, or the error's simple name and the first line of its message. */
  verdict(name: string, bytes: Uint8Array, onAccepted?: (file: ClassFile) => void): string {
    try {
      const file = this.verify(name, bytes);
      onAccepted?.(file);
      return ACCEPTED;
    } catch (error) {
      if (!(error instanceof JavaError)) throw error;
      return `${error.className.replace("java/lang/", "")}: ${error.message?.split("\n")[0]}`;
    }
  }

  private parse(name: string): ClassFile {
    if (!this.files.has(name)) {
      const bytes = this.read(name);
      if (!bytes) throw javaLang("NoClassDefFoundError", name);
      this.files.set(name, parseClassFile(bytes));
    }
    return this.files.get(name)!;
  }
}
