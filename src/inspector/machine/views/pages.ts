import { type Page, PAGE_SIZE } from "../../view.js";

/** `read` gives the items from `first` up to `end`. */
export function pageOf<Item>(total: number, wanted = 0, read: (first: number, end: number) => Item[]): Page<Item> {
  const first = wanted < total ? wanted : Math.max(total - PAGE_SIZE, 0);
  return { items: read(first, Math.min(first + PAGE_SIZE, total)), first, total };
}

export function pageOfList<Each, Item>(
  list: readonly Each[],
  wanted: number | undefined,
  describe: (each: Each, index: number) => Item,
): Page<Item> {
  return pageOf(list.length, wanted, (first, end) =>
    list.slice(first, end).map((each, index) => describe(each, first + index)),
  );
}
