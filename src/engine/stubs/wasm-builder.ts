import { markCard } from "../../heap/generated-code.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { ObjectHeader } from "../../memory/object-layout.js";
import { constant, int, load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import type { Builder, Helper, Place } from "../instructions/builder.js";
import { Service } from "../linkage.js";
import { bumpAllocate, clear } from "./allocation.js";
import { isSubtype } from "./lookup.js";

/** Turns a meaning straight into Wasm. Subclasses say where its slow paths lead. */
export abstract class WasmBuilder implements Builder {
  constructor(readonly f: FunctionBuilder) {}

  abstract slowIf(condition: Value, service: Service, ...operands: Value[]): void;

  surpriseIf(condition: Value): void {
    this.slowIf(condition, Service.resolve);
  }

  temporary(type: ValueType = ValueType.i32): Local {
    return this.f.local(type);
  }

  /** Computes a value now. */
  keep(value: Value): Value {
    const local = this.temporary(value.type);
    this.f.set(local, value);
    return local;
  }

  constant(type: ValueType, value: number | bigint): Value {
    return constant(type, value);
  }

  int(value: number): Value {
    return int(value);
  }

  null(): Value {
    return int(0);
  }

  load(place: Place): Value {
    return this.keep(load(addressOf(place), place.offset, place.kind.load));
  }

  store(place: Place, value: Value): void {
    this.f.store(addressOf(place), place.offset ?? 0, value, place.kind.store);
    if (place.kind.isReference) markCard(this.f, addressOf(place).add(place.offset ?? 0));
  }

  call(helper: Helper, ...args: Value[]): Value {
    const result = this.f.call(helper, ...args);
    if (result.type !== ValueType.none) return this.keep(result);
    this.f.run(result);
    return result;
  }

  choose(condition: Value, ifTrue: () => Value, ifFalse: () => Value): Value {
    let result: Local | undefined;
    const assign = (compute: () => Value) => (): void => {
      const value = compute();
      this.f.set((result ??= this.temporary(value.type)), value);
    };
    this.f.if(condition, assign(ifTrue), assign(ifFalse));
    return result!;
  }

  isKnown(): boolean {
    return false;
  }

  allocate(type: Value): Value {
    const object = this.temporary();
    const size = this.keep(load(type, ClassRecord.instanceSize));
    bumpAllocate(this.f, object, type, size, (isFull) => this.slowIf(isFull, Service.newInstance, type));
    clear(this.f, object.add(ObjectHeader.end), object.add(size));
    return object;
  }

  isSubtype(subtype: Value, supertype: Value): Value {
    return this.call(isSubtype, subtype, supertype);
  }

  sign(isPositive: Value, isNegative: Value): Value {
    return isPositive.sub(isNegative);
  }

  /** An interpreted frame keeps all that it holds. */
  keepAlive(): void {}
}

function addressOf({ base, index, shift }: Place): Value {
  return index ? base.add(shift ? index.shl(shift) : index) : base;
}
