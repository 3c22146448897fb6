import { ARRAY_LENGTH, NUMBERS, type Method, type NumberType, type Scope, type Type } from "./scope.js";

/** No call is made that would take its caller beyond this many statements. */
const MAX_COST = 4000;
const APPLY_COST = 10;

const INTS = "0 1 -1 2 3 7 -8 31 32 33 63 64 255 65536 1000003 Integer.MAX_VALUE Integer.MIN_VALUE";
const LONGS = "0L 1L -1L 2L 10L -16L 0xffffffffL 0x100000000L 0x20000000000001L Long.MAX_VALUE Long.MIN_VALUE";
const FLOATS = "0f -0f 1f -1f 0.1f 2f 2.5f 16777216f 3e9f Float.MIN_VALUE Float.MAX_VALUE Float.NaN";
const DOUBLES = "0d -0d 1d -1d 0.1 0.5 3d -2147483649d 1e19 Double.MIN_VALUE Double.NEGATIVE_INFINITY Double.NaN";
const LITERALS = { int: INTS, long: LONGS, float: FLOATS, double: DOUBLES };

const FUNCTIONS = {
  int: "Math.abs Integer.bitCount Integer.numberOfLeadingZeros Integer.reverseBytes Integer.signum",
  long: "Math.abs Long.reverseBytes Long.highestOneBit",
  float: "Math.abs Math.signum",
  double: "Math.abs Math.sqrt Math.floor Math.rint",
};

/** The types that the JVM has arithmetic for. */
type WideType = keyof typeof LITERALS;

export const isIntegral = (type: Type) => type !== "float" && type !== "double" && type !== "Node";

const word = ({ random }: Scope, words: string) => random.pick(words.split(" "));

/** An expression of exactly this type, nested at most `depth` deep. */
export function expression(scope: Scope, type: Type, depth: number): string {
  const { random } = scope;
  if (depth <= 0) return leaf(scope, type);
  const same = () => expression(scope, type, depth - 1);
  return random.choose(
    [12, () => (type === "Node" ? reference(scope, depth) : arithmetic(scope, type, depth))],
    [3, () => leaf(scope, type)],
    [3, () => place(scope, type, depth)],
    [1, () => `(${condition(scope, depth - 1)} ? ${same()} : ${same()})`],
    [1, () => `(${place(scope, type, depth - 1)} = ${same()})`],
    [2, () => call(scope, type, depth)],
  );
}

function leaf(scope: Scope, type: Type): string {
  const variables = scope.variables.filter((variable) => variable.type === type);
  if (variables.length > 0 && !scope.random.oneIn(4)) return scope.random.pick(variables).name;
  if (type === "Node") return `new ${word(scope, "Node Node Left Right")}(${leaf(scope, "int")})`;
  return type in LITERALS ? `(${word(scope, LITERALS[type as WideType])})` : `((${type}) ${leaf(scope, "int")})`;
}

/** Something that can be assigned: a local, a static or instance field, or an array element. */
export function place(scope: Scope, type: Type, depth: number): string {
  const locals = scope.variables.filter((variable) => variable.type === type && !variable.isCounter);
  return scope.random.choose(
    [locals.length > 0 ? 5 : 0, () => scope.random.pick(locals).name],
    [1, () => `${type}Static`],
    [2, () => `${expression(scope, "Node", depth - 1)}.${type}Field`],
    [2, () => `${type}Array[${index(scope, depth)}]`],
  );
}

/** Mostly in bounds. */
function index(scope: Scope, depth: number): string {
  const counters = scope.variables.filter((variable) => variable.isCounter && variable.type === "int");
  return scope.random.choose(
    [counters.length > 0 ? 8 : 0, () => scope.random.pick(counters).name + word(scope, "+0 +0 +0 +1 -1 *2")],
    [8, () => `${expression(scope, "int", depth - 1)} & ${ARRAY_LENGTH - 1}`],
    [2, () => `checked(${index(scope, depth)}, round > lateRound ? ${expression(scope, "int", 0)} : ${ARRAY_LENGTH})`],
    [1, () => `(${expression(scope, "int", depth - 1)} >>> 1) % ${ARRAY_LENGTH + 1}`],
  );
}

function arithmetic(scope: Scope, type: NumberType, depth: number): string {
  const { random } = scope;
  const operand = (of: Type = type) => expression(scope, of, depth - 1);
  const convert = () => `((${type}) ${operand(random.pick(NUMBERS))})`;
  if (!(type in LITERALS)) return convert();
  const integral = isIntegral(type);
  const divisor = () => (integral && !random.oneIn(8) ? `(${operand()} | 1)` : operand());
  return random.choose(
    [8, () => `(${operand()} ${word(scope, integral ? "+ + - * & | ^" : "+ - *")} ${operand()})`],
    [2, () => `(${operand()} ${word(scope, "/ / %")} ${divisor()})`],
    [integral ? 3 : 0, () => `(${operand()} ${word(scope, "<< >> >>>")} ${operand(random.pick(["int", "long"]))})`],
    [1, () => `(${word(scope, integral ? "- ~" : "-")}${operand()})`],
    [1, () => `(${place(scope, type, depth - 1)}${word(scope, "++ --")})`],
    [1, () => `${word(scope, FUNCTIONS[type as WideType])}(${operand()})`],
    [1, () => `Math.${word(scope, "min max")}(${operand()}, ${operand()})`],
    [3, convert],
  );
}

function reference(scope: Scope, depth: number): string {
  const node = () => expression(scope, "Node", depth - 1);
  return scope.random.choose(
    [8, () => `new ${word(scope, "Node Left Right")}(${expression(scope, "int", depth - 1)})`],
    [3, () => `${node()}.copy()`],
    [2, () => `(${expression(scope, "int", depth - 1)} % 61 == 60 ? (Node) null : ${node()})`],
    [1, () => `(${expression(scope, "int", depth - 1)} % 7 == 6 ? (Left) (Node) ${node()} : ${node()})`],
  );
}

function call(scope: Scope, type: Type, depth: number): string {
  const { random, method, repeats } = scope;
  const affordable = (callee: Method) => method.cost + callee.cost * repeats <= MAX_COST;
  const callees = scope.callable.filter(
    (callee) => affordable(callee) && (callee.result === "Node") === (type === "Node"),
  );
  const operand = (of: Type) => expression(scope, of, depth - 1);
  if (callees.length > 0 && !random.oneIn(3)) {
    const callee = random.pick(callees);
    method.cost += callee.cost * repeats;
    return `((${type}) ${callee.name}(${callee.parameters.map((parameter) => operand(parameter.type)).join(", ")}))`;
  }
  if (type === "Node" || !scope.mayApply) return leaf(scope, type);
  method.cost += APPLY_COST * repeats;
  return `((${type}) ((${word(scope, "Node Operation")}) ${operand("Node")}).apply(${operand("int")}, ${operand("long")}))`;
}

export function condition(scope: Scope, depth: number): string {
  const { random } = scope;
  const operand = (type: Type) => expression(scope, type, depth - 1);
  const type = random.pick(NUMBERS);
  return random.choose(
    [6, () => `(${operand(type)} ${word(scope, "< <= == != >= >")} ${operand(type)})`],
    // Branches that first run when the code is already hot.
    [2, () => `(round ${word(scope, "== >")} lateRound)`],
    [2, () => `((${operand("int")} & ${word(scope, "1 3 63")}) == 1)`],
    [2, () => `(${word(scope, "isBelow isLike")}(${operand("int")}, ${operand("int")}))`],
    [1, () => `((Node) ${operand("Node")} instanceof ${word(scope, "Left Right")})`],
    [1, () => `((Node) ${operand("Node")} ${word(scope, "== !=")} ${random.oneIn(2) ? "null" : operand("Node")})`],
    [
      depth > 0 ? 2 : 0,
      () => `(!${condition(scope, depth - 1)} ${word(scope, "&& || ^")} ${condition(scope, depth - 1)})`,
    ],
  );
}
