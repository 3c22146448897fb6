import static java.awt.image.BufferedImage.*;

import java.awt.*;
import java.awt.color.*;
import java.awt.image.*;
import java.io.*;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.List;
import java.util.function.Consumer;
import javax.imageio.*;
import javax.imageio.event.*;
import javax.imageio.plugins.jpeg.*;
import javax.imageio.stream.*;

/** JPEG files byte for byte, their pixels, what damage does to them, and the toolkit's own loading. */
public class Jpegs extends Pictures {
  static byte[] write(IIOImage image, Consumer<JPEGImageWriteParam> settings) throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    JPEGImageWriteParam param = (JPEGImageWriteParam) writer.getDefaultWriteParam();
    settings.accept(param);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, image, param);
    }
    return bytes.toByteArray();
  }

  static byte[] write(BufferedImage image, Consumer<JPEGImageWriteParam> settings) throws IOException {
    return write(new IIOImage(image, null, null), settings);
  }

  static ImageReader reader(byte[] file) {
    ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
    reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(file)));
    return reader;
  }

  static String read(byte[] file) throws IOException {
    ImageReader reader = reader(file);
    Set<String> warnings = new TreeSet<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    return hash(file) + " " + hash(reader.read(0)) + " " + warnings;
  }

  static String load(byte[] file) throws InterruptedException {
    PixelGrabber grabber = new PixelGrabber(Toolkit.getDefaultToolkit().createImage(file), 0, 0, -1, -1, true);
    return grabber.grabPixels() ? hash((int[]) grabber.getPixels()) : "failed";
  }

  public static void main(String[] args) throws IOException {
    BufferedImage photo = photo(TYPE_INT_RGB);
    byte[] plain = write(photo, param -> {});
    byte[] progressive = write(photo, param -> param.setProgressiveMode(ImageWriteParam.MODE_DEFAULT));
    show("plain", () -> read(plain));
    show("progressive", () -> read(progressive));
    show("gray", () -> read(write(photo(TYPE_BYTE_GRAY), param -> param.setProgressiveMode(ImageWriteParam.MODE_DEFAULT))));
    show("565", () -> read(write(photo(TYPE_USHORT_565_RGB), param -> param.setSourceSubsampling(2, 3, 1, 0))));
    show("fine", () -> read(write(photo, param -> {
      param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
      param.setCompressionQuality(0.97f);
      param.setOptimizeHuffmanTables(true);
    })));
    show("alpha", () -> write(photo(TYPE_INT_ARGB), param -> {}));
    show("four bands", () -> read(write(new IIOImage(photo(TYPE_4BYTE_ABGR).getRaster(), null, null), param -> {})));
    show("raster", () -> hash(reader(plain).readRaster(0, null)));
    show("with a profile", () -> {
      ColorSpace space = new ICC_ColorSpace(ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData()));
      ColorModel model = new ComponentColorModel(space, false, false, Transparency.OPAQUE, DataBuffer.TYPE_BYTE);
      byte[] file = write(new BufferedImage(model, photo(TYPE_3BYTE_BGR).getRaster(), false, null), param -> {});
      return reader(file).getRawImageType(0).getColorModel().getColorSpace().isCS_sRGB() + " " + hash(reader(file).readRaster(0, null));
    });
    show("part", () -> {
      ImageReadParam param = new JPEGImageReadParam();
      param.setSourceRegion(new Rectangle(5, 9, 40, 30));
      param.setSourceSubsampling(3, 2, 1, 1);
      param.setSourceProgressivePasses(0, 7);
      return hash(reader(plain).read(0, param)) + " " + reader(progressive).read(0, param).getWidth();
    });
    show("passes", () -> {
      ImageReader reader = reader(progressive);
      List<Object> passes = new ArrayList<>();
      reader.addIIOReadUpdateListener((IIOReadUpdateListener) Proxy.newProxyInstance(null, new Class<?>[] {IIOReadUpdateListener.class},
          (proxy, method, values) -> method.getName().equals("passStarted") && passes.add(values[2])));
      return hash(reader.read(0)) + " " + passes;
    });
    show("sequence", () -> {
      ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
        writer.setOutput(out);
        writer.prepareWriteSequence(writer.getDefaultStreamMetadata(null));
        for (int type : new int[] {TYPE_INT_RGB, TYPE_USHORT_565_RGB}) writer.writeToSequence(new IIOImage(photo(type), null, null), null);
        writer.endWriteSequence();
      }
      ImageReader reader = reader(bytes.toByteArray());
      return hash(bytes.toByteArray()) + " " + hash(reader.read(0)) + " " + hash(reader.read(1)) + " " + reader.getNumImages(true);
    });

    for (int length : new int[] {0, 2, 100, 400, 900}) show("cut at " + length, () -> read(Arrays.copyOf(plain, length)));
    for (int at : new int[] {1, 23, 162, 167, 169, 182, 614}) {
      byte[] damaged = plain.clone();
      damaged[at] = 0x77;
      show("damaged at " + at, () -> read(damaged));
    }

    show("toolkit jpeg", () -> load(plain) + " " + load(progressive));
    for (int mode : new int[] {ImageWriteParam.MODE_DISABLED, ImageWriteParam.MODE_DEFAULT}) {
      ImageWriter writer = ImageIO.getImageWritersByFormatName("gif").next();
      ImageWriteParam param = writer.getDefaultWriteParam();
      param.setProgressiveMode(mode);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
        writer.setOutput(out);
        writer.write(null, new IIOImage(photo(TYPE_BYTE_INDEXED), null, null), param);
      }
      show("toolkit gif", () -> load(bytes.toByteArray()));
    }
  }
}
