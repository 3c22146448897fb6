// Adds to a built dist/ what only the package needs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { EMBEDDED_LIBRARY, INSTALLATION } from "../../src/installation/installation.js";
import { writeDeclarations } from "./declarations.js";

if (!existsSync(join(EMBEDDED_LIBRARY, "legal/java.base"))) {
  console.error("Error: The class library cannot be passed on, as its JDK has no licence notices in legal/java.base.");
  process.exit(1);
}
writeDeclarations(
  INSTALLATION,
  ["src/api/node/index.ts", "src/api/browser/index.ts"],
  join(INSTALLATION, "dist/types"),
);
