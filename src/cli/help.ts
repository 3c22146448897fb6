import { TOOLS } from "../installation/tools.js";

export function helpText(): string {
  return `Usage: dalgona [options] <main class> [args...]
   or  dalgona [options] -jar <jar file> [args...]
   or  dalgona [options] -m <module>[/<main class>] [args...]
   or  dalgona [options] <source file> [args...]
   or  dalgona <tool> [-J<option>...] [args...]
   or  dalgona inspect [--no-open] [--port <n>] [java arguments]
   or  dalgona inspect --site <folder>
   or  dalgona exec <command> [args...]
   or  dalgona home
   or  dalgona cache [clear]
   or  dalgona types [--browser] [-o <file.d.ts>] <jar>...
   or  dalgona web-assets <folder>

Dalgona is a Java Virtual Machine that takes java's arguments.
Tools: ${[...TOOLS.keys()].join(", ")}
"inspect" shows a program running, step by step, on a web page; --site writes that page for a static host.
"exec" runs any command with Dalgona as the java on PATH, and JAVA_HOME set.
"home" prints a folder to use as JAVA_HOME, whose java and tools run on Dalgona.
"cache" shows where, and how much, runs keep for later ones; -Xshare:off runs without it.
"types" writes TypeScript declarations for the classes of jars, folders and the JDK's packages.
"web-assets" fills a folder with what a web page needs to run Java.

Classes and modules
  -cp, --class-path <path>     folders and jars to search; lib/* means the jars in lib
  -p, --module-path <path>     folders of modules
  --add-modules <names>        more root modules
  --add-opens, --add-exports <module>/<package>=<module>
                               lets a module (or ALL-UNNAMED) into a package
  --list-modules               lists the observable modules
  -d, --describe-module <name> describes a module
  --enable-preview             allows preview features
  --source <version>           the language version of a source file

The program
  -D<name>=<value>             sets a system property
  -ea, -da[:<class>|:<package>...]
                               turns assertions on or off; -esa and -dsa for the JDK's own
  @<file>                      reads more arguments from a file

Memory
  -Xmx<size>, -Xms<size>       the heap's largest and first size
  -Xmn<size>                   the young generation's size
  -Xss<size>                   each thread's stack size
  -XX:MaxRAMPercentage=<p>     the largest heap as a share of memory
  -XX:+ExitOnOutOfMemoryError  exits with status 3 when the heap is full
  -XX:SurvivorRatio=<n>        Eden's size over one survivor space's
  -XX:MaxTenuringThreshold=<n> the age at which an object is promoted

Execution
  -Xint                        only interprets
  -Xcomp                       compiles as early as possible

Watching the VM
  -verbose:class               prints each class as it is loaded
  -Xlog:gc, -Xlog:gc+age       prints each collection, or the survivors' ages
  -Xlog:gc:<file>              logs to a file; -Xlog:help has the rest
  -XX:+PrintFlagsFinal         prints every -XX flag and its value
  -XX:+PrintCompilation        prints each method as it is compiled
  -XX:+PrintDeoptimization     prints each return from compiled code to the interpreter, then totals
  -XX:PrintIR=<text>           prints the JIT's form of methods whose name has the text
  -XX:DumpWasm=<folder>        writes the Wasm of each compilation there
  -XX:+StressGC                collects at every chance
  -XX:StressGCInterval=<n>     collects at every nth chance
  -XX:+VerifyHeap              checks the heap at each collection

  -version, --version          prints the version
  -h, --help                   prints this text

DALGONA_JAVA_HOME names a JDK whose class library runs instead of the embedded one.
`;
}
