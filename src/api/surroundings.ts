// Turns the API's options into a host and the options of a VM.
import type { ProgramCache } from "../cache/program-cache.js";
import { defaultFlags, type Flags, setFlag } from "../flags/flags.js";
import { HostError, orElse } from "../host/host-error.js";
import type { Host } from "../host/host.js";
import type { MemoryStreams } from "../host/memory-streams.js";
import { WORKING_DIRECTORY } from "../host/sandbox/sandbox-file-system.js";
import { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { MB } from "../memory/address-map.js";
import { SOURCE_LAUNCHER } from "../vm/launcher.js";
import { defaultOptions, settleOptions, type VmOptions } from "../vm/options.js";
import type { VmParts } from "../vm/vm.js";
import { DalgonaError } from "./errors.js";
import { isData, isSandboxed, limitOf, type RunOptions } from "./options.js";
import { toBytes } from "./output.js";
import type { FullHost, Platform } from "./platform.js";

export const SANDBOX_LIBRARY = "/java";
const SANDBOX_HOMES = { libraryHome: SANDBOX_LIBRARY, javaHome: SANDBOX_LIBRARY };
const SANDBOX_CLASS_PATH = "/classpath";
/** For a sandbox's classes and stacks together. */
const SANDBOX_METADATA_SIZE = 256 * MB;

export interface Surroundings {
  readonly host: Host;
  readonly vmOptions: VmOptions;
  /** As the guest names its entries. A program's jar is the first. */
  readonly classPath: readonly string[];
  readonly cache?: ProgramCache;
  /** For a copy of a checkpoint. */
  readonly snapshot?: VmParts["snapshot"];
}

export async function prepareSurroundings(
  platform: Platform,
  options: RunOptions,
  streams: MemoryStreams,
): Promise<Surroundings> {
  const { host, libraryHome, javaHome } = createHost(platform, options, streams);
  try {
    if (host instanceof SandboxHost) fill(host, platform, options);
    const classPath = await settleClassPath(platform, host, options);
    if (host instanceof SandboxHost) host.limitFiles(limitOf(options, "maxFileSpace"));
    const vmOptions = vmOptionsOf(options, classPath, { libraryHome, javaHome }, host.system.physicalMemory());
    const main = options.source ? SOURCE_LAUNCHER : options.jar ? classPath[0] : (options.mainClass ?? "");
    const cache = platform.cacheFor?.(vmOptions, main, host instanceof SandboxHost);
    return { host, vmOptions, classPath, cache };
  } catch (error) {
    host.close();
    throw error;
  }
}

export function sandboxVmOptions(options: RunOptions, classPath: readonly string[], flags: Flags): VmOptions {
  return vmOptionsOf(options, classPath, SANDBOX_HOMES, limitOf(options, "maxHeap"), flags);
}

function vmOptionsOf(
  options: RunOptions,
  classPath: readonly string[],
  { libraryHome, javaHome }: Omit<FullHost, "host">,
  physicalMemory: number,
  flags = defaultFlags(),
): VmOptions {
  const vmOptions = defaultOptions(libraryHome, flags);
  const maxHeap = limitOf(options, "maxHeap");
  if (maxHeap !== Infinity) setFlag(flags, "MaxHeapSize", maxHeap);
  vmOptions.limits = {
    offHeap: limitOf(options, "maxOffHeap"),
    threads: limitOf(options, "maxThreads"),
    metadata: isSandboxed(options) ? SANDBOX_METADATA_SIZE : Infinity,
  };
  vmOptions.assertions.user = options.enableAssertions ?? false;
  vmOptions.properties = new Map([
    ["java.home", javaHome],
    ["sun.boot.library.path", `${javaHome}/lib`],
    ["java.class.path", classPath.join(":")],
    // Java 17 knows them by the longer names.
    ...["stdout", "stderr", "sun.stdout", "sun.stderr"].map((name) => [`${name}.encoding`, "UTF-8"] as const),
    ...Object.entries(options.properties ?? {}),
  ]);
  return settleOptions(vmOptions, physicalMemory);
}

/** The files of a sandbox, as the API gives them back. */
export function filesOf(host: Host): Record<string, Uint8Array> {
  const files = host instanceof SandboxHost ? [...host.files.contents()] : [];
  const prefix = `${WORKING_DIRECTORY}/`;
  return Object.fromEntries(
    files.map(([path, bytes]) => [path.startsWith(prefix) ? path.slice(prefix.length) : path, bytes]),
  );
}

function createHost(platform: Platform, options: RunOptions, streams: MemoryStreams): FullHost {
  if (isSandboxed(options)) {
    const { clock, releasePages } = platform;
    const host = new SandboxHost({ clock, releasePages, streams, memorySize: limitOf(options, "maxHeap") });
    return { host, ...SANDBOX_HOMES };
  }
  if (!platform.fullPowers) throw new TypeError('The option host: "node" works only in Node');
  return platform.fullPowers.createHost(streams);
}

function fill(host: SandboxHost, platform: Platform, { files = {} }: RunOptions): void {
  host.mount(SANDBOX_LIBRARY, platform.library);
  for (const [path, data] of Object.entries(files)) writeGivenFile(host, path, data);
}

export function writeGivenFile(host: SandboxHost, path: string, data: string | Uint8Array): void {
  if (typeof path !== "string" || !isData(data))
    throw new TypeError("A file needs a path, and a string or a Uint8Array");
  try {
    host.files.writeFile(path, toBytes(data));
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    throw new TypeError(`The sandbox's files cannot have "${path}": ${error.message}`, { cause: error });
  }
}

async function settleClassPath(platform: Platform, host: Host, options: RunOptions): Promise<string[]> {
  const { jar, classPath = [] } = options;
  const paths = [];
  for (const [index, entry] of [...(jar ? [jar] : []), ...classPath].entries()) {
    const found =
      host instanceof SandboxHost
        ? (amongFiles(host, options, entry) ?? (await mountEntry(platform, host, entry, index)))
        : platform.fullPowers!.pathsOf(entry);
    const what = jar && index === 0 ? "jar" : "class path entry";
    if (!found) throw new DalgonaError("NOT_FOUND", `Cannot find the ${what} ${entry}`);
    if (found.some((path) => path.includes(":"))) throw new TypeError(`The ${what} ${entry} has a colon in its path`);
    paths.push(...found);
  }
  return paths;
}

/** An entry means what `files` gave, if one of those files is it or lies in it. */
function amongFiles({ files }: SandboxHost, options: RunOptions, entry: string): string[] | null {
  const isWildcard = /(^|\/)\*$/.test(entry);
  const named = isWildcard ? `${entry.slice(0, -1)}.` : entry;
  const path = orElse(() => files.realPath(named), null);
  const given = Object.keys(options.files ?? {}).map((name) => files.realPath(name));
  if (path === null || !given.some((name) => name === path || name.startsWith(`${path}/`))) return null;
  if (!isWildcard) return [path];
  return files.list(path).flatMap((name) => (/\.(jar|JAR)$/.test(name) ? `${path}/${name}` : []));
}

export const mountFolder = (index: number): string => `${SANDBOX_CLASS_PATH}/${index}/`;

export async function mountEntry(platform: Platform, host: SandboxHost, entry: string, index: number) {
  const mounts = await platform.mountsOf(entry);
  return mounts?.map(({ name, mount }) => {
    const path = mountFolder(index) + name;
    host.mount(path, mount);
    return path;
  });
}
