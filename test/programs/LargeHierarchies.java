// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Deep and wide hierarchies load, link and initialise in time that follows their size. */
public class LargeHierarchies extends ClassLoader {
    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    Class<?> define(int access, String name, String parent, String method, String... interfaces) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V11, access, name, null, parent, interfaces);
        writer.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "in" + name, "Ljava/lang/String;", null, name);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, method, "()Ljava/lang/String;", null, null);
        code.visitLdcInsn(name);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        if (access != INTERFACE) {
            code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
        }
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    static void use(Class<?> type, Class<?> root) throws Throwable {
        Object object = type.getConstructor().newInstance();
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        System.out.println(lookup.findVirtual(root, "name", MethodType.methodType(String.class)).invoke(object));
        System.out.println(lookup.findStaticGetter(type, "in" + root.getName(), String.class).invoke());
        System.out.println(root.isInstance(object) + " " + type.isAssignableFrom(root));
    }

    public static void main(String[] args) throws Throwable {
        LargeHierarchies loader = new LargeHierarchies();
        Class<?> root = loader.define(ACC_PUBLIC, "C0", OBJECT, "name");
        Class<?> last = root;
        for (int i = 1; i < 1000; i++) last = loader.define(ACC_PUBLIC, "C" + i, last.getName(), i % 2 == 0 ? "name" : "m" + i);
        use(last, root);

        root = last = loader.define(INTERFACE, "I0", OBJECT, "name");
        for (int i = 1; i < 300; i++) last = loader.define(INTERFACE, "I" + i, OBJECT, "name", last.getName());
        use(loader.define(ACC_PUBLIC, "Chain", OBJECT, "other", last.getName()), root);

        // There are 2^12 paths from the class to the root.
        root = last = loader.define(INTERFACE, "D0", OBJECT, "name");
        for (int i = 1; i <= 12; i++) {
            for (String side : new String[] {"L", "R"}) loader.define(INTERFACE, side + i, OBJECT, "name", last.getName());
            last = loader.define(INTERFACE, "D" + i, OBJECT, "name", "L" + i, "R" + i);
        }
        use(loader.define(ACC_PUBLIC, "Diamonds", OBJECT, "other", last.getName()), root);
    }
}
