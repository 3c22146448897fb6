// The guided examples.
import { MB } from "../../memory/address-map.js";
import type { Panel } from "../messages.js";
import { DEFAULT_SETTINGS, FORMAT_VERSION, type Project, type Settings } from "../project.js";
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
  readonly id: string;
  readonly title: string;
  readonly guide: string;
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

export const PLAYGROUND: Example = {
  id: "playground",
  title: "Playground",
  guide:
    "This is a real JVM, paused at the first instruction of main. Press Step to run one instruction, and Back to undo it. " +
    "Edit the program, drop in your own files, or choose a guided example from the menu at the top left.",
  panel: "areas",
  project: projectOf(playground),
};

export const EXAMPLES: readonly Example[] = [
  {
    id: "call",
    title: "A method call and its frames",
    guide:
      "Press Step, and watch main push two arguments on its operand stack. The call moves them into the locals of a new frame. " +
      "There iadd pops two values and pushes their sum, which ireturn hands back to main.",
    panel: "areas",
    project: projectOf(call),
  },
  {
    id: "loading",
    title: "Loading, and Class.forName",
    guide:
      "Before main starts, its class and the superclass Base are loaded; Plugin is not. Press Next class load: Class.forName asks " +
      "the application loader, which asks its parents first. Then Step through Plugin's initialiser.",
    panel: "classes",
    project: projectOf(loading),
  },
  {
    id: "statics",
    title: "static and static final",
    guide:
      "javac copied the constant LIMIT into main as bipush 10, so reading it loads nothing. Step on to getstatic: count needs Config, " +
      "which appears in the method area with LIMIT set and count still 0. Its initialiser then assigns 5.",
    panel: "areas",
    project: projectOf(statics),
  },
  {
    id: "resolution",
    title: "Resolution",
    guide:
      "A class file names other classes and methods only by text, in its constant pool. Step over the first invokestatic with Over, " +
      "and watch the entries for Maths and twice turn from symbolic to resolved. The second call finds the work done.",
    panel: "classes",
    project: projectOf(resolution),
  },
  {
    id: "ageing",
    title: "From Eden to the old generation",
    guide:
      "Press Next collection, and click Node #1 to follow it. Each minor collection copies it to the other survivor space, one year " +
      "older, and leaves the garbage behind. Once its age has reached the tenuring threshold, 3 here, the next one promotes it.",
    panel: "heap",
    project: projectOf(ageing, { youngSize: MB, tenuringThreshold: 3 }),
  },
  {
    id: "leak",
    title: "A leak",
    guide:
      "Press Next collection a few times: next to nothing is freed, and the chart climbs. Click a Request and ask why it is alive. " +
      "The path starts at a static field. Run ends in an OutOfMemoryError.",
    panel: "heap",
    project: projectOf(leak, { youngSize: MB, maxHeapSize: 16 * MB }),
  },
  {
    id: "hot-loop",
    title: "A hot loop",
    guide:
      "Each call and each turn of a loop warms a method. Press Next compilation until main's loop is compiled, with score and square " +
      "inlined. Then Run: at n = 2,000,000 the code meets a branch that had never run, and leaves for the interpreter.",
    panel: "jit",
    project: projectOf(hotLoop),
  },
  {
    id: "locking",
    title: "Two threads and a lock",
    guide:
      "Press Run to reach the breakpoint. The main thread holds the account's monitor, and the other is BLOCKED on it. Click a thread " +
      "to see its own stack. Step on: main enters the monitor again without waiting, and the other gets it once main lets go.",
    panel: "areas",
    project: projectOf(locking, {}, [13]),
  },
];
