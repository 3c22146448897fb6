import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs generated programs, each in two loaders of its own, and prints a line for each.
 * Arguments: the file of programs, how many of them to skip, and whether to show the messages of exceptions.
 */
public class Runner extends ClassLoader {
    private record Generated(int loader, byte[] bytes) {}

    private final Map<String, Generated> classes;
    private final Runner[] loaders;

    private Runner(String name, Map<String, Generated> classes, Runner[] loaders) {
        super(name, Runner.class.getClassLoader());
        this.classes = classes;
        this.loaders = loaders;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Generated generated = classes.get(name);
        if (generated == null) return Class.forName(name, false, getParent());
        Runner definer = generated.loader < loaders.length ? loaders[generated.loader] : this;
        Class<?> loaded = definer.findLoadedClass(name);
        return loaded != null ? loaded : definer.defineClass(name, generated.bytes, 0, generated.bytes.length);
    }

    private static CharSequence run(Map<String, Generated> classes, boolean isHot) throws ClassNotFoundException {
        Runner[] loaders = new Runner[2];
        loaders[0] = new Runner("first", classes, loaders);
        loaders[1] = new Runner("second", classes, loaders);
        try {
            Class.forName("a.Main", true, loaders[0]);
        } catch (LinkageError e) {
            return e.getClass().getName();
        }
        Subject.current.isHot = isHot;
        Subject.current.run();
        return Subject.current.trace;
    }

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        int skipped = Integer.parseInt(args[1]);
        Subject.showsMessages = Boolean.parseBoolean(args[2]);
        try (var input = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            for (int index = 0, count = input.readInt(); index < count; index++) {
                boolean isHot = input.readBoolean();
                Map<String, Generated> classes = new HashMap<>();
                for (int left = input.readByte(); left > 0; left--)
                    classes.put(input.readUTF(), new Generated(input.readByte(), input.readNBytes(input.readInt())));
                if (index >= skipped) System.out.println(run(classes, isHot));
            }
        }
    }
}
