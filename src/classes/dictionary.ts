import type { JavaClass } from "./java-class.js";
import type { MethodArea } from "./method-area.js";

/** A loader's classes by name. It holds records' addresses, so that a restored VM makes a view only for a class that is used. */
export class Dictionary {
  constructor(
    private readonly area: MethodArea,
    readonly addresses = new Map<string, number>(),
  ) {}

  has(name: string): boolean {
    return this.addresses.has(name);
  }

  get(name: string): JavaClass | undefined {
    const address = this.addresses.get(name);
    return address === undefined ? undefined : this.area.classAt(address);
  }

  set(name: string, type: JavaClass): void {
    this.addresses.set(name, type.address);
  }

  values(): JavaClass[] {
    return Array.from(this.addresses.values(), (address) => this.area.classAt(address));
  }
}
