import type { Method } from "../classes/method.js";
import type { NativeFunction } from "../engine/runtime/native-calls.js";
import type { NativeEnv } from "../natives/env.js";
import { attachClientNatives } from "./attach/client-natives.js";
import { perfDataNatives } from "./attach/perf-data.js";
import { diagnosticCommandNatives, hotSpotDiagnosticNatives } from "./commands/bean-natives.js";
import { instrumentationNatives } from "./instrument/natives.js";

const NATIVES = [
  attachClientNatives,
  diagnosticCommandNatives,
  hotSpotDiagnosticNatives,
  instrumentationNatives,
  perfDataNatives,
];

/** The native methods of the library's tools. Some of their modules belong to the application loader. */
export function findToolNative(env: NativeEnv, { holder, isStatic, signature }: Method): NativeFunction | undefined {
  const natives = NATIVES.find(({ className }) => className === holder.name);
  if (!natives || !holder.module.location?.startsWith("jrt:")) return undefined;
  return natives.methods[isStatic ? `static ${signature}` : signature]?.bind(null, env) as NativeFunction | undefined;
}
