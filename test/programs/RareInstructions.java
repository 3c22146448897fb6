// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Bytecode that javac never or seldom writes. Each case is a method `static long run(int)` in a version 49 class. */
public class RareInstructions extends ClassLoader {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    MethodVisitor code;

    RareInstructions() {
        writer.visit(V1_5, ACC_PUBLIC, "Case", null, "java/lang/Object", null);
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)J", null, null);
    }

    void emit(int... opcodes) {
        for (int opcode : opcodes) code.visitInsn(opcode);
    }

    void run(String name) throws Exception {
        code.visitMaxs(0, 0);
        byte[] bytes = writer.toByteArray();
        var method = defineClass("Case", bytes, 0, bytes.length).getMethod("run", int.class);
        System.out.println(name + ": " + method.invoke(null, 3) + " " + method.invoke(null, 50_000));
    }

    /** Shuffles 1 2 3 4, then reads the stack from the top as decimal digits. */
    void shuffle(String name, int opcode, int depth) throws Exception {
        emit(ICONST_1, ICONST_2, ICONST_3, ICONST_4, opcode);
        for (int i = 1; i < depth; i++) {
            code.visitIntInsn(BIPUSH, 10);
            emit(IMUL, IADD);
        }
        emit(I2L, LRETURN);
        run(name);
    }

    void wideLocals() throws Exception {
        code.visitVarInsn(ILOAD, 0);
        emit(DUP, DUP, DUP, I2L);
        code.visitVarInsn(LSTORE, 255);
        emit(I2D);
        code.visitVarInsn(DSTORE, 300);
        emit(I2F);
        code.visitVarInsn(FSTORE, 302);
        code.visitVarInsn(ISTORE, 303);
        code.visitIincInsn(303, -30000);
        code.visitLdcInsn("text");
        code.visitVarInsn(ASTORE, 304);
        code.visitVarInsn(ALOAD, 304);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
        code.visitVarInsn(ILOAD, 303);
        emit(IADD, I2F);
        code.visitVarInsn(FLOAD, 302);
        emit(FSUB, F2D);
        code.visitVarInsn(DLOAD, 300);
        emit(DMUL, D2L);
        code.visitVarInsn(LLOAD, 255);
        emit(LADD, LRETURN);
        run("wide");
    }

    /** The subroutine allocates, while local 3 holds an int for one caller and a reference for the other. */
    void subroutines(String name, int padding, int returnAddress) throws Exception {
        Label loop = new Label(), done = new Label(), subroutine = new Label();
        emit(LCONST_0);
        code.visitVarInsn(LSTORE, 1);
        code.visitLabel(loop);
        code.visitVarInsn(ILOAD, 0);
        code.visitVarInsn(ISTORE, 3);
        code.visitJumpInsn(JSR, subroutine);
        code.visitVarInsn(ILOAD, 3);
        code.visitJumpInsn(IFEQ, done);
        emit(ICONST_2);
        code.visitIntInsn(NEWARRAY, T_INT);
        code.visitVarInsn(ASTORE, 3);
        code.visitJumpInsn(JSR, subroutine);
        code.visitVarInsn(ALOAD, 3);
        emit(ARRAYLENGTH, I2L);
        code.visitVarInsn(LLOAD, 1);
        emit(LADD);
        code.visitVarInsn(LSTORE, 1);
        code.visitIincInsn(0, -1);
        code.visitJumpInsn(GOTO, loop);
        code.visitLabel(done);
        emit(new int[padding]);
        code.visitVarInsn(LLOAD, 1);
        emit(LRETURN);
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, returnAddress);
        emit(ICONST_1);
        code.visitIntInsn(NEWARRAY, T_LONG);
        emit(POP);
        code.visitVarInsn(RET, returnAddress);
        run(name);
    }

    /** A loop with two entries, with a long on the operand stack throughout, reached by goto_w. */
    void irreducibleLoop() throws Exception {
        Label start = new Label(), first = new Label(), second = new Label(), skipped = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFLT, skipped);
        code.visitJumpInsn(GOTO, start);
        code.visitLabel(skipped);
        emit(new int[33_000]);
        code.visitLabel(start);
        emit(LCONST_1);
        code.visitVarInsn(ILOAD, 0);
        emit(ICONST_1, IAND);
        code.visitJumpInsn(IFEQ, second);
        code.visitLabel(first);
        code.visitLdcInsn(31L);
        emit(LMUL);
        code.visitLabel(second);
        code.visitVarInsn(ILOAD, 0);
        emit(I2L, LADD);
        code.visitIincInsn(0, -1);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFGT, first);
        emit(LRETURN);
        run("irreducible");
    }

    /** Stores and returns narrow an int that is too wide for its type. */
    void narrowing(String type) throws Exception {
        writer.visitField(ACC_STATIC, "field", type, null, null);
        MethodVisitor callee = writer.visitMethod(ACC_STATIC, "narrow", "(I)" + type, null, null);
        callee.visitVarInsn(ILOAD, 0);
        callee.visitInsn(IRETURN);
        callee.visitMaxs(0, 0);
        code.visitVarInsn(ILOAD, 0);
        emit(DUP);
        code.visitFieldInsn(PUTSTATIC, "Case", "field", type);
        code.visitMethodInsn(INVOKESTATIC, "Case", "narrow", "(I)" + type, false);
        code.visitFieldInsn(GETSTATIC, "Case", "field", type);
        emit(IADD, ICONST_1);
        code.visitIntInsn(NEWARRAY, type.equals("Z") ? T_BOOLEAN : T_BYTE);
        emit(DUP, ICONST_0);
        code.visitVarInsn(ILOAD, 0);
        emit(BASTORE, ICONST_0, BALOAD, IADD, I2L, LRETURN);
        run("narrowing to " + type);
    }

    public static void main(String[] args) throws Exception {
        String[] names = {"nop", "pop", "pop2", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2", "swap"};
        int[] opcodes = {NOP, POP, POP2, DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP};
        int[] depths = {4, 3, 2, 5, 5, 5, 6, 6, 6, 4};
        for (int i = 0; i < names.length; i++) new RareInstructions().shuffle(names[i], opcodes[i], depths[i]);
        new RareInstructions().wideLocals();
        new RareInstructions().subroutines("jsr", 0, 4);
        new RareInstructions().subroutines("jsr_w and wide ret", 33_000, 300);
        new RareInstructions().irreducibleLoop();
        for (String type : new String[] {"Z", "B", "C", "S"}) new RareInstructions().narrowing(type);
    }
}
