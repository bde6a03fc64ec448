int total, peak;

void add(int n) {
    total += n;
    if (total > peak) {
        peak = total;
    }
}
