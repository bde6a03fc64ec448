/* A small program whose counts can be worked out by hand. */
int total(const int *prices, int count) {
    int result = 0;
    for (int i = 0; i < count; i++) {
        if (prices[i] < 0)
            continue;
        result += prices[i];
    }
    return result;
}
