import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import org.junit.Test;

public class MixedTest {
    private final Mixed mixed = new Mixed();

    @Test
    public void lambdas() {
        assertEquals(4, mixed.lambda(2));
        assertEquals(6, mixed.lambda(2L));
    }

    @Test
    public void classes() {
        assertEquals(1, mixed.first());
        assertEquals(2, mixed.second());
        assertEquals(110, mixed.inner());
    }

    @Test
    public void switches() {
        assertEquals(2, mixed.code(Mixed.Colour.BLUE));
    }

    @Test
    public void assertions() {
        assertThrows(AssertionError.class, () -> mixed.checked(0));
    }
}
