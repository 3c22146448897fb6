import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ClassPhase } from "../../../classes/class-events.js";
import type { ClassDetail, LoaderView, View } from "../../view.js";
import { Awaited, ChangeMark, count, plural, type Props, Region, useKeptInView, Variables } from "../parts.js";

export const PHASE_NAMES: Readonly<Record<ClassPhase, string>> = {
  loaded: "loaded",
  verified: "verified",
  prepared: "prepared",
  initializing: "initialising",
  initialized: "initialised",
  failed: "failed",
};

const PHASE_HELP: Readonly<Record<ClassPhase, string>> = {
  loaded: "A loader has found its bytes, and the VM has parsed them.",
  verified: "Its bytecode has been proved safe. The JDK's own classes are trusted.",
  prepared: "Its static fields exist, with default values.",
  initializing: "Its static initialiser is running.",
  initialized: "It is ready for use.",
  failed: "Its static initialiser threw an exception.",
};

export function ClassesPanel({ session, view }: Props & { view: View }): JSX.Element | null {
  if (!view.classPanel) return null;
  const { loaders, chosen } = view.classPanel;
  return (
    <>
      <Region name="Class loaders" class="loaders" note="children under parents">
        <ul>
          <Loader session={session} loader={loaders} chosen={chosen?.key} />
        </ul>
      </Region>
      {chosen && <ClassLife session={session} type={chosen} />}
      {chosen && <ClassFile session={session} type={chosen} step={view.step} />}
    </>
  );
}

function Loader({ session, loader, chosen }: Props & { loader: LoaderView; chosen?: number }): JSX.Element {
  return (
    <li class="loader">
      <div role="group" aria-label={`${loader.name} loader`}>
        <p>
          <strong>{loader.name}</strong> <span class="note">{plural(loader.classCount, "class", "classes")}</span>
        </p>
        {loader.classes.map(({ key, name, phase }) => (
          <p class={`entry ${key === chosen ? "chosen" : ""}`}>
            <button
              class="quiet"
              aria-pressed={key === chosen}
              title={name}
              onClick={() => session.look({ classKey: key })}
            >
              {name}
            </button>
            {phase !== "initialized" && <span class="note">{PHASE_NAMES[phase]}</span>}
          </p>
        ))}
      </div>
      <ul>
        {loader.children.map((child) => (
          <Loader session={session} loader={child} chosen={chosen} />
        ))}
      </ul>
    </li>
  );
}

function ClassLife({ session, type }: Props & { type: ClassDetail }): JSX.Element {
  const order: ClassPhase[] = [
    "loaded",
    "verified",
    "prepared",
    "initializing",
    type.phase === "failed" ? "failed" : "initialized",
  ];
  const when = (phase: ClassPhase): string => {
    const seen = type.phases.find((each) => each.phase === phase);
    if (seen) return seen.step === 0 ? "at start" : `step ${count(seen.step)}`;
    if (order.indexOf(phase) > order.indexOf(type.phase)) return "not yet";
    return phase === "verified" ? "trusted" : "at boot";
  };
  const path = type.delegation.length > 0 ? `Asked in turn: ${type.delegation.join(" → ")}. ` : "";
  return (
    <Region name={`Class ${type.name}`} class="life">
      <ol class="phases" aria-label="Phases">
        {order.map((phase) => (
          <li
            class={when(phase) === "not yet" ? "ahead" : "reached"}
            aria-current={phase === type.phase ? "step" : undefined}
            title={PHASE_HELP[phase]}
          >
            <strong>{PHASE_NAMES[phase]}</strong> <span>{when(phase)}</span>
          </li>
        ))}
      </ol>
      <p role="note" aria-label="Delegation">{`${path}Defined by the ${type.loader} loader.`}</p>
      {type.statics.length > 0 && <h4>Static fields</h4>}
      <Variables session={session} name="Static fields" cells={type.statics} />
    </Region>
  );
}

function ClassFile({ session, type, step }: Props & { type: ClassDetail; step: number }): JSX.Element {
  const [part, setPart] = useState<"references" | "pool" | "javap">("references");
  const table = useKeptInView<HTMLTableElement>(".changed", step);
  const tab = (name: typeof part, label: string) => (
    <button role="tab" aria-selected={part === name} onClick={() => setPart(name)}>
      {label}
    </button>
  );
  return (
    <section class="region class-file" aria-label="Class file">
      <header>
        <div role="tablist" class="tabs">
          {tab("references", "Symbolic references")}
          {tab("pool", "Whole constant pool")}
          {tab("javap", "javap -v -p -s")}
        </div>
      </header>
      <div class="scroll">
        {part === "javap" ? (
          <Awaited
            name="javap listing"
            trigger={`${type.key} ${type.name}`}
            make={() => session.tools.disassemble(type.name, type.classFile)}
          />
        ) : (
          <table aria-label="Constant pool" class="pool" ref={table}>
            <tbody>
              {type.pool
                .filter(({ state }) => part === "pool" || state !== null)
                .map(({ index, tag, text, state, target, isChanged }) => (
                  <tr key={index} class={`${state ?? ""} ${isChanged ? "changed" : ""}`}>
                    <th scope="row">
                      <ChangeMark isChanged={isChanged} />
                      {`#${index}`}
                    </th>
                    <td class="type">{tag}</td>
                    <td class="text">
                      {text}
                      {target && <span class="note target">{`→ ${target}`}</span>}
                    </td>
                    <td class="state">{state}</td>
                  </tr>
                ))}
            </tbody>
          </table>
        )}
      </div>
    </section>
  );
}
