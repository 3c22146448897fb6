import { SlotKind } from "../../../classfile/slot-kinds.js";
import type { Method } from "../../../classes/method.js";
import { WORD } from "../../../memory/record.js";
import { type Kind, Kinds, slotKindOf } from "../../kinds.js";
import { Bailout } from "../ir/flow.js";
import { mapped } from "../ir/lists.js";
import { replacementFlow } from "./bytecode-flow.js";
import { Invocation } from "./invocation.js";
import type { JavaBuilder } from "./java-builder.js";
import { type MethodLibrary, MethodParser, noteArgumentTypes, setPending } from "./method-parser.js";

const KINDS: Readonly<Record<number, Kind | undefined>> = {
  [SlotKind.int]: Kinds.I,
  [SlotKind.long]: Kinds.J,
  [SlotKind.float]: Kinds.F,
  [SlotKind.double]: Kinds.D,
  [SlotKind.reference]: Kinds.A,
};

/** Parses a method from its start or, for on-stack replacement, from `loopBci`. Returns how many bytes of the frame are given. */
export function buildGraph(b: JavaBuilder, library: MethodLibrary, method: Method, loopBci: number | null): number {
  const whole = library.parsed(method);
  if (!whole) throw new Bailout("its control flow is too tangled");
  const parsed = loopBci === null ? whole : { ...whole, blocks: replacementFlow(method.code, whole.blocks, loopBci) };
  const given =
    loopBci === null
      ? argumentKinds(method)
      : Array.from(
          method.slots.kindsAt(loopBci, () => 0),
          (kind) => KINDS[kind],
        );
  const slots = mapped(given, (kind, slot) => {
    if (!kind) return null;
    const parameter = b.append("parameter", kind.type, [], slot * WORD);
    parameter.isReference = kind.isReference;
    parameter.isNonNull = slot === 0 && loopBci === null && !method.isStatic;
    return parameter;
  });
  while (slots.length < method.code.maxLocals) slots.push(null);

  if (loopBci === null) noteArgumentTypes(b, method, slots);

  const parser = new MethodParser(b, parsed, null, (frame, kind) => new Invocation(frame, library).parse(kind));
  parser.parse(slots);
  for (const path of parser.returns) b.return(b.resume([path])[0]);
  if (parser.throws.length > 0) {
    setPending(b, b.resume(parser.throws)[0]!);
    b.return(null);
  }
  b.graph.arrange();
  b.vectors.removePhis();
  return given.length * WORD;
}

function argumentKinds(method: Method): (Kind | undefined)[] {
  return method.argumentTypes.map(slotKindOf).flatMap((kind) => (kind.slots === 2 ? [kind, undefined] : [kind]));
}
