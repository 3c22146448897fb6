import { NodeHost } from "./node-host.js";
import { WindowsHost } from "./windows/windows-host.js";

/** The host for the system that Node runs on. */
export const SystemHost = process.platform === "win32" ? WindowsHost : NodeHost;
