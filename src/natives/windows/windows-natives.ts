import { formerName } from "../former-names.js";
import type { NativeClass } from "../native-method.js";
import { channelNatives } from "./channels.js";
import { completionPortNatives } from "./completion-ports.js";
import { desktopNatives } from "./desktop.js";
import { javaIoNatives } from "./java-io.js";
import { machineNatives } from "./machine.js";
import { nativeDispatcherNatives } from "./native-dispatcher.js";
import { processNatives } from "./processes.js";
import { registryNatives } from "./registry.js";
import { securityNatives } from "./security.js";

type Code = NativeClass["methods"][string] | undefined;

/** Each group's table is made only when one of its methods may be wanted, so that the Linux library pays nothing for it. */
const GROUPS: readonly (readonly [classes: RegExp, natives: () => NativeClass[]])[] = [
  [/^java\/io\//, javaIoNatives],
  [/^java\/lang\/Process/, processNatives],
  [/^(sun\/nio\/ch|jdk\/net)\//, channelNatives],
  [/Dispatcher$/, nativeDispatcherNatives],
  [/Dispatcher$/, securityNatives],
  [/(Dispatcher|Iocp|ChannelImpl)$/, completionPortNatives],
  [/(Preferences|Detector)$/, registryNatives],
  [/^sun\/(awt|font|java2d)\//, desktopNatives],
  [/^/, machineNatives],
];

/** Classes of the Linux library that have natives which the Windows one keeps elsewhere. */
const LENDERS: Partial<Record<string, readonly string[]>> = {
  "sun/nio/ch/FileDispatcherImpl": ["sun/nio/ch/UnixFileDispatcherImpl", "sun/nio/ch/FileChannelImpl"],
};

/** A native method that the Windows library does not have in common with Linux's. `findCommon` gives those that it does. */
export function windowsNative(
  className: string,
  key: string,
  findCommon: (className: string, key: string) => Code,
): Code {
  const keys = [key, formerName(className, key)[1]];
  for (const [classes, group] of GROUPS) {
    for (const { methods } of classes.test(className) ? group().filter((each) => each.className === className) : []) {
      const found = keys.find((each) => each in methods);
      if (found) return methods[found];
    }
  }
  return LENDERS[className]?.map((lender) => findCommon(lender, key)).find(Boolean);
}

/** Whether a class's natives may reach the system. */
export function asksWindows(className: string): boolean {
  return GROUPS.some(
    ([classes, group]) => classes.test(className) && group().some((each) => each.className === className),
  );
}
