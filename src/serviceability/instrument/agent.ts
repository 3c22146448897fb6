import { callVirtual } from "../../classes/calls.js";
import type { ClassLoader } from "../../classes/class-loader.js";
import { type JavaClass, packageOf } from "../../classes/java-class.js";
import type { Handle } from "../../classes/objects/handle.js";
import { construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import type { JavaThread } from "../../threads/java-thread.js";

const IMPLEMENTATION = "sun/instrument/InstrumentationImpl";
const TRANSFORM =
  "transform(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B";

/** What an agent's manifest allows it. */
export interface Capabilities {
  readonly redefines: boolean;
  readonly retransforms: boolean;
  readonly prefixesNatives: boolean;
}

/** A class file on its way through the transformers. */
export interface Subject {
  readonly loader: ClassLoader;
  readonly name: string;
  readonly protectionDomain: Handle | null;
  /** Null while it is being loaded. */
  readonly redefined: JavaClass | null;
}

/** Something that an agent has twice: for its ordinary transformers, and for those that can retransform. */
type ByKind<Each> = [ordinary: Each, retransforming: Each];

/** The VM's side of one `Instrumentation`. */
export class Agent {
  readonly hasTransformers: ByKind<boolean> = [false, false];
  readonly nativePrefixes: ByKind<readonly string[]> = [[], []];
  /** The root slot of the `Instrumentation`. */
  private readonly slot: number;
  /** The threads that are in its transformers, which do not see the classes that they load themselves. */
  private readonly transforming = new Set<JavaThread>();

  constructor(
    private readonly env: NativeEnv,
    readonly jarPath: string,
    readonly capabilities: Capabilities,
  ) {
    this.slot = env.area.bootLoader.arena.allocateRoot();
  }

  get instrumentation(): Handle {
    return this.env.objects.handleAt(this.slot);
  }

  /** `id` is what the library will name it by. Java 17 has no warning to print. */
  *createInstrumentation(id: number, warns: boolean): Routine {
    const type = this.env.area.bootClass(IMPLEMENTATION);
    const { redefines, prefixesNatives } = this.capabilities;
    const flags = [redefines, prefixesNatives, ...(type.declaredMethod("<init>", "(JZZZ)V") ? [warns] : [])];
    const object = yield* construct(type, `(J${"Z".repeat(flags.length)})V`, BigInt(id), ...flags);
    this.env.memory.setWord(this.slot, object.address);
  }

  /** Gives the same array if no transformer has changed anything. The library deals with what they throw. */
  *transform(subject: Subject, bytes: Uint8Array, isRetransforming: boolean): Routine<Uint8Array> {
    const { area, objects, thread } = this.env;
    if (!this.hasTransformers[Number(isRetransforming)] || this.transforming.has(thread)) return bytes;
    const { loader, name, protectionDomain, redefined } = subject;
    const mark = objects.handles.length;
    this.transforming.add(thread);
    try {
      const module = loader.packages.get(packageOf(name))?.module;
      const place = [module ? objects.handleAt(module.slot) : null, area.loaderObject(loader), name];
      const rest = [redefined?.mirror ?? null, protectionDomain, objects.newBytes(bytes), isRetransforming];
      const result = yield* callVirtual(this.instrumentation, TRANSFORM, ...place, ...rest);
      const transformed = result.isNull ? bytes : result.bytes().slice();
      objects.releaseHandles(mark);
      return transformed;
    } finally {
      this.transforming.delete(thread);
    }
  }
}
