public class Statics {
    public static void main(String[] args) {
        int limit = Config.LIMIT;
        int count = Config.count;
        System.out.println(limit + count);
    }
}

class Config {
    static final int LIMIT = 10;
    static int count = 5;
}
