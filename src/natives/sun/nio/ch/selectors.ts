import type { DescriptorTable } from "../../../../host/descriptor-table.js";
import { Descriptor, POLLIN, WOULD_BLOCK } from "../../../../host/descriptor.js";
import { HostError } from "../../../../host/host-error.js";
import { nativesOf } from "../../../native-method.js";
import { descriptorOf } from "../../../os/descriptors.js";
import { ioException, reporting } from "../../../os/host-errors.js";
import { polling } from "../../../os/waiting.js";

const EPOLL_CTL_ADD = 1;
const EPOLL_CTL_DEL = 2;
const EPOLLONESHOT = 1 << 30;
export const POLLNVAL = 0x20;

/** The library asks how an event is laid out: here, a word of readiness and a word for the descriptor. */
const EVENT_SIZE = 8;
/** A `struct pollfd`: the descriptor, then 16 bits each of interest and readiness. */
const POLLFD_SIZE = 8;

interface Registration {
  readonly fd: number;
  readonly descriptor: Descriptor;
  readonly interest: number;
  readonly unwatch: () => void;
}

/** A level-triggered epoll(7). Invariant: every registration that is ready is among the candidates. */
class EPoll extends Descriptor {
  private readonly registrations = new Map<number, Registration>();
  private readonly candidates = new Set<Registration>();

  constructor(private readonly table: DescriptorTable) {
    super();
  }

  /** Gives an `errno`, or 0. */
  control(operation: number, fd: number, interest: number): number {
    const descriptor = this.table.find(fd);
    if (descriptor === undefined) return new HostError("EBADF").errno;
    const old = this.registrations.get(fd);
    const isRegistered = old?.descriptor === descriptor;
    if (isRegistered === (operation === EPOLL_CTL_ADD)) return new HostError(isRegistered ? "EEXIST" : "ENOENT").errno;
    if (old !== undefined) this.remove(old);
    if (operation !== EPOLL_CTL_DEL) this.add(fd, descriptor, interest);
    return 0;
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

  /** Fills `events` and gives their number. What was reported goes to the back, so that all get a turn. */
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

  /** One epoll may watch another, as the pollers of virtual threads do. */
  override readiness(interest: number): number {
    for (const each of this.candidates)
      if (each.descriptor.readiness(each.interest & ~EPOLLONESHOT)) return interest & POLLIN;
    return 0;
  }

  override close(): void {
    for (const registration of this.registrations.values()) this.remove(registration);
  }
}

export const ePollNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/EPoll", {
    "static eventSize()I": () => EVENT_SIZE,
    "static eventsOffset()I": () => 0,
    "static dataOffset()I": () => 4,
    "static create()I": ({ host: { descriptors } }) => descriptors.add(new EPoll(descriptors)),
    "static ctl(IIII)I"(env, self, operation, fd, interest) {
      const epoll = env.host.descriptors.find(self);
      return epoll instanceof EPoll ? epoll.control(operation, fd, interest) : new HostError("EBADF").errno;
    },
    "static wait(IJII)I"(env, self, address, capacity, timeoutMs) {
      const epoll = descriptorOf(env, self) as EPoll;
      const events = new Int32Array(env.memory.buffer, Number(address), 2 * capacity);
      return polling(env, [epoll], timeoutMs, () => epoll.collect(events));
    },
  }),
);

export const pollSelectorNatives = nativesOf("sun/nio/ch/PollSelectorImpl", {
  "static poll(JII)I"(env, address, count, timeoutMs) {
    const { view } = env.memory;
    const entries = Array.from({ length: count }, (_, index) => Number(address) + index * POLLFD_SIZE);
    const descriptorAt = (entry: number) => env.host.descriptors.find(view.getInt32(entry, true));
    const isReady = (entry: number) => {
      const readiness = descriptorAt(entry)?.readiness(view.getInt16(entry + 4, true)) ?? POLLNVAL;
      view.setInt16(entry + 6, readiness, true);
      return readiness !== 0;
    };
    const watched = entries.flatMap((entry) => descriptorAt(entry) ?? []);
    return polling(env, watched, timeoutMs, () => entries.filter(isReady).length);
  },
});

/** eventfd(2), as far as waking a selector needs it. */
class EventFlag extends Descriptor {
  private isSet = false;

  set(): void {
    this.isSet = true;
    this.notifyWatchers();
  }

  override read(): number {
    if (!this.isSet) return WOULD_BLOCK;
    this.isSet = false;
    return BigUint64Array.BYTES_PER_ELEMENT;
  }

  override readiness(interest: number): number {
    return this.isSet ? interest & POLLIN : 0;
  }
}

export const eventFdNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/EventFD", {
    "static eventfd0()I": (env) => env.host.descriptors.add(new EventFlag()),
    "static set0(I)I"(env, fd) {
      (descriptorOf(env, fd) as EventFlag).set();
      return BigUint64Array.BYTES_PER_ELEMENT;
    },
  }),
);
