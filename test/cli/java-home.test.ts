import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { TOOLS } from "../../src/installation/tools.js";
import { LIBRARY, REFERENCE_HOME } from "../support/jdk.js";
import { compile, dalgona, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const cwd = scratchFolder({
  "home.java": `
    public class home {
      public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        System.out.println(System.getProperty("java.vm.name").split(" ")[0] + " " + home + " " + System.getenv().isEmpty());
        if (args.length == 0) return;
        ProcessBuilder child = new ProcessBuilder(home + "/bin/java", "home").inheritIO();
        child.environment().clear();
        System.exit(child.start().waitFor());
      }
    }`,
});
const at = (path: string) => join(cwd, path);
const homeWith = async (env: Record<string, string>) => (await dalgona(["home"], { env })).stdout.trimEnd();

beforeAll(() => compile(cwd, ["-XDstringConcat=inline", at("home.java")]));

describe.concurrent("the Java home", () => {
  test.each<Record<string, string>>([{}, { DALGONA_JAVA_HOME: REFERENCE_HOME }])(
    "a child started from java.home is Dalgona again, even with no environment: %o",
    async (env) => {
      const home = await homeWith(env);
      const stdout = `Dalgona ${home} false\nDalgona ${home} true\n`;
      expect(await dalgona(["-cp", ".", "home", "again"], { cwd, env })).toEqual({ status: 0, stdout, stderr: "" });
    },
  );

  test("its tools run, from a path with spaces and Hangul", async () => {
    const home = await homeWith({ XDG_CACHE_HOME: at("내 cache") });
    expect(dirname(home)).toBe(at("내 cache/dalgona"));
    expect(readdirSync(join(home, "bin")).sort()).toEqual(["java", ...TOOLS.keys()].sort());
    const { status, stdout } = await run(join(home, "bin/jar"), ["--version"]);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(`^jar ${LIBRARY.release}`) });
  });

  test("processes that make it at once agree on one private folder, and a broken one is made again", async () => {
    const env = { XDG_CACHE_HOME: at("race") };
    const [home, ...others] = await Promise.all([1, 2, 3, 4].map(() => homeWith(env)));
    expect(others).toEqual([home, home, home]);
    expect(readdirSync(dirname(home))).toHaveLength(1);
    expect(statSync(home).mode & 0o077).toBe(0);
    rmSync(join(home, "bin"), { recursive: true });
    writeFileSync(join(home, "package.json"), "{");
    rmSync(join(home, "lib/modules"));
    symlinkSync(home, join(home, "lib/modules"));
    rmSync(join(home, "conf"));
    mkdirSync(join(home, "conf"));
    expect(await homeWith(env)).toBe(home);
    expect(statSync(join(home, "lib/modules")).isFile()).toBe(true);
    expect(readdirSync(join(home, "conf"))).toContain("security");
    expect((await run(join(home, "bin/java"), ["--full-version"])).status).toBe(0);
    expect(readdirSync(join(home, "bin"))).toContain("java");
  });

  test("a folder that others may write is passed over", async () => {
    for (const folder of ["open/dalgona", `open/dalgona-${process.geteuid!()}`, "tmp"])
      mkdirSync(at(folder), { recursive: true });
    for (const name of readdirSync(at("open"))) chmodSync(at(`open/${name}`), 0o777);
    const env = { XDG_CACHE_HOME: at("open"), DALGONA_JAVA_HOME: REFERENCE_HOME };
    expect(dirname(await homeWith({ ...env, TMPDIR: at("tmp") }))).toBe(at(`tmp/dalgona-${process.geteuid!()}`));
    const refused = await dalgona(["home"], { env: { ...env, TMPDIR: at("open") } });
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/Cannot make a Java home.*not private/) });
  });
});
