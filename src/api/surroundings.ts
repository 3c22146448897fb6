// Turns the API's options into a host and the options of a VM.
import type { ProgramCache } from "../cache/program-cache.js";
import { defaultFlags, type Flags } from "../flags/flags.js";
import { hasType, S_IFDIR } from "../host/file-system.js";
import { HostError, orElse } from "../host/host-error.js";
import type { Host } from "../host/host.js";
import type { MemoryStreams } from "../host/memory-streams.js";
import { RuntimeImage } from "../host/runtime-image.js";
import { WORKING_DIRECTORY } from "../host/sandbox/sandbox-file-system.js";
import { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { SOURCE_LAUNCHER } from "../vm/launcher.js";
import type { VmOptions } from "../vm/options.js";
import type { VmParts } from "../vm/vm.js";
import { DalgonaError } from "./errors.js";
import { type Setting, vmOptionsOf } from "./jvm-options.js";
import { type Folder, type FolderSource, isData, isSandboxed, limitOf, type RunOptions } from "./options.js";
import type { FullHost, Platform } from "./platform.js";
import { toBytes } from "./streams/bytes.js";

export const SANDBOX_LIBRARY = "/java";
export const SANDBOX_SOURCE = "/source";
const SANDBOX_HOMES = { libraryHome: SANDBOX_LIBRARY, javaHome: SANDBOX_LIBRARY, delimiter: ":" };

export const PATH_OPTIONS = {
  classPath: { entryName: "class path entry", folder: "/classpath" },
  modulePath: { entryName: "module path entry", folder: "/modulepath" },
} as const;
export type PathOption = keyof typeof PATH_OPTIONS;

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
  const { host, ...homes } = createHost(platform, options, streams);
  try {
    if (host instanceof SandboxHost) await fill(host, platform, options);
    const classPath = await settlePath(platform, host, options, "classPath", homes.delimiter);
    const modulePath = await settlePath(platform, host, options, "modulePath", homes.delimiter);
    if (host instanceof SandboxHost) host.limitFiles(limitOf(options, "maxFileSpace"));
    const setting: Setting = {
      ...homes,
      classPath,
      modulePath,
      // No other option depends on it.
      release: options.jvmOptions ? releaseOf(host, homes.libraryHome) : NaN,
      physicalMemory: host.system.physicalMemory(),
      note: (line) => host.print(2, `${line}\n`),
    };
    const vmOptions = vmOptionsOf(options, setting, defaultFlags());
    const { source, jar, mainClass, module } = options;
    const main = source ? SOURCE_LAUNCHER : jar ? classPath[0] : (mainClass ?? module ?? "");
    const cache = platform.cacheFor?.(vmOptions, main, host instanceof SandboxHost);
    return { host, vmOptions, classPath, cache };
  } catch (error) {
    host.close();
    throw error;
  }
}

function releaseOf(host: Host, libraryHome: string): number {
  const image = new RuntimeImage(host, libraryHome);
  image.close();
  return image.featureVersion;
}

export function sandboxVmOptions(
  options: Omit<RunOptions, "jvmOptions">,
  classPath: readonly string[],
  flags: Flags,
): VmOptions {
  const physicalMemory = limitOf(options, "maxHeap");
  return vmOptionsOf(
    options,
    { ...SANDBOX_HOMES, classPath, modulePath: [], release: NaN, physicalMemory, note() {} },
    flags,
  );
}

/** The files of a sandbox, as the API gives them back. */
export function filesOf(host: Host): Record<string, Uint8Array> {
  if (!(host instanceof SandboxHost)) return {};
  const prefix = host.system.cwd().replace(/\/?$/, "/");
  return Object.fromEntries(
    [...host.files.contents()].map(([path, bytes]) => [
      path.startsWith(prefix) ? path.slice(prefix.length) : path,
      bytes,
    ]),
  );
}

function createHost(platform: Platform, options: RunOptions, streams: MemoryStreams): FullHost {
  const env = options.env && { ...options.env };
  if (isSandboxed(options)) {
    const { clock, releasePages } = platform;
    const settings = { env, cwd: guestPath(options.cwd ?? "."), memorySize: limitOf(options, "maxHeap") };
    return { host: new SandboxHost({ clock, releasePages, streams, ...settings }), ...SANDBOX_HOMES };
  }
  if (!platform.fullPowers) throw new TypeError('The option host: "node" works only in Node');
  return platform.fullPowers.createHost(streams, { env, cwd: options.cwd });
}

/** Absolute, and without dots. */
function guestPath(path: string): string {
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${WORKING_DIRECTORY}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

/** The folders come after the files, so that giving a file never writes to one of them. */
async function fill(host: SandboxHost, platform: Platform, options: RunOptions): Promise<void> {
  const { files = {}, folders = {} } = options;
  host.mount(SANDBOX_LIBRARY, platform.library);
  for (const [path, data] of Object.entries(files)) writeGivenFile(host, path, data);
  host.grantedVolume.capacity = limitOf(options, "maxFolderSpace");
  for (const [path, folder] of Object.entries(folders)) await grant(host, platform, path, folder);
  const cwd = host.system.cwd();
  if (!isGranted(host, cwd)) orElse(() => host.files.makeDirectories(cwd), undefined);
  if (
    !hasType(
      orElse(() => host.files.status(cwd, true), null),
      S_IFDIR,
    )
  )
    throw new DalgonaError("NOT_FOUND", `Cannot find the working folder ${cwd}`);
}

const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);
const isGranted = (host: SandboxHost, path: string) => host.grantPoints.some((point) => isWithin(path, point));

async function grant(host: SandboxHost, platform: Platform, given: string, folder: Folder): Promise<void> {
  const { path: source, writable = false } =
    typeof folder === "object" && "path" in folder && !(folder instanceof Blob)
      ? folder
      : { path: folder as FolderSource };
  const root = await platform.folderOf(source, host.grantedVolume, writable);
  if (!root) throw new DalgonaError("NOT_FOUND", `Cannot find the folder ${source as string}`);
  const path = guestPath(given.startsWith("/") ? given : `${host.system.cwd()}/${given}`);
  const isReserved =
    Object.values(PATH_OPTIONS).some(({ folder }) => isWithin(path, folder)) || isWithin(path, SANDBOX_SOURCE);
  if (isReserved || isGranted(host, path) || !orElse(() => (host.grant(path, root), true), false))
    throw new TypeError(`The option "folders" cannot have "${given}", which overlaps other files of the sandbox`);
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

async function settlePath(
  platform: Platform,
  host: Host,
  options: RunOptions,
  option: PathOption,
  delimiter: string,
): Promise<string[]> {
  const jars = option === "classPath" && options.jar ? [options.jar] : [];
  const paths = [];
  for (const [index, entry] of [...jars, ...(options[option] ?? [])].entries()) {
    const found =
      host instanceof SandboxHost
        ? (amongFiles(host, options, entry) ?? (await mountEntry(platform, host, entry, mountFolder(option, index))))
        : platform.fullPowers!.pathsOf(entry, host.system.cwd());
    const what = index < jars.length ? "jar" : PATH_OPTIONS[option].entryName;
    if (!found) throw new DalgonaError("NOT_FOUND", `Cannot find the ${what} ${entry}`);
    if (found.some((path) => path.includes(delimiter)))
      throw new TypeError(`The ${what} ${entry} has a ${delimiter === ":" ? "colon" : "semicolon"} in its path`);
    paths.push(...found);
  }
  return paths;
}

/** An entry is a path of the guest's if it lies in one of `folders`, or if one of `files` is it or lies in it. */
function amongFiles(host: SandboxHost, options: RunOptions, entry: string): string[] | null {
  const { files } = host;
  const isWildcard = /(^|\/)\*$/.test(entry);
  const named = isWildcard ? `${entry.slice(0, -1)}.` : entry;
  const path = orElse(() => files.realPath(named), null);
  const given = Object.keys(options.files ?? {}).map((name) => files.realPath(name));
  if (path === null || !(isGranted(host, path) || given.some((name) => isWithin(name, path)))) return null;
  if (!isWildcard) return [path];
  return files.list(path).flatMap((name) => (/\.(jar|JAR)$/.test(name) ? `${path}/${name}` : []));
}

export const mountFolder = (option: PathOption, index: number): string => `${PATH_OPTIONS[option].folder}/${index}/`;

export async function mountEntry(platform: Platform, host: SandboxHost, entry: string, folder: string) {
  const mounts = await platform.mountsOf(entry);
  return mounts?.map(({ name, mount }) => {
    const path = folder + name;
    host.mount(path, mount);
    return path;
  });
}
