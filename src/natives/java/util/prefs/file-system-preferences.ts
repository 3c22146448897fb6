import { HostError } from "../../../../host/host-error.js";
import { nativesOf } from "../../../native-method.js";
import { asFile } from "../../../os/descriptors.js";

/** The `errno` that an action ends with. */
function errnoOf(action: () => void): number {
  try {
    action();
    return 0;
  } catch (error) {
    if (error instanceof HostError) return error.errno;
    throw error;
  }
}

export const fileSystemPreferencesNatives = nativesOf("java/util/prefs/FileSystemPreferences", {
  "static chmod(Ljava/lang/String;I)I": (env, path, mode) => errnoOf(() => env.host.files.setMode(path.text, mode)),
  /** Gives the locked file's descriptor, or 0, and then an `errno`. */
  "static lockFile0(Ljava/lang/String;IZ)[I"({ host, objects }, path, mode, isShared) {
    let fd = 0;
    const errno = errnoOf(() => {
      const file = asFile(host.files.open(path.text, isShared ? { read: true } : { write: true, create: true, mode }));
      try {
        if (!file.tryLock(isShared ? "shared" : "exclusive", 0n, 0n)) throw new HostError("EAGAIN");
        fd = host.descriptors.add(file);
      } finally {
        if (fd === 0) file.close();
      }
    });
    const result = objects.newArray("[I", 2);
    result.ints().set([fd, errno]);
    return result;
  },
  "static unlockFile0(I)I": (env, fd) => errnoOf(() => env.host.descriptors.close(fd)),
});
