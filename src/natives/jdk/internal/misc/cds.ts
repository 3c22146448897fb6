import { nativesOf } from "../../../native-method.js";

/** Class data sharing is always off, as under `-Xshare:off`, so the library builds what it would have found archived. */
export const cdsNatives = nativesOf("jdk/internal/misc/CDS", {
  /** Java 25 asks for the next three as bits. */
  "static getCDSConfigStatus()I": () => 0,
  "static isDumpingClassList0()Z": () => false,
  "static isDumpingArchive0()Z": () => false,
  "static isSharingEnabled0()Z": () => false,
  "static initializeFromArchive(Ljava/lang/Class;)V"() {},
  /** Zero says that no archive is being written. */
  "static getRandomSeedForDumping()J": () => 0n,
});
