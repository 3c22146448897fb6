/** Given a non-null reference, returns where its object is now. */
export type Forward = (reference: number) => number;

/** All that the collector knows of the world outside the heap. Each method presents each of its references once per call. */
export interface RootSet {
  /** Presents the references that are always live: stacks, handles, and the arenas that live for ever. */
  updateStrong(forward: Forward): void;

  /** The arenas that may be unloaded. One is live if its holder is, or if any instance of one of its classes is. */
  unloadableArenas(): readonly number[];

  /** Presents an unloadable arena's holder and root slots. A minor collection treats them all as strong. */
  updateArena(arena: number, forward: Forward): void;

  /** Called in a full collection once it no longer needs the class records of dead objects. */
  unload(arenas: readonly number[]): void;

  /** Presents references that keep nothing alive. `forward` returns 0 for an object that has died. */
  updateWeak(forward: Forward): void;
}
