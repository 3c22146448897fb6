import type { JavaClass } from "../../../classes/java-class.js";
import type { MethodArea } from "../../../classes/method-area.js";
import { findLoadedClass } from "../../../classes/linking/quiet-resolution.js";

/** Finds the class of this run that is like one that an earlier run's profile saw. */
export class ClassFinder {
  private readonly hidden = new Map<string, JavaClass>();
  /** The counts of hidden and of unloaded classes when `hidden` was filled. */
  private indexedAt = "";

  constructor(private readonly area: MethodArea) {}

  /** A hidden class's name is empty. */
  find(name: string, fingerprint: string): JavaClass | undefined {
    const { area, hidden } = this;
    if (name !== "")
      return area
        .allLoaders()
        .map((loader) => findLoadedClass(area, loader, name))
        .find((type) => type?.fingerprint === fingerprint);
    const now = `${area.counts.hidden} ${area.counts.unloaded}`;
    if (this.indexedAt !== now) {
      hidden.clear();
      for (const type of area.hiddenClasses()) hidden.set(type.fingerprint, type);
      this.indexedAt = now;
    }
    return hidden.get(fingerprint);
  }
}
