import { initiatedClasses } from "../../instrument/natives.js";
import { EventKind } from "../constants.js";
import type { CommandSet } from "../session.js";
import { frameCommands } from "./frames.js";
import { arrayCommands, objectCommands } from "./objects.js";
import { threadCommands, threadGroupCommands } from "./threads.js";
import { arrayTypeCommands, classTypeCommands, methodCommands, referenceTypeCommands } from "./types.js";
import { virtualMachineCommands } from "./virtual-machine.js";
import { invokeStatic } from "./invocation.js";

/** By their numbers in the protocol. */
export const commandSets = (): Readonly<Record<number, CommandSet>> => ({
  1: virtualMachineCommands(),
  2: referenceTypeCommands(),
  3: classTypeCommands(),
  4: arrayTypeCommands(),
  5: { 1: invokeStatic },
  6: methodCommands(),
  9: objectCommands(),
  10: { 1: ({ input, out }) => out.text(input.instance("java/lang/String", "invalidString").text) },
  11: threadCommands(),
  12: threadGroupCommands(),
  13: arrayCommands(),
  14: {
    1: function visibleClasses({ input, out, env: { area } }) {
      const loader = area.loaderOf(input.instance("java/lang/ClassLoader", "invalidClassLoader"));
      out.list(initiatedClasses(area, loader), (type) => out.taggedType(type));
    },
  },
  15: {
    1: ({ input, out, session }) => out.int(session.reporter.add(input)),
    2: function clear({ input, session }) {
      const [kind, id] = [input.byte(), input.int()];
      session.reporter.remove((request) => request.kind === kind && request.id === id);
    },
    3: ({ session }) => session.reporter.remove(({ kind }) => kind === EventKind.breakpoint),
  },
  16: frameCommands(),
  17: { 1: ({ input, out }) => out.taggedType(input.instance("java/lang/Class", "invalidObject").mirroredClass) },
  18: {
    1: ({ input, out }) => out.text(input.instance("java/lang/Module", "invalidModule").getObject("name").textOrNull),
    2: ({ input, out }) => out.object(input.instance("java/lang/Module", "invalidModule").getObject("loader").address),
  },
});
