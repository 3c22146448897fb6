import { basename } from "node:path";
import type { Conduct } from "../../foreign-code.js";
import { cString, RTLD_DEFAULT } from "./c-library.js";
import { LoadedObject, type Process } from "./loaded-object.js";

const words = (text: string) => new Set(text.trim().split(/\s+/));

/** The system's functions that wait for another party, for as long as that takes. */
const LISTENING = words(`
  recv recvfrom recvmsg recvmmsg accept accept4 connect poll ppoll select pselect epoll_wait epoll_pwait epoll_pwait2
  eventfd_read aio_suspend __recv_chk __recvfrom_chk __poll_chk __ppoll_chk getchar getpass scanf __isoc99_scanf
  __isoc23_scanf tcdrain pause sigwait sigwaitinfo sigtimedwait sigsuspend wait waitpid waitid wait3 wait4 system pclose
  getaddrinfo getnameinfo gethostbyname gethostbyname_r gethostbyaddr sem_wait sem_timedwait sem_clockwait semop
  semtimedop msgrcv msgsnd mq_receive mq_timedreceive mq_send mq_timedsend pthread_cond_wait pthread_cond_timedwait
  pthread_cond_clockwait pthread_barrier_wait cnd_wait cnd_timedwait pipe pipe2 socket socketpair`);
/** Those that may wait, or that lead to code which may. */
const WAITING = words(`
  read readv write writev splice tee sendfile sendfile64 send sendto sendmsg sendmmsg __read_chk __fgets_chk __fread_chk
  fread fgets fgetc getc getline getdelim fscanf __isoc99_fscanf __isoc23_fscanf __uflow ioctl fcntl fcntl64 flock lockf
  lockf64 syscall sleep usleep nanosleep clock_nanosleep sched_yield pthread_create pthread_join pthread_timedjoin_np
  pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_trylock pthread_mutex_unlock pthread_spin_lock
  pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_unlock thrd_create thrd_join thrd_sleep mtx_lock mtx_unlock
  dlsym dlvsym`);
/** A library with one of these keeps data in files. Unless it also listens, its waits are for the disk, like Java's own. */
const STORING = words("fsync fdatasync");
/** C++'s threads, conditions, futures and standard input. */
const LISTENING_IN_CXX = /^_ZN?St(6thread|18condition_variable|28__atomic_futex|3cin)/;

/** For these the kernel's thread counts, and not the identity that the C library knows it by. */
const OF_KERNEL_THREAD = words(`
  gettid syscall prctl pthread_sigmask sigprocmask sigaltstack pthread_kill tgkill pthread_cancel pthread_exit
  pthread_getattr_np pthread_setname_np pthread_getname_np pthread_getcpuclockid sched_setaffinity sched_getaffinity
  sched_setscheduler sched_getcpu setpriority nice setns unshare capset setfsuid setfsgid setuid seteuid setreuid setresuid
  setgid setegid setregid setresgid setgroups initgroups ptrace pthread_mutexattr_setprotocol pthread_mutexattr_setrobust`);
/** With these, one function of a library's may stand for any other. */
const LOOKING_UP = words("dlsym dlvsym");

/** What these libraries do inside is judged by the name of the function that is called. */
const SYSTEM_LIBRARY = /^(ld-|lib(c|m|dl|rt|pthread|util|gcc_s|stdc\+\+|jvm)[.-])/;

/** Judges C functions by the names that their libraries import. */
export class Conducts {
  private readonly byPath = new Map<string, Conduct>();
  private system: Map<number, string> | undefined;

  constructor(private readonly process: Process) {}

  at(address: number): Conduct {
    const path = LoadedObject.pathAt(this.process, address);
    // Code that was made at run time may do anything.
    if (path === null) return { mayWait: true, needsOwnThread: true };
    if (SYSTEM_LIBRARY.test(basename(path))) return this.ofSystemFunction(address);
    return this.byPath.get(path) ?? this.byPath.set(path, this.ofLibrary(path)).get(path)!;
  }

  /** A library has been closed, and another may come under its path. */
  forget(): void {
    this.byPath.clear();
  }

  private ofSystemFunction(address: number): Conduct {
    const addressOf = (name: string) => this.process.c.dlsym(RTLD_DEFAULT, cString(name));
    this.system ??= new Map([...LISTENING, ...WAITING, ...OF_KERNEL_THREAD].map((name) => [addressOf(name), name]));
    const name = this.system.get(address) ?? "";
    // These wait for another thread, which may need Java to go on.
    const isMeeting = /^(pthread_(mutex|rwlock|cond|spin|join)|mtx_|cnd_|thrd_join)/.test(name);
    return isMeeting ? { mayWait: true, needsOwnThread: true } : conductOf([name]);
  }

  private ofLibrary(path: string): Conduct {
    const libraries = new Set([path]);
    const names: string[] = [];
    for (const each of libraries) {
      const library = LoadedObject.named(this.process, each);
      if (!library) continue;
      for (const { name } of [...library.imports("calls"), ...library.imports("data")]) names.push(name);
      for (const name of library.dependencies) if (!SYSTEM_LIBRARY.test(basename(name))) libraries.add(name);
    }
    return conductOf(names);
  }
}

function conductOf(names: readonly string[]): Conduct {
  const uses = (set: ReadonlySet<string>) => names.some((name) => set.has(name));
  const listens = uses(LISTENING) || names.some((name) => LISTENING_IN_CXX.test(name));
  const mayWait = listens || (uses(WAITING) && !uses(STORING));
  return { mayWait, needsOwnThread: uses(OF_KERNEL_THREAD) || (mayWait && uses(LOOKING_UP)) };
}
