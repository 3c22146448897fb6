import type { Platform } from "../../api/platform.js";
import { sandboxVmOptions, SANDBOX_LIBRARY } from "../../api/surroundings.js";
import { defaultFlags } from "../../flags/flags.js";
import { mountOfBytes } from "../../host/sandbox/mount.js";
import { MB } from "../../memory/address-map.js";
import type { ProgramLaunch, VmOptions } from "../../vm/options.js";
import { captureSnapshot } from "../../vm/snapshot/capture.js";
import { decodeSnapshot, type Snapshot } from "../../vm/snapshot/snapshot.js";
import { suits, variantsFor } from "../../vm/snapshot/variants.js";
import { Vm } from "../../vm/vm.js";
import type { Program } from "../messages.js";
import type { Settings } from "../project.js";
import { JournalHost } from "./journal-host.js";
import { Journal } from "./journal.js";
import { Transcript } from "./logs/transcript.js";

const CLASSES = "/classes";
const JARS = "/jars";
const FILE_SPACE = 64 * MB;

export interface Launched {
  readonly vm: Vm;
  readonly host: JournalHost;
  readonly transcript: Transcript;
  readonly what: ProgramLaunch;
}

/** Makes VMs that can be stepped. It boots once for each set of options, since every step back needs a new VM. */
export class Launcher {
  private booted: { readonly key: string; readonly bytes: Promise<Uint8Array | null> } | null = null;

  constructor(
    private readonly platform: Platform,
    private readonly steppingCore: WebAssembly.Module,
    private readonly warmUp: Uint8Array,
  ) {}

  async prepare(settings: Settings): Promise<void> {
    await this.bytesFor(optionsOf(settings, []));
  }

  async launch(program: Program, journal: Journal): Promise<Launched> {
    const { classes, jars, main, settings } = program;
    const isJar = Object.hasOwn(jars, main);
    const what: ProgramLaunch = {
      mode: isJar ? "jar" : "class",
      what: isJar ? `${JARS}/${main}` : main,
      args: [...settings.args],
    };
    const classPath = [
      ...new Set([...(isJar ? [what.what] : []), CLASSES, ...Object.keys(jars).map((name) => `${JARS}/${name}`)]),
    ];
    const options = optionsOf(settings, classPath);
    options.properties.set("sun.java.command", [what.what, ...what.args].join(" "));
    const snapshot = await this.snapshotFor(options);

    const transcript = new Transcript();
    const host = this.createHost(journal, transcript, options);
    host.files.makeDirectory(CLASSES, 0o777);
    for (const [folder, files] of [
      [CLASSES, classes],
      [JARS, jars],
    ] as const) {
      for (const [path, bytes] of Object.entries(files)) host.mount(`${folder}/${path}`, mountOfBytes(bytes));
    }
    host.limitFiles(FILE_SPACE);
    const vm = new Vm({ host, options, core: this.steppingCore, snapshot });
    return { vm, host, transcript, what };
  }

  private createHost(journal: Journal, transcript: Transcript, options: VmOptions): JournalHost {
    const host = new JournalHost(journal, this.platform.clock, transcript, options.heap.maxSize);
    host.mount(SANDBOX_LIBRARY, this.platform.library);
    return host;
  }

  private async snapshotFor(options: VmOptions): Promise<Snapshot | undefined> {
    const bytes = await this.bytesFor(options);
    const snapshot = bytes && decodeSnapshot(bytes);
    return snapshot && suits(snapshot.state, options) ? snapshot : undefined;
  }

  private bytesFor(options: VmOptions): Promise<Uint8Array | null> {
    const variant = variantsFor(options, this.createHost(new Journal(), new Transcript(), options)).at(0);
    if (!variant) return Promise.resolve(null);
    const key = JSON.stringify(variant);
    if (this.booted?.key !== key) this.booted = { key, bytes: captureSnapshot(this.platform, variant, this.warmUp) };
    return this.booted.bytes;
  }
}

function optionsOf(settings: Settings, classPath: readonly string[]): VmOptions {
  const { maxHeapSize, youngSize, tenuringThreshold, properties, assertions, jit } = settings;
  const flags = defaultFlags({ MaxNewSize: youngSize, MaxTenuringThreshold: tenuringThreshold, UseCompiler: jit });
  return sandboxVmOptions({ maxHeap: maxHeapSize, properties, enableAssertions: assertions }, classPath, flags);
}
