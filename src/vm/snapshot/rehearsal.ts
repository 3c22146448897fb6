// What every launch loads and resolves, done ahead of time. A launch cannot itself run before a snapshot is taken, as it
// initialises classes that keep facts about the machine. But loading and resolving in the JDK leave no trace of when they happened.
import { ClassState, type JavaClass } from "../../classes/java-class.js";
import { initialize } from "../../classes/initialization.js";
import { link } from "../../classes/linking/linking.js";
import { addToLookup, clearLookup, lookupEntries } from "../../classes/linking/lookup-table.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import type { Routine } from "../../control/routine.js";
import { ClassTrait, MethodRecord } from "../../memory/metadata-layout.js";
import type { Vm } from "../vm.js";

/** A method, by its class's name and its index there. */
type MethodName = readonly [holder: string, index: number];

/** The classes of `java.base` that a run has used. */
export type Rehearsal = readonly {
  readonly name: string;
  readonly state: number;
  /** The indexes of those that it called. */
  readonly methods: readonly number[];
  /** The interface methods that it called on this class's objects. */
  readonly selections: readonly (readonly [resolved: MethodName, selected: MethodName])[];
}[];

export function rehearsalOf(area: MethodArea): Rehearsal {
  const isBase = (type: JavaClass) => type.has(ClassTrait.fromImage) && type.module === area.modules.javaBase;
  const nameOf = ({ holder, index }: Method): MethodName => [holder.name, index];
  return area.bootLoader.classes
    .values()
    .filter(isBase)
    .map((type) => ({
      name: type.name,
      state: type.state,
      methods: type.methods.filter((method) => method.word(MethodRecord.bytecode) !== 0).map(({ index }) => index),
      selections: lookupEntries(type)
        .filter(([key]) => !area.findClassAt(key))
        .map(([key, value]) => [nameOf(area.methodAt(key)), nameOf(area.methodAt(value))]),
    }));
}

export function* repeatRehearsal({ area, engine }: Vm, rehearsal: Rehearsal): Routine {
  for (const { name, state } of rehearsal) {
    const type = area.bootClass(name);
    if (state >= ClassState.linked) yield* link(type);
    if (state === ClassState.initialized && runsNoInitializer(type)) yield* initialize(type);
  }
  const addressOf = ([holder, index]: MethodName) => area.bootClass(holder).methodAt(index).address;
  for (const { name, methods, selections } of rehearsal) {
    const type = area.bootClass(name);
    for (const method of methods.map((index) => type.methodAt(index)))
      if (method.name !== "<clinit>" || !type.isInitialized) engine.resolveAhead(method);
    clearLookup(type);
    for (const [resolved, selected] of selections) addToLookup(type, addressOf(resolved), addressOf(selected));
  }
}

function runsNoInitializer(type: JavaClass): boolean {
  if (type.isInitialized) return true;
  const supertypes = [type.superclass ?? [], type.interfaces].flat();
  return !type.declaredMethod("<clinit>", "()V") && supertypes.every(runsNoInitializer);
}
