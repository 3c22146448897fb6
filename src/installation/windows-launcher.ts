// Maven's and Gradle's scripts, and `CreateProcess`, want a real `java.exe`. This writes one, in the PE format for x86-64.
// It runs a fixed command with its own command line after it, and ends as that does.
import { wideBytes } from "../host/windows/win32.js";

/** Where the two sections lie in memory. In the file they follow the headers, each a whole number of blocks. */
const CODE = 0x1000;
const DATA = 0x2000;
const BLOCK = 0x200;
const PAGE = 0x1000;
const LONGEST_COMMAND_LINE = 32768;
/** `KILL_ON_JOB_CLOSE`, so that destroying the launcher ends the VM, and `SILENT_BREAKAWAY_OK`, which spares its children. */
const JOB_FLAGS = 0x3000;
const JobLimits = { informationClass: 9, flags: 16, size: 144 } as const;
const STARTUP_INFO_SIZE = 104;
const CREATE_SUSPENDED = 4;
const STD_ERROR_HANDLE = -12;
const FOR_EVER = -1;

const FUNCTIONS = [
  ...["GetCommandLineW", "lstrcatW", "GetStartupInfoW", "CreateJobObjectW", "SetInformationJobObject"],
  ...["SetConsoleCtrlHandler", "CreateProcessW", "GetStdHandle", "WriteFile", "AssignProcessToJobObject"],
  ...["ResumeThread", "WaitForSingleObject", "GetExitCodeProcess", "ExitProcess", "Sleep"],
] as const;

/** A constant, an address, the 64 bits at an address, or what the last call gave. */
type Operand = number | { address: number } | { valueAt: number } | "result";

const littleEndian = (size: number, value: number) =>
  Array.from({ length: size }, (_, index) => Number((BigInt(value) >> BigInt(8 * index)) & 0xffn));
const [u16, u32, u64] = [2, 4, 8].map(
  (size) =>
    (...values: number[]) =>
      values.flatMap((value) => littleEndian(size, value)),
);
const ascii = (text: string) => [...new TextEncoder().encode(text)];
const roundUp = (size: number, unit: number) => Math.ceil(size / unit) * unit;
const padded = (bytes: readonly number[], unit: number) => [
  ...bytes,
  ...new Array<number>(roundUp(bytes.length, unit) - bytes.length).fill(0),
];

class Section {
  readonly bytes: number[] = [];

  constructor(readonly start: number) {}

  get end(): number {
    return this.start + this.bytes.length;
  }

  /** Gives the data's address. */
  add(bytes: Iterable<number>): number {
    const address = this.end;
    this.bytes.push(...padded([...bytes], 8));
    return address;
  }
}

class Code extends Section {
  constructor(private readonly importTable: number) {
    super(CODE);
  }

  /** An instruction whose last four bytes are an address, counted from its end. */
  relative(opcode: number[], address: number): void {
    this.bytes.push(...opcode, ...u32(address - (this.end + opcode.length + 4)));
  }

  /** `sub rsp, 88`: room for ten arguments, with the stack aligned. */
  enter(): number {
    const address = this.end;
    this.bytes.push(0x48, 0x83, 0xec, 88);
    return address;
  }

  /** Each argument passes through `rax`, so only the first may be the last result. */
  call(name: (typeof FUNCTIONS)[number], ...args: Operand[]): void {
    // `mov` from `rax` to `rcx`, `rdx`, `r8` and `r9`. The rest go to the stack.
    const registers = [
      [0x48, 0x89, 0xc1],
      [0x48, 0x89, 0xc2],
      [0x49, 0x89, 0xc0],
      [0x49, 0x89, 0xc1],
    ];
    args.forEach((arg, index) => {
      if (typeof arg === "number") this.bytes.push(0x48, 0xc7, 0xc0, ...u32(arg));
      else if (arg !== "result" && "address" in arg) this.relative([0x48, 0x8d, 0x05], arg.address);
      else if (arg !== "result") this.relative([0x48, 0x8b, 0x05], arg.valueAt);
      this.bytes.push(...(registers.at(index) ?? [0x48, 0x89, 0x44, 0x24, 8 * index]));
    });
    this.relative([0xff, 0x15], this.importTable + 8 * FUNCTIONS.indexOf(name));
  }

  storeResult(address: number): void {
    this.relative([0x48, 0x89, 0x05], address);
  }

  /** `test eax, eax` and `jnz` past what `emit` adds. */
  ifZero(emit: () => void): void {
    const start = this.bytes.push(0x85, 0xc0, 0x0f, 0x85, ...u32(0));
    emit();
    this.bytes.splice(start - 4, 4, ...u32(this.bytes.length - start));
  }
}

/** `command` is a program's full path and its first arguments, all paths or options. */
export function windowsLauncher(command: readonly string[]): Uint8Array {
  const data = new Section(DATA);
  const names = FUNCTIONS.map((name) => data.add([...u16(0), ...ascii(`${name}\0`)]));
  const [lookUpTable, importTable] = [0, 1].map(() => data.add(u64(...names, 0)));
  const imports = data.add(u32(lookUpTable, 0, 0, data.add(ascii("kernel32.dll\0")), importTable, 0, 0, 0, 0, 0));
  const zeros = (size: number) => data.add(new Uint8Array(size));
  const [ownLine, job, child, startup] = [8, 8, 24, STARTUP_INFO_SIZE].map(zeros);
  const status = data.add(u32(1));
  const limits = data.add(padded([...new Uint8Array(JobLimits.flags), ...u32(JOB_FLAGS)], JobLimits.size));
  const complaint = ascii(`Error: Could not start ${command[0]}. Run "dalgona home" for a new Java home.\r\n`);
  const [message, program] = [data.add(complaint), data.add(wideBytes(`${command[0]}\0`))];
  // Last, since it grows.
  const line = data.add(wideBytes(`${command.map((word) => `"${word}" `).join("")}\0`));

  const code = new Code(importTable);
  // The VM gets the console's signals too, and decides when both end.
  const onSignal = code.enter();
  code.call("Sleep", FOR_EVER);
  const entry = code.enter();
  code.call("SetConsoleCtrlHandler", { address: onSignal }, 1);
  code.call("GetCommandLineW");
  code.storeResult(ownLine);
  code.call("lstrcatW", { address: line }, { valueAt: ownLine });
  code.call("CreateJobObjectW", 0, 0);
  code.storeResult(job);
  code.call("SetInformationJobObject", "result", JobLimits.informationClass, { address: limits }, JobLimits.size);
  code.call("GetStartupInfoW", { address: startup });
  const inherited = [0, 0, 1, CREATE_SUSPENDED, 0, 0, { address: startup }];
  code.call("CreateProcessW", { address: program }, { address: line }, ...inherited, { address: child });
  code.ifZero(() => {
    code.call("GetStdHandle", STD_ERROR_HANDLE);
    code.call("WriteFile", "result", { address: message }, complaint.length, { address: ownLine }, 0);
    code.call("ExitProcess", 1);
  });
  code.call("AssignProcessToJobObject", { valueAt: job }, { valueAt: child });
  code.call("ResumeThread", { valueAt: child + 8 });
  code.call("WaitForSingleObject", { valueAt: child }, FOR_EVER);
  code.call("GetExitCodeProcess", { valueAt: child }, { address: status });
  code.call("ExitProcess", { valueAt: status });
  return image(code, data, entry, imports);
}

function image(code: Section, data: Section, entry: number, imports: number): Uint8Array {
  const [text, initialized] = [code, data].map(({ bytes }) => padded(bytes, BLOCK));
  const dataSize = initialized.length + 2 * LONGEST_COMMAND_LINE;
  const optionalHeader = [
    ...[...u16(0x20b, 0), ...u32(text.length, initialized.length, 0, entry, CODE), ...u64(0x1_4000_0000)],
    // The alignments, and the versions of Windows that it needs.
    ...[...u32(PAGE, BLOCK), ...u16(6, 0, 0, 0, 6, 0), ...u32(0, roundUp(DATA + dataSize, PAGE), BLOCK, 0)],
    // A console program, which may be loaded anywhere and runs no data. Then the sizes of its stack and heap.
    ...[...u16(3, 0x8160), ...u64(0x10_0000, PAGE, 0x10_0000, PAGE)],
    // Of the 16 directories, only the second is in use.
    ...[...u32(0, 16), ...padded(u32(0, 0, imports, 40), 16 * 8)],
  ];
  const headers = [
    ...[...padded(ascii("MZ"), 60), ...u32(64), ...ascii("PE\0\0")],
    ...[...u16(0x8664, 2), ...u32(0, 0, 0), ...u16(optionalHeader.length, 0x22), ...optionalHeader],
    ...[...padded(ascii(".text"), 8), ...u32(text.length, CODE, text.length, BLOCK, 0, 0, 0, 0x6000_0020)],
    ...[
      ...padded(ascii(".data"), 8),
      ...u32(dataSize, DATA, initialized.length, BLOCK + text.length, 0, 0, 0, 0xc000_0040),
    ],
  ];
  return Uint8Array.from([...padded(headers, BLOCK), ...text, ...initialized]);
}
