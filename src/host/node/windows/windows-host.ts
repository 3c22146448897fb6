import { DescriptorTable } from "../../descriptor-table.js";
import type { Host } from "../../host.js";
import { MemoryEvents } from "../../memory-events/memory-events.js";
import { descriptorsOf, type MemoryStreams } from "../../memory-streams.js";
import type { Network } from "../../network.js";
import { relocated } from "../../relocated-files.js";
import type { ProcessSettings } from "../../system.js";
import { Libc } from "../libc.js";
import { Kernel } from "../linux/kernel.js";
import { NodeFileSystem } from "../node-file-system.js";
import { NodeNetwork } from "../node-network.js";
import { DIRECT_WAIT_MS, FIRST_SPARE_NUMBER, NodeServices } from "../node-services.js";
import { NodeSignals } from "../node-signals.js";
import { NodeWin32 } from "./node-win32.js";
import { standardHandles } from "./standard-handles.js";
import { WindowsForeignCode } from "./windows-foreign-code.js";
import { adapters } from "./windows-interfaces.js";
import { WindowsProcesses } from "./windows-processes.js";
import { WindowsDatagramSocket, WindowsStreamSocket } from "./windows-sockets.js";
import { WindowsSystem } from "./windows-system.js";
import { Winsock } from "./winsock.js";

/** Windows' timers tick every 15.6 ms unless a program asks for better, which it does once it waits for less than this. */
const SHORT_WAIT_MS = 100;

/** The host with all of `java`'s powers on Windows. The library's files go through `win32`, and the VM's own through Node. */
export class WindowsHost extends NodeServices implements Host {
  readonly win32 = new NodeWin32();
  /** There is no C library to call here, so that the parts which are shared with other systems use Node's own modules. */
  private readonly kernel = new Kernel(new Libc());
  private readonly winsock = new Winsock(this.win32, () => this.wake());
  readonly system: WindowsSystem;
  readonly files = relocated(new NodeFileSystem(this.kernel), (path) => this.system.locate(path));
  readonly network = networkOver(this.winsock, new NodeNetwork(this.kernel));
  readonly events: MemoryEvents = new MemoryEvents(this);
  readonly foreignCode = new WindowsForeignCode(this.win32, !this.streams);
  readonly processes: WindowsProcesses;
  readonly descriptors: DescriptorTable;
  private hasFineTimers = false;

  constructor(streams?: MemoryStreams, settings: ProcessSettings = {}) {
    super(streams);
    this.system = new WindowsSystem(this.kernel.libc, this.win32, settings);
    this.processes = new WindowsProcesses(this.win32, this.system, streams ? null : new NodeSignals(this.kernel.libc));
    const standard = streams ? descriptorsOf(streams) : standardHandles(this.win32);
    this.descriptors = new DescriptorTable(standard, Infinity, FIRST_SPARE_NUMBER);
  }

  /** As the process was given it, quotes and all. */
  get commandLine(): string {
    return String(this.win32.c.GetCommandLineW());
  }

  checkDescriptors(ms: number): boolean {
    const { isWatched } = this.winsock;
    this.winsock.dispatch(Math.max(0, Math.ceil(ms)));
    return isWatched;
  }

  override idle(ms: number): Promise<void> {
    if (ms <= 0) return super.idle(ms);
    const { winsock, streams } = this;
    if (!streams && (ms < SHORT_WAIT_MS || winsock.isWatched))
      this.hasFineTimers ||= this.win32.c.timeBeginPeriod(1) === 0;
    if (winsock.dispatch(streams || ms < DIRECT_WAIT_MS ? 0 : DIRECT_WAIT_MS)) return Promise.resolve();
    winsock.waitInBackground();
    return super.idle(ms);
  }

  override close(): void {
    super.close();
    this.descriptors.closeAll();
    this.processes.close();
    for (const thread of this.foreignCode.threads) thread.close();
    this.winsock.close();
    this.win32.close();
  }
}

function networkOver(winsock: Winsock, node: Network): Network {
  return {
    sharesPorts: false,
    streamSocket: (family) => new WindowsStreamSocket(winsock, family),
    datagramSocket: (family) => new WindowsDatagramSocket(winsock, family),
    icmpSocket: () => null,
    hasIpV6: () => node.hasIpV6(),
    lookUp: (name) => node.lookUp(name),
    nameOf: (address) => node.nameOf(address),
    interfaces: () => adapters(winsock.system),
  };
}
