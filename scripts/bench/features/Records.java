import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** Records as keys: their generated hashCode, equals and toString. */
public class Records implements Callable<Long> {
    record Point(int x, long y, double weight) {}

    record Label(String name, Point at) {}

    public Long call() {
        Map<Label, Integer> seen = new HashMap<>();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            Label label = new Label(i % 2 == 0 ? "even" : "odd", new Point(i % 50, i % 7, 0.5));
            sum += seen.merge(label, 1, Integer::sum);
            if (i % 16 == 0) sum += label.toString().length();
        }
        return sum;
    }
}
