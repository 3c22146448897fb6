import static java.awt.RenderingHints.*;

import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** A photograph scaled with each interpolation. */
public class Scaling implements Callable<Integer> {
    private final BufferedImage photo = photo();

    static BufferedImage photo() {
        BufferedImage image = new BufferedImage(1024, 768, BufferedImage.TYPE_3BYTE_BGR);
        java.util.Random grain = new java.util.Random(1);
        for (int y = 0; y < 768; y++) for (int x = 0; x < 1024; x++) image.setRGB(x, y, x / 5 << 16 | y / 4 << 8 | (x + y) / 9 + grain.nextInt(24));
        return image;
    }

    public Integer call() {
        int hash = 0;
        for (Object hint : new Object[] {VALUE_INTERPOLATION_NEAREST_NEIGHBOR, VALUE_INTERPOLATION_BILINEAR, VALUE_INTERPOLATION_BICUBIC}) {
            BufferedImage scaled = new BufferedImage(700, 525, BufferedImage.TYPE_INT_RGB);
            Graphics2D g = scaled.createGraphics();
            g.setRenderingHint(KEY_INTERPOLATION, hint);
            g.drawImage(photo, 0, 0, 700, 525, null);
            hash += Arrays.hashCode(scaled.getRGB(0, 200, 700, 1, null, 0, 700));
        }
        return hash;
    }
}
