import java.lang.ref.WeakReference;

/**
 * A 1 MB array is born in Eden, grows one age older at each young collection, and is promoted to the old generation.
 * Watch for its size in the age table.
 *
 *   bin/dalgona javac -d build/examples examples/Ageing.java
 *   bin/dalgona -Xmx128m -Xmn40m -XX:MaxTenuringThreshold=3 -Xlog:gc -Xlog:gc+age -cp build/examples Ageing
 */
public class Ageing {
    static byte[] survivor;
    static byte[] garbage;

    /** Makes garbage until a collection clears a weak reference. */
    static void fillEden() {
        WeakReference<Object> canary = new WeakReference<>(new Object());
        while (!canary.refersTo(null)) garbage = new byte[1024];
    }

    public static void main(String[] args) {
        System.gc(); // Moves what start-up left to the old generation, out of the picture.
        survivor = new byte[1024 * 1024];
        System.out.println("The array is in Eden");
        for (int collections = 1; collections <= 4; collections++) {
            fillEden();
            System.out.print("Collections survived: ");
            System.out.println(collections);
        }
    }
}
