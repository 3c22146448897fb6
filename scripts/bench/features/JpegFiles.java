import java.awt.image.BufferedImage;
import java.io.*;
import java.util.Arrays;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;

/** A photograph written as JPEG and read again. */
public class JpegFiles implements Callable<Integer> {
    private final BufferedImage photo = Scaling.photo();

    public Integer call() throws IOException {
        ImageIO.setUseCache(false);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ImageIO.write(photo, "jpeg", file);
        return Arrays.hashCode(ImageIO.read(new ByteArrayInputStream(file.toByteArray())).getRGB(0, 200, 1024, 1, null, 0, 1024));
    }
}
