// Options that change what a program or its operator sees.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { beforeAll, describe, expect, test } from "vitest";
import { FLAG_NAMES, flagNamed } from "../../src/flags/flags.js";
import { LIBRARY } from "../support/jdk.js";
import { compile, dalgona, hotSpot, ROOT, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const cwd = scratchFolder({
  "Probe.java": `
    import com.sun.management.HotSpotDiagnosticMXBean;
    import java.lang.management.ManagementFactory;
    import java.lang.ref.WeakReference;
    import java.net.*;
    import java.util.*;
    public class Probe {
      static int depth(int levels) { return levels > 0 ? depth(levels - 1) : new Error().getStackTrace().length; }
      public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        switch (args[0]) {
          case "machine" -> System.out.println(List.of(runtime.availableProcessors(), depth(2000), Integer.valueOf(999) == Integer.valueOf(999)));
          case "heap" -> System.out.println(runtime.maxMemory());
          case "locale" -> System.out.println(Locale.getDefault() + " " + System.getProperty("native.encoding"));
          case "collect" -> { for (int i = 0; i < 8; i++) System.gc(); }
          case "fill" -> {
            runtime.addShutdownHook(new Thread(() -> System.out.println("hook")));
            try { System.out.println(new byte[100_000_000].length); } finally { System.out.println("finally"); }
          }
          case "unload" -> {
            var type = new WeakReference<>(new URLClassLoader(new URL[] {new java.io.File(".").toURI().toURL()}, null).loadClass("Probe"));
            System.gc();
            System.out.println(type.get());
          }
          case "classes" -> {
            List<Class<?>> kept = new ArrayList<>();
            URL[] here = {new java.io.File(".").toURI().toURL()};
            try { while (true) kept.add(new URLClassLoader(here, null).loadClass("Probe")); } catch (OutOfMemoryError e) { kept.clear(); System.gc(); System.out.println(e.getMessage()); }
          }
          case "bean" -> {
            var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            bean.setVMOption("ShowCodeDetailsInExceptionMessages", "false");
            for (int i = 1; i < args.length; i++) System.out.println(bean.getVMOption(args[i]));
            try { ((Object) null).hashCode(); } catch (NullPointerException e) { System.out.println(e.getMessage()); }
          }
          case "command" -> {
            var info = ProcessHandle.current().info();
            System.out.println(info.command().get().equals(System.getProperty("java.home") + "/bin/java") + " " + List.of(info.arguments().get()));
          }
        }
      }
    }`,
});
const at = (name: string) => join(cwd, name);

beforeAll(() => compile(cwd, [at("Probe.java")]));

describe.concurrent("as on HotSpot", () => {
  test.each<[string, Record<string, string>?]>([
    ["-XX:ActiveProcessorCount=12 -XX:MaxJavaStackTraceDepth=0 -XX:AutoBoxCacheMax=1000 Probe machine"],
    ["-XX:ActiveProcessorCount=3 -XX:-StackTraceInThrowable Probe machine"],
    ["-XX:MaxRAM=100m Probe heap"],
    ["-XX:MaxRAM=400m Probe heap"],
    ["-XX:MaxRAM=1g -XX:MaxRAMPercentage=62.5 Probe heap"],
    ["-Xmx32m -XX:+ExitOnOutOfMemoryError Probe fill"],
    ["-XX:MaxMetaspaceSize=2m Probe classes"],
    ["-Xnoclassgc Probe unload"],
    [
      "-Xss2m Probe bean ThreadStackSize MaxRAMPercentage DisableExplicitGC ShowCodeDetailsInExceptionMessages OnError",
      { JAVA_TOOL_OPTIONS: "-XX:+DisableExplicitGC" },
    ],
    ["--add-opens=bad Probe"],
    ["-Da=b Probe command x"],
    ["Probe locale", { LC_ALL: "", LANG: "tr_CY.UTF-8" }],
    ["Probe locale", { LC_ALL: "", LANG: "C.UTF-8", LC_TIME: "xx_YY" }],
  ])("%s %o", async (line, env) => {
    const args = ["-XX:+UseSerialGC", ...line.split(" ")];
    const [ours, theirs] = await Promise.all([dalgona(args, { cwd, env }), hotSpot("java", args, { cwd, env })]);
    expect(ours).toEqual(theirs);
  });

  test("PrintFlagsFinal's columns", async () => {
    const args = ["-Xmx64m", "-XX:MaxRAMPercentage=10", "-XX:+PrintFlagsFinal", "-version"];
    const rows = ({ stdout }: { stdout: string }) =>
      stdout.match(/^(\[Global.*|.* (MaxHeapSize|MaxRAMPercentage|ErrorFile|ShowCodeDetails\w+) .*)$/gm);
    expect(rows(await dalgona(args))).toEqual(rows(await hotSpot("java", args)));
  });
});

describe.concurrent("Dalgona's own", () => {
  test("a log file sets an earlier one aside, and is rotated", async () => {
    writeFileSync(at("gc.log"), "earlier\n");
    const option = "-Xlog:gc:gc.log:utc,pid:filecount=12,filesize=400";
    expect(await dalgona([option, "Probe", "collect"], { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
    const archives = readdirSync(cwd).filter((name) => name.startsWith("gc.log."));
    expect(archives.sort().slice(0, 2)).toEqual(["gc.log.00", "gc.log.01"]);
    const [earlier, ...parts] = [...archives, "gc.log"].map((name) => readFileSync(at(name), "utf8"));
    expect(earlier).toBe("earlier\n");
    expect(parts.join("").match(/^\[[\d-]{10}T[\d:.]{12}\+0000\]\[\d+\] GC\(\d\) Pause Full/gm)).toHaveLength(8);
  });

  test.each([
    ["-Xlog:gc:absent/gc.log", "Error opening log file 'absent/gc.log': No such file or directory"],
    ["-Xlog:exceptions", "Dalgona has no log for 'exceptions'"],
    ["-XX:StartFlightRecording", "does not support the VM option 'StartFlightRecording'"],
    ["-XX:+UseG2GC", "Unrecognized VM option 'UseG2GC'"],
  ])("%s is refused", async (option, message) => {
    expect(await dalgona([option, "-version"], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  });

  test("a crash runs OnError and leaves its ErrorFile", async () => {
    const options = ["-Xmx32m", "-XX:+CrashOnOutOfMemoryError", "-XX:OnError=echo one;echo two", "-XX:ErrorFile=crash"];
    const stdout = "Aborting due to java.lang.OutOfMemoryError: Java heap space\none\ntwo\n";
    expect(await dalgona([...options, "Probe", "fill"], { cwd })).toMatchObject({ status: 134, stdout });
    expect(readFileSync(at("crash"), "utf8")).toContain("OutOfMemory encountered");
  });

  test("-Xinternalversion names the platform and the build", async () => {
    expect((await dalgona(["-Xinternalversion"])).stdout).toContain(` JRE (${LIBRARY.fullVersion})`);
  });

  test.each([
    ["ulimit -v 4000000", "(ulimit -v) is 4000000 KB"],
    ["ulimit -d 1000000", "(ulimit -d) is 1000000 KB"],
    ["mkdir gone && cd gone && rmdir ../gone", "Could not determine current working directory."],
  ])("after %s, it names the cause", async (preparation, cause) => {
    const args = ["-c", `${preparation} && exec "$@" -version`, "bash", process.execPath, join(ROOT, "bin/dalgona")];
    expect(await run("bash", args, { cwd })).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
  });
});

test("docs/flags.md lists the table", async () => {
  const path = join(ROOT, "docs/flags.md");
  const rows = FLAG_NAMES.map((name) => {
    const { type, initial, meaning, isFixed, isManageable } = flagNamed(name);
    const value = type === "bool" ? (initial ? "on" : "off") : Number(initial) > 0 ? String(initial) : "";
    return `| \`${name}\` | ${value}${isFixed ? " (fixed)" : isManageable ? " (manageable)" : ""} | ${meaning} |\n`;
  });
  const [introduction] = readFileSync(path, "utf8").split("| Flag");
  const page = `${introduction}| Flag | Default | Meaning |\n|-|-|-|\n${rows.join("")}`;
  await expect(await format(page, { ...(await resolveConfig(path)), filepath: path })).toMatchFileSnapshot(path);
});
