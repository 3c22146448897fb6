import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** The folder that holds bin/ and dist/. This file runs from dist/ once bundled, and from src/ in scripts and tests. */
export const INSTALLATION = join(import.meta.dirname, basename(import.meta.dirname) === "dist" ? ".." : "../..");

/** Windows runs the class library for Windows, and every other system that for Linux. */
export const IS_WINDOWS = process.platform === "win32";

/** The class library that the build embeds. */
export const EMBEDDED_LIBRARY = join(INSTALLATION, "dist/library");

/** A file that the build has made. */
export const built = (name: string): Buffer<ArrayBuffer> => readFileSync(join(INSTALLATION, "dist", name));
