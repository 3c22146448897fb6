import { KB } from "../../memory/address-map.js";
import { FRAME_HEADER_BYTES } from "../../memory/frame-layout.js";
import { Globals } from "../../memory/globals.js";
import { ClassRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { LockEntry } from "../../memory/object-layout.js";
import { alignUp, WORD } from "../../memory/record.js";
import type { SiteTable } from "../../threads/sites.js";
import { load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { Stubs } from "../linkage.js";
import { NATIVE_STACK_RATIO } from "../runtime/executor.js";
import { enterMonitor } from "../stubs/locking.js";
import { allocateLocalsAndHomes } from "./backend/allocation.js";
import { ControlEmitter } from "./backend/control-emitter.js";
import { fuseExpressions } from "./backend/fusion.js";
import { NodeEmitter } from "./backend/node-emitter.js";
import { SiteRecorder } from "./backend/site-recorder.js";
import { planSpills } from "./backend/spilling.js";
import type { CompiledCode } from "./compiled-code.js";
import { buildGraph } from "./frontend/build-graph.js";
import type { MethodLibrary } from "./frontend/invocation.js";
import { JavaBuilder } from "./frontend/java-builder.js";
import { Bailout } from "./ir/flow.js";
import { printGraph } from "./ir/printer.js";
import { removeDeadCode } from "./passes/dead-code.js";
import { replaceScalars } from "./passes/escape-analysis.js";
import { convertBranches } from "./passes/if-conversion.js";
import { optimizeLoops } from "./passes/loop-optimization.js";
import { removeRedundantPhis } from "./passes/redundant-phis.js";

/** Compiled frames are not checked against the stack's end, but fit in its headroom: one that calls, and a leaf above it. */
const MAX_STACK_BYTES = 4 * KB;

/** An estimate of V8's frame for a function. */
const NATIVE_FRAME_BYTES = 96;
const NATIVE_BYTES_PER_LOCAL = 8;

export interface CompilerSettings {
  readonly library: MethodLibrary;
  readonly sites: SiteTable;
  readonly isCautious: boolean;
  readonly mayHoist: boolean;
  /** Whether the module may import the function table. */
  readonly mayUseTable: boolean;
  readonly printIr: ((text: string) => void) | null;
}

/** The pipeline: writes a method's or a loop's code into `f`, or throws a `Bailout`. */
export function compile(code: CompiledCode, f: FunctionBuilder, settings: CompilerSettings): void {
  const { method, loopBci } = code;
  const { area } = method.holder;
  const b = new JavaBuilder(area, settings.isCautious);
  const { graph } = b;
  b.dependOn(method.holder);
  const givenBytes = buildGraph(b, settings.library, method, loopBci);
  code.assumptions = b.assumptions;
  code.inlined = b.inlined;
  code.nodeCount = graph.nodeCount;

  removeRedundantPhis(graph);
  convertBranches(b);
  replaceScalars(b);
  if (settings.mayHoist) optimizeLoops(b, loopBci !== null);
  removeDeadCode(graph);
  settings.printIr?.(printGraph(graph));

  fuseExpressions(graph);
  const plan = planSpills(b);
  const homesEnd = allocateLocalsAndHomes(graph, f, givenBytes);
  const nativeBytes = NATIVE_FRAME_BYTES + NATIVE_BYTES_PER_LOCAL * f.localTypes.length;
  const frameBytes = Math.max(homesEnd + FRAME_HEADER_BYTES, alignUp(nativeBytes / NATIVE_STACK_RATIO, WORD));
  if (loopBci === null) writePrologue(code, f, plan.outliving.size > 0);
  const nodes = new NodeEmitter({
    area,
    code,
    f,
    plan,
    homesEnd,
    frameBytes,
    mayUseTable: settings.mayUseTable,
    sites: new SiteRecorder(area, settings.sites, code),
  });
  nodes.withExits(() => new ControlEmitter(graph, f, nodes).emit());
  if (code.stackBytes > MAX_STACK_BYTES) throw new Bailout("its frame is too large");
}

/** Nothing has happened yet, so whatever is in the way is left to the interpreter along with the whole call. */
function writePrologue({ method }: CompiledCode, f: FunctionBuilder, makesCalls: boolean): void {
  const [fp] = f.parameters;
  if (!makesCalls && !method.has(MethodTrait.synchronized)) return;
  f.block((ready) => {
    f.block((interpret) => {
      f.branchIfRare(fp.above(load(Globals.activationLimit)), interpret);
      f.branchIfRare(load(Globals.ticks).lt(0), interpret);
      f.store(Globals.ticks, 0, load(Globals.ticks).sub(1));
      if (!method.has(MethodTrait.synchronized)) return f.branch(ready);
      const object = load(method.isStatic ? method.holder.word(ClassRecord.mirrorSlot) : fp);
      f.branchIf(f.call(enterMonitor, object, LockEntry.byMethod), ready);
    });
    f.tailCall(Stubs.interpret, fp, method.address);
  });
}
