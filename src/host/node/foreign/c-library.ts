import type * as Koffi from "koffi";
import { encodeSystemText } from "../../system-text.js";

export const Rtld = { lazy: 0x1, noLoad: 0x4, deepBind: 0x8, global: 0x100 };
/** The handle with which `dlsym` searches as the dynamic linker does. */
export const RTLD_DEFAULT = 0;

/** A text goes in as bytes, never as a string: within a callback from a function that takes only numbers, koffi 3.5 copies a string to an uninitialised address. */
export const cString = (text: string): Uint8Array => encodeSystemText(`${text}\0`);

/** The functions of the C library that serve other libraries. An address is declared as an integer, so that it comes as a number. */
export function bindCLibrary(library: Koffi.LibraryHandle) {
  const bind = <Result = number>(prototype: string) => library.func(prototype) as (...args: unknown[]) => Result;
  return {
    dlopen: bind("int64 dlopen(void *path, int flags)"),
    dlsym: bind("int64 dlsym(int64 library, void *name)"),
    dladdr: bind("int dladdr(int64 address, void *info)"),
    dlinfo: bind("int dlinfo(int64 library, int request, void *answer)"),
    dlclose: bind("int dlclose(int64 library)"),
    malloc: bind("int64 malloc(size_t size)"),
    calloc: bind("int64 calloc(size_t count, size_t size)"),
    realloc: bind("int64 realloc(int64 address, size_t size)"),
    free: bind("void free(int64 address)"),
    copy: bind("int64 memmove(int64 to, int64 from, size_t size)"),
    copyIn: bind("int64 memmove(void *to, int64 from, size_t size)"),
    copyOut: bind("int64 memmove(int64 to, void *from, size_t size)"),
    strlen: bind("int64 strlen(int64 address)"),
    mprotect: bind("int mprotect(int64 address, size_t length, int protection)"),
    memfdCreate: bind("int memfd_create(void *name, unsigned int flags)"),
    exit: bind("void exit(int status)"),
    createKey: bind("int pthread_key_create(int64 key, int64 destructor)"),
    createThread: bind("int pthread_create(void *id, int64 attributes, int64 routine, int64 argument)"),
    detachThread: bind("int pthread_detach(uint64 id)"),
  };
}

export type CLibrary = ReturnType<typeof bindCLibrary>;
