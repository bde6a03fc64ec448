package reprise.equiv;

import java.io.OutputStream;
import reprise.observe.Snapshot;

/** A digest of what subject code prints and tells its callbacks, which is part of what it does. */
final class Output extends OutputStream {
    long hash;

    @Override
    public void write(int value) {
        hash = Snapshot.mix(hash, value);
    }

    void record(String call) {
        hash = Snapshot.mix(hash, Snapshot.hashText(call));
    }
}
