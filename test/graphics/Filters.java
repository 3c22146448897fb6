import static java.awt.image.BufferedImage.*;

import java.awt.color.*;
import java.awt.geom.AffineTransform;
import java.awt.image.*;
import java.util.Arrays;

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

  public static void main(String[] args) {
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
      AffineTransform turn = new AffineTransform(0, 1, -1, 0, HEIGHT, 0);
      show("turned " + type, () -> hash(new AffineTransformOp(turn, AffineTransformOp.TYPE_NEAREST_NEIGHBOR).filter(source, null)));
      AffineTransform twice = AffineTransform.getScaleInstance(2, 2);
      for (int interpolation : new int[] {AffineTransformOp.TYPE_BILINEAR, AffineTransformOp.TYPE_BICUBIC})
        show("doubled " + type, () -> means(new AffineTransformOp(twice, interpolation).filter(source, null)));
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
