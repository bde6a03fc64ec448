package reprise.probe;

import java.lang.reflect.Field;

/** The JDK's packages are opened to this class's module alone, so the library gains no access. */
public final class Opener {
    private Opener() { }

    public static boolean open(Field field) {
        return field.trySetAccessible();
    }
}
