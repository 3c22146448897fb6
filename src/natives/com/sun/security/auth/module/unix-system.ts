import { nativesOf } from "../../../../../native-method.js";

export const unixSystemNatives = nativesOf("com/sun/security/auth/module/UnixSystem", {
  "getUnixInfo()V"({ host: { system }, objects }, self) {
    const ids = system.groups();
    const groups = objects.newArray("[J", ids.length);
    groups.longs().set(ids.map(BigInt));
    self.setObject("groups", groups);
    const { uid, gid, name } = system.user();
    self.setLong("uid", BigInt(uid));
    self.setLong("gid", BigInt(gid));
    if (name !== null) self.setObject("username", objects.newString(name));
  },
});
