import { Tag } from "../constant-pool.js";
import { Version } from "../version.js";
import type { FormatReader } from "./format-reader.js";

/** Something that has attributes, and how messages speak of it. */
export interface Owner {
  /** Ends the complaint about a repeated attribute. */
  readonly suffix: string;
  /** Its name in complaints about `Synthetic` and `Deprecated`, if it can have those. */
  readonly noun: string | null;
  readonly badSignatureLength: string;
  readonly badSignatureIndex?: string;
}

const ANNOTATIONS = /^Runtime(?:Visible|Invisible)(?:Type)?Annotations$/;

/** The attributes of one class, field, method or record component. */
export class AttributeSet {
  private readonly seen: string[] = [];

  constructor(
    private readonly reader: FormatReader,
    private readonly owner: Owner,
  ) {}

  has(name: string): boolean {
    return this.seen.includes(name);
  }

  /** Notes an attribute that must not be repeated. */
  once(name: string, suffix = ""): void {
    if (this.has(name)) this.reader.fail(`Multiple ${name} attributes${suffix}`);
    this.seen.push(name);
  }

  /** Reads an attribute that is not particular to this kind of owner. Unknown ones are skipped (JVMS §4.7.1). */
  checkCommon(name: string, length: number): void {
    const { reader, owner } = this;
    if (owner.noun !== null && (name === "Synthetic" || name === "Deprecated")) {
      reader.expectLength(length, 0, `Invalid ${name} ${owner.noun} attribute length %`);
    } else if (reader.version >= Version.java5 && name === "Signature") {
      this.once(name, owner.suffix);
      reader.expectLength(length, 2, owner.badSignatureLength);
      reader.index(Tag.Utf8, owner.badSignatureIndex ?? "Invalid Signature attribute at constant pool index %");
    } else {
      if (reader.version >= Version.java5 && ANNOTATIONS.test(name)) this.once(name, owner.suffix);
      reader.skip(length);
    }
  }
}
