import type { Handle } from "../../classes/objects/handle.js";
import { callStatic, construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import { nativesOf } from "../../natives/native-method.js";
import { ioException, reporting } from "../../natives/os/host-errors.js";
import { dumpHeap } from "../heap-dump/heap-dump.js";
import { badCommand, type DiagnosticCommand, isOption } from "./command.js";
import { commandsFor, executeCommand } from "./commands.js";
import { HEAP_DUMP_CAUSE } from "./heap-commands.js";

const PACKAGE = "com/sun/management/internal";
const TEXT = "Ljava/lang/String;";

export const diagnosticCommandNatives = nativesOf(`${PACKAGE}/DiagnosticCommandImpl`, {
  /** The set of commands never changes, so there is nothing to tell a listener. */
  "setNotificationEnabled(Z)V"() {},

  "getDiagnosticCommands()[Ljava/lang/String;": ({ objects }) =>
    objects.arrayOf("java/lang/String", [...commandsFor("bean").keys()]),

  *"getDiagnosticCommandInfo([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;"(
    env,
    _self,
    names,
  ) {
    const commands = commandsFor("bean");
    const infos = [];
    for (const { text: name } of names.elements) {
      if (!commands.has(name)) throw badCommand("Unknown diagnostic command");
      infos.push(yield* describeCommand(env, name, commands.get(name)!));
    }
    return env.objects.arrayOf(`${PACKAGE}/DiagnosticCommandInfo`, infos);
  },

  "executeDiagnosticCommand(Ljava/lang/String;)Ljava/lang/String;": (env, _self, line) =>
    executeCommand(env, "bean", line.text),
});

export const hotSpotDiagnosticNatives = reporting(
  ioException,
  nativesOf(`${PACKAGE}/HotSpotDiagnostic`, {
    "dumpHeap0(Ljava/lang/String;Z)V"(env, _self, path, onlyLive) {
      if (onlyLive) env.heap.collect(HEAP_DUMP_CAUSE);
      dumpHeap(env, path.text);
    },
  }),
);

function* describeCommand({ area, objects }: NativeEnv, name: string, command: DiagnosticCommand): Routine<Handle> {
  const { description, impact, parameters = [] } = command;
  const described = [];
  let position = 0;
  for (const each of parameters) {
    const texts = [each.name, each.description, each.type, each.type === "BOOLEAN" ? "false" : null];
    const traits = [each.isMandatory ?? false, isOption(each), false, isOption(each) ? -1 : position++];
    const type = area.bootClass(`${PACKAGE}/DiagnosticCommandArgumentInfo`);
    described.push(yield* construct(type, `(${TEXT.repeat(4)}ZZZI)V`, ...texts, ...traits));
  }
  const list = yield* callStatic(
    area.bootClass("java/util/Arrays"),
    "asList([Ljava/lang/Object;)Ljava/util/List;",
    objects.arrayOf("java/lang/Object", described),
  );
  const type = area.bootClass(`${PACKAGE}/DiagnosticCommandInfo`);
  // A library that has a security manager is told which permission to ask it for.
  const action = name === "VM.set_flag" ? "control" : "monitor";
  const permission = type.findField("permissionClass")
    ? ["java.lang.management.ManagementPermission", action, null]
    : [];
  const texts = [name, description, impact, ...permission];
  return yield* construct(type, `(${TEXT.repeat(texts.length)}ZLjava/util/List;)V`, ...texts, true, list);
}
