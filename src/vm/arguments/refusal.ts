/** The command cannot run. The process prints the texts and ends with status 1. */
export class Refusal extends Error {
  constructor(
    readonly stderr: string,
    readonly stdout = "",
  ) {
    super(stdout + stderr);
  }

  /** Without what `java` says of its own end. */
  get problem(): string {
    return this.message
      .replace(NO_VM, "")
      .replace(/^Error(: | occurred.*\n)/, "")
      .trim();
  }
}

/** A fault that `java` finds before it creates a VM. */
export function launcherError(message: string): Refusal {
  return new Refusal(`Error: ${message}\n`);
}

const NO_VM =
  "Error: Could not create the Java Virtual Machine.\nError: A fatal exception has occurred. Program will exit.\n";

/** A fault in one VM option. HotSpot reports a few of these on stdout. */
export function optionError(message: string, stream: "stdout" | "stderr" = "stderr"): Refusal {
  return stream === "stderr" ? new Refusal(`${message}\n${NO_VM}`) : new Refusal(NO_VM, `${message}\n`);
}

/** Options that are each well formed, but with which no VM can start. */
export function initializationError(message: string): Refusal {
  return new Refusal("", `Error occurred during initialization of VM\n${message}\n`);
}
