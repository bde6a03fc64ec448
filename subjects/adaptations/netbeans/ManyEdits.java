import java.lang.ref.Reference;
import javax.swing.text.BadLocationException;
import javax.swing.text.PlainDocument;
import org.openide.awt.UndoRedo;

/** Edits a document 2,000 times under an undo manager, and prints the bytes of heap then in use. */
public final class ManyEdits {
    private ManyEdits() {}

    public static void main(String[] arguments) throws BadLocationException {
        UndoRedo.Manager manager = new UndoRedo.Manager();
        manager.setLimit(1000);
        PlainDocument document = new PlainDocument();
        document.addUndoableEditListener(manager);
        String page = "Text that is pasted and then cut again. ".repeat(250);
        for (int i = 0; i < 1000; i++) {
            document.insertString(0, page, null);
            document.remove(0, page.length());
        }
        System.gc();
        System.out.println(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        Reference.reachabilityFence(document);
    }
}
