import { unixSystemNatives } from "./com/sun/security/auth/module/unix-system.js";
import { consoleNatives } from "./java/io/console.js";
import { fileCleanableNatives, fileDescriptorNatives } from "./java/io/file-descriptor.js";
import { fileInputStreamNatives, fileOutputStreamNatives, randomAccessFileNatives } from "./java/io/file-streams.js";
import { objectStreamClassNatives } from "./java/io/object-stream-class.js";
import { unixFileSystemNatives } from "./java/io/unix-file-system.js";
import {
  processEnvironmentNatives,
  processHandleNatives,
  processInfoNatives,
  processNatives,
} from "./java/lang/process.js";
import { inetAddressNatives } from "./java/net/inet-address.js";
import { plainDatagramSocketNatives } from "./java/net/legacy/plain-datagram-socket-impl.js";
import { plainSocketNatives } from "./java/net/legacy/plain-socket-impl.js";
import { networkInterfaceNatives } from "./java/net/network-interface.js";
import { mappedMemoryUtilsNatives } from "./java/nio/mapped-memory-utils.js";
import { fileSystemPreferencesNatives } from "./java/util/prefs/file-system-preferences.js";
import { timeZoneNatives } from "./java/util/time-zone.js";
import { deflaterNatives } from "./java/util/zip/deflater.js";
import { inflaterNatives } from "./java/util/zip/inflater.js";
import { agentFileSystemNatives } from "./jdk/internal/agent/file-system-impl.js";
import { nativeImageBufferNatives } from "./jdk/internal/jimage/native-image-buffer.js";
import { signalNatives } from "./jdk/internal/misc/signal.js";
import { linuxSocketOptionsNatives } from "./jdk/net/linux-socket-options.js";
import { networkSettingsNatives } from "./sun/net/network-settings.js";
import { datagramChannelNatives, datagramDispatcherNatives } from "./sun/nio/ch/datagrams.js";
import { fileChannelNatives } from "./sun/nio/ch/file-channel.js";
import { fileDispatcherNatives, fileKeyNatives, socketDispatcherNatives } from "./sun/nio/ch/file-dispatcher.js";
import { inheritedChannelNatives } from "./sun/nio/ch/inherited-channel.js";
import { ioUtilNatives, nativeThreadNatives } from "./sun/nio/ch/io-util.js";
import { nativeSocketAddressNatives } from "./sun/nio/ch/native-socket-address.js";
import { asynchronousSocketChannelNatives, netNatives } from "./sun/nio/ch/net.js";
import { sctpNatives } from "./sun/nio/ch/sctp.js";
import { ePollNatives, eventFdNatives, pollSelectorNatives } from "./sun/nio/ch/selectors.js";
import { unixDomainSocketsNatives } from "./sun/nio/ch/unix-domain-sockets.js";
import { linuxWatchServiceNatives } from "./sun/nio/fs/linux-watch-service.js";
import { linuxNativeDispatcherNatives } from "./sun/nio/fs/mount-table.js";
import { unixCopyFileNatives, unixNativeDispatcherNatives } from "./sun/nio/fs/unix-native-dispatcher.js";
import type { NativeClass } from "./native-method.js";

/** The natives that stand for the operating system and for zlib. */
export const osNatives: readonly NativeClass[] = [
  unixSystemNatives,
  consoleNatives,
  fileDescriptorNatives,
  fileCleanableNatives,
  fileInputStreamNatives,
  fileOutputStreamNatives,
  randomAccessFileNatives,
  objectStreamClassNatives,
  unixFileSystemNatives,
  processEnvironmentNatives,
  processNatives,
  processHandleNatives,
  processInfoNatives,
  ...inetAddressNatives,
  networkInterfaceNatives,
  ...plainSocketNatives,
  ...plainDatagramSocketNatives,
  mappedMemoryUtilsNatives,
  fileSystemPreferencesNatives,
  timeZoneNatives,
  deflaterNatives,
  inflaterNatives,
  agentFileSystemNatives,
  nativeImageBufferNatives,
  signalNatives,
  linuxSocketOptionsNatives,
  ...networkSettingsNatives,
  datagramChannelNatives,
  datagramDispatcherNatives,
  ...fileChannelNatives,
  socketDispatcherNatives,
  fileDispatcherNatives,
  fileKeyNatives,
  ioUtilNatives,
  nativeThreadNatives,
  nativeSocketAddressNatives,
  netNatives,
  asynchronousSocketChannelNatives,
  inheritedChannelNatives,
  ...sctpNatives,
  ePollNatives,
  pollSelectorNatives,
  eventFdNatives,
  unixDomainSocketsNatives,
  linuxWatchServiceNatives,
  linuxNativeDispatcherNatives,
  unixNativeDispatcherNatives,
  ...unixCopyFileNatives,
];
