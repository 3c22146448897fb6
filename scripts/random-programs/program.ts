import { expression } from "./expressions.js";
import { Random } from "./random.js";
import { ARRAY_LENGTH, NUMBERS, pickType, TYPES, type Method, type Scope, type Variable } from "./scope.js";
import { braces, statements } from "./statements.js";

/** A program repeats its methods until it has run about this many statements, so that they get hot. */
const WORK = 2_000_000;
const MIN_ROUNDS = 200;
const MAX_ROUNDS = 5000;

export const className = (seed: number) => `Program${seed}`;

/** A class whose `main` prints one line, with a hash of all that it computed. It always ends, and never varies. */
export function generateProgram(seed: number): string {
  const random = new Random(seed);
  let names = 0;
  const fresh = () => names++;
  const methods: Method[] = [];

  function scopeOf(method: Method, mayApply: boolean): Scope {
    const variables = [...method.parameters];
    return { random, method, callable: [...methods], mayApply, variables, loops: [], repeats: 1, fresh };
  }

  function define(modifiers: string, scope: Scope, count: number, depth: number): string {
    const { name, result, parameters } = scope.method;
    const body = statements(scope, count, depth);
    const observed = scope.variables.filter(() => random.oneIn(2)).map((variable) => `mix(${variable.name});`);
    const header = `${modifiers} ${result} ${name}(${parameters.map(({ type, name }) => `${type} ${name}`).join(", ")})`;
    return `${header} ${braces([...body, ...observed, `return ${expression(scope, result, 2)};`])}`;
  }

  function defineApply(): string {
    const parameters: Variable[] = [
      { name: "a", type: "int" },
      { name: "b", type: "long" },
    ];
    const scope = scopeOf({ name: "apply", parameters, result: "long", cost: 1 }, false);
    return define(random.oneIn(4) ? "public synchronized" : "public", scope, random.below(3), 0);
  }

  const classes = nodeClasses(defineApply);
  const definitions = Array.from({ length: 3 + random.below(4) }, (_, index) => {
    const parameters = Array.from({ length: random.below(4) }, () => ({ name: `p${fresh()}`, type: pickType(random) }));
    parameters.push({ name: `p${fresh()}`, type: "int" });
    const method = { name: `method${index}`, parameters, result: pickType(random), cost: 1 };
    const modifiers = random.oneIn(8) ? "static synchronized" : "static";
    const definition = define(modifiers, scopeOf(method, true), 2 + random.below(5), random.below(4));
    methods.push(method);
    return definition;
  });
  return `class ${className(seed)} ${braces([...classes, ...state(), ...definitions, main(seed, methods)])}\n`;
}

function nodeClasses(defineApply: () => string): string[] {
  const subclass = (name: string) =>
    `static class ${name} extends Node ${braces([`${name}(int n) { super(~n); }`, defineApply()])}`;
  return [
    "interface Operation { long apply(int a, long b); }",
    "static class Signal extends RuntimeException {}",
    `static class Node implements Operation ${braces([
      ...NUMBERS.map((type) => `${type} ${type}Field;`),
      "Node NodeField = this;",
      "Node(int n) { intField = n; longField = (long) n << 20; doubleField = n / 3d; }",
      "Node copy() { Node copy = new Node(intField); copy.NodeField = this; return copy; }",
      defineApply(),
    ])}`,
    subclass("Left"),
    subclass("Right"),
  ];
}

function state(): string[] {
  return [
    "static long hash;",
    "static int round, lateRound;",
    ...TYPES.map(
      (type) => `static ${type} ${type}Static; static ${type}[] ${type}Array = new ${type}[${ARRAY_LENGTH}];`,
    ),
    "static void mix(long value) { hash = (hash ^ hash >>> 29) * 6364136223846793005L + value; }",
    "static boolean isBelow(int a, int b) { return a < b; }",
    "static boolean isLike(int a, int b) { return a == b || (a & 1) == 0 && isBelow(b, a); }",
    "static int checked(int index, int length) { if (index < 0 || index >= length) throw new Signal(); return index; }",
    "static void mix(double value) { mix(Double.doubleToLongBits(value)); }",
    "static void mix(Node node) { mix(node == null ? -1 : node.intField + node.longField + node.charField); }",
  ];
}

/** Each round folds a part of the state into the hash and renews it, so that values do not settle at 0, NaN or null. */
function main(seed: number, methods: readonly Method[]): string {
  const cost = methods.reduce((sum, method) => sum + method.cost, 0);
  const rounds = Math.min(MIN_ROUNDS + Math.ceil(WORK / cost), MAX_ROUNDS);
  const value = (type: string) => (type === "Node" ? "new Node(round)" : `(${type}) (hash >> round)`);
  const slot = `round % ${ARRAY_LENGTH}`;
  const renewals = TYPES.map(
    (type) => `mix(${type}Static); mix(${type}Array[${slot}]); ${type}Static = ${type}Array[${slot}] = ${value(type)};`,
  );
  const calls = methods.map(({ name, parameters }) => {
    const call = `mix(${name}(${parameters.map(({ type }) => value(type)).join(", ")}));`;
    return `try { ${call} } catch (RuntimeException e) { thrown++; mix(e.getClass().getName().hashCode()); }`;
  });
  return `public static void main(String[] args) ${braces([
    "int thrown = 0;",
    `lateRound = ${Math.floor(rounds * 0.9)};`,
    "for (int i = 0; i < NodeArray.length; i++) NodeArray[i] = new Node(i);",
    `for (round = 0; round < ${rounds}; round++) ${braces([...renewals, ...calls])}`,
    `System.out.println("${className(seed)}: " + hash + ", " + thrown + " of ${rounds * methods.length} calls threw");`,
  ])}`;
}
