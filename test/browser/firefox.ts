import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
// Later releases of Playwright send a command that Firefox 157 lacks.
import { firefox } from "playwright-for-firefox";

/** The browser that `FIREFOX` names, or else one on the `PATH`. An ordinary build is driven through WebDriver BiDi. */
export function launchFirefox(firefoxUserPrefs?: Record<string, number>): Promise<Browser> {
  const onPath = process.env.PATH?.split(delimiter).flatMap((folder) =>
    ["firefox", "firefox-esr"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.FIREFOX ?? onPath?.find(existsSync);
  if (executablePath === undefined) throw new Error("Install firefox, or name one in FIREFOX");
  return firefox.launch({
    channel: "moz-firefox",
    executablePath,
    firefoxUserPrefs,
  }) as Promise<unknown> as Promise<Browser>;
}
