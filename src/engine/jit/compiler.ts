import type { Method } from "../../classes/method.js";
import { KB } from "../../memory/address-map.js";
import { FRAME_HEADER_BYTES } from "../../memory/frame-layout.js";
import { alignUp, WORD } from "../../memory/record.js";
import { NATIVE_STACK_RATIO } from "../runtime/executor.js";
import { interpretedFrameBytes } from "../runtime/method-preparation.js";
import { allocateLocations } from "./backend/allocation.js";
import { CodeWriter } from "./backend/code-writer.js";
import { ControlEmitter } from "./backend/control-emitter.js";
import { NodeEmitter } from "./backend/node-emitter.js";
import { writePrologue } from "./backend/prologue.js";
import { Schedule } from "./backend/schedule.js";
import { planSpills } from "./backend/spilling.js";
import { StackMapWriter } from "./backend/stack-map-writer.js";
import { ValueEmitter } from "./backend/value-emitter.js";
import type { CompiledCode } from "./compiled-code.js";
import { buildGraph } from "./frontend/build-graph.js";
import { JavaBuilder } from "./frontend/java-builder.js";
import type { MethodLibrary } from "./frontend/method-parser.js";
import { Bailout } from "./ir/flow.js";
import type { FrameState } from "./ir/frame-state.js";
import { printGraph } from "./ir/printer.js";
import { verifyGraph } from "./ir/verifier.js";
import { removeDeadCode } from "./passes/dead-code.js";
import { convertBranches } from "./passes/if-conversion.js";
import { elideLocks } from "./passes/lock-elision.js";
import { Hoisting, optimizeLoops } from "./passes/loop-optimization.js";
import { removeRedundantPhis } from "./passes/redundant-phis.js";
import { rematerializeConditions } from "./passes/rematerialization.js";
import { replaceScalars } from "./passes/scalar-replacement.js";
import { vectorizeLoops } from "./passes/vectorization.js";
import type { VmInterface } from "./vm-interface/question-log.js";
import { nameOf } from "./vm-interface/symbols.js";

/** Compiled frames are not checked against the stack's end, but fit in its headroom: one that calls, and a leaf above it. */
const MAX_STACK_BYTES = 4 * KB;

/** An estimate of V8's frame for a function. */
const NATIVE_FRAME_BYTES = 96;
const NATIVE_BYTES_PER_LOCAL = 8;

export interface CompilerSettings {
  readonly library: MethodLibrary;
  readonly speculates: boolean;
  readonly hoisting: number;
  /** Whether the graph is checked after each pass. */
  readonly verifiesIr: boolean;
  readonly printIr: ((text: string) => void) | null;
}

/** The pipeline. It compiles `vm.method` or one of its loops, or throws a `Bailout`, and changes nothing. */
export function compile(vm: VmInterface, loopBci: number | null, settings: CompilerSettings): CompiledCode {
  const b = new JavaBuilder(vm, settings.speculates);
  const { graph } = b;
  const print = (): string => printGraph(graph, (symbol) => nameOf(vm.entities[symbol], symbol));
  const pass = <Result>(name: string, result: Result): Result => {
    const fault = settings.verifiesIr && verifyGraph(graph);
    if (fault) throw new Error(`after ${name} of ${vm.method.toString()}, ${fault}\n${print()}`);
    return result;
  };
  const givenBytes = pass("parsing", buildGraph(b, settings.library, vm.method, loopBci));
  const { nodeCount } = graph;
  pass("removing phis", removeRedundantPhis(graph));
  pass("if-conversion", convertBranches(b));
  pass("lock elision", elideLocks(b));
  pass("scalar replacement", replaceScalars(b));
  if (settings.hoisting !== Hoisting.none)
    pass("loop optimisation", optimizeLoops(b, loopBci !== null, settings.hoisting));
  if (graph.loops.length > 0) pass("vectorisation", vectorizeLoops(b));
  pass("rematerialisation", rematerializeConditions(b));
  const uses = pass("removing dead code", removeDeadCode(graph));
  settings.printIr?.(print());

  const f = new CodeWriter();
  const schedule = new Schedule(graph, uses);
  const plan = planSpills(b, schedule);
  const locations = allocateLocations(graph, schedule, f, givenBytes);
  const nativeBytes = NATIVE_FRAME_BYTES + NATIVE_BYTES_PER_LOCAL * f.localTypes.length;
  const frameBytes = Math.max(
    locations.spillSlotsEnd + FRAME_HEADER_BYTES,
    alignUp(nativeBytes / NATIVE_STACK_RATIO, WORD),
  );
  const stackMaps = new StackMapWriter();
  const nodes = new NodeEmitter(new ValueEmitter(f, schedule, locations), plan, stackMaps, frameBytes);
  if (loopBci === null) writePrologue(f, vm.method, plan.outliving.size > 0);
  nodes.withExits(() => new ControlEmitter(graph, f, nodes).emit());

  const interpretedBytes = (state: FrameState | null): number =>
    state ? interpretedFrameBytes((vm.entities[state.method] as Method).code) + interpretedBytes(state.caller) : 0;
  if (
    stackMaps.maxFrameBytes > MAX_STACK_BYTES ||
    stackMaps.states.some((state) => interpretedBytes(state) > MAX_STACK_BYTES)
  )
    throw new Bailout("its frame is too large");
  return {
    loopBci,
    questions: vm.log.bytes.slice(),
    texts: vm.texts,
    localTypes: Uint8Array.from(f.localTypes),
    instructions: f.code.bytes.slice(),
    relocations: f.relocations.bytes.slice(),
    callees: f.callees,
    stackMaps: stackMaps.maps.bytes.slice(),
    safepoints: stackMaps.safepoints.bytes.slice(),
    inlined: b.inlined,
    nodeCount,
  };
}
