// A program whose classes are edited between runs. Each edit keeps the file's size and time stamp.
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Access } from "../../src/classfile/access-flags.js";
import { Op } from "../../src/classfile/opcodes.js";
import { ClassAssembler } from "../../test/support/assembler.js";
import { compile, dalgona, hotSpot, type Outcome } from "../../test/support/processes.js";
import { Random } from "../random-programs/random.js";

const FILE_BYTES = 4000;
const TIME_STAMP = 1_000_000_000;
const SETTLING_MS = 3000;
const NAMES = Array.from({ length: 40 }, (_, index) => `${index % 3 ? "p" : "q"}/C${10 + index}`);

export class EditedProgram {
  private readonly random: Random;
  /** The last digits of the classes that the inner loader defines. */
  private innerDigits = "";

  constructor(
    private readonly folder: string,
    seed: number,
  ) {
    this.random = new Random(seed);
  }

  async create(): Promise<void> {
    NAMES.forEach((name, index) => this.write(name, this.classFile(index)));
    await Promise.all([compile(join(this.folder, "driver"), [join(import.meta.dirname, "Driver.java")]), this.pack()]);
  }

  /** Rewrites, damages and swaps some classes, and moves some to another loader. */
  async edit(): Promise<void> {
    const { random } = this;
    for (let left = 4; left > 0; left--) {
      const index = random.below(NAMES.length);
      const bytes = random.oneIn(8) ? readFileSync(this.pathOf(random.pick(NAMES))) : this.classFile(index);
      if (random.oneIn(6)) bytes[random.below(300)] ^= 1 << random.below(8);
      this.write(NAMES[index], bytes);
    }
    if (random.oneIn(2)) this.innerDigits = `${random.below(10)}${random.below(10)}`;
    await this.pack();
  }

  /** Changes every class's `value` inside the jar, and leaves even the entries' checksums as they were. */
  patchJar(): void {
    const path = join(this.folder, "classes.jar");
    const jar = readFileSync(path);
    for (let at = 0; at < jar.length; at++) if (jar[at] === Op.sipush && jar[at + 3] === Op.putstatic) jar[at + 2] ^= 1;
    writeFileSync(path, jar);
    utimesSync(path, TIME_STAMP, TIME_STAMP);
  }

  /** The cache keeps nothing from a jar that has just changed. */
  async settle(): Promise<void> {
    await setTimeout(Math.max(0, statSync(join(this.folder, "classes.jar")).ctimeMs + SETTLING_MS - Date.now()));
  }

  run(options: readonly string[], cacheHome = join(this.folder, "cache")): Promise<Outcome> {
    const names = NAMES.map((name) => name.replace("/", ".")).reverse();
    const args = [...options, "-cp", "driver:classes.jar", "Driver", "classes", this.innerDigits, ...names];
    return dalgona(args, { cwd: this.folder, env: { XDG_CACHE_HOME: cacheHome } });
  }

  /** Whether it verifies depends on the supertypes, kinds, members and loaders of other classes. */
  private classFile(index: number): Uint8Array {
    const { random } = this;
    const earlier = () =>
      index < 2 ? "java/lang/Object" : NAMES[Math.max(0, index - 1 - random.below(4)) >> random.below(2)];
    const superName = random.oneIn(8) ? "java/lang/Object" : earlier();
    const isInterface = index > NAMES.length / 2 && random.oneIn(8);
    const options = isInterface ? { flags: Access.public | Access.interface | Access.abstract } : { superName };
    const type = new ClassAssembler(NAMES[index], { ...options, version: random.oneIn(4) ? 49 : 52 })
      .field("value", "I", Access.public | Access.static | Access.final)
      .method("<clinit>", "()V", `sipush ${random.below(1000)}, putstatic ${NAMES[index]} value I, return`);
    if (!isInterface) {
      type.field("f", "I", random.pick([Access.protected, Access.public]));
      const target = random.oneIn(2) ? superName : NAMES[random.below(2)];
      if (index > 2)
        type.method("widen", `(L${random.oneIn(2) ? NAMES[index] : earlier()};)L${target};`, "aload_0, areturn");
      if (superName !== "java/lang/Object" && random.oneIn(3))
        type.method("read", `(L${superName};)I`, `aload_0, getfield ${superName} f I, ireturn`);
    }
    type.utf8("Padding");
    const padding = FILE_BYTES - type.toBytes().length - 6;
    return type.attribute("Padding", new Array<number>(padding).fill(0)).toBytes();
  }

  private pathOf(name: string): string {
    return join(this.folder, "classes", `${name}.class`);
  }

  private write(name: string, bytes: Uint8Array): void {
    mkdirSync(dirname(this.pathOf(name)), { recursive: true });
    writeFileSync(this.pathOf(name), bytes);
    utimesSync(this.pathOf(name), TIME_STAMP, TIME_STAMP);
  }

  /** Without compression, the jar keeps its size too. */
  private async pack(): Promise<void> {
    await hotSpot("jar", ["cf0M", "classes.jar", "-C", "classes", "."], { cwd: this.folder });
    utimesSync(join(this.folder, "classes.jar"), TIME_STAMP, TIME_STAMP);
  }
}
