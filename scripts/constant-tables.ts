// Opcodes, flags and the offsets in records are tables of numbers, which V8 would look up at each use until it has optimised
// the function, and the larger ones for good. So the bundles have the numbers themselves.
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";

const SOURCE = join(import.meta.dirname, "../src");

/** The modules whose tables are the same on every system and in every run. */
const TABLES = /[\\/]src[\\/](memory|classfile|classes|heap|engine|wasm|threads)[\\/]/;
const IMPORT = /^import \{([^}]*)\} from "(\.[^"]*)\.js";$/gm;
const MEMBER = /(?<![\w$.])([A-Z][a-z]\w*)\.(\w+)/g;

type Exports = Partial<Record<string, unknown>>;

const exportsOf = async (path: string): Promise<Exports> =>
  TABLES.test(path) ? ((await import(pathToFileURL(path).href)) as Exports) : {};

const isTable = (value: unknown): value is Exports =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

export const inlineConstantTables: Plugin = {
  name: "inline constant tables",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      if (!path.startsWith(SOURCE)) return undefined;
      const source = await readFile(path, "utf8");
      const visible = { ...(await exportsOf(path)) };
      for (const [, names, from] of source.matchAll(IMPORT)) {
        const exported = await exportsOf(resolve(dirname(path), `${from}.ts`));
        for (const name of names.split(",")) visible[name.trim()] = exported[name.trim()];
      }
      const contents = source.replace(MEMBER, (whole, name: string, key: string) => {
        const table = visible[name];
        const value = isTable(table) ? table[key] : undefined;
        // The same length keeps the source map true.
        return typeof value === "number" ? `(${value})`.padEnd(whole.length) : whole;
      });
      return { contents, loader: "ts" };
    });
  },
};
