// Real packages from npm that ship a jar and start `java`, unchanged, on a machine that has no Java.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { bareMachine, QUIET, succeedIn } from "../package/bare-machine.js";
import { ROOT, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const WRAPPERS = [
  "vnu-jar@26.10.12",
  "google-closure-compiler@20261109.0.0",
  "wiremock@3.13.2",
  "allure-commandline@2.46.2",
];

const FILES = {
  "package.json": "{}",
  "page.html": '<!DOCTYPE html><html lang="en"><title>달고나</title><img src="a.png">',
  "sum.js": "function add(first, second) { return first + second; }\nconsole.log(add(40, 2));\n",
  "mappings/hello.json": '{ "request": { "url": "/hello" }, "response": { "status": 201, "body": "from a stub" } }',
  "results/a-result.json": '{ "uuid": "a", "historyId": "a", "name": "adds", "status": "passed" }',
  "results/b-result.json": '{ "uuid": "b", "historyId": "b", "name": "divides", "status": "failed" }',
};
const filesIn = (folder: string) => Object.entries(FILES).map(([path, text]) => [`${folder}/${path}`, text]);

const scratch = scratchFolder({
  ...Object.fromEntries(["from tarballs", "from git"].flatMap(filesIn)),
  "older/package.json": '{ "type": "module" }',
  "for-windows/package.json": '{ "version": "0.0.0", "os": ["win32"] }',
  "older/Messy.java": "class   Messy{int x;}",
  "older/version.js": `import { spawnJava } from "dalgona";
    import library from "dalgona-library-17";
    spawnJava(["--version"], { library, stdio: "inherit" });`,
});
// The wrappers' own scripts use these. Allure would otherwise report its use.
const bare = { ...bareMachine(scratch, ["which", "uname", "xargs", "echo", "sed", "tr"]), ALLURE_NO_ANALYTICS: "1" };

const tarball = (name: string) =>
  join(
    scratch,
    readdirSync(scratch).find((file) => new RegExp(`^${name}-[\\d.]+\\.tgz$`).test(file))!,
  );
const install = (project: string, ...args: string[]) =>
  succeedIn({}, project, ["npm", "install", "--prefer-offline", ...QUIET, ...args]);

beforeAll(async () => {
  await succeedIn({}, ROOT, ["npm", "run", "pack:all", "--", scratch, "Linux"]);
  // The tarballs stand in for a registry's copies of the libraries. npm must pass over the one for Windows.
  const libraries = ["dalgona", "dalgona-library-17", "dalgona-library-21"].flatMap((parent) =>
    ["linux", "windows"].map((system) => [
      `${parent}-${system}`,
      `file:${system === "linux" ? tarball(`${parent}-linux`) : join(scratch, "for-windows")}`,
    ]),
  );
  for (const manifest of ["from tarballs", "older"].map((project) => join(scratch, project, "package.json"))) {
    const overrides = Object.fromEntries(libraries) as object;
    writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), overrides }));
  }
});

describe.each([
  {
    source: "from tarballs",
    way: "the package dalgona-java",
    packages: () => [tarball("dalgona"), tarball("dalgona-java")],
    npx: ["npx"],
    bareJava: 0,
  },
  {
    source: "from git",
    way: "dalgona exec",
    // What is installed is the last commit.
    packages: () => [`git+${pathToFileURL(ROOT).href}`],
    npx: ["npx", "dalgona", "exec"],
    bareJava: 127,
  },
])("$source, through $way", ({ source, packages, npx, bareJava }) => {
  const project = join(scratch, source);

  beforeAll(async () => {
    await install(project, ...packages());
    // One of the wrappers has a script that would download a JVM.
    await install(project, "--ignore-scripts", ...WRAPPERS);
    expect(await succeedIn(bare, project, [...npx, "java", "--version"])).toContain("Dalgona");
  });

  test("only dalgona-java gives npm's scripts a java", async () => {
    expect((await run("npx", ["-c", "java -version"], { cwd: project, env: bare })).status).toBe(bareJava);
  });

  test("vnu-jar finds a page's fault", async () => {
    const { status, stderr } = await run(npx[0], [...npx.slice(1), "vnu", "page.html"], { cwd: project, env: bare });
    expect(stderr).toMatch(/page\.html":1\.\d+-1\.\d+: error: An “img” element must have an “alt” attribute/);
    expect(status).toBe(1);
  });

  test("google-closure-compiler-java folds a program", async () => {
    const command = [...npx, "google-closure-compiler", "--platform=java", "-O", "ADVANCED", "sum.js"];
    expect(await succeedIn(bare, project, command)).toBe("console.log(42);\n");
  });

  test("wiremock serves a stub", async () => {
    const args = [...npx.slice(1), "wiremock", "--bind-address", "127.0.0.1", "--port", "0"];
    const server = spawn(npx[0], args, {
      cwd: project,
      env: bare,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(server, "close");
    try {
      let output = "";
      const port = await new Promise<string>((resolve, reject) => {
        void ended.then(() => reject(new Error(output)));
        server.stdout.on("data", (text) => {
          const found = /^port:\s+(\d+)\n/m.exec((output += text));
          if (found) resolve(found[1]);
        });
      });
      const response = await fetch(`http://127.0.0.1:${port}/hello`);
      expect([response.status, await response.text()]).toEqual([201, "from a stub"]);
    } finally {
      if (server.exitCode === null) process.kill(-server.pid!);
      await ended;
    }
  });

  test("allure-commandline writes a report", async () => {
    await succeedIn(bare, project, [...npx, "allure", "generate", "results", "-o", "report"]);
    const summary = JSON.parse(readFileSync(join(project, "report/widgets/summary.json"), "utf8")) as object;
    expect(summary).toMatchObject({ statistic: { passed: 1, failed: 1, total: 2 } });
  });
});

describe("a project that depends on older libraries", () => {
  const project = join(scratch, "older");
  const succeed = (...command: string[]) => succeedIn(bare, project, command);

  beforeAll(async () => {
    const ours = ["dalgona", "dalgona-java", "dalgona-library-17", "dalgona-library-21"].map(tarball);
    await install(project, "--ignore-scripts", ...ours, "google-java-format@1.3.2");
  });

  test("each has a command of its own, java takes the latest, and dalgona keeps its own", async () => {
    const releases = [];
    for (const command of ["dalgona-17", "dalgona-21", "java", "dalgona"])
      releases.push(/^openjdk (\d+)/.exec(await succeed("npx", command, "--version"))?.[1]);
    expect(releases).toEqual(["17", "21", "21", "25"]);
  });

  test("spawnJava takes one", async () => {
    expect(await succeed("node", "version.js")).toMatch(/^openjdk 17\./);
  });

  test("a formatter that reaches into javac works on them", async () => {
    const format = ["google-java-format", "Messy.java"];
    for (const way of [["npx"], ["npx", "dalgona-17", "exec"]])
      expect(await succeed(...way, ...format)).toBe("class Messy {\n  int x;\n}\n");
  });
});
