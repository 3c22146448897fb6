import java.awt.*;
import java.awt.font.*;
import java.io.*;
import java.nio.file.*;
import java.util.Random;
import javax.imageio.*;

/** For the sandbox: what it has of fonts, and what hostile files do to it. */
public class Limits extends Pictures {
  static byte[] damage(byte[] file, Random random, int count) {
    byte[] damaged = file.clone();
    while (count-- > 0) damaged[random.nextInt(file.length)] = (byte) random.nextInt();
    return damaged;
  }

  /** Anything but an error is a fair answer to a damaged file. */
  static void attempt(java.util.concurrent.Callable<?> reading) {
    try {
      reading.call();
    } catch (Exception | OutOfMemoryError refusal) {
      // The next file must still be read.
    }
  }

  public static void main(String[] args) throws Exception {
    byte[] jpeg = Jpegs.write(photo(1), param -> param.setProgressiveMode(ImageWriteParam.MODE_DEFAULT));
    switch (args[0]) {
      case "fonts" -> System.out.println(String.join(", ", GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames()));
      case "huge" -> {
        // The frame's height and width become 30,720. A progressive image needs all its coefficients at once.
        byte[] huge = jpeg.clone();
        huge[163] = huge[165] = 0x78;
        for (int step : new int[] {1, 1000}) {
          ImageReadParam param = new ImageReadParam();
          param.setSourceSubsampling(step, step, 0, 0);
          try {
            Jpegs.reader(huge).read(0, param);
          } catch (OutOfMemoryError | IOException | IllegalArgumentException e) {
            System.out.println(e.getMessage());
          }
        }
        System.out.println(ImageIO.read(new ByteArrayInputStream(jpeg)).getWidth());
      }
      default -> {
        Random random = new Random(1);
        byte[] font = Files.readAllBytes(Path.of(System.getProperty("java.home"), "lib/graphics/fonts/DejaVuSansMono.ttf"));
        byte[] profile = java.awt.color.ICC_Profile.getInstance(java.awt.color.ColorSpace.CS_sRGB).getData();
        for (int round = 0; round < 40; round++) {
          attempt(() -> ImageIO.read(new ByteArrayInputStream(damage(jpeg, random, 4))));
          attempt(() -> new java.awt.color.ICC_ColorSpace(java.awt.color.ICC_Profile.getInstance(damage(profile, random, 60))).toRGB(new float[3]));
          attempt(() -> {
            Font damaged = Font.createFont(Font.TRUETYPE_FONT, new ByteArrayInputStream(damage(font, random, 3000))).deriveFont(14f);
            return paint(photo(1), g -> new TextLayout(Lettering.TEXT + Lettering.ARABIC, damaged, g.getFontRenderContext()).draw(g, 0, 20));
          });
        }
        System.out.println(ImageIO.read(new ByteArrayInputStream(jpeg)).getWidth());
      }
    }
  }
}
