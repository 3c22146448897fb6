import { parseClassFile } from "../../src/classfile/parser.js";
import { ACCEPTED, ClassWorld } from "../../test/support/class-world.js";
import { walkSlots } from "../../test/support/slot-walk.js";
import { Random } from "../random-programs/random.js";
import { CRASHED, judge, type NamedClass } from "./judge.js";
import { mutate } from "./mutations.js";
import { readClasses } from "./seeds.js";

/** From worst to best. */
type Agreement = "crash" | "wrongly accepted" | "wrongly rejected" | "other error" | "no verdict" | "same";

export interface Comparison extends NamedClass {
  readonly seed: number;
  readonly expected: string;
  readonly actual: string;
  readonly agreement: Agreement;
}

export const isFailure = ({ agreement }: Comparison) => agreement === "crash" || agreement.startsWith("wrongly");

/** Errors that come from creating a class, which only a whole VM does. */
const DERIVATION_ERROR = /^(IncompatibleClassChangeError|IllegalAccessError)/;
const WALK_STEPS = 50;

export class MutantComparer {
  private readonly originals: NamedClass[];
  private readonly world: ClassWorld;

  /** `judgeFolder` is where `compileJudge` wrote. */
  constructor(
    private readonly judgeFolder: string,
    private readonly seedFolder: string,
  ) {
    const classes = readClasses(seedFolder);
    this.originals = Array.from(classes, ([name, bytes]) => ({ name, bytes }));
    this.world = new ClassWorld(classes);
  }

  /** Each seed decides one mutant. Without `wholeVm`, only the format checks, the verifier and the slot analysis run. */
  async compare(seeds: readonly number[], wholeVm: boolean): Promise<Comparison[]> {
    const mutants = seeds.map((seed) => {
      const random = new Random(seed);
      const { name, bytes } = random.pick(this.originals);
      return { seed, name, bytes: mutate(parseClassFile(bytes), random) };
    });
    const ask = (vm: "HotSpot" | "Dalgona") => judge(vm, mutants, this.judgeFolder, this.seedFolder);
    const expected = await ask("HotSpot");
    const actual = wholeVm ? await ask("Dalgona") : mutants.map((mutant) => this.verdict(mutant));
    return mutants.map((mutant, at) => {
      const hasNoVerdict = expected[at].startsWith(CRASHED) || (!wholeVm && DERIVATION_ERROR.test(expected[at]));
      const agreement = agreementOf(expected[at], actual[at], hasNoVerdict);
      return { ...mutant, expected: expected[at], actual: actual[at], agreement };
    });
  }

  private verdict({ name, bytes }: NamedClass): string {
    try {
      return this.world.verdict(name, bytes, (file) => {
        for (const method of file.methods) if (method.code) walkSlots(file, method, new Random(1), WALK_STEPS);
      });
    } catch (error) {
      return `${CRASHED}: ${(error as Error).stack}`;
    }
  }
}

function agreementOf(expected: string, actual: string, hasNoVerdict: boolean): Agreement {
  if (actual.startsWith(CRASHED)) return "crash";
  if (hasNoVerdict) return "no verdict";
  if (expected === actual) return "same";
  return actual === ACCEPTED ? "wrongly accepted" : expected === ACCEPTED ? "wrongly rejected" : "other error";
}
