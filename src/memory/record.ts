export const WORD = 4;

type Layout<Name extends string> = Readonly<Record<Name | "end", number>>;

/** Lays fields out in order from `start`, given their sizes in bytes. `end` is the first offset after them. */
export function record<Name extends string>(sizes: Record<Name, number>, start = 0): Layout<Name> {
  let offset = start;
  const offsets = Object.entries<number>(sizes).map(([name, size]) => [name, (offset += size) - size]);
  return Object.fromEntries([...offsets, ["end", offset]]) as Layout<Name>;
}

/** Rounds up to a multiple of `alignment`. Safe above 2 GiB. */
export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}
