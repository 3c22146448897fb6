import { callVirtual } from "../../../../classes/calls.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { PointerTable } from "../../../os/c-memory.js";
import { disposeWith } from "../disposer.js";
import { HEADER_BYTES, tagsOf, withHeader, withTag } from "./icc-profile.js";
import { type ColorTransform, DOSWAP, LittleCms } from "./little-cms.js";

/** The signature "head", by which the library asks for the header as if it were a tag. */
const HEADER = 0x68656164;

/** The bytes lie in Little CMS's memory, where they count towards the limit. */
class Profile {
  private address = 0;
  private size = 0;

  constructor(private readonly cms: LittleCms) {}

  get bytes(): Uint8Array {
    return this.cms.bytes(this.address, this.size).slice();
  }

  set bytes(bytes: Uint8Array) {
    const address = this.cms.copy(bytes);
    this.free();
    [this.address, this.size] = [address, bytes.length];
  }

  free(): void {
    this.cms.c.free(this.address);
  }
}

class Profiles extends PointerTable<Profile> {}
class Transforms extends PointerTable<ColorTransform> {}

const cmmException = (message: string) => new JavaError("java/awt/color/CMMException", message);

function* createTransform(
  env: NativeEnv,
  pointers: Handle,
  intent: number,
  input: number,
  output: number,
  owner: Handle,
): Routine<bigint> {
  const cms = env.state(LittleCms);
  const profiles = Array.from(pointers.longs(), (pointer) => env.state(Profiles).get(pointer).bytes);
  const transform = cms.createTransform(profiles, intent, input, output);
  if (!transform) throw cmmException("LCMS error 13: Couldn't link the profiles");
  const pointer = env.state(Transforms).add(transform);
  yield* disposeWith(env, owner, () => cms.deleteTransform(env.state(Transforms).remove(pointer)));
  return pointer;
}

/** Offsets and strides count bytes. */
function convert(
  env: NativeEnv,
  pointer: bigint,
  width: number,
  height: number,
  from: number,
  fromStride: number,
  to: number,
  toStride: number,
  source: Handle,
  target: Handle,
): void {
  const transform = env.state(Transforms).get(pointer);
  const [input, output] = [source.bytes(), target.bytes()];
  for (let y = 0; y < height; y++)
    env
      .state(LittleCms)
      .convert(transform, input.subarray(from + y * fromStride), output.subarray(to + y * toStride), width);
  env.scheduler.slices.endIfOverdue();
}

export const lcmsNatives = () => [
  nativesOf("sun/java2d/cmm/lcms/LCMS", {
    *"static loadProfileNative([BLjava/lang/Object;)J"(env, data, owner) {
      const cms = env.state(LittleCms);
      if (data.isNull || !cms.isValid(data.bytes())) throw javaLang("IllegalArgumentException", "Invalid profile data");
      const profile = new Profile(cms);
      profile.bytes = data.bytes();
      const pointer = env.state(Profiles).add(profile);
      yield* disposeWith(env, owner, () => env.state(Profiles).remove(pointer).free());
      return pointer;
    },
    *"static getProfileID(Ljava/awt/color/ICC_Profile;)Lsun/java2d/cmm/lcms/LCMSProfile;"(_env, profile) {
      return yield* callVirtual(profile, "cmmProfile()Lsun/java2d/cmm/Profile;");
    },
    "static getProfileDataNative(J)[B": (env, pointer) => env.objects.newBytes(env.state(Profiles).get(pointer).bytes),
    "static getTagNative(JI)[B"(env, pointer, signature) {
      const { bytes } = env.state(Profiles).get(pointer);
      const tag = signature === HEADER ? bytes.subarray(0, HEADER_BYTES) : tagsOf(bytes).get(signature);
      if (!tag) throw cmmException("ICC Profile tag signature not found");
      return env.objects.newBytes(tag);
    },
    "static setTagDataNative(JI[B)V"(env, pointer, signature, data) {
      const profile = env.state(Profiles).get(pointer);
      const isHeader = signature === HEADER;
      const refusal = javaLang("IllegalArgumentException", "Can not write tag data.");
      if (data.isNull || (isHeader && data.length < HEADER_BYTES)) throw refusal;
      const changed = isHeader
        ? withHeader(profile.bytes, data.bytes())
        : withTag(profile.bytes, signature, data.bytes());
      if (!isHeader && !env.state(LittleCms).isValid(changed, signature)) throw refusal;
      profile.bytes = changed;
    },

    "static createNativeTransform([JIIILjava/lang/Object;)J": createTransform,
    /** The channels of a pixel that is packed in an `int` lie in memory in the other order. */
    "static createNativeTransform([JIIZIZLjava/lang/Object;)J": (
      env,
      profiles,
      intent,
      input,
      isInputPacked,
      output,
      isOutputPacked,
      owner,
    ) =>
      createTransform(
        env,
        profiles,
        intent,
        isInputPacked ? input ^ DOSWAP : input,
        isOutputPacked ? output ^ DOSWAP : output,
        owner,
      ),

    "static colorConvert(JIIIIIILjava/lang/Object;Ljava/lang/Object;II)V": convert,
    "static colorConvert(JLsun/java2d/cmm/lcms/LCMSImageLayout;Lsun/java2d/cmm/lcms/LCMSImageLayout;)V": (
      env,
      pointer,
      source,
      target,
    ) =>
      convert(
        env,
        pointer,
        source.getInt("width"),
        source.getInt("height"),
        source.getInt("offset"),
        source.getInt("nextRowOffset"),
        target.getInt("offset"),
        target.getInt("nextRowOffset"),
        source.getObject("dataArray"),
        target.getObject("dataArray"),
      ),
  }),
];
