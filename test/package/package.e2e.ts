import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectChart } from "../graphics/chart.js";
import { ROOT, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { bareMachine, QUIET, succeedIn } from "./bare-machine.js";

const MB = 1_000_000;
const HELLO = join(ROOT, "examples/Hello.java");

const USE = `import { runJava, DalgonaError, type RunResult } from "dalgona";
const result: RunResult = await runJava({ jar: "a.jar", OPTION });
export const isLate = (error: unknown) => error instanceof DalgonaError && error.code === "TIMEOUT" && result.exitCode;
// @ts-expect-error The types are not "any".
await runJava({ jar: 1 });
`;
const typeCheck = (file: string, options: object) =>
  JSON.stringify({ files: [file], compilerOptions: { strict: true, noEmit: true, types: [], ...options } });

const scratch = scratchFolder({
  "packed/package.json": '{ "type": "module" }',
  "packed/in-node.ts": USE.replace("OPTION", 'host: "node"'),
  "packed/in-node.json": typeCheck("in-node.ts", { module: "nodenext" }),
  "packed/in-browser.ts": USE.replace("OPTION", "onProgress: ({ loadedBytes }) => loadedBytes + 1"),
  "packed/in-browser.json": typeCheck("in-browser.ts", { module: "preserve", customConditions: ["browser"] }),
  "from-git/package.json": "{}",
  "words/달고나 recipe.txt": "sugar and baking soda\n",
});

const bare = bareMachine(scratch);
const succeed = (cwd: string, command: string[], env: Record<string, string> = bare) => succeedIn(env, cwd, command);

describe.concurrent("the package", () => {
  describe.sequential("from its tarball, with no network and no install scripts, in a read-only folder", () => {
    const project = join(scratch, "packed");
    const modules = join(project, "node_modules");
    let tarball: { filename: string; size: number; unpackedSize: number; files: { path: string }[] };
    let installed: string[];

    /** Permissions do not stop root, so the last test also looks for changes. */
    const describeFiles = () =>
      fs
        .readdirSync(modules, { recursive: true, encoding: "utf8" })
        .map((path) => `${path} ${fs.lstatSync(join(modules, path)).mtimeMs}`);

    beforeAll(async () => {
      [tarball] = JSON.parse(await succeed(ROOT, ["npm", "pack", "--json", "--pack-destination", scratch], {}));
      await succeed(project, ["npm", "install", "--ignore-scripts", ...QUIET, join(scratch, tarball.filename)]);
      await succeed(project, ["chmod", "-R", "a-w", modules], {});
      installed = describeFiles();
    });

    afterAll(() => run("chmod", ["-R", "u+w", modules]));

    test("is at most 81 MB, and 165 installed, with its licences and nothing of the machine that built it", async ({
      annotate,
    }) => {
      await annotate(`${tarball.size} bytes, ${tarball.unpackedSize} unpacked`);
      expect(tarball.size).toBeLessThanOrEqual(81 * MB);
      expect(tarball.unpackedSize).toBeLessThanOrEqual(165 * MB);
      const paths = tarball.files.map(({ path }) => path);
      expect(paths).toEqual(expect.arrayContaining(["LICENSE", "dist/NOTICES.txt"]));
      expect(paths).not.toContain("dist/library/origin");
      // npm leaves out links, and names that it takes for clutter.
      const library = fs
        .readdirSync(join(ROOT, "dist/library"), { recursive: true, encoding: "utf8" })
        .map((path) => `dist/library/${path}`)
        .filter((path) => fs.statSync(join(ROOT, path)).isFile() && !path.endsWith("/origin"));
      expect(paths).toEqual(expect.arrayContaining(library));
      expect(library.filter((path) => path.includes("/legal/java.base/"))).not.toEqual([]);
    });

    test("npx dalgona compiles and runs a program", async () => {
      expect(await succeed(project, ["npx", "dalgona", HELLO])).toBe("Hello, world!\n");
    });

    test("its declarations serve Node and browsers", async () => {
      const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
      for (const config of ["in-node.json", "in-browser.json"]) await succeed(project, ["node", tsc, "-p", config]);
    });

    test("the example tool builds its jar, which runs from the command line and through the API", async () => {
      const tool = join(project, "word-count");
      fs.cpSync(join(ROOT, "examples/npm-tool"), tool, { recursive: true });
      await succeed(tool, ["npm", "run", "build"]);
      const words = join(scratch, "words");
      const file = "달고나 recipe.txt";
      const jar = ["npx", "dalgona", "-jar", join(tool, "word-count.jar"), join(words, file)];
      expect(await succeed(project, jar)).toBe(`4 ${join(words, file)}\n`);
      expect(await run(join(tool, "cli.js"), [file, "none.txt"], { cwd: words, env: bare })).toEqual({
        status: 2,
        stdout: `4 ${file}\n`,
        stderr: "Cannot read none.txt\n",
      });
    });

    test("the sandbox runs a program, and the files for browsers are there", async () => {
      const script = `import { runJava } from "dalgona";
        const options = { mainClass: "WordCount", classPath: ["word-count/build"], args: ["a"], files: { a: "b c" } };
        process.stdout.write((await runJava(options)).stdout);`;
      fs.writeFileSync(join(project, "sandboxed.js"), script);
      expect(await succeed(project, ["node", "sandboxed.js"])).toBe("2 a\n");
      expect(fs.readdirSync(join(modules, "dalgona/dist/browser"))).toEqual(fs.readdirSync(join(ROOT, "dist/browser")));
    });

    test("the sandbox draws a chart with text, in the fonts that the package has", async () => {
      await succeed(project, ["npx", "dalgona", "javac", "-d", "chart", join(ROOT, "examples/Chart.java")]);
      const script = `import { runJava } from "dalgona";
        const { files } = await runJava({ mainClass: "Chart", classPath: ["chart"] });
        process.stdout.write(Buffer.from(files["chart.png"]).toString("base64"));`;
      fs.writeFileSync(join(project, "chart.js"), script);
      expectChart(Buffer.from(await succeed(project, ["node", "chart.js"]), "base64"));
    });

    test("none of that has written to the installation", () => {
      expect(describeFiles()).toEqual(installed);
    });
  });

  // What is installed is the last commit.
  test("from a git URL", async () => {
    const project = join(scratch, "from-git");
    await succeed(project, ["npm", "install", "--prefer-offline", ...QUIET, `git+${pathToFileURL(ROOT).href}`], {});
    expect(await succeed(project, ["npx", "dalgona", HELLO])).toBe("Hello, world!\n");
    expect(fs.existsSync(join(project, "node_modules/dalgona/dist/types/api/node/index.d.ts"))).toBe(true);
  });
});
