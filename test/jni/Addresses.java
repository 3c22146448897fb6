import java.io.*;
import java.lang.reflect.Field;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import sun.misc.Unsafe;

/** Java and C share addresses, mappings and descriptors. */
public class Addresses {
  static native long malloc(long size);
  static native ByteBuffer wrap(long address, int size);
  static native long addressOf(Buffer buffer);
  static native long sum(long address, int size);
  static native int writeTo(FileDescriptor descriptor, byte value);
  static native long position(FileDescriptor descriptor);
  static native void pipe(FileDescriptor source, FileDescriptor sink);
  static native int ownVersion();
  static native boolean findsVm();

  public static void main(String[] args) throws Exception {
    Field field = Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Unsafe unsafe = (Unsafe) field.get(null);
    Path folder = Files.createTempDirectory(Path.of(args[0]), "files");

    // These two are older than the library.
    long own = unsafe.allocateMemory(64);
    FileOutputStream out = new FileOutputStream(folder.resolve("shared").toFile());
    out.write('a');
    System.loadLibrary("addresses");

    unsafe.setMemory(own, 64, (byte) 3);
    System.out.println("C reads Java's block: " + sum(own, 64));
    long foreign = malloc(100_000);
    for (long address : new long[] {own, foreign, foreign + 1}) System.out.println(everyType(unsafe, address));
    long total = 0;
    for (int round = 0; round < 20_000; round++) total += count(unsafe, round < 19_000 ? own : foreign, round);
    System.out.println("compiled code meets C's memory: " + total);

    byte[] bytes = new byte[100_000];
    new Random(1).nextBytes(bytes);
    ByteBuffer view = wrap(foreign, bytes.length).put(0, bytes);
    System.out.println("a view: " + (addressOf(view) == foreign) + " " + sum(foreign, bytes.length));
    bytes[77_777]++;
    System.out.println("mismatch: " + view.mismatch(ByteBuffer.wrap(bytes)) + " " + view.mismatch(view.duplicate()));
    for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
      checksum.update(view.duplicate().position(3));
      System.out.println("checksum: " + checksum.getValue());
    }
    int[] swapped = new int[9];
    view.asIntBuffer().get(swapped);
    System.out.println("swapped: " + Arrays.toString(swapped));
    unsafe.copyMemory(foreign, foreign + 5, 50_000);
    Files.write(folder.resolve("data"), new byte[0]);
    try (FileChannel channel = FileChannel.open(folder.resolve("data"), StandardOpenOption.WRITE)) {
      channel.write(view);
    }
    System.out.println("written: " + Arrays.hashCode(Files.readAllBytes(folder.resolve("data"))));
    foreign = unsafe.reallocateMemory(foreign, 200_000);
    System.out.println("reallocated: " + sum(foreign, 100_000));
    unsafe.freeMemory(foreign);

    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("sparse").toFile(), "rw")) {
      List<MappedByteBuffer> mappings = new ArrayList<>();
      for (long i = 0; i < 64; i++) mappings.add(file.getChannel().map(FileChannel.MapMode.READ_WRITE, i << 30, 1 << 30));
      MappedByteBuffer last = mappings.get(63);
      last.putInt(8, 0x01020304);
      last.force(8, 4);
      file.seek((63L << 30) + 8);
      System.out.println("64 GB mapped: " + file.readInt() + " " + sum(addressOf(last), 16) + " " + position(file.getFD()));
    }

    writeTo(out.getFD(), (byte) 'b');
    out.write('c');
    out.close();
    System.out.println("one position: " + Files.readString(folder.resolve("shared")));
    FileDescriptor source = new FileDescriptor(), sink = new FileDescriptor();
    pipe(source, sink);
    new Thread(() -> {
      try (OutputStream stream = new FileOutputStream(sink)) {
        stream.write(bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }).start();
    System.out.println("C's pipe: " + Arrays.equals(bytes, new BufferedInputStream(new FileInputStream(source)).readAllBytes()));
    System.out.println("linking: " + ownVersion() + " " + findsVm());
  }

  static long count(Unsafe unsafe, long address, int value) {
    unsafe.putIntVolatile(null, address, value);
    unsafe.fullFence();
    return unsafe.getInt(address) + unsafe.getAndAddInt(null, address, 1);
  }

  static List<Object> everyType(Unsafe unsafe, long address) {
    unsafe.putLong(address, 0xfff1_8283_8485_8687L);
    unsafe.putDouble(address + 8, -1.5);
    unsafe.putFloat(address + 16, 2.5f);
    unsafe.putShort(address + 20, (short) -2);
    unsafe.putByte(address + 22, (byte) -3);
    long aligned = address + 32 & -8;
    unsafe.putLong(aligned, -7);
    return List.of(unsafe.getByte(address), unsafe.getShort(address), (int) unsafe.getChar(address), unsafe.getInt(address),
        unsafe.getLong(address), unsafe.getDouble(address + 8), unsafe.getFloat(address + 16), sum(address, 23),
        unsafe.compareAndSwapLong(null, aligned, 7, 1), unsafe.compareAndSwapLong(null, aligned, -7, -1L << 40),
        unsafe.compareAndSwapInt(null, aligned + 4, -256, -5), unsafe.getLong(aligned));
  }
}
