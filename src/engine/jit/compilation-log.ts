import { MethodTrait } from "../../memory/metadata-layout.js";
import type { CompiledCode, DeoptimizationSite } from "./compiled-code.js";

/** A line of `-XX:+PrintCompilation`, as HotSpot prints it with `-XX:-TieredCompilation`. */
export function compilationLine(uptimeMs: number, { id, method, loopBci }: CompiledCode, note = ""): string {
  const flags = [
    loopBci === null ? " " : "%",
    method.has(MethodTrait.synchronized) ? "s" : " ",
    method.has(MethodTrait.hasHandlers) ? "!" : " ",
  ];
  const name = `${method.holder.externalName}::${method.name}${loopBci === null ? "" : ` @ ${loopBci}`}`;
  const columns = `${String(Math.floor(uptimeMs)).padStart(7)} ${String(id).padStart(4)} ${flags.join("")}`;
  return `${columns}           ${name} (${method.code.bytecode.length} bytes)${note && `   ${note}`}\n`;
}

/** A line of `-XX:+PrintDeoptimization`. */
export function deoptimizationLine(uptimeMs: number, { code, cause, position }: DeoptimizationSite): string {
  return compilationLine(
    uptimeMs,
    code,
    `left at ${position.method.holder.externalName}::${position.method.name} @ ${position.bci}: ${cause}`,
  );
}
