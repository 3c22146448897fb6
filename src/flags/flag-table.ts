import { OBJECT_ALIGNMENT } from "../memory/object-layout.js";
import { bool, fixed, lines, manageable, number, percentage, size, text } from "./flag.js";

const OTHER_COLLECTOR = fixed(bool(false, "This collector is not here."));

/**
 * Every `-XX` flag that means something here. The command line, `-XX:+PrintFlagsFinal`, the diagnostic bean and
 * docs/flags.md all read this table. After a change, `npx vitest run test/cli/flags.test.ts -u` writes that page again.
 */
export const FLAG_TABLE = {
  MaxHeapSize: size("The largest heap, as `-Xmx` sets it. By default it follows the RAM flags, up to 2g."),
  InitialHeapSize: size("The first heap, as `-Xms` sets it. By default it is 64m."),
  MinHeapSize: size("The heap starts no smaller than this."),
  MaxNewSize: size("The size of Eden and both survivor spaces, as `-Xmn` sets it. By default it adapts."),
  MaxRAM: number(
    "uint64_t",
    0,
    "The memory that the heap is a share of. By default it is the container's or machine's.",
  ),
  MaxRAMPercentage: percentage(25, "The largest heap's share of memory."),
  MinRAMPercentage: percentage(50, "The largest heap's share instead, where that is less than about 125m."),
  InitialRAMPercentage: percentage(0, "The first heap's share of memory."),
  MaxRAMFraction: number("uintx", 4, "The older form of `MaxRAMPercentage`: 2 is a half.", 1),
  MinRAMFraction: number("uintx", 2, "The older form of `MinRAMPercentage`.", 1),
  InitialRAMFraction: number("uintx", 64, "The older form of `InitialRAMPercentage`.", 1),
  ErgoHeapSizeLimit: size("A bound on the largest heap that the RAM flags give."),
  UseContainerSupport: bool(true, "The limits of a container count as the machine's memory and processors."),
  ActiveProcessorCount: number("int", -1, "The number of processors that the program is told of.", -Infinity),
  SurvivorRatio: number("uintx", 8, "Eden's size over one survivor space's.", 1),
  MaxTenuringThreshold: number(
    "uint",
    15,
    "The most young collections that an object survives before promotion.",
    0,
    16,
  ),
  MaxMetaspaceSize: size(
    "The limit for classes outside the bootstrap loader, by a low estimate of their size in HotSpot.",
  ),
  MaxDirectMemorySize: number("uint64_t", 0, "The limit for direct buffers. By default it is the largest heap."),
  ThreadStackSize: number("intx", 1024, "A thread's stack in kilobytes, as `-Xss` sets it."),
  DisableExplicitGC: bool(false, "`System.gc()` does nothing."),
  ClassUnloading: bool(true, "The classes of an unreachable loader are unloaded. `-Xnoclassgc` turns it off."),
  AutoBoxCacheMax: number("intx", 128, "`Integer.valueOf` keeps its objects up to this value."),

  ExitOnOutOfMemoryError: bool(false, "When the heap or the method area is full, the VM exits at once with status 3."),
  CrashOnOutOfMemoryError: bool(false, "When the heap or the method area is full, the VM fails with status 134."),
  HeapDumpOnOutOfMemoryError: manageable(
    bool(false, "The first time that the heap or the method area is full, the heap is dumped."),
  ),
  HeapDumpPath: manageable(text("The file or folder for that dump. By default it is `java_pid<pid>.hprof`.")),
  OnOutOfMemoryError: lines("After that dump, the VM runs these shell commands. `%p` is the process id."),
  ErrorFile: text("If the VM fails, it writes its report to this file. `%p` is the process id."),
  OnError: lines("If the VM fails, it runs these shell commands. `%p` is the process id."),
  ReduceSignalUsage: bool(false, "The VM leaves SIGHUP, SIGINT, SIGTERM and SIGQUIT alone, as with `-Xrs`."),
  DisableAttachMechanism: bool(false, "No tool can attach to the VM."),
  StartAttachListener: bool(false, "The socket for tools is made at the start, and not when the first one asks."),
  EnableDynamicAgentLoading: bool(
    true,
    "A tool may load an agent. From Java 21 on there is a warning unless this is given.",
  ),
  UsePerfData: bool(true, "`jps` lists the VM, by a file in `/tmp/hsperfdata_<user>`."),
  PerfDisableSharedMem: bool(false, "That file is not made."),
  PrintConcurrentLocks: manageable(
    bool(false, "The thread dump of SIGQUIT lists the locks of `java.util.concurrent`."),
  ),
  ManagementServer: bool(false, "The JMX agent starts, as with any `-Dcom.sun.management` property."),

  MaxJavaStackTraceDepth: number("int", 1024, "The most frames in a stack trace, or 0 for all.", 0, 2 ** 30 - 1),
  StackTraceInThrowable: bool(true, "Exceptions record the stack."),
  OmitStackTraceInFastThrow: bool(
    true,
    "Compiled code may throw an implicit exception without a trace once it is hot.",
  ),
  ShowHiddenFrames: bool(false, "Stack traces show the frames of lambda proxies and method handles."),
  ShowCodeDetailsInExceptionMessages: manageable(bool(true, "The VM's `NullPointerException`s say what was null.")),
  BytecodeVerificationRemote: bool(true, "Classes outside the bootstrap loader are verified."),
  BytecodeVerificationLocal: bool(false, "The bootstrap loader's classes are verified too."),

  UseCompiler: bool(true, "Hot methods are compiled. `-Xint` turns it off."),
  UseInterpreter: bool(true, "Methods are interpreted until they are hot. `-Xcomp` turns it off."),
  TieredStopAtLevel: number("intx", 4, "At 0, nothing is compiled. The other levels are alike.", 0, 4),
  CompileThresholdScaling: number("double", 1, "A factor on how hot a method must be to be compiled."),

  PrintGC: bool(false, "It stands for `-Xlog:gc`."),
  PrintGCDetails: bool(false, "It stands for `-Xlog:gc*`."),
  PrintCompilation: bool(false, "A line is printed for each method or loop compiled."),
  PrintDeoptimization: bool(
    false,
    "A line is printed for each return to the interpreter, and at the end their totals.",
  ),
  PrintIR: text("The JIT's intermediate form is printed for methods whose name contains this text."),
  VerifyIR: bool(false, "The JIT checks its intermediate form after each pass."),
  DumpWasm: text("Each compilation's module is written to this folder, under its number in `PrintCompilation`."),
  StressGC: bool(false, "Every allocation collects."),
  StressGCInterval: number("uint", 0, "Every nth allocation collects.", 1),
  VerifyHeap: bool(false, "The whole heap is checked before and after each collection."),
  PrintFlagsFinal: bool(false, "This table is printed with the values in force."),
  PrintFlagsInitial: bool(false, "This table is printed with its defaults, and nothing runs."),
  PrintCommandLineFlags: bool(false, "The flags that were given or worked out are printed on one line."),
  PrintVMOptions: bool(false, "A line is printed for each `-XX` option given."),
  PrintWarnings: bool(true, "The VM warns about its options."),
  DisplayVMOutputToStderr: bool(false, "What the `Print` flags print goes to stderr."),
  IgnoreUnrecognizedVMOptions: bool(false, "An `-X` option that Dalgona does not know or have is passed over."),

  UseSerialGC: fixed(bool(true, "The collector is like HotSpot's Serial, whichever is asked for.")),
  UseG1GC: OTHER_COLLECTOR,
  UseParallelGC: OTHER_COLLECTOR,
  UseShenandoahGC: OTHER_COLLECTOR,
  UseZGC: OTHER_COLLECTOR,
  UseCompressedOops: fixed(bool(true, "A reference takes four bytes.")),
  UseCompressedClassPointers: fixed(bool(true, "An object's class word takes four bytes.")),
  ObjectAlignmentInBytes: fixed(number("int", OBJECT_ALIGNMENT, "An object's size is a multiple of this.", 8, 256)),
  CompactStrings: fixed(bool(true, "Latin-1 text takes a byte for each character.")),
};
