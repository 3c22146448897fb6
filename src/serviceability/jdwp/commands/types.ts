import { modifiersOf } from "../../../classes/class-modifiers.js";
import type { Field } from "../../../classes/field.js";
import { ClassState, type JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { Access } from "../../../classfile/access-flags.js";
import { attributeBytes, findAttribute, localVariables, sourceFile, tableRows } from "../../../classfile/attributes.js";
import { ByteReader } from "../../../classfile/byte-reader.js";
import type { ClassFile } from "../../../classfile/class-file.js";
import { ConstantPool } from "../../../classfile/constant-pool.js";
import { decodeModifiedUtf8 } from "../../../classfile/modified-utf8.js";
import { genericSignature } from "../../../classfile/reflective-attributes.js";
import { initiatedClasses } from "../../instrument/natives.js";
import { fail } from "../constants.js";
import type { PacketReader } from "../packet-reader.js";
import { classStatusOf, typeSignatureOf } from "../registry.js";
import type { CommandSet, Exchange } from "../session.js";
import { storeField } from "./objects.js";
import { forEachLiveObject } from "./virtual-machine.js";
import { invokeStatic, newInstance } from "./invocation.js";

/** How the protocol marks a synthetic member. */
const SYNTHETIC = 0xf0000000;
const ACC_SUPER = 0x20;
/** The magic number, the version and `constant_pool_count`. */
const POOL_START = 10;

const fileOfType = (type: JavaClass): ClassFile => type.classFile ?? fail("absentInformation");

export const referenceTypeCommands = (): CommandSet => ({
  1: ({ input, out }) => out.text(typeSignatureOf(input.type())),
  2: ({ input, out }) => out.object(input.type().loader.arena.holder),

  3: function modifiers({ input, out }) {
    const type = input.type();
    out.int(modifiersOf(type) | (type.classFile ? type.accessFlags & ACC_SUPER : 0));
  },

  4: (exchange) => writeMembers(exchange, "fields", false),
  5: (exchange) => writeMembers(exchange, "methods", false),

  6: function getValues({ input, out }) {
    input.type();
    out.list(
      input.list(() => staticField(input)),
      ({ offset, descriptor }) => out.valueAt(offset, descriptor),
    );
  },

  7: ({ input, out }) => out.text(sourceFile(fileOfType(input.type())) ?? fail("absentInformation")),

  8: function nestedTypes({ input, out, env }) {
    const { name, loader } = input.type();
    const isNested = (type: JavaClass) =>
      type.name.startsWith(`${name}$`) && /^\d*[^\d$][^$]*$/.test(type.name.slice(name.length + 1));
    out.list(initiatedClasses(env.area, loader).filter(isNested), (type) => out.taggedType(type));
  },

  9: ({ input, out }) => out.int(classStatusOf(input.type())),

  10: function interfaces({ input, out }) {
    const type = input.type();
    out.list(type.isArray ? [] : type.interfaces, (each) => out.type(each));
  },

  11: ({ input, out }) => out.object(input.type().mirror.address),

  12: function sourceDebugExtension({ input, out }) {
    const file = fileOfType(input.type());
    const bytes = attributeBytes(file, file, "SourceDebugExtension") ?? fail("absentInformation");
    out.text(decodeModifiedUtf8(bytes, 0, bytes.length));
  },

  13: function signatureWithGeneric({ input, out }) {
    const type = input.type();
    out.text(typeSignatureOf(type)).text(type.classFile && genericSignature(type.file, type.file));
  },

  14: (exchange) => writeMembers(exchange, "fields", true),
  15: (exchange) => writeMembers(exchange, "methods", true),

  16: function instances({ input, out, env }) {
    const [wanted, limit] = [input.type(), input.int() || Infinity];
    if (limit < 0) fail("illegalArgument");
    const found: number[] = [];
    forEachLiveObject(env, (object, type) => type === wanted && found.length < limit && found.push(object));
    out.list(found, (object) => out.taggedObject(object));
  },

  17: function classFileVersion({ input, out }) {
    const { majorVersion, minorVersion } = fileOfType(input.type());
    out.int(majorVersion).int(minorVersion);
  },

  18: function constantPool({ input, out }) {
    const { bytes } = fileOfType(input.type());
    const reader = new ByteReader(bytes, POOL_START - 2);
    out.int(new ConstantPool(reader, "").count).bytes(bytes.subarray(POOL_START, reader.position));
  },

  19: ({ input, out, env }) => out.object(env.memory.word(input.type().module.slot)),
});

export const classTypeCommands = (): CommandSet => ({
  1: function superclass({ input, out }) {
    const type = input.type();
    out.type(type.isInterface ? null : type.superclass);
  },

  2: function setValues({ input }) {
    input.type();
    input.list(() => storeField(input, null, staticField(input)));
  },

  3: invokeStatic,
  4: newInstance,
});

export const arrayTypeCommands = (): CommandSet => ({
  1: function newArray({ input, out, env }) {
    const type = input.type();
    out.taggedObject(env.objects.newArray(type.isArray ? type : fail("invalidClass"), input.int()).address);
  },
});

export const methodCommands = (): CommandSet => ({
  1: function lineTable({ input, out }) {
    const { file, info, isAbstract } = input.typeAndMethod();
    if (!info.code) return isAbstract ? out.long(-1).long(-1).int(0) : fail("nativeMethod");
    const rows = tableRows(file, info.code, "LineNumberTable", (row) => [row.u2(), row.u2()]);
    return out
      .long(0)
      .long(info.code.bytecode.length - 1)
      .list(rows, ([bci, line]) => out.long(bci).int(line));
  },

  2: (exchange) => writeVariables(exchange, false),
  3: ({ input, out }) => out.bytes(input.typeAndMethod().info.code?.bytecode ?? new Uint8Array(0)),

  /** The frames of an obsolete method have 0 for its id. */
  4: function isObsolete({ input, out }) {
    input.type();
    out.byte(input.id() === 0);
  },

  5: (exchange) => writeVariables(exchange, true),
});

function staticField(input: PacketReader): Field {
  const field = input.field();
  return field.isStatic ? field : fail("invalidField");
}

function writeMembers({ input, out }: Exchange, kind: "fields" | "methods", withGeneric: boolean): void {
  const type = input.type();
  if (type.classFile && type.state === ClassState.loaded) fail("classNotPrepared");
  const members = !type.classFile
    ? []
    : kind === "methods"
      ? type.methods
      : type.fields.filter((each) => !each.isInjected);
  out.list<Method | Field>(members, (member) => {
    const { name, descriptor, info } = member;
    out.member(member).text(name).text(descriptor);
    if (withGeneric) out.text(genericSignature(type.file, info));
    out.int(info.accessFlags | (member.is(Access.synthetic) ? SYNTHETIC : 0));
  });
}

function writeVariables({ input, out }: Exchange, withGeneric: boolean): void {
  const method = input.typeAndMethod();
  const { file, info } = method;
  if (method.is(Access.native)) fail("nativeMethod");
  if (!info.code || !findAttribute(info.code, "LocalVariableTable")) fail("absentInformation");
  const generics = localVariables(file, info.code, "LocalVariableTypeTable");
  out.int(method.argumentSlots).list(localVariables(file, info.code), ({ start, length, name, descriptor, slot }) => {
    out.long(start).text(name).text(descriptor);
    if (withGeneric) out.text(generics.find((each) => each.start === start && each.slot === slot)?.descriptor ?? null);
    out.int(length).int(slot);
  });
}
