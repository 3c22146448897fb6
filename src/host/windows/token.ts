import { Descriptor } from "../descriptor.js";

/** An access token. The library keeps its process's for good, once it has checked its access to a file. */
export class Token extends Descriptor {
  constructor(
    readonly token: bigint,
    /** The sandbox's tokens hold nothing. */
    override readonly close = () => {},
  ) {
    super();
  }
}
