// until: 21
// options: -Djava.security.manager=allow
import java.security.*;
import java.util.*;

/** The security manager's view of the stack. */
@SuppressWarnings("removal")
public class AccessControl {
    static final Permission PERMISSION = new RuntimePermission("inspection");

    static boolean isAllowed() {
        try {
            AccessController.checkPermission(PERMISSION);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    public static void main(String[] args) {
        System.out.println(new SecurityManager() {
            @Override
            public String toString() {
                return Arrays.toString(getClassContext());
            }
        }.toString());

        ProtectionDomain own = AccessControl.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == own;
            }
        });
        AccessControlContext powerless = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<Boolean> check = AccessControl::isAllowed;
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
