import { initialize } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { Handle } from "../../classes/objects/handle.js";
import { type Routine, SUSPEND } from "../../control/routine.js";
import { listFrames } from "../../debugging/frames.js";
import { Halt, Suspension } from "../../debugging/suspension.js";
import { Traps } from "../../debugging/traps.js";
import type { Engine } from "../../engine/engine.js";
import type { VmEvents } from "../../engine/events.js";
import { HostError } from "../../host/host-error.js";
import type { NativeEnv } from "../../natives/env.js";
import { ServiceThread } from "../../natives/java/lang/service-thread.js";
import { type JavaThread, ThreadStatus } from "../../threads/java-thread.js";
import { commandSets } from "./commands/command-sets.js";
import { EventKind, SuspendPolicy } from "./constants.js";
import type { Occurrence } from "./event-request.js";
import type { JdwpOptions } from "./options.js";
import type { PacketWriter } from "./packet-writer.js";
import { classStatusOf, typeSignatureOf } from "./registry.js";
import { Session } from "./session.js";
import { currentThreadObject } from "./threads.js";
import { Transport } from "./transport.js";

/** HotSpot's exit status when there can be no debugger. */
const TRANSPORT_FAILED = 2;
const FAREWELL_MS = 5000;
/** HotSpot has these from its start, so debuggers can ask for them by name before the program runs. */
const EARLY_EXCEPTIONS = ["ClassCast", "ArrayStore", "Arithmetic", "IllegalMonitorState", "IllegalArgument"];

/** What `-agentlib:jdwp` starts: a thread that serves one debugger at a time, and the events outside of code. */
export class JdwpAgent implements Partial<VmEvents> {
  private readonly transport: Transport;
  private readonly traps: Traps;
  private session: Session | null = null;
  /** The main thread, until the first debugger has come. */
  private waiting: JavaThread | null = null;

  /** Before the VM runs any code, with the stepping build of the core module. */
  constructor(
    private readonly env: NativeEnv,
    engine: Engine,
    private readonly options: JdwpOptions,
  ) {
    this.transport = new Transport(env, options);
    this.traps = new Traps(env, engine);
  }

  /** On the main thread, before the program. */
  *start(): Routine {
    const { env, options } = this;
    const thread = new ServiceThread(env, "JDWP Transport Listener: dt_socket");
    for (const name of EARLY_EXCEPTIONS) yield* initialize(env.area.bootClass(`java/lang/${name}Exception`));
    if (options.isServer) yield* this.orHalt(this.transport.listen());
    env.subscribe(this);
    yield* thread.ensureStarted();
    thread.post(() => this.orHalt(this.serve()));
    if (options.isServer && !options.suspends) return;
    this.waiting = env.thread;
    yield* env.scheduler.block(ThreadStatus.runnable, false);
    yield* this.report(this.ofThread(EventKind.vmStart), options.suspends ? SuspendPolicy.all : SuspendPolicy.none);
  }

  classLinked(type: JavaClass): Routine {
    const write = (out: PacketWriter): void => {
      out.object(this.session!.reporter.isOwnThread ? 0 : currentThreadObject(this.env));
      out.taggedType(type).text(typeSignatureOf(type)).int(classStatusOf(type));
    };
    return this.report({ kind: EventKind.classPrepare, type, write });
  }

  classesUnloading(types: ReadonlySet<JavaClass>): void {
    if (!this.session) return;
    const { reporter, registry } = this.session;
    for (const type of types)
      if (!type.isArray)
        reporter.report([{ kind: EventKind.classUnload, type, write: (out) => void out.text(typeSignatureOf(type)) }]);
    reporter.remove((request) => request.types.some((type) => types.has(type)));
    registry.forget(types);
  }

  threadStarted(): Routine {
    return this.report(this.ofThread(EventKind.threadStart));
  }

  threadEnding(): Routine {
    return this.report(this.ofThread(EventKind.threadDeath));
  }

  monitorContended(object: Handle): Routine {
    return this.reportMonitor(EventKind.monitorContended, object);
  }

  monitorEntered(object: Handle): Routine {
    return this.reportMonitor(EventKind.monitorEntered, object);
  }

  monitorWaiting(object: Handle, timeoutMs: bigint): Routine {
    return this.reportMonitor(EventKind.monitorWaiting, object, (out) => out.long(timeoutMs));
  }

  monitorWaited(object: Handle, hasTimedOut: boolean): Routine {
    return this.reportMonitor(EventKind.monitorWaited, object, (out) => out.byte(hasTimedOut));
  }

  *vmEnding(): Routine {
    yield* this.report({ kind: EventKind.vmDeath, write() {} }, SuspendPolicy.none);
    const { session } = this;
    if (!session) return;
    session.reporter.remove(() => true);
    try {
      yield* session.connection.flush(FAREWELL_MS);
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
    }
  }

  /** Class filters look at the monitor's class. */
  private *reportMonitor(kind: number, object: Handle, writeMore?: (out: PacketWriter) => unknown): Routine {
    if (!this.session?.reporter.isAskedFor(kind)) return;
    const write = (out: PacketWriter): void => {
      out.object(currentThreadObject(this.env)).taggedObject(object.address);
      out.location(listFrames(this.env.frames()).at(0) ?? null);
      writeMore?.(out);
    };
    yield* this.report({ kind, type: object.class, write });
  }

  private ofThread(kind: number): Occurrence {
    return { kind, write: (out) => void out.object(this.env.thread.object) };
  }

  /** A thread that has started while all are suspended waits too. */
  private *report(occurrence: Occurrence, unasked?: number): Routine {
    if (!this.session) return;
    const { reporter, suspension } = this.session;
    if (reporter.report([occurrence], unasked) || suspension.countOf(this.env.thread) > 0)
      yield* suspension.wait(new Halt("in the VM"));
  }

  private *serve(): Routine {
    const { env, options, transport } = this;
    const suspension = new Suspension(env.scheduler, env.thread);
    for (;;) {
      const connection = yield* options.isServer ? transport.accept() : transport.connect();
      this.session = new Session(env, connection, suspension, this.traps);
      if (this.waiting) {
        env.scheduler.wakeFirst(this.waiting);
        this.waiting = null;
        // The VM's start must be the first that the debugger hears.
        yield SUSPEND;
      }
      yield* this.session.serve(commandSets());
      this.session = null;
      if (!options.isServer) return;
      yield* transport.listen();
    }
  }

  private *orHalt(work: Routine): Routine {
    try {
      yield* work;
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      this.env.host.print(2, `ERROR: JDWP Transport dt_socket failed to initialize: ${error.message}\n`);
      yield* this.env.scheduler.halt(TRANSPORT_FAILED);
    }
  }
}
