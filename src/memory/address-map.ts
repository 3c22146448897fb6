/**
 * The one linear memory, from low addresses to high. It is reserved whole at start; a page costs nothing until touched.
 *
 *   globals | helpers' tables | card table | bytecode | instruction data | metadata and stacks | stop map | Java heap | off-heap (`Unsafe`)
 */
export const KB = 1024;
export const MB = 1024 * KB;
export const GB = 1024 * MB;

export const WASM_PAGE = 64 * KB;
/** One page short of 4 GiB, so that the end of every range is itself an unsigned 32-bit number. */
export const MEMORY_END = 4 * GB - WASM_PAGE;
/** Where an engine grants only 2 GiB. The heap and off-heap memory then have less room, and nothing moves. */
export const SMALL_MEMORY_END = 2 * GB - WASM_PAGE;
/** The bytes in a Wasm vector. Code may read this far past any object or block, so none lies so near the end. */
export const VECTOR = 16;

/** An address that is further than this into the memory is left to the host. */
export const OWN_MEMORY_END = MEMORY_END - VECTOR;

/** The host shows foreign memory in windows of this many bits. A new one costs V8 a collection, so they are few, large and kept. */
export const WINDOW_SHIFT = 30;

/** Nothing lives below this, so small numbers can stand for special values where an address is expected. */
export const GLOBALS_START = 1 * KB;

/** Room for a name and a descriptor to search by: a little over 128 KB. */
export const SYMBOL_SCRATCH = 256 * KB;

/** The tables of CRC-32 and of AES, which are filled at first use. */
export const CRC_TABLES = 512 * KB;
export const AES_TABLES = 528 * KB;
/** 16 KB that a helper may use while it runs. */
export const SCRATCH = 544 * KB;
/** Two more such places, for pieces of foreign memory that a helper reads. */
export const FETCHED_BYTES = 16 * KB;
export const FETCHED = [560 * KB, 576 * KB] as const;

/** One byte for each 512 bytes of the whole memory: the write barrier needs no range check. */
export const CARD_TABLE = 1 * MB;
export const CARD_SHIFT = 9;
export const CARD_DIRTY = 1;

/** Samples of the receivers at calls that have seen several classes. A call finds its block of them by a hash. */
export const RECEIVER_SAMPLES = 12 * MB;
export const RECEIVER_SAMPLE_BYTES = 2 * MB;

/** The executable copies of methods' bytecode, in which instructions are rewritten to quick forms. */
export const BYTECODE_START = 16 * MB;
export const BYTECODE_END = 64 * MB;

/** Each byte of executable bytecode owns the word at `pc << INSTRUCTION_DATA_SHIFT`, for resolved operands and profiles. */
export const INSTRUCTION_DATA_SHIFT = 2;

export const METADATA_START = BYTECODE_END << INSTRUCTION_DATA_SHIFT;

/** Off-heap memory starts where the heap's reservation ends. */
export const HEAP_START = 1 * GB;
export const MAX_HEAP_SIZE = 2 * GB + 768 * MB;

/** For the stepping interpreter, a byte of `StopFlag`s for each byte of executable bytecode. Metadata ends here. */
export const STOP_MAP = HEAP_START - (BYTECODE_END - BYTECODE_START);

export const hex = (address: number): string => `0x${address.toString(16)}`;
