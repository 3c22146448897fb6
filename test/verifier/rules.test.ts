import { Access } from "../../src/classfile/access-flags.js";
import { ClassAssembler, type MethodOptions } from "../support/assembler.js";
import { testVerdicts, type VerdictCase } from "../support/verdict-cases.js";

const OK = "accepted";
const OBJECT = "java/lang/Object";
const STRING = "java/lang/String";
const SUPERCLASS = "java/io/FilterInputStream";
const SUPER_CONSTRUCTOR = `invokespecial ${SUPERCLASS} <init> (Ljava/io/InputStream;)V`;
const PROTECTED_FIELD = `getfield ${SUPERCLASS} in Ljava/io/InputStream;`;

/** `signature` is a method's name and descriptor. */
function subject(version: number, signature: string, source: string, options: MethodOptions = {}): ClassAssembler {
  const [name, descriptor] = signature.split(/(?=\()/);
  const flags = name === "m" ? Access.static : 0;
  const type = new ClassAssembler("T", { version, superName: SUPERCLASS }).field("own", "I");
  return type.method(name, descriptor, source, { flags, ...options });
}

/** The same code, under type checking and under type inference. */
function both(
  title: string,
  signature: string,
  source: string,
  verdicts: string[],
  options?: MethodOptions,
): VerdictCase[] {
  const [checked, inferred = checked] = verdicts;
  return [
    [`${title}, checked`, subject(52, signature, source, options), checked],
    [`${title}, inferred`, subject(49, signature, source, options), inferred],
  ];
}

const inferred = (title: string, signature: string, source: string, verdict: string): VerdictCase => [
  title,
  subject(49, signature, source),
  verdict,
];
const either = (first: string, second: string, use: string) =>
  `iconst_0, ifeq other, ${first}, goto join, other: ${second}, join: ${use}, return`;
const SUBROUTINE = "jsr s, return, s: astore_0, ret 0";

// prettier-ignore
testVerdicts([
  ...both("an int as a reference", "m(I)LT;", "iload_0, areturn", ["Bad type on operand stack", "Expecting to find object/array"]),
  ...both("a reference as an int", "m(LT;)I", "iload_0, ireturn", ["Bad local variable type", "Register 0 contains wrong type"]),
  ...both("an unset local", "m()LT;", "aload_3, areturn", ["Bad local variable type", "uninitialized register 3"]),
  ...both("a local out of range", "m()V", "iconst_0, wide istore 8, return", ["table overflow", "Illegal local variable number"]),
  ...both("half of a long", "m(J)J", "iconst_0, istore_1, lload_0, lreturn", ["Bad local variable type", "Register pair 0/1"]),
  ...both("a long split on the stack", "m()V", "lconst_0, iconst_0, dup2, return", ["Bad type on operand stack", "Attempt to split"]),
  ...both("a long under two ints", "m()J", "iconst_0, iconst_0, lconst_0, dup2_x2, lreturn", [OK]),
  ...both("an empty stack", "m()V", "pop, return", ["Operand stack underflow", "empty stack"]),
  ...both("a full stack", "m()V", "lconst_0, return", ["Operand stack overflow", "Stack size too large"], { maxStack: 1 }),
  ...both("no end", "m()V", "nop", ["falls through code end", "Falling off the end"]),
  ...both("half an instruction", "m()V", "return, bytes 17 0", ["Bad instruction", "Code stops in the middle"]),
  ...both("a wide nop", "m()V", "wide nop 0, return", ["Bad instruction", "Illegal instruction found"]),
  ...both("a jump into an instruction", "m()V", "goto 1", ["Expecting a stackmap frame", "Illegal target"]),
  ...both("unsorted keys", "m(I)V", "iload_0, lookupswitch e 2=e 1=e, e: return", ["Bad lookupswitch", "Unsorted"], { frames: { e: "" } }),
  ...both("a wrong result", "m()V", "iconst_0, ireturn", ["does not expect a return value", "Wrong return type"]),
  ...both("a string as a constant of two slots", "m()V", "ldc a, ldc2_w #2, return", ["Illegal type at", "Illegal type in"]),

  ...both("a superclass as a subclass", `m(L${SUPERCLASS};)LT;`, "aload_0, areturn", ["Bad return type", "Wrong return type"]),
  ...both("anything as an interface", `m(L${OBJECT};)Ljava/lang/Runnable;`, "aload_0, areturn", [OK]),
  ...both("an array as Cloneable", "m([I)Ljava/lang/Cloneable;", "aload_0, areturn", [OK]),
  ...both("an array as another interface", "m([I)Ljava/lang/Runnable;", "aload_0, areturn", ["Bad return type", OK]),
  ...both("bytes as ints", "m([[B)[[I", "aload_0, areturn", ["Bad return type", "Wrong return type"]),
  ...both("ints as objects", `m([I)[L${OBJECT};`, "aload_0, areturn", ["Bad return type", "Wrong return type"]),
  ...both("arrays as objects", `m([[I)[L${OBJECT};`, "aload_0, areturn", [OK]),
  ...both("a reference from an array of ints", "m([I)V", "aload_0, iconst_0, aaload, return", ["in aaload", "array of objects"]),
  ...both("an element of null", "m()LT;", "aconst_null, iconst_0, aaload, areturn", [OK]),
  ...both("a thrown string", "m()V", "ldc a, athrow", ["Bad type on operand stack", "Can only throw"]),
  ...both("a caught string", "m()V", "a: return, h: return", ["Catch type", "catch_type"], { handlers: [`a h h ${STRING}`], frames: { h: "| top" } }),
  ...both("a class that is missing", "m(LGone;)LT;", "aload_0, areturn", ["NoClassDefFoundError: Gone"]),
  ...both("a missing class that need not be loaded", `m(LGone;)L${OBJECT};`, "aload_0, areturn", [OK]),

  ...both("an uninitialised result", "m()LT;", "new T, areturn", ["Bad return type", "Expecting to find object/array"]),
  ...both("another class's constructor", "m()V", `new T, invokespecial ${OBJECT} <init> ()V, return`, ["Call to wrong"]),
  ...both("constructing twice", "m(LT;)V", "aload_0, invokespecial T <init> ()V, return", ["Bad operand type", "unitialized object"]),
  ...both("no call of super()", "<init>()V", "return", ["Constructor must call super() or this()"]),
  ...both("an own field before super()", "<init>()V", `aload_0, iconst_0, putfield T own I, aload_0, aconst_null, ${SUPER_CONSTRUCTOR}, return`, [OK]),
  ...both("another field before super()", "<init>()V", "aload_0, iconst_0, putfield T other I, return", ["in putfield", "object/array"]),
  ...both("returning after super() threw", "<init>()V", `aload_0, aconst_null, a: ${SUPER_CONSTRUCTOR}, b: return, h: return`,
    ["Stack map does not match", "Constructor must call"], { handlers: ["a b h"], frames: { h: "| top" } }),
  ...both("a protected field of this class", "m(LT;)V", `aload_0, ${PROTECTED_FIELD}, return`, [OK]),
  ...both("a protected field of another", `m(L${SUPERCLASS};)V`, `aload_0, ${PROTECTED_FIELD}, return`, ["Bad access to protected data"]),
  ...both("a protected constructor", "m()V", `new ${SUPERCLASS}, aconst_null, ${SUPER_CONSTRUCTOR}, return`, ["Bad access to protected"]),
  ...both("an array's clone", "m([I)V", `aload_0, invokevirtual ${OBJECT} clone ()L${OBJECT};, return`, [OK]),
  ...both("invokespecial on a stranger", "i()V", `aload_0, invokespecial ${STRING} length ()I, return`, ["Bad invokespecial", "nonvirtual"]),
  ...both("a wrong argument count", "m(LT;)V", "aload_0, invokeinterface java/lang/Runnable run ()V 2, return", ["Inconsistent args"]),

  ...both("a stack map that lies", "m(I)LT;", "goto l, l: aload_0, areturn", ["Inconsistent stackmap frames", "Register 0"], { frames: { l: "T" } }),
  ...both("a handler that misses a store", "m(LT;)LT;", "a: iconst_0, istore_0, nop, b: aconst_null, areturn, h: aload_0, areturn",
    ["exception handler", "uninitialized register 0"], { handlers: ["a b h"], frames: { h: "T | top" } }),
  ...both("dead code", "m()V", "return, pop", ["Expecting a stack map frame", OK]),
  ...both("a subroutine", "m()V", SUBROUTINE, ["Bad instruction: a8", OK]),
  ["version 50 falls back on inference", subject(50, "m()V", SUBROUTINE), OK],
  ["and reports the first error if that fails too", subject(50, "m()V", "jsr s, s: ret 0"), "Bad instruction: a8"],
  ["but not after a broken stack map", subject(50, "m()V", "return", { codeAttributes: [["StackMapTable", [0, 1]]] }), "beyond the end"],
  ["nor when a lesser fault comes first", subject(50, "m()V", "return", { codeAttributes: [["StackMapTable", [0, 1, 253, 0, 0, 8, 0, 9, 99]]] }), "bad verification type"],

  inferred("classes merge into their superclass", "m(Ljava/lang/Long;Ljava/lang/Byte;)V", either("aload_0", "aload_1", "invokevirtual java/lang/Number intValue ()I"), OK),
  inferred("and no lower", "m(Ljava/lang/Long;Ljava/lang/Byte;)V", either("aload_0", "aload_1", "invokevirtual java/lang/Long intValue ()I"), "Incompatible object"),
  inferred("arrays merge by their elements", "m([Ljava/lang/Long;[Ljava/lang/Byte;)V", either("aload_0", "aload_1", "putstatic T f [Ljava/lang/Number;"), OK),
  inferred("stacks of different types", "m()V", either("iconst_0", "aconst_null", "pop"), "Mismatched stack types"),
  inferred("stacks of different heights", "m()V", either("iconst_0", "nop", "nop"), "Inconsistent stack height"),
  inferred("a subroutine keeps each caller's locals", "m(LT;)I", "jsr s, aload_0, iconst_0, istore_0, pop, jsr s, iload_0, ireturn, s: astore_1, ret 1", OK),
  inferred("unless it writes them", "m(LT;)LT;", "jsr s, aload_0, areturn, s: astore_1, iconst_0, istore_0, ret 1", "Register 0"),
  inferred("a dead call of a subroutine", "m()V", "jsr s, jsr end, jsr s, return, end: return, s: astore_0, ret 0", OK),
  inferred("nonsense after a dead call", "m()V", "jsr s, jsr end, jsr s, pop, return, end: return, s: astore_0, ret 0", "LinkageError: Illegal class file"),
  inferred("nonsense that nothing leads to", "m()V", "jsr s, return, jsr s, pop, return, s: astore_0, ret 0", OK),
  inferred("a recursive subroutine", "m()V", "s: jsr t, t: pop, jsr t, return", "Recursive call"),
  inferred("a loaded return address", "m()V", "jsr s, s: astore_0, aload_0, return", "Cannot load return address"),
  inferred("a stale return address", "m()V", "jsr s, ret 0, s: astore_0, ret 0", "Multiple returns"),
  inferred("an uninitialised object across a subroutine", "m()V", "new T, jsr s, invokespecial T <init> ()V, return, s: astore_0, ret 0", "unitialized"),
]);
