import java.util.function.Supplier;

/** Hello world with a lambda and a string concatenation, each of which bootstraps an invokedynamic. */
public class Lambda {
    public static void main(String[] args) {
        Supplier<String> name = () -> "world";
        System.out.println("Hello, " + name.get() + "! (" + args.length + " arguments)");
    }
}
