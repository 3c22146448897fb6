// A run with a cache must be like one without.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { EditedProgram } from "../../scripts/edited-classes/edited-program.js";
import { dalgona, ROOT, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder();
const program = new EditedProgram(folder, 1);
const programsIn = (home: string) => join(folder, home, "dalgona/programs");
const filesIn = (home: string) => readdirSync(programsIn(home)).map((name) => join(programsIn(home), name));
const checksIn = (home: string) => filesIn(home).find((path) => path.endsWith(".checks"))!;

beforeAll(() => program.create());

test("edited and swapped classes are never answered from the cache", async () => {
  const outputs = new Set<string>();
  for (let round = 0; round < 3; round++) {
    if (round > 0) await program.edit();
    const [cached, plain] = await Promise.all([program.run([]), program.run(["-Xshare:off"], join(folder, "off"))]);
    expect(cached).toEqual(plain);
    expect(plain.stdout).toMatch(/VerifyError.*^class p\.C\d+ \d+$/ms);
    outputs.add(plain.stdout);
  }
  expect(outputs.size).toBe(3);
  expect(() => filesIn("off")).toThrow("ENOENT");
});

test("a jar that is patched in place is read again", async () => {
  const home = join(folder, "patched");
  await program.settle();
  const before = await program.run([], home);
  expect(filesIn("patched")).toContainEqual(expect.stringMatching(/\.classes$/));
  expect(await program.run([], home)).toEqual(before);
  program.patchJar();
  const [plain] = await Promise.all([program.run(["-Xshare:off"], join(folder, "off")), program.settle()]);
  expect(plain).not.toEqual(before);
  expect(await program.run([], home)).toEqual(plain);
});

test("runs at once share a cache that holds no property, and a repeated run leaves it alone", async () => {
  const home = join(folder, "shared");
  const outcomes = await Promise.all([1, 2, 3].map(() => program.run(["-Dpassword=swordfish"], home)));
  const { ino } = statSync(checksIn("shared"));
  const repeated = await program.run([], home);
  expect(outcomes).toEqual([repeated, repeated, repeated]);
  expect(statSync(checksIn("shared")).ino).toBe(ino);
  for (const path of filesIn("shared")) {
    expect(path).not.toMatch(/\.tmp$/);
    expect(readFileSync(path, "latin1")).not.toMatch(/swordfish|classes\.jar/);
  }
});

test("a damaged or unwritable cache costs only time", async () => {
  const expected = await program.run([], join(folder, "damaged"));
  for (const path of filesIn("damaged")) writeFileSync(path, readFileSync(path).fill(0x31, 50, 60));
  const damaged = readFileSync(checksIn("damaged"));
  // Permissions would not stop root.
  mkdirSync(join(folder, "blocked/dalgona"), { recursive: true, mode: 0o700 });
  writeFileSync(programsIn("blocked"), "");
  const outcomes = await Promise.all(["damaged", "blocked"].map((home) => program.run([], join(folder, home))));
  expect(outcomes).toEqual([expected, expected]);
  expect(readFileSync(checksIn("damaged"))).not.toEqual(damaged);
});

test("the API fills the cache, but never from a sandbox", async () => {
  const script = `import { runJava } from "dalgona";
    const [host, ...classPath] = process.argv.slice(1);
    const args = ["classes", "", ...Array.from({ length: 12 }, (_, i) => "q.C" + (10 + 3 * i))];
    process.exitCode = (await runJava({ host, classPath, mainClass: "Driver", args })).exitCode;`;
  const classPath = ["driver", "classes.jar"].map((name) => join(folder, name));
  for (const host of ["node", "sandbox"]) {
    const options = { cwd: ROOT, env: { XDG_CACHE_HOME: join(folder, host) } };
    const outcome = await run(process.execPath, ["--input-type=module", "-e", script, host, ...classPath], options);
    expect(outcome).toMatchObject({ status: 0, stderr: "" });
  }
  expect(checksIn("node")).toBeDefined();
  expect(() => filesIn("sandbox")).toThrow("ENOENT");
});

test("dalgona cache shows the cache and clears it", async () => {
  const cache = (...args: string[]) => dalgona(["cache", ...args], { env: { XDG_CACHE_HOME: join(folder, "shown") } });
  mkdirSync(programsIn("shown"), { recursive: true, mode: 0o700 });
  writeFileSync(join(programsIn("shown"), "a.checks"), new Uint8Array(3 << 19));
  expect((await cache()).stdout).toContain(`${join(folder, "shown/dalgona")}\n    1.5 MB`);
  expect(await cache("clean")).toMatchObject({ status: 1, stderr: "Usage: dalgona cache [clear]\n" });
  expect((await cache("clear")).stdout).not.toContain("1.5 MB");
  expect(filesIn("shown")).toEqual([]);
});
