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

const NAMES_PATHS =
  /^(java\.(home|class\.path)|sun\.boot\.library\.path|jdk\.(module\.(path|upgrade\.path)|boot\.class\.path\.append))$/;

/** The same for a system property. A list of paths may come with either system's separator. */
export function libraryProperty(env: Surroundings, name: string, value: string): string {
  if (!isEmulated(env) || !NAMES_PATHS.test(name)) return value;
  const paths = value.split(/;|(?<!(?:^|;)[a-z]):|:(?![\\/])/i);
  return paths.map((path) => libraryPathOf(env, path)).join(";");
}
