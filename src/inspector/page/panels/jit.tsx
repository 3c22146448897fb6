import type { JSX } from "preact";
import type { View } from "../../view.js";
import { say, text } from "../language.js";
import { Awaited, Instructions, Meter, Pager, type Props, Region } from "../parts.js";

async function wasmText(wasm: Uint8Array): Promise<string> {
  if (wasm.length === 0) return "";
  const { default: loadWabt } = await import("wabt");
  const module = (await loadWabt()).readWasm(wasm, { readDebugNames: true, tail_call: true });
  module.applyNames();
  const listing = module.toText({ foldExprs: true });
  module.destroy();
  // Its types and imports are the same for every method.
  return listing.slice(listing.search(/^ {2}\(func /m)).replace(/^ +/gm, (indent) => " ".repeat(indent.length / 2 - 1));
}

export function JitPanel({ session, view }: Props & { view: View }): JSX.Element | null {
  if (!view.jitPanel) return null;
  const { isOn, threshold, callWarmth, counters, compilations, deoptimizations, chosen } = view.jitPanel;
  if (!isOn) return <p class="empty">{text.jitIsOff}</p>;
  const method = compilations.items.find(({ id }) => id === chosen?.id);
  return (
    <>
      <Region name={text.counters} note={text.countersNote(callWarmth, threshold)}>
        <ul>
          {counters.map(({ method, heat, code }) => (
            <li class="counter">
              <span class="name" title={method}>
                {method}
              </span>
              <Meter
                name={text.heatOf(method)}
                used={code ? threshold : Math.min(heat, threshold)}
                capacity={threshold}
              />
              <span class="note">{code ? text.codeKinds[code] : text.number(heat)}</span>
            </li>
          ))}
        </ul>
      </Region>
      <Region name={text.compilations} note={text.compilationsNote}>
        {compilations.total === 0 && <p class="note">{text.nothingCompiled}</p>}
        <ul>
          {compilations.items.map(({ id, method, loopBci, state }) => (
            <li key={id} class={`entry ${id === chosen?.id ? "chosen" : ""}`}>
              <button class="quiet" aria-pressed={id === chosen?.id} onClick={() => session.look({ compilation: id })}>
                {`${id}. ${text.codeName(method.replace(/\(.*/, ""), loopBci !== null)}`}
              </button>{" "}
              <span class="note">{say(state)}</span>
            </li>
          ))}
        </ul>
        <Pager session={session} list="compilations" page={compilations} />
      </Region>
      <Region name={text.compiledFrom} class="compiled-from" note={method?.method}>
        {chosen && (
          <>
            <ul aria-label={text.inlinedName} class="inlined">
              {chosen.inlined.map(({ method, depth }) => (
                <li style={{ paddingLeft: `${depth - 1}em` }}>{`↳ ${text.inlined(method)}`}</li>
              ))}
            </ul>
            <Instructions instructions={chosen.instructions} method={String(chosen.id)} />
          </>
        )}
      </Region>
      <Region name="WebAssembly" note={method && text.wasmNote(method.wasmBytes)}>
        {chosen && (
          <Awaited
            name={text.wasmText}
            trigger={`${chosen.id} ${chosen.wasm.length}`}
            make={() => wasmText(chosen.wasm)}
          />
        )}
      </Region>
      <Region name={text.deoptimizations} class="deoptimizations" note={text.deoptimizationsNote}>
        <table>
          <tbody>
            {deoptimizations.map(({ id, place, cause, count: times }) => (
              <tr>
                <td>{`${text.number(times)} ×`}</td>
                <td>{place ? text.exitAt(id, place.method, place.line) : text.thrownAway(id)}</td>
                <td>{say(cause)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Region>
    </>
  );
}
