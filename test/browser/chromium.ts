import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The browser that `CHROMIUM` names, or else `chromium` on the `PATH`. */
export function launchChromium(...v8Flags: string[]): Promise<Browser> {
  const onPath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath?.find(existsSync);
  if (executablePath === undefined) throw new Error("Install chromium, or name a Chromium or Chrome in CHROMIUM");
  const quiet = ["quic", "background-networking", "component-update", "sync", "gpu"].map((name) => `--disable-${name}`);
  return chromium.launch({
    executablePath,
    args: [...quiet, "--no-first-run", `--js-flags=${["--expose-gc", ...v8Flags].join(" ")}`],
  });
}
