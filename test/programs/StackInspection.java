// options: -Djava.security.manager=allow -ea:StackInspection$Checked
import java.lang.StackWalker.Option;
import java.security.*;
import java.util.*;

/** Those who look at the stack: walkers and access control. Also assertion switches. */
@SuppressWarnings("removal")
public class StackInspection {
    static final Permission PERMISSION = new RuntimePermission("inspection");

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

    static boolean isAllowed() {
        try {
            AccessController.checkPermission(PERMISSION);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    public static void main(String[] args) throws Exception {
        for (Set<Option> options : List.of(Set.<Option>of(), Set.of(Option.SHOW_REFLECT_FRAMES))) {
            System.out.println(StackInspection.class.getMethod("frames", int.class, Set.class).invoke(null, 100, options));
        }
        System.out.println(Checked.caller() + " " + Checked.class.desiredAssertionStatus() + " "
                + StackInspection.class.desiredAssertionStatus());
        System.out.println(new SecurityManager() {
            @Override
            public String toString() {
                return Arrays.toString(getClassContext());
            }
        }.toString());

        ProtectionDomain own = StackInspection.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == own;
            }
        });
        AccessControlContext powerless = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<Boolean> check = StackInspection::isAllowed;
        PrivilegedAction<Boolean> privilegedCheck = () -> AccessController.doPrivileged(check);
        int[] allowed = new int[3];
        for (int i = 0; i < 500; i++) {
            if (isAllowed()) allowed[0]++;
            if (AccessController.doPrivileged(check, powerless)) allowed[1]++;
            if (AccessController.doPrivileged(privilegedCheck, powerless)) allowed[2]++;
        }
        System.out.println(Arrays.toString(allowed));
    }
}
