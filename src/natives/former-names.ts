/**
 * Natives are written under the names that they have in Java 17. Later libraries renamed or moved some without changing
 * their descriptors or what they do, and this is the way back.
 */

/** By class: the methods that became wrappers, in Java, of a native method with a `0` after their name. */
const WRAPPED: Readonly<Record<string, string>> = {
  "java/io/FileDescriptor": "sync",
  "java/io/RandomAccessFile": "length readBytes setLength writeBytes",
  "java/io/UnixFileSystem":
    "checkAccess createDirectory createFileExclusively getLastModifiedTime getLength getSpace list " +
    "setLastModifiedTime setPermission setReadOnly",
  "java/io/WinNTFileSystem":
    "checkAccess createDirectory createFileExclusively getBooleanAttributes getLastModifiedTime getLength list " +
    "setLastModifiedTime setPermission setReadOnly",
  "java/lang/Object": "wait",
  "java/lang/Thread": "yield",
  "sun/nio/ch/NativeThread": "current signal",
  "sun/nio/fs/UnixNativeDispatcher": "fchmod fchown fstat futimens futimes read readdir write",
  "sun/nio/fs/WindowsNativeDispatcher": "FindNextFile FindNextStream GetFileInformationByHandle SetFileTime",
};

/** The classes that took methods over, each with the class that had them. */
const MOVED_FROM: Readonly<Record<string, string>> = {
  "java/lang/ref/PhantomReference": "java/lang/ref/Reference",
  "java/net/InetAddress": "java/net/InetAddressImplFactory",
  "jdk/internal/io/JdkConsoleImpl": "java/io/Console",
  "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor":
    "jdk/internal/reflect/NativeConstructorAccessorImpl",
  "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor": "jdk/internal/reflect/NativeMethodAccessorImpl",
  "sun/nio/ch/DatagramDispatcher": "sun/nio/ch/FileDispatcherImpl",
  "sun/nio/ch/SocketDispatcher": "sun/nio/ch/FileDispatcherImpl",
  "sun/nio/ch/UnixDispatcher": "sun/nio/ch/FileDispatcherImpl",
  "sun/nio/ch/UnixFileDispatcherImpl": "sun/nio/ch/FileDispatcherImpl",
};

/** `key` is as `nativesOf` takes it. */
export function formerName(className: string, key: string): [className: string, key: string] {
  const wrapper = /(\w+)0\(/.exec(key)?.[1];
  if (wrapper && className in WRAPPED && WRAPPED[className].split(" ").includes(wrapper))
    return [className, key.replace("0(", "(")];
  return [MOVED_FROM[className] ?? className, key];
}
