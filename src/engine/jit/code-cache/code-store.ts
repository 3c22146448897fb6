import type { ProgramCache } from "../../../cache/program-cache.js";
import type { Method } from "../../../classes/method.js";
import { ByteWriter } from "../../../wasm/byte-writer.js";
import type { Callee } from "../../../wasm/function-builder.js";
import { NumberReader } from "../../../wasm/number-reader.js";
import type { CompiledCode } from "../compiled-code.js";

const SECTION = "code";
const MAX_BYTES = 24 * 2 ** 20;
/** Of each entry point. A program may need one for each of its phases. */
const MAX_VERSIONS = 3;
/** The section is written again only if this run has added this share of what it held. */
const WORTHWHILE_SHARE = 0.03;

/** What the section starts with, as JSON. The code follows, and names its texts and callees by their places here. */
interface Directory {
  readonly texts: string[];
  readonly callees: Callee[];
  /** Each method's key, and where its versions start. The methods that were in use most recently come first. */
  readonly keys: string[];
  readonly starts: number[];
}

/** Keeps compiled code for a program's later runs. What it gives back must be bound before it is used, which checks it. */
export class CodeStore {
  private readonly directory: Directory = { texts: [], callees: [], keys: [], starts: [] };
  private readonly bytes: Uint8Array = new Uint8Array(0);
  private readonly starts = new Map<string, number>();
  /** The methods that this run has asked about or compiled, and their versions, the newest first. */
  private readonly current = new Map<string, CompiledCode[]>();
  private added = { count: 0, bytes: 0 };

  constructor(cache: ProgramCache) {
    cache.writeAtExit(SECTION, () =>
      this.added.count > WORTHWHILE_SHARE * this.starts.size ? this.encode() : undefined,
    );
    const section = cache.read(SECTION);
    if (!section) return;
    const from = new NumberReader(section);
    this.directory = JSON.parse(new TextDecoder().decode(from.sized())) as Directory;
    this.bytes = section.subarray(from.at);
    this.directory.keys.forEach((key, index) => this.starts.set(key, this.directory.starts[index]));
  }

  get isEmpty(): boolean {
    return this.starts.size === 0;
  }

  versionsOf(method: Method): CompiledCode[] {
    if (this.isEmpty) return [];
    const key = keyOf(method);
    return this.starts.has(key) ? this.versionsAt(key).slice() : [];
  }

  add(method: Method, code: CompiledCode): void {
    if ((this.added.bytes += code.instructions.length + code.stackMaps.length) > MAX_BYTES) return;
    const versions = this.versionsAt(keyOf(method));
    versions.unshift(code);
    const rivals = versions.filter(({ loopBci }) => loopBci === code.loopBci);
    if (rivals.length > MAX_VERSIONS) versions.splice(versions.indexOf(rivals[MAX_VERSIONS]), 1);
    this.added.count++;
  }

  private versionsAt(key: string): CompiledCode[] {
    const { current, starts } = this;
    if (!current.has(key)) current.set(key, starts.has(key) ? this.decode(starts.get(key)!) : []);
    return current.get(key)!;
  }

  private decode(start: number): CompiledCode[] {
    const { texts, callees } = this.directory;
    const from = new NumberReader(this.bytes, start);
    return from.vector(() => {
      const loopBci = from.next() - 1;
      return {
        loopBci: loopBci < 0 ? null : loopBci,
        questions: from.sized(),
        texts: from.vector(() => texts[from.next()]),
        localTypes: from.sized(),
        instructions: from.sized(),
        relocations: from.sized(),
        callees: from.vector(() => callees[from.next()]),
        stackMaps: from.sized(),
        safepoints: from.sized(),
        inlined: from.vector(() => from.next()),
        nodeCount: from.next(),
      };
    });
  }

  private encode(): Uint8Array {
    const directory: Directory = { texts: [], callees: [], keys: [], starts: [] };
    const out = new ByteWriter(this.bytes.length + 2 * this.added.bytes);
    const [textIndices, calleeIndices] = [new Map<string, number>(), new Map<string, number>()];
    const writeText = (text: string): void => {
      if (!textIndices.has(text)) textIndices.set(text, directory.texts.push(text) - 1);
      out.unsigned(textIndices.get(text)!);
    };
    const writeCallee = ({ name, parameters, result }: Callee): void => {
      if (!calleeIndices.has(name)) calleeIndices.set(name, directory.callees.push({ name, parameters, result }) - 1);
      out.unsigned(calleeIndices.get(name)!);
    };
    for (const key of new Set([...this.current.keys(), ...this.starts.keys()])) {
      if (out.length > MAX_BYTES) break;
      directory.keys.push(key);
      directory.starts.push(out.length);
      out.vector(this.versionsAt(key), (code) => {
        out.unsigned((code.loopBci ?? -1) + 1);
        out.appendSized(code.questions);
        out.vector(code.texts, writeText);
        for (const part of [code.localTypes, code.instructions, code.relocations]) out.appendSized(part);
        out.vector(code.callees, writeCallee);
        for (const part of [code.stackMaps, code.safepoints]) out.appendSized(part);
        out.vector(code.inlined, (number) => out.unsigned(number));
        out.unsigned(code.nodeCount);
      });
    }
    const head = new TextEncoder().encode(JSON.stringify(directory));
    const section = new ByteWriter(head.length + out.length + 8);
    section.appendSized(head);
    section.append(out.bytes);
    return section.bytes;
  }
}

/** A hidden class has another name in each run. Any other is named, which spares hashing it if it has no code. */
function keyOf({ holder, index }: Method): string {
  return `${index} ${holder.isHidden ? holder.fingerprint : holder.name}`;
}
