import { ClassState } from "../../classes/java-class.js";
import { Access } from "../../classfile/access-flags.js";
import { arraySize } from "../../heap/generated-code.js";
import { ClassRecord, ClassTrait, ObjectKind } from "../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../memory/object-layout.js";
import { load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { type Builder, classOf, fixedWord } from "../instructions/builder.js";
import { bumpAllocate, clear, MAX_LENGTH } from "../stubs/allocation.js";
import { helper } from "../stubs/helper.js";
import { moveBytes } from "./array-copy.js";
import { deferIf, intrinsicsOf } from "./intrinsic.js";
import { mirrored } from "./objects.js";

/** Gives null if the class is not initialised. */
const newInstance = helper("newInstance", "I>A", "allocates", (f, type) => {
  f.returnIf(load(type, ClassRecord.state).ne(ClassState.initialized), 0);
  const object = f.local();
  const size = f.let(load(type, ClassRecord.instanceSize));
  bumpAllocate(f, object, type, size, (isFull) => f.returnIf(isFull, 0));
  clear(f, object.add(ObjectHeader.end), object.add(size));
  f.return(object);
});

/** Gives null for all but arrays and plain `Cloneable`s. The copy is in Eden, so it needs no write barrier. */
const cloneObject = helper("cloneObject", "A>A", "allocates", (f, original) => {
  const type = f.let(load(original, ObjectHeader.class));
  const size = f.local();
  f.if(
    load(type, ClassRecord.component),
    () => {
      const length = load(original, ArrayHeader.length);
      f.returnIf(length.above(MAX_LENGTH), 0);
      f.set(size, arraySize(length, load(type, ClassRecord.elementShift)));
    },
    () => {
      const traits = load(type, ClassRecord.traits).and(ClassTrait.cloneable | ClassTrait.finalizable);
      f.returnIf(traits.ne(ClassTrait.cloneable).or(load(type, ClassRecord.kind).ne(ObjectKind.instance)), 0);
      f.set(size, load(type, ClassRecord.instanceSize));
    },
  );
  const copy = f.local();
  bumpAllocate(f, copy, type, size, (isFull) => f.returnIf(isFull, 0));
  moveBytes(f, copy.add(ObjectHeader.end), original.add(ObjectHeader.end), f.let(size.sub(ObjectHeader.end)));
  f.return(copy);
});

export const CREATION_HELPERS = [newInstance, cloneObject];

function unlessNull(b: Builder, object: Value): Value {
  deferIf(b, object.isZero());
  return object;
}

/** Every lambda that captures is made here, with a constant class. */
function allocateInstance(b: Builder, _: Value, mirror: Value): Value {
  const type = mirrored(b, unlessNull(b, mirror));
  // Array classes and primitive types are abstract too.
  const isAbstract = fixedWord(b, type, ClassRecord.accessFlags).and(Access.abstract | Access.interface);
  deferIf(b, isAbstract.or(type.eq(classOf(b, mirror))));
  // This state is the last, so it is as good as fixed.
  const isReady = fixedWord(b, type, ClassRecord.state).eq(ClassState.initialized);
  return b.isKnown(isReady.and(isAbstract.isZero())) ? b.allocate(type) : unlessNull(b, b.call(newInstance, type));
}

export const CREATION_INTRINSICS = [
  ...intrinsicsOf("java/lang/Object", {
    "clone()Ljava/lang/Object;": (b, object) => unlessNull(b, b.call(cloneObject, object)),
  }),
  ...intrinsicsOf("jdk/internal/misc/Unsafe", {
    "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;": allocateInstance,
  }),
];
