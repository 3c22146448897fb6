import { classOfException, isJavaException } from "../../classes/objects/exceptions.js";
import type { Handle } from "../../classes/objects/handle.js";
import type { Routine } from "../../control/routine.js";
import { ObjectIds } from "../../debugging/object-ids.js";
import type { Suspension } from "../../debugging/suspension.js";
import type { Traps } from "../../debugging/traps.js";
import { HostError } from "../../host/host-error.js";
import { MB } from "../../memory/address-map.js";
import type { NativeEnv } from "../../natives/env.js";
import { liveThreads } from "../../natives/java/lang/thread-signals.js";
import type { JavaThread } from "../../threads/java-thread.js";
import type { Connection } from "../connection.js";
import { CommandFailure, fail, JdwpError, PACKET_HEADER_BYTES, REPLY_FLAG } from "./constants.js";
import { MalformedPacket, PacketReader } from "./packet-reader.js";
import { PacketWriter } from "./packet-writer.js";
import { Registry } from "./registry.js";
import { Reporter } from "./reporter.js";
import { DebuggedThread } from "./threads.js";

/** The longest command is a redefinition of many classes. */
const MAX_PACKET_BYTES = 256 * MB;

/** What a command is given. The reply goes out when it returns, unless it has called `later`. */
export interface Exchange {
  readonly input: PacketReader;
  readonly out: PacketWriter;
  readonly env: NativeEnv;
  readonly session: Session;
  /** Gives what sends the reply. */
  readonly later: () => () => void;
}

/** By their numbers. One that calls Java is a generator. */
export type CommandSet = Readonly<Partial<Record<number, (exchange: Exchange) => unknown>>>;

/** One debugger's connection, and all that lasts only as long. */
export class Session {
  readonly registry: Registry;
  readonly reporter: Reporter;
  isOver = false;

  constructor(
    private readonly env: NativeEnv,
    readonly connection: Connection,
    readonly suspension: Suspension,
    private readonly traps: Traps,
  ) {
    this.registry = new Registry(env, env.state(ObjectIds));
    this.reporter = new Reporter(connection, this.registry, suspension, traps);
  }

  /** Until the debugger goes or sends nonsense. Then the program runs on as if it had never come. */
  *serve(commandSets: Readonly<Partial<Record<number, CommandSet>>>): Routine {
    const { objects } = this.env;
    try {
      for (const mark = objects.handles.length; !this.isOver; objects.releaseHandles(mark)) {
        this.reporter.settle();
        const header = new DataView((yield* this.connection.receive(PACKET_HEADER_BYTES)).buffer);
        const length = header.getInt32(0);
        if (length < PACKET_HEADER_BYTES || length > MAX_PACKET_BYTES) break;
        const data = yield* this.connection.receive(length - PACKET_HEADER_BYTES);
        if (header.getUint8(8) & REPLY_FLAG) continue;
        yield* this.obey(header.getInt32(4), commandSets[header.getUint8(9)]?.[header.getUint8(10)], data);
      }
    } catch (error) {
      if (!(error instanceof HostError || error instanceof MalformedPacket)) throw error;
    }
    this.isOver = true;
    this.reporter.remove(() => true);
    this.traps.refresh(null);
    this.suspension.releaseAll();
    this.registry.objects.forgetAll();
    this.connection.close();
  }

  threadOf(object: Handle): DebuggedThread {
    return new DebuggedThread(this.env, object);
  }

  suspendedThread(object: Handle): DebuggedThread {
    const thread = this.threadOf(object);
    if (!thread.runner && !thread.isVirtual) fail("invalidThread");
    return this.suspension.countOf(thread.runner) > 0 ? thread : fail("threadNotSuspended");
  }

  /** Less the one that serves the debugger. */
  get threads(): JavaThread[] {
    return liveThreads(this.env).filter((thread) => thread !== this.suspension.exempt);
  }

  private *obey(id: number, command: CommandSet[number], data: Uint8Array): Routine {
    const { env, registry, connection } = this;
    const out = new PacketWriter(registry, true);
    const reply = () => connection.send(out.finish(id, 0));
    const state = { repliesLater: false };
    const later = () => ((state.repliesLater = true), reply);
    try {
      const result = (command ?? fail("notImplemented"))({
        input: new PacketReader(data, registry),
        out,
        env,
        session: this,
        later,
      });
      if (result instanceof Object && Symbol.iterator in result) yield* result as Routine;
      if (!state.repliesLater) reply();
    } catch (error) {
      if (!(error instanceof CommandFailure || isJavaException(error))) throw error;
      const isShortage =
        !(error instanceof CommandFailure) && classOfException(env.area, error).name === "java/lang/OutOfMemoryError";
      const code =
        error instanceof CommandFailure ? error.code : isShortage ? JdwpError.outOfMemory : JdwpError.internal;
      connection.send(new PacketWriter(registry, true).finish(id, code));
    }
  }
}
