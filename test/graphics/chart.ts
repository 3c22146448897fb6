import { createHash } from "node:crypto";
import { inflateSync } from "node:zlib";
import { expect } from "vitest";

/** Of the rows that HotSpot writes for examples/Chart.java, when its logical fonts are DejaVu 2.37. */
const ROWS_SHA256 = "596283f0a01fbdb06126c3af34fd827dd870923cad4e91aa9d55f076c036ef1b";

export function expectChart(png: Buffer): void {
  const data = [];
  for (let at = 8; at < png.length; at += 12 + png.readUint32BE(at))
    if (png.toString("latin1", at + 4, at + 8) === "IDAT")
      data.push(png.subarray(at + 8, at + 8 + png.readUint32BE(at)));
  expect(
    createHash("sha256")
      .update(inflateSync(Buffer.concat(data)))
      .digest("hex"),
  ).toBe(ROWS_SHA256);
}
