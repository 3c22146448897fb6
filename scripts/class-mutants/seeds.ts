import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ASM_PACKAGE } from "../../test/support/asm.js";
import { ClassAssembler } from "../../test/support/assembler.js";
import { compile, ROOT } from "../../test/support/processes.js";
import { Random } from "../random-programs/random.js";

const SUBROUTINE_CLASSES = 40;

/** The class files under a folder, by internal name. */
export function readClasses(folder: string): Map<string, Uint8Array> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".class"));
  const entry = (path: string) => [path.slice(0, -6).replaceAll("\\", "/"), readFileSync(join(folder, path))] as const;
  return new Map(paths.sort().map(entry));
}

/** Fills a folder with the test programs, and with classes that use `jsr`, which today's compilers never write. */
export async function writeDefaultSeeds(folder: string): Promise<void> {
  const programs = join(ROOT, "test/programs");
  // Programs that only some libraries can compile are left out.
  const isPortable = (source: string) => !source.includes(ASM_PACKAGE) && !source.includes("// until:");
  const sources = readdirSync(programs).filter(
    (name) => name.endsWith(".java") && isPortable(readFileSync(join(programs, name), "utf8")),
  );
  const options = ["-g", "-parameters", "-encoding", "UTF-8"];
  await compile(folder, [...options, ...sources.map((name) => join(programs, name))]);
  for (let seed = 0; seed < SUBROUTINE_CLASSES; seed++) {
    const name = `Subroutines${seed}`;
    writeFileSync(join(folder, `${name}.class`), subroutineClass(name, new Random(seed)));
  }
}

/** A method whose subroutines call each other, and whose locals change type at random. Some are valid and some not. */
export function subroutineClass(name: string, random: Random): Uint8Array {
  const count = 1 + random.below(3);
  let labels = 0;
  const local = () => random.below(4);
  const block = (level: number): string => Array.from({ length: 1 + random.below(5) }, () => statement(level)).join();
  const call = (level: number) => (level < count ? `jsr s${level + 1 + random.below(count - level)}` : "nop");
  const skip = (body: string) => `iconst_0, ifeq l${++labels}, ${body}, l${labels}: nop`;
  const around = (slot: number, level: number) => `ldc text, astore ${slot}, ${call(level)}, aload ${slot}, pop`;
  const statement = (level: number): string =>
    random.choose(
      [4, () => `ldc text, astore ${local()}`],
      [2, () => `iconst_0, istore ${local()}`],
      [1, () => `lconst_0, lstore ${local()}`],
      [4, () => call(level)],
      [3, () => around(local(), level)],
      [1, () => `aload ${local()}, pop`],
      [1, () => skip(`goto r${random.below(level + 1)}`)],
      [2, () => skip(statement(level))],
    );
  let source = `start: ${block(0)}, ${block(0)}, r0: return, caught: astore ${local()}, jsr s1, return`;
  for (let level = 1; level <= count; level++) {
    source += `, s${level}: astore ${4 + level}, ${block(level)}, r${level}: ret ${4 + level}`;
  }
  const handlers = random.oneIn(2) ? ["start r0 caught"] : [];
  const descriptor = `(${"Ljava/lang/Object;".repeat(4)})V`;
  return new ClassAssembler(name, { version: 49 }).method("run", descriptor, source, { handlers }).toBytes();
}
