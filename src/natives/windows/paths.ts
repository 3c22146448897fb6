// Only where the Windows library runs without Windows do its names for files differ from the host's.
import { orElse } from "../../host/host-error.js";
import { toPosixPath, toWindowsPath } from "../../host/windows/paths.js";
import type { NativeEnv } from "../env.js";

type Surroundings = Pick<NativeEnv, "host" | "image">;

const isEmulated = ({ host, image }: Surroundings) => image.isWindows && !host.win32;

/** One that names no file of the host's becomes the empty path. */
export const hostPathOf = (env: Surroundings, path: string): string =>
  isEmulated(env) ? orElse(() => toPosixPath(path, env.host.system.cwd()), "") : path;

export const libraryPathOf = (env: Surroundings, path: string): string =>
  isEmulated(env) && path.startsWith("/") ? toWindowsPath(path) : path;
