import type { Platform } from "../../api/platform.js";
import { sandboxVmOptions, SANDBOX_LIBRARY } from "../../api/surroundings.js";
import { defaultFlags } from "../../flags/flags.js";
import { mountOfBytes } from "../../host/sandbox/mount.js";
import { MB } from "../../memory/address-map.js";
import type { ProgramLaunch, VmOptions } from "../../vm/options.js";
import { decodeSnapshot } from "../../vm/snapshot/snapshot.js";
import { suits, type Variant, variantsFor } from "../../vm/snapshot/variants.js";
import { Vm } from "../../vm/vm.js";
import type { Program } from "../messages.js";
import { MODULE_INFO, type Settings } from "../project.js";
import { JournalHost } from "./journal-host.js";
import { Journal } from "./journal.js";
import { Transcript } from "./logs/transcript.js";

const CLASSES = "/classes";
const JARS = "/jars";
const MODULES = "/modules";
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
    /** Gives null if the variant cannot be a snapshot. */
    private readonly snapshotOf: (variant: Variant) => Promise<Uint8Array | null>,
  ) {}

  async prepare(settings: Settings): Promise<void> {
    await this.bytesFor(optionsOf(settings, []));
  }

  /** Each call of the result makes one more VM for the program. */
  async launcherOf(program: Program): Promise<(journal: Journal) => Launched> {
    const bytes = await this.bytesFor(commandOf(program).options);
    return (journal) => {
      const { options, what } = commandOf(program);
      const transcript = new Transcript();
      const host = this.createHost(journal, transcript, options);
      const folders = { [CLASSES]: program.classes, [JARS]: program.jars, [MODULES]: program.modules };
      for (const [folder, files] of Object.entries(folders)) {
        host.files.makeDirectory(folder, 0o777);
        for (const [path, content] of Object.entries(files)) host.mount(`${folder}/${path}`, mountOfBytes(content));
      }
      host.limitFiles(FILE_SPACE);
      const decoded = bytes && decodeSnapshot(bytes);
      const snapshot = decoded && suits(decoded.state, options) ? decoded : undefined;
      return { vm: new Vm({ host, options, core: this.steppingCore, snapshot }), host, transcript, what };
    };
  }

  private createHost(journal: Journal, transcript: Transcript, options: VmOptions): JournalHost {
    const host = new JournalHost(journal, this.platform.clock, transcript, options.heap.maxSize);
    host.mount(SANDBOX_LIBRARY, this.platform.library);
    return host;
  }

  private bytesFor(options: VmOptions): Promise<Uint8Array | null> {
    const variant = variantsFor(options, this.createHost(new Journal(), new Transcript(), options)).at(0);
    if (!variant) return Promise.resolve(null);
    const key = JSON.stringify(variant);
    if (this.booted?.key !== key) this.booted = { key, bytes: this.snapshotOf(variant) };
    return this.booted.bytes;
  }
}

/** What `java` would be told. If the program's own classes are a module, its jars are modules too. */
function commandOf({ classes, jars, modules, main, settings }: Program): { options: VmOptions; what: ProgramLaunch } {
  const mode = Object.hasOwn(jars, main) ? "jar" : main.includes("/") ? "module" : "class";
  const what: ProgramLaunch = {
    mode,
    what: mode === "jar" ? `${JARS}/${main}` : main.replace(/\/$/, ""),
    args: [...settings.args],
  };
  const isModule = mode === "module" && Object.hasOwn(classes, MODULE_INFO);
  const paths = [
    ...(mode === "jar" ? [what.what] : []),
    CLASSES,
    ...Object.keys(jars).map((name) => `${JARS}/${name}`),
  ];
  const modulePath = [...(isModule ? [CLASSES, JARS] : []), ...(Object.keys(modules).length > 0 ? [MODULES] : [])];
  const options = optionsOf(settings, isModule ? [] : [...new Set(paths)]);
  options.properties.set("sun.java.command", [what.what, ...what.args].join(" "));
  if (modulePath.length > 0) options.properties.set("jdk.module.path", modulePath.join(":"));
  if (mode === "module") options.properties.set("jdk.module.main", main.split("/")[0]);
  return { options, what };
}

function optionsOf(settings: Settings, classPath: readonly string[]): VmOptions {
  const { maxHeapSize, youngSize, tenuringThreshold, properties, assertions, jit } = settings;
  const flags = defaultFlags({ MaxNewSize: youngSize, MaxTenuringThreshold: tenuringThreshold, UseCompiler: jit });
  const given = { maxHeap: maxHeapSize, properties, enableAssertions: assertions };
  return { ...sandboxVmOptions(given, classPath, flags), isDebugged: true };
}
