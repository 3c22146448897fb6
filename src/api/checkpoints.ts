// A sandboxed VM as bytes, and back. The bytes are the length of a JSON header, the header, the files' contents, then the VM.
import type { Routine } from "../control/routine.js";
import type { Clock } from "../host/event-loop.js";
import { hasType, S_IFDIR } from "../host/file-system.js";
import { HostError } from "../host/host-error.js";
import type { MemoryStreams } from "../host/memory-streams.js";
import type { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { restoreSandbox, type SavedSandbox, saveSandbox } from "../host/sandbox/saved-sandbox.js";
import { MEMORY_END } from "../memory/address-map.js";
import { type CheckpointState, takeCheckpoint } from "../vm/checkpoint/checkpoint.js";
import { Unsavable } from "../vm/checkpoint/threads.js";
import { concatenate, decodeSnapshot } from "../vm/snapshot/snapshot.js";
import type { Vm } from "../vm/vm.js";
import { DalgonaError } from "./errors.js";
import { type CommonOptions, limitOf } from "./options.js";
import type { Platform } from "./platform.js";
import {
  mountEntry,
  mountFolder,
  PATH_OPTIONS,
  type PathOption,
  prepareSurroundings,
  SANDBOX_LIBRARY,
  type Surroundings,
  writeGivenFile,
} from "./surroundings.js";

const FORMAT = "Dalgona checkpoint";
const LENGTH_BYTES = 4;

/** The options that have shaped the VM's state, and so hold for its copies. */
const FIXED = ["jvmOptions", "properties", "cwd", "env", "enableAssertions", "maxHeap", "maxOffHeap"] as const;

interface Header {
  readonly format: typeof FORMAT;
  readonly build: string;
  /** Of all that follows the header. */
  readonly length: number;
  readonly options: Pick<CommonOptions, (typeof FIXED)[number]>;
  /** The entries that are not among the sandbox's own files, as the guest names them, and the identity of each. */
  readonly classPath: Readonly<Record<string, string | undefined>>;
  /** Where the guest has its granted folders. */
  readonly folders: readonly string[];
  readonly clocks: { readonly monotonicMs: number; readonly epochMs: number };
  readonly sandbox: SavedSandbox;
}

const unfit = (problem: string) => new DalgonaError("BAD_CHECKPOINT", `The checkpoint ${problem}`);
export const busy = (activity: string) => new DalgonaError("BUSY", `The VM cannot be saved while ${activity}`);

export function* saveCheckpoint(vm: Vm, host: SandboxHost, platform: Platform): Routine<Uint8Array> {
  const { properties, assertions, heap, limits, inputArguments } = vm.options;
  let memory;
  try {
    memory = yield* takeCheckpoint(vm);
  } catch (error) {
    throw error instanceof Unsavable ? busy(error.message) : error;
  }
  const sandbox = saveSandbox(host);
  if (typeof sandbox === "string") throw busy(sandbox);
  const parts = [...sandbox.contents, memory];
  const header: Header = {
    format: FORMAT,
    build: platform.buildId(),
    length: parts.reduce((sum, { length }) => sum + length, 0),
    options: {
      jvmOptions: inputArguments,
      properties: Object.fromEntries(properties),
      cwd: host.system.cwd(),
      env: Object.fromEntries(host.system.environment()),
      enableAssertions: assertions.user,
      maxHeap: heap.maxSize,
      // JSON has no Infinity.
      maxOffHeap: Math.min(limits!.offHeap, MEMORY_END),
    },
    classPath: Object.fromEntries(
      host.mountPoints.filter((path) => path !== SANDBOX_LIBRARY).map((path) => [path, identityOf(host, path)]),
    ),
    folders: host.grantPoints.toSorted(),
    clocks: { monotonicMs: host.monotonicMs(), epochMs: host.epochMs() },
    sandbox: sandbox.saved,
  };
  const json = new TextEncoder().encode(JSON.stringify(header));
  return concatenate([new Uint8Array(Uint32Array.of(json.length).buffer), json, ...parts]);
}

/** The surroundings of one more copy. */
export async function openCheckpoint(
  platform: Platform,
  bytes: Uint8Array,
  given: CommonOptions,
  streams: MemoryStreams,
): Promise<Surroundings> {
  const fixed = FIXED.find((name) => given[name] !== undefined) ?? (given.host === "node" && "host");
  if (fixed) throw new TypeError(`The option "${fixed}" cannot go with a checkpoint, which has its own`);
  let at = 0;
  const take = (length: number) => bytes.subarray(at, (at += length));
  const header = readHeader(take);
  if (header.build !== platform.buildId())
    throw unfit("is from another build of Dalgona or another class library. Make it again with this one");
  if (header.length !== bytes.length - at) throw unfit("is cut short, or has something after it");

  const options = { ...given, ...header.options, classPath: [], modulePath: [], files: {} };
  const surroundings = await prepareSurroundings(
    { ...platform, clock: continued(platform.clock, header.clocks) },
    options,
    streams,
  );
  const host = surroundings.host as SandboxHost;
  try {
    const classPath = Object.keys(header.classPath);
    if (host.grantPoints.toSorted().join("\0") !== header.folders.join("\0"))
      throw unfit(`needs its folders at the paths that it was made with: ${header.folders.join(", ") || "none"}`);
    for (const option of Object.keys(PATH_OPTIONS) as PathOption[]) {
      for (const [index, entry] of (given[option] ?? []).entries()) {
        const folder = mountFolder(option, index);
        if (classPath.some((path) => path.startsWith(folder))) await mountEntry(platform, host, entry, folder);
      }
    }
    const changed = classPath.find((path) => identityOf(host, path) !== header.classPath[path]);
    if (changed)
      throw unfit(
        `needs the ${changed.startsWith(PATH_OPTIONS.modulePath.folder) ? "modulePath" : "classPath"} that it was made with, but ${changed.split("/").at(-1)} is missing or has changed`,
      );
    host.limitFiles(Infinity);
    restoreSandbox(host, header.sandbox, take);
    for (const [path, data] of Object.entries(given.files ?? {})) writeGivenFile(host, path, data);
    host.limitFiles(limitOf(options, "maxFileSpace"));
    return { ...surroundings, snapshot: decodeSnapshot<CheckpointState>(bytes.subarray(at)) };
  } catch (error) {
    host.close();
    throw error instanceof HostError ? unfit(`has a file open that cannot be opened again: ${error.message}`) : error;
  }
}

/** HotSpot's archives, too, know a jar by its size and time. */
function identityOf({ files }: SandboxHost, path: string): string | undefined {
  const status = files.status(path, true);
  return status ? (hasType(status, S_IFDIR) ? "folder" : JSON.stringify([status.size, status.mtime])) : undefined;
}

function readHeader(take: (length: number) => Uint8Array): Header {
  try {
    const length = new Uint32Array(Uint8Array.from(take(LENGTH_BYTES)).buffer)[0];
    const header = JSON.parse(new TextDecoder().decode(take(length))) as Header;
    if (header.format === FORMAT) return header;
  } catch {
    // Then these bytes are something else.
  }
  throw unfit("is not one that jvm.checkpoint() made");
}

/** `System.nanoTime` goes on from where it was, by the time that has passed since. */
function continued(clock: Clock, saved: Header["clocks"]): Clock {
  const offset = saved.monotonicMs + Math.max(0, clock.epochMs() - saved.epochMs) - clock.monotonicMs();
  return {
    monotonicMs: () => clock.monotonicMs() + offset,
    epochMs: () => clock.epochMs(),
    setTimer: (ms, callback) => clock.setTimer(ms, callback),
  };
}
