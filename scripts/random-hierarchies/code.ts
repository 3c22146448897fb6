import { Access } from "../../src/classfile/access-flags.js";
import { Version } from "../../src/classfile/version.js";
import type { ClassAssembler } from "../../test/support/assembler.js";

/** The body of a method, in the assembler's language, with its handlers and stack map frames. */
export class Code {
  private readonly lines: string[] = [];
  private readonly handlers: string[] = [];
  private readonly frames: Record<string, string> = {};
  private labels = 0;

  add(...lines: string[]): this {
    this.lines.push(...lines);
    return this;
  }

  newLabel(): string {
    return `L${this.labels++}`;
  }

  /** Places a label. One that is jumped to needs a frame, and no two of those may be at one place. */
  place(label: string, frame?: string): string {
    this.lines.push(`${label}:`);
    if (frame !== undefined) this.frames[label] = frame;
    return label;
  }

  addHandler(start: string, end: string, handler: string, caught = ""): void {
    this.handlers.push(`${start} ${end} ${handler} ${caught}`);
  }

  /** Java 6's class files may go without frames, and are then verified by inference (JVMS §4.10). */
  define(
    file: ClassAssembler,
    name: string,
    descriptor: string,
    version: number,
    flags = Access.public | Access.static,
  ) {
    const source = this.lines.join("\n");
    const frames = version < Version.java6 || /\bret\b/.test(source) ? undefined : this.frames;
    const maxLocals = source.includes("wide") ? 300 : 20;
    file.method(name, descriptor, source, { flags, handlers: this.handlers, frames, maxStack: 32, maxLocals });
  }
}
