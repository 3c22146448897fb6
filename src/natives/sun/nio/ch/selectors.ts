import type { Selector } from "../../../../host/events.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { offsetOf } from "../../../os/c-memory.js";
import { descriptorOf } from "../../../os/descriptors.js";
import { errnoOf, ioException, reporting } from "../../../os/host-errors.js";
import { polling } from "../../../os/waiting.js";

export const POLLNVAL = 0x20;

/** The library asks how an event is laid out: here, a word of readiness and a word for the descriptor. */
const EVENT_SIZE = 8;
/** A `struct pollfd`: the descriptor, then 16 bits each of interest and readiness. */
const POLLFD_SIZE = 8;
const COUNT_OF_ONE = new Uint8Array(BigUint64Array.of(1n).buffer);

const selectorOf = (env: NativeEnv, fd: number) => descriptorOf(env, fd) as Selector;

export const ePollNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/EPoll", {
    "static eventSize()I": () => EVENT_SIZE,
    "static eventsOffset()I": () => 0,
    "static dataOffset()I": () => 4,
    "static create()I": ({ host }) => host.descriptors.add(host.events.selector()),
    "static ctl(IIII)I": (env, self, operation, fd, interest) =>
      errnoOf(() => selectorOf(env, self).control(operation, fd, descriptorOf(env, fd), interest)),
    "static wait(IJII)I"(env, self, address, capacity, timeoutMs) {
      const selector = selectorOf(env, self);
      const events = new Int32Array(env.memory.buffer, offsetOf(env, address), 2 * capacity);
      return polling(env, [selector], timeoutMs, () => selector.collect(events));
    },
  }),
);

export const pollSelectorNatives = nativesOf("sun/nio/ch/PollSelectorImpl", {
  "static poll(JII)I"(env, address, count, timeoutMs) {
    const { view } = env.memory;
    const entries = Array.from({ length: count }, (_, index) => offsetOf(env, address) + index * POLLFD_SIZE);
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

export const eventFdNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/EventFD", {
    "static eventfd0()I": ({ host }) => host.descriptors.add(host.events.counter()),
    "static set0(I)I": (env, fd) => descriptorOf(env, fd).write(COUNT_OF_ONE),
  }),
);
