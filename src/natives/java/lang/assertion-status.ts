import type { Handle } from "../../../classes/objects/handle.js";
import { instantiate } from "../../../classes/static-calls.js";
import { externalName } from "../../../classfile/descriptors.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";

export const assertionStatusNatives = nativesOf("java/lang/Class", {
  /** The last switch for the class wins, then the last for the nearest package that has one, then the default. */
  "static desiredAssertionStatus0(Ljava/lang/Class;)Z"(env, { mirroredClass: type }) {
    if (!type.classFile) return false;
    const { directives, system, user } = env.options.assertions;
    const lastFor = (name: string, isPackage: boolean) =>
      directives.findLast((each) => each.isPackage === isPackage && externalName(each.name) === name);
    let packageName = externalName(type.packageName);
    let directive = lastFor(type.externalName, false) ?? lastFor(packageName, true);
    while (!directive && packageName.includes(".")) {
      packageName = packageName.slice(0, packageName.lastIndexOf("."));
      directive = lastFor(packageName, true);
    }
    return directive?.enabled ?? (type.loader.isBootstrap ? system : user);
  },
});

/** The command line's switches, as an `AssertionStatusDirectives`. */
export function* assertionDirectives({ area, objects, options }: NativeEnv): Routine<Handle> {
  const result = yield* instantiate(area.bootClass("java/lang/AssertionStatusDirectives"));
  const describe = (isPackage: boolean, namesField: string, enabledField: string): void => {
    const directives = options.assertions.directives.filter((each) => each.isPackage === isPackage);
    const names = directives.map(({ name }) => externalName(name));
    result.setObject(namesField, objects.arrayOf("java/lang/String", names));
    const enabled = objects.newArray("[Z", directives.length);
    enabled.bytes().set(directives.map((each) => Number(each.enabled)));
    result.setObject(enabledField, enabled);
  };
  describe(false, "classes", "classEnabled");
  describe(true, "packages", "packageEnabled");
  result.setBoolean("deflt", options.assertions.user);
  return result;
}
