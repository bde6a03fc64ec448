package reprise.tests;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** What counted code calls. The counters are a file that Reprise reads after each test, even a crashed one. */
public final class Counter {
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final ByteBuffer COUNTS = map();

    private Counter() {}

    /** Adds one to a counter. It returns true, so that it can stand in a condition. */
    public static boolean add(int counter) {
        LONGS.getAndAdd(COUNTS, counter * Long.BYTES, 1L);
        return true;
    }

    private static ByteBuffer map() {
        try (RandomAccessFile file = new RandomAccessFile(System.getenv("REPRISE_COUNTERS"), "rw")) {
            return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length());
        } catch (IOException missing) {
            throw new UncheckedIOException(missing);
        }
    }
}
