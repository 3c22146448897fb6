// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Classes that disagree with each other fail with the right error, and again when tried again (JVMS 5.3 and 5.4). */
public class LinkageErrors extends ClassLoader {
    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    final Map<String, ClassWriter> classes = new HashMap<>();

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ClassWriter writer = classes.get(name.replace('.', '/'));
        if (writer == null) throw new ClassNotFoundException(name);
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    ClassWriter declare(int access, String name, String parent, String... interfaces) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V11, access, name, null, parent, interfaces);
        classes.put(name, writer);
        if (access != INTERFACE) {
            method(writer, ACC_PUBLIC, "<init>", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            });
        }
        return writer;
    }

    static void method(ClassWriter writer, int access, String name, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, name, "()V", null, null);
        if (body == null) return;
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    static Consumer<MethodVisitor> print(String text) {
        return code -> {
            code.visitFieldInsn(GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
            code.visitLdcInsn(text);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/io/PrintStream", "print", "(Ljava/lang/String;)V", false);
        };
    }

    static Consumer<MethodVisitor> create(String name) {
        return code -> {
            code.visitTypeInsn(NEW, name);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
        };
    }

    static Consumer<MethodVisitor> call(int opcode, String owner, String name) {
        return code -> code.visitMethodInsn(opcode, owner, name, "()V", opcode == INVOKEINTERFACE);
    }

    static Consumer<MethodVisitor> field(int opcode, String name) {
        return code -> code.visitFieldInsn(opcode, "p/Target", name, "I");
    }

    void check(String title, Consumer<MethodVisitor> body) throws Exception {
        String name = "Case" + classes.size();
        method(declare(ACC_PUBLIC, name, OBJECT), ACC_PUBLIC | ACC_STATIC, "run", body);
        System.out.print(title + ":");
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                loadClass(name).getMethod("run").invoke(null);
            } catch (InvocationTargetException e) {
                System.out.print(" running, " + e.getCause().getClass().getName());
            } catch (LinkageError e) {
                System.out.print(" linking, " + e.getClass().getName());
            }
        }
        System.out.println();
    }

    void declareLibrary() {
        ClassWriter target = declare(ACC_PUBLIC, "p/Target", OBJECT);
        target.visitField(ACC_PUBLIC, "instance", "I", null, null);
        target.visitField(ACC_PRIVATE | ACC_STATIC, "secret", "I", null, null);
        target.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "constant", "I", null, 1);
        method(target, ACC_PUBLIC | ACC_FINAL, "fixed", print(" fixed"));
        method(target, ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, "unbound", null);
        method(target, 0, "local", print(" Target.local"));
        method(target, ACC_PUBLIC, "callLocal",
                ((Consumer<MethodVisitor>) code -> code.visitVarInsn(ALOAD, 0)).andThen(call(INVOKEVIRTUAL, "p/Target", "local")));
        method(declare(ACC_PUBLIC, "q/Outside", "p/Target"), ACC_PUBLIC, "local", print(" Outside.local"));
        method(declare(ACC_PUBLIC, "p/Inside", "q/Outside"), ACC_PUBLIC, "local", print(" Inside.local"));
        method(declare(ACC_PUBLIC, "Overrider", "p/Target"), ACC_PUBLIC, "fixed", print(" overridden"));
        method(declare(INTERFACE, "Left", OBJECT), ACC_PUBLIC, "go", print(" left"));
        method(declare(INTERFACE, "Right", OBJECT), ACC_PUBLIC, "go", print(" right"));
        declare(ACC_PUBLIC, "Conflict", OBJECT, "Left", "Right");
        declare(ACC_PUBLIC, "Lazy", OBJECT, "java/lang/Runnable");
        method(declare(ACC_PUBLIC, "Shy", OBJECT, "java/lang/Runnable"), 0, "run", print(" shy"));
        declare(0, "p/Hidden", OBJECT);
        declare(ACC_PUBLIC | ACC_ABSTRACT, "Abstract", OBJECT);
        declare(ACC_PUBLIC, "Egg", "Hen");
        declare(ACC_PUBLIC, "Hen", "Egg");
        declare(ACC_PUBLIC, "SubString", "java/lang/String");
        declare(ACC_PUBLIC, "ExtendsInterface", "Left");
        declare(ACC_PUBLIC, "ImplementsClass", OBJECT, "p/Target");
    }

    public static void main(String[] args) throws Exception {
        LinkageErrors loader = new LinkageErrors();
        loader.declareLibrary();
        for (String name : "Missing p/Hidden Abstract Egg SubString ExtendsInterface ImplementsClass Overrider".split(" ")) {
            loader.check("new " + name, create(name));
        }
        for (String name : "missing instance secret".split(" ")) loader.check("getstatic " + name, field(GETSTATIC, name));
        loader.check("final field", field(GETSTATIC, "constant").andThen(field(PUTSTATIC, "constant")));
        for (String name : "missing fixed unbound".split(" ")) {
            loader.check("invokestatic " + name, call(INVOKESTATIC, "p/Target", name));
        }
        for (String name : "p/Target Lazy Shy".split(" ")) {
            loader.check("run " + name, create(name).andThen(call(INVOKEINTERFACE, "java/lang/Runnable", "run")));
        }
        for (String name : "q/Outside p/Inside".split(" ")) {
            loader.check("package-private " + name, create(name).andThen(call(INVOKEVIRTUAL, "p/Target", "callLocal")));
        }
        loader.check("two defaults", create("Conflict").andThen(call(INVOKEVIRTUAL, "Conflict", "go")));
        loader.check("interface as class", create("Conflict").andThen(call(INVOKEVIRTUAL, "Left", "go")));
        loader.check("int as receiver", field(GETSTATIC, "constant").andThen(call(INVOKEVIRTUAL, "p/Target", "fixed")));
        loader.check("wrong receiver", create("Lazy").andThen(call(INVOKEVIRTUAL, "p/Target", "fixed")));
    }
}
