public class HotLoop {
    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 3_000_000; i++) {
            total += score(i);
        }
        System.out.println(total);
    }

    static int score(int n) {
        if (n >= 2_000_000) {
            return 0;
        }
        return square(n % 10);
    }

    static int square(int n) {
        return n * n;
    }
}
