/**
 * The log of a compilation's questions. An entry is the question's number, its operands and its answer. The first symbol is
 * the compiled method; each other is defined by the first answer that gives it, which its fingerprint and variant follow.
 */
import type { Method } from "../../../classes/method.js";
import { ByteWriter } from "../../../wasm/byte-writer.js";
import { NumberReader } from "../../../wasm/number-reader.js";
import type { CompiledCode } from "../compiled-code.js";
import { areSame } from "../ir/lists.js";
import type { SymbolIndex } from "../ir/node.js";
import {
  type Answer,
  Inquiry,
  type Operand,
  QUESTION_LIST,
  QUESTION_NUMBERS,
  type QUESTIONS,
  type QuestionName,
  type Runtime,
} from "./questions.js";
import { type Binding, type Entity, fingerprintOf, holderOf, variantOf } from "./symbols.js";

/** An operand is `index * TAGS + tag`. A number follows its tag. */
const Tag = { number: 0, symbol: 1, text: 2 } as const;
const TAGS = 4;

type Operands<Name extends QuestionName> = (typeof QUESTIONS)[Name] extends (
  inquiry: Inquiry,
  ...operands: infer Rest
) => unknown
  ? Rest
  : never;

interface Asked {
  readonly operands: readonly Operand[];
  readonly answer: Answer | null;
  /** An earlier one of the same question, with the same hash. */
  readonly rival: Asked | null;
}

/** The symbols that a series of questions has defined so far. */
class Symbols extends Inquiry implements Binding {
  readonly entities: Entity[] = [];
  protected readonly indices = new Map<Entity, SymbolIndex>();

  /** Code must go when a class that it names is unloaded. */
  protected define(entity: Entity): void {
    this.indices.set(entity, this.entities.push(entity) - 1);
    const holder = holderOf(entity);
    if (!holder || holder.arena.isPermanent) return;
    this.dependencies.add(holder);
    // A question may collect, and a profile holds its classes only weakly.
    this.area.objects.handle(holder.arena.holder);
  }
}

/** The compiler's one way to read the VM. It notes every answer that the code may come to count on. */
export class VmInterface extends Symbols {
  readonly texts: string[] = [];
  readonly log = new ByteWriter(512);
  private readonly textIndices = new Map<string, number>();
  /** By a hash of the question and its first two operands. */
  private readonly answers = new Map<number, Asked>();

  constructor(
    runtime: Runtime,
    readonly method: Method,
  ) {
    super(runtime);
    this.writeDefinition(method);
  }

  ask<Name extends QuestionName>(name: Name, ...operands: Operands<Name>): ReturnType<(typeof QUESTIONS)[Name]> {
    return this.answer(QUESTION_NUMBERS[name], operands as Operand[]) as ReturnType<(typeof QUESTIONS)[Name]>;
  }

  /** The entity must be one that an answer gave. */
  symbolOf(entity: Entity): SymbolIndex {
    const index = this.indices.get(entity);
    if (index === undefined) throw new Error("the compiler used something of the VM's that it had not asked for");
    return index;
  }

  isKnown(entity: Entity): boolean {
    return this.indices.has(entity);
  }

  private answer(question: number, operands: Operand[]): Answer | null {
    const subject = this.symbolOf(operands[0] as Entity);
    const second = operands.length > 1 && typeof operands[1] === "number" ? operands[1] : 0;
    const hash = (((second << 10) ^ subject) << 5) | question;
    const rivals = this.answers.get(hash) ?? null;
    for (let asked = rivals; asked; asked = asked.rival) if (areSame(asked.operands, operands)) return asked.answer;
    const answer = QUESTION_LIST[question](this, ...operands);
    this.answers.set(hash, { operands, answer, rival: rivals });
    if (answer === null) return null;
    this.log.byte(question);
    for (const operand of operands) this.write(operand);
    if (typeof answer === "number" || this.isKnown(answer)) this.write(answer);
    else {
      this.log.unsigned(this.entities.length * TAGS + Tag.symbol);
      this.writeDefinition(answer);
    }
    return answer;
  }

  private writeDefinition(entity: Entity): void {
    this.define(entity);
    this.write(fingerprintOf(entity));
    this.log.unsigned(variantOf(entity));
  }

  private write(operand: Operand): void {
    const { log, textIndices } = this;
    if (typeof operand === "number") {
      log.byte(Tag.number);
      log.unsigned(operand >>> 0);
    } else if (typeof operand === "string") {
      if (!textIndices.has(operand)) textIndices.set(operand, this.texts.push(operand) - 1);
      log.unsigned(textIndices.get(operand)! * TAGS + Tag.text);
    } else log.unsigned(this.symbolOf(operand) * TAGS + Tag.symbol);
  }
}

/** Asks a compilation's questions again, for a method of this run. Null if any answer differs, as yet. */
export function bind(runtime: Runtime, method: Method, code: CompiledCode): Binding | null {
  const replay = new Replay(runtime, code);
  return replay.run(method) ? replay : null;
}

class Replay extends Symbols {
  private readonly log: NumberReader;

  constructor(
    runtime: Runtime,
    private readonly code: CompiledCode,
  ) {
    super(runtime);
    this.log = new NumberReader(code.questions);
  }

  run(method: Method): boolean {
    const { log } = this;
    if (!this.fitsDefinition(method)) return false;
    while (!log.isAtEnd) {
      const question = QUESTION_LIST[log.next()];
      const operands: Operand[] = [];
      for (let count = question.length - 1; count > 0; count--) operands.push(this.read()!);
      const answer = question(this, ...operands);
      if (answer === null) return false;
      const expected = this.read();
      if (expected === undefined ? typeof answer === "number" || !this.fitsDefinition(answer) : answer !== expected)
        return false;
    }
    return true;
  }

  /** The compiler took two symbols to be two things, so they must be here too. */
  private fitsDefinition(entity: Entity): boolean {
    if (this.indices.has(entity) || this.read() !== fingerprintOf(entity) || this.log.next() !== variantOf(entity))
      return false;
    this.define(entity);
    return true;
  }

  /** Undefined for a symbol that is yet to be defined. */
  private read(): Operand | undefined {
    const tagged = this.log.next();
    if (tagged === Tag.number) return this.log.next();
    return (tagged % TAGS === Tag.text ? this.code.texts : this.entities)[Math.floor(tagged / TAGS)];
  }
}
