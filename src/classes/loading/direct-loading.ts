/**
 * The JDK's built-in loaders run no code of the program's, so the VM can often tell what `loadClass` would do, and do that
 * itself in a fraction of the time. It follows precedent: the first class of each package goes through the library, which
 * makes the `Package` and the `ProtectionDomain` and checks seals, and the others from the same place are defined like it.
 * Anything else, and every linkage error, is left to the library, whose exceptions then have their usual stack traces.
 */
import type { ClassLoader } from "../class-loader.js";
import { type JavaClass, packageOf } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import { findBootClass } from "./bootstrap-loader.js";
import type { ClassDefinition } from "./loading.js";

export type FoundBytes = Pick<ClassDefinition, "bytes" | "digest">;

/** Reads class files where the built-in loaders would. Null means only that the library must look. */
export interface DirectSource {
  /** False while the program could tell the difference. */
  readonly isUsable: boolean;
  /** From the library's image, if that is where the module of `precedent` is. */
  readFromModule(name: string, precedent: JavaClass): FoundBytes | null;
  /** From the first entry of the class path that has the class, if `precedent` came from that entry too. */
  readFromClassPath(name: string, precedent: JavaClass): FoundBytes | null;
}

/** Supertypes load within each other on JavaScript's stack, which only a call of Java code relieves. */
const MAX_NESTING = 32;

/** The class that the platform or the application loader would answer with or define; null if it must be asked. */
export function foresee(area: MethodArea, asked: ClassLoader, name: string): JavaClass | ClassDefinition | null {
  const source = area.services.directSource;
  if (!source?.isUsable || asked.deriving.size > MAX_NESTING) return null;
  const packageName = packageOf(name);
  let owner: ClassLoader | undefined;
  for (const each of area.builtInLoaders) {
    if (each.kind === "platform" && each.classes.has(name)) return null;
    if (each.packages.has(packageName)) owner ??= each;
  }
  if (!owner || owner.isBootstrap) {
    const type = findBootClass(area, name);
    if (type || owner) return type;
  }
  const loader = owner ?? asked;
  const precedent = loader.precedents.get(packageName);
  if (!precedent || isTaken(loader, name)) return null;
  const found = owner ? source.readFromModule(name, precedent) : source.readFromClassPath(name, precedent);
  if (!found) return null;
  const { bytes, digest } = found;
  const protectionDomain = precedent.mirror.getObject("protectionDomain");
  return { loader, name, bytes, digest, source: precedent.source, protectionDomain, isFromImage: owner !== undefined };
}

/** A thread that has found the class missing may be about to define it. */
export function isTaken(loader: ClassLoader, name: string): boolean {
  return loader.sought.has(name) || loader.classes.has(name);
}
