import type { JavaClass } from "../../../classes/java-class.js";
import { selectQuietly } from "../../../classes/linking/selection.js";
import type { Method } from "../../../classes/method.js";
import { MethodTrait } from "../../../memory/metadata-layout.js";
import { classesSeen, sampledReceivers } from "../vm-interface/profile.js";
import { isLeaf, targetFor } from "./devirtualization.js";
import { shouldInline } from "./inlining-policy.js";
import type { MethodLibrary, MethodParser } from "./method-parser.js";

/** At a megamorphic call, a method is tested for if it takes this share of the calls that are left, and can be inlined. */
const MIN_SHARE = 0.2;
const MAX_CASES = 4;
/** Fewer samples than this say little. */
const MIN_SAMPLES = 12;
/** In runs of the call for each run of the method being compiled. */
const MIN_FREQUENCY = 0.1;

export interface ReceiverCase {
  /** The receiver is of this class, or of a subclass of it, or has the target in its vtable. */
  readonly test: "class" | "subclass" | "vtable";
  readonly type: JavaClass;
  readonly target: Method;
  readonly share: number;
}

/** The receivers that a virtual call is worth testing for, likeliest first. `isComplete` says that no other has been seen. */
export function likelyReceivers(
  frame: MethodParser,
  library: MethodLibrary,
  resolved: Method,
  named: JavaClass | null,
  isProfiled: boolean,
): { cases: ReceiverCase[]; isComplete: boolean } {
  const { b, method, bci } = frame;
  const cases: ReceiverCase[] = [];
  if (!isProfiled) return { cases, isComplete: false };
  const hasVtableSlot = !named && b.vm.ask("vtableOffset", resolved) >= 0;
  /** Whether one test serves all the classes that select the target. */
  const isShared = (target: Method | null): boolean =>
    hasVtableSlot || (target !== null && isInheritedLeaf(target, named ?? resolved.holder));
  const add = ([type, other]: readonly JavaClass[], share: number): void => {
    const target = b.admit(type) && targetFor(b, type, resolved, named);
    if (!target) return;
    const holder = other && isInheritedLeaf(target, named ?? resolved.holder) && b.vm.ask("holder", target);
    if (holder && targetFor(b, holder, resolved, named) === target && isLeaf(b, target))
      cases.push({ test: "subclass", type: holder, target, share });
    else cases.push({ test: other && hasVtableSlot ? "vtable" : "class", type, target, share });
  };
  const seen = classesSeen(method, bci);
  if (seen.length === 1) add(seen, 1);
  if (seen.length === 2) {
    const samples = sampledReceivers(method, bci);
    const [first, second] = seen.map((type) => 1 + samples.filter((sample) => sample === type).length);
    const target = selectQuietly(seen[0], resolved);
    if (target === selectQuietly(seen[1], resolved) && isShared(target)) {
      add(seen, 1);
      return { cases, isComplete: b.speculates && cases[0]?.test !== "class" };
    }
    add([seen[0]], first / (first + second));
    add([seen[1]], second / (first + second));
    cases.sort((one, other) => other.share - one.share);
  }
  if (seen.length > 0) return { cases, isComplete: b.speculates && cases.length === seen.length };
  if (b.frequency < MIN_FREQUENCY) return { cases, isComplete: false };

  const groups = new Map<Method | JavaClass, { types: JavaClass[]; target: Method; count: number }>();
  let total = 0;
  for (const type of sampledReceivers(method, bci)) {
    const target = selectQuietly(type, resolved);
    if (!target) continue;
    const key = isShared(target) ? target : type;
    const group = groups.get(key) ?? groups.set(key, { types: [], target, count: 0 }).get(key)!;
    if (!group.types.includes(type)) group.types.push(type);
    group.count++;
    total++;
  }
  let left = total;
  for (const { types, target, count } of [...groups.values()].sort((one, other) => other.count - one.count)) {
    if (total < MIN_SAMPLES || cases.length === MAX_CASES || count < MIN_SHARE * left) break;
    if (!shouldInline(frame, target, library.compiledSize(target), (b.frequency * count) / total)) continue;
    add(types, count / (total + 1));
    left -= count;
  }
  return { cases, isComplete: false };
}

/** As far as the profile goes: whether a class of the type `wanted` declares the method, and none overrides it. */
function isInheritedLeaf(method: Method, wanted: JavaClass): boolean {
  return !method.holder.isInterface && method.holder.isSubtypeOf(wanted) && !method.has(MethodTrait.overridden);
}
