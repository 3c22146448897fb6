public class Loading extends Base {
    public static void main(String[] args)
            throws Exception {
        System.out.println("main starts");
        Class.forName("Plugin");
        System.out.println("main ends");
    }
}

class Base {}

class Plugin {
    static int version = 7;
}
