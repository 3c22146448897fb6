/**
 * One class calls another's method. javap shows the symbolic reference that the VM resolves at the first call.
 *
 *   bin/dalgona javac -d build/calling examples/calling/Caller.java examples/calling/Adder.java
 *   bin/dalgona javap -v -p -s build/calling/Caller.class
 *   bin/dalgona -cp build/calling Caller
 */
public class Caller {
    public static void main(String[] args) {
        Adder adder = new Adder(40);
        System.out.println(adder.add(2));
    }
}
