import { initialize } from "../../../../../classes/initialization.js";
import type { Handle } from "../../../../../classes/objects/handle.js";
import { box } from "../../../../../classes/objects/values.js";
import { construct } from "../../../../../classes/static-calls.js";
import { javaLang } from "../../../../../control/java-error.js";
import type { FlagValue } from "../../../../../flags/flag.js";
import {
  FLAG_NAMES,
  flagNamed,
  type FlagOrigin,
  isFlagName,
  originOf,
  rangeProblem,
  setFlag,
} from "../../../../../flags/flags.js";
import type { NativeEnv } from "../../../../env.js";
import { nativesOf } from "../../../../native-method.js";

const FLAG = "com/sun/management/internal/Flag";
const FLAG_CONSTRUCTOR = "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V";

/** The constants of `VMOption.Origin`. */
const ORIGINS: Readonly<Record<FlagOrigin, string>> = {
  default: "DEFAULT",
  "command line": "VM_CREATION",
  environment: "ENVIRON_VAR",
  ergonomic: "ERGONOMIC",
  management: "MANAGEMENT",
  attach: "ATTACH_ON_DEMAND",
};

export const flagNatives = nativesOf(FLAG, {
  "static initialize()V"() {},
  "static getInternalFlagCount()I": () => FLAG_NAMES.length,
  "static getAllFlagNames()[Ljava/lang/String;": (env) => env.objects.arrayOf("java/lang/String", FLAG_NAMES),

  /** With null for `names`, it gives them all. */
  *"static getFlags([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I"(env, names, result) {
    const { area, objects, options } = env;
    const origins = area.bootClass("com/sun/management/VMOption$Origin");
    yield* initialize(origins);
    const wanted = names.isNull ? FLAG_NAMES : names.elements.map(({ text }) => text).filter(isFlagName);
    for (const [index, name] of wanted.entries()) {
      const { type, isManageable = false } = flagNamed(name);
      const value = options.flags[name];
      const boxed =
        typeof value === "string" ? value : box(area, type === "bool" ? "Z" : type === "double" ? "D" : "J", value);
      const origin = objects.handleAt(origins.field(ORIGINS[originOf(options.flags, name)]).offset);
      const flag = yield* construct(
        area.bootClass(FLAG),
        FLAG_CONSTRUCTOR,
        name,
        boxed,
        isManageable,
        isManageable,
        origin,
      );
      result.setElement(index, flag);
    }
    return wanted.length;
  },

  "static setBooleanValue(Ljava/lang/String;Z)V": (env, name, value) => change(env, name, value),
  "static setLongValue(Ljava/lang/String;J)V": (env, name, value) => change(env, name, Number(value)),
  "static setDoubleValue(Ljava/lang/String;D)V": (env, name, value) => change(env, name, value),
  "static setStringValue(Ljava/lang/String;Ljava/lang/String;)V": (env, name, value) => change(env, name, value.text),
});

function change({ options }: NativeEnv, { text: name }: Handle, value: FlagValue): void {
  if (!isFlagName(name) || !flagNamed(name).isManageable)
    throw javaLang("IllegalArgumentException", "This flag is not writeable.");
  const problem = rangeProblem(name, value);
  if (problem) throw javaLang("IllegalArgumentException", problem);
  setFlag(options.flags, name, value, "management");
}
