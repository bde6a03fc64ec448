#include <assert.h>

static void test_sum(void) {
    int other = 1;
    assert(other == 1);
    int sum = 4; /* stays */
    for (int i = 0; i < other; i++) {
        sum -= 1; /* stays */
    }
    assert(sum == 4); /* stays */
}

int main(void) {
    test_sum();
}
