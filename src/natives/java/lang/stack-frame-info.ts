/** A stack walker's frame object names its method by a `MemberName`, or in Java 25 by a `ResolvedMethodName` and flags. */
import { methodAsOf } from "../../../classes/class-version.js";
import type { Method } from "../../../classes/method.js";
import type { Handle } from "../../../classes/objects/handle.js";
import type { BacktraceFrame } from "../../../threads/backtrace.js";
import { nativesOf } from "../../native-method.js";
import { bindMethod, MemberFlag } from "./invoke/member-name.js";

export const stackFrameInfoNatives = nativesOf("java/lang/StackFrameInfo", {
  "expandStackFrameInfo()V"({ objects }, self) {
    const { name, descriptor } = methodOfFrameInfo(self);
    if (self.getObject("name").isNull) self.setObject("name", objects.intern(name));
    if (self.getObject("type").isNull) self.setObject("type", objects.intern(descriptor));
  },
});

export function methodOfFrameInfo(info: Handle): Method {
  const member = info.getObject(info.class.findField("memberName") ?? "classOrMemberName");
  return methodAsOf(info.area.methodAt(member.getInt("vmTarget") >>> 0), info.getInt("vmRedefinitions"));
}

export function fillFrameInfo(info: Handle, { method, bci }: BacktraceFrame, isClassOnly: boolean): void {
  const { area } = info;
  if (!isClassOnly) info.setInt("bci", bci);
  if (!isClassOnly && area.redefinitions > 0) info.setInt("vmRedefinitions", area.redefinitions);
  if (info.class.findField("memberName")) return bindMethod(info.getObject("memberName"), method, method.holder);

  const traits =
    (method.isCallerSensitive ? MemberFlag.callerSensitive : 0) | (method.isHidden ? MemberFlag.hidden : 0);
  info.setInt("flags", info.getInt("flags") | method.info.accessFlags | traits);
  if (isClassOnly) return info.setObject("classOrMemberName", method.holder.mirror);
  const member = area.objects.newInstance(area.bootClass("java/lang/invoke/ResolvedMethodName"));
  member.setInt("vmTarget", method.address);
  member.setObject("vmholder", method.holder.mirror);
  info.setObject("classOrMemberName", member);
}
