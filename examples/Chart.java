import java.awt.*;
import java.awt.geom.RoundRectangle2D;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;

/** Draws a bar chart to chart.png. */
public class Chart {
    public static void main(String[] args) throws IOException {
        String[] shapes = {"Circle", "Triangle", "Star", "Umbrella"};
        int[] sold = {42, 35, 27, 9};

        BufferedImage image = new BufferedImage(400, 240, BufferedImage.TYPE_INT_RGB);
        Graphics2D g = image.createGraphics();
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        g.fillRect(0, 0, 400, 240);
        g.setColor(Color.BLACK);
        g.setFont(new Font(Font.SERIF, Font.BOLD, 18));
        g.drawString("Candies sold", 20, 30);

        g.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        for (int i = 0; i < shapes.length; i++) {
            int left = 25 + 90 * i, height = 4 * sold[i];
            g.setColor(new Color(0xd99a3d));
            g.fill(new RoundRectangle2D.Double(left, 212 - height, 80, height, 10, 10));
            g.setColor(Color.BLACK);
            g.drawString(shapes[i], left + (80 - g.getFontMetrics().stringWidth(shapes[i])) / 2, 230);
        }
        ImageIO.write(image, "png", new File("chart.png"));
    }
}
