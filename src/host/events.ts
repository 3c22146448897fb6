import type { Descriptor } from "./descriptor.js";

/** The operations of `Selector.control`, and a bit of its interest, with epoll(7)'s values. */
export const EPOLL_CTL_ADD = 1;
export const EPOLL_CTL_DEL = 2;
export const EPOLL_CTL_MOD = 3;
export const EPOLLONESHOT = 1 << 30;

/** A level-triggered epoll(7). It is readable while it has something to report, so one may watch another. */
export interface Selector extends Descriptor {
  control(operation: number, fd: number, descriptor: Descriptor, interest: number): void;
  /** Fills `events` with pairs of a readiness and a descriptor's number, and gives how many. */
  collect(events: Int32Array): number;
}

/** A `struct inotify_event` is four words (the watch, the mask, a cookie, the name's length) and then the name. */
export const INOTIFY_EVENT_SIZE = 16;

/** inotify(7), with its masks. Reading gives whole `struct inotify_event`s. */
export interface DirectoryWatcher extends Descriptor {
  /** Gives the watch's id, which is the old one if the directory is watched already. */
  addWatch(path: string, mask: number): number;
  removeWatch(id: number): void;
}

export interface Pipe {
  readonly source: Descriptor;
  readonly sink: Descriptor;
}

/** The descriptors with which a program waits and wakes itself. */
export interface Events {
  pipe(): Pipe;
  /** eventfd(2): writing a 64-bit count makes it readable until it is read. */
  counter(): Descriptor;
  selector(): Selector;
  directoryWatcher(): DirectoryWatcher;
}
