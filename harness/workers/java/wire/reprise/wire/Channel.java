package reprise.wire;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;

/** A worker's connection to Reprise: frames, each after its length, on a socket of their own. */
public final class Channel {
    private final SocketChannel socket;

    /** Connects to the socket that Reprise names in the environment. */
    public Channel() throws IOException {
        socket = SocketChannel.open(UnixDomainSocketAddress.of(System.getenv("REPRISE_SOCKET")));
    }

    /** The next request, or null once Reprise has gone. */
    public Request receive() throws IOException {
        ByteBuffer length = read(Integer.BYTES);
        ByteBuffer body = length == null ? null : read(length.getInt());
        return body == null ? null : new Request(body);
    }

    /** Sends one frame. */
    public synchronized void send(Reply reply) throws IOException {
        ByteBuffer frame = reply.frame();
        while (frame.hasRemaining()) {
            socket.write(frame);
        }
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        while (buffer.hasRemaining()) {
            if (socket.read(buffer) < 0) {
                return null;
            }
        }
        return buffer.flip();
    }
}
