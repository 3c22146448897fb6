/** First in, first out. A monitor may have 100,000 virtual threads waiting, so leaving the queue moves nobody. */
export class WaitQueue<Waiter> {
  size = 0;
  /** Those who have left are null. All before `head` have. */
  private places: (Waiter | null)[] = [];
  private head = 0;

  add(waiter: Waiter): void {
    this.places.push(waiter);
    this.size++;
  }

  /** Removes the first who `qualifies`. */
  take(qualifies?: (waiter: Waiter) => boolean): Waiter | undefined {
    for (let place = this.head; place < this.places.length; place++) {
      const waiter = this.places[place];
      if (waiter === null || (qualifies && !qualifies(waiter))) continue;
      this.vacate(place);
      return waiter;
    }
    return undefined;
  }

  /** Says whether the waiter was there. */
  remove(waiter: Waiter): boolean {
    const place = this.places.indexOf(waiter, this.head);
    if (place >= 0) this.vacate(place);
    return place >= 0;
  }

  private vacate(place: number): void {
    this.places[place] = null;
    while (this.places[this.head] === null) this.head++;
    if (2 * --this.size >= this.places.length) return;
    this.places = this.places.filter((waiter) => waiter !== null);
    this.head = 0;
  }
}
