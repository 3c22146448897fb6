// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import jdk.internal.org.objectweb.asm.*;

/** Lambdas, concatenation and records as javac links them, then bootstrap methods of our own in a hidden class. */
public class InvokeDynamic {
    record Pair(long left, String right) {}

    static void fromJavac(long wide, double real) {
        LongUnaryOperator capturing = n -> n + wide + (long) real;
        Function<String, StringBuilder> constructor = StringBuilder::new;
        IntFunction<int[]> array = int[]::new;
        ToIntFunction<List<?>> size = List::size;
        Supplier<String> bound = "bound"::toUpperCase;
        System.out.println(capturing.applyAsLong(1) + " " + constructor.andThen(StringBuilder::reverse).apply("abc")
                + " " + array.apply(3).length + size.applyAsInt(List.of()) + bound.get() + null + 'c' + 1.5f + true);
        System.out.println(new Pair(wide, "r") + " " + new Pair(1, "r").equals(new Pair(1, "r")) + " " + new Pair(2, null).hashCode());
        System.out.println(capturing.getClass().isHidden() + " " + capturing.getClass().getNestHost());
        System.out.println(IntStream.range(0, 20_000).filter(n -> n % 7 == 0).boxed()
                .collect(Collectors.groupingBy(n -> n % 3, TreeMap::new, Collectors.summingLong(n -> n))).toString());
        Runnable failing = () -> Optional.empty().get();
        try {
            failing.run();
        } catch (NoSuchElementException e) {
            e.printStackTrace(System.out);
        }
    }

    static Object bootstrap(MethodHandles.Lookup lookup, String name, Object type, Object... constants) {
        System.out.println("bootstrap " + name + " " + type + " " + Arrays.toString(constants));
        if (name.startsWith("failing")) throw new IllegalStateException(name);
        return type instanceof MethodType ? new ConstantCallSite(MethodHandles.constant(long.class, 42L)) : (Object) (-1L << 40);
    }

    static byte[] generate() {
        Handle bootstrap = new Handle(H_INVOKESTATIC, "InvokeDynamic", "bootstrap",
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", false);
        Object[] constants = {1, 2L, 3f, 4.0, "five", Type.getType("[I"), Type.getMethodType("(I)V"), bootstrap,
            new ConstantDynamic("nested", "J", bootstrap)};
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
        for (String name : List.of("site", "failingSite", "constant", "failingConstant")) {
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, name, "()J", null, null);
            // Two instructions share one pool entry: each call site links by itself, but a constant only once.
            for (int i = 0; i < 2; i++) {
                if (name.endsWith("ite")) code.visitInvokeDynamicInsn(name, "()J", bootstrap, constants);
                else code.visitLdcInsn(new ConstantDynamic(name, "J", bootstrap, constants));
            }
            code.visitInsn(LADD);
            code.visitInsn(LRETURN);
            code.visitMaxs(0, 0);
        }
        return writer.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        fromJavac(1L << 40, 2.5);
        Class<?> generated = MethodHandles.lookup().defineHiddenClass(generate(), true).lookupClass();
        for (String name : List.of("site", "failingSite", "constant", "failingConstant")) {
            for (int attempt = 0; attempt < 2; attempt++) {
                try {
                    System.out.println(generated.getMethod(name).invoke(null));
                } catch (InvocationTargetException e) {
                    System.out.println(e.getCause());
                }
            }
        }
    }
}
