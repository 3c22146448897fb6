import type { JSX } from "preact";
import { hex } from "../../../memory/address-map.js";
import type { ObjectDetail, Placement } from "../../view.js";
import { count, type Props, Region, size, SPACE_NAMES, Value, Variables } from "../parts.js";

const whereabouts = ({ space, age }: Placement): string => SPACE_NAMES[space] + (space === "old" ? "" : `, age ${age}`);

function journey(from: Placement, to: Placement | null): string {
  if (!to) return "collected";
  if (to.space === "survivor") return `copied to ${hex(to.address)}, age ${to.age}`;
  return `${from.space === "old" ? "slid" : "promoted"} to ${hex(to.address)}`;
}

export function ObjectDetails({ session, object }: Props & { object: ObjectDetail | null }): JSX.Element {
  if (!object)
    return (
      <Region name="Followed object" class="object">
        <p class="note">
          Click an object to see its fields, to follow it across collections, and to ask why it is alive.
        </p>
      </Region>
    );
  const { now, history, path } = object;
  return (
    <Region name="Followed object" class="object" note={now && <strong>{now.label}</strong>}>
      {now ? (
        <p class="facts">
          <span role="note" aria-label="Whereabouts">
            {whereabouts(now)}
          </span>
          <button aria-pressed={path !== null} onClick={() => session.look({ asksWhy: path === null })}>
            Why is this alive?
          </button>
        </p>
      ) : (
        <p>{history.at(-1)?.to === null ? "It has been collected." : "It is not on the heap now."}</p>
      )}
      {path?.length === 0 && (
        <p role="note" aria-label="Path from a root">
          It is not: no chain of strong references leads to it from a root, so it is garbage.
        </p>
      )}
      {path && path.length > 0 && (
        <ol class="path" aria-label="Path from a root">
          {path.map((cell) => (
            <li>
              {`${cell.name} → `}
              <Value session={session} cell={cell} />
            </li>
          ))}
        </ol>
      )}
      {now && <p class="note">{`${now.type}, ${size(now.size)}, at ${hex(now.address)}`}</p>}
      {now && now.fields.length <= 6 && <Variables session={session} name="Fields" cells={now.fields} />}
      <ol class="history" aria-label="History">
        {history.toReversed().map(({ collection, from, to }) => (
          <li>{`Collection ${collection + 1}: ${journey(from, to)}`}</li>
        ))}
      </ol>
      {now && now.fields.length > 6 && <Variables session={session} name="Fields" cells={now.fields} />}
      {now && now.fieldsLeftOut > 0 && <p class="note">{`and ${count(now.fieldsLeftOut)} more`}</p>}
    </Region>
  );
}
