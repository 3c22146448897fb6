import type { Platform, ProcessSettings } from "../../system.js";
import type { Libc } from "../libc.js";
import { NodeSystem } from "../node-system.js";
import { standardHandle } from "./standard-handles.js";
import type { SystemLibraries } from "./system-libraries.js";

const ENABLE_ECHO_INPUT = 4;
/** Every Windows since 10 has the version 10.0. Each name is that of the builds from this one on. */
const DESKTOPS = { 11: 22000, 10: 0 };
const SERVERS = { 2025: 26040, 2022: 20348, 2019: 17677, 2016: 0 };

export class WindowsSystem extends NodeSystem {
  constructor(
    libc: Libc,
    private readonly system: SystemLibraries,
    settings: ProcessSettings,
  ) {
    super(libc, settings);
  }

  override platform(): Platform {
    const { version, arch } = super.platform();
    const [major, minor, build] = version.split(".").map(Number);
    const isServer = process.getBuiltinModule("node:os").version().includes("Server");
    const [name] = Object.entries(isServer ? SERVERS : DESKTOPS).findLast(([, first]) => build >= first)!;
    return { name: `Windows ${isServer ? "Server " : ""}${name}`, version: `${major}.${minor}`, arch };
  }

  /** Windows keeps no such figure. */
  override loadAverage(): readonly number[] {
    return [-1, -1, -1];
  }

  override setEcho(on: boolean): boolean {
    const { system } = this;
    const mode = new Int32Array(1);
    const input = standardHandle(system, 0);
    system.call("GetConsoleMode", input, mode);
    system.call("SetConsoleMode", input, on ? mode[0] | ENABLE_ECHO_INPUT : mode[0] & ~ENABLE_ECHO_INPUT);
    return (mode[0] & ENABLE_ECHO_INPUT) !== 0;
  }
}
