/** An object literal without methods. It is data, where an object with methods implements an interface. */
export function isPlainData(value: object): value is Record<string, unknown> {
  const prototype = Object.getPrototypeOf(value) as object | null;
  const isLiteral = prototype === null || prototype === Object.prototype;
  return isLiteral && Object.values(value).every((member) => typeof member !== "function");
}

/** As in JSON, a property that is `undefined` is left out. */
export function entriesOf(value: ReadonlyMap<unknown, unknown> | Record<string, unknown>): [unknown, unknown][] {
  return value instanceof Map ? [...value] : Object.entries(value).filter(([, member]) => member !== undefined);
}

/** An assignment would take `__proto__` for the prototype. */
export function defineEntry(object: object, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
