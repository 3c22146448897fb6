/** What `-agentlib:jdwp=` asks for. */
export interface JdwpOptions {
  /** Whether the VM listens for a debugger, or connects to one that does. */
  readonly isServer: boolean;
  readonly suspends: boolean;
  readonly isQuiet: boolean;
  /** Empty for loopback, and `*` for every interface. */
  readonly host: string;
  readonly port: number;
  readonly timeoutMs: number;
}

const SWITCHES = ["server", "suspend", "quiet", "strict", "includevirtualthreads"];

/** Gives the options, or what is wrong with them. */
export function parseJdwpOptions(text: string): JdwpOptions | string {
  const given = new Map<string, string>();
  for (const option of text.split(",").filter(Boolean)) {
    const [, name, value] = /^([^=]*)=?(.*)$/s.exec(option)!;
    const isKnown = SWITCHES.includes(name) || ["transport", "address", "timeout"].includes(name);
    // Some tools spell out this default.
    if (!isKnown && option !== "onuncaught=n") return `Dalgona does not support the JDWP option ${option}`;
    if (SWITCHES.includes(name) ? !/^[yn]$/.test(value) : name === "timeout" && !/^\d+$/.test(value))
      return `JDWP option syntax error: ${option}`;
    given.set(name, value);
  }
  if (given.get("transport") !== "dt_socket") return "JDWP needs transport=dt_socket";
  const isServer = given.get("server") === "y";
  const address = /^(?:\[?(.*?)\]?:)?(\d+)$/.exec(given.get("address") || (isServer ? "0" : ""));
  if (!address || Number(address[2]) > 0xffff) return "JDWP needs address=[host:]port";
  return {
    isServer,
    suspends: given.get("suspend") !== "n",
    isQuiet: given.get("quiet") === "y",
    host: address.at(1) ?? "",
    port: Number(address[2]),
    timeoutMs: Number(given.get("timeout") ?? 0) || Infinity,
  };
}
