/**
 * A Java exception that VM code wants thrown, named but not yet on the heap. Any layer may throw one;
 * the engine constructs the object where control returns to Java. It is no `Error`: a JavaScript trace would be wasted work.
 */
export class JavaError {
  constructor(
    /** In internal form, such as `java/lang/ClassFormatError`. */
    readonly className: string,
    readonly message: string | null = null,
    readonly cause: HeapReference | null = null,
  ) {}
}

/** An object's current address, which the collector keeps up to date. */
export interface HeapReference {
  readonly address: number;
}

/** A `JavaError` for a class in `java.lang`. */
export function javaLang(simpleName: string, message: string | null = null): JavaError {
  return new JavaError(`java/lang/${simpleName}`, message);
}
