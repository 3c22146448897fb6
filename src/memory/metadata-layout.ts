import { record, WORD } from "./record.js";

/** What the collector must know of a class's instances. */
export const ObjectKind = {
  instance: 0,
  referenceArray: 1,
  primitiveArray: 2,
  softReference: 3,
  weakReference: 4,
  finalReference: 5,
  phantomReference: 6,
} as const;

/** Superclasses this near to `Object` are found with one load. */
export const DISPLAY_DEPTH = 8;

/** Type information in the method area. Every object's header points at one. */
export const ClassRecord = record({
  kind: WORD,
  /** Bytes in an instance, header and alignment included. */
  instanceSize: WORD,
  /** For arrays: log2 of an element's size. */
  elementShift: WORD,
  /** For arrays: the bits of a value that `bastore` keeps. */
  elementMask: WORD,
  /** Points at a count, then that many offsets of reference fields. Omits a `Reference`'s referent. */
  referenceMap: WORD,
  /** The arena that holds this record. */
  arena: WORD,
  /** The address of the root slot that holds the `Class` object. */
  mirrorSlot: WORD,
  vtable: WORD,
  /** A hash table of `LookupEntry`, filled on demand, and its size in bytes less one entry. */
  lookup: WORD,
  lookupMask: WORD,
  /** Where subclasses' records name this class in their display; 0 if `lookup` must be asked instead. */
  displayOffset: WORD,
  display: DISPLAY_DEPTH * WORD,
  component: WORD,
  superclass: WORD,
  state: WORD,
  accessFlags: WORD,
  /** `ClassTrait` bits. */
  traits: WORD,
  /** Indexes the table of TypeScript views. */
  id: WORD,
  vtableLength: WORD,
  lookupCount: WORD,
  /** Where a subclass's fields may start. */
  fieldsEnd: WORD,
  /** Points at a count, then the records of the direct superinterfaces. */
  interfaces: WORD,
  arrayClass: WORD,
  /** For a primitive type and its wrapper class: the type's number, from 1. */
  primitive: WORD,
  /** For a primitive type: its wrapper class, once that is loaded. */
  wrapper: WORD,
  /** The complement of what `Class.getModifiers` gives, or 0 until it is first asked. */
  modifiers: WORD,
  nestHost: WORD,
  classFile: WORD,
  classFileLength: WORD,
  /** A `FieldRecord` for each field: those that it declares, then those that the VM injects. */
  fields: WORD,
  declaredFieldCount: WORD,
  /** A `MethodRecord` for each method. */
  methods: WORD,
  methodCount: WORD,
  /** A hash table of the records of both, and its number of words less one. 0 if it declares nothing. */
  members: WORD,
  membersMask: WORD,
  /** The run-time constant pool: a word for each entry, 0 until it is resolved. */
  constantPool: WORD,
  /** The id of the thread that runs `<clinit>`. */
  initializingThread: WORD,
  /** The class defined before this one in the same arena. */
  previous: WORD,
});

export const ClassTrait = {
  hidden: 1,
  finalizable: 2,
  primitive: 4,
  cloneable: 8,

  /** It or one of its superinterfaces declares a default method. */
  defaultMethods: 16,
  /** Its class file is the one of that name in the library's image. */
  fromImage: 32,
  /** Reflection's `MagicAccessorImpl`, or a subclass. */
  trustedAccessor: 64,
} as const;

/** Maps an interface method to the method selected for it, or a type to whether it is a supertype (1 or 0). */
export const LookupEntry = record({ key: WORD, value: WORD });

/** Records are 8-aligned and evenly spaced, so a key's slot comes from a multiplicative hash. */
export const LOOKUP_MULTIPLIER = 0x9e3779b1 | 0;
export const LOOKUP_SHIFT = 12;

/** How the records of fields and of methods start. */
const MEMBER = {
  /** The addresses of two Utf8 constants, each from its length on, and a hash of both. */
  name: WORD,
  descriptor: WORD,
  hash: WORD,
  accessFlags: WORD,
};
export const MemberRecord = record(MEMBER);

/** Field information in the method area. `offset` is the address of the variable if the field is static. */
export const FieldRecord = record({ ...MEMBER, offset: WORD, holder: WORD });

/** What an `invokedynamic` or a signature-polymorphic call was linked to: a method, and the root slot of its extra argument. */
export const CallSiteRecord = record({ method: WORD, appendixSlot: WORD });

/** Method information in the method area. */
export const MethodRecord = record({
  ...MEMBER,
  /** The index in the function table of the code to call. */
  entry: WORD,
  /** The executable copy of the bytecode; 0 before the first call. */
  bytecode: WORD,
  argumentBytes: WORD,
  localBytes: WORD,
  /** Locals, operand stack and the header of a callee's frame. */
  frameBytes: WORD,
  resultBytes: WORD,
  /** Rises with each interpreted call and loop iteration. */
  heat: WORD,
  /** `MethodTrait` bits. */
  traits: WORD,
  /** The offset of its slot in a vtable, or a `Dispatch` value. */
  vtableOffset: WORD,
  holder: WORD,
  /** Indexes the holder's methods. */
  index: WORD,
  /** For a native method: indexes the table of bound functions. */
  binding: WORD,
});

/** How a method without a vtable slot is selected. */
export const Dispatch = { direct: -1, lookup: -2 } as const;

export const MethodTrait = {
  synchronized: 1,
  static: 2,
  hasHandlers: 4,
  overridden: 8,
  sawException: 16,
} as const;

/** The metadata of one class loader or hidden class, which is freed all at once. */
export const ArenaRecord = record({
  /** The reference whose life decides the arena's: the loader or the hidden class's mirror. 0 if it lives for ever. */
  holder: WORD,
  /** The arena of the defining loader: itself, except for a hidden class. */
  loader: WORD,
  /** Lists of `Chunk`s: plain metadata, and references that the collector treats as roots. */
  chunks: WORD,
  rootChunks: WORD,
  lastClass: WORD,
});

export const Chunk = record({ next: WORD, size: WORD, used: WORD, padding: WORD });
