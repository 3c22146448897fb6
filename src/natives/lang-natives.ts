import { flagNatives } from "./com/sun/management/internal/flag.js";
import { garbageCollectorExtImplNatives } from "./com/sun/management/internal/garbage-collector-ext-impl.js";
import { gcInfoBuilderNatives } from "./com/sun/management/internal/gc-info-builder.js";
import { operatingSystemImplNatives } from "./com/sun/management/internal/operating-system-impl.js";
import { assertionStatusNatives } from "./java/lang/assertion-status.js";
import { classLoaderNatives } from "./java/lang/class-loader.js";
import { moduleNatives } from "./java/lang/module.js";
import { nullPointerExceptionNatives } from "./java/lang/null-pointer-exception.js";
import { objectNatives } from "./java/lang/object.js";
import { finalizerNatives } from "./java/lang/ref/finalizer.js";
import { referenceNatives } from "./java/lang/ref/reference.js";
import { runtimeNatives } from "./java/lang/runtime.js";
import { securityManagerNatives } from "./java/lang/security-manager.js";
import { shutdownNatives } from "./java/lang/shutdown.js";
import { stackFrameInfoNatives } from "./java/lang/stack-frame-info.js";
import { stackStreamFactoryNatives, stackWalkerNatives } from "./java/lang/stack-stream-factory.js";
import { stackTraceElementNatives } from "./java/lang/stack-trace-element.js";
import { stringNatives } from "./java/lang/string.js";
import { stringUtf16Natives } from "./java/lang/string-utf16.js";
import { systemNatives } from "./java/lang/system.js";
import { threadNatives } from "./java/lang/thread.js";
import { throwableNatives } from "./java/lang/throwable.js";
import { virtualThreadNatives } from "./java/lang/virtual-thread.js";
import { accessControllerNatives } from "./java/security/access-controller.js";
import { atomicLongNatives } from "./java/util/concurrent/atomic/atomic-long.js";
import { bootLoaderNatives } from "./jdk/internal/loader/boot-loader.js";
import { foreignLinkerNatives } from "./jdk/internal/foreign/abi/linker.js";
import {
  nativeLibrariesNatives,
  nativeLibraryNatives,
  rawNativeLibrariesNatives,
} from "./jdk/internal/loader/native-libraries.js";
import { cdsNatives } from "./jdk/internal/misc/cds.js";
import { previewFeaturesNatives } from "./jdk/internal/misc/preview-features.js";
import { scopedMemoryAccessNatives } from "./jdk/internal/misc/scoped-memory-access.js";
import { unsafeNatives } from "./jdk/internal/misc/unsafe.js";
import { unsafeMemoryNatives } from "./jdk/internal/misc/unsafe-memory.js";
import { vmNatives } from "./jdk/internal/misc/vm.js";
import { perfNatives } from "./jdk/internal/perf/perf.js";
import { cgroupMetricsNatives } from "./jdk/internal/platform/cgroup-metrics.js";
import { systemPropsNatives } from "./jdk/internal/util/system-props.js";
import { continuationNatives, continuationSupportNatives } from "./jdk/internal/vm/continuation.js";
import { threadSnapshotNatives } from "./jdk/internal/vm/thread-snapshot.js";
import { vectorSupportNatives } from "./jdk/internal/vm/vector/vector-support.js";
import { vmSupportNatives } from "./jdk/internal/vm/vm-support.js";
import { classLoadingImplNatives } from "./sun/management/class-loading-impl.js";
import { garbageCollectorImplNatives } from "./sun/management/garbage-collector-impl.js";
import { memoryImplNatives } from "./sun/management/memory-impl.js";
import { memoryManagerImplNatives } from "./sun/management/memory-manager-impl.js";
import { memoryPoolImplNatives } from "./sun/management/memory-pool-impl.js";
import { threadImplNatives } from "./sun/management/thread-impl.js";
import { vmManagementNatives } from "./sun/management/vm-management-impl.js";
import { rmiGcNatives } from "./sun/rmi/transport/gc.js";
import type { NativeClass } from "./native-method.js";

/** The natives that expose the VM itself: objects, threads, loaders, modules, references, mathematics, management. */
export const langNatives: readonly NativeClass[] = [
  flagNatives,
  garbageCollectorExtImplNatives,
  gcInfoBuilderNatives,
  operatingSystemImplNatives,
  assertionStatusNatives,
  classLoaderNatives,
  moduleNatives,
  nullPointerExceptionNatives,
  objectNatives,
  referenceNatives,
  finalizerNatives,
  runtimeNatives,
  securityManagerNatives,
  shutdownNatives,
  stackStreamFactoryNatives,
  stackWalkerNatives,
  stackFrameInfoNatives,
  stackTraceElementNatives,
  stringNatives,
  stringUtf16Natives,
  systemNatives,
  threadNatives,
  throwableNatives,
  virtualThreadNatives,
  accessControllerNatives,
  atomicLongNatives,
  bootLoaderNatives,
  nativeLibrariesNatives,
  nativeLibraryNatives,
  rawNativeLibrariesNatives,
  cdsNatives,
  previewFeaturesNatives,
  scopedMemoryAccessNatives,
  unsafeNatives,
  unsafeMemoryNatives,
  vmNatives,
  perfNatives,
  cgroupMetricsNatives,
  systemPropsNatives,
  threadSnapshotNatives,
  vmSupportNatives,
  continuationNatives,
  continuationSupportNatives,
  vectorSupportNatives,
  ...foreignLinkerNatives,
  classLoadingImplNatives,
  garbageCollectorImplNatives,
  memoryImplNatives,
  memoryManagerImplNatives,
  memoryPoolImplNatives,
  threadImplNatives,
  vmManagementNatives,
  rmiGcNatives,
];
