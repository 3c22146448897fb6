import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.Optional;
import java.util.Set;

/** A loader may neither ask for a class that it is loading, nor have two modules with one name or one package. */
public class Redefinitions {
    static class Circular extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return Class.forName(name, false, this);
        }
    }

    static void define(ClassLoader loader, String name, String... packages) {
        ModuleDescriptor descriptor = ModuleDescriptor.newModule(name).packages(Set.of(packages)).build();
        ModuleReference reference = new ModuleReference(descriptor, null) {
            @Override
            public ModuleReader open() {
                throw new UnsupportedOperationException();
            }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String wanted) {
                return wanted.equals(name) ? Optional.of(reference) : Optional.empty();
            }

            @Override
            public Set<ModuleReference> findAll() {
                return Set.of(reference);
            }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
        try {
            System.out.println(ModuleLayer.boot().defineModules(configuration, each -> loader).modules());
        } catch (LayerInstantiationException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws ClassNotFoundException {
        ClassLoader loader = new Circular();
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                Class.forName("p.Missing", false, loader);
            } catch (ClassCircularityError e) {
                System.out.println(e);
            }
        }
        define(loader, "first", "p");
        define(loader, "first", "p");
        define(loader, "first", "q");
        define(loader, "first");
        define(loader, "second", "p");
        define(loader, "second", "q");
        define(new Circular(), "first", "p");
    }
}
