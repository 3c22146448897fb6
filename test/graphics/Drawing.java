import static java.awt.RenderingHints.*;
import static java.awt.image.BufferedImage.*;

import java.awt.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Every pixel of each scene, on each type of image. */
public class Drawing extends Pictures {
  static final Color GLASS = new Color(0x9030c0f0, true);

  /** Binary and indexed images are extra, since HotSpot has gaps in lines on the one, and streaks in dithers on the other. */
  static void scene(String name, Consumer<Graphics2D> painter, int... extraTypes) {
    StringBuilder line = new StringBuilder(name);
    for (int type : IntStream.concat(IntStream.rangeClosed(TYPE_INT_RGB, TYPE_USHORT_GRAY), IntStream.of(extraTypes)).toArray())
      line.append(' ').append(type).append('=').append(hash(paint(photo(type), painter)));
    System.out.println(line);
  }

  static Path2D curves() {
    Path2D path = new Path2D.Float(Path2D.WIND_EVEN_ODD);
    path.moveTo(-4.3, 40.2);
    path.curveTo(20, -30, 50.7, 90, 80.1, 4);
    path.quadTo(30.5, 70, 12, 7.7);
    path.lineTo(60.4, 48);
    return path;
  }

  static void shapes(Graphics2D g) {
    g.setColor(Color.ORANGE);
    g.fill(curves());
    g.setColor(Color.BLUE);
    g.draw(curves());
    g.drawLine(-20, 3, 90, 47);
    g.drawLine(30, 70, 22, -9);
    g.drawRect(5, 6, 30, 20);
    g.fillRect(60, 40, 30, 30);
    g.drawPolygon(new int[] {3, 60, 40, 9}, new int[] {50, 44, 2, 30}, 4);
    g.fillOval(40, 10, 21, 13);
    g.setColor(Color.MAGENTA.darker());
    g.setStroke(new BasicStroke(3.3f));
    g.fillPolygon(new int[] {2, 30, 11}, new int[] {2, 9, 28}, 3);
    g.draw(new Line2D.Double(4.2, 49, 66, 20.6));
    g.drawRect(44, 28, 17, 11);
    g.rotate(0.3);
    g.draw(new Rectangle2D.Double(20.3, 4.1, 30, 14));
    g.fill(new Rectangle2D.Double(15.5, 25, 12.2, 9));
    g.setStroke(new BasicStroke(2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND, 1, new float[] {6, 4}, 0));
    g.draw(curves());
  }

  public static void main(String[] args) {
    scene("shapes", Drawing::shapes, TYPE_BYTE_INDEXED);
    scene("xor", g -> {
      g.setXORMode(Color.GREEN);
      shapes(g);
    }, TYPE_BYTE_INDEXED);
    scene("smooth", g -> {
      g.setRenderingHint(KEY_ANTIALIASING, VALUE_ANTIALIAS_ON);
      shapes(g);
    });
    scene("clipped", g -> {
      g.setClip(new Ellipse2D.Double(3, 2, 60, 47));
      g.drawImage(photo(TYPE_INT_ARGB), 9, 4, null);
      g.setRenderingHint(KEY_ANTIALIASING, VALUE_ANTIALIAS_ON);
      shapes(g);
    }, TYPE_BYTE_BINARY);
    scene("gradient", g -> {
      g.setRenderingHint(KEY_ANTIALIASING, VALUE_ANTIALIAS_ON);
      g.setPaint(new GradientPaint(0, 0, GLASS, 60, 30, Color.RED));
      g.fill(curves());
    }, TYPE_BYTE_BINARY, TYPE_BYTE_INDEXED);
    for (int rule = 1; rule <= 12; rule++) {
      AlphaComposite composite = AlphaComposite.getInstance(rule, 0.8f);
      scene("rule " + rule, g -> {
        g.setComposite(composite);
        g.drawImage(photo(TYPE_INT_ARGB), 30, 5, null);
        g.drawImage(photo(TYPE_INT_ARGB_PRE), -30, 25, null);
        g.drawImage(photo(TYPE_INT_RGB), 50, 40, null);
        g.setRenderingHint(KEY_ANTIALIASING, VALUE_ANTIALIAS_ON);
        g.setColor(GLASS);
        g.fillOval(2, 2, 30, 25);
      }, TYPE_BYTE_BINARY, TYPE_BYTE_INDEXED);
    }
    for (int type = TYPE_INT_RGB; type <= TYPE_BYTE_INDEXED; type++) {
      BufferedImage source = photo(type);
      scene("copy of " + type, g -> {
        g.drawImage(source, 7, -3, null);
        g.setComposite(AlphaComposite.Src);
        g.drawImage(source.getSubimage(11, 13, 30, 20), 3, 30, null);
        g.copyArea(0, 0, 30, 20, 4, 5);
      }, TYPE_BYTE_BINARY, TYPE_BYTE_INDEXED);
    }
    for (int type : new int[] {TYPE_INT_RGB, TYPE_INT_ARGB, TYPE_3BYTE_BGR}) {
      BufferedImage source = photo(type);
      for (Object hint : new Object[] {VALUE_INTERPOLATION_NEAREST_NEIGHBOR, VALUE_INTERPOLATION_BILINEAR, VALUE_INTERPOLATION_BICUBIC}) {
        scene(hint + " of " + type, g -> {
          g.setRenderingHint(KEY_INTERPOLATION, hint);
          g.drawImage(source, -5, 2, 97, 31, null);
          g.rotate(0.4, 30, 30);
          g.drawImage(source, 20, 20, 33, 29, null);
        }, TYPE_BYTE_BINARY);
      }
    }
  }
}
