// Which snapshots may take the place of a run's boot.
import { SizingPolicy } from "../../heap/sizing.js";
import { hasType, S_IFDIR } from "../../host/file-system.js";
import { orElse } from "../../host/host-error.js";
import type { Host } from "../../host/host.js";
import type { VmOptions } from "../options.js";
import type { SnapshotState } from "./snapshot.js";

/** All that one snapshot of a library differs in from another. Each part is a choice among what the JDK and the VM offer. */
export interface Variant {
  /** The JDK's modules that `--module` and `--add-modules` name. Null if the snapshot is from before the module system's start. */
  readonly layer: { readonly main: string | null; readonly added: readonly string[] } | null;
  readonly systemAssertions: boolean;
  readonly previewEnabled: boolean;
  /** It decides where the old generation lies. */
  readonly youngReservation: number;
}

const JDK_MODULE = /^((java|jdk)(\.[a-z]+)+|ALL-DEFAULT|ALL-SYSTEM)$/;
/** The classes in a snapshot are all under these. */
const JDK_PACKAGE = /^(java|jdk|sun)(\.|$)/;

/** With these, starting the module system reads files or prints. */
const SHAPES_LAYER = /^jdk\.module\.(path|upgrade|patch|limitmods|showModuleResolution|validation)/;

/** Restoring gives the library this run's value of these, wherever boot has put it. */
const RENEWED = new Set([
  ...["language", "script", "country", "variant", "extensions"].flatMap((part) =>
    ["", ".display", ".format"].map((use) => `user.${part}${use}`),
  ),
  ...`user.home user.dir user.name user.region java.home java.class.path java.library.path java.io.tmpdir
    java.properties.date file.encoding stdin.encoding stdout.encoding stderr.encoding sun.stdout.encoding
    sun.stderr.encoding line.separator sun.boot.library.path sun.nio.MaxDirectMemorySize
    sun.nio.PageAlignDirectMemory jdk.serialFilter jdk.serialFilterFactory os.version`.split(/\s+/),
]);

/** The best first. With none, the library must boot. */
export function variantsFor(options: VmOptions, host: Host): Variant[] {
  const { properties, assertions } = options;
  const temporaryFolder = properties.get("java.io.tmpdir");
  const statusOf = (path: string) => orElse(() => host.files.status(path, true), null);
  if (
    !options.usesSnapshot ||
    !options.runsFinalizers ||
    options.verify === "all" ||
    options.bootClassPath.length > 0 ||
    options.modulePatches.has("java.base") ||
    assertions.directives.some(({ name }) => JDK_PACKAGE.test(name)) ||
    // Boot warns of this.
    (temporaryFolder !== undefined && !hasType(statusOf(temporaryFolder), S_IFDIR))
  )
    return [];

  const early: Variant = {
    layer: null,
    systemAssertions: assertions.system,
    previewEnabled: options.previewEnabled,
    youngReservation: new SizingPolicy(options.heap).youngReservation,
  };
  const main = properties.get("jdk.module.main") ?? null;
  const added = [...properties].flatMap(([name, value]) =>
    name.startsWith("jdk.module.addmods.") ? value.split(",") : [],
  );
  const isJdksOwn =
    [main ?? [], added].flat().every((name) => JDK_MODULE.test(name)) &&
    ![...properties.keys()].some((name) => SHAPES_LAYER.test(name));
  return isJdksOwn ? [{ ...early, layer: { main, added: [...new Set(added)].sort() } }, early] : [early];
}

/** False if the run sets a property that the library has already acted on. */
export function suits({ consulted }: SnapshotState, { properties }: VmOptions): boolean {
  return [...properties.keys()].every(
    (name) => RENEWED.has(name) || name.startsWith("jdk.module.") || !consulted.includes(` ${name} `),
  );
}
