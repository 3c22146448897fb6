// until: 21
// options: -Djava.security.manager=allow
import java.security.Permission;

/** A security manager is asked about a package by the VM, and not only by the loader. */
public class GuardedPackages {
    static class Named {
        static Object make() {
            return new java.util.zip.Adler32();
        }
    }

    static class Subclass extends java.util.zip.Adler32 {}

    static void attempt(int way) throws Exception {
        try {
            if (way == 0) Named.make();
            if (way == 1) Class.forName("java.util.zip.Adler32");
            if (way == 2) new Subclass();
            System.out.println("allowed");
        } catch (SecurityException e) {
            System.out.println(e.getMessage());
        }
    }

    static boolean isGuarding;

    public static void main(String[] args) throws Exception {
        SecurityManager manager = new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {}

            @Override
            public void checkPackageAccess(String name) {
                if (name.equals("java.util.zip") && isGuarding && !isAskedByLoader()) throw new SecurityException(name);
            }

            boolean isAskedByLoader() {
                return getClassContext()[2] == ClassLoader.getSystemClassLoader().getClass();
            }
        };
        manager.checkPackageAccess("java.util.zip");
        System.setSecurityManager(manager);
        for (boolean guards : new boolean[] {true, false}) {
            isGuarding = guards;
            for (int way = 0; way < 3; way++) attempt(way);
        }
    }
}
