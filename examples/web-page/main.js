/* global document */
import { runJava } from "./dalgona/dalgona.js";

const [source, run, stop, progress, status, output] = ["source", "run", "stop", "progress", "status", "output"].map(
  (id) => document.getElementById(id),
);

run.onclick = async () => {
  const controller = new AbortController();
  stop.onclick = () => controller.abort();
  [run.disabled, stop.disabled] = [true, false];
  output.textContent = "";
  status.value = "Running…";
  try {
    const { exitCode } = await runJava({
      source: source.value,
      signal: controller.signal,
      onStdout: (text) => output.append(text),
      onStderr: (text) => output.append(text),
      onProgress: ({ loadedBytes, totalBytes }) => (progress.value = loadedBytes / totalBytes),
    });
    status.value = `Exit code ${exitCode}`;
  } catch (error) {
    status.value = error.message;
  }
  [run.disabled, stop.disabled] = [false, true];
};
