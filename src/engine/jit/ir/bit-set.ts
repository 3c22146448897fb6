/** A set of small numbers. */
export class BitSet {
  private readonly words: number[];

  constructor(sizeOrWords: number | number[]) {
    this.words = typeof sizeOrWords === "number" ? new Array<number>((sizeOrWords + 31) >>> 5).fill(0) : sizeOrWords;
  }

  has(member: number): boolean {
    return (this.words[member >>> 5] & (1 << member)) !== 0;
  }

  add(member: number): void {
    this.words[member >>> 5] |= 1 << member;
  }

  delete(member: number): void {
    this.words[member >>> 5] &= ~(1 << member);
  }

  copy(): BitSet {
    return new BitSet(this.words.slice());
  }

  addAll({ words }: BitSet): void {
    for (let i = 0; i < words.length; i++) this.words[i] |= words[i];
  }

  retainAll({ words }: BitSet): void {
    for (let i = 0; i < words.length; i++) this.words[i] &= words[i];
  }

  forEach(visit: (member: number) => void): void {
    for (let i = 0; i < this.words.length; i++) {
      for (let bits = this.words[i]; bits !== 0; bits &= bits - 1) visit(32 * i + 31 - Math.clz32(bits & -bits));
    }
  }
}
