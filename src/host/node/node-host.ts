import { DescriptorTable } from "../descriptor-table.js";
import type { FileSystem } from "../file-system.js";
import { orElse } from "../host-error.js";
import type { Host } from "../host.js";
import { MemoryEvents } from "../memory-events/memory-events.js";
import { descriptorsOf, type MemoryStreams } from "../memory-streams.js";
import { relocated } from "../relocated-files.js";
import type { ProcessSettings } from "../system.js";
import { ForeignDescriptors } from "./foreign/foreign-descriptors.js";
import { NodeForeignCode } from "./foreign/node-foreign-code.js";
import { Libc } from "./libc.js";
import { Advice } from "./linux/abi.js";
import { Kernel } from "./linux/kernel.js";
import { NodeEvents } from "./node-events.js";
import { NodeFileSystem } from "./node-file-system.js";
import { NodeFile } from "./node-file.js";
import { NodeNetwork } from "./node-network.js";
import { NodeProcesses } from "./node-processes.js";
import { DIRECT_WAIT_MS, FIRST_SPARE_NUMBER, NodeServices } from "./node-services.js";
import { NodeSignals } from "./node-signals.js";
import { NodeSystem } from "./node-system.js";
import { releasePages } from "./release-pages.js";
import { standardStreams } from "./standard-streams.js";

/** The host with all of `java`'s powers. It loads Node's rarer modules, and koffi, only when a program needs them. */
export class NodeHost extends NodeServices implements Host {
  private readonly libc = new Libc();
  readonly system: NodeSystem;
  private readonly kernel: Kernel;
  readonly files: FileSystem;
  readonly network: NodeNetwork;
  readonly events: NodeEvents;
  readonly processes: NodeProcesses;
  readonly foreignCode: NodeForeignCode;
  readonly descriptors: DescriptorTable;

  constructor(streams?: MemoryStreams, settings: ProcessSettings = {}) {
    super(streams);
    this.system = new NodeSystem(this.libc, settings);
    if (!streams) this.libc.reserveDescriptor();
    this.kernel = new Kernel(this.libc);
    this.foreignCode = new NodeForeignCode(this.kernel, !streams, () => this.shareDescriptors());
    this.files = new NodeFileSystem(this.kernel);
    if (settings.cwd) this.files = relocated(this.files, (path) => this.system.locate(path));
    this.network = new NodeNetwork(this.kernel);
    this.events = new NodeEvents(this.kernel, new MemoryEvents(this));
    this.processes = new NodeProcesses(this.kernel, this.system, streams ? null : new NodeSignals(this.libc));
    const standard = streams ? descriptorsOf(streams) : standardStreams(this.kernel);
    this.descriptors = new DescriptorTable(standard, Infinity, FIRST_SPARE_NUMBER);
  }

  checkDescriptors(ms: number): boolean {
    const { poller } = this.kernel;
    if (!poller.isWatched) return false;
    poller.dispatch(Math.max(0, Math.ceil(ms)));
    return true;
  }

  /** Asking the kernel first spares a quick answer the way through the event loop, which takes several times as long. */
  override idle(ms: number): Promise<void> {
    const { poller } = this.kernel;
    if (ms <= 0 || !poller.isWatched) return super.idle(ms);
    const directMs = this.streams || ms < DIRECT_WAIT_MS ? 0 : DIRECT_WAIT_MS;
    return poller.dispatch(directMs) ? Promise.resolve() : super.idle(ms - directMs);
  }

  preferLargePages(pages: Uint8Array): void {
    orElse(() => this.libc.call("madvise", pages, pages.length, Advice.largePages), 0);
  }

  releasePages(pages: Uint8Array): void {
    releasePages(this.libc, pages);
  }

  override close(): void {
    super.close();
    this.descriptors.closeAll();
    this.processes.close();
    this.foreignCode.end();
    this.kernel.poller.close();
  }

  /** From now on C may use the program's descriptors, and the program C's. */
  private shareDescriptors(): void {
    this.kernel.isSharedWithC = true;
    this.descriptors.unlisted = new ForeignDescriptors(this.kernel);
    for (const descriptor of this.descriptors.all.values())
      if (descriptor instanceof NodeFile) descriptor.sharePosition();
  }
}
