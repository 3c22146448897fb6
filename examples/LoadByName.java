/**
 * Loads the classes named on the command line, and says where each came from.
 *
 *   bin/dalgona examples/LoadByName.java java.util.BitSet java.sql.Date no.such.Type
 */
public class LoadByName {
    public static void main(String[] args) {
        for (String name : args) {
            try {
                Class<?> type = Class.forName(name);
                ClassLoader loader = type.getClassLoader();
                System.out.println(type + " extends " + type.getSuperclass());
                System.out.println("  from " + type.getModule() + ", by the "
                        + (loader == null ? "bootstrap" : loader.getName()) + " loader");
            } catch (ClassNotFoundException e) {
                System.out.println(name + " was not found");
            }
        }
    }
}
