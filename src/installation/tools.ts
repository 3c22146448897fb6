import { expandWildcards } from "./class-path.js";
import { launcherError } from "../vm/arguments/refusal.js";
import type { Surroundings } from "./surroundings.js";

interface Tool {
  readonly main: string;
  /** It runs plug-ins from a class path, which may need any module. */
  readonly allModules?: boolean;
  /** It has a class path option of its own, whose wildcards are the launcher's to expand. */
  readonly wildcards?: boolean;
}

/** The JDK's tools that are subcommands, and commands of the Java home. */
export const TOOLS: ReadonlyMap<string, Tool> = new Map([
  ["javac", { main: "jdk.compiler/com.sun.tools.javac.Main", allModules: true, wildcards: true }],
  ["javap", { main: "jdk.jdeps/com.sun.tools.javap.Main", wildcards: true }],
  ["jar", { main: "jdk.jartool/sun.tools.jar.Main" }],
  ["javadoc", { main: "jdk.javadoc/jdk.javadoc.internal.tool.Main", allModules: true, wildcards: true }],
  ["jdeps", { main: "jdk.jdeps/com.sun.tools.jdeps.Main", wildcards: true }],
  ["jshell", { main: "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", wildcards: true }],
  ["jcmd", { main: "jdk.jcmd/sun.tools.jcmd.JCmd" }],
  ["jdb", { main: "jdk.jdi/com.sun.tools.example.debug.tty.TTY", wildcards: true }],
  ["jinfo", { main: "jdk.jcmd/sun.tools.jinfo.JInfo" }],
  ["jmap", { main: "jdk.jcmd/sun.tools.jmap.JMap" }],
  ["jps", { main: "jdk.jcmd/sun.tools.jps.Jps" }],
  ["jstack", { main: "jdk.jcmd/sun.tools.jstack.JStack" }],
  ["keytool", { main: "java.base/sun.security.tools.keytool.Main" }],
]);

/** The `java` arguments that run a tool. `-J<option>` gives an option to the VM. */
export function toolArguments(
  tool: Tool,
  args: readonly string[],
  javaHome: string,
  env: Surroundings["env"],
): string[] {
  if (args.includes("-J")) throw launcherError("The -J option should not be followed by a space.");
  const vmArguments = args.filter((arg) => arg.startsWith("-J")).map((arg) => arg.slice("-J".length));
  const own = args.filter((arg) => !arg.startsWith("-J"));
  return [
    ...(env.CLASSPATH === undefined ? [] : [`-Denv.class.path=${expandWildcards(env.CLASSPATH)}`]),
    `-Dapplication.home=${javaHome}`,
    "--class-path=",
    ...(tool.allModules ? ["--add-modules=ALL-DEFAULT"] : []),
    ...vmArguments,
    `--module=${tool.main}`,
    ...(tool.wildcards ? own.map((arg, index) => expandIfClassPath(arg, own[index - 1])) : own),
  ];
}

function expandIfClassPath(arg: string, previous: string | undefined): string {
  if (previous === "-cp" || previous === "-classpath" || previous === "--class-path") return expandWildcards(arg);
  return arg.replace(/(?<=^--class-path=).*/s, expandWildcards);
}
