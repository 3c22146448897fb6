/** A seeded source of choices: the same seed always gives the same ones. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** An integer from 0 up to, but not including, `limit`. A counter is scrambled by multiplying and shifting. */
  below(limit: number): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** From `least` to `most` items. */
  list<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  /** Runs one of the options, each as likely as its weight says. */
  choose<Result>(...options: (readonly [weight: number, make: () => Result])[]): Result {
    let ticket = this.below(options.reduce((sum, [weight]) => sum + weight, 0));
    return options.find(([weight]) => (ticket -= weight) < 0)![1]();
  }
}
