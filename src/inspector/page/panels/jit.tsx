import type { JSX } from "preact";
import type { View } from "../../view.js";
import { Awaited, count, Instructions, Meter, type Props, Region } from "../parts.js";

async function wasmText(wasm: Uint8Array): Promise<string> {
  if (wasm.length === 0) return "";
  const { default: loadWabt } = await import("wabt");
  const module = (await loadWabt()).readWasm(wasm, { readDebugNames: true, tail_call: true });
  module.applyNames();
  const text = module.toText({ foldExprs: true });
  module.destroy();
  // Its types and imports are the same for every method.
  return text.slice(text.search(/^ {2}\(func /m)).replace(/^ +/gm, (indent) => " ".repeat(indent.length / 2 - 1));
}

export function JitPanel({ session, view }: Props & { view: View }): JSX.Element | null {
  if (!view.jitPanel) return null;
  const { isOn, threshold, callWarmth, counters, compilations, deoptimizations, chosen } = view.jitPanel;
  if (!isOn) return <p class="empty">The JIT is off. Turn it on in Settings.</p>;
  const method = compilations.find(({ id }) => id === chosen?.id);
  return (
    <>
      <Region name="Counters" note={`a call adds ${callWarmth}, a turn of a loop 1; hot at ${count(threshold)}`}>
        <ul>
          {counters.map(({ method, heat, isCompiled }) => (
            <li class="counter">
              <span class="name" title={method}>
                {method}
              </span>
              <Meter name={`Heat of ${method}`} used={isCompiled ? threshold : heat} capacity={threshold} />
              <span class="note">{isCompiled ? "compiled" : count(heat)}</span>
            </li>
          ))}
        </ul>
      </Region>
      <Region name="Compilations" note="stepping always interprets">
        {compilations.length === 0 && <p class="note">Nothing is hot yet.</p>}
        <ul>
          {compilations.toReversed().map(({ id, method, loopBci, state }) => (
            <li key={id} class={`entry ${id === chosen?.id ? "chosen" : ""}`}>
              <button class="quiet" aria-pressed={id === chosen?.id} onClick={() => session.look({ compilation: id })}>
                {`${id}. ${loopBci === null ? "" : "a loop of "}${method.replace(/\(.*/, "")}`}
              </button>{" "}
              <span class="note">{state}</span>
            </li>
          ))}
        </ul>
      </Region>
      <Region name="Compiled from" class="compiled-from" note={method?.method}>
        {chosen && (
          <>
            <ul aria-label="Inlined" class="inlined">
              {chosen.inlined.map(({ method, depth }) => (
                <li style={{ paddingLeft: `${depth - 1}em` }}>{`↳ inlined ${method}`}</li>
              ))}
            </ul>
            <Instructions instructions={chosen.instructions} method={String(chosen.id)} />
          </>
        )}
      </Region>
      <Region name="WebAssembly" note={method && `${count(method.wasmBytes)} bytes; the browser makes machine code`}>
        {chosen && (
          <Awaited
            name="WebAssembly text"
            trigger={`${chosen.id} ${chosen.wasm.length}`}
            make={() => wasmText(chosen.wasm)}
          />
        )}
      </Region>
      <Region
        name="Deoptimisations"
        class="deoptimizations"
        note="compiled code hands whatever is rare to the interpreter"
      >
        <table>
          <tbody>
            {deoptimizations.toReversed().map(({ id, place, cause, count: times }) => (
              <tr>
                <td>{`${count(times)} ×`}</td>
                <td>{`code ${id} → ${place}`}</td>
                <td>{cause}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Region>
    </>
  );
}
