import { javaLang } from "../control/java-error.js";

/** JVMS table 4.1-A: the major version that came with each release that changed a rule. */
export const Version = {
  java1: 45,
  java1_4: 48,
  java5: 49,
  java6: 50,
  java7: 51,
  java8: 52,
  java9: 53,
  java11: 55,
  java12: 56,
  java16: 60,
  java17: 61,
  java21: 65,
  java25: 69,
} as const;

/** The latest major version that a feature release of Java accepts. */
export function majorVersionOf(release: number): number {
  return Version.java1 + release - 1;
}

export const PREVIEW_MINOR_VERSION = 0xffff;

export interface SupportedVersions {
  readonly maxMajorVersion: number;
  readonly previewEnabled: boolean;
}

/** JVMS §4.1. */
export function checkVersion(name: string, major: number, minor: number, supported: SupportedVersions): void {
  const { maxMajorVersion, previewEnabled } = supported;
  const version = `class file version ${major}.${minor}`;
  const onlyRecognizes = "this version of the Java Runtime only recognizes";
  let problem: string;
  if (major < Version.java1) {
    problem = `${name} (${version}) was compiled with an invalid major version`;
  } else if (major > maxMajorVersion) {
    problem =
      `${name} has been compiled by a more recent version of the Java Runtime (${version}), ` +
      `${onlyRecognizes} class file versions up to ${maxMajorVersion}.0`;
  } else if (major < Version.java12 || minor === 0) {
    return;
  } else if (minor !== PREVIEW_MINOR_VERSION) {
    problem = `${name} (${version}) was compiled with an invalid non-zero minor version`;
  } else if (major !== maxMajorVersion) {
    problem =
      `${name} (${version}) was compiled with preview features that are unsupported. ` +
      "This version of the Java Runtime only recognizes preview features for " +
      `class file version ${maxMajorVersion}.${PREVIEW_MINOR_VERSION}`;
  } else if (previewEnabled) {
    return;
  } else {
    problem = `Preview features are not enabled for ${name} (${version}). Try running with '--enable-preview'`;
  }
  throw javaLang("UnsupportedClassVersionError", problem);
}
