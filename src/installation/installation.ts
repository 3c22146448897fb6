import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** The folder that holds bin/ and dist/. This file runs from dist/ once bundled, and from src/ in scripts and tests. */
export const INSTALLATION = join(import.meta.dirname, basename(import.meta.dirname) === "dist" ? ".." : "../..");

/** The class library that the build embeds. */
export const EMBEDDED_LIBRARY = join(INSTALLATION, "dist/library");

/** A file that the build has made. */
export const built = (name: string): Buffer<ArrayBuffer> => readFileSync(join(INSTALLATION, "dist", name));
