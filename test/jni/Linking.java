import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.*;

/** The foreign linker. */
public class Linking {
  static final Linker LINKER = Linker.nativeLinker();
  static final Arena ARENA = Arena.ofAuto();
  static final MemoryLayout MIXED = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_INT, JAVA_INT);
  static final MemoryLayout LARGE = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG);
  static SymbolLookup lookup;

  static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
    return LINKER.downcallHandle(lookup.find(name).orElseThrow(), type, options);
  }

  static MemorySegment stub(String name, FunctionDescriptor type) throws Exception {
    return LINKER.upcallStub(MethodHandles.lookup().findStatic(Linking.class, name, type.toMethodType()), type, ARENA);
  }

  static MemorySegment twice(MemorySegment mixed) {
    mixed.set(JAVA_DOUBLE, 0, 2 * mixed.get(JAVA_DOUBLE, 0));
    return ARENA.allocate(MIXED).copyFrom(mixed);
  }

  static float many(byte a, short b, char c, boolean d, long e, long f, int g, float h) {
    return a + b + c + (d ? 1 : 0) + e + f + g + h;
  }

  static volatile Thread seen;

  static MemorySegment note(MemorySegment argument) {
    seen = Thread.currentThread();
    return argument;
  }

  public static void main(String[] args) throws Throwable {
    lookup = SymbolLookup.libraryLookup(Path.of(args[0]), ARENA).or(LINKER.defaultLookup());
    System.out.println("missing: " + lookup.find("no_such_function") + " " + lookup.find("uv_version"));
    MethodHandle strlen = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
    long total = 0;
    for (int i = 0; i < 20_000; i++) total += (long) strlen.invokeExact(MemorySegment.ofArray(new byte[] {1, 2, 3, 0}).asSlice(i % 3));
    System.out.println("in the heap: " + total);
    System.out.println("powf: " + function("powf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT)).invoke(1.5f, 2f));

    MemorySegment text = ARENA.allocate(400);
    List<Object> values = new ArrayList<>(List.of(text, 400L, ARENA.allocateFrom("%ld %.1f ".repeat(10))));
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS);
    for (long i = 0; i < 10; i++) {
      Collections.addAll(values, -i << 53, i + 0.5);
      type = type.appendArgumentLayouts(JAVA_LONG, JAVA_DOUBLE);
    }
    System.out.println(function("snprintf", type, Linker.Option.firstVariadicArg(3)).invokeWithArguments(values) + " " + text.getString(0));

    MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
    MethodHandle read = function("read", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG), Linker.Option.captureCallState("errno"));
    System.out.println("errno: " + read.invoke(state, -1, text, 1L) + " " + state.get(JAVA_INT, 0));

    MemorySegment large = ARENA.allocateFrom(JAVA_LONG, 1, 2, 3);
    large = (MemorySegment) function("reverse", FunctionDescriptor.of(LARGE, LARGE)).invoke(ARENA, large);
    System.out.println("in memory: " + Arrays.toString(large.toArray(JAVA_LONG)));
    MethodHandle apply = function("apply", FunctionDescriptor.of(MIXED, ADDRESS));
    MemorySegment mixed = (MemorySegment) apply.invoke(ARENA, stub("twice", FunctionDescriptor.of(MIXED, MIXED)));
    System.out.println("in registers: " + mixed.get(JAVA_DOUBLE, 0) + " " + mixed.get(JAVA_INT, 8) + " " + mixed.get(JAVA_INT, 12));
    type = FunctionDescriptor.of(JAVA_FLOAT, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_FLOAT);
    System.out.println("many: " + function("call_many", FunctionDescriptor.of(JAVA_FLOAT, ADDRESS)).invoke(stub("many", type)));

    MemorySegment note = stub("note", FunctionDescriptor.of(ADDRESS, ADDRESS));
    MemorySegment thread = ARENA.allocate(JAVA_LONG);
    function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS)).invoke(thread, MemorySegment.NULL, note, MemorySegment.ofAddress(42));
    function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(thread.get(JAVA_LONG, 0), thread);
    System.out.println("on C's thread: " + thread.get(JAVA_LONG, 0) + " " + seen.isDaemon());
    // This function may wait, and calls back on the thread that called it.
    MethodHandle later = LINKER.downcallHandle(SymbolLookup.libraryLookup(args[1], ARENA).find("later").orElseThrow(), FunctionDescriptor.ofVoid(ADDRESS));
    later.invoke(note);
    System.out.println("on the caller's: " + seen.getName());
  }
}
