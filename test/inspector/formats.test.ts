import { expect, test } from "vitest";
import { decodeLink, encodeLink } from "../../src/inspector/page/state/links.js";
import { decodePrecompiled, encodePrecompiled } from "../../src/inspector/precompiled.js";
import { built } from "../../src/installation/installation.js";
import { parseProject } from "../../src/inspector/project.js";
import { VERSION_1 } from "./versions.js";

const PROJECT = {
  version: 1,
  sources: [{ name: "인사.java", text: "class 인사 {}\n", breakpoints: [1] }],
  settings: {
    main: "",
    args: ["a"],
    properties: { k: "v" },
    assertions: true,
    jit: false,
    youngSize: 1 << 20,
    maxHeapSize: 16 << 20,
    tenuringThreshold: 3,
  },
} as const;

test("version 1 opens", async () => {
  expect(parseProject(VERSION_1.saved)).toEqual(PROJECT);
  expect(await decodeLink(VERSION_1.link)).toEqual(PROJECT);
});

test("a new link opens", async () => {
  expect(await decodeLink(await encodeLink(PROJECT))).toEqual(PROJECT);
});

test("classes that come with a program are used only on their own library", () => {
  const compiled = {
    classes: { "WarmUp.class": new Uint8Array(built("WarmUp.class")) },
    diagnostics: [],
    names: ["WarmUp.java"],
  };
  const json = encodePrecompiled("25.0.1", compiled);
  expect([decodePrecompiled(json, "25.0.1", PROJECT), decodePrecompiled(json, "17.0.2", PROJECT)]).toEqual([
    compiled,
    null,
  ]);
  expect(() => decodePrecompiled(json.replace("[202,", "[0,"), "25.0.1", PROJECT)).toThrow("not a class file");
});

test("what cannot be opened says why", async () => {
  expect(() => parseProject('{"version":2}')).toThrow("a later version");
  for (const json of [
    "null",
    "{",
    '{"version":1}',
    VERSION_1.saved.replace("인사.java", "../a.java"),
    VERSION_1.saved.replace("1048576", "1"),
  ])
    expect(() => parseProject(json), json).toThrow("damaged");
  await expect(decodeLink(VERSION_1.link.slice(0, -20))).rejects.toThrow("cut short");
  const huge = { ...PROJECT, sources: [{ ...PROJECT.sources[0], text: " ".repeat(20 << 20) }] };
  await expect(decodeLink(await encodeLink(huge))).rejects.toThrow("too large");
});
