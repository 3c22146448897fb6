import type { Forward } from "../../heap/roots.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import type { SavedArea } from "../saved-area.js";
import type { Handle } from "./handle.js";
import type { Objects } from "./objects.js";

/** The values of `String.coder`. */
const LATIN1 = 0;
const UTF16 = 1;

/** `String.fromCharCode` takes its characters as arguments, of which there is a limit. */
const CHARACTERS_AT_ONCE = 8192;
/** Up to this many are quicker one by one. V8 keeps so short a text flat. */
const FEW_CHARACTERS = 12;
const RECENT_PLACES = 2 ** 15;

interface Layout {
  readonly type: JavaClass;
  readonly byteArray: JavaClass;
  readonly value: number;
  readonly coder: number;
}

/** Converts between texts and `java.lang.String`, unpaired surrogates included, and keeps the interned strings. */
export class Strings {
  /** The table holds its strings weakly. A text leads to its place in `interned`, which the collector sweeps. */
  private readonly places = new Map<string, number>();
  private interned: number[] = [];
  private texts: string[] = [];
  /** By a hash of its bytes: where a string was last found. It is only a guess. */
  private recentPlaces: Int32Array | null = null;
  private layout: Layout | null = null;

  constructor(
    private readonly area: MethodArea,
    private readonly objects: Objects,
  ) {}

  create(text: string): Handle {
    const { memory } = this.area;
    const { type, byteArray, value, coder } = this.stringLayout();
    let bits = 0;
    for (let i = 0; i < text.length; i++) bits |= text.charCodeAt(i);
    const encoding = bits > 0xff ? UTF16 : LATIN1;
    const bytes = this.objects.newArray(byteArray, text.length << encoding);
    const units = encoding === UTF16 ? memory.u16 : memory.u8;
    const start = (bytes.address + ArrayHeader.end) >>> encoding;
    for (let i = 0; i < text.length; i++) units[start + i] = text.charCodeAt(i);
    const string = this.objects.newInstance(type);
    memory.setReference(string.address + value, bytes.address);
    memory.u8[string.address + coder] = encoding;
    return string;
  }

  read(string: number, maxLength = Infinity): string {
    const { memory } = this.area;
    const { value, coder } = this.stringLayout();
    const bytes = memory.word(string + value);
    const encoding = memory.u8[string + coder];
    const units = encoding === UTF16 ? memory.u16 : memory.u8;
    const start = (bytes + ArrayHeader.end) >>> encoding;
    const end = start + Math.min(memory.int(bytes + ArrayHeader.length) >>> encoding, maxLength);
    let text = "";
    if (end - start <= FEW_CHARACTERS) {
      for (let at = start; at < end; at++) text += String.fromCharCode(units[at]);
      return text;
    }
    for (let at = start; at < end; at += CHARACTERS_AT_ONCE) {
      text += Reflect.apply(
        String.fromCharCode,
        null,
        units.subarray(at, Math.min(at + CHARACTERS_AT_ONCE, end)),
      ) as string;
    }
    return text;
  }

  /** `candidate` becomes the interned string if there is none yet. */
  intern(text: string, candidate?: Handle): Handle {
    const place = this.places.get(text);
    if (place !== undefined) return this.objects.handle(this.interned[place]);
    const string = candidate ?? this.create(text);
    this.places.set(text, this.interned.length);
    this.interned.push(string.address);
    this.texts.push(text);
    return string;
  }

  /** The same for a `String`. Parsers intern the same few names again and again, and those are found without making a text. */
  internString(string: Handle): Handle {
    const { memory } = this.area;
    const { value, coder } = this.stringLayout();
    const bytes = memory.word(string.address + value);
    const length = memory.int(bytes + ArrayHeader.length);
    let hash = 0;
    for (let at = ArrayHeader.end; at < ArrayHeader.end + length; at++)
      hash = (Math.imul(hash, 31) + memory.u8[bytes + at]) | 0;
    const recent = (this.recentPlaces ??= new Int32Array(RECENT_PLACES));
    const candidate = this.interned.at(recent[hash & (RECENT_PLACES - 1)]);
    if (candidate && memory.u8[candidate + coder] === memory.u8[string.address + coder]) {
      const other = memory.word(candidate + value);
      let isSame = memory.int(other + ArrayHeader.length) === length;
      for (let at = ArrayHeader.end; isSame && at < ArrayHeader.end + length; at++)
        isSame = memory.u8[bytes + at] === memory.u8[other + at];
      if (isSame) return this.objects.handle(candidate);
    }
    const { text } = string;
    const interned = this.intern(text, string);
    recent[hash & (RECENT_PLACES - 1)] = this.places.get(text)!;
    return interned;
  }

  save(): SavedArea["strings"] {
    return { texts: this.texts, interned: this.interned };
  }

  restore(saved: SavedArea["strings"]): void {
    ({ texts: this.texts, interned: this.interned } = saved);
    this.texts.forEach((text, place) => this.places.set(text, place));
  }

  updateWeak(forward: Forward): void {
    const { interned, texts, places } = this;
    for (let place = interned.length - 1; place >= 0; place--) {
      if ((interned[place] = forward(interned[place])) !== 0) continue;
      // The last entry, which is already up to date, fills the gap.
      const text = texts[place];
      places.set((texts[place] = texts[texts.length - 1]), place);
      interned[place] = interned[interned.length - 1];
      places.delete(text);
      texts.pop();
      interned.pop();
    }
  }

  private stringLayout(): Layout {
    if (this.layout) return this.layout;
    const type = this.area.bootClass("java/lang/String");
    const byteArray = this.area.bootClass("[B");
    return (this.layout = { type, byteArray, value: type.field("value").offset, coder: type.field("coder").offset });
  }
}
