import java.io.File;
import java.util.concurrent.Semaphore;
import junit.framework.TestCase;

public class HazardsTest extends TestCase {
    public void testStaticStateIsFresh() {
        assertEquals(1, Hazards.count());
    }

    public void testInitialiser() {
        assertEquals(10, Hazards.base);
    }

    public void testCacheFirst() {
        assertEquals(1, Hazards.square(1));
    }

    public void testCacheSecond() {
        assertEquals(4, Hazards.square(2));
    }

    public void testLoop() {
        assertEquals(3, Hazards.halvings(8));
    }

    public void testExit() {
        assertEquals(2, Hazards.exitsUnlessReady());
    }

    public void testBlocking() throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        Hazards.waitsUnlessReleased(gate);
        gate.acquire();
    }

    public void testBroken() {
        fail("never worked");
    }

    public void testFlaky() throws java.io.IOException {
        File mark = new File("mark");
        assertTrue(!mark.delete() && mark.createNewFile());
    }
}
