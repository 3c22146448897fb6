// Creates and disposes of VMs in turn, and fails unless memory and descriptors stay flat.
// Usage: npm run test:api, or tsx scripts/api-memory.ts [count]
import { ok } from "node:assert";
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { createJvm } from "../src/api/node/index.js";
import { MB } from "../src/memory/address-map.js";

const count = Number(process.argv[2] ?? 200);
/** V8 frees a dead VM at its next full collection, so a few are always waiting. */
const ALLOWED_GROWTH_MB = 150;

const openFiles = () => (existsSync("/proc/self/fd") ? readdirSync("/proc/self/fd").length : 0);

/** What a program still holds of a disposed VM must not keep that VM's memory. */
const leftovers = [];
const samples = [];
for (let i = 0; i < count; i++) {
  const jvm = await createJvm({ host: i % 2 === 0 ? "sandbox" : "node" });
  const list = new (jvm.type("java.util.ArrayList"))(["b", "a"]);
  list.sort((x, y) => x.localeCompare(y));
  leftovers.push(jvm, list);
  jvm.dispose();
  await delay(0);
  samples.push({ residentMb: Math.round(process.memoryUsage.rss() / MB), files: openFiles() });
}
const peaks = [samples.slice(0, count / 2), samples.slice(count / 2)].map((half) => ({
  residentMb: Math.max(...half.map(({ residentMb }) => residentMb)),
  files: Math.max(...half.map(({ files }) => files)),
}));
console.log(`Peaks in the first and the second half of ${count} VMs:`, peaks);
ok(peaks[1].residentMb <= peaks[0].residentMb + ALLOWED_GROWTH_MB, "memory grows");
ok(peaks[1].files <= peaks[0].files, "descriptors leak");
