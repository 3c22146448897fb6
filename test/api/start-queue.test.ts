import { availableParallelism } from "node:os";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { StartQueue } from "../../src/api/node/start-queue.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a start waits until another has finished or has taken too long, and can be aborted meanwhile", async () => {
  const queue = new StartQueue();
  const [endFirst] = await Promise.all(Array.from({ length: availableParallelism() }, () => queue.turn()));
  const controller = new AbortController();
  const refused = queue.turn(controller.signal);
  const started: string[] = [];
  for (const name of ["a", "b"]) void queue.turn().then(() => started.push(name));

  controller.abort("enough");
  await expect(refused).rejects.toMatchObject({ code: "ABORTED", cause: "enough" });
  expect(started).toEqual([]);
  endFirst();
  endFirst();
  await vi.advanceTimersByTimeAsync(0);
  expect(started).toEqual(["a"]);
  await vi.advanceTimersByTimeAsync(2000);
  expect(started).toEqual(["a", "b"]);
});
