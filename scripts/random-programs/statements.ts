import { condition, expression, isIntegral, place } from "./expressions.js";
import { ARRAY_LENGTH, pickType, type Scope, type Variable } from "./scope.js";

const EXPRESSION_DEPTH = 3;
const MAX_REPEATS = 300;

const CAUGHT = ["ArithmeticException", "IndexOutOfBoundsException", "NullPointerException", "Signal"];

const indent = (text: string) => text.replace(/^/gm, "    ");
export const braces = (lines: readonly string[]) => `{\n${indent(lines.join("\n"))}\n}`;

/** Statements that can all complete normally, so that javac finds none unreachable. They add to the scope's variables. */
export function statements(scope: Scope, count: number, depth: number): string[] {
  return Array.from({ length: count }, () => statement(scope, depth));
}

function block(scope: Scope, depth: number, ...more: Variable[]): string {
  const inner = { ...scope, variables: [...scope.variables, ...more] };
  return braces(statements(inner, 1 + scope.random.below(3), depth - 1));
}

function statement(scope: Scope, depth: number): string {
  const { random } = scope;
  const nesting = depth > 0 ? 1 : 0;
  scope.method.cost += scope.repeats;
  return random.choose(
    [4, () => declaration(scope)],
    [8, () => assignment(scope)],
    [3, () => `mix(${expression(scope, pickType(random), EXPRESSION_DEPTH)});`],
    [1, () => `if ${condition(scope, 2)} ${jump(scope)}`],
    [1, () => arrayStatement(scope)],
    [3 * nesting, () => `if ${condition(scope, 2)} ${block(scope, depth)} else ${block(scope, depth)}`],
    [scope.repeats * ARRAY_LENGTH <= MAX_REPEATS ? 4 * nesting : 0, () => loop(scope, depth)],
    [1 * nesting, () => switchStatement(scope, depth)],
    [3 * nesting, () => tryStatement(scope, depth)],
    [1 * nesting, () => `synchronized (${expression(scope, "Node", 1)}) ${block(scope, depth)}`],
  );
}

function declaration(scope: Scope): string {
  const type = pickType(scope.random);
  const value = expression(scope, type, EXPRESSION_DEPTH);
  const name = `v${scope.fresh()}`;
  scope.variables.push({ name, type });
  return `${type} ${name} = ${value};`;
}

function assignment(scope: Scope): string {
  const type = pickType(scope.random);
  const operators = type === "Node" ? ["="] : ["=", "+=", "-=", "*=", ...(isIntegral(type) ? ["^=", ">>>="] : ["/="])];
  return `${place(scope, type, 2)} ${scope.random.pick(operators)} ${expression(scope, type, EXPRESSION_DEPTH)};`;
}

function jump(scope: Scope): string {
  const { random, loops } = scope;
  return random.choose(
    [loops.length > 0 ? 6 : 0, () => `${random.pick(["break", "continue"])} ${random.pick(loops)};`],
    [2, () => `return ${expression(scope, scope.method.result, 2)};`],
    [1, () => "throw new Signal();"],
  );
}

function arrayStatement(scope: Scope): string {
  const array = `${pickType(scope.random)}Array`;
  const small = () => `${expression(scope, "int", 1)} & ${ARRAY_LENGTH / 2 - 1}`;
  if (scope.random.oneIn(2)) return `${array} = ${array}.clone();`;
  return `System.arraycopy(${array}, ${small()}, ${array}, ${small()}, ${small()});`;
}

function loop(scope: Scope, depth: number): string {
  const { random } = scope;
  const id = scope.fresh();
  const [label, i] = [`loop${id}`, `i${id}`];
  const type = random.oneIn(5) ? "long" : "int";
  const header = random.choose(
    [3, () => `${i} = 0; ${i} < ${1 + random.below(ARRAY_LENGTH)}; ${i}++`],
    [2, () => `${i} = 0; ${i} < ${pickType(random)}Array.length; ${i} += ${1 + random.below(3)}`],
    [2, () => `${i} = ${expression(scope, "int", 1)} % ${ARRAY_LENGTH}; ${i} >= 0; ${i}--`],
    [1, () => `${i} = ${expression(scope, "int", 1)} & 3; ${i} != ${ARRAY_LENGTH}; ${i}++`],
    [1, () => `${i} = Integer.MAX_VALUE - 9; (int) ${i} > 0; ${i} += 2`],
  );
  const inside = { ...scope, loops: [...scope.loops, label], repeats: scope.repeats * ARRAY_LENGTH };
  return `${label}: for (${type} ${header}) ${block(inside, depth, { name: i, type, isCounter: true })}`;
}

function switchStatement(scope: Scope, depth: number): string {
  const { random } = scope;
  const spacing = random.pick([1, 1, 1000]);
  const labels = [-1, 0, 1, 2, 3].filter(() => !random.oneIn(4)).map((key) => `case ${key * spacing}`);
  labels.splice(random.below(labels.length + 1), 0, "default");
  const cases = labels.map((label) => `${label}: ${block(scope, depth - 1)}${random.oneIn(3) ? "" : " break;"}`);
  return `switch (${expression(scope, "int", 2)} % 5 * ${spacing}) ${braces(cases)}`;
}

function tryStatement(scope: Scope, depth: number): string {
  const { random } = scope;
  const caught = random.oneIn(3) ? random.pick(CAUGHT) : "RuntimeException";
  const handler = ` catch (${caught} e${scope.fresh()}) ${block(scope, depth - 1)}`;
  // javac copies a finally block to every exit, so it stays small.
  return `try ${block(scope, depth)}${handler}${random.oneIn(3) ? ` finally ${block(scope, 0)}` : ""}`;
}
