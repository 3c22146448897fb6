// What `java`'s arguments mean for the inspector.
import { delimiter, resolve } from "node:path";
import { externalName } from "../../classfile/descriptors.js";
import { isGiven } from "../../flags/flags.js";
import { DEFAULT_SETTINGS, type Settings, settingsProblem } from "../../inspector/project.js";
import { isJar } from "../../inspector/work.js";
import { launcherError } from "../../vm/arguments/refusal.js";
import type { Launch, VmOptions } from "../../vm/options.js";
import { GivenList, isFile } from "./given-list.js";

export interface GivenFiles extends Pick<GivenList, "files" | "extras" | "modules"> {
  readonly leftOut: readonly string[];
  readonly settings: Settings;
}

/** The properties that stand for `--add-modules`, `--add-opens` and the like. */
const MODULE_OPTION = /^jdk\.module\.(add|limitmods)/;

/** Reads what the command line names. Of the working folder, unless it `namesClassPath`, that is only the class files. */
export function readGiven(options: VmOptions, launch: Launch, namesClassPath: boolean): GivenFiles {
  if (launch.mode !== "class" && launch.mode !== "jar" && launch.mode !== "source" && launch.mode !== "module")
    throw launcherError("The inspector takes source files, a main class, a jar or a module");
  const files = new GivenList();
  const classPath = options.properties.get("java.class.path") ?? "";
  const addClassPath = () =>
    classPath.split(delimiter).forEach((entry) => files.addEntry(entry || ".", namesClassPath || classPath !== "."));
  for (const entry of options.properties.get("jdk.module.path")?.split(delimiter) ?? []) files.addModules(entry);
  let [main, args] = [launch.what, launch.args];

  if (launch.mode === "source") {
    const end = args.findIndex((arg, index) => index > 0 && !arg.endsWith(".java"));
    const sources = args.slice(0, end < 0 ? undefined : end);
    for (const path of sources) files.add(path, ".java");
    if (classPath !== "." || namesClassPath) addClassPath();
    [main, args] = ["", args.slice(sources.length)];
  } else if (launch.mode === "module") {
    if (files.modules.length === 0)
      throw launcherError(`Cannot find the module ${main}: the module path has no modules`);
    if (namesClassPath) addClassPath();
    // The page tells a module from a class by the slash.
    if (!main.includes("/")) main += "/";
  } else if (launch.mode === "jar" || (isJar(main) && isFile(main))) main = files.add(main, ".jar");
  else if (main.endsWith(".class") && isFile(main)) {
    const place = files.add(main, ".class");
    if (resolve(main).endsWith(place)) files.addEntry(resolve(main).slice(0, -place.length), false);
    main = externalName(place.slice(0, -".class".length));
  } else if (main.endsWith(".java") || (main.includes(".") && isFile(main)))
    throw launcherError(isFile(main) ? `${main} is not a .java, .class or .jar file.` : `Cannot find the file ${main}`);
  else addClassPath();

  if (files.files.length + files.modules.length === 0)
    throw launcherError(`Cannot find the class ${main}: the class path has no class files or jars`);
  const leftOut = files.complete();
  return { ...files, leftOut, settings: settingsOf(options, launch.mode, main, args) };
}

function settingsOf(
  { flags, heap, inputArguments, assertions, execution, properties }: VmOptions,
  mode: Launch["mode"],
  main: string,
  args: string[],
): Settings {
  const maxHeapSize = isGiven(flags, "MaxHeapSize") ? heap.maxSize : DEFAULT_SETTINGS.maxHeapSize;
  const definitions = inputArguments.map((argument) => /^-D(?!jdk\.module\.)([^=]*)=?(.*)$/s.exec(argument));
  const settings = {
    main,
    args,
    properties: Object.fromEntries([
      ...definitions.filter((match) => match !== null).map(([, name, value]) => [name, value]),
      // The source launcher adds every module for its own sake.
      ...[...properties].filter(
        ([name, value]) => MODULE_OPTION.test(name) && !(mode === "source" && value === "ALL-DEFAULT"),
      ),
    ]),
    assertions: assertions.user,
    jit: execution !== "interpreted",
    youngSize: heap.youngSize ?? Math.min(DEFAULT_SETTINGS.youngSize, Math.floor(maxHeapSize / 4)),
    maxHeapSize,
    tenuringThreshold: Math.min(heap.maxTenuringThreshold ?? Infinity, DEFAULT_SETTINGS.tenuringThreshold),
  };
  const problem = settingsProblem(settings);
  if (problem) throw launcherError(problem.message);
  return settings;
}
