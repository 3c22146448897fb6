import type { JSX } from "preact";
import { hex } from "../../../memory/address-map.js";
import type { ObjectDetail, Placement } from "../../view.js";
import { say, text } from "../language.js";
import { Pager, type Props, Region, size, Value, Variables } from "../parts.js";

const whereabouts = ({ space, age }: Placement): string =>
  text.spaces[space] + (space === "old" ? "" : `, ${text.age(age)}`);

function journey(from: Placement, to: Placement | null): string {
  if (!to) return text.collected;
  if (to.space === "survivor") return text.copiedTo(hex(to.address), to.age);
  return (from.space === "old" ? text.slidTo : text.promotedTo)(hex(to.address));
}

export function StructureSwitch({ session }: Props): JSX.Element {
  const { showsStructure = false, firsts } = session.focus;
  const flip = () => session.look({ showsStructure: !showsStructure, firsts: { ...firsts, rows: undefined } });
  return (
    <button aria-pressed={showsStructure} title={text.realStructureHelp} onClick={flip}>
      {text.realStructure}
    </button>
  );
}

export function ObjectDetails({ session, object }: Props & { object: ObjectDetail | null }): JSX.Element {
  if (!object)
    return (
      <Region name={text.followedObject} class="object">
        <p class="note">{text.followedObjectHelp}</p>
      </Region>
    );
  const { now, history, why } = object;
  return (
    <Region name={text.followedObject} class="object" note={now && <strong>{now.label}</strong>}>
      {now ? (
        <p class="facts">
          <span role="note" aria-label={text.whereabouts}>
            {whereabouts(now)}
          </span>
          {now.isCollection && <StructureSwitch session={session} />}
          <button aria-pressed={why !== null} onClick={() => session.look({ asksWhy: why === null })}>
            {text.whyAlive}
          </button>
        </p>
      ) : (
        <p>{history.at(-1)?.to === null ? text.wasCollected : text.notOnHeap}</p>
      )}
      {why && (
        <div class="path">
          <p role="note" aria-label={text.reachName}>
            {text.reaches[why.reach][1]}
          </p>
          <ol aria-label={text.pathFromRoot}>
            {why.path.map(({ via, cell }) => (
              <li>
                {say(via)}
                {cell && " → "}
                {cell && <Value session={session} cell={{ ...cell, contents: undefined }} />}
              </li>
            ))}
          </ol>
        </div>
      )}
      {now && (
        <>
          <p class="note">{`${now.type}, ${size(now.size)}, ${text.atAddress(hex(now.address))}`}</p>
          {now.text !== null && <pre class="whole-text">{now.text}</pre>}
          <Pager session={session} list="rows" page={now.rows} />
          <Variables
            session={session}
            name={now.isCollection && !session.focus.showsStructure ? text.contents : text.fields}
            cells={now.rows.items}
          />
        </>
      )}
      <ol class="history" aria-label={text.history}>
        {history.toReversed().map(({ collection, from, to }) => (
          <li>{text.inCollection(collection + 1, journey(from, to))}</li>
        ))}
      </ol>
    </Region>
  );
}
