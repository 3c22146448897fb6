// The C libraries behind java.desktop, as their npm packages have compiled them to Wasm.
//
// The VM calls their C functions directly, without the packages' JavaScript, which is asynchronous and offers too little.
// Two of the builds have shortened their names and export few functions, so those are named here by their indices.
// An index holds for one build only, which is why each has its checksum. `wasm2wat` shows the functions of a new one.

export interface Library {
  /** Within `node_modules`. */
  readonly path: string;
  readonly sha256: string;
  /** The pages that hold its data and its stack. Its heap grows from there. */
  readonly pages: number;
  /** Plain names for the imports and exports that the VM knows under others. */
  readonly imports?: Readonly<Record<string, string>>;
  readonly exports: Readonly<Record<string, string>>;
  /** More functions to export, by their indices. */
  readonly functions?: Readonly<Record<string, number>>;
}

export const LIBRARIES: Readonly<Record<string, Library>> = {
  freetype: {
    path: "freetype-wasm/dist/freetype.wasm",
    sha256: "1e6716a486919142e3d0c25b0fe7b2f381d492fc4b98d690931d32dec41d1949",
    pages: 96,
    imports: {
      H: "_emscripten_throw_longjmp",
      I: "emscripten_resize_heap",
      T: "emscripten_memcpy_js",
      N: "environ_get",
      O: "environ_sizes_get",
      y: "fd_write",
      k: "setTempRet0",
      l: "getTempRet0",
      C: "invoke_v",
      Z: "invoke_iii",
      X: "invoke_iiii",
      Y: "invoke_iiiii",
      _: "invoke_viiii",
    },
    exports: {
      $: "memory",
      da: "__indirect_function_table",
      aa: "__wasm_call_ctors",
      ba: "malloc",
      ca: "free",
      ia: "setThrew",
      ja: "stackSave",
      ka: "stackRestore",
    },
    functions: {
      LoadFontFromBytes: 1015,
      FT_New_Memory_Face: 622,
      FT_Done_Face: 137,
      FT_Request_Size: 376,
      FT_Load_Glyph: 130,
      FT_Get_Char_Index: 138,
    },
  },
  harfbuzz: {
    path: "harfbuzzjs/dist/harfbuzz.wasm",
    sha256: "6eeed8e1bc9ad7773038e48ff8f9e07e0ad228572c594b45e5357e9c2f7a0b2e",
    pages: 16,
    exports: { emscripten_stack_get_current: "stackSave", _emscripten_stack_restore: "stackRestore" },
  },
  jpeg: {
    path: "@cornerstonejs/codec-libjpeg-turbo-8bit/dist/libjpegturbowasm.wasm",
    sha256: "101ba61e91478330474d4a36b0c6b0b888b49feec689651283f17986187a2edc",
    pages: 16,
    imports: { y: "emscripten_resize_heap", C: "emscripten_memcpy_js", z: "environ_get", A: "environ_sizes_get" },
    exports: {
      P: "memory",
      S: "__indirect_function_table",
      Q: "__wasm_call_ctors",
      U: "malloc",
      T: "free",
      Y: "stackSave",
      W: "stackRestore",
    },
    functions: {
      jpeg_CreateCompress: 264,
      jpeg_start_compress: 563,
      jpeg_write_scanlines: 562,
      jpeg_finish_compress: 263,
      jpeg_CreateDecompress: 250,
      jpeg_save_markers: 255,
      jpeg_read_header: 249,
      jpeg_start_decompress: 319,
      jpeg_read_scanlines: 81,
      jpeg_finish_decompress: 248,
      jpeg_abort: 135,
      jpeg_destroy: 136,
      jpeg_mem_src: 301,
    },
  },
  lcms: {
    path: "lcms-wasm/dist/lcms.wasm",
    sha256: "dbcbee3fb3a49459a60bb6b29d6ab25fe7c219b0cc0c2b9579c0cc78f7390ddd",
    pages: 16,
    exports: {},
  },
};
