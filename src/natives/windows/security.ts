// The part of `WindowsNativeDispatcher` that is about owners, access control lists and tokens.
import { CURRENT_PROCESS, CURRENT_THREAD } from "../../host/windows/constants.js";
import { Token } from "../../host/windows/token.js";
import { unless, WinError } from "../../host/windows/win32-error.js";
import { textFrom, wideText } from "../../host/windows/win32.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { bytesAt } from "../os/c-memory.js";
import { reporting } from "../os/host-errors.js";
import { DISPATCHER, setText, windowsException } from "./native-dispatcher.js";
import { descriptorAt, newHandle, wideTextAt, win32, win32Result } from "./win32.js";

const DESCRIPTOR_REVISION = 1;
const ACL_REVISION = 2;
const ACL_SIZE_INFORMATION = 2;
const Impersonation = { level: 2, tokenType: 2 } as const;
const NAME_CAPACITY = 256;
const PRIVILEGE_SET_BYTES = 256;

function newToken(...args: Parameters<typeof win32>): bigint {
  const [env, token] = [args[0], win32Result(...args)];
  return newHandle(env, new Token(token, () => void win32(env, "CloseHandle", token)));
}

const tokenAt = (env: NativeEnv, handle: bigint) => (handle === 0n ? 0n : (descriptorAt(env, handle) as Token).token);

/** Gives the size that a call needs, whether or not it had as much. */
function sizeFor(capacity: number, call: (size: Int32Array) => void): number {
  const size = Int32Array.of(capacity);
  return unless([WinError.insufficientBuffer], () => (call(size), capacity), null) ?? size[0];
}

/** A buffer for a name, and its capacity. */
const nameRoom = () => [new Uint8Array(2 * NAME_CAPACITY), Int32Array.of(NAME_CAPACITY)] as const;

export const securityNatives = (): NativeClass[] => [
  reporting(
    windowsException,
    nativesOf(DISPATCHER, {
      "static InitializeSecurityDescriptor(J)V": (env, descriptor) =>
        void win32(env, "InitializeSecurityDescriptor", descriptor, DESCRIPTOR_REVISION),
      "static InitializeAcl(JI)V": (env, acl, size) => void win32(env, "InitializeAcl", acl, size, ACL_REVISION),
      "static GetFileSecurity0(JIJI)I": (env, path, parts, into, capacity) =>
        sizeFor(capacity, (size) =>
          win32(env, "GetFileSecurityW", wideTextAt(env, path), parts, bytesAt(env, into, capacity), capacity, size),
        ),
      "static SetFileSecurity0(JIJ)V": (env, path, parts, descriptor) =>
        void win32(env, "SetFileSecurityW", wideTextAt(env, path), parts, descriptor),
      "static GetSecurityDescriptorOwner(J)J"(env, descriptor) {
        const owner = new BigInt64Array(1);
        win32(env, "GetSecurityDescriptorOwner", descriptor, owner, new Int32Array(1));
        return owner[0];
      },
      "static SetSecurityDescriptorOwner(JJ)V": (env, descriptor, owner) =>
        void win32(env, "SetSecurityDescriptorOwner", descriptor, owner, 0),
      "static GetSecurityDescriptorDacl(J)J"(env, descriptor) {
        const [isPresent, acl] = [new Int32Array(1), new BigInt64Array(1)];
        win32(env, "GetSecurityDescriptorDacl", descriptor, isPresent, acl, new Int32Array(1));
        return isPresent[0] ? acl[0] : 0n;
      },
      "static SetSecurityDescriptorDacl(JJ)V": (env, descriptor, acl) =>
        void win32(env, "SetSecurityDescriptorDacl", descriptor, 1, acl, 0),
      "static GetAclInformation0(JLsun/nio/fs/WindowsNativeDispatcher$AclInformation;)V"(env, acl, into) {
        const figures = new Int32Array(3);
        win32(env, "GetAclInformation", acl, figures, figures.byteLength, ACL_SIZE_INFORMATION);
        into.setInt("aceCount", figures[0]);
      },
      "static GetAce(JI)J": (env, acl, index) => win32Result(env, "GetAce", acl, index),
      "static AddAccessAllowedAceEx(JIIJ)V": (env, acl, ...entry) =>
        void win32(env, "AddAccessAllowedAceEx", acl, ACL_REVISION, ...entry),
      "static AddAccessDeniedAceEx(JIIJ)V": (env, acl, ...entry) =>
        void win32(env, "AddAccessDeniedAceEx", acl, ACL_REVISION, ...entry),

      "static LookupAccountSid0(JLsun/nio/fs/WindowsNativeDispatcher$Account;)V"(env, sid, account) {
        const [name, domain, use] = [nameRoom(), nameRoom(), new Int32Array(1)];
        win32(env, "LookupAccountSidW", null, sid, ...name, ...domain, use);
        setText(env, account, "name", wideText(name[0]));
        setText(env, account, "domain", wideText(domain[0]));
        account.setInt("use", use[0]);
      },
      "static LookupAccountName0(JJI)I": (env, name, sid, capacity) =>
        sizeFor(capacity, (size) =>
          win32(env, "LookupAccountNameW", null, wideTextAt(env, name), sid, size, ...nameRoom(), new Int32Array(1)),
        ),
      "static GetLengthSid(J)I": (env, sid) => win32(env, "GetLengthSid", sid),
      "static ConvertSidToStringSid(J)Ljava/lang/String;"(env, sid) {
        const address = win32Result(env, "ConvertSidToStringSidW", sid);
        const text = textFrom((buffer, capacity) => (win32(env, "lstrcpynW", buffer, address, capacity), 0));
        win32(env, "LocalFree", address);
        return text;
      },
      "static ConvertStringSidToSid0(J)J": (env, text) =>
        win32Result(env, "ConvertStringSidToSidW", wideTextAt(env, text)),
      "static LocalFree(J)V": (env, address) => void win32(env, "LocalFree", address),

      "static GetCurrentProcess()J": () => BigInt(CURRENT_PROCESS),
      "static GetCurrentThread()J": () => BigInt(CURRENT_THREAD),
      "static OpenProcessToken(JI)J": (env, process, access) => newToken(env, "OpenProcessToken", process, access),
      "static OpenThreadToken(JIZ)J": (env, thread, access, asSelf) =>
        unless([WinError.noToken], () => newToken(env, "OpenThreadToken", thread, access, Number(asSelf)), 0n),
      "static DuplicateTokenEx(JI)J": (env, token, access) =>
        newToken(
          env,
          "DuplicateTokenEx",
          tokenAt(env, token),
          access,
          null,
          Impersonation.level,
          Impersonation.tokenType,
        ),
      /** The library only ever names the current thread. */
      "static SetThreadToken(JJ)V": (env, _thread, token) =>
        void win32(env, "SetThreadToken", null, tokenAt(env, token)),
      "static GetTokenInformation(JIJI)I": (env, token, kind, into, capacity) =>
        sizeFor(capacity, (size) => win32(env, "GetTokenInformation", tokenAt(env, token), kind, into, capacity, size)),
      /** The library frees the id with `LocalFree`. */
      "static LookupPrivilegeValue0(J)J"(env, name) {
        const id = win32Result(env, "LookupPrivilegeValueW", null, wideTextAt(env, name));
        const address = BigInt(win32(env, "LocalAlloc", 0, BigInt64Array.BYTES_PER_ELEMENT));
        env.host.foreignCode.write(Number(address), new Uint8Array(BigInt64Array.of(id).buffer));
        return address;
      },
      "static AdjustTokenPrivileges(JJI)V"(env, token, id, attributes) {
        // A `TOKEN_PRIVILEGES` with one entry.
        const privileges = Int32Array.of(1, 0, 0, attributes);
        new Uint8Array(privileges.buffer).set(bytesAt(env, id, 8), 4);
        win32(env, "AdjustTokenPrivileges", tokenAt(env, token), 0, privileges, 0, null, null);
      },
      "static AccessCheck(JJIIIII)Z"(env, token, descriptor, wanted, ...mapping) {
        const privileges = [new Uint8Array(PRIVILEGE_SET_BYTES), Int32Array.of(PRIVILEGE_SET_BYTES)];
        const [granted, isGranted] = [new Int32Array(1), new Int32Array(1)];
        const subject = [bytesAt(env, descriptor, 4), tokenAt(env, token), wanted, Int32Array.from(mapping)];
        win32(env, "AccessCheck", ...subject, ...privileges, granted, isGranted);
        return isGranted[0] !== 0;
      },
    }),
  ),
];
