/** The plan of a few types that all may declare one method and one field, so that every declaration bears on the others. */
import { Access } from "../../src/classfile/access-flags.js";
import { Version } from "../../src/classfile/version.js";
import type { Random } from "../random-programs/random.js";

export const OBJECT = "java/lang/Object";
/** A class that each loader may define for itself, which puts loading constraints to the test (JVMS §5.3.4). */
export const TOKEN = "a/Token";

export interface Type {
  readonly name: string;
  readonly loader: number;
  readonly version: number;
  readonly flags: number;
  readonly isInterface: boolean;
  /** Null for `Object`. */
  readonly superclass: Type | null;
  readonly interfaces: readonly Type[];
  /** The flags of the hierarchy's method and field, if this type declares them. */
  readonly method: number | null;
  readonly field: number | null;
}

interface Member {
  readonly name: string;
  readonly descriptor: string;
}

export interface Hierarchy {
  /** Each comes after its supertypes. */
  readonly types: readonly Type[];
  readonly method: Member;
  readonly field: Member;
  /** The host, then those that claim to be its members. They may be in other packages or loaders. */
  readonly nest: readonly Type[];
}

const VALUE_TYPES = [..."ZBCSIJFD", "Ljava/lang/String;", `L${TOKEN};`];
const OBJECT_METHODS: readonly Member[] = [
  { name: "clone", descriptor: `()L${OBJECT};` },
  { name: "equals", descriptor: `(L${OBJECT};)Z` },
];
const OLD_VERSIONS = [Version.java1, Version.java1_4, Version.java5, Version.java6, Version.java7];
const NEW_VERSIONS = [Version.java8, Version.java9, Version.java11, Version.java17];

export function planHierarchy(random: Random): Hierarchy {
  const packages = random.pick([["a"], ["a", "b"], ["a", "a", "b", "c"]]);
  const loaders = random.pick([[0], [0], [0, 1]]);
  const versions = random.pick([[Version.java17], NEW_VERSIONS, [...NEW_VERSIONS, ...OLD_VERSIONS]]);
  const interfaceCount = random.below(5);
  const types: Type[] = [];
  for (let index = 0, count = interfaceCount + 2 + random.below(3); index < count; index++) {
    const isInterface = index < interfaceCount;
    const version = random.pick(versions);
    const classes = types.filter((type) => !type.isInterface);
    types.push({
      name: `${random.pick(packages)}/${isInterface ? "I" : "C"}${index}`,
      loader: random.pick(loaders),
      version,
      flags: typeFlags(random, isInterface, index === count - 1),
      isInterface,
      superclass: (random.oneIn(4) ? random.pick([null, ...classes]) : classes.at(-1)) ?? null,
      interfaces: types.filter((type) => type.isInterface && random.below(5) < 2).sort(() => random.below(3) - 1),
      method: random.oneIn(isInterface ? 4 : 2) ? null : methodFlags(random, isInterface, version),
      field: random.oneIn(isInterface ? 6 : 2) ? fieldFlags(random, isInterface) : null,
    });
  }
  const parameters = random.pick(["", "", "I", "JD", `L${TOKEN};`]);
  const method = { name: "m", descriptor: `(${parameters})${random.pick(["V", ...VALUE_TYPES])}` };
  return {
    types,
    method: random.oneIn(8) ? random.pick(OBJECT_METHODS) : method,
    field: { name: "f", descriptor: random.pick(VALUE_TYPES) },
    nest: random.oneIn(2) ? [] : types.filter(() => !random.oneIn(4)),
  };
}

function typeFlags(random: Random, isInterface: boolean, isLeaf: boolean): number {
  const access = random.oneIn(25) ? 0 : Access.public;
  if (isInterface) return access | Access.interface | Access.abstract;
  const modifier = isLeaf ? Access.final : Access.abstract;
  return access | (random.oneIn(5) ? modifier : 0) | (random.oneIn(5) ? 0 : Access.super);
}

function anyAccess(random: Random): number {
  return random.pick([Access.public, Access.public, Access.protected, 0, 0, Access.private]);
}

/** JVMS §4.6. */
function methodFlags(random: Random, isInterface: boolean, version: number): number {
  if (isInterface) {
    if (version < Version.java8 || random.oneIn(3)) return Access.public | Access.abstract;
    return (random.oneIn(5) ? Access.private : Access.public) | (random.oneIn(6) ? Access.static : 0);
  }
  const access = anyAccess(random);
  if (access !== Access.private && random.oneIn(7)) return access | Access.abstract;
  return access | someOf(random, [Access.static, 6], [Access.final, 15], [Access.synchronized, 8], [Access.native, 40]);
}

/** JVMS §4.5. */
function fieldFlags(random: Random, isInterface: boolean): number {
  if (isInterface) return Access.public | Access.static | Access.final;
  return anyAccess(random) | someOf(random, [Access.static, 3]) | random.pick([0, 0, 0, Access.final, Access.volatile]);
}

function someOf(random: Random, ...flags: (readonly [flag: number, oneIn: number])[]): number {
  return flags.reduce((chosen, [flag, rarity]) => (random.oneIn(rarity) ? chosen | flag : chosen), 0);
}

/** The type itself first, without `Object`. */
export function superclassesOf(type: Type | null): Type[] {
  return type ? [type, ...superclassesOf(type.superclass)] : [];
}

/** The type itself first, without `Object`, and some perhaps twice. */
export function supertypesOf(type: Type | null): Type[] {
  return type ? [type, ...[type.superclass, ...type.interfaces].flatMap(supertypesOf)] : [];
}

export function isConcrete(type: Type): boolean {
  return (type.flags & Access.abstract) === 0;
}
