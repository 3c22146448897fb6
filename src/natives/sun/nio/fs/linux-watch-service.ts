import { POLLIN } from "../../../../host/descriptor.js";
import { type DirectoryWatcher, INOTIFY_EVENT_SIZE } from "../../../../host/events.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { textAt } from "../../../os/c-memory.js";
import { descriptorOf } from "../../../os/descriptors.js";
import { reporting } from "../../../os/host-errors.js";
import { polling } from "../../../os/waiting.js";
import { unixException } from "./unix-exception.js";

const EVENT_OFFSETS = [0, 4, 8, 12, INOTIFY_EVENT_SIZE];

const watcherOf = (env: NativeEnv, fd: number) => descriptorOf(env, fd) as DirectoryWatcher;

export const linuxWatchServiceNatives = reporting(
  unixException,
  nativesOf("sun/nio/fs/LinuxWatchService", {
    "static eventSize()I": () => INOTIFY_EVENT_SIZE,
    "static eventOffsets()[I"(env) {
      const offsets = env.objects.newArray("[I", EVENT_OFFSETS.length);
      offsets.ints().set(EVENT_OFFSETS);
      return offsets;
    },
    "static inotifyInit()I": ({ host }) => host.descriptors.add(host.events.directoryWatcher()),
    "static inotifyAddWatch(IJI)I": (env, fd, path, mask) => watcherOf(env, fd).addWatch(textAt(env, path), mask),
    "static inotifyRmWatch(II)V": (env, fd, id) => watcherOf(env, fd).removeWatch(id),
    "static configureBlocking(IZ)V": (env, fd, isBlocking) => void (descriptorOf(env, fd).isBlocking = isBlocking),
    /** It only wakes the polling thread, so one direction is enough. */
    "static socketpair([I)V"({ host: { descriptors, events } }, fds) {
      const { source, sink } = events.pipe();
      fds.ints().set([descriptors.add(source), descriptors.add(sink)]);
    },
    *"static poll(II)I"(env, ...fds) {
      const watched = fds.map((fd) => descriptorOf(env, fd));
      return Math.max(
        0,
        yield* polling(env, watched, -1, () => watched.filter((each) => each.readiness(POLLIN)).length),
      );
    },
  }),
);
