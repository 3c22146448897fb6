import type { ClassFile } from "../classfile/class-file.js";
import type { Routine } from "../control/routine.js";
import { ClassRecord } from "../memory/metadata-layout.js";
import { WORD } from "../memory/record.js";
import { INITIALIZATION } from "./initialization.js";
import type { Failure, JavaClass } from "./java-class.js";
import { Method } from "./method.js";
import { signatureOf } from "./redefinition-rules.js";

/** What a redefinition replaces: a class file, and the run-time constant pool that was made from it. */
export interface ClassVersion {
  readonly file: ClassFile;
  /** The addresses of the file's bytes in the method area, and of the pool. */
  readonly bytes: number;
  readonly constantPool: number;
  readonly failures: Map<number | string, Failure>;
}

/** The versions of a class that has been redefined. Frames that began before go on with the code of theirs. */
export class ClassVersions {
  latest: ClassVersion;
  /** Oldest first, each with the number of the redefinition that replaced it. */
  readonly past: { readonly version: ClassVersion; readonly until: number }[] = [];
  private readonly byFile = new WeakMap<ClassFile, ClassVersion>();
  private readonly firstFingerprint: string;

  constructor(private readonly type: JavaClass) {
    const { file } = type;
    const failures = (type.failures ??= new Map());
    const [bytes, constantPool] = [type.word(ClassRecord.classFile), type.word(ClassRecord.constantPool)];
    this.byFile.set(file, (this.latest = { file, bytes, constantPool, failures }));
    this.firstFingerprint = type.fingerprint;
  }

  /** Members keep the places that the first class file gave them, so that file counts too. */
  get fingerprint(): string {
    const { cache } = this.type.area.services;
    return `${this.firstFingerprint}>${cache ? cache.digest(this.latest.file.bytes) : this.past.length}`;
  }

  of(file: ClassFile): ClassVersion {
    return this.byFile.get(file)!;
  }

  /** Makes room for a version. It may run out of memory, and changes nothing yet. */
  prepare(file: ClassFile): ClassVersion {
    const { arena, area, failures } = this.type;
    const bytes = arena.allocate(file.bytes.length);
    area.memory.u8.set(file.bytes, bytes);
    const kept = [...(failures ?? [])].filter(([key]) => key === INITIALIZATION);
    return { file, bytes, constantPool: arena.allocate(file.pool.count * WORD), failures: new Map(kept) };
  }

  adopt(version: ClassVersion): void {
    this.past.push({ version: this.latest, until: this.type.area.redefinitions });
    this.byFile.set(version.file, (this.latest = version));
    this.type.useVersion(version);
  }

  /** Runs VM code, which must call no Java, with the class as it was. */
  asOf<Result>(file: ClassFile, action: () => Result): Result {
    this.type.useVersion(this.of(file));
    try {
      return action();
    } finally {
      this.type.useVersion(this.latest);
    }
  }
}

/** A view of the method with the code that it had after that many redefinitions, for its lines and names. */
export function methodAsOf(method: Method, redefinitions: number): Method {
  if (method.version === null || method.isObsolete) return method;
  const { holder, address, index, signature } = method;
  const version = holder.versions!.past.find(({ until }) => until > redefinitions)?.version;
  if (!version) return method;
  const info = version.file.methods.find((each) => signatureOf(each) === signature);
  return Object.assign(new Method(holder, address, index, info), { version });
}

/**
 * Resolves for an instruction of the method. Its index must mean the same at each step, though the method may be obsolete
 * already, or its class be redefined while the routine waits.
 */
export function* resolvingFor<Result>({ holder, file }: Method, resolution: Routine<Result>): Routine<Result> {
  let advance = () => resolution.next();
  for (;;) {
    const step = holder.versions ? holder.versions.asOf(file, advance) : advance();
    if (step.done) return step.value;
    try {
      const answer = yield step.value;
      advance = () => resolution.next(answer);
    } catch (error) {
      advance = () => resolution.throw(error);
    }
  }
}
