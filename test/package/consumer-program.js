// A user's program. It needs the sandbox's worker, the library, koffi and the command.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { createJvm, JavaException, javaEnv, runJava, spawnJava } from "dalgona";
import { execSync } from "node:child_process";

async function main() {
  const { stdout } = await runJava({ mainClass: "Hello", classPath: [process.argv[2]], timeoutMs: 100_000 });
  process.stdout.write(stdout);

  const jvm = await createJvm({ host: "node" });
  const echo = await jvm.async(jvm.type("java.lang.Runtime").getRuntime()).exec(["echo", "a child"]);
  console.log(await jvm.async(echo.inputReader()).readLine());
  try {
    jvm.type("java.lang.Integer").parseInt("x");
  } catch (error) {
    console.log(error instanceof JavaException);
  }

  const child = spawnJava(["-cp", process.argv[2], "Hello"]);
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
  process.stdout.write(output);
  console.log(execSync("java --version", { env: javaEnv() }).includes("Dalgona"));
  // The process ends although the VM is not disposed of.
}

main();
