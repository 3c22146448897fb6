/** A row of the flag table. */
export interface Flag<Value extends FlagValue = FlagValue> {
  /** HotSpot's name for the type, which `-XX:+PrintFlagsFinal` prints. */
  readonly type: "bool" | "int" | "uint" | "intx" | "uintx" | "uint64_t" | "size_t" | "double" | "ccstr" | "ccstrlist";
  readonly initial: Value;
  /** What it does here, as a sentence of docs/flags.md. */
  readonly meaning: string;
  readonly range?: readonly [min: number, max: number];
  /** It may be changed while the program runs, so its readers keep no copy. */
  readonly isManageable?: boolean;
  /** It states a fact about this VM, which libraries ask for. Another value is accepted as tuning, and dropped. */
  readonly isFixed?: boolean;
}

export type FlagValue = boolean | number | string;

export const bool = (initial: boolean, meaning: string): Flag<boolean> => ({ type: "bool", initial, meaning });

export function number(
  type: Exclude<Flag["type"], "bool" | "ccstr" | "ccstrlist">,
  initial: number,
  meaning: string,
  min = 0,
  max = Infinity,
): Flag<number> {
  return { type, initial, meaning, range: [min, max] };
}

export const size = (meaning: string): Flag<number> => number("size_t", 0, meaning);
export const percentage = (initial: number, meaning: string) => number("double", initial, meaning, 0, 100);
export const text = (meaning: string): Flag<string> => ({ type: "ccstr", initial: "", meaning });
/** Each use on the command line adds a line. */
export const lines = (meaning: string): Flag<string> => ({ type: "ccstrlist", initial: "", meaning });

export const manageable = <Value extends FlagValue>(flag: Flag<Value>): Flag<Value> => ({
  ...flag,
  isManageable: true,
});
export const fixed = <Value extends FlagValue>(flag: Flag<Value>): Flag<Value> => ({ ...flag, isFixed: true });
