import java.awt.*;
import java.awt.datatransfer.DataFlavor;
import java.awt.print.Printable;
import java.io.*;
import javax.print.*;
import javax.sound.midi.*;
import javax.sound.sampled.*;
import javax.swing.*;
import javax.swing.text.html.HTMLEditorKit;

/** The rest of the desktop module: what works without a display, and what refuses to. */
public class Headless extends Pictures {
  public static void main(String[] args) {
    // First, while nothing has named a rendering hint.
    show("metrics", () -> photo(1).createGraphics().getFontMetrics().getHeight() > 0);
    show("headless", GraphicsEnvironment::isHeadless);
    for (String name : new String[] {"frame", "screen", "clipboard"}) {
      try {
        Toolkit toolkit = Toolkit.getDefaultToolkit();
        System.out.println(name.equals("frame") ? new Frame() : name.equals("screen") ? toolkit.getScreenSize() : toolkit.getSystemClipboard());
      } catch (HeadlessException e) {
        System.out.println(name + " needs a display");
      }
    }
    show("flavour", () -> new DataFlavor("text/html; charset=UTF-8; class=java.io.InputStream").getParameter("charset"));
    show("html", () -> {
      HTMLEditorKit kit = new HTMLEditorKit();
      javax.swing.text.Document document = kit.createDefaultDocument();
      kit.read(new StringReader("<p>One <b>two</b> &amp; three"), document, 0);
      return document.getText(0, document.getLength()).trim();
    });
    show("swing", () -> {
      JButton button = new JButton();
      button.setSize(WIDTH, HEIGHT);
      return hash(paint(photo(1), button::paint));
    });
    show("postscript", () -> {
      DocFlavor flavor = DocFlavor.SERVICE_FORMATTED.PRINTABLE;
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      Printable page = (g, format, index) -> {
        g.fillOval(100, 100, 50, 30);
        g.drawImage(photo(1), 100, 200, null);
        return index == 0 ? Printable.PAGE_EXISTS : Printable.NO_SUCH_PAGE;
      };
      StreamPrintServiceFactory.lookupStreamPrintServiceFactories(flavor, "application/postscript")[0]
          .getPrintService(out).createPrintJob().print(new SimpleDoc(page, flavor, null), null);
      return hash(out.toByteArray());
    });
    show("wave", () -> {
      byte[] samples = new byte[4000];
      new java.util.Random(3).nextBytes(samples);
      AudioInputStream pcm = new AudioInputStream(new ByteArrayInputStream(samples), new AudioFormat(8000, 16, 1, true, true), 2000);
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      AudioSystem.write(AudioSystem.getAudioInputStream(AudioFormat.Encoding.ULAW, pcm), AudioFileFormat.Type.WAVE, file);
      AudioInputStream read = AudioSystem.getAudioInputStream(new ByteArrayInputStream(file.toByteArray()));
      return read.getFormat() + " " + hash(AudioSystem.getAudioInputStream(AudioFormat.Encoding.PCM_SIGNED, read).readAllBytes());
    });
    show("midi", () -> {
      Sequence sequence = new Sequence(Sequence.PPQ, 24);
      sequence.createTrack().add(new MidiEvent(new ShortMessage(ShortMessage.NOTE_ON, 60, 90), 48));
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      MidiSystem.write(sequence, 0, file);
      return hash(file.toByteArray()) + " " + MidiSystem.getSequence(new ByteArrayInputStream(file.toByteArray())).getMicrosecondLength();
    });
  }
}
