import static java.awt.image.BufferedImage.*;

import java.awt.color.*;
import java.awt.geom.AffineTransform;
import java.awt.image.*;
import java.util.Arrays;
import java.util.Random;

/** The image operations, and colour management. */
public class Filters extends Pictures {
  /** For results whose last bit may differ. */
  static String means(BufferedImage image) {
    StringBuilder text = new StringBuilder(image.getWidth() + "x" + image.getHeight());
    for (int band = 0; band < image.getRaster().getNumBands(); band++) {
      int[] samples = image.getRaster().getSamples(0, 0, image.getWidth() / 2, image.getHeight() / 2, band, (int[]) null);
      text.append(' ').append(Math.round(Arrays.stream(samples).average().getAsDouble() / 4));
    }
    return text.toString();
  }

  static String rounded(float[] values) {
    StringBuilder text = new StringBuilder();
    for (float value : values) text.append(' ').append(Math.round(value * 100));
    return text.toString();
  }

  /** HotSpot takes samples of 16 bits to have a sign, so these stay clear of it. */
  static Raster deepNoise() {
    WritableRaster raster = new BufferedImage(WIDTH, HEIGHT, TYPE_USHORT_GRAY).getRaster();
    raster.setPixels(0, 0, WIDTH, HEIGHT, new Random(1).ints(WIDTH * HEIGHT, 8000, 24000).toArray());
    return raster;
  }

  static void transforms() {
    AffineTransform[] transforms = {
      AffineTransform.getScaleInstance(1.7, 0.61), AffineTransform.getScaleInstance(3, 3), AffineTransform.getTranslateInstance(0.5, 2),
      AffineTransform.getRotateInstance(Math.PI / 4, 35, 26), new AffineTransform(0, 1, -1, 0, HEIGHT, 0), new AffineTransform(-1.3, 0.2, 0.4, 0.9, 80, -3)
    };
    for (int interpolation = 1; interpolation <= 3; interpolation++) {
      for (AffineTransform transform : transforms) {
        AffineTransformOp op = new AffineTransformOp(transform, interpolation);
        show(transform + " " + interpolation, () -> hash(op.filter(photo(TYPE_INT_ARGB), null)) + " " + hash(op.filter(deepNoise(), null)));
      }
      AffineTransformOp op = new AffineTransformOp(transforms[3], interpolation);
      for (int type = TYPE_INT_RGB; type <= TYPE_BYTE_GRAY; type++) {
        BufferedImage source = photo(type), target = new BufferedImage(WIDTH, HEIGHT, type);
        show("turned " + type, () -> hash(op.filter(source, target)));
      }
    }
  }

  /** Where the image is flat, the least error in a weight shows. */
  static void blurs() {
    BufferedImage flat = paint(photo(TYPE_INT_ARGB), g -> g.fillRect(0, 0, 40, HEIGHT));
    for (int size = 1; size <= 12; size++) {
      float[] weights = new float[size * 3];
      Arrays.fill(weights, 1f / weights.length);
      ConvolveOp op = new ConvolveOp(new Kernel(size, 3, weights));
      show("box " + size, () -> hash(op.filter(flat, null)) + " " + hash(op.filter(deepNoise(), null)));
    }
    ConvolveOp sharpen = new ConvolveOp(new Kernel(3, 1, new float[] {-1, 3, -0.7f}));
    for (int type = TYPE_INT_RGB; type <= TYPE_BYTE_GRAY; type++) {
      BufferedImage source = photo(type);
      show("sharp " + type, () -> hash(sharpen.filter(source, null)));
    }
  }

  public static void main(String[] args) {
    transforms();
    blurs();
    float[] box = new float[25];
    Arrays.fill(box, 1 / 25f);
    byte[] inverse = new byte[256];
    for (int i = 0; i < 256; i++) inverse[i] = (byte) ~i;
    for (int type : new int[] {TYPE_INT_RGB, TYPE_INT_ARGB, TYPE_3BYTE_BGR, TYPE_4BYTE_ABGR, TYPE_BYTE_GRAY}) {
      BufferedImage source = photo(type);
      show("blur " + type, () -> hash(new ConvolveOp(new Kernel(5, 5, box), ConvolveOp.EDGE_NO_OP, null).filter(source, null)));
      // HotSpot fails, or swaps red and blue, where the bands are in reverse order.
      if (type != TYPE_3BYTE_BGR && type != TYPE_4BYTE_ABGR) {
        show("edges " + type, () -> hash(new ConvolveOp(new Kernel(2, 3, new float[] {-1, 0, 0.5f, 2, 0, -0.7f})).filter(source.getRaster(), null)));
        show("inverse " + type, () -> hash(new LookupOp(new ByteLookupTable(0, inverse), null).filter(source, null)));
      }
      show("gray " + type, () -> means(new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(source, null)));
    }

    for (int id = ColorSpace.CS_sRGB; id <= ColorSpace.CS_LINEAR_RGB; id++) {
      ColorSpace space = ColorSpace.getInstance(id);
      float[] color = space.fromRGB(new float[] {0.8f, 0.4f, 0.1f});
      show("space " + id, () -> rounded(color) + "," + rounded(space.toCIEXYZ(color)) + "," + rounded(space.toRGB(color)));
    }
    ICC_Profile[] chain = {ICC_Profile.getInstance(ColorSpace.CS_sRGB), ICC_Profile.getInstance(ColorSpace.CS_GRAY), ICC_Profile.getInstance(ColorSpace.CS_sRGB)};
    show("through gray", () -> means(new ColorConvertOp(chain, null).filter(photo(TYPE_INT_RGB), photo(TYPE_INT_RGB))));

    byte[] data = chain[0].getData();
    ICC_ProfileRGB profile = (ICC_ProfileRGB) ICC_Profile.getInstance(data);
    show("profile", () -> data.length + " " + rounded(profile.getMatrix()[0]) + " " + hash(profile.getData(ICC_Profile.icSigRedTRCTag)));
    profile.setData(ICC_Profile.icSigRedColorantTag, profile.getData(ICC_Profile.icSigBlueColorantTag));
    show("changed", () -> rounded(ICC_ProfileRGB.class.cast(ICC_Profile.getInstance(profile.getData())).getMatrix()[0]));
    show("bad tag", () -> {
      profile.setData(ICC_Profile.icSigRedTRCTag, new byte[16]);
      return "accepted";
    });
    show("cut profile", () -> ICC_Profile.getInstance(Arrays.copyOf(data, 140)));
  }
}
