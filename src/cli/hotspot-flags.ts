/** HotSpot's `-XX` flags that Dalgona does not have. A `*` stands for any text. */

/** They tune or watch a part of HotSpot that is not here, and no program's result depends on them. */
const HARMLESS = `
  Use* Unlock*VMOptions Print* Trace* Verify* Log* Display* Show* Check* Stress* Always* Never*
  G1* Z* Shenandoah* Epsilon* Parallel* Conc* *GC* *Adaptive* *Heap*Ratio *HeapDelta* MinHeapSize SoftMaxHeapSize
  NewRatio NewSize* OldSize *Survivor* *Tenur* *Pretenure* *TLAB* *PLAB* *Generation* MarkS* Scavenge* SoftRef*
  *RAMFraction *RAMPercentage InitiatingHeapOccupancyPercent HeapBaseMinAddress ShrinkHeapInSteps ErgoHeapSizeLimit
  *Metaspace* Compressed* ClassUnloading* ObjectAlignmentInBytes LargePage* PreTouch* NUMA* CompactStrings
  String* Symbol* *Shared* Archive* AOT* DumpLoadedClassList Perf* NativeMemoryTracking
  Tier* CI* C1* *Compil* *Inlin* *CodeCache* *CodeHeap* *Loop* *Unroll* *Prefetch* *Vector* *Intrinsic* *Profile*
  *Escape* Eliminate* Opt* Aggressive* OnStackReplace* Per*Limit Per*Cutoff MaxNodeLimit NodeLimit* MaxTrivialSize
  RangeCheckElimination Rewrite* Deoptimize* *JVMCI* DebugNonSafepoints PreserveFramePointer OmitStackTraceInFastThrow
  Biased* *Safepoint* *Priority* *ThreadStackSize Stack*Pages *Contended* MaxFDLimit ActiveProcessorCount
  ErrorFile* HeapDumpPath HeapDumpGzipLevel Create*OnCrash SuppressFatalErrorMessage OnError ReduceSignalUsage
  DisableAttachMechanism StartAttachListener EnableDynamicAgentLoading FlightRecorder FlightRecorderOptions
  *BCEA* BlockLayout* *JumpTable* *SuperWord* PartialPeel* Reduce* *Sweep* TrapBased* DTrace* *Padding *Replay* RTM*
  Heap*Compaction* PS* Value* ConditionalMoveLimit SplitIfBlocks ReassociateInvariants MethodFlushing Prefer*
  TrimNativeHeapInterval AsyncLogBufferSize ExtensiveErrorReports ErrorLogTimeout Allow* AdjustStackSizeForTLS
  MaxJavaStackTraceDepth IgnoreUnrecognizedVMOptions`;

/** They ask for something a user would look for afterwards, so ignoring them earns a warning. */
const MISSED = `
  HeapDumpOnOutOfMemoryError HeapDump*FullGC ExitOnOutOfMemoryError CrashOnOutOfMemoryError OnOutOfMemoryError
  StartFlightRecording PrintFlags* PrintCommandLineFlags ManagementServer StackTraceInThrowable SelfDestructTimer`;

function isListed(name: string, list: string): boolean {
  return new RegExp(`^(${list.trim().replaceAll("*", ".*").split(/\s+/).join("|")})$`).test(name);
}

export function classifyHotSpotFlag(name: string): "harmless" | "missed" | "unknown" {
  if (isListed(name, MISSED)) return "missed";
  return isListed(name, HARMLESS) ? "harmless" : "unknown";
}
