import java.text.Collator;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;

/** Sorting and folding names that are not ASCII: Collator, Normalizer and case mapping. */
public class Collation implements Callable<Long> {
    private final List<String> names = new ArrayList<>();

    public Collation() {
        Random random = new Random(7);
        String[] parts = {"\u00c5sa", "M\u00fcller", "\uae40\ubbfc\uc900", "O'Neil", "\u0141\u00f3d\u017a", "de la ", "Stra\u00dfe"};
        for (int i = 0; i < 1500; i++) names.add(parts[random.nextInt(7)] + parts[random.nextInt(7)] + random.nextInt(99));
    }

    public Long call() {
        List<String> sorted = new ArrayList<>(names);
        sorted.sort(Collator.getInstance(Locale.US));
        long hash = 0;
        for (String name : sorted)
            hash = hash * 31 + Normalizer.normalize(name, Normalizer.Form.NFD).toUpperCase(Locale.ROOT).replace("A", "aa").strip().hashCode();
        return hash;
    }
}
