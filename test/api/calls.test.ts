import { setTimeout as delay } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createJvm, JavaException, type JavaType, type Jvm } from "../../src/api/node/index.js";
import { compiledFixture } from "./fixtures.js";

const { classes } = compiledFixture("Library");
let jvm: Jvm;
let Library: JavaType;
let printed = "";

beforeAll(async () => {
  jvm = await createJvm({
    classPath: [classes],
    files: { "given.txt": "given" },
    onStdout: (text) => (printed += text),
    natives: {
      "fixtures.Library.twice": (value: bigint) => 2n * value,
      "fixtures.Library.fill([B)V": (bytes: Int8Array) => bytes.fill(-3),
      "fixtures.Library.greet"(greeting: string) {
        return `${greeting}, ${this.name}`;
      },
    },
  });
  Library = jvm.type("fixtures.Library");
});
afterAll(() => jvm.dispose());

const java = (name: string) => jvm.type(`java.${name}`);
const create = (name: string, ...args: ConstructorParameters<JavaType>) => new (java(name))(...args);

function thrownBy(action: () => unknown): unknown {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

describe("calls", () => {
  test("a list is filled, sorted by a function and iterated", () => {
    const list = create("util.ArrayList");
    list.add("b");
    list.add("a");
    list.sort((x, y) => x.localeCompare(y));
    expect([...list]).toEqual(["a", "b"]);
    expect(`${list}`).toBe("[a, b]");
    expect([list instanceof java("util.List"), list instanceof java("util.Map")]).toEqual([true, false]);
  });

  test("overloads are chosen as in Java", () => {
    const args = [
      1,
      1n,
      1.5,
      "s",
      true,
      new Int32Array(1),
      [1],
      ["s"],
      jvm.cast("short", 1),
      jvm.cast("java.lang.Object", 1),
    ];
    const chosen = "int long double CharSequence Object int[] int[] String[] int Object";
    expect(args.map((arg) => Library.pick(arg)).join(" ")).toBe(chosen);
    expect(Library.pick(1, "a", 2)).toBe("int and 2");
    expect(java("lang.String").format("%d %s", 1, null)).toBe("1 null");
    expect(Library.small(-128, 300, "c", 0.1)).toBe("-128 300 c 0.1");
    expect(Library.count([1, "a", [2]])).toBe(3);
  });

  test("a repeated call chooses as the first one did, for each kind of value", () => {
    const [Byte, Float, Character] = ["Byte", "Float", "Character"].map((name) => java(`lang.${name}`));
    const builder = create("lang.StringBuilder", "s");
    const outcomeOf = (call: () => unknown) => {
      try {
        return call();
      } catch (error) {
        return (error as Error).name;
      }
    };
    for (let round = 0; round < 3; round++) {
      const picked = [1, 2 ** 31, -0, 1n, "s", true, builder, Library].map((arg) => Library.pick(arg));
      expect(picked.join(" ")).toBe("int double double long CharSequence Object CharSequence Object");
      expect([127, 128, 1n, 128n].map((arg) => outcomeOf(() => Byte.toUnsignedInt(arg)))).toEqual([
        127,
        "TypeError",
        1,
        "TypeError",
      ]);
      expect([2n ** 24n, 2n ** 24n + 1n].map((arg) => outcomeOf(() => Float.sum(arg, 0)))).toEqual([
        2 ** 24,
        "TypeError",
      ]);
      expect(["1", "12"].map((arg) => outcomeOf(() => Character.isDigit(arg)))).toEqual([true, "TypeError"]);
      expect(["1", "x", null].map((arg) => outcomeOf(() => Byte.parseByte(arg)))).toEqual([
        1,
        "JavaException",
        "JavaException",
      ]);
      expect(builder.append("한").append(round).length()).toBe(3 + 2 * round);
    }
  });

  test("a call that is ambiguous or fits nothing lists the candidates", () => {
    expect(() => Library.crossed(1, 1)).toThrow(/ambiguous.*\n.*crossed\(int, long\)\n.*crossed\(long, int\)$/);
    expect(() => Library.small(128, 0, "c", 0)).toThrow(
      /small\(128, 0, "c", 0\) fits none of:\n.*\(byte, short, char, float\)/,
    );
    expect(() => Library.pick(2n ** 63n)).toThrow("9223372036854775808n");
    expect(() => java("lang.Math").sqrt(2n ** 53n + 1n)).toThrow(TypeError);
    expect(() => create("util.List")).toThrow("The interface java.util.List has no constructor");
    expect(() => jvm.type("no.Such")).toThrow("Cannot find the class no.Such");
  });

  test("values come back as JavaScript's", () => {
    expect(Library.BIG).toBe(2n ** 63n - 1n);
    expect(java("lang.Long").valueOf(-(2n ** 63n))).toBe(-(2n ** 63n));
    expect(create("lang.String", "a,\ud800").split(",")).toEqual(["a", "\ud800"]);
    expect(java("util.Arrays").copyOf(Float64Array.of(0.5), 2)).toEqual(Float64Array.of(0.5, 0));
    const ring = Library.ring();
    expect(ring[0]).toBe(ring);
    expect(ring.slice(1)).toEqual([1n, "c", [true]]);
  });

  test("what Java writes to a typed array is seen", () => {
    const numbers = Int32Array.of(9, 3, 2, 1);
    java("util.Arrays").sort(numbers.subarray(1));
    expect([...numbers]).toEqual([9, 1, 2, 3]);
  });

  test("fields and nested classes", () => {
    const Typed = jvm.type<{
      counter: unknown;
      new (): { name: string; size$: number; size(): number; then$(): string };
    }>("fixtures.Library");
    const library = new Typed();
    Typed.counter = 5;
    library.name = "named";
    expect([Typed.counter, library.name, library.size$, library.size(), library.then$()]).toEqual([
      5,
      "named",
      1,
      2,
      "then",
    ]);
    expect(() => (Typed.counter = "five")).toThrow(
      'Cannot convert "five" to int, for the field fixtures.Library.counter',
    );
    expect(() => (Library.BIG = 1n)).toThrow("final");
    expect(java("lang.Thread.State").NEW.name()).toBe("NEW");
  });

  test("methods that ask for their caller see the class path", () => {
    expect(java("lang.Class").forName("fixtures.Library")).toBe(Library.class);
  });

  test("output and files", () => {
    jvm.type<{ out: { print(text: string): void } }>("java.lang.System").out.print("한");
    expect(printed).toBe("한");
    jvm.writeFile("later.txt", "later");
    expect(create("io.File", "later.txt").renameTo(create("io.File", "/tmp/moved"))).toBe(true);
    expect(Object.keys(jvm.readFiles())).toEqual(["given.txt", "/tmp/moved"]);
  });
});

describe("conversions", () => {
  const date = new Date("2020-02-03T04:05:06.789Z");

  test("maps, sets, objects and dates are passed as copies", () => {
    const value = { a: new Map([[1, new Set(["x"])]]), b: [date, { c: null }], left: undefined };
    expect(java("lang.String").valueOf(value)).toBe("{a={1=[x]}, b=[2020-02-03T04:05:06.789Z, {c=null}]}");
    expect(create("util.TreeMap", { b: 1, a: 2 }).firstKey()).toBe("a");
    expect(Library.when(date)).toBe("Instant");
    const calendar = java("util.Calendar").getInstance();
    calendar.setTime(date);
    expect(calendar.getTimeInMillis()).toBe(BigInt(date.getTime()));
  });

  test("what has no copy is refused", () => {
    const ring: Record<string, unknown> = {};
    ring.self = [ring];
    expect(() => Library.pick(ring)).toThrow("contains itself");
    for (const value of [new Date(NaN), { a: Symbol() }, new Set([() => {}]), /a/])
      expect(() => Library.pick(value)).toThrow("fits none of");
  });

  test("toJs copies deeply, and keeps rings", () => {
    const value = new Map<unknown, unknown>([
      ["a", [new Set([1n]), date]],
      [2, new Map([["__proto__", "x"]])],
    ]);
    const map = create("util.LinkedHashMap", value);
    expect(jvm.toJs(map)).toEqual(value);
    expect(Object.entries(jvm.toJs(map, { objects: true }).get(2))).toEqual([["__proto__", "x"]]);
    expect(jvm.toJs([Library.point(), create("util.Date", 5n)])).toEqual([{ x: 1, tags: ["t"] }, new Date(5)]);
    const list = create("util.ArrayList", [Library.class]);
    list.add(list);
    const copy = jvm.toJs(list);
    expect([copy[0] === Library.class, copy[1] === copy]).toEqual([true, true]);
  });

  test("futures and promises stand for each other", async () => {
    const Future = java("util.concurrent.CompletableFuture");
    expect(await jvm.toJs(Future.supplyAsync(() => delay(5, [1])))).toEqual([1]);
    expect(await jvm.toJs(Library.twiceLater(delay(5, 21)))).toBe(42);
    await expect(jvm.toJs(Library.twiceLater(delay(5, "x")))).rejects.toMatchObject({
      className: "java.lang.ClassCastException",
    });
    const mine = new RangeError("mine");
    await expect(jvm.toJs(Library.twiceLater(Promise.reject(mine)))).rejects.toBe(mine);
    const task = create("util.concurrent.FutureTask", () => date);
    const later = jvm.toJs(task);
    task.run();
    expect(await later).toEqual(date);
  });

  test("more futures may be awaited than there are threads, until the VM ends", async () => {
    const other = await createJvm({ maxThreads: 10 });
    const futures = Array.from({ length: 50 }, () => new (other.type("java.util.concurrent.CompletableFuture"))());
    const [never, ...promises] = other.toJs(futures);
    for (const future of futures.slice(1).reverse()) future.complete("done");
    expect(new Set(await Promise.all(promises))).toEqual(new Set(["done"]));
    other.dispose();
    await expect(never).rejects.toMatchObject({ code: "DISPOSED" });
  });
});

describe("JavaScript from Java", () => {
  test("an object implements an interface, and keeps its default methods", () => {
    expect(Library.describe({ visit: (value) => value + 1, label: () => "n" })).toBe("n=21");
    expect(() => Library.describe({ label: () => "n" })).toThrow("AbstractMethodError");
    expect(() => Library.describe({ visit: () => 0.5, label: () => "n" })).toThrow("Cannot convert 0.5 to int");
  });

  test("one function is one Java object", () => {
    const action = () => {};
    expect(jvm.implement("java.lang.Runnable", action)).toBe(jvm.implement("java.lang.Runnable", action));
  });

  test("native methods", () => {
    expect([Library.twice(2n ** 61n), Library.filled(), new Library().greet("Hi")]).toEqual([
      2n ** 62n,
      "[-3, -3]",
      "Hi, unnamed",
    ]);
  });

  test("a callback calls Java on the thread that called it", () => {
    const Thread = java("lang.Thread");
    const main = Thread.currentThread();
    expect(main.getName()).toBe("main");
    expect(
      Library.onAnotherThread(() => (Thread.currentThread() === main ? 0 : Library.onAnotherThread(() => 7))),
    ).toBe(7);
  });

  test("endless nesting is refused, and callbacks from many threads do not nest", async () => {
    const empty = java("util.Optional").empty();
    const endless = (): unknown => empty.orElseGet(endless);
    expect(endless).toThrow("nested more than 100 deep");
    const gate = create("util.concurrent.CyclicBarrier", 150, () => {});
    const meet = async () => {
      await jvm.async(gate).await();
      return jvm.async(empty).orElseGet(() => Library.pick(1));
    };
    expect(new Set(await Promise.all(Array.from({ length: 150 }, meet)))).toEqual(new Set(["int"]));
  });

  test("a Java exception is an Error with its trace and its cause", () => {
    const error = thrownBy(() => Library.fail()) as JavaException;
    expect(error).toBeInstanceOf(JavaException);
    expect(error.message).toBe("java.lang.IllegalStateException: outer");
    expect(error.stack).toMatch(/at fixtures.Library.fail\(Library.java:\d+\)[^]*Caused by[^]*calls.test.ts/);
    expect(error.cause).toMatchObject({ className: "java.io.IOException" });
    expect(error.throwable.getMessage()).toBe("outer");
  });

  test("exceptions cross both ways and stay themselves", () => {
    const error = new RangeError("mine");
    const throwing = () => {
      throw error;
    };
    expect(Library.catching(throwing)).toBe("java.lang.RuntimeException: RangeError: mine");
    expect(thrownBy(() => Library.onAnotherThread(throwing))).toMatchObject({ cause: error });
    expect(thrownBy(() => java("util.Optional").empty().orElseGet(throwing))).toBe(error);
    expect(Library.catching(() => Library.fail())).toBe("java.lang.IllegalStateException: outer");
  });
});

describe("waiting", () => {
  test("a synchronous call may sleep", () => {
    const started = performance.now();
    java("lang.Thread").sleep(30);
    expect(performance.now() - started).toBeGreaterThanOrEqual(29);
  });

  test("one that needs the event loop throws, and the asynchronous form waits", async () => {
    const later = () => delay(5, "later");
    const empty = java("util.Optional").empty();
    expect(thrownBy(() => empty.orElseGet(later))).toMatchObject({ code: "WOULD_BLOCK" });
    expect(empty.isEmpty()).toBe(true);
    expect(await jvm.async(empty).orElseGet(later)).toBe("later");
  });

  test("one that nothing in Java can end throws", () => {
    const latch = create("util.concurrent.CountDownLatch", 1);
    expect(thrownBy(() => latch.await())).toMatchObject({ code: "WOULD_BLOCK" });
    latch.countDown();
    expect(latch.getCount()).toBe(0n);
  });

  test("asynchronous calls wait side by side", async () => {
    const queue = await jvm.async(java("util.concurrent.LinkedBlockingQueue")).new();
    const taken = Promise.all([1, 2, 3].map(() => jvm.async(queue).take()));
    await delay(5);
    for (const value of [1, 2, 3]) await jvm.async(queue).put(value);
    expect((await taken).sort()).toEqual([1, 2, 3]);
    const many = Array.from({ length: 1000 }, (_, i) => i);
    expect(await Promise.all(many.map((i) => jvm.async(java("lang.Math")).abs(-i - 1)))).toEqual(
      many.map((i) => i + 1),
    );
    await expect(jvm.async(Library).fail()).rejects.toBeInstanceOf(JavaException);
  });
});

describe("handles", () => {
  setFlagsFromString("--expose-gc");
  const collectJavaScript = runInNewContext("gc") as () => void;

  test("using closes and releases them", async () => {
    const closed: string[] = [];
    const stream = (name: string) =>
      java("util.stream.Stream")
        .empty()
        .onClose(() => void closed.push(name));
    const plain = create("lang.Object");
    {
      using first = stream("sync");
      await using second = stream("async");
      using third = plain;
      expect([first.count(), second.count(), third.equals(plain), closed]).toEqual([0n, 0n, true, []]);
    }
    expect(closed).toEqual(["async", "sync"]);
    expect(() => plain.hashCode()).toThrow("released");
  });

  test("they survive collections, and are released when dropped", async () => {
    const kept = create("lang.StringBuilder", "kept");
    const released = create("lang.Object");
    const weak = [kept, released, create("lang.Object")].map((object) => create("lang.ref.WeakReference", object));
    jvm.release(released);
    expect(() => released.hashCode()).toThrow("released");
    await expect
      .poll(
        () => {
          collectJavaScript();
          java("lang.System").gc();
          return weak.map((reference) => reference.refersTo(null));
        },
        { timeout: 60_000 },
      )
      .toEqual([false, true, true]);
    expect(weak[0].get()).toBe(kept);
    expect(kept.toString()).toBe("kept");
  });
});

describe("a VM's end", () => {
  const ending = async (timeoutMs?: number, signal?: AbortSignal) =>
    createJvm({ classPath: [classes], timeoutMs, signal });

  test("dispose fails calls in progress and later ones", async () => {
    const other = await ending();
    const Objects = other.type("java.util.Objects");
    expect(() => Objects.hashCode(new Library())).toThrow("another VM");
    const spinning = other.async(other.type("fixtures.Library")).spin();
    await delay(5);
    other.dispose();
    await expect(spinning).rejects.toMatchObject({ code: "DISPOSED" });
    expect(() => Objects.hashCode(1)).toThrow("disposed");
  });

  test("await using runs the shutdown hooks, and using does not", async () => {
    const ran: string[] = [];
    const hooked = async (name: string) => {
      const other = await ending();
      const hook = new (other.type("java.lang.Thread"))(other.implement("java.lang.Runnable", () => ran.push(name)));
      other.type("java.lang.Runtime").getRuntime().addShutdownHook(hook);
      return other;
    };
    const both = [await hooked("using"), await hooked("await using")];
    {
      using first = both[0];
      await using second = both[1];
      expect(first).not.toBe(second);
    }
    expect(ran).toEqual(["await using"]);
    for (const other of both) expect(() => other.type("int")).toThrow("disposed");
  });

  test("System.exit ends that VM only", async () => {
    const other = await ending();
    expect(() => other.type("java.lang.System").exit(4)).toThrow("exited with status 4");
    expect(Library.pick(1)).toBe("int");
  });

  test("a time-out ends a synchronous call", async () => {
    const other = await ending(1500);
    expect(thrownBy(() => other.type("fixtures.Library").spin())).toMatchObject({ code: "TIMEOUT" });
  });

  test("a signal ends an asynchronous one", async () => {
    const controller = new AbortController();
    const other = await ending(undefined, controller.signal);
    const sleeping = other.async(other.type("java.lang.Thread")).sleep(1e6);
    controller.abort();
    await expect(sleeping).rejects.toMatchObject({ code: "ABORTED" });
  });
});
