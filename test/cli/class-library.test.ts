// How the build gets its class library. The JDKs here are a few small files, and the download is from a loopback server.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { embedClassLibrary, originOf, type Sources } from "../../scripts/class-library/embedding.js";
import { condaJdk, downloadJdk, installedJdks } from "../../scripts/class-library/sources.js";
import { describeLibrary } from "../../src/installation/class-library.js";
import { EMBEDDED_LIBRARY } from "../../src/installation/installation.js";
import { scratchFolder } from "../support/scratch.js";

const release = (version: string, system = "Linux") => `JAVA_VERSION="${version}"\nOS_NAME="${system}"\n`;
const jdkFiles = (name: string, ...description: Parameters<typeof release>) => ({
  [`${name}/release`]: release(...description),
  ...Object.fromEntries(
    ["bin/javac", "lib/modules", "lib/libjava.so", "conf/a.properties"].map((file) => [`${name}/${file}`, ""]),
  ),
});

const folder = scratchFolder({
  ...jdkFiles("17", "17.0.1"),
  ...jdkFiles("21", "21.0.1"),
  ...jdkFiles("25", "25.0.1"),
  ...jdkFiles("conda", "25.0.2"),
  ...jdkFiles("download", "25.0.3"),
  ...jdkFiles("updated", "25.0.4"),
  ...jdkFiles("mac", "25.0.1", "Darwin"),
  "path/micromamba": `#!/bin/sh\nmkdir -p "$5/lib" && cp -r "$JDK" "$5/lib/jvm" && echo "$@" >"$5/arguments"\n`,
});
const at = (path: string) => join(folder, path);
const jdk = (name: string) => describeLibrary(at(name))!;

async function embed(target: string, installed: string[], hasConda = false): Promise<string[]> {
  const sources: Sources = {
    installed: installed.map(jdk),
    conda: () => (hasConda ? jdk("conda") : null),
    download: () => Promise.resolve(jdk("download")),
  };
  const said: string[] = [];
  await embedClassLibrary(at(target), sources, (line) => said.push(line));
  return said;
}

describe("embedding", () => {
  test.each([
    ["25", ["25", "17"], true],
    ["conda", ["21", "17"], true],
    ["21", ["21", "17"], false],
    ["download", [], false],
  ])("takes %s of the installed %j (conda: %s)", async (expected, installed, hasConda) => {
    const [line] = await embed(`out-${expected}`, installed, hasConda);
    expect(originOf(at(`out-${expected}`))).toBe(at(expected));
    expect(line.endsWith("as no JDK 25 was found")).toBe(expected === "21");
  });

  test("is done again only for a better or an updated JDK", async () => {
    expect(await embed("again", ["17"])).toHaveLength(1);
    expect(await embed("again", ["17"], true)).toEqual([]);
    expect(await embed("again", ["updated"])).toHaveLength(1);
    expect(await embed("again", [])).toEqual([]);
    writeFileSync(at("updated/release"), release("25.0.5"));
    await embed("again", ["updated"]);
    expect(jdk("again").fullVersion).toBe("25.0.5");
  });

  test("leaves no native code in the real build", () => {
    const files = readdirSync(EMBEDDED_LIBRARY, { recursive: true, withFileTypes: true }).filter(
      (entry) => !entry.isDirectory(),
    );
    const paths = files.map(({ parentPath, name }) => join(parentPath, name));
    expect(paths).toContain(join(EMBEDDED_LIBRARY, "lib/modules"));
    expect(paths.filter((path) => readFileSync(path).subarray(0, 4).toString("latin1") === "\x7fELF")).toEqual([]);
  });
});

test("only a Linux JDK counts as installed", () => {
  const homes = installedJdks({ DALGONA_JAVA_HOME: at("mac"), JAVA_HOME: at("21") }).map(({ home }) => home);
  expect(homes.filter((home) => home.startsWith(folder))).toEqual([at("21")]);
});

test("micromamba is asked for conda-forge's package", () => {
  chmodSync(at("path/micromamba"), 0o755);
  expect(condaJdk(25, at("prefix"), { PATH: at("17") })).toBeNull();
  expect(condaJdk(25, at("prefix"), { PATH: `${at("path")}:/bin:/usr/bin`, JDK: at("conda") })?.fullVersion).toBe(
    "25.0.2",
  );
  expect(readFileSync(at("prefix/arguments"), "utf8")).toMatch(
    /--override-channels --channel conda-forge .*openjdk=25/,
  );
});

describe("the download", () => {
  const archive = execFileSync("tar", ["-czf", "-", "-C", folder, "download"]);
  const checksum = createHash("sha256").update(archive).digest("hex");
  let origin: string;
  const server = createServer(({ url }, response) => {
    const [, kind, path] = /^\/(\w+)\/([^?]*)/.exec(url!)!;
    const listing = [{ binary: { package: { link: `${origin}/${kind}/jdk.tar.gz`, checksum } } }];
    if (kind !== "down" && path === "v3/assets/latest/25/hotspot") response.end(JSON.stringify(listing));
    else if (path === "jdk.tar.gz") response.end(kind === "altered" ? Buffer.concat([archive, Buffer.of(0)]) : archive);
    else response.writeHead(503).end();
  });
  beforeAll(async () => {
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  afterAll(() => void server.close());

  test("is unpacked if it has its publisher's checksum", async () => {
    expect(await downloadJdk(25, at("good"), `${origin}/good`)).toMatchObject({
      home: at("good"),
      fullVersion: "25.0.3",
    });
  });

  test.each([
    ["altered", /has the SHA-256 .* but its publisher gives/],
    ["down", /HTTP status 503/],
  ])("is refused if %s", async (kind, message) => {
    await expect(downloadJdk(25, at(kind), `${origin}/${kind}`)).rejects.toThrow(message);
    expect(existsSync(at(kind))).toBe(false);
  });
});
