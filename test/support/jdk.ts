import { originOf } from "../../scripts/class-library/embedding.js";
import { findClassLibrary } from "../../src/installation/class-library.js";
import { EMBEDDED_LIBRARY } from "../../src/installation/installation.js";

/** The class library under test: the one that `DALGONA_JAVA_HOME` names, or else the embedded one. */
export const LIBRARY = findClassLibrary(process.env);

/** The whole JDK that it belongs to, whose HotSpot is the reference. */
export const REFERENCE_HOME = process.env.DALGONA_JAVA_HOME ? LIBRARY.home : originOf(EMBEDDED_LIBRARY);
