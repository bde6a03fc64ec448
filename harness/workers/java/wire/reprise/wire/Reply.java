package reprise.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.function.Consumer;

/** A frame for Reprise, written field by field. */
public final class Reply {
    private ByteBuffer body = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN).putInt(0);

    public Reply integer(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Reply wide(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Reply flag(boolean value) {
        return integer(value ? 1 : 0);
    }

    public Reply text(String value) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        integer(bytes.length).room(bytes.length).put(bytes);
        return this;
    }

    public <T> Reply list(Collection<T> items, Consumer<T> write) {
        integer(items.size());
        items.forEach(write);
        return this;
    }

    ByteBuffer frame() {
        return body.putInt(0, body.position() - Integer.BYTES).flip();
    }

    private ByteBuffer room(int bytes) {
        if (body.remaining() < bytes) {
            body = ByteBuffer.allocate(2 * body.capacity() + bytes).order(ByteOrder.LITTLE_ENDIAN).put(body.flip());
        }
        return body;
    }
}
