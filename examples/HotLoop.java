/**
 * A method that is called often is compiled. So is a loop that is already running: its line has a % sign.
 *
 *   bin/dalgona javac -d build/examples examples/HotLoop.java
 *   bin/dalgona -XX:+PrintCompilation -cp build/examples HotLoop
 */
public class HotLoop {
    static int collatzSteps(long n) {
        int steps = 0;
        for (; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }

    public static void main(String[] args) {
        int longest = 0;
        for (int start = 1; start < 1_000_000; start++) longest = Math.max(longest, collatzSteps(start));
        System.out.print("Longest Collatz chain below a million: ");
        System.out.println(longest);
    }
}
