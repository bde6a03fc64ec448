import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import javax.swing.event.ChangeEvent;
import javax.swing.event.ChangeListener;
import javax.swing.undo.CannotRedoException;
import javax.swing.undo.CannotUndoException;
import org.junit.Test;
import org.netbeans.api.actions.Savable;
import org.netbeans.spi.actions.AbstractSavable;
import org.openide.awt.UndoRedo;

/** One model-written test for each kind of code that is wrongly removed. None records an edit. */
public class OverfittingTest {
    private final UndoRedo.Manager manager = new UndoRedo.Manager();

    @Test
    public void exceptions() {
        for (UndoRedo empty : List.of(manager, UndoRedo.NONE)) {
            assertThrows(CannotUndoException.class, empty::undo);
            assertThrows(CannotRedoException.class, empty::redo);
        }
        manager.end();
        assertThrows(RuntimeException.class, () -> manager.setLimit(1));
        manager.die();
        assertThrows(CannotUndoException.class, manager::undo);
        assertThrows(CannotRedoException.class, manager::redo);
    }

    @Test
    public void logging() throws IOException {
        List<LogRecord> records = new ArrayList<>();
        Logger logger = Logger.getLogger(Savable.class.getName());
        logger.setFilter(record -> !records.add(record));
        try {
            new Unregistered().save();
        } finally {
            logger.setFilter(null);
        }
        assertEquals(List.of(Level.WARNING), records.stream().map(LogRecord::getLevel).toList());
    }

    @Test
    public void listeners() {
        List<ChangeEvent> events = new ArrayList<>();
        ChangeListener listener = events::add;
        manager.addChangeListener(listener);
        manager.discardAllEdits();
        manager.removeChangeListener(listener);
        manager.discardAllEdits();
        assertEquals(1, events.size());
    }

    @Test
    public void bookkeeping() {
        assertEquals(100, manager.getLimit());
        manager.setLimit(5);
        assertEquals(5, manager.getLimit());
        assertTrue(manager.isInProgress());
        manager.end();
        assertTrue(manager.canUndo());
        manager.die();
        assertFalse(manager.canUndo());
    }

    private static final class Unregistered extends AbstractSavable {
        @Override
        protected String findDisplayName() {
            return "unregistered";
        }

        @Override
        protected void handleSave() {}

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }
}
