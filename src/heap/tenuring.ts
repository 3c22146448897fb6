import { Mark } from "../memory/object-layout.js";

/** What a minor collection left in the survivor space, and the threshold that follows from it. */
export interface Tenuring {
  readonly bytesByAge: readonly number[];
  readonly desiredSurvivorSize: number;
  /** The next minor collection promotes objects of this age or more. */
  readonly threshold: number;
  readonly maxThreshold: number;
}

/** Serial's rule: the threshold is the first age at which the survivors up to it fill over half their space. */
export function adaptTenuring(bytesByAge: readonly number[], survivorCapacity: number, maxThreshold: number): Tenuring {
  const desiredSurvivorSize = survivorCapacity / 2;
  let age = 1;
  for (let total = 0; age <= Mark.maxAge; age++) {
    total += bytesByAge[age];
    if (total > desiredSurvivorSize) break;
  }
  return { bytesByAge, desiredSurvivorSize, threshold: Math.min(age, maxThreshold), maxThreshold };
}
