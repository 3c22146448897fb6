import fc from "fast-check";
import { expect, test } from "vitest";
import { constant } from "../../src/wasm/expression.js";
import type { Callee, FunctionBuilder } from "../../src/wasm/function-builder.js";
import { ModuleBuilder } from "../../src/wasm/module-builder.js";
import { ValueType } from "../../src/wasm/operators.js";

const { i32, i64 } = ValueType;

function build<Result>(
  callee: Callee,
  write: (f: FunctionBuilder) => void,
  imports = {},
): (...args: number[]) => Result {
  const module = new ModuleBuilder();
  write(module.define(callee));
  const vm = { memory: new WebAssembly.Memory({ initial: 1 }), ...imports };
  return new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { vm }).exports[callee.name] as (
    ...args: number[]
  ) => Result;
}

test("every integer constant survives encoding", () => {
  const roundTrip = (type: ValueType, value: number | bigint) =>
    build({ name: "f", parameters: [], result: type }, (f) => f.return(constant(type, value)))();
  fc.assert(
    fc.property(fc.integer(), (value) => roundTrip(i32, value) === value),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), (value) => roundTrip(i64, value) === value),
    { seed: 1 },
  );
});

test("a function's index is right when imports are added after a call of it", () => {
  const factorial: Callee = { name: "factorial", parameters: [i32], result: i32 };
  const times: Callee = { name: "times", parameters: [i32, i32], result: i32 };
  const write = (f: FunctionBuilder) => {
    const [n] = f.parameters;
    f.ifRare(n.le(1), () => f.return(1));
    f.return(f.call(times, n, f.call(factorial, n.sub(1))));
  };
  expect(build(factorial, write, { times: Math.imul })(6)).toBe(720);
});
