// options: -ea:StackInspection$Checked
import java.lang.StackWalker.Option;
import java.util.*;

/** Stack walkers, and assertion switches. */
public class StackInspection {
    static class Checked {
        static Class<?> caller() {
            return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
        }
    }

    public static Object frames(int depth, Set<Option> options) {
        if (depth > 0) return frames(depth - 1, options);
        return StackWalker.getInstance(options).walk(frames -> frames.skip(99)
                .map(frame -> frame.getMethodName() + frame.getDescriptor() + " " + frame.getByteCodeIndex() + " " + frame.getLineNumber())
                .toList());
    }

    /** The stack grows, and so moves, between the walk's batches. */
    static long count(int depth) {
        if (depth > 0) return count(depth - 1);
        return StackWalker.getInstance().walk(frames -> frames.mapToLong(frame -> frame.getLineNumber() + descend(500)).sum());
    }

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        for (Set<Option> options : List.of(Set.of(Option.RETAIN_CLASS_REFERENCE),
                Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_REFLECT_FRAMES))) {
            System.out.println(StackInspection.class.getMethod("frames", int.class, Set.class).invoke(null, 100, options));
        }
        for (int depth = 0; depth < 40; depth++) System.out.print(count(depth) + " ");
        System.out.println(Checked.caller() + " " + Checked.class.desiredAssertionStatus() + " "
                + StackInspection.class.desiredAssertionStatus());
    }
}
