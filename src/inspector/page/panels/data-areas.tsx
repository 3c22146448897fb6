// The run-time data areas of JVMS §2.5.
import type { JSX } from "preact";
import { hex } from "../../../memory/address-map.js";
import type { ClassSummary, FrameView, SpaceName, ThreadSummary, View } from "../../view.js";
import { say, text } from "../language.js";
import { ActionButton, Meter, Pager, type Props, Region, size, useKeptInView, Value, Variables } from "../parts.js";
import { ObjectChip } from "./heap-diagram.js";

export function DataAreas({ session, view }: Props & { view: View }): JSX.Element {
  const { thread, threads, jdkThreadsLeftOut, heap } = view;
  const own = useKeptInView<HTMLDivElement>(
    ".frame.chosen",
    `${view.step} ${thread?.id} ${view.code?.depth} ${view.code?.bci}`,
  );
  const name = threads.items.find(({ id }) => id === thread?.id)?.name;
  return (
    <>
      <div class="own" role="group" aria-label={text.eachThreadsOwn} ref={own}>
        <div class="threads">
          <h2 class="owner">{text.eachThreadsOwn}</h2>
          <ul aria-label={text.threads}>
            {threads.items.map((each) => (
              <Thread key={each.id} session={session} thread={each} isChosen={each.id === thread?.id} />
            ))}
          </ul>
          <Pager session={session} list="threads" page={threads} />
          {threads.total > 1 ? (
            <ActionButton session={session} name="switchThread" />
          ) : (
            jdkThreadsLeftOut > 0 && <span class="note">{text.jdkThreads(jdkThreadsLeftOut)}</span>
          )}
        </div>
        <Region name={text.jvmStacks} class="stacks" note={thread ? name && text.stackOf(name) : text.noThread}>
          {thread?.frames.items.map((frame) => (
            <Frame session={session} frame={frame} isShown={frame.depth === view.code?.depth} />
          ))}
          {thread && <Pager session={session} list="frames" page={thread.frames} />}
        </Region>
        <Region name={text.pcRegister} class="pc">
          {thread?.pc ? (
            <>
              <p>
                <strong class="big">{thread.pc.bci}</strong> <code>{thread.pc.mnemonic}</code>
              </p>
              <p class="note">
                {text.pcPlace(thread.pc.method, thread.pc.address === null ? null : hex(thread.pc.address))}
              </p>
            </>
          ) : (
            thread && <p class="note">{text.pcUndefined}</p>
          )}
        </Region>
        <Region name={text.nativeStack} class="native">
          <ul>
            {thread?.nativeStack.map(({ activity, callee }) => (
              <li class="card">{callee ? text.calling(say(activity), callee) : say(activity)}</li>
            ))}
          </ul>
        </Region>
      </div>
      <div class="shared" role="group" aria-label={text.sharedByAll}>
        <h2 class="owner">{text.sharedByAll}</h2>
        <Region name={text.methodArea} note={text.classesWithJdk(view.classCount)}>
          {view.classes.items.map((type) => (
            <ClassCard key={type.key} session={session} type={type} />
          ))}
          <Pager session={session} list="classes" page={view.classes} />
        </Region>
        <Region name={text.heap} note={text.collectionsSoFar(view.collectionCount)}>
          {(Object.keys(text.spaces) as SpaceName[]).map((space) => (
            <div class="space-row" role="group" aria-label={text.spaces[space]}>
              <p>
                <span>{text.spaces[space]}</span>
                <Meter name={text.inUse(text.spaces[space])} {...heap.spaces[space]} />
                <span class="note">
                  {text.usedOf(size(heap.spaces[space].used), size(heap.spaces[space].capacity))}
                </span>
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
        title={isCurrent ? text.hasProcessor : text.showStack}
        onClick={() =>
          session.look({ thread: id, frame: undefined, firsts: { ...session.focus.firsts, frames: undefined } })
        }
      >
        {`${isCurrent ? "▶ " : ""}${name}`}
      </button>{" "}
      <span class="state">{state}</span>
      {holds.map((cell) => (
        <>
          {` ${text.holds} `}
          <Value session={session} cell={cell} />
        </>
      ))}
      {waitsFor && (
        <>
          {` ${waitsFor.isWaiting ? text.waitsOn : text.wants} `}
          <Value session={session} cell={waitsFor.monitor} />
          {waitsFor.owner !== null && ` ${text.ownedBy(waitsFor.owner)}`}
        </>
      )}
    </li>
  );
}

function Frame({ session, frame, isShown }: Props & { frame: FrameView; isShown: boolean }): JSX.Element {
  const { method, kind, isProgram, depth, line, bci, slots } = frame;
  const place = kind === "native" ? text.native : text.framePlace(kind === "compiled", line, bci);
  return (
    <div
      class={`card frame ${isShown ? "chosen" : ""} ${isProgram ? "" : "jdk"}`}
      role="group"
      aria-label={text.frameOf(method)}
    >
      <p>
        <button
          class="quiet title"
          title={text.showCode}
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
            <h3>{text.locals}</h3>
            <Variables session={session} name={text.locals} cells={slots.locals} />
          </div>
          <section role={isShown ? "region" : "group"} aria-label={text.operandStack} class="operands">
            <h3>
              {text.operandStack}
              {slots.operands.length > 1 && <span class="note"> {text.topFirst}</span>}
            </h3>
            <Variables session={session} name={text.operands} cells={slots.operands.toReversed()} />
            {slots.operands.length === 0 && <p class="note">{text.empty}</p>}
          </section>
        </div>
      )}
    </div>
  );
}

function ClassCard({ session, type }: Props & { type: ClassSummary }): JSX.Element {
  return (
    <div class="card" role="group" aria-label={text.classNamed(type.name)}>
      <p>
        <button
          class="quiet title"
          title={text.showPool}
          onClick={() => session.look({ panel: "classes", classKey: type.key })}
        >
          {type.name}
        </button>
        <span class="note">{`${text.phases[type.phase][0]} · ${text.resolvedOf(type.resolved, type.references)}`}</span>
      </p>
      <Variables session={session} name={text.staticFields} cells={type.statics} />
    </div>
  );
}
