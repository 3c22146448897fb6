import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ASM_PACKAGE, isAsmAvailable, provideAsm } from "../support/asm.js";
import { compile, dalgona } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "Tower.java": `import static jdk.internal.org.objectweb.asm.Opcodes.*;
    public class Tower extends ClassLoader {
      public static void main(String[] args) throws Exception {
        Tower loader = new Tower();
        boolean interfaces = args[0].equals("interfaces");
        String last = interfaces ? "java/io/Serializable" : "java/lang/Number";
        try {
          for (int i = 2; ; i++) {
            var writer = new jdk.internal.org.objectweb.asm.ClassWriter(0);
            int access = ACC_PUBLIC | ACC_ABSTRACT | (interfaces ? ACC_INTERFACE : 0);
            writer.visit(V11, access, "T" + i, null, interfaces ? "java/lang/Object" : last, interfaces ? new String[] {last} : null);
            byte[] bytes = writer.toByteArray();
            last = loader.defineClass(null, bytes, 0, bytes.length).getName();
          }
        } catch (StackOverflowError e) {
          System.out.println(last + " " + Runnable.class.isAssignableFrom(Class.forName(last, true, loader)));
        }
      }
    }`,
});

const options = [...(provideAsm(folder) ? [] : [`--add-exports=java.base/${ASM_PACKAGE}=ALL-UNNAMED`]), "-cp", folder];

beforeAll(async () => {
  if (isAsmAvailable) await compile(folder, [...options, join(folder, "Tower.java")]);
});

test.runIf(isAsmAvailable).concurrent.each([
  ["classes", "T1499"],
  ["interfaces", "T1500"],
])("a chain of %s ends in StackOverflowError, and the last one works", async (kind, last) => {
  expect(await dalgona([...options, "Tower", kind])).toEqual({
    status: 0,
    stdout: `${last} false\n`,
    stderr: "",
  });
});
