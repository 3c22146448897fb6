public class Subject {
    static long sum(int times, Runnable change) {
        return -1;
    }

    @Deprecated
    private static int secret() {
        return 20;
    }

    static String across(Runnable change) {
        return new StringBuilder("new ").append(secret()).toString();
    }

    static int number() {
        return 2;
    }
}
