import type { NativeEnv } from "../../../env.js";
import { WasmLibrary } from "../../../graphics/wasm-library.js";

/** Parts of a pixel format, as lcms2.h packs it. */
export const DOSWAP = 1 << 10;
const EXTRA = 7 << 7;
const PREMUL = 1 << 23;
const COPY_ALPHA = 0x4000000;

const CHUNK_PIXELS = 2048;
const MAX_PIXEL_BYTES = 2 * (15 + 7);

const pixelBytes = (format: number) => (((format >> 3) & 15) + ((format & EXTRA) >> 7)) * (format & 7);

/** From one profile to the next, a step for each pair. */
export interface ColorTransform {
  readonly steps: readonly number[];
  readonly inputBytes: number;
  readonly outputBytes: number;
}

export class LittleCms extends WasmLibrary<
  | "cmsOpenProfileFromMem"
  | "cmsCloseProfile"
  | "cmsReadTag"
  | "cmsFormatterForColorspaceOfProfile"
  | "cmsCreateTransform"
  | "cmsDeleteTransform"
  | "cmsDoTransform"
> {
  /** For the input, the output and two steps between them. */
  private readonly buffers = [0, 1, 2, 3].map(() => this.allocate(CHUNK_PIXELS * MAX_PIXEL_BYTES));

  constructor(env: NativeEnv) {
    super(env, "lcms");
  }

  /** With a tag, also whether that can be read. */
  isValid(profile: Uint8Array, tag?: number): boolean {
    return this.opened(
      [profile],
      ([handle]) => handle !== 0 && (tag === undefined || this.c.cmsReadTag(handle, tag) !== 0),
    );
  }

  /** Null if the profiles do not fit each other or the formats. */
  createTransform(
    profiles: readonly Uint8Array[],
    intent: number,
    input: number,
    output: number,
  ): ColorTransform | null {
    const { c } = this;
    const copiesAlpha = (input & EXTRA) !== 0 && (output & EXTRA) !== 0;
    const steps = this.opened(profiles, (handles) => {
      const last = Math.max(handles.length - 1, 1);
      const between = (handle: number) =>
        c.cmsFormatterForColorspaceOfProfile(handle, 2, 0) | (copiesAlpha ? input & (EXTRA | PREMUL) : 0);
      const formats = [input, ...handles.slice(1, last).map(between), output];
      return handles
        .slice(0, last)
        .map(
          (handle, i) =>
            handle &&
            c.cmsCreateTransform(
              handle,
              formats[i],
              handles[i + 1] ?? 0,
              formats[i + 1],
              intent,
              copiesAlpha ? COPY_ALPHA : 0,
            ),
        );
    });
    const transform = { steps, inputBytes: pixelBytes(input), outputBytes: pixelBytes(output) };
    if (!steps.includes(0)) return transform;
    this.deleteTransform(transform);
    return null;
  }

  deleteTransform({ steps }: ColorTransform): void {
    for (const step of steps) if (step !== 0) this.c.cmsDeleteTransform(step);
  }

  /** A channel that the transform does not write keeps its value. */
  convert(
    { steps, inputBytes, outputBytes }: ColorTransform,
    input: Uint8Array,
    output: Uint8Array,
    pixels: number,
  ): void {
    const [first, last, ...between] = this.buffers;
    for (let done = 0; done < pixels; done += CHUNK_PIXELS) {
      const count = Math.min(CHUNK_PIXELS, pixels - done);
      const result = output.subarray(done * outputBytes, (done + count) * outputBytes);
      this.u8.set(input.subarray(done * inputBytes, (done + count) * inputBytes), first);
      this.u8.set(result, last);
      steps.forEach((step, i) =>
        this.c.cmsDoTransform(
          step,
          i === 0 ? first : between[(i - 1) & 1],
          i === steps.length - 1 ? last : between[i & 1],
          count,
        ),
      );
      result.set(this.bytes(last, result.length));
    }
  }

  /** A handle is null for a damaged profile. */
  private opened<Result>(profiles: readonly Uint8Array[], use: (handles: number[]) => Result): Result {
    const handles = profiles.map((profile) => {
      const copy = this.copy(profile);
      const handle = this.c.cmsOpenProfileFromMem(copy, profile.length);
      this.c.free(copy);
      return handle;
    });
    const result = use(handles);
    for (const handle of handles) if (handle !== 0) this.c.cmsCloseProfile(handle);
    return result;
  }
}
