import { nestHostIndex, nestMemberNames } from "../../classfile/attributes.js";
import type { Routine } from "../../control/routine.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { describeException, isJavaException } from "../objects/exceptions.js";
import { tryResolveClass } from "./class-resolution.js";

/** JVMS §5.4.4. A class whose claim to a nest fails is its own host. */
export function* nestHostOf(type: JavaClass): Routine<JavaClass> {
  const known = type.classAt(ClassRecord.nestHost);
  if (known) return known;
  const index = type.classFile ? nestHostIndex(type.file) : 0;
  const claimed = index === 0 ? type : yield* tryResolveClass(type, index);
  let host = type;
  if (isJavaException(claimed)) {
    const claim = `${type.externalName} with host ${type.file.pool.className(index)}`;
    type.nestProblem = `Nest host resolution of ${claim} failed: ${describeException(type.area, claimed)}`;
  } else if (index !== 0) {
    const reason = refusal(claimed, type);
    if (reason)
      type.nestProblem = `Type ${withLoader(type)} is not a nest member of type ${withLoader(claimed)}: ${reason}`;
    else host = claimed;
  }
  type.setWord(ClassRecord.nestHost, host.address);
  return host;
}

export function* areNestmates(one: JavaClass, other: JavaClass): Routine<boolean> {
  return (yield* nestHostOf(one)) === (yield* nestHostOf(other));
}

function refusal(host: JavaClass, member: JavaClass): string | null {
  if (!host.isInSamePackageAs(member)) return "types are in different packages";
  if (!host.classFile) return "host is not an instance class";
  return nestMemberNames(host.classFile).includes(member.name) ? null : "current type is not listed as a nest member";
}

function withLoader(type: JavaClass): string {
  return `${type.externalName} (loader: ${type.loader.description})`;
}
