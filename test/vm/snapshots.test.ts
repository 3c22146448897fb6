// A run that starts from a snapshot must be like one that boots.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { compile, dalgona } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "Probe.java": `
    import java.nio.file.Path;
    import java.util.*;
    public class Probe {
      public static void main(String[] args) {
        if (args.length > 0) { System.out.println(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)); return; }
        new TreeMap<>(System.getProperties()).forEach((name, value) -> System.out.println(name + "=" + value));
        System.out.println(Path.of("a").toAbsolutePath() + " " + new java.io.File("b").getAbsolutePath());
        System.out.println(System.getenv("COLOUR") + " " + TimeZone.getDefault().getID() + " " + Runtime.getRuntime().maxMemory());
        System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::getName).sorted().toList());
      }
    }`,
  "first/.keep": "",
  "둘째 폴더/.keep": "",
});
const cache = { XDG_CACHE_HOME: join(folder, "cache") };
const probe = (options: string[], where: string, env: Record<string, string> = {}) =>
  dalgona([...options, "-cp", folder, "Probe"], { cwd: join(folder, where), env: { ...cache, ...env } });

let snapshotFile: string;

beforeAll(async () => {
  await compile(folder, [join(folder, "Probe.java")]);
  for (let run = 0; run < 2; run++) await probe(["-Dsecret=open-sesame"], "first", { COLOUR: "red", TZ: "Asia/Seoul" });
  const snapshots = join((await dalgona(["home"], { env: cache })).stdout.trim(), "snapshots");
  [snapshotFile] = readdirSync(snapshots).map((name) => join(snapshots, name));
});

test("the second run leaves a snapshot that only its user can read", () => {
  const { size, mode } = statSync(snapshotFile);
  expect(size).toBeGreaterThan(1_000_000);
  expect(mode & 0o077).toBe(0);
});

test("nothing of the run that made it is in it", () => {
  const content = readFileSync(snapshotFile, "latin1");
  for (const trace of [join(folder, "first"), "Asia/Seoul", "COLOUR", "open-sesame"])
    expect(content.includes(trace), trace).toBe(false);
});

test("a restored VM sees what a booted one does", async () => {
  const options = ["-Dflavour=sweet", `-Djava.io.tmpdir=${folder}`, "-Duser.home=/집"];
  const env = { COLOUR: "blue", TZ: "Europe/Paris" };
  const made = statSync(snapshotFile).mtimeMs;
  const restored = await probe(options, "둘째 폴더", env);
  expect(restored).toEqual(await probe(["-Xshare:off", ...options], "둘째 폴더", env));
  expect(restored.stdout).toContain(`user.dir=${join(folder, "둘째 폴더")}\n`);
  expect(restored.stdout).toContain("blue Europe/Paris");
  expect([readdirSync(join(snapshotFile, "..")).length, statSync(snapshotFile).mtimeMs]).toEqual([1, made]);
});

test("immutable sets iterate in an order that differs from run to run", async () => {
  const orders = new Set<string>();
  for (let run = 0; run < 8 && orders.size < 2; run++)
    orders.add((await dalgona(["-cp", folder, "Probe", "order"], { env: cache })).stdout);
  expect(orders.size).toBe(2);
});

test("a damaged snapshot is not used, and is made again", async () => {
  const expected = await probe([], "first");
  const damaged = readFileSync(snapshotFile);
  writeFileSync(snapshotFile, damaged.fill(0xff, 1_000_000, 1_004_096));
  for (let run = 0; run < 2; run++) expect(await probe([], "first")).toEqual(expected);
  expect(statSync(snapshotFile).size).toBeGreaterThan(1_000_000);
  expect(readFileSync(snapshotFile).equals(damaged)).toBe(false);
});
