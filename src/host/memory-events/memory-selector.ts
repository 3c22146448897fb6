import type { DescriptorTable } from "../descriptor-table.js";
import { Descriptor, POLLIN } from "../descriptor.js";
import { EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLLONESHOT, type Selector } from "../events.js";
import { HostError } from "../host-error.js";

interface Registration {
  readonly fd: number;
  readonly descriptor: Descriptor;
  readonly interest: number;
  readonly unwatch: () => void;
}

/** Invariant: every registration that is ready is among the candidates. */
export class MemorySelector extends Descriptor implements Selector {
  private readonly registrations = new Map<number, Registration>();
  private readonly candidates = new Set<Registration>();

  constructor(private readonly table: DescriptorTable) {
    super();
  }

  control(operation: number, fd: number, descriptor: Descriptor, interest: number): void {
    const old = this.registrations.get(fd);
    const isRegistered = old?.descriptor === descriptor;
    if (isRegistered === (operation === EPOLL_CTL_ADD)) throw new HostError(isRegistered ? "EEXIST" : "ENOENT");
    if (old !== undefined) this.remove(old);
    if (operation !== EPOLL_CTL_DEL) this.add(fd, descriptor, interest);
  }

  private add(fd: number, descriptor: Descriptor, interest: number): void {
    const nominate = () => {
      this.candidates.add(registration);
      this.notifyWatchers();
    };
    const registration = { fd, descriptor, interest, unwatch: descriptor.watch(nominate) };
    this.registrations.set(fd, registration);
    nominate();
  }

  private remove(registration: Registration): void {
    registration.unwatch();
    this.registrations.delete(registration.fd);
    this.candidates.delete(registration);
  }

  /** What was reported goes to the back, so that all get a turn. */
  collect(events: Int32Array): number {
    let count = 0;
    for (const registration of [...this.candidates]) {
      if (2 * count === events.length) break;
      const { fd, descriptor, interest } = registration;
      this.candidates.delete(registration);
      if (this.table.find(fd) !== descriptor) {
        this.remove(registration);
        continue;
      }
      const readiness = descriptor.readiness(interest & ~EPOLLONESHOT);
      if (readiness === 0) continue;
      events.set([readiness, fd], 2 * count++);
      if (interest & EPOLLONESHOT) registration.unwatch();
      else this.candidates.add(registration);
    }
    return count;
  }

  override readiness(interest: number): number {
    for (const each of this.candidates)
      if (each.descriptor.readiness(each.interest & ~EPOLLONESHOT)) return interest & POLLIN;
    return 0;
  }

  override close(): void {
    for (const registration of this.registrations.values()) this.remove(registration);
  }
}
