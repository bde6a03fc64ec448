package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewTest {
    @Nested
    class Inner {
        @ParameterizedTest
        @ValueSource(ints = {1, 5, 6})
        void cases(int count) {
            Cart cart = new Cart(); // stays
            cart.close();
            Runnable fill = () -> { // stays
                cart.notes.clear();
                cart.add(1, count); // stays
            };
            fill.run(); // stays
            assertEquals(count, cart.total()); // stays
        }
    }
}
