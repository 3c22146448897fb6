import type { Field } from "../../classes/field.js";
import { initialize } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import { reflectedField, reflectField } from "../../classes/reflected-members.js";
import { readValue, writeValue } from "../../classes/objects/values.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import {
  FIELD_TYPES,
  jclass,
  jfieldID,
  jniFunction,
  type JniFunction,
  type JniFunctions,
  jobject,
  nothing,
  text,
} from "../types.js";

export function fieldFunctions(): JniFunctions {
  const finder = (isStatic: boolean) =>
    jniFunction(jfieldID, [jclass, text, text], (_, type, name, descriptor) =>
      findField(type, name ?? "", descriptor ?? "", isStatic),
    );
  const functions: Record<string, JniFunction> = {
    GetFieldID: finder(false),
    GetStaticFieldID: finder(true),
    FromReflectedField: jniFunction(jfieldID, [jobject], function* (_, object) {
      const field = reflectedField(object);
      yield* initialize(field.holder);
      return field;
    }),
    ToReflectedField: jniFunction(jobject, [jobject, jfieldID], (_, _type, field) => reflectField(field)),
  };
  // The owner of a static field is its class, which `slotOf` has no need of.
  for (const { name, descriptor, type } of FIELD_TYPES) {
    const get = jniFunction(type, [jobject, jfieldID], (env, owner, field) =>
      readValue(env.area, owner.slotOf(field), descriptor),
    );
    const set = jniFunction(nothing, [jobject, jfieldID, type], (env, owner, field, value) =>
      writeValue(env.area.memory, owner.slotOf(field), descriptor, value!),
    );
    functions[`Get${name}Field`] = functions[`GetStatic${name}Field`] = get;
    functions[`Set${name}Field`] = functions[`SetStatic${name}Field`] = set;
  }
  return functions;
}

function* findField(type: JavaClass, name: string, descriptor: string, isStatic: boolean): Routine<Field> {
  if (type.classFile && !type.isInitialized) yield* initialize(type);
  const field = type.classFile ? lookUp(type, name, descriptor, isStatic) : undefined;
  if (field) return field;
  throw javaLang("NoSuchFieldError", isStatic ? name : `${type.externalName}.${name} ${descriptor}`);
}

/** JVMS §5.4.3.2, passing over fields of the wrong kind. */
function lookUp(type: JavaClass, name: string, descriptor: string, isStatic: boolean): Field | undefined {
  const declared = type.declaredField(name, descriptor);
  if (declared?.isStatic === isStatic) return declared;
  for (const supertype of type.superclass ? [...type.interfaces, type.superclass] : []) {
    const inherited = lookUp(supertype, name, descriptor, isStatic);
    if (inherited) return inherited;
  }
  return undefined;
}
