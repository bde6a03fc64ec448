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
        byte[] body = receiveBytes();
        return body == null ? null : new Request(ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN));
    }

    /** The next frame, or null once Reprise has gone. */
    public byte[] receiveBytes() throws IOException {
        ByteBuffer length = read(Integer.BYTES);
        ByteBuffer body = length == null ? null : read(length.getInt());
        return body == null ? null : body.array();
    }

    /** Sends one frame. */
    public void send(Reply reply) throws IOException {
        write(reply.frame());
    }

    /** Sends one frame. */
    public void send(byte[] body) throws IOException {
        write(ByteBuffer.allocate(Integer.BYTES + body.length).order(ByteOrder.LITTLE_ENDIAN).putInt(body.length).put(body).flip());
    }

    private synchronized void write(ByteBuffer frame) throws IOException {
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
