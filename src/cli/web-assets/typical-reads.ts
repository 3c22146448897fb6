// Learns what each stage reads of a class library, by running it.
import { browserSnapshot } from "../../api/browser/browser-snapshots.js";
import type { Stage } from "../../api/browser/manifest.js";
import { nodePlatform } from "../../api/node/node-platform.js";
import type { RunOptions } from "../../api/options.js";
import type { Platform } from "../../api/platform.js";
import { runHere } from "../../api/run-java.js";
import type { Mount } from "../../host/sandbox/mount.js";
import { built } from "../../installation/installation.js";
import { launcherError } from "../../vm/arguments/refusal.js";

export type Read = readonly [path: string, position: number, length: number];

/** Run from source, it uses what small programs do, and leaves a jar of a smaller one. */
const SAMPLE = `
import java.io.*;
import java.util.*;
import java.util.jar.*;
import java.util.stream.*;

class Sample {
    record Word(String text, int length) {}

    public static void main(String[] args) throws Exception {
        List<Word> words = new ArrayList<>();
        for (Scanner in = new Scanner(System.in); in.hasNextInt(); ) words.add(new Word("word", in.nextInt()));
        System.out.printf("%s %.1f%n", words.stream().collect(Collectors.groupingBy(Word::length)), 0.5);
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream("small.jar"))) {
            jar.putNextEntry(new JarEntry(JarFile.MANIFEST_NAME));
            jar.write("Main-Class: Small\\n".getBytes());
            jar.putNextEntry(new JarEntry("Small.class"));
            Small.class.getResourceAsStream("Small.class").transferTo(jar);
        }
    }
}

class Small {
    public static void main(String[] args) {
        Runnable greet = () -> System.out.println("Arguments: " + args.length);
        greet.run();
    }
}
`;

export async function typicalReads(): Promise<Record<Exclude<Stage, "index">, Read[]>> {
  const compiler = await record({ source: SAMPLE, stdin: "1 2" });
  const { reads, bootReads } = await record({ jar: "small.jar", files: compiler.files });
  return { launch: reads.slice(bootReads), boot: reads.slice(0, bootReads), compiler: compiler.reads };
}

async function record(options: RunOptions) {
  const platform = nodePlatform();
  const { library } = platform;
  const reads: Read[] = [];
  let bootReads = 0;
  const recorder: Mount = {
    stat: (path) => library.stat(path),
    list: (path) => library.list(path),
    release: () => library.release?.(),
    read(path, into, position) {
      reads.push([path, position, into.length]);
      library.read(path, into, position);
    },
  };
  // A first visit makes its snapshot.
  const recording: Platform = {
    ...platform,
    library: recorder,
    snapshotFor: (parts) =>
      browserSnapshot(
        recording,
        () => built("WarmUp.class"),
        (_, make) => make().finally(() => (bootReads = reads.length)),
        parts,
      ),
  };
  const { exitCode, stderr, files } = await runHere(recording, {
    ...options,
    timeoutMs: Infinity,
    compileTimeoutMs: Infinity,
  }).result;
  if (exitCode !== 0) throw launcherError(`The class library cannot compile and run a program:\n${stderr}`);
  return { reads, bootReads, files };
}
