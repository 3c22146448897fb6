import { ByteReader, formatError } from "../byte-reader.js";
import { Tag, type ConstantPool } from "../constant-pool.js";

/** A cursor that checks what it reads. In a `problem`, "%" stands for the offending number. */
export class FormatReader extends ByteReader {
  constructor(
    from: ByteReader,
    readonly pool: ConstantPool,
    /** The major version. */
    readonly version: number,
    /** The name that messages use: the expected one, until `this_class` has been read. */
    public className: string,
  ) {
    super(from.bytes, from.position);
  }

  fail(problem: string): never {
    throw formatError(`${problem} in class file ${this.className}`);
  }

  /** Fails unless `index` is that of a constant with the tag. */
  expect(index: number, tag: number, problem: string): number {
    if (this.pool.tag(index) !== tag) this.fail(problem.replace("%", String(index)));
    return index;
  }

  /** Reads the index of a constant with the tag. */
  index(tag: number, problem: string): number {
    return this.expect(this.u2(), tag, problem);
  }

  /** The same, where 0 is allowed too. */
  optionalIndex(tag: number, problem: string): number {
    const index = this.u2();
    return index === 0 ? 0 : this.expect(index, tag, problem);
  }

  expectLength(length: number, expected: number, problem: string): void {
    if (length !== expected) this.fail(problem.replace("%", String(length)));
  }

  /** Reads a table of attributes. `check` must read all of an attribute's contents, or skip them. */
  attributes(badName: string, check: (name: string, length: number) => void): void {
    for (let count = this.u2(); count > 0; count--) {
      this.need(6);
      check(this.pool.utf8(this.index(Tag.Utf8, badName)), this.u4());
    }
  }
}
