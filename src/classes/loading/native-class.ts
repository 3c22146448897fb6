import type { ClassLoader } from "../class-loader.js";
import { initialize } from "../initialization.js";
import type { JavaClass } from "../java-class.js";
import { defineClass } from "./loading.js";
import type { MethodArea } from "../method-area.js";
import { Access } from "../../classfile/access-flags.js";
import type { NameAndType } from "../../classfile/constant-pool.js";
import type { Routine } from "../../control/routine.js";

const HEADER = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52];
const Tag = { utf8: 1, class: 7 } as const;

/** A class that has nothing but native methods, and so needs no bytecode. */
interface NativeClass {
  readonly name: string;
  readonly superclass?: string;
  readonly interfaces: readonly string[];
  readonly methods: readonly NameAndType[];
  readonly methodFlags: number;
}

const u2 = (value: number) => [value >> 8, value & 0xff];

/** JVMS §4.4.7. */
function modifiedUtf8(text: string): number[] {
  return text.split("").flatMap((character) => {
    const unit = character.charCodeAt(0);
    const tail = (shift: number) => 0x80 | ((unit >> shift) & 0x3f);
    if (unit > 0 && unit < 0x80) return [unit];
    return unit < 0x800 ? [0xc0 | (unit >> 6), tail(0)] : [0xe0 | (unit >> 12), tail(6), tail(0)];
  });
}

/** JVMS §4.1. */
function classFileOf({
  name,
  superclass = "java/lang/Object",
  interfaces,
  methods,
  methodFlags,
}: NativeClass): Uint8Array {
  const pool: number[][] = [];
  const utf8 = (text: string) => {
    const bytes = modifiedUtf8(text);
    return u2(pool.push([Tag.utf8, ...u2(bytes.length), ...bytes]));
  };
  const classNamed = (text: string) => u2(pool.push([Tag.class, ...utf8(text)]));
  const table = (entries: number[][]) => [...u2(entries.length), ...entries.flat()];
  const none = table([]);
  const body = [
    u2(Access.public | Access.final | Access.super | Access.synthetic),
    classNamed(name),
    classNamed(superclass),
    table(interfaces.map(classNamed)),
    none,
    table(
      methods.map((each) => [u2(methodFlags | Access.native), utf8(each.name), utf8(each.descriptor), none].flat()),
    ),
    none,
  ];
  return Uint8Array.from([HEADER, u2(pool.length + 1), ...pool, ...body].flat());
}

export function* defineNativeClass(area: MethodArea, loader: ClassLoader, shape: NativeClass): Routine<JavaClass> {
  const type = yield* defineClass(area, { loader, name: shape.name, bytes: classFileOf(shape), source: "JavaScript" });
  yield* initialize(type);
  return type;
}
