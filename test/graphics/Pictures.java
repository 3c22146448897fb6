import java.awt.*;
import java.awt.image.*;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/** What the programs in this folder share. */
class Pictures {
  static final int WIDTH = 71, HEIGHT = 53;

  static String hash(int... values) {
    CRC32 crc = new CRC32();
    for (int value : values) for (int shift = 0; shift < 32; shift += 8) crc.update(value >> shift);
    return String.format("%08x", crc.getValue());
  }

  static String hash(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return bytes.length + "/" + Long.toHexString(crc.getValue());
  }

  static String hash(Raster raster) {
    return hash(raster.getPixels(raster.getMinX(), raster.getMinY(), raster.getWidth(), raster.getHeight(), (int[]) null));
  }

  static String hash(BufferedImage image) {
    return hash(image.getRaster());
  }

  /** Smooth in red and green, grainy in blue, and of every transparency. */
  static BufferedImage photo(int type) {
    BufferedImage image = new BufferedImage(WIDTH, HEIGHT, type);
    Random grain = new Random(1);
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++)
        image.setRGB(x, y, Math.min(255, x * y / 4) << 24 | x * 3 << 16 | y * 4 << 8 | grain.nextInt(256));
    return image;
  }

  static BufferedImage paint(BufferedImage image, Consumer<Graphics2D> painter) {
    Graphics2D g = image.createGraphics();
    painter.accept(g);
    g.dispose();
    return image;
  }

  /** The value, or what was thrown instead. */
  static void show(String name, Callable<Object> value) {
    try {
      System.out.println(name + ": " + value.call());
    } catch (Exception e) {
      System.out.println(name + ": " + e);
    }
  }
}
