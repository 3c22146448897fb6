// The run-time data areas of JVMS §2.5.
import type { JSX } from "preact";
import { hex } from "../../../memory/address-map.js";
import type { ClassSummary, FrameView, SpaceName, ThreadSummary, View } from "../../view.js";
import { ACTIONS } from "../actions.js";
import { ActionButton, Meter, plural, type Props, Region, size, SPACE_NAMES, Value, Variables } from "../parts.js";
import { PHASE_NAMES } from "./classes.js";
import { ObjectChip } from "./heap-diagram.js";

export function DataAreas({ session, view }: Props & { view: View }): JSX.Element {
  const { thread, threads, threadsLeftOut, heap } = view;
  const name = threads.find(({ id }) => id === thread?.id)?.name;
  return (
    <>
      <div class="own" role="group" aria-label="Each thread's own">
        <div class="threads">
          <h2>Each thread's own</h2>
          <ul aria-label="Threads">
            {threads.map((each) => (
              <Thread key={each.id} session={session} thread={each} isChosen={each.id === thread?.id} />
            ))}
          </ul>
          {threads.length > 1 ? (
            <ActionButton session={session} action={ACTIONS.switchThread} />
          ) : (
            threadsLeftOut > 0 && <span class="note">{`and ${plural(threadsLeftOut, "JDK thread")}`}</span>
          )}
        </div>
        <Region
          name="JVM stacks"
          class="stacks"
          note={name === undefined ? "No thread is left." : `of ${name}: a frame for each call, newest first`}
        >
          {thread?.frames.map((frame) => (
            <Frame session={session} frame={frame} isShown={frame.depth === view.code?.depth} />
          ))}
          {thread && thread.framesLeftOut > 0 && (
            <p class="note">{`and ${plural(thread.framesLeftOut, "older frame")}`}</p>
          )}
        </Region>
        <Region name="PC register" class="pc">
          {thread?.pc ? (
            <>
              <p>
                <strong class="big">{thread.pc.bci}</strong> <code>{thread.pc.mnemonic}</code>
              </p>
              <p class="note">{`in ${thread.pc.method}${thread.pc.address === null ? "" : `, at ${hex(thread.pc.address)}`}`}</p>
            </>
          ) : (
            thread && <p class="note">Undefined, while a native method runs.</p>
          )}
        </Region>
        <Region name="Native method stack" class="native">
          <ul>
            {thread?.nativeStack.map((text) => (
              <li class="card">{text}</li>
            ))}
          </ul>
        </Region>
      </div>
      <div class="shared" role="group" aria-label="Shared by all threads">
        <h2>Shared by all threads</h2>
        <Region name="Method area" note={`${plural(view.classCount, "class", "classes")}, with the JDK's`}>
          {view.classes.map((type) => (
            <ClassCard key={type.key} session={session} type={type} />
          ))}
        </Region>
        <Region name="Heap" note={`${plural(view.collectionCount, "collection")} so far`}>
          {(Object.keys(SPACE_NAMES) as SpaceName[]).map((space) => (
            <div class="space-row" role="group" aria-label={SPACE_NAMES[space]}>
              <p>
                <span>{SPACE_NAMES[space]}</span>
                <Meter name={`${SPACE_NAMES[space]} in use`} {...heap.spaces[space]} />
                <span class="note">{`${size(heap.spaces[space].used)} of ${size(heap.spaces[space].capacity)}`}</span>
              </p>
              {heap.objects
                .filter((object) => object.space === space)
                .map((object) => (
                  <ObjectChip key={object.id} session={session} object={object} />
                ))}
            </div>
          ))}
        </Region>
      </div>
    </>
  );
}

function Thread({ session, thread, isChosen }: Props & { thread: ThreadSummary; isChosen: boolean }): JSX.Element {
  const { id, name, state, isCurrent, holds, waitsFor } = thread;
  return (
    <li class={`thread ${isChosen ? "chosen" : ""}`}>
      <button
        class="quiet"
        aria-pressed={isChosen}
        title={isCurrent ? "It has the processor" : "Show its stack"}
        onClick={() => session.look({ thread: id, frame: undefined })}
      >
        {`${isCurrent ? "▶ " : ""}${name}`}
      </button>{" "}
      <span class="state">{state}</span>
      {holds.map((cell) => (
        <>
          {" holds "}
          <Value session={session} cell={cell} />
        </>
      ))}
      {waitsFor && (
        <>
          {waitsFor.isWaiting ? " waits on " : " wants "}
          <Value session={session} cell={waitsFor.monitor} />
          {waitsFor.owner !== null && ` from ${waitsFor.owner}`}
        </>
      )}
    </li>
  );
}

function Frame({ session, frame, isShown }: Props & { frame: FrameView; isShown: boolean }): JSX.Element {
  const { method, kind, isProgram, depth, line, bci, slots } = frame;
  const place =
    kind === "native"
      ? "native"
      : `${kind === "compiled" ? "compiled, " : ""}${line > 0 ? `line ${line}, ` : ""}instruction ${bci}`;
  return (
    <div
      class={`card frame ${isShown ? "chosen" : ""} ${isProgram ? "" : "jdk"}`}
      role="group"
      aria-label={`Frame of ${method}`}
    >
      <p>
        <button
          class="quiet title"
          title="Show its code"
          aria-pressed={isShown}
          onClick={() => session.look({ frame: depth })}
        >
          {method}
        </button>
        <span class="note">{place}</span>
      </p>
      {slots && (
        <div class="slots">
          <div>
            <h4>Local variables</h4>
            <Variables session={session} name="Local variables" cells={slots.locals} />
          </div>
          <section aria-label="Operand stack" class="operands">
            <h4>Operand stack{slots.operands.length > 1 && <span class="note"> top first</span>}</h4>
            <Variables session={session} name="Operands" cells={slots.operands.toReversed()} />
          </section>
        </div>
      )}
    </div>
  );
}

function ClassCard({ session, type }: Props & { type: ClassSummary }): JSX.Element {
  return (
    <div class="card" role="group" aria-label={`Class ${type.name}`}>
      <p>
        <button
          class="quiet title"
          title="Show its constant pool"
          onClick={() => session.look({ panel: "classes", classKey: type.key })}
        >
          {type.name}
        </button>
        <span class="note">{`${PHASE_NAMES[type.phase]} · ${type.resolved} of ${type.references} resolved`}</span>
      </p>
      <Variables session={session} name="Static fields" cells={type.statics} />
    </div>
  );
}
