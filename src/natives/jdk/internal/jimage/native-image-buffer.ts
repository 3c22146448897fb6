import { newDirectBuffer } from "../../../../classes/objects/direct-byte-buffer.js";
import { javaLang } from "../../../../control/java-error.js";
import { orElse } from "../../../../host/host-error.js";
import { nativesOf } from "../../../native-method.js";
import { hostPathOf } from "../../../windows/paths.js";

export const nativeImageBufferNatives = nativesOf("jdk/internal/jimage/NativeImageBuffer", {
  /**
   * Gives the library's image reader the index alone, and has it read each resource from the file as it does on a
   * 32-bit VM. The property `jdk.image.map.all=false` would do the same, but every program would see it.
   */
  *"static getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;"(env, path) {
    const { host, image, area, offHeap, memory, nativeMemory } = env;
    if (orElse(() => host.files.realPath(hostPathOf(env, path.text)), null) !== host.files.realPath(image.path))
      return null;
    const reader = area.bootClass("jdk/internal/jimage/BasicImageReader");
    reader.mirror.setBoolean(reader.field("MAP_ALL"), false);
    const address = offHeap.allocate(image.index.length);
    if (address === 0) throw javaLang("OutOfMemoryError");
    memory.u8.set(image.index, address);
    return yield* newDirectBuffer(area, nativeMemory.addressOf(address), image.index.length);
  },
});
