package reprise.wire;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A frame from Reprise, read field by field. */
public final class Request {
    private final ByteBuffer body;

    Request(ByteBuffer body) {
        this.body = body;
    }

    public int integer() {
        return body.getInt();
    }

    public long wide() {
        return body.getLong();
    }

    public boolean flag() {
        return integer() != 0;
    }

    public String text() {
        byte[] bytes = new byte[integer()];
        body.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    public int[] integers() {
        int[] values = new int[integer()];
        for (int i = 0; i < values.length; i++) {
            values[i] = integer();
        }
        return values;
    }

    public <T> List<T> list(Supplier<T> item) {
        int count = integer();
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(item.get());
        }
        return items;
    }
}
