import { javaLang } from "../../control/java-error.js";
import type { Heap } from "../../heap/heap.js";
import { LibraryGlobals } from "../../memory/globals.js";
import type { Memory } from "../../memory/memory.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../../memory/object-layout.js";
import { alignUp } from "../../memory/record.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import { Handle } from "./handle.js";
import { Strings } from "./strings.js";

/** HotSpot's limit. */
const MAX_ARRAY_LENGTH = 2 ** 31 - 3;

/** Makes objects and handles for VM code. Whatever makes an object may collect, and throws `OutOfMemoryError` if it must. */
export class Objects {
  readonly null: Handle;
  readonly strings: Strings;
  /** The running thread's live handles. */
  handles: Handle[] = [];
  private readonly memory: Memory;

  constructor(
    private readonly area: MethodArea,
    readonly heap: Heap,
  ) {
    this.memory = area.memory;
    this.null = new Handle(area, 0);
    this.strings = new Strings(area, this);
  }

  get mirrorClassOffset(): number {
    return this.memory.int(LibraryGlobals.mirrorClassOffset);
  }

  handle(address: number): Handle {
    if (address === 0) return this.null;
    const handle = new Handle(this.area, address);
    this.handles.push(handle);
    return handle;
  }

  /** A handle for the reference stored at `slot`. */
  handleAt(slot: number): Handle {
    return this.handle(this.memory.word(slot));
  }

  /** Ends the handles made since `handles.length` was `mark`. */
  releaseHandles(mark: number): void {
    while (this.handles.length > mark) this.handles.pop();
  }

  /** An instance with default field values. No constructor runs, and the class is not initialised. */
  newInstance(type: JavaClass): Handle {
    return this.handle(this.allocate(type, type.word(ClassRecord.instanceSize)));
  }

  /** `type` is the array's class, or the name of one of the library's, such as `[I`. */
  newArray(type: JavaClass | string, length: number): Handle {
    const arrayClass = typeof type === "string" ? this.area.bootClass(type) : type;
    if (length < 0) throw javaLang("NegativeArraySizeException", String(length));
    if (length > MAX_ARRAY_LENGTH) throw this.area.outOfMemory("Requested array size exceeds VM limit");
    const size = ArrayHeader.end + length * (1 << arrayClass.word(ClassRecord.elementShift));
    const array = this.allocate(arrayClass, alignUp(size, OBJECT_ALIGNMENT));
    this.memory.setWord(array + ArrayHeader.length, length);
    return this.handle(array);
  }

  /** JVMS §6.5 multianewarray. */
  newMultiArray(type: JavaClass, lengths: readonly number[]): Handle {
    const negative = lengths.find((length) => length < 0);
    const array = this.newArray(type, negative ?? lengths[0]);
    const inner = lengths.slice(1);
    const mark = this.handles.length;
    for (let index = 0; inner.length > 0 && index < lengths[0]; index++) {
      array.setElement(index, this.newMultiArray(type.component!, inner));
      this.releaseHandles(mark);
    }
    return array;
  }

  /** An array of the given component type that holds `elements`. Texts become `String`s. */
  arrayOf(component: JavaClass | string, elements: readonly (Handle | string | null)[]): Handle {
    const type = typeof component === "string" ? this.area.bootClass(component) : component;
    const array = this.newArray(this.area.arrayOf(type), elements.length);
    elements.forEach((element, i) =>
      array.setElement(i, typeof element === "string" ? this.newString(element) : element),
    );
    return array;
  }

  /** `bytes` must not be a view of the heap. */
  newBytes(bytes: Uint8Array): Handle {
    const array = this.newArray("[B", bytes.length);
    this.memory.u8.set(bytes, array.address + ArrayHeader.end);
    return array;
  }

  newString(text: string): Handle {
    return this.strings.create(text);
  }

  /** The one `String` with these characters (JVMS §5.1). */
  intern(text: string): Handle {
    return this.strings.intern(text);
  }

  private allocate(type: JavaClass, size: number): number {
    const address = this.heap.allocate(size);
    if (address === 0) throw this.area.outOfMemory("Java heap space");
    this.memory.setWord(address + ObjectHeader.class, type.address);
    return address;
  }
}
