// `dalgona inspect`'s own options.
import { launcherError } from "../../vm/arguments/refusal.js";

export interface InspectOptions {
  /** Null for the usual one, or if that is taken, any. */
  port: number | null;
  opens: boolean;
  /** A folder to write a static site to, instead of serving. */
  site: string | null;
  javaArguments: string[];
}

/** They may stand anywhere before a `--`. */
export function parseInspectOptions(args: readonly string[]): InspectOptions {
  const options: InspectOptions = { port: null, opens: true, site: null, javaArguments: [] };
  for (let index = 0; index < args.length; index++) {
    const [name, attached] = args[index].split(/=(.*)/s);
    const value = () => attached ?? args[++index] ?? "";
    if (name === "--") {
      options.javaArguments.push(...args.slice(index + 1));
      break;
    }
    if (name === "--no-open") options.opens = false;
    else if (name === "--site") options.site = value();
    else if (name === "--port") options.port = portOf(value());
    else options.javaArguments.push(args[index]);
  }
  if (options.site === "") throw launcherError("--site needs a folder");
  if (options.site !== null && options.javaArguments.length > 0)
    throw launcherError("--site takes no program: the site is the playground");
  return options;
}

function portOf(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 0xffff)
    throw launcherError(`--port needs a number from 0 to 65535, not "${text}"`);
  return Number(text);
}
