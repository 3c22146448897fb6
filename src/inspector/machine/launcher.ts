import type { Platform } from "../../api/platform.js";
import { sandboxVmOptions, SANDBOX_LIBRARY } from "../../api/surroundings.js";
import { defaultFlags } from "../../flags/flags.js";
import { mountOfBytes } from "../../host/sandbox/mount.js";
import { MB } from "../../memory/address-map.js";
import { Memory } from "../../memory/memory.js";
import type { ProgramLaunch, VmOptions } from "../../vm/options.js";
import { bootInputs } from "../../vm/snapshot/boot-inputs.js";
import { captureSnapshot } from "../../vm/snapshot/capture.js";
import type { Snapshot, SnapshotState } from "../../vm/snapshot/snapshot.js";
import { Vm } from "../../vm/vm.js";
import type { Program } from "../messages.js";
import type { Settings } from "../project.js";
import { JournalHost } from "./journal-host.js";
import { Journal } from "./journal.js";
import { Transcript } from "./logs/transcript.js";

const CLASSES = "/classes";
const JARS = "/jars";
const FILE_SPACE = 64 * MB;

/** A snapshot from which any number of VMs can be restored. */
interface Image {
  readonly json: string;
  readonly contents: readonly Uint8Array[];
}

export interface Launched {
  readonly vm: Vm;
  readonly host: JournalHost;
  readonly transcript: Transcript;
  readonly what: ProgramLaunch;
}

/** Makes VMs that can be stepped. It boots once for each set of options, since every step back needs a new VM. */
export class Launcher {
  private booted: { readonly inputs: string; readonly image: Promise<Image | null> } | null = null;

  constructor(
    private readonly platform: Platform,
    private readonly steppingCore: WebAssembly.Module,
    private readonly warmUp: Uint8Array,
  ) {}

  async prepare(settings: Settings): Promise<void> {
    await this.imageFor(optionsOf(settings, []));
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
    const image = await this.imageFor(options);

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
    const vm = new Vm({ host, options, core: this.steppingCore, snapshot: image ? restore(image) : undefined });
    return { vm, host, transcript, what };
  }

  private createHost(journal: Journal, transcript: Transcript, options: VmOptions): JournalHost {
    const host = new JournalHost(journal, this.platform.clock, transcript, options.heap.maxSize);
    host.mount(SANDBOX_LIBRARY, this.platform.library);
    return host;
  }

  private imageFor(options: VmOptions): Promise<Image | null> {
    const host = this.createHost(new Journal(), new Transcript(), options);
    const inputs = bootInputs(options, host);
    if (inputs === null) return Promise.resolve(null);
    if (this.booted?.inputs !== inputs) {
      const snapshot = captureSnapshot({ host, options, core: this.platform.core }, this.warmUp);
      this.booted = { inputs, image: snapshot.then((made) => made && imageOf(made)) };
    }
    return this.booted.image;
  }
}

function optionsOf(settings: Settings, classPath: readonly string[]): VmOptions {
  const { maxHeapSize, youngSize, tenuringThreshold, properties, assertions, jit } = settings;
  const flags = defaultFlags({ MaxNewSize: youngSize, MaxTenuringThreshold: tenuringThreshold, UseCompiler: jit });
  return sandboxVmOptions({ maxHeap: maxHeapSize, properties, enableAssertions: assertions }, classPath, flags);
}

function imageOf({ memory, state }: Snapshot): Image {
  return { json: JSON.stringify(state), contents: state.ranges.map(([start, end]) => memory.u8.slice(start, end)) };
}

function restore({ json, contents }: Image): Snapshot {
  const snapshot = { memory: new Memory(), state: JSON.parse(json) as SnapshotState };
  snapshot.state.ranges.forEach(([start], index) => snapshot.memory.u8.set(contents[index], start));
  return snapshot;
}
