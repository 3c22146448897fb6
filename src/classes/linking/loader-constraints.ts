import { classNameOf } from "../../classfile/descriptors.js";
import { javaLang } from "../../control/java-error.js";
import type { ClassLoader } from "../class-loader.js";
import type { JavaClass } from "../java-class.js";
import { describeDelegation } from "./access-control.js";

/** Loading constraints (JVMS §5.3.4): for each name, the groups of loaders that must agree on its class. */
export class LoaderConstraints {
  private readonly groups = new Map<string, Map<ClassLoader, Set<ClassLoader>>>();

  /**
   * Requires two classes' loaders to agree on every class that the descriptor names.
   * If they cannot, `describe` is given the class's name, or the array class's, and words the error.
   */
  require(descriptor: string, one: JavaClass, other: JavaClass, describe: (className: string) => string): void {
    if (one.loader === other.loader) return;
    for (let at = descriptor.indexOf("L"), end; at >= 0; at = descriptor.indexOf("L", end)) {
      end = descriptor.indexOf(";", at);
      // Only the JDK's own loaders can define classes in `java.*`, so all loaders agree on those.
      if (descriptor.startsWith("java/", at + 1)) continue;
      if (this.merge(descriptor.slice(at + 1, end), one.loader, other.loader)) continue;
      while (descriptor[at - 1] === "[") at--;
      throw javaLang(
        "LinkageError",
        `loader constraint violation${describe(classNameOf(descriptor.slice(at, end + 1)))}`,
      );
    }
  }

  /** Throws unless `loader` may be recorded as an initiating loader of `type`. */
  checkLoad(loader: ClassLoader, type: JavaClass): void {
    const group = this.groups.get(type.name)?.get(loader);
    const agreed = group && classOf(group, type.name);
    if (!agreed || agreed === type) return;
    throw javaLang(
      "LinkageError",
      `loader constraint violation: loader ${loader.description} wants to load ${type.kindName} ${type.externalName}. ` +
        `A different ${agreed.kindName} with the same name was previously loaded by ${agreed.loader.description}. ` +
        `(${describeDelegation(agreed)})`,
    );
  }

  /** Each group once. */
  get all(): [name: string, group: ClassLoader[]][] {
    return [...this.groups].flatMap(([name, byLoader]) =>
      Array.from(new Set(byLoader.values()), (group): [string, ClassLoader[]] => [name, [...group]]),
    );
  }

  restore(name: string, [first, ...others]: readonly ClassLoader[]): void {
    for (const other of others) this.merge(name, first, other);
  }

  forget(dead: ReadonlySet<ClassLoader>): void {
    for (const [name, byLoader] of this.groups) {
      for (const [loader, group] of byLoader) if (dead.has(loader)) group.delete(loader);
      for (const loader of byLoader.keys()) if (dead.has(loader)) byLoader.delete(loader);
      if (byLoader.size === 0) this.groups.delete(name);
    }
  }

  private merge(name: string, one: ClassLoader, other: ClassLoader): boolean {
    const byLoader = this.groups.get(name) ?? new Map<ClassLoader, Set<ClassLoader>>();
    const [smaller, larger] = [one, other]
      .map((loader) => byLoader.get(loader) ?? new Set([loader]))
      .sort((a, b) => a.size - b.size);
    if (smaller === larger) return true;
    const [first, second] = [classOf(smaller, name), classOf(larger, name)];
    if (first && second && first !== second) return false;
    for (const loader of smaller) larger.add(loader);
    for (const loader of [...smaller, one, other]) byLoader.set(loader, larger);
    this.groups.set(name, byLoader);
    return true;
  }
}

function classOf(group: ReadonlySet<ClassLoader>, name: string): JavaClass | undefined {
  for (const loader of group) if (loader.classes.has(name)) return loader.classes.get(name);
  return undefined;
}
