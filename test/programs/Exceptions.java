/** Handler search, finally, and the text of stack traces. It ends with an uncaught exception. */
public class Exceptions {
    static class Resource implements AutoCloseable {
        final String name;

        Resource(String name) {
            this.name = name;
        }

        @Override
        public void close() {
            throw new IllegalStateException("closing " + name);
        }
    }

    static class Custom extends Exception {
        Custom(Throwable cause) {
            super("custom", cause);
        }
    }

    static class Failing {
        Failing(int depth) throws Custom {
            try {
                if (depth > 0) new Failing(depth - 1);
                else Integer.parseInt("x");
            } catch (NumberFormatException e) {
                throw new Custom(e);
            }
        }
    }

    static void raise(int kind) throws Exception {
        switch (kind) {
            case 0 -> throw new java.io.IOException("checked");
            case 1 -> throw new AssertionError(1.5);
            case 2 -> throw null;
            case 3 -> System.out.println(kind / (kind - 3));
            case 4 -> Class.forName("no.such.Class");
            case 5 -> new Object().notify();
            default -> {}
        }
    }

    static String handlers(int kind) {
        StringBuilder path = new StringBuilder();
        try {
            try {
                raise(kind);
                path.append("returned ");
            } catch (ArithmeticException | NullPointerException e) {
                path.append("inner ");
                throw new IllegalArgumentException(e);
            } finally {
                path.append("finally ");
            }
        } catch (RuntimeException e) {
            path.append("unchecked ").append(e);
        } catch (Throwable e) {
            path.append("other ").append(e);
        }
        return path.toString();
    }

    @SuppressWarnings("finally")
    static long overridden(int kind) {
        long result = 1;
        for (int i = 0; i < 3; i++) {
            try {
                raise(kind);
                return result;
            } finally {
                result += 1L << 40;
                if (i < 2) continue;
                return -result;
            }
        }
        return 0;
    }

    static int depthOfTrace(int depth) {
        return depth == 0 ? new Throwable().getStackTrace().length : depthOfTrace(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        for (int kind = 0; kind <= 6; kind++) System.out.println(handlers(kind) + " " + overridden(kind));
        for (int kind = 2; kind <= 5; kind++) {
            try {
                raise(kind);
            } catch (Exception e) {
                e.printStackTrace(System.out);
            }
        }
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            new Failing(2);
        } catch (Custom e) {
            e.printStackTrace(System.out);
            e.fillInStackTrace();
            System.out.println(e.getStackTrace()[0]);
        }
        System.out.println(depthOfTrace(10) + " " + depthOfTrace(2000));
        System.out.println(java.util.Arrays.toString(Thread.currentThread().getStackTrace()));
        new Failing(1);
    }
}
// ends abruptly, with an uncaught exception
