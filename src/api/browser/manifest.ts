// How the files that a VM needs lie on a static host.
//
// They are laid end to end, as one *archive*. The whole archive is cut into *blocks* of one size. What every start reads, and
// what javac reads, is scattered over many blocks, so it is also gathered into *packs*. Blocks and packs are the
// *pieces*: each is one file, compressed in zlib's format, which has a checksum.
//
// A pack also has a twin whose name ends in .br, for a host that sends such files with `Content-Encoding: br`. Inside it is
// the same format with its data only stored, so a worker need not know which of the two it has got.

export const MANIFEST_FILE = "manifest.json";
export const WORKER_FILE = "worker.js";
export const BLOCK_SIZE = 64 * 1024;

/** A stretch of the archive. */
export type Span = readonly [start: number, length: number];

/**
 * Why a pack is needed. Each stage holds only what the stages before it lack: the launch of a jar from a snapshot,
 * the boot that makes the snapshot, the image's index for any other class, and javac.
 */
export const STAGES = ["launch", "boot", "index", "compiler"] as const;
export type Stage = (typeof STAGES)[number];

export const stagesUpTo = (last: Stage): readonly Stage[] => STAGES.slice(0, STAGES.indexOf(last) + 1);

export interface Pack {
  readonly stage: Stage;
  /** Its contents, in order. No two spans of any packs overlap. */
  readonly spans: readonly Span[];
  readonly compressedSize: number;
}

export interface Manifest {
  /** The build of Dalgona that wrote this. A page's module speaks only to its own build's worker. */
  readonly build: string;
  /** The folder of the worker and the pieces. It is named after their contents, so they may be cached for ever. */
  readonly folder: string;
  /** The full version of the class library. */
  readonly library: string;
  /** By path within the class library's home. */
  readonly files: Readonly<Record<string, Span>>;
  /** The VM's Wasm core. */
  readonly core: Span;
  /** The class file of the snapshots' warm-up program. Without it, each VM boots. */
  readonly warmUp?: Span;
  /** The sections of the `ProgramCache` that the build has made for `javac`, if it is of this library. */
  readonly compilerCache?: { readonly library: string; readonly sections: Readonly<Record<string, Span>> };
  readonly packs: readonly Pack[];
  /** The host is on this machine, so keeping its pieces in a cache would gain nothing. */
  readonly isLocal?: boolean;
}

/** What a checkpoint must have been made with. */
export const buildIdOf = ({ build, library }: Pick<Manifest, "build" | "library">): string => `${build} ${library}`;

// Some hosts serve a name that ends in .gz with `Content-Encoding`, and others do not.
export const blockName = (index: number): string => `block-${index}.bin`;
export const packName = (index: number): string => `pack-${index}.bin`;
