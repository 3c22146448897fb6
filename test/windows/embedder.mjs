// A Node program on Windows that uses each part of the API. Its argument is a folder of classes.
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createJvm, runJava, spawnJava } from "dalgona";

const print = (...words) => process.stdout.write(`${words.join(" ")}\n`);
const program = (body) => `class Main { public static void main(String[] args) throws Exception { ${body} } }`;

const jvm = await createJvm({ classPath: [".", process.argv[2]] });
jvm.type("java.lang.Class").forName("Check", false, jvm.type("java.lang.ClassLoader").getSystemClassLoader());
print(jvm.type("java.lang.Math").max(42, 1), jvm.type("java.lang.System").getProperty("user.dir"));
jvm.close();

const drawn = await runJava({
  folders: { "/out": { path: ".", writable: true } },
  source: program(`
    java.nio.file.Files.writeString(java.nio.file.Path.of("/out/result.txt"), "written");
    new java.awt.image.BufferedImage(50, 20, 1).createGraphics().drawString("text", 0, 15);
    var fonts = java.awt.GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames();
    System.out.print(fonts[0]);`),
});
print(readFileSync("result.txt", "utf8"), drawn.stdout + drawn.stderr);

const parent = await runJava({
  host: "node",
  source: program(`new ProcessBuilder("cmd", "/c", "echo from a child").inheritIO().start().waitFor();`),
});
print(parent.stdout.trim() + parent.stderr);

mkdirSync("granted 폴더");
writeFileSync("granted 폴더/in.txt", "sugar");
const surroundings = program(`
    System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of("in.txt")) + " " + System.getenv("flavour"));
    System.out.print(" " + new java.io.File("..\\\\result.txt").exists() + " " + new java.io.File("in.txt").delete());`);
for (const options of [
  { folders: { "/in": "granted 폴더" }, cwd: "/in" },
  { host: "node", cwd: "granted 폴더" },
]) {
  const { stdout, stderr } = await runJava({ ...options, env: { FLAVOUR: "sweet" }, source: surroundings });
  print(stdout + stderr);
}

const [version] = await once(spawnJava(["--version"]).stdout, "data");
print(/^openjdk \d+/.exec(version)[0]);
