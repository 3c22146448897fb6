import java.util.function.LongSupplier;

/** Calls that javac compiles differently from release to release: private methods of interfaces and of nested classes. */
public class PrivateCalls {
    interface Rates {
        private int byWeight(int grams) {
            return 2 * grams;
        }

        private long scaled(long amount, double factor) {
            return (long) (amount * factor) + byWeight(1);
        }

        private static int fee() {
            return 1;
        }

        default int price(int grams, int insurance) {
            return byWeight(grams) + insurance + fee();
        }

        default long later(Rates other, long amount) {
            LongSupplier supplier = () -> other.scaled(amount, 1.5) - amount;
            return supplier.getAsLong() + scaled(amount, 0.5);
        }
    }

    interface Express extends Rates {
        private int byWeight(int grams) {
            return 7 * grams;
        }

        @Override
        default int price(int grams, int insurance) {
            return Rates.super.price(grams, insurance) + byWeight(grams) + 3;
        }
    }

    private static class Courier implements Express {
        private int trips;

        private Courier() {}

        public int byWeight(int grams) {
            throw new AssertionError("a private method is never overridden");
        }

        private int trip() {
            return ++trips;
        }
    }

    public static void main(String[] args) {
        Courier courier = new Courier();
        Rates[] all = {new Rates() {}, new Express() {}, courier};
        for (Rates rates : all) System.out.println(rates.price(10, 300) + " " + rates.later(courier, 1000));
        long total = 0;
        for (int i = 0; i < 60_000; i++) total += all[i % 3].price(i % 500, courier.trip()) + courier.trips;
        System.out.println(total);
        try {
            courier.later(null, 1);
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }
}
