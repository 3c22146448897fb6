// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

/** What each linkage error says, and which one wins when a reference is wrong in two ways (JVMS 5.3 to 5.5). */
public class LinkageMessages {
    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    static final int STATIC = ACC_PUBLIC | ACC_STATIC;
    static final int ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT;

    interface Code {
        void emit(MethodVisitor code);
    }

    /** Prefers its own classes to its parent's. */
    static class Loader extends ClassLoader {
        final Map<String, ClassWriter> classes = new HashMap<>();
        int version = 61;

        Loader(String name, ClassLoader parent) {
            super(name, parent);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            ClassWriter writer = classes.get(name.replace('.', '/'));
            if (writer == null) return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : define(name, writer);
        }

        Class<?> define(String name, ClassWriter writer) {
            byte[] bytes = writer.toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        ClassWriter declare(int access, String name, String parent, String... interfaces) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(version, access, name, null, parent, interfaces);
            classes.put(name, writer);
            if (access != INTERFACE) method(writer, ACC_PUBLIC, "<init>()V", self(), call(INVOKESPECIAL, parent, "<init>()V"));
            return writer;
        }

        /** Runs the code as a static method of a new class. */
        void run(String title, Code... body) {
            String name = "Case" + title.replaceAll("\\W", "");
            method(declare(ACC_PUBLIC, name, OBJECT), STATIC, "run()V", body);
            report(title, () -> loadClass(name).getMethod("run").invoke(null));
        }

        void load(String... names) {
            for (String name : names) report("load " + name, () -> Class.forName(name, true, this));
        }
    }

    /** The method's name depends on the version of ASM. */
    static void seal(ClassWriter writer, String permitted) {
        try {
            for (var method : ClassWriter.class.getMethods()) {
                if (method.getName().startsWith("visitPermittedSubclass")) method.invoke(writer, permitted);
            }
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void method(ClassWriter writer, int access, String signature, Code... body) {
        int split = signature.indexOf('(');
        MethodVisitor code = writer.visitMethod(access, signature.substring(0, split), signature.substring(split), null, null);
        if ((access & (ACC_ABSTRACT | ACC_NATIVE)) != 0) return;
        for (Code part : body) part.emit(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    static Code op(int opcode) {
        return code -> code.visitInsn(opcode);
    }

    static Code self() {
        return code -> code.visitVarInsn(ALOAD, 0);
    }

    static Code ldc(Object value) {
        return code -> code.visitLdcInsn(value);
    }

    static Code create(String name) {
        return code -> {
            code.visitTypeInsn(NEW, name);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
        };
    }

    static Code call(int opcode, String owner, String signature) {
        return call(opcode, owner, signature, opcode == INVOKEINTERFACE);
    }

    static Code call(int opcode, String owner, String signature, boolean inInterface) {
        int split = signature.indexOf('(');
        return code -> code.visitMethodInsn(opcode, owner, signature.substring(0, split), signature.substring(split), inInterface);
    }

    static Code field(int opcode, String owner, String name) {
        return code -> code.visitFieldInsn(opcode, owner, name, "I");
    }

    static String describe(Throwable error) {
        if (error instanceof InvocationTargetException) return describe(error.getCause());
        String text = error.toString().lines().findFirst().get().replaceAll("@(0x)?\\p{XDigit}+|0x\\p{XDigit}{16}", "#");
        return error.getCause() == null ? text : text + " <- " + describe(error.getCause());
    }

    /** Tries twice, as a failure must repeat. */
    static void report(String title, Callable<?> action) {
        String previous = "";
        for (int attempt = 0; attempt < 2; attempt++) {
            String outcome = "fine";
            try {
                action.call();
            } catch (Throwable error) {
                outcome = describe(error);
            }
            if (!outcome.equals(previous)) System.out.println((attempt == 0 ? title : "  then") + ": " + outcome);
            previous = outcome;
        }
    }

    static Loader newLoader() {
        return new Loader("test", LinkageMessages.class.getClassLoader());
    }

    static void derivation() {
        Loader loader = newLoader();
        loader.declare(0, "p/Shy", OBJECT);
        loader.declare(ACC_ABSTRACT, "p/ShyAbstract", OBJECT);
        loader.classes.put("p/ShyFace", new ClassWriter(0));
        loader.classes.get("p/ShyFace").visit(61, INTERFACE & ~ACC_PUBLIC, "p/ShyFace", null, OBJECT, null);
        seal(loader.declare(ACC_PUBLIC, "Sealed", OBJECT), "Permitted");
        seal(loader.declare(INTERFACE, "SealedFace", OBJECT), "Permitted");
        loader.declare(ACC_PUBLIC, "Permitted", "Sealed", "SealedFace");
        loader.declare(INTERFACE, "UnsealedFace", OBJECT, "SealedFace");
        String[][] cases = {
            {"p/Shy"}, {"p/ShyAbstract"}, {OBJECT, "p/ShyFace"}, {"Sealed"}, {OBJECT, "SealedFace"},
            {"java/lang/String"}, {"java/lang/Runnable"}, {OBJECT, "java/lang/Thread"}, {"Missing"},
            {"Missing", "java/lang/Thread"}, {"p/Shy", "SealedFace"}, {OBJECT, "SealedFace", "p/ShyFace"},
            {"jdk/internal/misc/VM"}, {OBJECT, "sun/nio/ch/Interruptible"}, {"jdk/internal/reflect/ConstantPool"},
            {"jdk/internal/reflect/MagicAccessorImpl"},
        };
        for (int i = 0; i < cases.length; i++) {
            loader.declare(ACC_PUBLIC, "Sub" + i, cases[i][0], java.util.Arrays.copyOfRange(cases[i], 1, cases[i].length));
            loader.load("Sub" + i);
        }
        loader.declare(ACC_PUBLIC, "Egg", "Hen");
        loader.declare(ACC_PUBLIC, "Hen", "Egg");
        loader.declare(INTERFACE, "Loop", OBJECT, "Loop");
        method(loader.declare(ACC_PUBLIC, "Notifier", OBJECT), ACC_PUBLIC, "notify()V");
        loader.classes.put("Alias", loader.classes.get("Permitted"));
        loader.load("Permitted", "UnsealedFace", "Egg", "Loop", "Notifier", "Alias", "[LEgg;", "[LMissing;", "[V", "a/b", "a..b", "");
        report("duplicate", () -> loader.define(null, loader.classes.get("Sealed")));
        report("duplicate interface", () -> loader.define(null, loader.classes.get("SealedFace")));
        report("java package", () -> loader.define(null, loader.declare(ACC_PUBLIC, "java/lang/Mine", OBJECT)));
    }

    static void members() {
        Loader loader = newLoader();
        ClassWriter base = loader.declare(ACC_PUBLIC, "p/Base", OBJECT);
        base.visitField(ACC_PUBLIC, "each", "I", null, null);
        base.visitField(ACC_PUBLIC | ACC_FINAL, "fixed", "I", null, null);
        base.visitField(STATIC, "shared", "I", null, null);
        base.visitField(STATIC | ACC_FINAL, "constant", "I", null, null);
        base.visitField(ACC_PRIVATE | ACC_STATIC, "secret", "I", null, null);
        base.visitField(ACC_PROTECTED | ACC_STATIC, "guarded", "I", null, null);
        method(base, ACC_PUBLIC, "each()V");
        method(base, STATIC, "shared()V");
        method(base, ACC_PRIVATE, "secret()V");
        method(base, ACC_PROTECTED, "guarded()V");
        method(base, ACC_PUBLIC, "<init>(I)V", self(), call(INVOKESPECIAL, OBJECT, "<init>()V"));
        method(base, STATIC | ACC_NATIVE, "unbound([[ILjava/lang/String;)V");
        method(base, STATIC, "setConstant()V", op(ICONST_0), field(PUTSTATIC, "p/Base", "constant"));
        method(base, ACC_PUBLIC, "setFixed()V", self(), op(ICONST_0), field(PUTFIELD, "p/Base", "fixed"));
        loader.declare(ACC_PUBLIC, "Sub", "p/Base");
        loader.declare(0, "p/Shy", OBJECT);
        loader.declare(ABSTRACT, "Abstract", OBJECT);
        ClassWriter face = loader.declare(INTERFACE, "Face", OBJECT);
        method(face, STATIC, "shared()V");
        method(face, ACC_PUBLIC, "each()V");
        method(face, ACC_PRIVATE, "secret()V");
        loader.declare(ACC_PUBLIC, "Faced", OBJECT, "Face");

        for (String name : "missing each secret guarded".split(" ")) loader.run("getstatic " + name, field(GETSTATIC, "Sub", name));
        for (String name : "shared secret".split(" ")) loader.run("getfield " + name, op(ACONST_NULL), field(GETFIELD, "Sub", name));
        loader.run("putstatic final", op(ICONST_0), field(PUTSTATIC, "Sub", "constant"));
        loader.run("putfield final", op(ACONST_NULL), op(ICONST_0), field(PUTFIELD, "Sub", "fixed"));
        loader.run("putstatic late", call(INVOKESTATIC, "Sub", "setConstant()V"));
        loader.run("putfield late", create("Sub"), call(INVOKEVIRTUAL, "Sub", "setFixed()V"));
        loader.run("array length field", op(ACONST_NULL), field(GETFIELD, "[I", "length"));
        for (String owner : "Sub Face Faced".split(" ")) {
            for (String name : "missing each shared secret".split(" ")) {
                for (int opcode : new int[] {INVOKEVIRTUAL, INVOKESTATIC, INVOKEINTERFACE}) {
                    boolean inInterface = opcode == INVOKEINTERFACE || (opcode == INVOKESTATIC && owner.equals("Face"));
                    loader.run(opcode + " " + owner + " " + name, op(ACONST_NULL), call(opcode, owner, name + "()V", inInterface));
                }
            }
        }
        loader.run("protected", op(ACONST_NULL), call(INVOKEVIRTUAL, "Sub", "guarded()V"));
        loader.run("class tag", call(INVOKESTATIC, "Face", "shared()V", false));
        loader.run("interface tag", call(INVOKESTATIC, "Sub", "shared()V", true));
        loader.run("inherited constructor", code -> code.visitTypeInsn(NEW, "Sub"), op(ICONST_0), call(INVOKESPECIAL, "Sub", "<init>(I)V"));
        loader.run("unbound", op(ACONST_NULL), op(ACONST_NULL), call(INVOKESTATIC, "Sub", "unbound([[ILjava/lang/String;)V"));
        loader.run("interface clone", create("Faced"), call(INVOKEINTERFACE, "Face", "clone()Ljava/lang/Object;"));
        loader.run("interface hashCode", create("Faced"), call(INVOKEINTERFACE, "Face", "hashCode()I"));
        loader.run("interface getClass", create("Faced"), call(INVOKEINTERFACE, "Face", "getClass()Ljava/lang/Class;"));
        loader.run("stranger hashCode", create("Sub"), call(INVOKEINTERFACE, "Face", "hashCode()I"));
        loader.run("invokeBasic", op(ACONST_NULL), call(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeBasic()V"));
        loader.run("linkToStatic", op(ACONST_NULL), call(INVOKESTATIC, "java/lang/invoke/MethodHandle", "linkToStatic(Ljava/lang/invoke/MemberName;)V"));
        loader.run("static invokeExact", call(INVOKESTATIC, "java/lang/invoke/MethodHandle", "invokeExact()V"));
        for (String name : "Abstract Face p/Shy Missing jdk/internal/misc/VM java/lang/AbstractStringBuilder".split(" ")) {
            loader.run("new " + name, code -> code.visitTypeInsn(NEW, name));
        }
        loader.run("shy array", ldc(Type.getType("[[Lp/Shy;")));
        loader.run("missing array", ldc(Type.getType("[[LMissing;")));
        loader.run("null cast", op(ACONST_NULL), code -> code.visitTypeInsn(CHECKCAST, "Missing"));
        loader.run("shy method type", ldc(Type.getMethodType("(Lp/Shy;)V")));
        loader.run("missing method type", ldc(Type.getMethodType("()LMissing;")));
        for (String name : "missing each secret".split(" ")) {
            loader.run("method handle " + name, ldc(new Handle(H_INVOKESTATIC, "Sub", name, "()V", false)));
            loader.run("field handle " + name, ldc(new Handle(H_GETSTATIC, "Sub", name, "I", false)));
        }
        loader.run("handle tag", ldc(new Handle(H_INVOKESTATIC, "Face", "shared", "()V", false)));
    }

    static void selection() {
        Loader loader = newLoader();
        method(loader.declare(INTERFACE, "Plain", OBJECT), ABSTRACT, "go()V");
        method(loader.declare(INTERFACE, "Left", OBJECT, "Plain"), ACC_PUBLIC, "go()V");
        method(loader.declare(INTERFACE, "Right", OBJECT, "Plain"), ACC_PUBLIC, "go()V");
        method(loader.declare(INTERFACE, "Again", OBJECT, "Left"), ABSTRACT, "go()V");
        method(loader.declare(INTERFACE, "Extra", OBJECT, "Plain"), ACC_PUBLIC, "other()V");
        method(loader.declare(ABSTRACT, "Partial", OBJECT, "Plain"), ABSTRACT, "go()V");
        loader.declare(ACC_PUBLIC, "Lazy", OBJECT, "Plain");
        loader.declare(ACC_PUBLIC, "LazyExtra", OBJECT, "Extra");
        loader.declare(ACC_PUBLIC, "LazySub", "Partial");
        loader.declare(ACC_PUBLIC, "Conflict", OBJECT, "Left", "Right");
        loader.declare(ACC_PUBLIC, "Reabstracted", OBJECT, "Again");
        loader.declare(ACC_PUBLIC, "Mixed", OBJECT, "Again", "Right");
        loader.declare(ACC_PUBLIC, "Stranger", OBJECT);
        loader.declare(ACC_PUBLIC, "Defaulted", OBJECT, "Left");
        method(loader.declare(ACC_PUBLIC, "Local", "Defaulted"), 0, "go()V");
        method(loader.declare(ACC_PUBLIC, "Static", "Defaulted"), STATIC, "go()V");
        for (String name : "Lazy LazyExtra LazySub Conflict Reabstracted Mixed Stranger Local Static".split(" ")) {
            loader.run("interface " + name, create(name), call(INVOKEINTERFACE, "Plain", "go()V"));
            loader.run("virtual " + name, create(name), call(INVOKEVIRTUAL, name, "go()V"));
            method(loader.declare(ACC_PUBLIC, name + "Heir", name), ACC_PUBLIC, "up()V", self(), call(INVOKESPECIAL, name, "go()V"));
            loader.run("super " + name, create(name + "Heir"), call(INVOKEVIRTUAL, name + "Heir", "up()V"));
            report("reflected " + name, () -> loader.loadClass("Plain").getMethod("go").invoke(loader.loadClass(name).getConstructor().newInstance()));
        }
        loader.run("wrong subinterface", create("Defaulted"), call(INVOKEINTERFACE, "Extra", "go()V"));
        method(loader.declare(ACC_PUBLIC, "Indirect", "Defaulted"), ACC_PUBLIC, "up()V", self(), call(INVOKESPECIAL, "Left", "go()V", true));
        loader.run("indirect superinterface", create("Indirect"), call(INVOKEVIRTUAL, "Indirect", "up()V"));
        ClassWriter secretive = loader.declare(INTERFACE, "Secretive", OBJECT);
        method(secretive, ACC_PRIVATE, "secret()V");
        method(secretive, STATIC, "special(LSecretive;)V", self(), call(INVOKESPECIAL, "Secretive", "secret()V", true));
        method(secretive, STATIC, "plain(LSecretive;)V", self(), call(INVOKEINTERFACE, "Secretive", "secret()V"));
        for (String name : "special plain".split(" ")) {
            loader.run("private on stranger " + name, create("Stranger"), call(INVOKESTATIC, "Secretive", name + "(LSecretive;)V", true));
        }
    }

    /** A public method, narrowed by a subclass, then declared again in another package. */
    static void transitiveOverriding() {
        for (int version : new int[] {V1_6, V1_7}) {
            Loader loader = newLoader();
            loader.version = version;
            method(loader.declare(ACC_PUBLIC, "p/Top", OBJECT), ACC_PUBLIC, "go()V");
            method(loader.declare(ACC_PUBLIC, "p/Middle", "p/Top"), 0, "go()V");
            method(loader.declare(ACC_PUBLIC, "q/Bottom", "p/Middle"), ACC_PUBLIC, "go()V", create("ReachedBottom"));
            loader.run("override " + version, create("q/Bottom"), call(INVOKEVIRTUAL, "p/Top", "go()V"));
        }
    }

    static void nests() {
        Loader loader = newLoader();
        ClassWriter host = loader.declare(ACC_PUBLIC, "Host", OBJECT);
        method(host, ACC_PRIVATE | ACC_STATIC, "secret()V");
        String[][] claims = {{"Member", "Host"}, {"Unlisted", "Host"}, {"p/Far", "Host"}, {"Orphan", "Missing"}, {"Odd", "[LHost;"}};
        for (String name : "Member p/Far Orphan Missing".split(" ")) host.visitNestMember(name);
        for (String[] claim : claims) {
            ClassWriter member = loader.declare(ACC_PUBLIC, claim[0], OBJECT);
            member.visitNestHost(claim[1]);
            method(member, STATIC, "go()V", call(INVOKESTATIC, "Host", "secret()V"));
        }
        for (String[] claim : claims) loader.run("nest " + claim[0], call(INVOKESTATIC, claim[0], "go()V"));
    }

    static void constraints() {
        for (String use : "method field override implement later".split(" ")) {
            Loader parent = new Loader("parent", null);
            Loader child = new Loader("child", parent);
            parent.declare(ACC_PUBLIC, "p/Twin", OBJECT);
            child.declare(ACC_PUBLIC, "p/Twin", OBJECT);
            ClassWriter api = parent.declare(ACC_PUBLIC, "p/Api", OBJECT);
            method(api, ACC_PUBLIC, "take([Lp/Twin;)V");
            api.visitField(STATIC, "twin", "Lp/Twin;", null, null);
            method(parent.declare(INTERFACE, "p/Face", OBJECT), ABSTRACT, "take([Lp/Twin;)V");
            parent.declare(ACC_PUBLIC, "p/Heir", "p/Api");
            method(child.declare(ACC_PUBLIC, "q/override", "p/Api"), ACC_PUBLIC, "take([Lp/Twin;)V");
            method(child.declare(ACC_PUBLIC, "q/implement", OBJECT, "p/Face"), ACC_PUBLIC, "take([Lp/Twin;)V");
            parent.load("p.Twin");
            if (!use.equals("later")) child.load("p.Twin");
            switch (use) {
                case "field" -> child.run(use, code -> code.visitFieldInsn(GETSTATIC, "p/Heir", "twin", "Lp/Twin;"));
                case "override", "implement" -> child.load("q." + use);
                default -> child.run(use, create("p/Heir"), op(ACONST_NULL), call(INVOKEVIRTUAL, "p/Heir", "take([Lp/Twin;)V"));
            }
            if (use.equals("later")) child.load("p.Twin");
        }
    }

    public static Object bootstrap(MethodHandles.Lookup lookup, String name, Object type) throws Throwable {
        System.out.println("bootstrapping " + name);
        return switch (name) {
            case "exception" -> throw new Exception("checked");
            case "error" -> throw new AssertionError("unchecked");
            case "linkage" -> throw new NoSuchFieldError("field");
            case "text" -> "text";
            default -> null;
        };
    }

    public static Object echo(MethodHandles.Lookup lookup, String name, Object type, Object argument) {
        return argument;
    }

    static void bootstrapping() throws Exception {
        Loader loader = newLoader();
        String descriptor = MethodType.methodType(Object.class, MethodHandles.Lookup.class, String.class, Object.class).descriptorString();
        Handle handle = new Handle(H_INVOKESTATIC, "LinkageMessages", "bootstrap", descriptor, false);
        for (String name : "exception error linkage text nothing".split(" ")) {
            loader.run("call site " + name, code -> code.visitInvokeDynamicInsn(name, "()V", handle));
            loader.run("constant " + name, ldc(new ConstantDynamic(name, "Ljava/lang/Number;", handle)));
        }
        loader.run("missing argument", code -> code.visitInvokeDynamicInsn("text", "()V", handle, Type.getType("LMissing;")));
        // The class file ends with the constant's one argument, which is then made the constant itself.
        ClassWriter circular = loader.declare(ACC_PUBLIC, "Circular", OBJECT);
        Handle echo = new Handle(H_INVOKESTATIC, "LinkageMessages", "echo", descriptor.replace(")", "Ljava/lang/Object;)"), false);
        method(circular, STATIC, "run()V", ldc(new ConstantDynamic("self", "I", echo, 0)));
        byte[] bytes = circular.toByteArray();
        bytes[bytes.length - 1] = (byte) circular.newConstantDynamic("self", "I", echo, 0);
        Class<?> type = MethodHandles.lookup().defineClass(bytes);
        report("circular constant", () -> type.getMethod("run").invoke(null));
        loader.run("missing type", ldc(new ConstantDynamic("text", "LMissing;", handle)));
    }

    static void initialization() {
        Loader loader = newLoader();
        for (String thrown : "RuntimeException Error".split(" ")) {
            method(loader.declare(ACC_PUBLIC, "Throws" + thrown, OBJECT), STATIC, "<clinit>()V", code -> {
                create("java/lang/" + thrown).emit(code);
                code.visitInsn(ATHROW);
                code.visitFrame(F_SAME, 0, null, 0, null);
            });
            loader.declare(ACC_PUBLIC, "Heir" + thrown, "Throws" + thrown);
            loader.load("Heir" + thrown, "Throws" + thrown);
        }
        ClassWriter broken = loader.declare(ACC_PUBLIC, "Unverifiable", OBJECT);
        method(broken, ACC_PUBLIC, "go()V", op(ICONST_0), op(ACONST_NULL), op(IADD));
        loader.load("Unverifiable");
        loader.run("class constant", ldc(Type.getType("LUnverifiable;")));
    }

    static void hiddenClasses() throws Exception {
        Loader scratch = newLoader();
        ClassWriter passesItself = scratch.declare(ACC_PUBLIC, "LinkageMessages", OBJECT);
        method(passesItself, STATIC, "take(LLinkageMessages;)V");
        method(passesItself, ACC_PUBLIC, "go()V", self(), call(INVOKESTATIC, "LinkageMessages", "take(LLinkageMessages;)V"));
        ClassWriter namesItself = scratch.declare(ACC_PUBLIC, "Nameless", OBJECT);
        method(namesItself, STATIC, "<clinit>()V", create("Nameless"), ldc(Type.getMethodType("()LNameless;")));
        ClassWriter extendsItsName = scratch.declare(ACC_PUBLIC, "LinkageMessages", "LinkageMessages$Loader");
        for (ClassWriter writer : new ClassWriter[] {passesItself, namesItself, extendsItsName}) {
            report("hidden", () -> MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true));
        }
    }

    public static void main(String[] args) throws Exception {
        derivation();
        members();
        selection();
        transitiveOverriding();
        nests();
        constraints();
        bootstrapping();
        initialization();
        hiddenClasses();
    }
}
