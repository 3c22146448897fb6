import type { JavaClass } from "../../../classes/java-class.js";
import { classOfException, isJavaException } from "../../../classes/objects/exceptions.js";
import { RedefinitionRefused, type Refusal } from "../../../classes/redefinition-rules.js";
import { callStatic } from "../../../classes/static-calls.js";
import { genericSignature } from "../../../classfile/reflective-attributes.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../../natives/env.js";
import { vmProperties } from "../../../natives/jdk/internal/util/system-props.js";
import { platformFieldsOf } from "../../../threads/thread-object.js";
import { Agents, type Change } from "../../instrument/agents.js";
import { CommandFailure, fail, ID_BYTES, JdwpError } from "../constants.js";
import type { PacketWriter } from "../packet-writer.js";
import { classStatusOf, typeSignatureOf } from "../registry.js";
import type { CommandSet, Exchange } from "../session.js";

/** The answers of `CapabilitiesNew`, in its order. The first seven are those of `Capabilities`. */
const CAPABILITIES = {
  watchFieldModification: true,
  watchFieldAccess: true,
  getBytecodes: true,
  getSyntheticAttribute: true,
  getOwnedMonitorInfo: true,
  getCurrentContendedMonitor: true,
  getMonitorInfo: true,
  redefineClasses: true,
  addMethod: false,
  unrestrictedlyRedefineClasses: false,
  popFrames: true,
  useInstanceFilters: true,
  getSourceDebugExtension: true,
  requestVmDeathEvent: true,
  setDefaultStratum: true,
  getInstanceInfo: true,
  requestMonitorEvents: true,
  getMonitorFrameInfo: true,
  useSourceNameFilters: true,
  getConstantPool: true,
  forceEarlyReturn: true,
};

const REFUSAL_CODES: Readonly<Record<Refusal, number>> = {
  unmodifiable: JdwpError.invalidClass,
  "added method": 63,
  schema: 64,
  hierarchy: 66,
  "deleted method": 67,
  name: 69,
  "class modifiers": 70,
  "method modifiers": 71,
  "class attribute": 72,
};

export const virtualMachineCommands = (): CommandSet => ({
  1: function* version({ out, env }) {
    const name = vmProperties(env).get("java.vm.name")!;
    const release = env.image.featureVersion;
    const version = (yield* property(env, "java.version")) ?? "";
    out
      .text(`Java Debug Wire Protocol version ${release}.0\n${name} ${version}`)
      .int(release)
      .int(0)
      .text(version)
      .text(name);
  },

  2: function classesBySignature({ input, out, env }) {
    const signature = input.text();
    const types = preparedClasses(env).filter((type) => typeSignatureOf(type) === signature);
    out.list(types, (type) => out.taggedType(type).int(classStatusOf(type)));
  },

  3: (exchange) => allClasses(exchange, false),
  4: ({ out, session }) => out.list(session.threads, ({ object }) => out.object(object)),

  5: function topLevelThreadGroups({ out, env }) {
    out.int(1).object(platformFieldsOf(env.objects.handle(env.thread.object)).getObject("group").address);
  },

  6: function dispose({ session }) {
    session.isOver = true;
  },

  7: function idSizes({ out }) {
    for (let kind = 0; kind < 5; kind++) out.int(ID_BYTES);
  },

  8: ({ session }) => session.suspension.changeAll(1),

  9: function resume({ session }) {
    session.registry.endLoans();
    session.suspension.changeAll(-1);
  },

  10: function* exit({ input, env, later }) {
    const status = input.int();
    later()();
    yield* env.scheduler.halt(status);
  },

  11: ({ input, out, env }) => out.object(env.objects.newString(input.text()).address),
  12: ({ out }) => writeCapabilities(out, 7),

  13: function* classPaths({ out, env }) {
    const entries = (yield* property(env, "java.class.path"))?.split(env.image.isWindows ? ";" : ":") ?? [];
    out
      .text(yield* property(env, "user.dir"))
      .list(entries, (entry) => out.text(entry))
      .int(0);
  },

  /** An id costs nothing once its object has died. */
  14: function disposeObjects() {},

  15: function holdEvents({ session }) {
    session.reporter.held ??= [];
  },

  16: function releaseEvents({ session: { reporter, connection } }) {
    for (const packet of reporter.held ?? []) connection.send(packet);
    reporter.held = null;
  },

  17: ({ out }) => writeCapabilities(out, 32),
  18: redefineClasses,

  /** Steps go by the lines of Java, and source names are looked for in every stratum. */
  19: function setDefaultStratum() {},

  20: (exchange) => allClasses(exchange, true),

  21: function instanceCounts({ input, out, env }) {
    const types = input.list(() => input.type());
    const counts = new Map<JavaClass, number>();
    forEachLiveObject(env, (_, type) => counts.set(type, (counts.get(type) ?? 0) + 1));
    out.list(types, (type) => out.long(counts.get(type) ?? 0));
  },

  22: function allModules({ out, env: { area, memory } }) {
    const modules = area
      .allLoaders()
      .flatMap((loader) => [
        ...Array.from(loader.packages.values(), ({ module }) => module),
        area.modules.unnamedModuleOf(loader),
      ]);
    out.list([...new Set(modules)], ({ slot }) => out.object(memory.word(slot)));
  },
});

export function forEachLiveObject(
  { heap, area }: NativeEnv,
  visit: (object: number, type: JavaClass) => unknown,
): void {
  heap.collect("Heap Inspection Initiated GC");
  heap.forEachObject((object) => visit(object, area.classOfObject(object)));
}

function preparedClasses({ area }: NativeEnv): JavaClass[] {
  return area.allClasses().filter((type) => type.isArray || classStatusOf(type) !== 0);
}

function allClasses({ out, env }: Exchange, withGeneric: boolean): void {
  out.list(preparedClasses(env), (type) => {
    out.taggedType(type).text(typeSignatureOf(type));
    if (withGeneric) out.text(type.classFile && genericSignature(type.file, type.file));
    out.int(classStatusOf(type));
  });
}

function writeCapabilities(out: PacketWriter, count: number): void {
  const answers = Object.values(CAPABILITIES);
  for (let index = 0; index < count; index++) out.byte(answers.at(index) ?? false);
}

function* property({ area }: NativeEnv, name: string): Routine<string | null> {
  const system = area.bootClass("java/lang/System");
  return (yield* callStatic(system, "getProperty(Ljava/lang/String;)Ljava/lang/String;", name)).textOrNull;
}

/** The classes lose their breakpoints, which the debugger sets again. */
function* redefineClasses({ input, env, session: { reporter } }: Exchange): Routine {
  const changes = input.list((): Change => [input.type(), input.bytes()]);
  try {
    yield* env.state(Agents).redefine(changes);
  } catch (error) {
    if (error instanceof RedefinitionRefused) throw new CommandFailure(REFUSAL_CODES[error.refusal]);
    const name = isJavaException(error) && classOfException(env.area, error).name;
    if (name === "java/lang/ClassFormatError") fail("invalidClassFormat");
    if (name === "java/lang/UnsupportedClassVersionError") fail("unsupportedVersion");
    throw name === "java/lang/VerifyError" ? new CommandFailure(JdwpError.failsVerification) : error;
  }
  reporter.remove(({ location }) => changes.some(([type]) => type === location?.method.holder));
  reporter.settle(true);
}
