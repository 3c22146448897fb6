// Every kind of jar must start as it does with `java`.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { compile, dalgona, hotSpot } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const cwd = scratchFolder({
  "App.java": `
    public class App {
      public static void main(String[] args) throws Exception {
        System.out.println(Part.name() + " " + String.class.getDeclaredField("value").trySetAccessible());
        System.out.println(App.class.getSigners() == null ? "unsigned" : "signed");
      }
    }
    class 달고나 { public static void main(String[] args) { System.out.println(달고나.class); } }`,
  "Part.java": 'class Part { static String name() { return "base"; } }',
  "later/Part.java": 'class Part { static String name() { return "release 11"; } }',
  // The jar tool would rewrite the manifests.
  "Pack.java": `
    import java.nio.file.*;
    import java.util.zip.*;
    public class Pack {
      static void pack(String jar, String manifest, int fillers, String... files) throws Exception {
        try (var zip = new ZipOutputStream(new java.io.BufferedOutputStream(Files.newOutputStream(Path.of(jar))))) {
          zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
          zip.write(manifest.getBytes("UTF-8"));
          for (String file : files) {
            zip.putNextEntry(new ZipEntry(file.replace("later/", "META-INF/versions/11/")));
            zip.write(Files.readAllBytes(Path.of("classes", file)));
          }
          for (int i = 0; i < fillers; i++) zip.putNextEntry(new ZipEntry(i + "/"));
          zip.setComment("A comment");
        }
      }
      public static void main(String[] args) throws Exception {
        String main = "Manifest-Version: 1.0\\nMain-Class: App\\n";
        pack("my part.jar", "", 0, "Part.class");
        pack("folded.jar", "Main-Class: A\\r\\n pp\\r\\nClass-Path: absent.jar my%20p\\r\\n art.jar\\r\\nAdd-Opens: java.base/java.lang\\r\\n", 0, "App.class");
        pack("multi-release.jar", main + "Multi-Release: true\\n", 0, "App.class", "Part.class", "later/Part.class");
        pack("zip64.jar", main, 66_000, "App.class", "Part.class");
        pack("signed.jar", main, 0, "App.class", "Part.class");
        pack("hangul.jar", "Main-Class: 달고나\\n", 0, "달고나.class");
      }
    }`,
});
const at = (path: string) => join(cwd, path);

async function tool(name: string, line: string): Promise<void> {
  expect(await hotSpot(name, line.split(" "), { cwd })).toMatchObject({ status: 0 });
}

beforeAll(async () => {
  await Promise.all([
    compile(at("classes"), ["-XDstringConcat=inline", ...["App.java", "Part.java", "Pack.java"].map(at)]),
    compile(at("classes/later"), [at("later/Part.java")]),
    tool("keytool", "-genkeypair -keystore keys -storepass secret -alias me -dname CN=me -keyalg EC"),
  ]);
  await Promise.all([tool("java", "-cp classes Pack"), tool("jar", "cfe0 stored.jar App -C classes .")]);
  await tool("jarsigner", "-keystore keys -storepass secret signed.jar me");
});

describe.concurrent("-jar", () => {
  test.each([
    ["folded.jar", "base true\nunsigned\n"],
    ["multi-release.jar", "release 11 false\nunsigned\n"],
    ["zip64.jar", "base false\nunsigned\n"],
    ["stored.jar", "base false\nunsigned\n"],
    ["signed.jar", "base false\nsigned\n"],
    ["hangul.jar", "class 달고나\n"],
  ])("%s", async (jar, stdout) => {
    const expected = { status: 0, stdout, stderr: "" };
    expect(await hotSpot("java", ["-jar", jar], { cwd })).toEqual(expected);
    expect(await dalgona(["-jar", jar], { cwd })).toEqual(expected);
  });
});
