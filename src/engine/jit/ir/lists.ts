/**
 * V8 gives an array one of several shapes, by how it was made, and throws optimised code away on meeting a new one.
 * `map` and `filter` give a different shape once they are optimised themselves, so the graph's lists are made with these.
 */

/** Empty, but of the shape that holds objects. */
export function list<Item>(): Item[] {
  const items: (Item | null)[] = [null];
  items.pop();
  return items as Item[];
}

export function mapped<Item, Result>(items: readonly Item[], convert: (item: Item, index: number) => Result): Result[] {
  const results = list<Result>();
  for (let index = 0; index < items.length; index++) results.push(convert(items[index], index));
  return results;
}

export function filtered<Item>(items: readonly Item[], isKept: (item: Item) => boolean): Item[] {
  const kept = list<Item>();
  for (let index = 0; index < items.length; index++) if (isKept(items[index])) kept.push(items[index]);
  return kept;
}

export function areSame<Item>(some: readonly Item[], others: readonly Item[]): boolean {
  if (some.length !== others.length) return false;
  for (let i = 0; i < some.length; i++) if (some[i] !== others[i]) return false;
  return true;
}
