public class Adder {
    private final int base;

    public Adder(int base) {
        this.base = base;
    }

    public int add(int amount) {
        return base + amount;
    }
}
