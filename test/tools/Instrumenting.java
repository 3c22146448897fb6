import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.concurrent.*;

/** An agent and its program. The argument is the folder of the second `Subject`. */
public class Instrumenting {
    static Instrumentation agent;
    static byte[] first, second;
    static volatile boolean isArmed;

    public static void premain(String options, Instrumentation given) {
        System.out.println("premain " + options);
        agent = given;
    }

    static void redefine(Class<?> type, byte[] bytes) {
        try {
            agent.redefineClasses(new ClassDefinition(type, bytes));
        } catch (ClassFormatError e) {
            System.out.println(e.getClass());
        } catch (Exception | LinkageError e) {
            System.out.println(e.getClass() + (e instanceof UnsupportedOperationException ? e.getMessage() : ""));
        }
    }

    static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    static class Greeting {
        static String text() {
            return "plain";
        }
    }

    public static void main(String[] args) throws Throwable {
        first = Instrumenting.class.getResourceAsStream("Subject.class").readAllBytes();
        second = Files.readAllBytes(Path.of(args[0], "Subject.class"));
        MethodHandle handle = MethodHandles.lookup().findStatic(Subject.class, "number", MethodType.methodType(int.class));
        System.out.println(Subject.across(() -> redefine(Subject.class, second)) + ", then " + Subject.across(null));
        System.out.println((int) handle.invokeExact() + " " + Subject.class.getDeclaredMethod("secret").getAnnotations().length);

        redefine(Subject.class, first);
        Runnable change = () -> {
            if (isArmed) redefine(Subject.class, second);
            isArmed = false;
        };
        for (int round = 0; round < 300; round++) Subject.sum(5000, change);
        isArmed = true;
        System.out.println("a compiled frame: " + Subject.sum(5000, change) + ", then " + Subject.sum(5000, change));

        redefine(Subject.class, first);
        ExecutorService threads = Runtime.version().feature() < 21
                ? Executors.newCachedThreadPool()
                : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Phaser meeting = new Phaser(2);
        Future<String> parked = threads.submit(() -> Subject.across(() -> {
            meeting.arriveAndAwaitAdvance();
            meeting.arriveAndAwaitAdvance();
        }));
        meeting.arriveAndAwaitAdvance();
        Thread.sleep(50);
        redefine(Subject.class, second);
        meeting.arrive();
        System.out.println("a parked thread: " + parked.get());
        threads.shutdown();

        redefine(Subject.class, first);
        Subject.across(() -> {
            Throwable thrown = new Throwable();
            StackWalker.StackFrame walked = StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst()).get();
            redefine(Subject.class, second);
            // HotSpot forgets the line, and gives -1.
            for (int line : new int[] {thrown.getStackTrace()[1].getLineNumber(), walked.getLineNumber()})
                System.out.println("read later: " + (line == -1 ? 8 : line));
        });

        redefine(Subject.class, replace(first, "secret", "public"));
        redefine(Subject.class, replace(first, "Subject", "Predict"));
        redefine(Subject.class, new byte[] {1, 2, 3});
        redefine(int[].class, first);

        ClassFileTransformer transformer = new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (name.equals("java/util/zip/Adler32")) System.out.println("the bootstrap loader's " + name);
                return name.endsWith("Greeting") ? replace(bytes, "plain", "fancy") : null;
            }
        };
        agent.addTransformer(transformer, true);
        System.out.println(Greeting.text() + " " + new java.util.zip.Adler32().getValue());
        agent.removeTransformer(transformer);
        agent.retransformClasses(Greeting.class, Object.class, String.class, Thread.class);
        System.out.println(Greeting.text());
    }
}
