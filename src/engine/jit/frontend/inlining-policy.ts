import type { Method } from "../../../classes/method.js";
import { hasRun } from "../vm-interface/profile.js";
import type { MethodParser } from "./method-parser.js";

/** In bytes of bytecode. A trivial method is less code than a call of it. */
const TRIVIAL_SIZE = 12;
export const SMALL_SIZE = 35;
const HOT_SIZE = 325;
/** In runs of the call for each run of the method being compiled. */
const RARE = 0.02;
const SELDOM = 0.06;
const HOT = 0.25;
/** In nodes. Past the first only small methods are inlined, and past the second only trivial ones. */
const GRAPH_BUDGET = 700;
const GRAPH_LIMIT = 1400;
const FORCED_GRAPH_LIMIT = 6000;
/** A method whose own compiled code took more nodes than this is called instead. */
const COMPILED_LIMIT = 350;
const MAX_DEPTH = 12;
const MAX_FORCED_DEPTH = 40;

/** `compiledSize` is the number of nodes in the callee's own compilation, or 0. */
export function shouldInline(frame: MethodParser, callee: Method, compiledSize: number, frequency: number): boolean {
  if (!hasRun(callee) || callee.hasAnnotation("Ljdk/internal/vm/annotation/DontInline;")) return false;
  const { graph } = frame.b;
  let depth = 0;
  let forcedDepth = 0;
  let recursions = 0;
  for (let parser: MethodParser | undefined = frame; parser; parser = parser.caller?.parser) {
    if (!isForced(parser.method)) depth++;
    forcedDepth++;
    if (parser.method === callee) recursions++;
  }
  if (forcedDepth > MAX_FORCED_DEPTH || graph.nodeCount > FORCED_GRAPH_LIMIT) return false;
  if (isForced(callee)) return frequency >= RARE;

  const size = callee.code.bytecode.length;
  if (depth > MAX_DEPTH || recursions > (size <= SMALL_SIZE ? 2 : 1)) return false;
  if (size <= TRIVIAL_SIZE && compiledSize <= SMALL_SIZE) return true;
  if (frequency < SELDOM || compiledSize > COMPILED_LIMIT || graph.nodeCount > GRAPH_LIMIT) return false;
  return (
    size <= SMALL_SIZE ||
    (size <= HOT_SIZE && frequency >= HOT && graph.nodeCount <= GRAPH_BUDGET * Math.min(Math.max(frequency, 1), 2))
  );
}

/** The library marks the glue of method handles and `VarHandle`s, which folds away when it is inlined. */
function isForced(method: Method): boolean {
  return method.hasAnnotation("Ljdk/internal/vm/annotation/ForceInline;");
}
