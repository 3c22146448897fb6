// The method area: loaders, classes and their variables.
import type { ClassLoader } from "../../../classes/class-loader.js";
import type { ClassPhase } from "../../../classes/class-events.js";
import { ClassState, type JavaClass } from "../../../classes/java-class.js";
import type { ClassDetail, ClassSummary, LoaderView } from "../../view.js";
import type { ClassLog } from "../logs/class-log.js";
import { poolEntries, resolutionsOf } from "./constants.js";
import { loaderName } from "./names.js";
import type { ValueReader } from "./values.js";

const MAX_LOADERS = 200;

const PHASES: Readonly<Record<number, ClassPhase>> = {
  [ClassState.loaded]: "loaded",
  [ClassState.linked]: "prepared",
  [ClassState.initializing]: "initializing",
  [ClassState.initialized]: "initialized",
  [ClassState.erroneous]: "failed",
};

const headline = (type: JavaClass) => ({ key: type.address, name: type.externalName, phase: PHASES[type.state] });

function changedEntries({ changes }: ValueReader, type: JavaClass, states: ReadonlyMap<number, boolean>): Set<number> {
  const changed = [...states].filter(([index, isResolved]) =>
    changes.note(`${type.address}#${index}`, String(isResolved)),
  );
  return new Set(changed.map(([index]) => index));
}

/** Class variables exist from preparation on (JVMS §5.4.2). */
export function summarizeClass(reader: ValueReader, type: JavaClass, states = resolutionsOf(type)): ClassSummary {
  changedEntries(reader, type, states);
  const fields = type.state === ClassState.loaded ? [] : type.fields.filter((field) => field.isStatic);
  return {
    ...headline(type),
    statics: fields.map((field) => reader.marked(reader.field(field, 0), `static ${field.address}`)),
    resolved: [...states.values()].filter(Boolean).length,
    references: states.size,
  };
}

export function describeClass(reader: ValueReader, log: ClassLog, type: JavaClass): ClassDetail {
  const { phases, delegation } = log.historyOf(type);
  const states = resolutionsOf(type);
  return {
    ...summarizeClass(reader, type, states),
    loader: loaderName(type.loader),
    phases: [...phases],
    delegation: delegation.map(loaderName),
    pool: poolEntries(reader, type, states, changedEntries(reader, type, states)),
    classFile: type.file.bytes.slice(),
  };
}

export function loaderTree({ vm: { area, memory } }: ValueReader, log: ClassLog, showsJdk: boolean): LoaderView {
  const loaders = area.allLoaders();

  const parentObject = (object: number) => memory.word(object + area.classOfObject(object).field("parent").offset);
  const parentOf = (loader: ClassLoader): ClassLoader => {
    // The VM knows only the loaders that have been asked for something.
    for (let object = parentObject(loader.arena.holder); object !== 0; object = parentObject(object)) {
      const known = loaders.find((each) => each.arena.holder === object);
      if (known) return known;
    }
    return area.bootLoader;
  };
  const others = loaders.filter((loader) => !loader.isBootstrap).slice(0, MAX_LOADERS);
  const describe = (loader: ClassLoader): LoaderView => {
    const defined = loader.arena.classes
      .reverse()
      .map((address) => area.classAt(address))
      .filter((type) => !type.isArray && !type.isPrimitive);
    const isAskedFor = (type: JavaClass) =>
      log.historyOf(type).delegation.length > 0 || (showsJdk && log.historyOf(type).phases.length > 0);
    return {
      name: loaderName(loader),
      classCount: defined.length,
      classes: defined.filter((type) => !loader.isPrivileged || isAskedFor(type)).map(headline),
      children: others.filter((each) => parentOf(each) === loader).map(describe),
    };
  };
  return describe(area.bootLoader);
}
