import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;

/** The same as `Crossings`, for the foreign linker. */
public class Linked {
    static final Linker LINKER = Linker.nativeLinker();
    static final FunctionDescriptor INT_TO_INT = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final MethodHandle ABS = LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("abs"), INT_TO_INT);

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("plain");
        MethodHandle repeat = LINKER.downcallHandle(
                SymbolLookup.loaderLookup().findOrThrow("repeat"), FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT));
        MethodHandle next = MethodHandles.lookup().findStatic(Crossings.class, "next", INT_TO_INT.toMethodType());
        MemorySegment stub = LINKER.upcallStub(next, INT_TO_INT, Arena.global());
        Crossings.time("downcall", 2000, times -> {
            try {
                long sum = 0;
                for (int i = 0; i < times; i++) sum += (int) ABS.invokeExact(-i);
                return sum;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        Crossings.time("upcall", 2000, times -> {
            try {
                return (long) repeat.invokeExact(stub, times);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
    }
}
