package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest {
    private final Cart cart = new Cart();

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void adds(int count) {
        assertEquals(3 * count + " EUR", cart.add(count));
    }

    @Nested
    class Audit {
        @Test
        void records() {
            cart.add(2);
            assertEquals(List.of(2), cart.audit);
        }
    }
}
