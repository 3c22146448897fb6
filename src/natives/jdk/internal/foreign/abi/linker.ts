import { nativesOf } from "../../../../native-method.js";

export const foreignLinkerNatives = [
  nativesOf("jdk/internal/vm/ForeignLinkerSupport", {
    /** Where there can be no C, `Linker.nativeLinker` throws `UnsupportedOperationException`. */
    "static isSupported0()Z": (env) => env.jni.prepare() === null,
  }),

  nativesOf("jdk/internal/foreign/abi/NativeEntryPoint", {
    "static registerNatives()V"() {},
    "static makeDowncallStub(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J":
      ({ jni }, type, abi, storages, results, _needsReturnBuffer, _capturedState, needsTransition) =>
        BigInt(jni.linker.makeDowncall(type, abi, storages, results, !needsTransition)),
    "static freeDowncallStub0(J)Z": ({ jni }, id) => jni.linker.freeDowncall(Number(id)),
  }),

  nativesOf("jdk/internal/foreign/abi/UpcallLinker", {
    "static registerNatives()V"() {},
    "static makeUpcallStub(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J":
      ({ jni }, target, abi, registers) =>
        BigInt(jni.linker.makeUpcall(target, abi, registers.getObject("argRegs"), registers.getObject("retRegs"))),
  }),

  nativesOf("jdk/internal/foreign/abi/UpcallStubs", {
    "static registerNatives()V"() {},
    "static freeUpcallStub0(J)Z": ({ jni }, address) => jni.linker.freeUpcall(Number(address)),
  }),
];
