import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { GB, KB, MB, MEMORY_END } from "../../src/memory/address-map.js";
import { Allocator } from "../../src/memory/allocator.js";
import { Memory } from "../../src/memory/memory.js";

/** Allocates a size, or frees the block with this number. */
const step = fc.oneof(
  fc.record({ allocate: fc.oneof(fc.nat(100), fc.nat(3000), fc.nat(100 * KB)) }),
  fc.record({ free: fc.nat() }),
);

describe("Allocator", () => {
  it("releases the insides of free blocks once much has been freed, and can still use them", () => {
    const memory = new Memory();
    let released = 0;
    const allocator = new Allocator(memory, GB, 2 * GB, (start, end) => {
      released += end - start;
      memory.u8.fill(0xdd, start, end);
    });
    const [lower, kept, upper] = [20 * MB, 8, 20 * MB].map((size) => allocator.allocate(size));
    memory.setWord(kept, 7);
    allocator.free(lower);
    expect(released).toBe(0);
    allocator.free(upper);
    expect([Math.round(released / MB), memory.word(kept), allocator.allocate(20 * MB)]).toEqual([40, 7, lower]);
    for (const block of [lower, kept]) allocator.free(block);
    expect(allocator.usedBytes).toBe(0);
  });

  it.each([16 * MB, 2 * GB - 128 * KB, MEMORY_END - 256 * KB])("keeps blocks apart and merges them at %d", (start) => {
    const memory = new Memory();
    const end = start + 256 * KB;
    const allocator = new Allocator(memory, start, end);
    const property = fc.property(fc.array(step, { maxLength: 300, size: "max" }), (steps) => {
      const blocks: { address: number; content: number }[] = [];
      const free = (index: number) => {
        const [{ address, content }] = blocks.splice(index, 1);
        expect(memory.bytes(address, allocator.sizeOf(address)).every((byte) => byte === content)).toBe(true);
        allocator.free(address);
      };
      for (const [content, action] of steps.entries()) {
        if ("free" in action) {
          if (blocks.length > 0) free(action.free % blocks.length);
          continue;
        }
        const address = allocator.allocate(action.allocate);
        if (address === 0) continue;
        const size = allocator.sizeOf(address);
        expect(address % 16 === 0 && address > start && address + size <= end && size >= action.allocate).toBe(true);
        memory.bytes(address, size).fill(content);
        blocks.push({ address, content: content & 0xff });
      }
      expect(allocator.usedBytes).toBe(blocks.reduce((sum, { address }) => sum + allocator.sizeOf(address), 0));
      while (blocks.length > 0) free(blocks.length >> 1);
      const whole = allocator.allocate(254 * KB);
      expect(whole).not.toBe(0);
      allocator.free(whole);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("finds the only hole that fits when the range is full", () => {
    const allocator = new Allocator(new Memory(), MB, MB + 64 * KB);
    const [large, , small] = [4400, 1, 4200, 1].map((size) => allocator.allocate(size));
    while (allocator.allocate(1) !== 0);
    allocator.free(large);
    allocator.free(small);
    expect(allocator.allocate(4400)).toBe(large);
  });

  it("serves blocks of more than 2 GiB, and refuses impossible sizes", () => {
    const allocator = new Allocator(new Memory(), GB, MEMORY_END);
    const block = allocator.allocate(2.5 * GB);
    allocator.allocate(1);
    expect(allocator.sizeOf(block)).toBe(2.5 * GB + 8);
    expect([GB, 2 ** 32 + 8, -1].map((size) => allocator.allocate(size))).toEqual([0, 0, 0]);
    allocator.free(block);
    expect(allocator.allocate(2.25 * GB)).toBe(block);
  });

  it("keeps all its state in memory", () => {
    const memory = new Memory();
    const first = new Allocator(memory, MB, 2 * MB);
    const block = first.allocate(40);
    first.allocate(40);
    first.free(block);
    const second = new Allocator(memory, MB, 2 * MB);
    expect([second.usedBytes, second.allocate(40)]).toEqual([40, block]);
  });

  it("refuses to free a block twice", () => {
    const allocator = new Allocator(new Memory(), MB, 2 * MB);
    const block = allocator.allocate(8);
    allocator.allocate(8);
    allocator.free(block);
    expect(() => allocator.free(block)).toThrow("not allocated");
  });
});
