public class Call {
    public static void main(String[] args) {
        int x = 2;
        int sum = add(x, 3);
        System.out.println(sum);
    }

    static int add(int a, int b) {
        return a + b;
    }
}
