import static java.awt.RenderingHints.*;
import static java.awt.image.BufferedImage.*;

import java.awt.*;
import java.awt.font.*;
import java.awt.geom.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Metrics, outlines, images and shaping, with the fonts in the folder that the argument names. */
public class Lettering extends Pictures {
  static final String TEXT = "Waffle AV j\u00e9 \u0416g";
  static final String ARABIC = "\u0644\u0627 \u0645\u064e\u0631\u062d\u0628\u0627";

  static String hash(Shape shape) {
    ArrayList<Integer> values = new ArrayList<>();
    PathIterator path = shape.getPathIterator(null);
    for (values.add(path.getWindingRule()); !path.isDone(); path.next()) {
      float[] points = new float[6];
      values.add(path.currentSegment(points));
      for (float value : points) values.add(Math.round(value * 64));
    }
    return hash(values.stream().mapToInt(value -> value).toArray());
  }

  static String describe(GlyphVector glyphs) {
    int count = glyphs.getNumGlyphs();
    return Arrays.toString(glyphs.getGlyphCodes(0, count, null)) + Arrays.toString(glyphs.getGlyphCharIndices(0, count, null))
        + Arrays.toString(glyphs.getGlyphPositions(0, count + 1, null));
  }

  public static void main(String[] args) throws Exception {
    for (String name : new String[] {"DejaVuSans", "DejaVuSerif-Italic", "DejaVuSansMono-Bold"}) {
      Font base = Font.createFont(Font.TRUETYPE_FONT, new File(args[0], name + ".ttf"));
      for (float size : new float[] {9, 12, 17.5f, 24}) {
        Font font = base.deriveFont(size);
        for (int quality = 0; quality < 4; quality++) {
          FontRenderContext context = new FontRenderContext(null, quality % 2 == 1, quality >= 2);
          LineMetrics line = font.getLineMetrics(TEXT, context);
          // Without antialiasing, releases of FreeType differ in a pixel here and there.
          boolean isExact = context.isAntiAliased() || size == 12;
          show(name + " " + size + " " + quality, () -> font.getStringBounds(TEXT, context) + " " + line.getLeading() + " "
              + font.getMaxCharBounds(context).getWidth() + (!isExact ? "" : " " + hash(paint(photo(TYPE_INT_RGB), g -> {
                g.setRenderingHint(KEY_TEXT_ANTIALIASING, context.getAntiAliasingHint());
                g.setRenderingHint(KEY_FRACTIONALMETRICS, context.getFractionalMetricsHint());
                g.setFont(font);
                g.drawString(TEXT, -2.3f, 30);
                g.rotate(0.5);
                g.drawString(TEXT, 9, 5);
              }))));
        }
      }
    }

    Font sans = Font.createFont(Font.TRUETYPE_FONT, new File(args[0], "DejaVuSans.ttf")).deriveFont(20f);
    FontRenderContext context = new FontRenderContext(null, true, false);
    for (int style = 0; style < 4; style++) {
      GlyphVector glyphs = sans.deriveFont(style).createGlyphVector(context, TEXT);
      show("style " + style, () -> glyphs.getLogicalBounds() + " " + glyphs.getVisualBounds() + " " + hash(glyphs.getOutline(1.5f, 3)));
    }
    for (int type : new int[] {TYPE_INT_ARGB, TYPE_INT_ARGB_PRE, TYPE_3BYTE_BGR, TYPE_BYTE_GRAY, TYPE_USHORT_GRAY, TYPE_BYTE_BINARY, TYPE_BYTE_INDEXED}) {
      show("on " + type, () -> hash(paint(photo(type), g -> {
        g.setFont(sans);
        g.setColor(Color.ORANGE);
        g.drawString(TEXT, 0, 15);
        g.setRenderingHint(KEY_TEXT_ANTIALIASING, VALUE_TEXT_ANTIALIAS_ON);
        g.drawString(TEXT, 0, 32);
        g.setColor(new Color(0x80ff0000, true));
        g.drawString(TEXT, 0, 49);
      })));
    }

    if (Boolean.getBoolean("lcd")) {
      for (Object order : new Object[] {VALUE_TEXT_ANTIALIAS_LCD_HRGB, VALUE_TEXT_ANTIALIAS_LCD_HBGR, VALUE_TEXT_ANTIALIAS_LCD_VRGB}) {
        show(order.toString(), () -> hash(paint(photo(TYPE_INT_RGB), g -> {
          g.setFont(sans.deriveFont(14f));
          g.setRenderingHint(KEY_TEXT_ANTIALIASING, order);
          g.drawString(TEXT, 1.3f, 20);
          g.setRenderingHint(KEY_FRACTIONALMETRICS, VALUE_FRACTIONALMETRICS_ON);
          g.drawString(TEXT, 1.3f, 40);
        })));
      }
    }

    Font fine = sans.deriveFont(Map.of(TextAttribute.KERNING, TextAttribute.KERNING_ON, TextAttribute.LIGATURES, TextAttribute.LIGATURES_ON));
    show("ligatures", () -> describe(fine.layoutGlyphVector(context, TEXT.toCharArray(), 0, TEXT.length(), 0)));
    show("arabic", () -> describe(sans.layoutGlyphVector(context, ARABIC.toCharArray(), 0, ARABIC.length(), Font.LAYOUT_RIGHT_TO_LEFT)));
    show("mixed", () -> new TextLayout("e\u0301\u200d\t" + ARABIC + TEXT, fine, context).getBounds());

    byte[] file = Files.readAllBytes(Path.of(args[0], "DejaVuSansMono.ttf"));
    for (int length : new int[] {0, 200, file.length / 2})
      show("cut at " + length, () -> Font.createFont(Font.TRUETYPE_FONT, new ByteArrayInputStream(file, 0, length)).getFontName());
  }
}
