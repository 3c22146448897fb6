import { type Operator, operator, operatorFor, SELECT, ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { intValue, isConstant, type Node, type NodeFactory } from "./node.js";

const { i32, i64 } = ValueType;
export const IS_ZERO = operator("i32.eqz");
export const EQUAL = operator("i32.eq");
export const LESS = operator("i32.lt_s");
export const BELOW = operator("i32.lt_u");
export const ADD = operator("i32.add");
export const AND = operator("i32.and");
const SHIFT_RIGHT = operator("i32.shr_u");
const LONG_LESS = operator("i64.lt_s");
/** The difference of two conditions that exclude each other: the result of `lcmp` and its kin. */
export const SIGN: Operator = { ...operator("i32.sub"), name: "sign" };

/** Returns a simpler node with the same value, or nothing. */
type Rule = (factory: NodeFactory, a: Node, b: Node, c: Node) => Value | undefined | false;
const RULES = new Map<Operator, Rule[]>();

/** Adds a rule for operators of both integer types, or for one that is named in full. Rules are tried in order. */
function rule(names: string, simplify: Rule): void {
  for (const name of names.split(" ")) {
    const operators =
      name === "select"
        ? [SELECT]
        : name.includes(".")
          ? [operator(name)]
          : [operatorFor(i32, name), operatorFor(i64, name)];
    for (const each of operators) RULES.set(each, [...(RULES.get(each) ?? []), simplify]);
  }
}

const isNumber = (node: Node): boolean => node.kind === "constant";
const equals = (node: Node, value: number): boolean => intValue(node) === value;
const isCondition = (node: Node): boolean => node.kind === "pure" && node.data.isTest;
/** Of two such nodes, the compiler can tell whether they are equal. */
const isComparable = (node: Node): boolean => isConstant(node) && node.kind !== "datum";
const exactly = (node: Node): bigint => BigInt(node.kind === "constant" ? node.data : 0);

/** The greatest value that an `int` can have as an unsigned number, going by how it was computed. */
function upperBound(node: Node): number {
  if (node.kind === "constant") return Number(node.data) >>> 0;
  if (node.kind === "load" && node.data.storage.letter === "C") return 0xffff;
  if (node.is(AND) && isNumber(node.inputs[1])) return upperBound(node.inputs[1]);
  if (node.is(SHIFT_RIGHT) && isNumber(node.inputs[1])) return ~0 >>> intValue(node.inputs[1])!;
  return isCondition(node) ? 1 : ~0 >>> 0;
}

/** Evaluates an operator on two constants, in as many bits as their type has. */
function evaluate(name: string, compute: (a: bigint, b: bigint, bits: number) => bigint | boolean): void {
  rule(name, (factory, a, b) => {
    if (!isNumber(a) || !isNumber(b)) return undefined;
    const bits = a.type === i64 ? 64 : 32;
    const result = compute(exactly(a), exactly(b), bits);
    return typeof result === "boolean"
      ? factory.constant(i32, Number(result))
      : factory.constant(a.type, BigInt.asIntN(bits, result));
  });
}

const distance = (b: bigint, bits: number): bigint => b & BigInt(bits - 1);

function defineRules(): void {
  evaluate("add", (a, b) => a + b);
  evaluate("sub", (a, b) => a - b);
  evaluate("mul", (a, b) => a * b);
  evaluate("and", (a, b) => a & b);
  evaluate("or", (a, b) => a | b);
  evaluate("xor", (a, b) => a ^ b);
  evaluate("shl", (a, b, bits) => a << distance(b, bits));
  evaluate("shr_s", (a, b, bits) => a >> distance(b, bits));
  evaluate("shr_u", (a, b, bits) => BigInt.asUintN(bits, a) >> distance(b, bits));
  evaluate("eq", (a, b) => a === b);
  evaluate("lt_s", (a, b) => a < b);
  evaluate("lt_u", (a, b, bits) => BigInt.asUintN(bits, a) < BigInt.asUintN(bits, b));
  rule("eqz", (factory, a) => isNumber(a) && factory.constant(i32, Number(equals(a, 0))));
  rule("i64.extend_i32_s", (factory, a) => isNumber(a) && factory.constant(i64, exactly(a)));
  rule("i64.extend_i32_u", (factory, a) => isNumber(a) && factory.constant(i64, upperBound(a)));
  rule("i32.extend8_s", (factory, a) => isNumber(a) && factory.constant(i32, BigInt.asIntN(8, exactly(a))));
  rule("i32.extend16_s", (factory, a) => isNumber(a) && factory.constant(i32, BigInt.asIntN(16, exactly(a))));
  rule("i32.wrap_i64", (factory, a) => isNumber(a) && factory.constant(i32, BigInt.asIntN(32, exactly(a))));
  rule("i32.wrap_i64", (_, a) => a.kind === "pure" && a.data.name.startsWith("i64.extend_i32") && a.inputs[0]);

  // One form for each test, so that what is learnt of one serves the others. V8 turns the negations back into branches.
  rule("ne", (_, a, b) => a.eq(b).isZero());
  rule("gt_s", (_, a, b) => b.lt(a));
  rule("ge_s", (_, a, b) => a.lt(b).isZero());
  rule("le_s", (_, a, b) => b.lt(a).isZero());
  rule("gt_u", (_, a, b) => b.below(a));
  for (const name of ["add", "mul", "and", "or", "xor", "eq"])
    rule(name, (_, a, b) => isConstant(a) && (isNumber(a) ? !isNumber(b) : !isConstant(b)) && b.binary(name, a));
  rule("eq", (_, a, b) => equals(b, 0) && a.isZero());
  rule(
    "i32.eq",
    (factory, a, b) => (a === b || (isComparable(a) && isComparable(b))) && factory.constant(i32, Number(a === b)),
  );
  rule("i32.eqz", (_, a) => a.is(IS_ZERO) && isCondition(a.inputs[0]) && a.inputs[0]);

  rule("add or xor shl shr_s shr_u sub", (_, a, b) => equals(b, 0) && a);
  rule("i32.sub", (_, a, b) => isNumber(b) && a.add(-intValue(b)! | 0));
  rule(
    "i32.add",
    (_, a, b) => isNumber(b) && a.is(ADD) && isNumber(a.inputs[1]) && a.inputs[0].add(a.inputs[1].add(b)),
  );
  rule("mul", (_, a, b) => equals(b, 1) && a);
  rule("and mul", (_, _a, b) => equals(b, 0) && b);
  rule("and", (_, a, b) => (equals(b, -1) || (equals(b, 1) && isCondition(a))) && a);
  rule("i32.and", (factory, a, b) => b.is(IS_ZERO) && b.inputs[0] === a && isCondition(a) && factory.constant(i32, 0));
  rule("xor", (factory, a, b) => a === b && factory.constant(a.type, 0));
  rule("i32.lt_s", (_, a, b) => equals(b, 0) && isCondition(a) && b);
  rule("select", (_, a, b, condition) => (a === b ? a : isNumber(condition) && (equals(condition, 0) ? b : a)));

  rule("i32.lt_u", (factory, a, b) => isNumber(b) && upperBound(a) < upperBound(b) && factory.constant(i32, 1));
  // A mask of low bits that are all that can be set.
  rule(
    "i32.and",
    (_, a, b) => isNumber(b) && (upperBound(b) & (upperBound(b) + 1)) === 0 && upperBound(a) <= upperBound(b) && a,
  );

  // A comparison of `lcmp`'s result with zero is a comparison of its operands.
  rule("i32.lt_s", (_, a, b) => a.is(SIGN) && equals(b, 0) && a.inputs[1]);
  rule("i32.lt_s", (_, a, b) => b.is(SIGN) && equals(a, 0) && b.inputs[0]);
  rule("i32.eqz", (_, a) => a.is(SIGN) && a.inputs[0].is(LONG_LESS) && a.inputs[0].inputs[0].eq(a.inputs[0].inputs[1]));
}

/** Constant folding and algebra, applied as each node is made. */
export function fold(factory: NodeFactory, operation: Operator, inputs: readonly Node[]): Node | null {
  if (RULES.size === 0) defineRules();
  const rules = RULES.get(operation);
  if (!rules) return null;
  for (const simplify of rules) {
    const simpler = simplify(factory, inputs[0], inputs[1], inputs[2]);
    if (simpler) return simpler as Node;
  }
  return null;
}
