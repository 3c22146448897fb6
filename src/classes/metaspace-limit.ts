import { ClassRecord } from "../memory/metadata-layout.js";
import type { JavaClass } from "./java-class.js";
import type { MethodArea } from "./method-area.js";

/** The least that HotSpot takes for a class, beside what grows with its file. */
const CLASS_BYTES = 512;

/** Half of a class file is names, which HotSpot keeps elsewhere. */
const chargeFor = (fileLength: number): number => CLASS_BYTES + (fileLength >> 1);

/**
 * `-XX:MaxMetaspaceSize`. The number was chosen for HotSpot, whose records are smaller than ours, so a class is charged
 * a low estimate of what it takes there. The bootstrap loader's classes are free, as those of HotSpot's archive are.
 */
export class MetaspaceLimit {
  usedBytes = 0;
  private readonly charged = new WeakSet<JavaClass>();

  constructor(
    private readonly area: MethodArea,
    readonly maxBytes: number,
  ) {}

  /** Before a class is made. It may collect. */
  makeRoom(fileLength: number): void {
    const fits = () => this.usedBytes + chargeFor(fileLength) <= this.maxBytes;
    if (!fits()) this.area.objects.heap.collect("Metadata GC Clear Soft References", "last-ditch");
    if (!fits()) throw this.area.outOfMemory("Metaspace");
  }

  charge(type: JavaClass): void {
    this.charged.add(type);
    this.usedBytes += chargeFor(type.word(ClassRecord.classFileLength));
  }

  release(type: JavaClass): void {
    if (this.charged.has(type)) this.usedBytes -= chargeFor(type.word(ClassRecord.classFileLength));
  }
}
