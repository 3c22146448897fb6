// The programs in this folder print hashes of what they draw, which must be HotSpot's.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runJava, type RunOptions } from "../../src/api/node/index.js";
import { REFERENCE_HOME } from "../support/jdk.js";
import { compile, dalgona, hotSpot, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const FONTS = join(ROOT, "dist/library/lib/graphics/fonts");
/** A system's FreeType may filter LCD text otherwise than the one that comes with OpenJDK. */
const COMPARES_LCD = existsSync(join(REFERENCE_HOME, "lib/libfreetype.so"));
const classes = scratchFolder();

beforeAll(() => {
  const sources = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".java"));
  return compile(
    classes,
    sources.map((file) => join(import.meta.dirname, file)),
  );
});

test.concurrent.each(["Drawing", "Filters", "Jpegs", "Lettering", "Headless"])(
  "%s gives HotSpot's results",
  async (name) => {
    const args = [`-Dlcd=${COMPARES_LCD}`, "-cp", classes, name, FONTS];
    const expected = await hotSpot("java", ["-Djava.awt.headless=true", ...args]);
    expect(expected.status, expected.stderr).toBe(0);
    expect(await dalgona(args, { env: { DISPLAY: ":0" } })).toEqual(expected);
  },
);

describe("in the sandbox", () => {
  const run = (options: RunOptions) => runJava({ mainClass: "Limits", classPath: [classes], ...options });

  test("a font among the files joins the shipped ones", async () => {
    const font = readFileSync(join(ROOT, "node_modules/dejavu-fonts-ttf/ttf/DejaVuMathTeXGyre.ttf"));
    const { stdout } = await run({ args: ["fonts"], files: { "/usr/share/fonts/수학 font.ttf": font } });
    expect(stdout).toBe(
      "DejaVu Math TeX Gyre, DejaVu Sans, DejaVu Sans Mono, DejaVu Serif, Dialog, DialogInput, Monospaced, SansSerif, Serif\n",
    );
  });

  test("a small file that declares a huge image meets the limits", async () => {
    const { stdout } = await run({ args: ["huge"] });
    expect(stdout).toMatch(/^.+\nNative memory of the jpeg library\n71\n$/);
  });

  test("damaged images, profiles and fonts give only exceptions", async () => {
    expect(await run({ args: ["damage"] })).toMatchObject({ exitCode: 0, stdout: "71\n" });
  });
});
