import java.awt.*;
import java.awt.font.TextLayout;
import java.awt.image.BufferedImage;
import java.util.concurrent.Callable;

/** Text: measured, drawn with and without antialiasing, and shaped. */
public class Captions implements Callable<Long> {
    public Long call() {
        Graphics2D g = new BufferedImage(800, 600, BufferedImage.TYPE_INT_RGB).createGraphics();
        long width = 0;
        for (int i = 0; i < 2000; i++) {
            String text = "Quarterly revenue, region " + i;
            g.setFont(new Font(i % 2 == 0 ? Font.SANS_SERIF : Font.SERIF, Font.PLAIN, 11 + i % 3 * 3));
            g.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING,
                i % 4 == 0 ? RenderingHints.VALUE_TEXT_ANTIALIAS_OFF : RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
            width += g.getFontMetrics().stringWidth(text);
            g.drawString(text, i * 7 % 500, 20 + i * 13 % 570);
            if (i % 20 == 0) width += new TextLayout("\u0645\u0631\u062d\u0628\u0627 " + text, g.getFont(), g.getFontRenderContext()).getAdvance();
        }
        return width;
    }
}
