// A run that starts from a snapshot must be like one that boots.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { compile, dalgona } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "app/module-info.java": "module app {}",
  "app/a/Probe.java": `
    package a;
    import java.nio.charset.Charset;
    import java.nio.file.Path;
    import java.util.*;
    public class Probe {
      public static void main(String[] args) {
        if (args.length > 0) { System.out.println(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)); return; }
        new TreeMap<>(System.getProperties()).forEach((name, value) -> System.out.println(name + "=" + value));
        System.out.println(Path.of("a").toAbsolutePath() + " " + new java.io.File("b").getAbsolutePath());
        System.out.println(System.getenv("COLOUR") + " " + TimeZone.getDefault().getID() + " " + Runtime.getRuntime().maxMemory());
        System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::getName).sorted().toList());
        System.err.printf("%s %s %s %.1f \\u00e9 %s%n", Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT), Charset.defaultCharset(), 0.5, Integer.valueOf(500) == Integer.valueOf(500));
        Module self = Probe.class.getModule();
        System.out.println(self.getName() + " " + String.class.getModule().isOpen("java.lang", self) + " " + ModuleLayer.boot().modules().size());
        System.out.println(Comparator.comparing(String::length).getClass().getModule() + " " + int[].class.getModule());
        for (int i = 0; i < 300; i++) System.getProperties().put(i % 7, new byte[100_000]);
      }
    }`,
  "둘째 폴더/.keep": "",
});
const cache = join(folder, "cache");
const classes = join(folder, "classes");
const probe = (options: string[], env: Record<string, string> = {}, program = ["-cp", classes, "a.Probe"]) =>
  dalgona([...options, ...program], { cwd: join(folder, "둘째 폴더"), env: { XDG_CACHE_HOME: cache, ...env } });
const filesIn = (path: string) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry): string[] =>
    entry.isDirectory() ? filesIn(join(path, entry.name)) : entry.isFile() ? [join(path, entry.name)] : [],
  );

beforeAll(() => compile(classes, [join(folder, "app/module-info.java"), join(folder, "app/a/Probe.java")]));

describe.concurrent("a restored VM sees what a booted one does", () => {
  test.each<[string, Record<string, string>, string[]?]>([
    [`-Dflavour=sweet -Djava.io.tmpdir=${folder} -Duser.home=/집 -Xmx12m`, { COLOUR: "blue", TZ: "Europe/Paris" }],
    [
      "-Duser.language=de -Duser.country.format=CH -Dline.separator=; --add-opens=java.base/java.lang=ALL-UNNAMED",
      { LC_ALL: "C" },
    ],
    ["-Dfile.encoding=ISO-8859-1 -XX:AutoBoxCacheMax=999", {}],
    ["-XX:+VerifyHeap", {}, ["-p", classes, "-m", "app/a.Probe"]],
  ])("%s", async (options, env, program) => {
    const [restored, booted] = await Promise.all(
      [[], ["-Xshare:off"]].map((share) => probe([...share, ...options.split(" ")], env, program)),
    );
    expect(restored).toEqual(booted);
    expect(restored).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`user.dir=${folder}/`),
    });
  });
});

test("a first run starts from a snapshot", async () => {
  const { stdout } = await probe(
    ["-verbose:class", "-Djavax.net.ssl.keyStorePassword=x"],
    { XDG_CACHE_HOME: join(folder, "new") },
    ["-version"],
  );
  expect(stdout).toContain("java.lang.Object source: shared objects file");
});

test("immutable sets iterate in an order that differs from run to run", async () => {
  const orders = new Set<string>();
  for (let run = 0; run < 8 && orders.size < 2; run++)
    orders.add((await probe([], {}, ["-cp", classes, "a.Probe", "order"])).stdout);
  expect(orders.size).toBe(2);
});

describe("a variant that the build did not make", () => {
  const env = { XDG_CACHE_HOME: join(folder, "variant"), COLOUR: "open-sesame", LD_LIBRARY_PATH: "/open-sesame" };
  const options = [
    "-esa",
    "-ea:open-sesame",
    ...["jdk.serialFilter", "user.name", "http.proxyPassword", "mine"].map((name) => `-D${name}=open-sesame`),
  ];
  const start = () => probe(options, env, ["-version"]);
  let file: string;

  beforeAll(async () => {
    for (let run = 0; run < 2; run++) await start();
    file = filesIn(env.XDG_CACHE_HOME).find((path) => path.endsWith(".snapshot") && statSync(path).size > 1_000_000)!;
  });

  test("is left by the second run, private, and with nothing of that run in any file", () => {
    expect(statSync(file).mode & 0o077).toBe(0);
    for (const path of filesIn(env.XDG_CACHE_HOME))
      expect(/open-sesame|둘째/.test(readFileSync(path, "utf8")), path).toBe(false);
  });

  test("is not used once it is damaged, and is made again", async () => {
    const expected = await start();
    const damaged = readFileSync(file);
    writeFileSync(file, damaged.fill(0xff, 1_000_000, 1_004_096));
    for (let run = 0; run < 2; run++) expect(await start()).toEqual(expected);
    expect(statSync(file).size).toBeGreaterThan(1_000_000);
    expect(readFileSync(file).equals(damaged)).toBe(false);
  });
});

test("the snapshots that version 0.1 left in any home are removed", async () => {
  const old = join(cache, "dalgona/home-17-0123456789abcdef/snapshots");
  mkdirSync(old, { recursive: true, mode: 0o700 });
  writeFileSync(join(old, "a.snapshot"), "password");
  await probe([], {}, ["home"]);
  expect(existsSync(old)).toBe(false);
});
