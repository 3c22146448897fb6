import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ClassPhase } from "../../../classes/class-events.js";
import type { ClassDetail, LoaderView, View } from "../../view.js";
import { say, text } from "../language.js";
import { Awaited, ChangeMark, type Props, Region, useKeptInView, Variables } from "../parts.js";

export function ClassesPanel({ session, view }: Props & { view: View }): JSX.Element | null {
  if (!view.classPanel) return null;
  const { loaders, chosen } = view.classPanel;
  return (
    <>
      <Region name={text.classLoaders} class="loaders" note={text.classLoadersNote}>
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
      <div role="group" aria-label={text.loader(loader.name)}>
        <p>
          <strong>{text.loaderKind(loader.name)}</strong> <span class="note">{text.classCount(loader.classCount)}</span>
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
            {phase !== "initialized" && <span class="note">{text.phases[phase][0]}</span>}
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
    if (seen) return seen.step === 0 ? text.atStart : text.step(seen.step);
    if (order.indexOf(phase) > order.indexOf(type.phase)) return text.notYet;
    return phase === "verified" ? text.trusted : text.atBoot;
  };
  return (
    <Region name={text.classNamed(type.name)} class="life">
      <ol class="phases" aria-label={text.phasesName}>
        {order.map((phase) => (
          <li
            class={when(phase) === text.notYet ? "ahead" : "reached"}
            aria-current={phase === type.phase ? "step" : undefined}
            title={text.phases[phase][1]}
          >
            <strong>{text.phases[phase][0]}</strong> <span>{when(phase)}</span>
          </li>
        ))}
      </ol>
      <p role="note" aria-label={text.delegationName}>
        {text.delegation(type.delegation, type.loader)}
      </p>
      {type.statics.length > 0 && <h3>{text.staticFields}</h3>}
      <Variables session={session} name={text.staticFields} cells={type.statics} />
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
    <section class="region class-file" aria-label={text.classFile}>
      <header>
        <div role="tablist" class="tabs">
          {tab("references", text.symbolicReferences)}
          {tab("pool", text.wholePool)}
          {tab("javap", "javap -v -p -s")}
        </div>
      </header>
      <div class="scroll" tabIndex={0}>
        {part === "javap" ? (
          <Awaited
            name={text.javapListing}
            trigger={`${type.key} ${type.name}`}
            make={() => session.tools.disassemble(type.name, type.classFile)}
          />
        ) : (
          <table aria-label={text.constantPool} class="pool" ref={table}>
            <tbody>
              {type.pool
                .filter(({ state }) => part === "pool" || state !== null)
                .map(({ index, tag, text: constant, state, target, isChanged }) => (
                  <tr key={index} class={`${state ?? ""} ${isChanged ? "changed" : ""}`}>
                    <th scope="row">
                      <ChangeMark isChanged={isChanged} />
                      {`#${index}`}
                    </th>
                    <td class="type">{tag}</td>
                    <td class="text">
                      {constant}
                      {target && <span class="note target">{`→ ${say(target)}`}</span>}
                    </td>
                    <td class="state">{state && text.entryStates[state]}</td>
                  </tr>
                ))}
            </tbody>
          </table>
        )}
      </div>
    </section>
  );
}
