import { hasType, S_IFDIR } from "../../host/file-system.js";
import { orElse } from "../../host/host-error.js";
import type { Host } from "../../host/host.js";
import { platformProperties } from "../../natives/jdk/internal/util/system-props.js";
import type { VmOptions } from "../options.js";

/**
 * These differ from run to run, and boot only stores them. A snapshot is booted with a placeholder for each,
 * which is checked to have stayed one string, and overwritten on restoring.
 */
export const PLACEHOLDERS: Readonly<Record<string, string>> = {
  "user.dir": "/dalgona-placeholder-folder",
  "user.home": "/dalgona-placeholder-home",
  "java.class.path": "/dalgona-placeholder-classes",
  "sun.java.command": "/dalgona-placeholder-command",
  // Java 21 and later check that this is a folder.
  "java.io.tmpdir": "/./././././././.",
};

/** The library may act on these while it boots. Other properties are set after it has. */
const LIBRARY_PROPERTY =
  /^(java|javax|jdk|sun|com\.sun|file|native|user|os|line|path|stdin|stdout|stderr|http|https|ftp|socks\w*)\./;

/** With these, boot reads files or runs the user's code. */
const UNREPEATABLE =
  /^(jdk\.module\.(path|upgrade|patch|showModuleResolution|validation)|java\.security\.manager|java\.system\.class\.loader|jdk\.boot\.class\.path)/;

export function isBootProperty(name: string): boolean {
  return LIBRARY_PROPERTY.test(name) && !Object.hasOwn(PLACEHOLDERS, name);
}

/** All that the state after boot depends on, but for the VM's build and the library. Null if boot cannot be replaced by a snapshot. */
export function bootInputs(options: VmOptions, host: Host): string | null {
  const properties = [...options.properties].filter(([name]) => isBootProperty(name));
  const watchesBoot =
    options.logs.some(({ tagSets }) => tagSets.has("class+load")) ||
    !options.runsFinalizers ||
    options.verify === "all";
  if (
    !options.usesSnapshot ||
    watchesBoot ||
    options.bootClassPath.length > 0 ||
    properties.some(([name]) => UNREPEATABLE.test(name))
  )
    return null;
  const temporaryFolder = options.properties.get("java.io.tmpdir");
  if (
    temporaryFolder !== undefined &&
    !hasType(
      orElse(() => host.files.status(temporaryFolder, true), null),
      S_IFDIR,
    )
  )
    return null;
  const { maxSize, youngSize, survivorRatio } = options.heap;
  return JSON.stringify([
    properties,
    { ...platformProperties(host), user_dir: null, user_home: null },
    host.system.environment().get("LD_LIBRARY_PATH"),
    [host.system.processorCount(), options.flags.ActiveProcessorCount],
    [options.javaHome, options.execution, options.previewEnabled],
    [maxSize, youngSize, survivorRatio],
    [options.assertions.system, options.assertions.directives],
  ]);
}
