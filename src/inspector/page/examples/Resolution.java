public class Resolution {
    public static void main(String[] args) {
        int first = Maths.twice(4);
        int second = Maths.twice(first);
        System.out.println(second);
    }
}

class Maths {
    static int twice(int n) {
        return n * 2;
    }
}
