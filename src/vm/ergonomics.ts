// What the flags come to, on a machine of a given size.
import { type FlagName, type Flags, isGiven, setFlag } from "../flags/flags.js";
import { type HeapOptions, INITIAL_OLD_SIZE, INITIAL_YOUNG_SIZE } from "../heap/heap-options.js";
import { HEAP_ALIGNMENT } from "../heap/sizing.js";
import { GB, MAX_HEAP_SIZE, MB } from "../memory/address-map.js";
import { alignUp } from "../memory/record.js";

/** On a small machine, HotSpot's largest heap is `MinRAMPercentage` of memory until that reaches this size. */
const SMALL_HEAP_SIZE = (96 * MB * 13) / 10;
/** Unless it is asked for more, the heap leaves this much of the address map's room to off-heap memory. */
const LARGEST_DEFAULT_HEAP = 2 * GB;

const RAM_FLAGS: readonly FlagName[] = ["MaxRAM", "MaxRAMPercentage", "MaxRAMFraction"];

/** Works out the sizes that were not given, and notes them in the flags. */
export function settleHeap(flags: Flags, physicalMemory: number): HeapOptions {
  const settle = (name: "MaxRAM" | "MaxHeapSize" | "InitialHeapSize", size: number) => {
    setFlag(flags, name, size, flags.origins.get(name) ?? "ergonomic");
    return size;
  };
  const memory = settle("MaxRAM", flags.MaxRAM || physicalMemory);
  const share = (which: "Max" | "Min" | "Initial") => {
    const [percentage, fraction] = [`${which}RAMPercentage`, `${which}RAMFraction`] as const;
    const usesFraction = isGiven(flags, fraction) && !isGiven(flags, percentage);
    return Math.floor(usesFraction ? memory / flags[fraction] : (memory * flags[percentage]) / 100);
  };
  const heapSize = (size: number) => alignUp(Math.min(size, MAX_HEAP_SIZE), HEAP_ALIGNMENT);

  const askedInitial = Math.max(flags.InitialHeapSize, flags.MinHeapSize);
  const fitting = share("Min") < SMALL_HEAP_SIZE ? share("Min") : Math.max(share("Max"), SMALL_HEAP_SIZE);
  const bound = RAM_FLAGS.some((name) => isGiven(flags, name)) ? Infinity : LARGEST_DEFAULT_HEAP;
  const defaultMax = Math.max(Math.min(fitting, bound, flags.ErgoHeapSizeLimit || Infinity), askedInitial);
  const maxSize = settle("MaxHeapSize", heapSize(flags.MaxHeapSize || defaultMax));
  const initialSize = Math.min(flags.InitialHeapSize || Math.max(askedInitial, share("Initial")), maxSize);
  settle("InitialHeapSize", heapSize(initialSize || Math.min(INITIAL_YOUNG_SIZE + INITIAL_OLD_SIZE, maxSize)));
  return {
    maxSize,
    initialSize: initialSize || undefined,
    youngSize: flags.MaxNewSize || undefined,
    survivorRatio: flags.SurvivorRatio,
    maxTenuringThreshold: flags.MaxTenuringThreshold,
    stressInterval: flags.StressGCInterval || Number(flags.StressGC),
    verify: flags.VerifyHeap,
  };
}
