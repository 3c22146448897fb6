// The playground and the guided examples. Their titles and guides are in the catalogues.
import { MB } from "../../memory/address-map.js";
import type { Panel } from "../messages.js";
import { DEFAULT_SETTINGS, FORMAT_VERSION, type Project, type Settings } from "../project.js";
import type { Catalogue } from "../text/phrases.js";
import ageing from "./examples/Ageing.java";
import call from "./examples/Call.java";
import hotLoop from "./examples/HotLoop.java";
import leak from "./examples/Leak.java";
import loading from "./examples/Loading.java";
import locking from "./examples/Locking.java";
import playground from "./examples/Playground.java";
import resolution from "./examples/Resolution.java";
import statics from "./examples/Statics.java";

export interface Example {
  readonly id: keyof Catalogue["guides"];
  readonly panel: Panel;
  readonly project: Project;
}

function projectOf(text: string, settings: Partial<Settings> = {}, breakpoints: number[] = []): Project {
  const name = `${/public class (\w+)/.exec(text)![1]}.java`;
  return {
    version: FORMAT_VERSION,
    sources: [{ name, text, breakpoints }],
    settings: { ...DEFAULT_SETTINGS, ...settings },
  };
}

export const EXAMPLES: readonly Example[] = [
  { id: "playground", panel: "areas", project: projectOf(playground) },
  { id: "call", panel: "areas", project: projectOf(call) },
  { id: "loading", panel: "classes", project: projectOf(loading) },
  { id: "statics", panel: "areas", project: projectOf(statics) },
  { id: "resolution", panel: "classes", project: projectOf(resolution) },
  { id: "ageing", panel: "heap", project: projectOf(ageing, { youngSize: MB, tenuringThreshold: 3 }) },
  { id: "leak", panel: "heap", project: projectOf(leak, { youngSize: MB, maxHeapSize: 16 * MB }) },
  { id: "hot-loop", panel: "jit", project: projectOf(hotLoop) },
  { id: "locking", panel: "areas", project: projectOf(locking, {}, [13]) },
];
