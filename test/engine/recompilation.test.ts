import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, dalgona } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "Again.java": `
    public class Again {
      static class Base { int value() { return 1; } }
      static class Later extends Base { int value() { return 1000; } }
      static int tooLargeToInline(Base base, int n) { ${"n = ~n; ".repeat(200)} return base.value() + n; }
      static int caller(Base base) { return tooLargeToInline(base, 0); }
      static void warmBoth(Base base) { for (int i = 0; i < 20_000; i++) caller(base); }
      static void warmCallee(Base base) { for (int i = 0; i < 20_000; i++) tooLargeToInline(base, 0); }
      public static void main(String[] args) throws Exception {
        warmBoth(new Base());
        Base later = (Base) Class.forName("Again$Later").getDeclaredConstructor().newInstance();
        warmCallee(later);
        System.out.println("result " + caller(later));
      }
    }`,
});

test("a caller does not reach the old code of a callee that was linked with it and has been compiled again", async () => {
  await compile(folder, [join(folder, "Again.java")]);
  const { stdout } = await dalgona(["-Xshare:off", "-XX:+PrintCompilation", "-cp", folder, "Again"]);
  expect(stdout).toMatch(/tooLargeToInline .* made not entrant[^]*tooLargeToInline[^]*result 1000\n/);
});
