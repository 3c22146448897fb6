// `dalgona inspect`: serves the inspector, or writes it as a static site.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "../../host/host.js";
import { SITE } from "../../inspector/site.js";
import type { JavaHome } from "../../installation/java-home.js";
import { launcherError } from "../../vm/arguments/refusal.js";
import type { Launch, VmOptions } from "../../vm/options.js";
import { writeWebAssets } from "../web-assets/web-assets.js";
import { toolsCheckpoint } from "./compiler.js";
import { readGiven } from "./given.js";
import type { InspectOptions } from "./options.js";
import { pageFiles, servedFiles } from "./served-files.js";
import { serve } from "./server.js";

const OPENERS: Partial<Record<string, string>> = { darwin: "open", win32: "explorer" };
/** Long enough for a browser to start. */
const LEADING_PAGE_MS = 60_000;

/** When it serves, it never resolves. */
export async function inspect(
  host: Host,
  home: JavaHome,
  options: InspectOptions,
  program: { options: VmOptions; launch: Launch } | null,
  print: (text: string) => void,
): Promise<void> {
  if (options.site !== null) return print(await writeSite(host, home, options.site));
  const namesClassPath = options.javaArguments.some((each) => /^(-cp|-classpath|--class-path)(=|$)/.test(each));
  const given = program && readGiven(program.options, program.launch, namesClassPath);
  const url = await serve(await servedFiles(home, given), options.port);
  print(`${url}\nThe inspector is at this address until you press Ctrl+C.\n`);
  if (given?.leftOut.length)
    print(`For lack of room, it goes without ${given.leftOut.length} resources, such as ${given.leftOut[0]}.\n`);
  if (options.opens) await openBrowser(url).catch(() => print("No browser could be opened from here.\n"));
  await new Promise(() => {});
}

/** Any user can read a command line, so the browser is given a private page that leads on to the URL and its token. */
async function openBrowser(url: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const folder = mkdtempSync(join(tmpdir(), "dalgona-inspect-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  setTimeout(remove, LEADING_PAGE_MS);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  const page = join(folder, "inspector.html");
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">\n`, { mode: 0o600 });
  const opener = spawn(OPENERS[process.platform] ?? "xdg-open", [page], { stdio: "ignore", detached: true });
  opener.unref();
  await new Promise((resolve, reject) => opener.on("spawn", resolve).on("error", reject));
}

async function writeSite(host: Host, home: JavaHome, folder: string): Promise<string> {
  const files = pageFiles();
  const isOurs = existsSync(join(folder, SITE.steppingCore));
  const inTheWay = isOurs ? undefined : [...files.keys(), SITE.tools].find((name) => existsSync(join(folder, name)));
  if (inTheWay)
    throw launcherError(`${join(folder, inTheWay)} is not the inspector's. Give the site a folder of its own.`);
  await writeWebAssets(host, join(folder, SITE.library), home.library);
  writeFileSync(join(folder, SITE.tools), await toolsCheckpoint(home));
  for (const [name, content] of files) writeFileSync(join(folder, name), content());
  return `Wrote the inspector to ${folder}. Any static host can serve it.\n`;
}
