package reprise.tests;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import java.util.logging.LogManager;

/** The static state of the JDK that tests often change, and that no class loader renews. */
final class JdkState {
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();

    /** Restores it for a run whose classes come from {@code loader}. */
    void restore(ClassLoader loader) throws java.io.IOException {
        System.setProperties((Properties) properties.clone());
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        LogManager.getLogManager().readConfiguration();
        // Threads that outlive a run, such as AWT's, must not look classes up in its loader.
        Thread[] threads = new Thread[2 * Thread.activeCount()];
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i].getContextClassLoader() instanceof FreshLoader) {
                threads[i].setContextClassLoader(loader);
            }
        }
    }
}
