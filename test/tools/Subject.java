/** `second/Subject.java` takes its place, with other constants and its methods in another order. */
public class Subject {
    static int number() {
        return 1;
    }

    static String across(Runnable change) {
        change.run();
        try {
            throw new IllegalStateException("old " + secret());
        } catch (IllegalStateException e) {
            return e.getMessage() + " at line " + e.getStackTrace()[0].getLineNumber();
        }
    }

    private static int secret() {
        return 10;
    }

    static long sum(int times, Runnable change) {
        long sum = 0;
        for (int i = 0; i < times; i++) {
            if (i % 1000 == 999) change.run();
            sum += number();
        }
        return sum;
    }
}
