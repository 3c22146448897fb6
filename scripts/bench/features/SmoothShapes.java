import java.awt.*;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;

/** Antialiased drawing, as a chart has it: translucent discs, curves, lines and bars. */
public class SmoothShapes implements Callable<Integer> {
    public Integer call() {
        BufferedImage image = new BufferedImage(800, 600, BufferedImage.TYPE_INT_ARGB);
        Graphics2D g = image.createGraphics();
        g.fillRect(0, 0, 800, 600);
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        g.setStroke(new BasicStroke(2));
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            int x = random.nextInt(700), y = random.nextInt(500);
            g.setColor(new Color(random.nextInt(), true));
            g.fill(new Ellipse2D.Double(x, y, 60, 45));
            g.draw(new CubicCurve2D.Double(x, y, x + 90, y, x, y + 90, x + 100, y + 70));
            g.draw(new Line2D.Double(x, y, x + 80, y + 33));
            g.fill(new Rectangle2D.Double(x + 0.5, y, 12, 70));
        }
        return Arrays.hashCode(image.getRGB(0, 300, 800, 1, null, 0, 800));
    }
}
