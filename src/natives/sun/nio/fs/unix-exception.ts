import { Thrown } from "../../../../classes/objects/handle.js";
import { construct } from "../../../../classes/static-calls.js";
import type { Routine } from "../../../../control/routine.js";
import type { HostError } from "../../../../host/host-error.js";
import type { NativeEnv } from "../../../env.js";

/** The library picks its exception by `errno`. For a call that the host lacks, the host's own words say more. */
export function* unixException(error: HostError, env: NativeEnv): Routine<never> {
  const type = env.area.bootClass("sun/nio/fs/UnixException");
  throw new Thrown(
    yield* error.code === "ENOSYS"
      ? construct(type, "(Ljava/lang/String;)V", error.message)
      : construct(type, "(I)V", error.errno),
  );
}
