/**
 * The verifier's verdict follows from the class file and from what it learns of other classes, in the order in which it asks.
 * So a run that gets the same answers to the same questions may skip it, and has then loaded just what it would have.
 */
import type { Routine } from "../../control/routine.js";
import type { ClassLoader } from "../class-loader.js";
import type { JavaClass } from "../java-class.js";
import { loadClass } from "../loading/loading.js";
import type { Transcript } from "../passed-checks.js";

/** Verifies a class, and tells `onLoad` of each class that it has loaded. */
type Verification = (onLoad?: (name: string, type: JavaClass) => void) => Routine;

export function* verifyUnlessKnown(type: JavaClass, verify: Verification): Routine {
  const { passedChecks } = type.area;
  if (!passedChecks?.isOpen) return yield* verify();
  const known = passedChecks.find(type.fingerprint);
  if (known && (yield* replay(type, known))) return;
  const knowledge = new Knowledge();
  const transcript: (string | number)[] = [knowledge.start(type)];
  yield* verify((name, loaded) => transcript.push(name, knowledge.learn(loaded)));
  passedChecks.add(type.fingerprint, type.file, transcript);
}

/** Stops at the first answer that differs: the verifier would have come as far, but might go on in another way. */
function* replay(type: JavaClass, transcript: Transcript): Routine<boolean> {
  const { area, loader } = type;
  const knowledge = new Knowledge();
  if (transcript[0] !== knowledge.start(type)) return false;
  for (let at = 1; at < transcript.length; at += 2) {
    const name = transcript[at] as string;
    const loaded = loader.classes.get(name) ?? (yield* loadClass(area, loader, name));
    if (transcript[at + 1] !== knowledge.learn(loaded)) return false;
  }
  return true;
}

/**
 * A 52-bit hash of all that the verifier can see of some classes: their class files, their superclasses', and which of those
 * have the same loader. That settles every subtype relation and protected access that a verdict rests on.
 */
class Knowledge {
  private low = 1;
  private high = 1;
  private readonly loaders: ClassLoader[] = [];

  start(subject: JavaClass): number {
    // A hidden class's package is not its class file's to say.
    if (subject.isHidden) this.addText(subject.packageName);
    return this.learn(subject);
  }

  learn(type: JavaClass): number {
    for (let each: JavaClass | null = type; each; each = each.superclass) {
      this.addText(each.fingerprint);
      if (!this.loaders.includes(each.loader)) this.loaders.push(each.loader);
      this.add(this.loaders.indexOf(each.loader));
    }
    return (this.high >>> 12) * 2 ** 32 + (this.low >>> 0);
  }

  private addText(text: string): void {
    this.add(text.length);
    for (let index = 0; index < text.length; index++) this.add(text.charCodeAt(index));
  }

  private add(value: number): void {
    this.low = Math.imul(this.low ^ (this.low >>> 15) ^ value, 0x01000193);
    this.high = Math.imul(this.high ^ (this.high >>> 13) ^ value, 0x5bd1e995);
  }
}
