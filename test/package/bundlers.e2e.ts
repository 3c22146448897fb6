import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import webpack, { type Configuration } from "webpack";
import { ROOT, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { CONSUMER, CONSUMER_OUTCOME, consumerClasses } from "./consumer.js";

const classes = consumerClasses();
const scratch = scratchFolder();
const deployed = join(scratch, "배포 folder");

beforeAll(() => {
  mkdirSync(join(deployed, "node_modules"), { recursive: true });
  symlinkSync(ROOT, join(deployed, "node_modules/dalgona"));
});

async function esbuild(outfile: string, format: "cjs" | "esm"): Promise<void> {
  const { warnings } = await build({
    entryPoints: [CONSUMER],
    outfile,
    format,
    bundle: true,
    minify: true,
    platform: "node",
  });
  expect(warnings).toEqual([]);
}

async function pack(path: string, filename: string, mode: Configuration["mode"]): Promise<void> {
  const module = filename.endsWith(".mjs");
  const config: Configuration = {
    entry: CONSUMER,
    target: "node20",
    mode,
    output: { path, filename, module },
  };
  const stats = await new Promise<webpack.Stats | undefined>((resolve, reject) =>
    webpack(config, (error, stats) => (error ? reject(error) : resolve(stats))),
  );
  expect(stats!.toJson("errors-warnings")).toMatchObject({ errors: [], warnings: [] });
}

test.each<[string, (folder: string, name: string) => Promise<void>]>([
  ["esbuild.cjs", (folder, name) => esbuild(join(folder, name), "cjs")],
  ["esbuild.mjs", (folder, name) => esbuild(join(folder, name), "esm")],
  ["webpack.mjs", (folder, name) => pack(folder, name, "production")],
  ["webpack-development.cjs", (folder, name) => pack(folder, name, "development")],
])("the bundle %s finds the worker and the library", async (name, bundle) => {
  const folder = join(deployed, "out");
  await bundle(folder, name);
  expect(await run(process.execPath, [join(folder, name), classes], { cwd: "/" })).toEqual(CONSUMER_OUTCOME);
});

test("a bundle that is deployed alone says what it lacks", async () => {
  const bundle = join(scratch, "alone.cjs");
  await esbuild(bundle, "cjs");
  const { status, stderr } = await run(process.execPath, [bundle]);
  expect([status, stderr]).toEqual([1, expect.stringContaining(`The package dalgona cannot be found from ${bundle}.`)]);
});
